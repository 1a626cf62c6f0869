#include "model/checks/force.h"

#define EVICTION_RETRY_INTERVAL (20 * SECOND)
#define READ_ONLY_TIMEOUT (5 * MINUTE)

static Duration drain_timeout(const CheckContext *context, const Machine *machine) {
    return policy_effective(context->policy, machine->spec.config->drain_timeout,
                            FLAG_DRAIN_TIMEOUT);
}

static bool has_lasted(const CheckContext *context, Stamp since, Duration length) {
    return context->sim->now - stamp_time(since) >= length;
}

// Each of the three drains has its own label and its own start.
bool force_is_allowed(const CheckContext *context, const Node *node) {
    const Machine *machine = store_machine(context->truth, node->meta.name);
    if (machine == NULL)
        return false;
    const Conditions *conditions = &node->status.conditions;
    ConditionStatus read_only = condition_status(conditions, CONDITION_READONLY_FILESYSTEM);
    if (read_only != STATUS_ABSENT && read_only != STATUS_FALSE &&
        has_lasted(context, conditions->readonly_since, READ_ONLY_TIMEOUT))
        return true;
    Duration timeout = drain_timeout(context, machine);
    if (machine->meta.deleted != NO_STAMP &&
        (machine->labels.force_deletion || has_lasted(context, machine->meta.deleted, timeout)))
        return true;
    if (node->labels.update_selected &&
        (machine->labels.force_drain || has_lasted(context, conditions->in_place_since, timeout)))
        return true;
    return machine_is_preserved(machine) &&
           (machine->labels.force_drain ||
            has_lasted(context, machine->status.updated_at, timeout));
}

int32_t force_retry_limit(const CheckContext *context, Name node) {
    const Machine *machine = store_machine(context->truth, node);
    if (machine == NULL)
        return INT32_MAX;
    int64_t retries = policy_effective(context->policy, machine->spec.config->max_evict_retries,
                                       FLAG_MAX_EVICT_RETRIES);
    int64_t in_time = drain_timeout(context, machine) / EVICTION_RETRY_INTERVAL;
    return (int32_t)LESSER(LESSER(retries, in_time), INT32_MAX);
}

const Node *force_unduly_used_on(const CheckContext *context, const Change *vm_change) {
    if (!change_deletes(vm_change) || !actor_may_be_controller(vm_change->actor) ||
        store_node_load(context->truth, vm_change->name)->workload_pods == 0)
        return NULL;
    const Node *node = store_node(context->truth, vm_change->name);
    return node != NULL && node_is_ready(node) && !force_is_allowed(context, node) ? node : NULL;
}
