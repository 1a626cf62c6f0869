#include "model/autoscaler/scale_up.h"

#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/demand.h"
#include "model/autoscaler/provider.h"
#include "model/autoscaler/templates.h"

#define UNSCHEDULABLE_POD_TIME_BUFFER (2 * SECOND)

// A group of pods that a new node of some pool would take.
typedef struct Match {
    const PodGroup *group;
    struct Match *next; // in order of the groups, last first
} Match;

// One pool's part in a scale-up.
typedef struct {
    uint32_t pool;
    int32_t size, room;
    int32_t increase;
} Share;

typedef struct {
    const Match *matches;
    NodeInfo node;
    size_t limit;
    Expansion result;
} Estimate;

typedef struct {
    Autoscaler *autoscaler;
    UnmetDemand demand;
    Match **matches;  // by pool; none for a pool that may not grow
    Share *shares;    // room for one for each pool
    PodGroup *groups; // room for all of the demand's
    Estimate last;
} ScaleUp;

static bool may_grow(Autoscaler *autoscaler, uint32_t pool) {
    MODELS("filterValidScaleUpNodeGroups");
    const NodeGroup *group = &autoscaler->groups[pool];
    MODELS("NodeGroupScaleUpSafety");
    AnyObject copy;
    return provider_room(autoscaler, pool) > 0 &&
           HOOKED(&autoscaler->process, HOOK_MAY_GROW,
                  group_is_healthy(autoscaler, group) && !group_is_backed_off(autoscaler, group),
                  copy_pool(autoscaler, pool, &copy));
}

static Match **match_pools(Autoscaler *autoscaler, UnmetDemand demand) {
    MODELS("SchedulablePodGroups");
    Process *process = &autoscaler->process;
    Simulation *simulation = &autoscaler->snapshot.simulation;
    Match **matches = SCRATCH_ARRAY(process->sim, Match *, process->spec->pool_count);
    memset((void *)matches, 0, process->spec->pool_count * sizeof(Match *));
    Resources most_room = UNLIMITED_ROOM; // only for speed: on any pool's new node, once known
    for (const PodGroup *group = demand.groups; group < demand.groups + demand.count; group++) {
        if (!resources_cover(most_room, group->pods->spec.shape->requests))
            continue;
        PoolSpan span = simulation_pools_for(simulation, group->pods);
        Match *match = SCRATCH_ARRAY(process->sim, Match, span.end - span.first);
        Resources seen = {0, 0};
        for (uint32_t pool = span.first; pool < span.end; pool++) {
            if (!may_grow(autoscaler, pool))
                continue;
            Bin template = template_of(autoscaler, pool);
            seen = resources_max(seen, node_room(&template.node));
            if (!bin_takes(simulation, &template, group->pods))
                continue;
            *match = (Match){group, matches[pool]};
            matches[pool] = match++;
        }
        if (span.end - span.first == process->spec->pool_count &&
            !is_hooked(process, HOOK_MAY_GROW))
            most_room = seen;
    }
    return matches;
}

static bool takes_all_of(const Match *offered, const Match *wanted) {
    MODELS("matchingSchedulablePodGroups");
    for (; wanted != NULL && offered != NULL; offered = offered->next)
        if (offered->group == wanted->group)
            wanted = wanted->next;
    return wanted == NULL;
}

static Share share_of(Autoscaler *autoscaler, uint32_t pool) {
    return (Share){pool, provider_target_size(autoscaler, pool), provider_room(autoscaler, pool),
                   0};
}

// Puts the pool and those like it in `shares`, and returns how many they are.
static size_t list_similar(const ScaleUp *up, uint32_t pool) {
    MODELS("ComputeSimilarNodeGroups");
    const Process *process = &up->autoscaler->process;
    size_t count = 0;
    up->shares[count++] = share_of(up->autoscaler, pool);
    if (!flag_of(process, FLAG_BALANCE_SIMILAR_NODE_GROUPS))
        return count;
    for (uint32_t other = process->spec->pools[pool].worker; other != NAME_ANY;
         other = up->autoscaler->groups[other].next_zone)
        if (other != pool && takes_all_of(up->matches[other], up->matches[pool]) &&
            templates_are_similar(up->autoscaler, pool, other))
            up->shares[count++] = share_of(up->autoscaler, other);
    return count;
}

static bool packs_alike(const NodeInfo *a, const NodeInfo *b) {
    return resources_equal(a->shape->capacity, b->shape->capacity) &&
           resources_equal(a->requests, b->requests) &&
           a->shape->max_pods - a->pods == b->shape->max_pods - b->pods &&
           a->shape->zone == b->shape->zone;
}

// Only for speed, a pool that is like the one before it takes over its estimate.
static Expansion estimate_for(ScaleUp *up, uint32_t pool, size_t limit) {
    Bin template = template_of(up->autoscaler, pool);
    const Match *matches = up->matches[pool];
    Estimate *last = &up->last;
    if (last->matches == NULL || limit != last->limit ||
        !packs_alike(&template.node, &last->node) || !takes_all_of(matches, last->matches) ||
        !takes_all_of(last->matches, matches)) {
        size_t first = up->demand.count;
        for (const Match *match = matches; match != NULL; match = match->next)
            up->groups[--first] = *match->group;
        *last = (Estimate){matches, template.node, limit,
                           estimate(&up->autoscaler->snapshot.simulation, &template,
                                    up->groups + first, up->demand.count - first, limit)};
    }
    last->result.pool = pool;
    return last->result;
}

