#include "model/autoscaler/scale_up.h"

#include <string.h>

#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/estimator.h"
#include "model/autoscaler/provider.h"

#define UNSCHEDULABLE_POD_TIME_BUFFER (2 * SECOND)

// The pods that only a new node can help.
typedef struct {
    int32_t *pods; // for each workload
    Time oldest;   // FOREVER if there are none
} UnmetDemand;

// getUpcomingNodeInfos. Returns how many there are; only those that a waiting pod could take get
// a bin.
static int64_t add_upcoming_nodes(Autoscaler *autoscaler, Snapshot *snapshot) {
    const Process *process = &autoscaler->process;
    size_t *wanted = SCRATCH_ARRAY(process->sim, size_t, process->spec->pool_count);
    int64_t upcoming = 0;
    size_t added = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        int32_t count = upcoming_nodes(autoscaler, &autoscaler->groups[pool]);
        upcoming += count;
        wanted[pool] = (size_t)count;
        added += LESSER(wanted[pool], snapshot->waiting_count);
    }
    if (upcoming == 0)
        return 0;

    Bins *bins = &snapshot->bins;
    Bin *items = SCRATCH_ARRAY(process->sim, Bin, bins->count + added);
    bins->items = memcpy(items, bins->items, bins->count * sizeof *items);
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        Bin fresh = template_bin(process->spec, pool);
        for (size_t i = 0; i < LESSER(wanted[pool], snapshot->waiting_count); i++)
            items[bins->count++] = fresh;
    }
    for (size_t i = 0; i < snapshot->node_count; i++) {
        ListedNode *listed = &snapshot->nodes[i];
        listed->replaced = listed->managed && listed->standing == NODE_NOT_STARTED &&
                           wanted[listed->node.meta.name.owner] > 0;
        items[i].open &= !listed->replaced;
    }
    return upcoming;
}

// filterOutSchedulableByPacking and filterOutYoungPods
static UnmetDemand unmet_demand(Autoscaler *autoscaler, Snapshot *snapshot) {
    const Process *process = &autoscaler->process;
    uint32_t workloads = process->spec->workload_count;
    UnmetDemand demand = {SCRATCH_ARRAY(process->sim, int32_t, workloads), FOREVER};
    memset(demand.pods, 0, workloads * sizeof *demand.pods);
    uint32_t hopeless = NAME_ANY; // if one pod fits nowhere, neither does the next of its workload
    for (size_t i = 0; i < snapshot->waiting_count; i++) {
        SimulatedPod *pod = &snapshot->waiting[i];
        if (pod->workload != hopeless)
            pod->bin = bins_place(&snapshot->bins, pod->workload);
        if (pod->bin != NULL) {
            pod_settle(pod);
            continue;
        }
        hopeless = pod->workload;
        Time created = stamp_time(pod->created);
        if (has_lasted(autoscaler, created, FLAG_NEW_POD_SCALE_UP_DELAY)) {
            demand.pods[pod->workload]++;
            demand.oldest = LESSER(demand.oldest, created);
        }
    }
    return demand;
}

// How many more nodes max-nodes-total allows. Cordoned and unready ones do not count.
static int64_t cluster_headroom(const Process *process, const Snapshot *snapshot,
                                int64_t upcoming) {
    int64_t headroom = flag_of(process, FLAG_MAX_NODES_TOTAL);
    if (headroom == 0)
        return INT32_MAX;
    for (size_t i = 0; i < snapshot->node_count; i++)
        headroom -=
            is_usable(&snapshot->nodes[i].node) && !snapshot->nodes[i].node.spec.unschedulable;
    return headroom - upcoming;
}

// filterValidScaleUpNodeGroups and ComputeExpansionOption. Returns how many options there are.
static size_t list_options(Autoscaler *autoscaler, UnmetDemand demand, int64_t headroom,
                           Expansion *options) {
    const Process *process = &autoscaler->process;
    size_t count = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        const NodeGroup *group = &autoscaler->groups[pool];
        if (!is_autoscaled(autoscaler, pool) || !group_is_healthy(autoscaler, group) ||
            group_is_backed_off(autoscaler, group))
            continue;
        int64_t limit = process->spec->pools[pool].max - provider_target_size(autoscaler, pool);
        limit = LESSER(limit, LESSER(headroom, flag_of(process, FLAG_MAX_NODES_PER_SCALEUP)));
        if (limit <= 0)
            continue;
        options[count] =
            estimate(process->spec, arena_of(autoscaler), pool, demand.pods, (int32_t)limit);
        count += options[count].nodes > 0;
    }
    return count;
}

ScaleUpResult scale_up(Autoscaler *autoscaler, Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "ScaleUp");
    int64_t upcoming = add_upcoming_nodes(autoscaler, snapshot);
    if (snapshot->waiting_count == 0)
        return SCALE_UP_NONE;
    UnmetDemand demand = unmet_demand(autoscaler, snapshot);
    int64_t headroom = cluster_headroom(process, snapshot, upcoming);
    if (demand.oldest == FOREVER || headroom <= 0)
        return SCALE_UP_NONE;
    if (!is_due(autoscaler, demand.oldest + UNSCHEDULABLE_POD_TIME_BUFFER))
        return SCALE_UP_POSTPONED;

    Expansion *options = SCRATCH_ARRAY(process->sim, Expansion, process->spec->pool_count);
    size_t count = list_options(autoscaler, demand, headroom, options);
    if (count == 0)
        return SCALE_UP_NONE;
    const Expansion *best =
        expander_choose(process->spec, (Expander)flag_of(process, FLAG_EXPANDER),
                        &process->sim->rng, options, count);
    request_pass(autoscaler);
    NodeGroup *group = &autoscaler->groups[best->pool];
    if (provider_increase_size(autoscaler, best->pool, best->nodes) == API_OK) {
        register_scale_up(autoscaler, group, best->nodes);
        autoscaler->last_scale_up = autoscaler->now;
    } else {
        back_off(autoscaler, group);
    }
    return SCALE_UP_ATTEMPTED;
}
