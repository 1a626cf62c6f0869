#include "model/autoscaler/packing.h"

#include "model/objects/upstream.h"

Simulation simulation_new(const ClusterSpec *spec, Arena *arena) {
    return (Simulation){
        .spec = spec, .arena = arena, .siblings = TABLE_OF(Siblings), .spans = TABLE_OF(PoolSpan)};
}

void simulation_revert(Simulation *simulation) {
    while (simulation->touched != NULL) {
        Bin *bin = simulation->touched;
        simulation->touched = bin->next_touched;
        *bin = (Bin){.node = bin->original};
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
    if (shape->zone_spread.strictness != REQUIRED)
        return NULL;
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
    return pod_spread_allows(pod->spec.shape, simulation_siblings(simulation, pod));
}

static PoolSpan find_span(const ClusterSpec *spec, const PodShape *pod) {
    PoolSpan span = {0, 0};
    bool by_name = pod_selects_by_name(pod);
    for (uint32_t pool = 0; pool < spec->pool_count; pool++)
        if (by_name || spec->pools[pool].shape_count > 0 ||
            pod_selects(spec, pod, &spec->pools[pool].node, (Name){pool, 0}))
            span = (PoolSpan){span.end == 0 ? pool : span.first, pool + 1};
    return span;
}

PoolSpan simulation_pools_for(Simulation *simulation, const SimulatedPod *pod) {
    const ClusterSpec *spec = simulation->spec;
    if (pod->spec.shape != &spec->workloads[pod->workload].pod)
        return (PoolSpan){0, spec->pool_count};
    Name key = {0, pod->workload};
    PoolSpan *span = table_find(&simulation->spans, key);
    if (span == NULL) {
        span = table_ensure(&simulation->spans, simulation->arena, key);
        *span = find_span(spec, pod->spec.shape);
    }
    return *span;
}

static int32_t count_on_node(const Simulation *simulation, const Bin *bin, uint32_t workload) {
    int32_t count = node_load_count(store_node_load(simulation->cache, bin->node.name), workload);
    for (const SimulatedPod *pod = bin->simulated; pod != NULL; pod = pod->next)
        count += pod->workload == workload;
    return count;
}

bool bin_takes(Simulation *simulation, const Bin *bin, const SimulatedPod *pod) {
    if (!pod_minds_siblings(pod->spec.shape))
        return pod_fits(simulation->spec, &pod->spec, &bin->node, NULL);
    const Siblings *spread = simulation_siblings(simulation, pod);
    Siblings siblings = spread != NULL ? *spread : (Siblings){0};
    siblings.zones |= ZONE_BIT(bin->node.shape->zone);
    if (pod->spec.shape->anti_affinity == REQUIRED)
        siblings.on_node = count_on_node(simulation, bin, pod->workload);
    return pod_fits(simulation->spec, &pod->spec, &bin->node, &siblings);
}

void bin_set_closed(Simulation *simulation, Bin *bin, bool closed) {
    touch(simulation, bin);
    bin->closed = closed;
}

static void count_pod(Simulation *simulation, const SimulatedPod *pod, int32_t sign) {
    node_info_add(&pod->bin->node, pod->spec.shape, sign);
    Siblings *siblings = simulation_siblings(simulation, pod);
    if (siblings != NULL && !pod->terminating)
        siblings->by_zone.pods[pod->bin->node.shape->zone] += sign;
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

size_t bins_seek(const Bins *bins, Name name) {
    size_t low = 0;
    for (size_t high = bins->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (name_before(bins->items[middle]->node.name, name))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Where a pool's bins begin. Pods come workload by workload, so the last answer is a good guess.
static size_t start_of_pool(const Bins *bins, uint32_t pool, size_t guess) {
    bool right = guess <= bins->count &&
                 (guess == 0 || bins->items[guess - 1]->node.name.owner < pool) &&
                 (guess == bins->count || bins->items[guess]->node.name.owner >= pool);
    return right ? guess : bins_seek(bins, (Name){pool, 0});
}

// Unlike the scheduler, it passes over a cordoned node whatever the pod tolerates.
bool bins_place(Simulation *simulation, Bins *bins, SimulatedPod *pod) {
    MODELS("RunFiltersUntilPassingNode");
    PoolSpan span = simulation_pools_for(simulation, pod);
    size_t first = bins->first = span.first == 0 ? 0 : start_of_pool(bins, span.first, bins->first);
    size_t end = bins->end = span.end == simulation->spec->pool_count
                                 ? bins->count
                                 : start_of_pool(bins, span.end, bins->end);
    size_t from = bins->backwards ? bins->count - end : first;
    Zones zones = simulation_zones_for(simulation, pod);
    for (size_t tried = 0; tried < end - first; tried++) {
        if (bins->cursor - from >= end - first)
            bins->cursor = from;
        size_t at = bins->cursor++;
        Bin *bin = bins->items[bins->backwards ? bins->count - 1 - at : at];
        if (bin->closed || (bin->node.taints & TAINT_BIT(TAINT_UNSCHEDULABLE)) != 0 ||
            (zones & ZONE_BIT(bin->node.shape->zone)) == 0 ||
            pod_room(pod->spec.shape, &bin->node) == 0 || !bin_takes(simulation, bin, pod))
            continue;
        bin_add(simulation, bin, pod);
        return true;
    }
    return false;
}
