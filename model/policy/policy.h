// A policy: which behaviour the controllers have, as data.
//
// Each change of upstream's is one switch, read where the decision is made. A profile is a set of
// switches, so no controller compares versions.
#ifndef MODEL_POLICY_POLICY_H
#define MODEL_POLICY_POLICY_H

#include "model/policy/rules.h"

typedef enum { COMPONENT_MCM, COMPONENT_MCO, COMPONENT_AUTOSCALER, COMPONENT_COUNT } Component;

// Each component's in order of age.
typedef enum {
    PROFILE_V0_61_0,
    PROFILE_V0_61_2,
    PROFILE_V0_61_3,
    PROFILE_V0_62_0,
    PROFILE_V0_62_1,
    PROFILE_PR_1119,
    PROFILE_PR_1135,
    PROFILE_HARDENED,
    PROFILE_NO_RECORDON,
    PROFILE_RECORDON_ON_RETRY,
    PROFILE_RECORDON_AFTER_DRAIN,
    PROFILE_HARDENED_MCO,
    PROFILE_GEN1,
    PROFILE_GEN2,
    PROFILE_GEN3,
    PROFILE_GEN4,
    PROFILE_HARDENED_AUTOSCALER,
    PROFILE_COUNT,
    PROFILE_NEVER = PROFILE_COUNT
} Profile;

typedef enum {
#define SWITCH(id, ...) SWITCH_##id,
#define CHOICE SWITCH
#include "model/policy/switches.def"
#undef CHOICE
#undef SWITCH
    SWITCH_COUNT
} Switch;

typedef enum {
#define FLAG(id, ...) FLAG_##id,
#define FLAG_CHOICE FLAG
#include "model/policy/flags.def"
#include "model/policy/flags_process.def"
#undef FLAG_CHOICE
#undef FLAG
    FLAG_COUNT
} Flag;

typedef enum {
    FLAG_TYPE_DURATION,
    FLAG_TYPE_COUNT,
    FLAG_TYPE_BOOLEAN,
    FLAG_TYPE_RATIO,      // in millionths
    FLAG_TYPE_CONDITIONS, // as ConditionTypes
    FLAG_TYPE_CHOICE      // the index of one of its values
} FlagType;

enum { RATIO_ONE = 1000000 };

// The values of SWITCH_ON_NODE_ERROR and FLAG_TARGET_KUBECONFIG.
typedef enum { NODE_ERROR_TERMINATE, NODE_ERROR_RETRY, NODE_ERROR_USE_MACHINE } OnNodeError;
typedef enum { TARGET_CLUSTER, TARGET_NONE } TargetKubeconfig;

typedef struct {
    const char *name;
    Component component;
    const char *commit; // of upstream's, from which `drift` starts; NULL if none is known
    const char *meaning;
} ProfileInfo;

typedef struct {
    const char *name;
    Component component;
    const char *values; // separated by `|`; a switch's value is an index into these
    Profile since, until;
    const char *source; // a link to upstream's change; NULL for one that upstream has not made
    const char *meaning;
} SwitchInfo;

typedef struct {
    const char *name;
    Component component;
    FlagType type;
    int64_t fallback;
    int64_t least;
    const char *values; // of a choice, separated by `|`
    const char *meaning;
} FlagInfo;

extern const char *const component_names[COMPONENT_COUNT];
extern const ProfileInfo profile_info[PROFILE_COUNT];
extern const SwitchInfo switch_info[SWITCH_COUNT];
extern const FlagInfo flag_info[FLAG_COUNT];

// Who deployed the controllers. Gardener passes its own flags, and runs more beside them.
typedef enum { DEFAULTS_BINARY, DEFAULTS_GARDENER } Defaults;
#define DEFAULTS_WORDS "binary|gardener"

typedef struct {
    Defaults defaults, autoscaler_defaults;
    Profile profiles[COMPONENT_COUNT]; // where the switches started from; only for display
    uint8_t switches[SWITCH_COUNT];
    int64_t flags[FLAG_COUNT];
    bool flag_given[FLAG_COUNT]; // by the user, so that no default may replace it
    Rules rules;
} Policy;

// The newest merged profiles, and upstream's flags.
Policy policy_default(void);

// Sets every switch of the profile's component.
void policy_apply_profile(Policy *policy, Profile profile);

// Gives MCM's flags the values that go with `defaults`.
void policy_settle_flags(Policy *policy);

static inline void policy_default_flag(Policy *policy, Flag flag, int64_t value) {
    if (!policy->flag_given[flag])
        policy->flags[flag] = value;
}

// Without its process, a name stands for each process's flag.
bool flag_is_named(Flag flag, const char *name);
bool is_flag_name(const char *name);

bool profile_has_switch(Profile profile, Switch which);

// The generation of the autoscaler whose deletion entries this policy's MCM understands.
Profile policy_suitable_autoscaler(const Policy *policy);

static inline bool policy_is_on(const Policy *policy, Switch which) {
    return policy->switches[which] != 0;
}

static inline bool policy_has_target_cluster(const Policy *policy) {
    return policy->flags[FLAG_TARGET_KUBECONFIG] != TARGET_NONE;
}

// A machine's own setting, or else the flag's (getEffectiveHealthTimeout and its kin).
static inline int64_t policy_effective(const Policy *policy, int64_t setting, Flag flag) {
    return setting != UNSET ? setting : policy->flags[flag];
}

#endif
