#include "model/autoscaler/estimator.h"

static double share(int64_t request, int64_t capacity) {
    return capacity == 0 ? 0 : (double)request / (double)capacity;
}

// calculatePodScore
static double size_of(const ClusterSpec *spec, uint32_t pool, uint32_t workload) {
    Resources capacity = spec->pools[pool].capacity;
    Resources requests = spec->workloads[workload].requests;
    return share(requests.millicores, capacity.millicores) + share(requests.bytes, capacity.bytes);
}

// DecreasingPodOrderer, over the workloads whose pending pods fit a new node. Returns how many.
static size_t order_by_size(const ClusterSpec *spec, const Bin *fresh, const int32_t *pending,
                            uint32_t *order) {
    size_t count = 0;
    for (uint32_t workload = 0; workload < spec->workload_count; workload++) {
        if (pending[workload] == 0 || bin_room(spec, fresh, workload) == 0)
            continue;
        double size = size_of(spec, fresh->pool, workload);
        size_t at = count++;
        for (; at > 0 && size_of(spec, fresh->pool, order[at - 1]) < size; at--)
            order[at] = order[at - 1];
        order[at] = workload;
    }
    return count;
}

// tryToScheduleOnExistingNodes, then tryToScheduleOnNewNodes. Returns how many found a place.
static int32_t pack(Bins *bins, size_t limit, const Bin *fresh, uint32_t workload, int32_t pods) {
    int32_t placed = 0;
    while (placed < pods && bins_place(bins, workload) != NULL)
        placed++;
    int32_t room = bin_room(bins->spec, fresh, workload);
    while (placed < pods && bins->count < limit) {
        Bin *bin = &bins->items[bins->count++];
        int32_t taken = LESSER(room, pods - placed);
        *bin = *fresh;
        bin_load(bins->spec, bin, workload, taken);
        placed += taken;
    }
    return placed;
}

Expansion estimate(const ClusterSpec *spec, Arena *arena, const Bin *fresh, const int32_t *pending,
                   int32_t limit) {
    uint32_t pool = fresh->pool;
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, spec->workload_count);
    size_t workloads = order_by_size(spec, fresh, pending, order);
    size_t pods = 0;
    for (size_t i = 0; i < workloads; i++)
        pods += (size_t)pending[order[i]];
    size_t most = LESSER((size_t)limit, pods);
    Bins bins = {.spec = spec, .items = ARENA_ARRAY(arena, Bin, most + 1)};

    Bin helped = {.pool = pool};
    for (size_t i = 0; i < workloads; i++)
        bin_load(spec, &helped, order[i], pack(&bins, most, fresh, order[i], pending[order[i]]));
    arena_free(arena, bins.items, (most + 1) * sizeof *bins.items);
    arena_free(arena, order, spec->workload_count * sizeof *order);
    return (Expansion){pool, (int32_t)bins.count, helped.pods, helped.requests};
}
