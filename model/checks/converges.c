// The check `converges`. Only the end of a run shows that the steps are over, so it is judged then.
#include "model/checks/monitor.h"

// Timeouts are polled each minute, and acting on one takes a few more steps.
#define TIMEOUT_MARGIN (5 * MINUTE)

typedef struct {
    WorkTime at;
    Violation blame; // the change that was the last sign of it
} LastProgress;

typedef struct {
    Monitor monitor;
    LastProgress *pools;
    WorkTime refused_at; // a fault that is not a step's window shows only so
} Convergence;

static void note_progress(Monitor *monitor, const Change *change) {
    if (change->name.owner < monitor->context->spec->pool_count)
        CONTAINER_OF(monitor, Convergence, monitor)->pools[change->name.owner] = (LastProgress){
            monitor_clock(monitor), monitor_blame(monitor, REASON_STUCK_SIZE, change)};
}

static void pool_changed(Monitor *monitor, const Change *change) {
    if (change->before == NULL || change->after == NULL ||
        change->before->generation != change->after->generation)
        note_progress(monitor, change);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL || after == NULL || before->status.phase != after->status.phase ||
        before->labels.set != after->labels.set ||
        before->status.preserved_until != after->status.preserved_until ||
        before->status.operation.next < after->status.operation.next)
        note_progress(monitor, change);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || after == NULL || node_is_ready(before) != node_is_ready(after) ||
        before->annotations.mco.desired_config != after->annotations.mco.desired_config ||
        before->annotations.mco.current_config != after->annotations.mco.current_config ||
        before->annotations.mco.applied_drain != after->annotations.mco.applied_drain ||
        before->status.conditions.in_place != after->status.conditions.in_place)
        note_progress(monitor, change);
}

static void refused(Monitor *monitor, const Request *request) {
    CONTAINER_OF(monitor, Convergence, monitor)->refused_at = monitor_clock(monitor);
}

static Time ends(const CheckContext *context, Stamp start, Duration setting, Flag flag) {
    return stamp_time(start) + policy_effective(context->policy, setting, flag);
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
        return ends(context, machine->meta.deleted, config->drain_timeout, FLAG_DRAIN_TIMEOUT) +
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
        return ends(context, node->status.conditions.in_place_since, config->drain_timeout,
                    FLAG_DRAIN_TIMEOUT);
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

// These two say why the pool is not settled, and return until when it has an excuse.
static Time diagnose_machines(const Monitor *monitor, const Pool *pool, Violation *violation) {
    const CheckContext *context = monitor->context;
    uint32_t owner = violation->name.owner;
    violation->amount = context->census.pools[owner].machines;
    violation->bound = pool != NULL ? pool->spec.replicas : 0;
    violation->reason = pool == NULL || pool->meta.deleted != NO_STAMP ? REASON_STUCK_POOL_DELETION
                        : census_outdated_machines(&context->census, owner) > 0
                            ? REASON_STUCK_ROLLOUT
                            : REASON_STUCK_SIZE;
    Time excused_until = 0;
    FOR_EACH_NUMBER (number, store_owned(context->truth, KIND_MACHINE, owner)) {
        const Machine *machine = store_machine(context->truth, (Name){owner, number});
        excused_until = GREATER(excused_until, machine_timeout_end(context, machine));
        // A new machine that is Failed and preserved holds a rollout up until its expiry.
        if (machine_is_kept_failed(machine) && violation->reason == REASON_STUCK_ROLLOUT)
            excused_until = GREATER(excused_until,
                                    stamp_time(machine->status.preserved_until) + monitor->limit);
        if ((phase_is_running(machine->status.phase) && machine->meta.deleted == NO_STAMP) ||
            machine_is_kept_failed(machine))
            continue;
        violation->reason = machine_reason(machine);
        violation->other_kind = KIND_MACHINE;
        violation->other = machine->meta.name;
    }
    return excused_until;
}

// MCO never forces a pod and replaces no node, so it rightly waits for a user's cordon or a dead
// node.
static Time diagnose_nodes(const CheckContext *context, Violation *violation) {
    uint32_t owner = violation->name.owner;
    violation->reason = REASON_STUCK_CONFIG;
    violation->amount = context->census.pools[owner].outdated_nodes;
    Time excused_until = 0;
    FOR_EACH_NUMBER (number, store_owned(context->truth, KIND_NODE, owner)) {
        const Node *node = store_node(context->truth, (Name){owner, number});
        bool chosen = node_is_being_reconfigured(node);
        if (node->status.rebooting)
            excused_until = GREATER(excused_until, context->sim->now);
        else if (!node_is_ready(node) || (!chosen && node->spec.cordoned_by == ACTOR_USER))
            excused_until = FOREVER;
        const NodeLoad *load = store_node_load(context->truth, node->meta.name);
        for (uint32_t i = 0; chosen && i < load->count; i++)
            if (store_pod(context->truth, load->pods[i])->meta.deleted != NO_STAMP)
                excused_until = GREATER(excused_until, context->sim->now);
        if (chosen) {
            violation->reason = REASON_STUCK_NODE_UPDATE;
            violation->other_kind = KIND_NODE;
            violation->other = node->meta.name;
        }
    }
    return excused_until;
}

static void review_pool(Convergence *state, Name name) {
    Monitor *monitor = &state->monitor;
    const CheckContext *context = monitor->context;
    const LastProgress *progress = &state->pools[name.owner];
    Violation violation = progress->blame;
    violation.kind = KIND_POOL;
    violation.name = name;
    Time excused_until =
        is_managed_by_mcm(context->spec, name)
            ? diagnose_machines(monitor, store_pool(context->truth, name), &violation)
            : diagnose_nodes(context, &violation);
    if (excused_until >= FOREVER)
        return;
    violation.time_taken = monitor_clock(monitor) - progress->at;
    Duration left =
        monitor_time_left(monitor, GREATER(progress->at, state->refused_at), monitor->limit);
    Time wanted_end = GREATER(context->quiet_from + monitor->limit,
                              excused_until + LESSER(monitor->limit, TIMEOUT_MARGIN));
    left = GREATER(left, wanted_end - monitor_now(monitor));
    if (left > 0)
        monitor_leave_open(monitor, &violation, left);
    else
        monitor_report(monitor, violation);
}

static void finish(Monitor *monitor) {
    for (uint32_t pool = 0; pool < monitor->context->spec->pool_count; pool++)
        if (monitor->context->census.pools[pool].settled_since == UNSETTLED)
            review_pool(CONTAINER_OF(monitor, Convergence, monitor), (Name){pool, 0});
}

static void start(Monitor *monitor) {
    CONTAINER_OF(monitor, Convergence, monitor)->pools =
        ARENA_ARRAY(monitor_arena(monitor), LastProgress, monitor->context->spec->pool_count);
}

const Checker checker_CONVERGES = {
    .size = sizeof(Convergence),
    .responsible = SCALING_ACTORS | ACTOR_BIT(ACTOR_MACHINE) | ACTOR_BIT(ACTOR_TERMINATION) |
                   ACTOR_BIT(ACTOR_DRAIN),
    .start = start,
    .changed =
        {[KIND_POOL] = pool_changed, [KIND_MACHINE] = machine_changed, [KIND_NODE] = node_changed},
    .refused = refused,
    .finish = finish,
};