static Expansion compute_option(ScaleUp *up, uint32_t pool, int64_t headroom) {
    MODELS("ComputeExpansionOption");
    Autoscaler *autoscaler = up->autoscaler;
    int64_t limit = 0;
    for (size_t i = list_similar(up, pool); i > 0; i--)
        limit += up->shares[i - 1].room;
    limit =
        LESSER(limit, LESSER(headroom, flag_of(&autoscaler->process, FLAG_MAX_NODES_PER_SCALEUP)));
    Expansion option = estimate_for(up, pool, (size_t)limit);
    // Priorities are no argument, but in a ConfigMap that the expander watches.
    AnyObject copy;
    option.priority = HOOKED(&autoscaler->process, HOOK_EXPANSION_PRIORITY,
                             process_pool_limits(&autoscaler->process, pool).priority,
                             copy_pool(autoscaler, pool, &copy), .number = option.nodes);
    return option;
}

// Each node goes to the smallest pool that has room. Leaves the shares
// in the order of their writes, which is by their size before.
static void balance(Share *shares, size_t count, int32_t nodes) {
    MODELS("BalanceScaleUpBetweenGroups");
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

// The first failure leaves the later pools as they are.
static bool execute(Autoscaler *autoscaler, const Share *shares, size_t count) {
    MODELS("ExecuteScaleUps");
    for (const Share *share = shares; share < shares + count; share++) {
        NodeGroup *group = &autoscaler->groups[share->pool];
        if (share->increase == 0)
            continue;
        if (provider_increase_size(autoscaler, share->pool, share->increase) != API_OK) {
            PROBE(autoscaler->process.sim, "autoscaler/scale-up-fails");
            back_off(autoscaler, group);
            return false;
        }
        register_scale_up(autoscaler, group, share->increase);
    }
    recalculate(autoscaler);
    return true;
}

// NULL if no pool would help. The run's seed decides among the best, unless a search does.
static const Expansion *best_option(ScaleUp *up, int64_t headroom) {
    MODELS("BestOption");
    Process *process = &up->autoscaler->process;
    Expansion *options = SCRATCH_ARRAY(process->sim, Expansion, process->spec->pool_count);
    size_t count = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++)
        if (up->matches[pool] != NULL)
            options[count++] = compute_option(up, pool, headroom);
    if (count == 0)
        return NULL;
    count = expander_filter((Expander)flag_of(process, FLAG_EXPANDER), options, count);
    if (count == 1)
        return options;
    size_t best = rng_below(&process->sim->rng, count);
    return &options[(best + process_breaks_tie(process, KIND_POOL, (Name){options[best].pool, 0})) %
                    count];
}

static ScaleUpResult expand(Autoscaler *autoscaler, UnmetDemand demand, int64_t headroom) {
    Process *process = &autoscaler->process;
    ScaleUp up = {.autoscaler = autoscaler,
                  .demand = demand,
                  .matches = match_pools(autoscaler, demand),
                  .shares = SCRATCH_ARRAY(process->sim, Share, process->spec->pool_count),
                  .groups = SCRATCH_ARRAY(process->sim, PodGroup, demand.count)};
    const Expansion *best = best_option(&up, headroom);
    if (best == NULL)
        return SCALE_UP_NONE;
    request_pass(autoscaler);
    size_t count = list_similar(&up, best->pool);
    balance(up.shares, count, best->nodes);
    if (execute(autoscaler, up.shares, count)) {
        autoscaler->last_scale_up = autoscaler->now;
        record_events(autoscaler, best->pods);
    }
    return SCALE_UP_ATTEMPTED;
}

ScaleUpResult scale_up(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "ScaleUp");
    const Snapshot *snapshot = &autoscaler->snapshot;
    int64_t replaced = 0;
    int64_t upcoming = add_upcoming_nodes(autoscaler, &replaced);
    if (snapshot->waiting_count == 0)
        return SCALE_UP_NONE;
    UnmetDemand demand = unmet_demand(autoscaler);
    int64_t most = flag_of(process, FLAG_MAX_NODES_TOTAL) > 0
                       ? flag_of(process, FLAG_MAX_NODES_TOTAL)
                       : INT64_MAX;
    if (demand.count == 0 || snapshot->ready >= most)
        return SCALE_UP_NONE;
    if (!is_due(autoscaler, demand.oldest + UNSCHEDULABLE_POD_TIME_BUFFER))
        return SCALE_UP_POSTPONED;
    if (snapshot->unknown > 0 &&
        is_on(process, SWITCH_SKIP_UNKNOWN_NODES)) // NewQuotasTracker fails
        return SCALE_UP_ATTEMPTED;
    int64_t counted = is_on(process, SWITCH_COUNT_ALL_NODES)
                          ? (int64_t)snapshot->bins.count - replaced
                          : snapshot->ready;
    int64_t headroom = most - counted - upcoming;
    return headroom > 0 ? expand(autoscaler, demand, headroom) : SCALE_UP_NONE;
}
