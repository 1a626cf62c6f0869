#include "model/autoscaler/packing.h"

static int64_t limit_room(int64_t room, int64_t capacity, int64_t used, int64_t request) {
    if (capacity == 0 || request == 0)
        return room;
    return used + request > capacity ? 0 : LESSER(room, (capacity - used) / request);
}

int32_t bin_room(const ClusterSpec *spec, const Bin *bin, uint32_t workload) {
    const WorkloadSpec *pod = &spec->workloads[workload];
    if (!bin->open || !workload_may_run_in(pod, bin->pool))
        return 0;
    const PoolSpec *pool = &spec->pools[bin->pool];
    int64_t room = GREATER(bin->max_pods - bin->pods, 0);
    room = limit_room(room, pool->capacity.millicores, bin->requests.millicores,
                      pod->requests.millicores);
    return (int32_t)limit_room(room, pool->capacity.bytes, bin->requests.bytes,
                               pod->requests.bytes);
}

void bin_load(const ClusterSpec *spec, Bin *bin, uint32_t workload, int32_t pods) {
    Resources requests = spec->workloads[workload].requests;
    bin->pods += pods;
    bin->requests.millicores += pods * requests.millicores;
    bin->requests.bytes += pods * requests.bytes;
}

Bin *bins_place(Bins *bins, uint32_t workload) {
    for (size_t tried = 0; tried < bins->count; tried++) {
        if (bins->cursor >= bins->count)
            bins->cursor = 0;
        size_t at = bins->cursor++;
        Bin *bin = &bins->items[bins->backwards ? bins->count - 1 - at : at];
        if (bin_room(bins->spec, bin, workload) > 0) {
            bin_load(bins->spec, bin, workload, 1);
            return bin;
        }
    }
    return NULL;
}
