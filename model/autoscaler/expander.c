#include "model/autoscaler/expander.h"

#include "model/objects/upstream.h"

static double wasted_share(int64_t capacity, int32_t nodes, int64_t requested) {
    double available = (double)capacity * nodes;
    return capacity == 0 ? 0 : (available - (double)requested) / available;
}

// Lower is better.
static double cost_of(Expander expander, const Expansion *option) {
    switch (expander) {
    case EXPANDER_LEAST_WASTE:
    case EXPANDER_PRIORITY_THEN_LEAST_WASTE:
        return wasted_share(option->capacity.millicores, option->nodes,
                            option->requests.millicores) +
               wasted_share(option->capacity.bytes, option->nodes, option->requests.bytes);
    case EXPANDER_MOST_PODS:
    case EXPANDER_PRIORITY_THEN_MOST_PODS:
        return -(double)option->pods;
    case EXPANDER_PRIORITY:
    case EXPANDER_RANDOM:
        break;
    }
    return 0;
}

// Above 0 if `a` is the worse option, and 0 for a tie.
static double worse_by(Expander expander, const Expansion *a, const Expansion *b) {
    double outranked = (double)b->priority - a->priority;
    if (expander >= EXPANDER_PRIORITY && outranked != 0)
        return outranked;
    return cost_of(expander, a) - cost_of(expander, b);
}

// chainStrategy.BestOption, up to its last resort, which is chance.
size_t expander_filter(Expander expander, Expansion *options, size_t count) {
    MODELS("chainStrategy.BestOption");
    size_t ties = 1;
    for (size_t i = 1; i < count; i++) {
        double difference = worse_by(expander, &options[i], &options[0]);
        if (difference < 0)
            ties = 0;
        if (difference <= 0)
            options[ties++] = options[i];
    }
    return ties;
}
