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
    FOR_EACH_NUMBER (pool, &autoscaler->busy)
        for (size_t i = LESSER((size_t)autoscaler->groups[pool].upcoming, snapshot->waiting_count);
             i > 0; i--) {
            *nodes = template_of(autoscaler, pool);
            bins->items[bins->count++] = nodes++;
        }
    return upcoming;
}

// Where the last search failed, it fails again, unless a spread constraint has opened another zone.
// `full` remembers that, only for speed.
static bool place_on_real_node(Snapshot *snapshot, SimulatedPod *pod, Zones *full) {
    Zones allowed = simulation_zones_for(&snapshot->simulation, pod);
    if ((allowed & ~*full) != 0 && bins_place(&snapshot->simulation, &snapshot->bins, pod))
        return true;
    *full |= allowed;
    return false;
}

// Returns those of the alike pods that find no place.
static PodGroup filter_out_schedulable(Snapshot *snapshot, PodGroup group) {
    MODELS("filterOutSchedulableByPacking");
    Simulation *simulation = &snapshot->simulation;
    Zones full = 0;
    while (group.count > 0 && (place_on_real_node(snapshot, group.pods, &full) ||
                               bins_place(simulation, &simulation->upcoming, group.pods)))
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
    for (size_t first = 0, end = 0; first < snapshot->waiting_count; first = end) {
        while (end < snapshot->waiting_count &&
               pods_are_alike(&snapshot->waiting[first], &snapshot->waiting[end]))
            end++;
        PodGroup group = {&snapshot->waiting[first], end - first};
        group = filter_out_young(autoscaler, filter_out_schedulable(snapshot, group));
        if (group.count == 0)
            continue;
        demand.groups[demand.count++] = group;
        demand.oldest = LESSER(demand.oldest, stamp_time(group.pods->created));
    }
    return demand;
}
