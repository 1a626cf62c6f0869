#include "model/autoscaler/scale_up.h"

#include <string.h>

#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/estimator.h"
#include "model/autoscaler/provider.h"
#include "model/autoscaler/templates.h"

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
        Bin fresh = autoscaler->groups[pool].template.bin;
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
        if (has_lasted(autoscaler, created, flag_of(process, FLAG_NEW_POD_SCALE_UP_DELAY))) {
            demand.pods[pod->workload]++;
            demand.oldest = LESSER(demand.oldest, created);
        }
    }
    return demand;
}

// How many more nodes max-nodes-total allows.
static int64_t cluster_headroom(const Process *process, const Snapshot *snapshot,
                                int64_t upcoming) {
    int64_t headroom = flag_of(process, FLAG_MAX_NODES_TOTAL);
    if (headroom == 0)
        return INT32_MAX;
    if (!is_on(process, SWITCH_COUNT_ALL_NODES))
        return headroom - (int64_t)snapshot->ready_count - upcoming;
    for (size_t i = 0; i < snapshot->node_count; i++)
        headroom -= !snapshot->nodes[i].replaced;
    return headroom - upcoming;
}

// filterValidScaleUpNodeGroups
static bool may_grow(Autoscaler *autoscaler, uint32_t pool) {
    const NodeGroup *group = &autoscaler->groups[pool];
    return provider_room(autoscaler, pool) > 0 && group_is_healthy(autoscaler, group) &&
           !group_is_backed_off(autoscaler, group);
}

// matchingSchedulablePodGroups
static bool fits_same_pods(const Autoscaler *autoscaler, UnmetDemand demand, uint32_t pool,
                           uint32_t other) {
    const ClusterSpec *spec = autoscaler->process.spec;
    for (uint32_t workload = 0; workload < spec->workload_count; workload++)
        if (demand.pods[workload] > 0 &&
            bin_room(spec, &autoscaler->groups[pool].template.bin, workload) > 0 &&
            bin_room(spec, &autoscaler->groups[other].template.bin, workload) == 0)
            return false;
    return true;
}

// One pool's part in a scale-up.
typedef struct {
    uint32_t pool;
    int32_t size, room;
    int32_t increase;
} Share;

static Share share_of(Autoscaler *autoscaler, uint32_t pool) {
    return (Share){pool, provider_target_size(autoscaler, pool), provider_room(autoscaler, pool),
                   0};
}

// ComputeSimilarNodeGroups. Puts the pool and those like it in `shares`, and returns how many.
static size_t list_similar(Autoscaler *autoscaler, UnmetDemand demand, uint32_t pool,
                           Share *shares) {
    const Process *process = &autoscaler->process;
    size_t count = 0;
    shares[count++] = share_of(autoscaler, pool);
    if (!flag_of(process, FLAG_BALANCE_SIMILAR_NODE_GROUPS))
        return count;
    for (uint32_t other = 0; other < process->spec->pool_count; other++)
        if (other != pool && templates_are_similar(autoscaler, pool, other) &&
            may_grow(autoscaler, other) && fits_same_pods(autoscaler, demand, pool, other))
            shares[count++] = share_of(autoscaler, other);
    return count;
}

// ComputeExpansionOption, for each pool. Returns how many options there are.
static size_t list_options(Autoscaler *autoscaler, UnmetDemand demand, int64_t headroom,
                           Share *shares, Expansion *options) {
    const Process *process = &autoscaler->process;
    size_t count = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        if (!may_grow(autoscaler, pool))
            continue;
        int64_t limit = 0;
        for (size_t i = list_similar(autoscaler, demand, pool, shares); i > 0; i--)
            limit += shares[i - 1].room;
        limit = LESSER(limit, LESSER(headroom, flag_of(process, FLAG_MAX_NODES_PER_SCALEUP)));
        options[count] =
            estimate(process->spec, arena_of(autoscaler), &autoscaler->groups[pool].template.bin,
                     demand.pods, (int32_t)limit);
        count += options[count].nodes > 0;
    }
    return count;
}

