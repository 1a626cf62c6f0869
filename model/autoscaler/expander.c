#include "model/autoscaler/expander.h"

static double wasted_share(int64_t capacity, int32_t nodes, int64_t requested) {
    double available = (double)capacity * nodes;
    return capacity == 0 ? 0 : (available - (double)requested) / available;
}

// Lower is better.
static double cost_of(const ClusterSpec *spec, Expander expander, const Expansion *option) {
    const PoolSpec *pool = &spec->pools[option->pool];
    switch (expander) {
    case EXPANDER_LEAST_WASTE:
        return wasted_share(pool->capacity.millicores, option->nodes, option->requests.millicores) +
               wasted_share(pool->capacity.bytes, option->nodes, option->requests.bytes);
    case EXPANDER_MOST_PODS:
        return -(double)option->pods;
    case EXPANDER_PRIORITY:
        return -(double)pool->priority;
    case EXPANDER_RANDOM:
        break;
    }
    return 0;
}

// chainStrategy.BestOption
const Expansion *expander_choose(const ClusterSpec *spec, Expander expander, Rng *rng,
                                 const Expansion *options, size_t count) {
    const Expansion *best = &options[0];
    double least = cost_of(spec, expander, best);
    uint64_t ties = 1;
    for (size_t i = 1; i < count; i++) {
        double cost = cost_of(spec, expander, &options[i]);
        if (cost > least)
            continue;
        ties = cost < least ? 1 : ties + 1;
        least = cost;
        if (ties == 1 || rng_below(rng, ties) == 0)
            best = &options[i];
    }
    return best;
}
