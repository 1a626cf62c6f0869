#include "cluster/manifests/command_line.h"

#include <string.h>

#include "cluster/manifests/manifest.h"
#include "lang/policy_keys.h"

// Lays the flags over the policy, as a scenario's are. False if they do not load.
static bool read_flags(const Doc *flags, Policy *policy) {
    Arena arena = {0};
    Case c = {.spec = cluster_spec_default(), .policy = *policy};
    Reader reader = {.arena = &arena, .spec = &c.spec};
    key_flags.read(&reader, flags, &(Key){.name = "flags"}, &c);
    g_autoptr(GError) error = reader.error;
    arena_destroy(&arena);
    *policy = c.policy;
    return error == NULL;
}

static bool is_plumbing(const char *name) {
    return g_regex_match_simple(
        "^(v|vmodule|address|port|namespace|cloud-provider|.*kubeconfig|.*log.*|.*profiling|"
        "stderrthreshold|leader-elect.*|kube-api-content-type|bootstrap-token.*)$",
        name, 0, 0);
}

bool command_line_take(Doc *flags, const char *argument) {
    argument += strspn(argument, "-");
    g_auto(GStrv) parts = g_strsplit(argument, "=", 2);
    if (parts[0] == NULL || !g_utf8_validate(argument, -1, NULL))
        return true;
    char *value = parts[1] != NULL ? g_strstrip(g_strdelimit(parts[1], "\"", ' ')) : NULL;
    if (!is_flag_name(parts[0]) ||
        (strcmp(parts[0], "target-kubeconfig") == 0 && g_strcmp0(value, "none") != 0))
        return is_plumbing(parts[0]);
    g_autoptr(Doc) flag = with_text(NULL, parts[0], value != NULL ? value : "true");
    Policy policy = policy_default();
    bool is_read = read_flags(flag, &policy);
    if (is_read)
        doc_merge(flags, flag);
    return is_read;
}

void command_line_merge(Doc *scenario_flags, const Doc *flags, ProcessId process) {
    FOR_EACH_ITEM (flag, flags) {
        g_autofree char *own =
            g_strconcat(actor_info[process_actor[process]].name, ".", flag->key, NULL);
        // The autoscaler has flags of MCM's names, which are not MCM's.
        if (process != PROCESS_AUTOSCALER || !g_str_has_prefix(flag->key, "kube-api-"))
            copy_field(scenario_flags, is_flag_name(own) ? own : flag->key, flag);
    }
}

void command_line_drop_defaults(Doc *scenario_flags, bool by_gardener) {
    Policy usual = policy_default();
    usual.defaults = by_gardener ? DEFAULTS_GARDENER : DEFAULTS_BINARY;
    policy_settle_flags(&usual);
    Policy given = usual;
    (void)read_flags(scenario_flags, &given);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flag_info[flag].component == COMPONENT_MCM && given.flags[flag] == usual.flags[flag])
            doc_remove(scenario_flags, flag_info[flag].name);
}
