#include "model/policy/policy.h"

#include <string.h>

const char *const component_names[COMPONENT_COUNT] = {"mcm", "mco", "autoscaler"};

const ProfileInfo profile_info[PROFILE_COUNT] = {
    {"v0.61.0", COMPONENT_MCM, "v0.61.0",
     "Sets delete Failed and marked machines before they count. Also the nearest to v0.61.1."},
    {"v0.61.2", COMPONENT_MCM, "v0.61.2", "Sets count every machine; a mark only orders victims."},
    {"v0.61.3", COMPONENT_MCM, "v0.61.3",
     "Marks carry a time, and marked machines go even without a surplus."},
    {"v0.62.0", COMPONENT_MCM, "v0.62.0",
     "Adds preservation, which uncordons every active machine's node."},
    {"v0.62.1", COMPONENT_MCM, "v0.62.1", "Only preserved machines' nodes are uncordoned."},
    {"pr-1119", COMPONENT_MCM, "54caf546e",
     "Master on 2026-08-19 (54caf546e), after v0.62.1: preservation taints instead of cordoning."},
    {"pr-1135", COMPONENT_MCM, "33b66093d",
     "Commit 33b66093d, unmerged: preservation survives a missing Node."},
    {"hardened", COMPONENT_MCM, "33b66093d",
     "Not upstream's: pr-1135 with a fix for each race that it still has."},
    {"no-recordon", COMPONENT_MCO, "e2bd1c041^", "Before e2bd1c041: a drain cordons once."},
    {"recordon-on-retry", COMPONENT_MCO, "25d9c6dc5^",
     "Before 25d9c6dc5: each retry cordons again."},
    {"recordon-after-drain", COMPONENT_MCO, "7ff337a4f",
     "From 25d9c6dc5: a drain counts only if the cordon held."},
    {"hardened", COMPONENT_MCO, "7ff337a4f",
     "Not upstream's: the newest with its remaining windows closed."},
    {"gen1", COMPONENT_AUTOSCALER, "9be7b09a5",
     "Sets priority 1 on machines, then lowers replicas."},
    {"gen2", COMPONENT_AUTOSCALER, NULL, "Lists machines on the deployment as it lowers replicas."},
    {"gen3", COMPONENT_AUTOSCALER, NULL,
     "The 1.34 core. Lists them as name~time, with a scaler time."},
    {"gen4", COMPONENT_AUTOSCALER, "6aa1e455",
     "The 1.35 core, with frequent loops, and the same provider."},
    {"hardened", COMPONENT_AUTOSCALER, "6aa1e455",
     "Not upstream's: gen4 with a fix for each race that it still has."},
};

const SwitchInfo switch_info[SWITCH_COUNT] = {
#define SWITCH(id, name, component, since, until, source, meaning)                                 \
    {name, COMPONENT_##component, "off|on", PROFILE_##since, PROFILE_##until, source, meaning},
#define CHOICE(id, name, component, values, source, meaning)                                       \
    {name, COMPONENT_##component, values, PROFILE_NEVER, PROFILE_NEVER, source, meaning},
#include "model/policy/switches.def"
#undef CHOICE
#undef SWITCH
};

const FlagInfo flag_info[FLAG_COUNT] = {
#define FLAG(id, name, component, type, fallback, least, meaning)                                  \
    {name, COMPONENT_##component, FLAG_TYPE_##type, fallback, least, NULL, meaning},
#define FLAG_CHOICE(id, name, component, values, meaning)                                          \
    {name, COMPONENT_##component, FLAG_TYPE_CHOICE, 0, 0, values, meaning},
#include "model/policy/flags.def"
#include "model/policy/flags_process.def"
#undef FLAG_CHOICE
#undef FLAG
};

Policy policy_default(void) {
    Policy policy = {0};
    policy_apply_profile(&policy, PROFILE_PR_1119);
    policy_apply_profile(&policy, PROFILE_RECORDON_AFTER_DRAIN);
    policy_apply_profile(&policy, policy_suitable_autoscaler(&policy));
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        policy.flags[flag] = flag_info[flag].fallback;
    return policy;
}

// Gardener's machineControllerManager.Deploy and ProviderSidecarContainer
void policy_settle_flags(Policy *policy) {
    if (policy->defaults != DEFAULTS_GARDENER)
        return;
    policy_default_flag(policy, FLAG_MCM_SYNCS, 30);
    policy_default_flag(policy, FLAG_MCM_QPS, 150);
    policy_default_flag(policy, FLAG_MCM_BURST, 200);
    policy_default_flag(policy, FLAG_PROVIDER_QPS, 100);
    policy_default_flag(policy, FLAG_PROVIDER_BURST, 200);
    policy_default_flag(policy, FLAG_ORPHAN_VMS_PERIOD, 30 * MINUTE);
}

bool flag_is_named(Flag flag, const char *name) {
    const char *dot = strchr(flag_info[flag].name, '.');
    return strcmp(flag_info[flag].name, name) == 0 || (dot != NULL && strcmp(dot + 1, name) == 0);
}

bool is_flag_name(const char *name) {
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flag_is_named(flag, name))
            return true;
    return false;
}

bool profile_has_switch(Profile profile, Switch which) {
    const SwitchInfo *info = &switch_info[which];
    return info->component == profile_info[profile].component && info->since <= profile &&
           profile < info->until;
}

void policy_apply_profile(Policy *policy, Profile profile) {
    Component component = profile_info[profile].component;
    policy->profiles[component] = profile;
    for (Switch which = 0; which < SWITCH_COUNT; which++)
        if (switch_info[which].component == component)
            policy->switches[which] = profile_has_switch(profile, which);
}

Profile policy_suitable_autoscaler(const Policy *policy) {
    if (!policy_is_on(policy, SWITCH_DELETION_ANNOTATION))
        return PROFILE_GEN1;
    return policy_is_on(policy, SWITCH_DELETE_MARKED) ? PROFILE_GEN4 : PROFILE_GEN2;
}
