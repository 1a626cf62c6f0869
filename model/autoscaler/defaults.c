#include "model/autoscaler/defaults.h"

// SetDefaults_ClusterAutoscaler and computeCommand. Gardener names the priority expander only once
// a pool has a priority, and until then that expander would pass every option on.
static void settle_gardener_flags(Policy *policy, const ClusterSpec *spec) {
    policy_default_flag(policy, FLAG_UNNEEDED_TIME, 30 * MINUTE);
    policy_default_flag(policy, FLAG_DELAY_AFTER_ADD, HOUR);
    policy_default_flag(policy, FLAG_MAX_NODE_PROVISION_TIME, 20 * MINUTE);
    policy_default_flag(policy, FLAG_EXPANDER, EXPANDER_PRIORITY_THEN_LEAST_WASTE);
    policy_default_flag(policy, FLAG_BALANCE_SIMILAR_NODE_GROUPS, true);
    for (uint32_t pool = 0; pool < spec->pool_count; pool++)
        if (spec->pools[pool].auto_preserve_max > 0)
            policy_default_flag(policy, FLAG_MAX_TOTAL_UNREADY_PERCENTAGE, 100);
}

void autoscaler_settle_flags(Policy *policy, const ClusterSpec *spec) {
    if (policy_is_on(policy, SWITCH_LEAST_WASTE_BY_DEFAULT))
        policy_default_flag(policy, FLAG_EXPANDER, EXPANDER_LEAST_WASTE);
    if (policy_is_on(policy, SWITCH_CORDON_BY_DEFAULT))
        policy_default_flag(policy, FLAG_CORDON_BEFORE_TERMINATING, true);
    if (policy_is_on(policy, SWITCH_FREQUENT_LOOPS_BY_DEFAULT))
        policy_default_flag(policy, FLAG_FREQUENT_LOOPS, true);
    if (policy->autoscaler_defaults == DEFAULTS_GARDENER)
        settle_gardener_flags(policy, spec);
}
