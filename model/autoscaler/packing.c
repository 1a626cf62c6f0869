#include "model/autoscaler/packing.h"

#include "model/objects/upstream.h"

Simulation simulation_new(const ClusterSpec *spec, Arena *arena) {
    return (Simulation){.spec = spec, .arena = arena, .siblings = TABLE_OF(Siblings)};
}

void simulation_revert(Simulation *simulation) {
    while (simulation->touched != NULL) {
        Bin *bin = simulation->touched;
        simulation->touched = bin->next_touched;
        bin->node = bin->original;
        bin->simulated = NULL;
        bin->closed = bin->touched = false;
    }
    simulation->upcoming = (Bins){0};
    table_clear(&simulation->siblings, simulation->arena);
}

static void touch(Simulation *simulation, Bin *bin) {
    if (bin->touched || bin->node.name.number == 0)
        return;
    bin->touched = true;
    bin->original = bin->node;
    bin->next_touched = simulation->touched;
    simulation->touched = bin;
}

Siblings *simulation_siblings(Simulation *simulation, const SimulatedPod *pod) {
    const PodShape *shape = pod->spec.shape;
    Name key = {0, pod->workload};
    Siblings *siblings = table_find(&simulation->siblings, key);
    if (siblings != NULL)
        return siblings;
    siblings = table_ensure(&simulation->siblings, simulation->arena, key);
    *siblings = siblings_in(simulation->cache, pod->workload, shape);
    for (size_t i = 0; i < simulation->upcoming.count; i++) {
        const NodeInfo *node = &simulation->upcoming.items[i]->node;
        if ((siblings->zones & ZONE_BIT(node->shape->zone)) == 0 &&
            pod_selects(simulation->spec, shape, node->shape, node->name))
            siblings->zones |= ZONE_BIT(node->shape->zone);
    }
    return siblings;
}

Zones simulation_zones_for(Simulation *simulation, const SimulatedPod *pod) {
    return is_spread(pod) ? pod_spread_allows(pod->spec.shape, simulation_siblings(simulation, pod))
                          : ~(Zones)0;
}

static int32_t count_on_node(const Simulation *simulation, const Bin *bin, uint32_t workload) {
    int32_t count = node_load_count(store_node_load(simulation->cache, bin->node.name), workload);
    for (const SimulatedPod *pod = bin->simulated; pod != NULL; pod = pod->next)
        count += pod->workload == workload;
    return count;
}

static bool suits(const Simulation *simulation, Bin *bin, const PodSpec *pod) {
    if (pod->volume_zone != NO_ZONE)
        return pod_suits(simulation->spec, pod, &bin->node);
    if (bin->suited != pod->shape && pod_suits(simulation->spec, pod, &bin->node))
        bin->suited = pod->shape;
    return bin->suited == pod->shape;
}

static bool fits_among_siblings(Simulation *simulation, const Bin *bin, const SimulatedPod *pod) {
    Siblings siblings = is_spread(pod) ? *simulation_siblings(simulation, pod) : (Siblings){0};
    siblings.zones |= ZONE_BIT(bin->node.shape->zone);
    if (pod->spec.shape->anti_affinity == REQUIRED)
        siblings.on_node = count_on_node(simulation, bin, pod->workload);
    return pod_fits(simulation->spec, &pod->spec, &bin->node, &siblings);
}

bool bin_takes(Simulation *simulation, Bin *bin, const SimulatedPod *pod) {
    return pod_has_room(pod->spec.shape, &bin->node) &&
           (pod_minds_siblings(pod->spec.shape) ? fits_among_siblings(simulation, bin, pod)
                                                : suits(simulation, bin, &pod->spec));
}

void bin_set_closed(Simulation *simulation, Bin *bin, bool closed) {
    touch(simulation, bin);
    bin->closed = closed;
}

static void count_pod(Simulation *simulation, const SimulatedPod *pod, int32_t sign) {
    node_info_add(&pod->bin->node, pod->spec.shape, sign);
    if (is_spread(pod) && !pod->terminating)
        simulation_siblings(simulation, pod)->by_zone.pods[pod->bin->node.shape->zone] += sign;
}

void bin_add(Simulation *simulation, Bin *bin, SimulatedPod *pod) {
    touch(simulation, bin);
    pod->bin = bin;
    pod->next = bin->simulated;
    bin->simulated = pod;
    count_pod(simulation, pod, 1);
}

void bin_take_out(Simulation *simulation, SimulatedPod *pod) {
    assert(pod->bin->simulated == pod);
    count_pod(simulation, pod, -1);
    pod->bin->simulated = pod->next;
    pod->bin = NULL;
}

// Unlike the scheduler, it passes over a cordoned node whatever the pod tolerates.
bool bins_place(Simulation *simulation, Bins *bins, SimulatedPod *pod) {
    MODELS("RunFiltersUntilPassingNode");
    size_t first = 0, end = bins->count;
    if (bins->starts != NULL) {
        PoolSpan span = simulation_pools_for(simulation, pod);
        first = bins->starts[span.first];
        end = bins->starts[span.end];
    }
    size_t from = bins->backwards ? bins->count - end : first;
    Zones zones = simulation_zones_for(simulation, pod);
    for (size_t tried = 0; tried < end - first; tried++) {
        if (bins->cursor - from >= end - first)
            bins->cursor = from;
        size_t at = bins->cursor++;
        Bin *bin = bins->items[bins->backwards ? bins->count - 1 - at : at];
        if (bin->closed || (bin->node.taints & TAINT_BIT(TAINT_UNSCHEDULABLE)) != 0 ||
            (zones & ZONE_BIT(bin->node.shape->zone)) == 0 || !bin_takes(simulation, bin, pod))
            continue;
        bin_add(simulation, bin, pod);
        return true;
    }
    return false;
}

Resources bins_most_room(const Bins *bins) {
    Resources most = {0, 0};
    for (size_t i = 0; i < bins->count; i++)
        if (!bins->items[i]->closed)
            most = resources_max(most, node_room(&bins->items[i]->node));
    return most;
}
