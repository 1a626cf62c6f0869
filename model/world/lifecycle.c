// The node lifecycle controllers of Kubernetes and of the cloud controller manager.
#include "model/world/parts.h"

#define UNREACHABLE_TOLERATION (5 * MINUTE)
#define CLOUD_MONITOR_PERIOD (5 * SECOND)

static void set_ready(World *world, Name name, ConditionStatus status) {
    Node node = *store_node(world->truth, name);
    condition_set(&node.status.conditions, CONDITION_READY, status, world_stamp(world));
    node_set_taint(&node, TAINT_UNREACHABLE, status != STATUS_TRUE);
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

static void give_up_on(World *world, Name node) {
    set_ready(world, node, STATUS_UNKNOWN);
}

// monitorNodeHealth
void lifecycle_kubelet_changed(World *world, Name node) {
    if (kubelet_is_silent(world, node)) {
        alarm_set(world, ALARM_MONITOR_GRACE, node, world->spec->world.node_monitor_grace,
                  give_up_on);
    } else {
        alarm_cancel(world, ALARM_MONITOR_GRACE, node);
        set_ready(world, node, STATUS_TRUE);
    }
}

void lifecycle_start_eviction_clock(World *world, Name node) {
    alarm_set(world, ALARM_TAINT_EVICTION, node, UNREACHABLE_TOLERATION, pods_evict_from);
}

static bool is_abandoned(const World *world, Name name) {
    const Node *node = store_node(world->truth, name);
    return node != NULL && !node_is_ready(node) && is_managed_by_mcm(world->spec, name) &&
           store_vm(world->truth, name) == NULL;
}

static void delete_if_abandoned(World *world, Name node) {
    if (is_abandoned(world, node))
        api_delete(world->api, ACTOR_WORLD, KIND_NODE, node);
}

// CloudNodeLifecycleController.MonitorNodes
void lifecycle_check_cloud(World *world, Name node) {
    if (world->spec->world.cloud_controller_manager && is_abandoned(world, node))
        alarm_ensure(world, ALARM_CLOUD_CHECK, node,
                     CLOUD_MONITOR_PERIOD - world->sim->now % CLOUD_MONITOR_PERIOD,
                     delete_if_abandoned);
}

void lifecycle_node_changed(World *world, const Node *before, const Node *after) {
    Name name = (after != NULL ? after : before)->meta.name;
    bool was_unreachable = before != NULL && !node_is_ready(before);
    bool unreachable = after != NULL && !node_is_ready(after);
    if (after == NULL)
        alarm_cancel(world, ALARM_MONITOR_GRACE, name);
    if (was_unreachable && !unreachable)
        alarm_cancel(world, ALARM_TAINT_EVICTION, name);
    if (unreachable && !was_unreachable)
        lifecycle_check_cloud(world, name);

    if (!world->spec->world.mass_failure_protection) {
        if (unreachable && !was_unreachable)
            lifecycle_start_eviction_clock(world, name);
    } else if (unreachable != was_unreachable || before == NULL || after == NULL) {
        disruption_node_changed(world, name, unreachable);
    }

    // doNoScheduleTaintingPass, for when somebody else has written the condition or the taint.
    if (after != NULL && node_has_taint(after, TAINT_UNREACHABLE) != unreachable)
        set_ready(world, name, condition_status(&after->status.conditions, CONDITION_READY));
}
