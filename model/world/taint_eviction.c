// The taint eviction controller: pods leave a node that has a NoExecute taint, each when its
// toleration runs out.
//
// A Node shows the unreachable and not-ready taints with the effect NoSchedule. Their NoExecute
// twins are not written; a node has them once its turn has come (disruption.c).
#include "model/world/parts.h"

// With the tolerations that admission and the DaemonSet controller add.
static Duration tolerance_of(const World *world, const PodShape *pod, Taint taint) {
    const WorldSpec *spec = &world->spec->world;
    bool of_readiness = taint == TAINT_UNREACHABLE || taint == TAINT_NOT_READY;
    if (pod->daemon_set && (of_readiness || pod->toleration_count == 0))
        return FOREVER;
    const Toleration *toleration = pod_toleration(world->spec, pod, taint, EFFECT_NO_EXECUTE);
    if (toleration != NULL)
        return toleration->length;
    if (!of_readiness)
        return 0;
    return (taint == TAINT_UNREACHABLE ? spec->unreachable_seconds : spec->not_ready_seconds) *
           SECOND;
}

static Taints no_execute_taints(const World *world, Name name) {
    const Node *node = store_node(world->truth, name);
    Taints evicting = world->spec->evicting_taints;
    if (table_has(&world->no_execute, name))
        evicting |= TAINT_BIT(TAINT_UNREACHABLE) | TAINT_BIT(TAINT_NOT_READY);
    return node != NULL ? node->spec.taints & evicting : 0;
}

// processPodOnNode
static Time eviction_time(const World *world, Name name, Taints taints, Time since) {
    const Pod *pod = store_pod(world->truth, name);
    Duration least = FOREVER;
    for (; taints != 0 && pod->meta.deleted == NO_STAMP; taints &= taints - 1) {
        Duration tolerance = tolerance_of(world, pod->spec.shape, first_taint(taints));
        least = LESSER(least, tolerance);
    }
    return least == FOREVER ? FOREVER : GREATER(since, stamp_time(pod->meta.created)) + least;
}

static void evict_due(World *world, Name node) {
    const NodeLoad *load = store_node_load(world->truth, node);
    Taints taints = no_execute_taints(world, node);
    Time since = *(Time *)table_find(&world->evicting, node);
    for (uint32_t i = 0; i < load->count; i++)
        if (eviction_time(world, load->pods[i], taints, since) <= world->sim->now) {
            PROBE(world->sim, "world/taint-evicts-pod");
            pod_terminate(world, ACTOR_WORLD, load->pods[i]);
        }
    taint_eviction_review(world, node);
}

// A node that a scenario's start gives an age has had its taint since then.
static Time tainted_since(const World *world, Name name) {
    const Node *node = store_node(world->truth, name);
    bool is_old = world->sim->now == 0 && table_has(&world->no_execute, name);
    return is_old ? stamp_time(node->status.conditions.ready_since) : world->sim->now;
}

void taint_eviction_review(World *world, Name name) {
    Taints taints = no_execute_taints(world, name);
    Time *since = table_find(&world->evicting, name);
    if (taints == 0 && since != NULL) {
        table_remove(&world->evicting, world->arena, name);
        alarm_cancel(world, ALARM_TAINT_EVICTION, name);
    }
    if (taints == 0)
        return;
    if (since == NULL) {
        since = table_ensure(&world->evicting, world->arena, name);
        *since = tainted_since(world, name);
    }
    const NodeLoad *load = store_node_load(world->truth, name);
    Time next = FOREVER;
    for (uint32_t i = 0; i < load->count; i++) {
        Time due = eviction_time(world, load->pods[i], taints, *since);
        next = LESSER(next, due);
    }
    if (next < FOREVER)
        alarm_set(world, ALARM_TAINT_EVICTION, name, next - world->sim->now, evict_due);
}

void taint_eviction_set_turn(World *world, Name node, bool has_come) {
    if (table_has(&world->no_execute, node) == has_come)
        return;
    table_mark(&world->no_execute, world->arena, node, has_come);
    taint_eviction_review(world, node);
}

// The timers are only in its memory.
void taint_eviction_restart(World *world) {
    Time *since = NULL;
    FOR_EACH_ENTRY (node, since, &world->evicting) {
        *since = world->sim->now;
        taint_eviction_review(world, node);
    }
}
