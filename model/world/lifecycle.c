// The node lifecycle controllers of Kubernetes and of the cloud controller manager.
#include <string.h>

#include "model/world/parts.h"

#define NEW_NODE_TAINT_TIME (200 * MILLISECOND) // as measured

#define READINESS_TAINTS (TAINT_BIT(TAINT_UNREACHABLE) | TAINT_BIT(TAINT_NOT_READY))
#define CONDITION_TAINTS                                                                           \
    (READINESS_TAINTS | TAINT_BIT(TAINT_DISK_PRESSURE) | TAINT_BIT(TAINT_MEMORY_PRESSURE) |        \
     TAINT_BIT(TAINT_PID_PRESSURE) | TAINT_BIT(TAINT_NETWORK_UNAVAILABLE))

void lifecycle_init(World *world) {
    const char *const *types = world->spec->condition_types;
    for (ConditionType type = CONDITION_FIRST_CUSTOM;
         type < CONDITION_CAPACITY && types[type] != NULL; type++) {
        if (strcmp(types[type], "MemoryPressure") == 0)
            world->memory_pressure = CONDITION_BIT(type);
        if (strcmp(types[type], "PIDPressure") == 0)
            world->pid_pressure = CONDITION_BIT(type);
    }
}

static Taints taint_if(bool condition, Taint taint) {
    return condition ? TAINT_BIT(taint) : 0;
}

// doNoScheduleTaintingPass. Returns all the taints that the node should have.
static Taints taints_by_conditions(const World *world, const Node *node) {
    ConditionStatus ready = condition_status(&node->status.conditions, CONDITION_READY);
    ConditionTypes holding = node->status.conditions.true_types;
    if (!world->production)
        return (node->spec.taints & ~TAINT_BIT(TAINT_UNREACHABLE)) |
               taint_if(ready != STATUS_TRUE, TAINT_UNREACHABLE);
    return (node->spec.taints & ~CONDITION_TAINTS) |
           taint_if(ready != STATUS_TRUE,
                    ready == STATUS_FALSE ? TAINT_NOT_READY : TAINT_UNREACHABLE) |
           taint_if(holding & CONDITION_BIT(CONDITION_DISK_PRESSURE), TAINT_DISK_PRESSURE) |
           taint_if(holding & CONDITION_BIT(CONDITION_NETWORK_UNAVAILABLE),
                    TAINT_NETWORK_UNAVAILABLE) |
           taint_if(holding & world->memory_pressure, TAINT_MEMORY_PRESSURE) |
           taint_if(holding & world->pid_pressure, TAINT_PID_PRESSURE);
}

static void renew_taints(World *world, Name name) {
    Node node = *store_node(world->truth, name);
    node.spec.taints = taints_by_conditions(world, &node);
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

static bool taints_must_wait(const World *world, Name node) {
    return world->controller_manager_down || alarm_is_set(world, ALARM_CONDITION_TAINTS, node);
}

// The TaintNodesByCondition admission plugin.
void lifecycle_admit(World *world, Node *node) {
    if (!world->production)
        return;
    node_set_taint(node, TAINT_NOT_READY, true);
    alarm_set(world, ALARM_CONDITION_TAINTS, node->meta.name, NEW_NODE_TAINT_TIME, renew_taints);
}

static void set_ready(World *world, Name name, ConditionStatus status, Time since) {
    Node node = *store_node(world->truth, name);
    condition_set(&node.status.conditions, CONDITION_READY, status, stamp_at(since));
    if (!taints_must_wait(world, name))
        node.spec.taints = taints_by_conditions(world, &node);
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

static void give_up_on(World *world, Name node) {
    set_ready(world, node, STATUS_UNKNOWN, world->sim->now);
}

// monitorNodeHealth
static void await_kubelet(World *world, Name node, Time silent_since, Time lease_renewed) {
    Duration grace = world->spec->world.node_monitor_grace;
    Time due = world->production ? next_monitor_pass(lease_renewed + grace) : silent_since + grace;
    if (due < world->sim->now && !world->controller_manager_down)
        set_ready(world, node, STATUS_UNKNOWN, due);
    else
        alarm_set(world, ALARM_MONITOR_GRACE, node, due - world->sim->now, give_up_on);
}

void lifecycle_kubelet_changed(World *world, Name node) {
    const SilentKubelet *silent = table_find(&world->silences, node);
    Time now = world->sim->now;
    if (silent != NULL) {
        await_kubelet(world, node, silent->since, silent->renewed);
        return;
    }
    alarm_cancel(world, ALARM_MONITOR_GRACE, node);
    if (world->production && table_has(&world->no_execute, node))
        alarm_ensure(world, ALARM_CONDITION_TAINTS, node, next_monitor_pass(now) - now,
                     renew_taints);
    set_ready(world, node, STATUS_TRUE, now);
}

// A new controller counts every node's silence from its own start.
void lifecycle_restart(World *world) {
    FOR_EACH_NAME (node, &world->alarms[ALARM_MONITOR_GRACE])
        await_kubelet(world, node, world->sim->now, world->sim->now);
}

static bool is_abandoned(const World *world, Name name) {
    const Node *node = store_node(world->truth, name);
    return node != NULL && !node_is_ready(node) && is_managed_by_mcm(world->spec, name) &&
           store_vm(world->truth, name) == NULL;
}

static void delete_if_abandoned(World *world, Name node) {
    if (!is_abandoned(world, node))
        return;
    PROBE(world->sim, "world/cloud-controller-deletes-node");
    api_delete(world->api, ACTOR_WORLD, KIND_NODE, node);
}

// CloudNodeLifecycleController.MonitorNodes
void lifecycle_check_cloud(World *world, Name node) {
    if (world->spec->world.cloud_controller_manager && is_abandoned(world, node))
        alarm_ensure(world, ALARM_CLOUD_CHECK, node,
                     next_monitor_pass(world->sim->now) - world->sim->now, delete_if_abandoned);
}

void lifecycle_node_changed(World *world, const Node *before, const Node *after) {
    const Node *either = after != NULL ? after : before;
    Name name = either->meta.name;
    bool was_unreachable = before != NULL && !node_is_ready(before);
    bool unreachable = after != NULL && !node_is_ready(after);
    if (after == NULL) {
        alarm_cancel(world, ALARM_MONITOR_GRACE, name);
        alarm_cancel(world, ALARM_CONDITION_TAINTS, name);
    }
    if (after == NULL || (!unreachable && (after->spec.taints & READINESS_TAINTS) == 0))
        taint_eviction_set_turn(world, name, false);
    if (unreachable && !was_unreachable)
        lifecycle_check_cloud(world, name);

    if (!world->spec->world.mass_failure_protection) {
        if (unreachable && !was_unreachable)
            taint_eviction_set_turn(world, name, true);
    } else if (unreachable != was_unreachable || before == NULL || after == NULL) {
        disruption_node_changed(world, either, unreachable);
    }
    if (before == NULL || after == NULL || before->spec.taints != after->spec.taints)
        taint_eviction_review(world, name);

    if (after == NULL || after->spec.taints == taints_by_conditions(world, after))
        return;
    if (taints_must_wait(world, name))
        alarm_ensure(world, ALARM_CONDITION_TAINTS, name, 0, renew_taints);
    else
        renew_taints(world, name);
}
