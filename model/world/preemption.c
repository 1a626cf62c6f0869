// The scheduler's DefaultPreemption: a pod that fits nowhere pushes out pods of lower priority.
//
// Upstream nominates the node, which keeps its room for the pod and counts as a place for the
// autoscaler. Here the pod is bound at once, and starts when its victims have had time to go.
#include "model/world/parts.h"

enum { ENOUGH_CANDIDATES = 100 }; // minCandidateNodesAbsolute

typedef struct {
    Name node;
    int32_t breaches; // victims whose budget allows no disruption
    int32_t highest;  // priority among the victims
    int32_t victims;
    Duration wait;
} Preemption;

static const PodShape *shape_at(const World *world, const NodeLoad *load, uint32_t place) {
    return &world->spec->workloads[load->pods[place].owner].pod;
}

// The highest priority under `limit` among the pods that may go; INT64_MIN if there is none.
static int64_t next_priority(const World *world, const NodeLoad *load, int64_t limit) {
    int64_t next = INT64_MIN;
    for (uint32_t i = 0; i < load->count; i++) {
        const PodShape *other = shape_at(world, load, i);
        if (!other->daemon_set && other->priority < limit)
            next = GREATER(next, other->priority);
    }
    return next;
}

static void add_victim(const World *world, Preemption *preemption, const Pod *victim) {
    uint32_t workload = victim->meta.name.owner;
    preemption->breaches +=
        world->spec->workloads[workload].budget_type != BUDGET_NONE &&
        store_workload(world->truth, (Name){workload, 0})->status.budget.allowed == 0;
    preemption->highest = GREATER(preemption->highest, victim->spec.shape->priority);
    preemption->victims++;
}

// SelectVictimsOnNode: all lower pods go, and then as many come back as can, the highest first.
static bool select_victims(World *world, const Pod *pod, Siblings *siblings, Preemption *preemption,
                           bool in_earnest) {
    const PodShape *shape = pod->spec.shape;
    const NodeLoad *load = store_node_load(world->truth, preemption->node);
    NodeInfo node = node_info(store_node(world->truth, preemption->node), load);
    for (uint32_t i = 0; i < load->count; i++)
        if (!shape_at(world, load, i)->daemon_set &&
            shape_at(world, load, i)->priority < shape->priority)
            node_info_add(&node, shape_at(world, load, i), -1);
    siblings->on_node = node_load_count(load, pod->meta.name.owner);
    if (!pod_fits(world->spec, &pod->spec, &node, siblings))
        return false;
    for (int64_t level = shape->priority; (level = next_priority(world, load, level)) != INT64_MIN;)
        for (uint32_t i = 0; i < load->count; i++) {
            const Pod *other = store_pod(world->truth, load->pods[i]);
            const PodShape *its = other->spec.shape;
            if (its->daemon_set || its->priority != level)
                continue;
            node_info_add(&node, its, 1);
            if (other->meta.deleted == NO_STAMP && pod_has_room(shape, &node))
                continue;
            node_info_add(&node, its, -1);
            preemption->wait =
                GREATER(preemption->wait, LESSER(its->shutdown_time, its->grace_period));
            if (other->meta.deleted == NO_STAMP)
                add_victim(world, preemption, other);
            if (in_earnest)
                pod_terminate(world, ACTOR_WORLD, other->meta.name);
        }
    return true;
}

// pickOneNodeForPreemption
static bool costs_less(const Preemption *a, const Preemption *b) {
    if (a->breaches != b->breaches)
        return a->breaches < b->breaches;
    return a->highest != b->highest ? a->highest < b->highest : a->victims < b->victims;
}

bool preempt_for(World *world, const Pod *pod) {
    Siblings siblings = siblings_in(world->truth, pod->meta.name.owner, pod->spec.shape);
    Preemption best = {0};
    int32_t candidates = 0;
    Zones *in_vain = &world->workloads[pod->meta.name.owner].preempted_in_vain;
    Zones own = ZONE_BIT(pod->spec.volume_zone);
    const Table *nodes = &world->truth->objects[KIND_NODE];
    FOR_EACH_NAME (node, (*in_vain & own) != 0 ? &world->eased : nodes) {
        Preemption each = {.node = node, .highest = INT32_MIN};
        if (!table_has(nodes, node) || !select_victims(world, pod, &siblings, &each, false))
            continue;
        if (candidates++ == 0 || costs_less(&each, &best))
            best = each;
        if (candidates == ENOUGH_CANDIDATES)
            break;
    }
    if (candidates == 0) {
        *in_vain |= own;
        return false;
    }
    select_victims(world, pod, &siblings, &best, true);
    pod_bind(world, pod->meta.name, best.node, best.wait);
    return true;
}
