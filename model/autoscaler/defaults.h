// The flags that Gardener gives the autoscaler. The flag table has the binary's own defaults.
#ifndef MODEL_AUTOSCALER_DEFAULTS_H
#define MODEL_AUTOSCALER_DEFAULTS_H

#include "model/policy/policy.h"

// The values of FLAG_EXPANDER.
typedef enum {
    EXPANDER_RANDOM,
    EXPANDER_LEAST_WASTE,
    EXPANDER_MOST_PODS,
    EXPANDER_PRIORITY,
    EXPANDER_PRIORITY_THEN_LEAST_WASTE,
    EXPANDER_PRIORITY_THEN_MOST_PODS
} Expander;

// SetDefaults_ClusterAutoscaler
static inline void autoscaler_apply_gardener_defaults(Policy *policy) {
    policy->flags[FLAG_UNNEEDED_TIME] = 30 * MINUTE;
    policy->flags[FLAG_DELAY_AFTER_ADD] = HOUR;
    policy->flags[FLAG_MAX_NODE_PROVISION_TIME] = 20 * MINUTE;
    policy->flags[FLAG_EXPANDER] = EXPANDER_LEAST_WASTE;
}

#endif
