// Gardener on a node: the agent that updates it in place, and the lifting of the taint that waits
// for its critical components. Both start over if the kubelet falls silent.
#include "model/world/parts.h"
#include "model/world/world.h"

// After an in-place update or a silence, when their images are there already. An assumed figure.
#define CRITICAL_COMPONENTS_TIME (5 * SECOND)

void world_in_place_fault(World *world, InPlaceFault fault, Duration length) {
    static_assert(COUNT_OF(world->in_place_fault_until) == IN_PLACE_FAULT_COUNT, "one for each");
    Time *until = &world->in_place_fault_until[fault];
    *until = GREATER(*until, world->sim->now + length);
}

static void report(World *world, Name name, UpdateResult result) {
    Node node = *store_node(world->truth, name);
    node.labels.update_result = result;
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

static void report_success(World *world, Name node) {
    report(world, node, UPDATE_RESULT_SUCCESSFUL);
}

static void report_failure(World *world, Name node) {
    report(world, node, UPDATE_RESULT_FAILED);
}

static void update_in_place(World *world, Name node) {
    bool hangs = world->sim->now < world->in_place_fault_until[IN_PLACE_FAULT_HANGS];
    bool fails = world->sim->now < world->in_place_fault_until[IN_PLACE_FAULT_FAILS];
    alarm_ensure(world, ALARM_IN_PLACE_UPDATE, node,
                 hangs ? FOREVER : DRAW(world, world->spec->world, in_place_update_time, node),
                 fails ? report_failure : report_success);
}

static void lift_taint(World *world, Name name) {
    Node node = *store_node(world->truth, name);
    node_set_taint(&node, TAINT_CRITICAL_COMPONENTS, false);
    api_put(world->api, ACTOR_WORLD, &node.meta);
}

void agent_admit(World *world, Node *node) {
    Name name = node->meta.name;
    if (world->policy->defaults != DEFAULTS_GARDENER || !is_managed_by_mcm(world->spec, name))
        return;
    node_set_taint(node, TAINT_CRITICAL_COMPONENTS, true);
    alarm_set(world, ALARM_CRITICAL_COMPONENTS, name,
              DRAW(world, world->spec->world, critical_components_time, name), lift_taint);
}

void agent_review(World *world, Name name) {
    const Node *node = store_node(world->truth, name);
    bool alive = node != NULL && !kubelet_is_silent(world, name);
    if (alive && node->status.conditions.in_place == IN_PLACE_READY &&
        node->labels.update_result == UPDATE_RESULT_NONE)
        update_in_place(world, name);
    else
        alarm_cancel(world, ALARM_IN_PLACE_UPDATE, name);
    if (alive && node_is_ready(node) && node_has_taint(node, TAINT_CRITICAL_COMPONENTS))
        alarm_ensure(world, ALARM_CRITICAL_COMPONENTS, name, CRITICAL_COMPONENTS_TIME, lift_taint);
    else
        alarm_cancel(world, ALARM_CRITICAL_COMPONENTS, name);
}