// BalanceScaleUpBetweenGroups: each node goes to the smallest pool that has room. Leaves the shares
// in the order of their writes, which is by their size before.
static void balance(Share *shares, size_t count, int32_t nodes) {
    for (size_t i = 1; i < count; i++)
        for (size_t at = i; at > 0 && shares[at].size < shares[at - 1].size; at--) {
            Share smaller = shares[at];
            shares[at] = shares[at - 1];
            shares[at - 1] = smaller;
        }
    for (; nodes > 0; nodes--) {
        Share *smallest = NULL;
        for (Share *share = shares; share < shares + count; share++)
            if (share->increase < share->room &&
                (smallest == NULL ||
                 share->size + share->increase < smallest->size + smallest->increase))
                smallest = share;
        assert(smallest != NULL);
        smallest->increase++;
    }
}

// ExecuteScaleUps. The first failure leaves the later pools as they are.
static bool execute(Autoscaler *autoscaler, const Share *shares, size_t count) {
    for (const Share *share = shares; share < shares + count; share++) {
        NodeGroup *group = &autoscaler->groups[share->pool];
        if (share->increase == 0)
            continue;
        if (provider_increase_size(autoscaler, share->pool, share->increase) != API_OK) {
            back_off(autoscaler, group);
            return false;
        }
        register_scale_up(autoscaler, group, share->increase);
    }
    recalculate(autoscaler);
    return true;
}

static ScaleUpResult expand(Autoscaler *autoscaler, UnmetDemand demand, int64_t headroom) {
    Process *process = &autoscaler->process;
    Share *shares = SCRATCH_ARRAY(process->sim, Share, process->spec->pool_count);
    Expansion *options = SCRATCH_ARRAY(process->sim, Expansion, process->spec->pool_count);
    size_t count = list_options(autoscaler, demand, headroom, shares, options);
    if (count == 0)
        return SCALE_UP_NONE;
    count =
        expander_filter(process->spec, (Expander)flag_of(process, FLAG_EXPANDER), options, count);
    size_t best = count > 1 ? rng_below(&process->sim->rng, count) : 0;
    if (count > 1 && process_breaks_tie(process, KIND_POOL, (Name){options[best].pool, 0}))
        best = (best + 1) % count;

    request_pass(autoscaler);
    count = list_similar(autoscaler, demand, options[best].pool, shares);
    balance(shares, count, options[best].nodes);
    if (execute(autoscaler, shares, count)) {
        autoscaler->last_scale_up = autoscaler->now;
        record_events(autoscaler, options[best].pods);
    }
    return SCALE_UP_ATTEMPTED;
}

ScaleUpResult scale_up(Autoscaler *autoscaler, Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "ScaleUp");
    int64_t upcoming = add_upcoming_nodes(autoscaler, snapshot);
    if (snapshot->waiting_count == 0)
        return SCALE_UP_NONE;
    UnmetDemand demand = unmet_demand(autoscaler, snapshot);
    int64_t most = flag_of(process, FLAG_MAX_NODES_TOTAL);
    if (demand.oldest == FOREVER || (most > 0 && (int64_t)snapshot->ready_count >= most))
        return SCALE_UP_NONE;
    if (!is_due(autoscaler, demand.oldest + UNSCHEDULABLE_POD_TIME_BUFFER))
        return SCALE_UP_POSTPONED;
    if (snapshot->unknown && is_on(process, SWITCH_SKIP_UNKNOWN_NODES)) // NewQuotasTracker fails
        return SCALE_UP_ATTEMPTED;
    int64_t headroom = cluster_headroom(process, snapshot, upcoming);
    return headroom > 0 ? expand(autoscaler, demand, headroom) : SCALE_UP_NONE;
}
