#include "model/checks/holdup.h"

// A controller looks at a preserved machine this often.
#define EXPIRY_POLL (10 * MINUTE)

static Time ends(const CheckContext *context, Stamp start, Duration setting, Flag flag) {
    return stamp_time(start) + policy_effective(context->policy, setting, flag);
}

// An attempt that begins just before the timeout, as after a restart, has all of it again.
static Time drain_end(const CheckContext *context, const MachineConfig *config, Stamp start,
                      bool is_draining) {
    return stamp_time(start) + (is_draining ? 2 : 1) * policy_effective(context->policy,
                                                                        config->drain_timeout,
                                                                        FLAG_DRAIN_TIMEOUT);
}

static bool is_to_be_preserved(const CheckContext *context, const Machine *machine,
                               const Node *node) {
    bool by_node = node != NULL && !preserve_is_blank(node->annotations.preserve);
    return policy_is_on(context->policy, SWITCH_PRESERVATION) &&
           preserve_is_positive(by_node ? node->annotations.preserve
                                        : machine->annotations.preserve);
}

// When the timeout that runs for this machine is over; 0 if none does.
static Time machine_timeout_end(const CheckContext *context, const Machine *machine) {
    const MachineConfig *config = machine->spec.config;
    const MachineStatus *status = &machine->status;
    const Node *node = store_node(context->truth, machine->meta.name);
    if (machine->meta.deleted != NO_STAMP)
        return drain_end(context, config, machine->meta.deleted,
                         status->operation.next == NEXT_DRAIN) +
               context->spec->world.vm_delete_time;
    if (phase_is_joining(status->phase)) {
        Duration effective = machine->annotations.effective_creation_seconds * SECOND;
        return ends(context, machine->meta.created,
                    effective > 0 ? effective : config->creation_timeout, FLAG_CREATION_TIMEOUT) +
               context->spec->world.vm_create_time +
               (status->phase == PHASE_CRASH_LOOP
                    ? context->policy->flags[FLAG_RESOURCE_EXHAUSTED_RETRY]
                    : 0);
    }
    if (status->phase == PHASE_UNKNOWN || status->phase == PHASE_IN_PLACE_FAILED)
        return config->disable_health_timeout == 1
                   ? FOREVER
                   : ends(context, status->updated_at, config->health_timeout, FLAG_HEALTH_TIMEOUT);
    if (status->phase == PHASE_IN_PLACE_UPDATING)
        return ends(context, status->updated_at, config->in_place_update_timeout,
                    FLAG_IN_PLACE_UPDATE_TIMEOUT);
    if (status->phase == PHASE_FAILED && !machine_is_preserved(machine) &&
        is_to_be_preserved(context, machine, node))
        return FOREVER;
    if (node != NULL && node->status.conditions.in_place == IN_PLACE_SELECTED)
        return drain_end(context, config, node->status.conditions.in_place_since, true);
    return 0;
}

// The stages of a machine's life at which it can be stuck.
static Reason machine_reason(const Machine *machine) {
    if (machine->meta.deleted != NO_STAMP)
        return REASON_STUCK_DELETING;
    if (machine->status.phase == PHASE_NONE)
        return REASON_STUCK_WITHOUT_PHASE;
    return machine->status.phase == PHASE_FAILED ? REASON_STUCK_FAILED : REASON_STUCK_UNREADY;
}

static void name_obstacle(Violation *violation, ObstacleType type, const Object *object) {
    violation->obstacle = (Obstacle){.type = type, .kind = object->kind, .name = object->name};
}

// Until its expiry. An update in place would change what is being kept.
static bool holds_rollout_up(const CheckContext *context, const Machine *machine) {
    uint32_t owner = machine->meta.name.owner;
    Strategy strategy = context->spec->pools[owner].strategy;
    return machine_is_kept_failed(machine) ||
           (machine_is_preserved(machine) && strategy == STRATEGY_IN_PLACE &&
            machine->labels.set != context->census.pools[owner].current_set);
}

// A preserved machine with a healthy node is Running again, whatever became of its update.
static bool has_failed_update(const Machine *machine) {
    InPlaceReason reached = machine->status.conditions.in_place;
    return machine->status.phase == PHASE_IN_PLACE_FAILED ||
           (phase_is_running(machine->status.phase) &&
            (reached == IN_PLACE_FAILED || reached == IN_PLACE_READY));
}

