// The autoscaler's flags where they differ from the flag table, which has the oldest binary's.
#ifndef MODEL_AUTOSCALER_DEFAULTS_H
#define MODEL_AUTOSCALER_DEFAULTS_H

#include "model/objects/spec.h"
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

// Gives the flags that the user left alone the values of the policy's release and, if it deploys
// the autoscaler, of Gardener.
void autoscaler_settle_flags(Policy *policy, const ClusterSpec *spec);

#endif
