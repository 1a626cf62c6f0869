#include "model/autoscaler/demand.h"

#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/templates.h"

// Only as many get a bin as there are waiting pods.
int64_t add_upcoming_nodes(Autoscaler *autoscaler, int64_t *replaced) {
    MODELS("addUpcomingNodesToClusterSnapshot");
    const Process *process = &autoscaler->process;
    Snapshot *snapshot = &autoscaler->snapshot;
    int64_t upcoming = 0;
    size_t wanted = 0;
    FOR_EACH_NUMBER (pool, &autoscaler->busy) {
        NodeGroup *group = &autoscaler->groups[pool];
        group->upcoming = upcoming_nodes(autoscaler, group);
        upcoming += group->upcoming;
        wanted += LESSER((size_t)group->upcoming, snapshot->waiting_count);
    }
    FOR_EACH_NAME (name, &snapshot->sets[NODES_STARTING]) {
        ListedNode *listed = snapshot_find(autoscaler, name);
        if (is_replaced(autoscaler, listed)) {
            bin_set_closed(&snapshot->simulation, &listed->bin, true);
            ++*replaced;
        }
    }
    if (wanted == 0)
        return upcoming;

    Bins *bins = &snapshot->simulation.upcoming;
    Bin *nodes = SCRATCH_ARRAY(process->sim, Bin, wanted);
    bins->items = SCRATCH_ARRAY(process->sim, Bin *, wanted);
    bins->starts = SCRATCH_ARRAY(process->sim, uint32_t, process->spec->pool_count + 1);
    bins->starts[0] = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        size_t count =
            series_has(&autoscaler->busy, pool) ? (size_t)autoscaler->groups[pool].upcoming : 0;
        for (count = LESSER(count, snapshot->waiting_count); count > 0; count--) {
            *nodes = template_of(autoscaler, pool);
            bins->items[bins->count++] = nodes++;
        }
        bins->starts[pool + 1] = (uint32_t)bins->count;
    }
    return upcoming;
}

// Bins that only get fuller. A search through all of them that fails spares those for larger pods.
typedef struct {
    Bins *bins;
    Resources most_room;
} Filling;

static bool fill(Simulation *simulation, Filling *filling, SimulatedPod *pod) {
    PoolSpan span = simulation_pools_for(simulation, pod);
    if (span.end - span.first < simulation->spec->pool_count)
        return bins_place(simulation, filling->bins, pod);
    if (!resources_cover(filling->most_room, pod->spec.shape->requests))
        return false;
    if (bins_place(simulation, filling->bins, pod))
        return true;
    filling->most_room = bins_most_room(filling->bins);
    return false;
}

// Where the last search failed, it fails again, unless a spread constraint has opened another zone.
// `full` remembers that, only for speed.
static bool place_on_real_node(Simulation *simulation, Filling *real, SimulatedPod *pod,
                               Zones *full) {
    Zones allowed = simulation_zones_for(simulation, pod);
    if ((allowed & ~*full) != 0 && fill(simulation, real, pod))
        return true;
    *full |= allowed;
    return false;
}

// Returns those of the alike pods that find no place.
static PodGroup filter_out_schedulable(Simulation *simulation, Filling *real, Filling *upcoming,
                                       PodGroup group) {
    MODELS("filterOutSchedulableByPacking");
    Zones full = 0;
    while (group.count > 0 && (place_on_real_node(simulation, real, group.pods, &full) ||
                               fill(simulation, upcoming, group.pods)))
        group = (PodGroup){group.pods + 1, group.count - 1};
    return group;
}

// The youngest come last.
static PodGroup filter_out_young(Autoscaler *autoscaler, PodGroup group) {
    MODELS("filterOutYoungPods");
    Duration delay = flag_of(&autoscaler->process, FLAG_NEW_POD_SCALE_UP_DELAY);
    while (group.count > 0 &&
           !has_lasted(autoscaler, stamp_time(group.pods[group.count - 1].created), delay))
        group.count--;
    return group;
}

UnmetDemand unmet_demand(Autoscaler *autoscaler) {
    Snapshot *snapshot = &autoscaler->snapshot;
    UnmetDemand demand = {SCRATCH_ARRAY(autoscaler->process.sim, PodGroup, snapshot->waiting_count),
                          0, FOREVER};
    snapshot->bins.cursor = 0;
    snapshot->bins.backwards = false;
    Filling real = {&snapshot->bins, snapshot->largest};
    Filling upcoming = {&snapshot->simulation.upcoming, UNLIMITED_ROOM};
    for (size_t first = 0, end = 0; first < snapshot->waiting_count; first = end) {
        while (end < snapshot->waiting_count &&
               pods_are_alike(&snapshot->waiting[first], &snapshot->waiting[end]))
            end++;
        PodGroup group = {&snapshot->waiting[first], end - first};
        group = filter_out_schedulable(&snapshot->simulation, &real, &upcoming, group);
        group = filter_out_young(autoscaler, group);
        if (group.count == 0)
            continue;
        demand.groups[demand.count++] = group;
        demand.oldest = LESSER(demand.oldest, stamp_time(group.pods->created));
    }
    return demand;
}