static Time diagnose_machines(const CheckContext *context, Violation *violation, Time made_before) {
    const Pool *pool = store_pool(context->truth, violation->name);
    uint32_t owner = violation->name.owner;
    bool rolling = census_outdated_machines(&context->census, owner) > 0;
    violation->amount = context->census.pools[owner].machines;
    violation->bound = pool != NULL ? pool->spec.replicas : 0;
    violation->reason = pool == NULL || pool->meta.deleted != NO_STAMP ? REASON_STUCK_POOL_DELETION
                        : rolling                                      ? REASON_STUCK_ROLLOUT
                                                                       : REASON_STUCK_SIZE;
    if (pool != NULL && pool->labels.frozen)
        name_obstacle(violation, OBSTACLE_FREEZE, &pool->meta);
    Time excused_until = 0;
    FOR_EACH_NUMBER (number, store_owned(context->truth, KIND_MACHINE, owner)) {
        const Machine *machine = store_machine(context->truth, (Name){owner, number});
        if (stamp_time(machine->meta.created) < made_before) {
            Time end = machine_timeout_end(context, machine);
            excused_until = GREATER(excused_until, end);
        }
        if (rolling && holds_rollout_up(context, machine))
            excused_until = machine_preservation_expired(machine, context->sim->now)
                                ? GREATER(excused_until,
                                          stamp_time(machine->status.preserved_until) + EXPIRY_POLL)
                                : FOREVER;
        if (has_failed_update(machine))
            name_obstacle(violation, OBSTACLE_FAILED_UPDATE, &machine->meta);
        if ((phase_is_running(machine->status.phase) && machine->meta.deleted == NO_STAMP) ||
            machine_is_kept_failed(machine))
            continue;
        violation->reason = machine_reason(machine);
        violation->other_kind = KIND_MACHINE;
        violation->other = machine->meta.name;
    }
    return excused_until;
}

static bool has_terminating_pod(const Store *truth, Name node) {
    const NodeLoad *load = store_node_load(truth, node);
    for (uint32_t i = 0; i < load->count; i++)
        if (store_pod(truth, load->pods[i])->meta.deleted != NO_STAMP)
            return true;
    return false;
}

// MCO forces no pod and replaces no node, so no timeout gets it past a cordon or a dead node.
static Time diagnose_nodes(const CheckContext *context, Violation *violation) {
    uint32_t owner = violation->name.owner;
    violation->reason = REASON_STUCK_CONFIG;
    violation->amount = context->census.pools[owner].outdated_nodes;
    Time excused_until = 0;
    FOR_EACH_NUMBER (number, store_owned(context->truth, KIND_NODE, owner)) {
        const Node *node = store_node(context->truth, (Name){owner, number});
        bool chosen = node_is_being_reconfigured(node), ready = node_is_ready(node);
        if (node->status.rebooting ||
            (chosen && ready && has_terminating_pod(context->truth, node->meta.name)))
            excused_until = context->sim->now;
        else if (!ready)
            name_obstacle(violation, OBSTACLE_UNREADY_NODE, &node->meta);
        else if (!chosen && node->spec.unschedulable)
            name_obstacle(violation, OBSTACLE_CORDON, &node->meta);
        if (chosen) {
            violation->reason = REASON_STUCK_NODE_UPDATE;
            violation->other_kind = KIND_NODE;
            violation->other = node->meta.name;
        }
    }
    return excused_until;
}

Time holdup_diagnose(const CheckContext *context, Violation *violation, Time made_before) {
    violation->other_kind = 0;
    violation->other = (Name){0, 0};
    violation->obstacle = (Obstacle){.type = OBSTACLE_NONE};
    return is_managed_by_mcm(context->spec, violation->name)
               ? diagnose_machines(context, violation, made_before)
               : diagnose_nodes(context, violation);
}

// The cloud refuses a VM, so the pool holds its whole quota. Is that less than it needs?
static bool is_quota_too_small(const CheckContext *context, uint32_t owner) {
    const Pool *pool = store_pool(context->truth, (Name){owner, 0});
    if (pool == NULL)
        return false;
    bool needs_surge =
        census_outdated_machines(&context->census, owner) > 0 &&
        scaled_value(pool->spec.max_unavailable, pool->spec.replicas, ROUND_DOWN) == 0;
    int32_t held = (int32_t)store_owned(context->truth, KIND_VM, owner)->count;
    return held < pool->spec.replicas + needs_surge;
}

bool holdup_is_imposed(const CheckContext *context, const Violation *violation) {
    Name name = violation->obstacle.name;
    const Store *truth = context->truth;
    switch (violation->obstacle.type) {
    case OBSTACLE_QUOTA:
        return is_quota_too_small(context, violation->name.owner);
    case OBSTACLE_BUDGET: { // unless it has given way since, and the drain has not gone on
        const Workload *workload = store_workload(truth, name);
        return workload == NULL || workload->status.budget.allowed <= 0;
    }
    case OBSTACLE_CORDON:
        return store_node(truth, name)->spec.cordoned_by == ACTOR_USER;
    case OBSTACLE_UNREADY_NODE:
        return true;
    case OBSTACLE_FAILED_UPDATE: { // by the node's agent, not for a controller that was late
        const Node *node = store_node(truth, name);
        return node == NULL || !node_is_ready(node) ||
               node->labels.update_result == UPDATE_RESULT_FAILED ||
               (node->labels.update_result == UPDATE_RESULT_NONE &&
                node->status.conditions.in_place == IN_PLACE_READY);
    }
    default:
        return false;
    }
}
