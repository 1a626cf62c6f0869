#include "model/autoscaler/estimator.h"

#include "model/objects/upstream.h"

typedef struct {
    Simulation *simulation;
    const Bin *template;
    Bin *nodes; // room for `limit`
    Bins bins;  // those that have been added
    size_t limit;
} Estimation;

static double share(int64_t request, int64_t capacity) {
    return capacity == 0 ? 0 : (double)request / (double)capacity;
}

static double size_of(Resources capacity, PodGroup group) {
    MODELS("calculatePodScore");
    Resources requests = group.pods->spec.shape->requests;
    return share(requests.millicores, capacity.millicores) + share(requests.bytes, capacity.bytes);
}

// DecreasingPodOrderer
static void order_by_size(Resources capacity, PodGroup *groups, size_t count) {
    for (size_t i = 1; i < count; i++) {
        PodGroup group = groups[i];
        size_t at = i;
        for (; at > 0 && size_of(capacity, groups[at - 1]) < size_of(capacity, group); at--)
            groups[at] = groups[at - 1];
        groups[at] = group;
    }
}

// A node that even its first pod does not fit, as under a spread constraint, is the last.
static bool place_on_new_node(Estimation *estimation, SimulatedPod *pod) {
    MODELS("tryToScheduleOnNewNodes");
    Bins *bins = &estimation->bins;
    Bin *last = bins->count > 0 ? bins->items[bins->count - 1] : NULL;
    if (last == NULL || !bin_takes(estimation->simulation, last, pod)) {
        if ((last != NULL && last->simulated == NULL) || bins->count == estimation->limit)
            return false;
        last = bins->items[bins->count] = &estimation->nodes[bins->count];
        bins->count++;
        *last = *estimation->template;
        if (!bin_takes(estimation->simulation, last, pod))
            return false;
    }
    bin_add(estimation->simulation, last, pod);
    return true;
}

// Returns how many of its pods found a place.
static size_t pack(Estimation *estimation, PodGroup group) {
    MODELS("tryToScheduleOnExistingNodes");
    size_t placed = 0;
    while (placed < group.count &&
           bins_place(estimation->simulation, &estimation->bins, &group.pods[placed]))
        placed++;
    while (placed < group.count && place_on_new_node(estimation, &group.pods[placed]))
        placed++;
    return placed;
}

Expansion estimate(Simulation *simulation, const Bin *template, PodGroup *groups, size_t count,
                   size_t limit) {
    MODELS("Estimate");
    Expansion result = {.pool = template->node.name.owner,
                        .capacity = template->node.shape->capacity};
    size_t pods = 0;
    for (size_t i = 0; i < count; i++)
        pods += groups[i].count;
    limit = LESSER(limit, pods);
    Estimation estimation = {
        simulation,
        template,
        arena_alloc_raw(simulation->arena, limit * sizeof(Bin)),
        {.items = (Bin **)arena_alloc_raw(simulation->arena, limit * sizeof(Bin *))},
        limit};
    order_by_size(result.capacity, groups, count);
    for (size_t i = 0; i < count; i++) {
        size_t placed = pack(&estimation, groups[i]);
        result.pods += (int32_t)placed;
        resources_add(&result.requests, groups[i].pods->spec.shape->requests, (int64_t)placed);
    }
    for (Bin *bin = estimation.nodes; bin < estimation.nodes + estimation.bins.count; bin++) {
        result.nodes += bin->simulated != NULL;
        while (bin->simulated != NULL)
            bin_take_out(simulation, bin->simulated);
    }
    arena_free(simulation->arena, estimation.nodes, limit * sizeof(Bin));
    arena_free(simulation->arena, (void *)estimation.bins.items, limit * sizeof(Bin *));
    return result;
}
