// Which node a pod gets: kube-scheduler's scores, or the recordings' rule of the fewest pods.
//
// A small cluster has every node scored. The real scheduler scores only a sample of a large one,
// and so does this: the nodes that each group's rank puts first, up to one that has no more than
// its share of the workload.
#include <math.h>

#include "model/world/parts.h"

enum { SMALL_CLUSTER = 32, GROUP_SAMPLE = 8, WHOLE_SAMPLE = 100, OFFERED_TIES = 4 };
enum { MAX_SCORE = 100, TAINT_WEIGHT = 3, SPREAD_WEIGHT = 2, AFFINITY_WEIGHT = 2 };
enum { FULL = 1 << 16 }; // the whole of a resource

// What a container that requests nothing counts as.
static const Resources default_requests = {100, (int64_t)200 << 20};

// For a pod that has none (systemDefaultConstraints).
static const Spread default_host_spread = {PREFERRED, 3, 0},
                    default_zone_spread = {PREFERRED, 5, 0};

struct Candidate {
    Name name;
    const NodeShape *shape;
    const NodeLoad *load;
    uint32_t rank;
    int32_t soft_taints;
    int32_t siblings; // that are not terminating
    int64_t skew, score;
};

typedef struct {
    World *world;
    const Pod *pod;
    bool by_name; // its selectors tell a group's nodes apart
    bool fewest_pods;
    size_t count; // of the world's `candidates`
    Zones zones;  // that its spread constraint allows
    // Only for speed: it fits in no pool outside the span, nor outside the set unless that is NULL.
    PoolSpan span;
    const Series *among;
} Choosing;

// A resource that has no limit is taken to fill as the node's places for pods do.
static int64_t share_of(int64_t used, int64_t capacity, int64_t pods, const NodeShape *node) {
    if (capacity == 0)
        return node->max_pods > 0 ? LESSER(pods, node->max_pods) * FULL / node->max_pods : FULL;
    return LESSER(used, capacity) * FULL / capacity;
}

// How much of the node's CPU and memory is requested, with `pod` unless that is NULL.
static Resources shares_of(const NodeShape *node, const NodeLoad *load, const PodShape *pod) {
    Resources used = load->requests;
    used.millicores += load->without_cpu * default_requests.millicores;
    used.bytes += load->without_memory * default_requests.bytes;
    if (pod != NULL) {
        used.millicores +=
            pod->requests.millicores > 0 ? pod->requests.millicores : default_requests.millicores;
        used.bytes += pod->requests.bytes > 0 ? pod->requests.bytes : default_requests.bytes;
    }
    int64_t pods = load->count + (pod != NULL);
    return (Resources){share_of(used.millicores, node->capacity.millicores, pods, node),
                       share_of(used.bytes, node->capacity.bytes, pods, node)};
}

uint32_t scoring_rank(const World *world, const NodeShape *node, const NodeLoad *load) {
    SchedulerProfile profile = world->spec->world.scheduler;
    if (profile == SCHEDULER_FEWEST_PODS)
        return (uint32_t)load->workload_pods;
    Resources shares = shares_of(node, load, NULL);
    int64_t sum = shares.millicores + shares.bytes;
    return (uint32_t)(profile == SCHEDULER_BIN_PACKING ? (int64_t)2 * FULL - sum : sum);
}

// NodeResourcesFit and NodeResourcesBalancedAllocation, which Gardener's bin-packing turns off.
static int64_t resource_score(const World *world, const PodShape *pod, const Candidate *node) {
    Resources shares = shares_of(node->shape, node->load, pod), capacity = node->shape->capacity;
    if (world->spec->world.scheduler == SCHEDULER_BIN_PACKING)
        return (shares.millicores * MAX_SCORE / FULL + shares.bytes * MAX_SCORE / FULL) / 2;
    int64_t score =
        ((FULL - shares.millicores) * MAX_SCORE / FULL + (FULL - shares.bytes) * MAX_SCORE / FULL) /
        2;
    if (pod->requests.millicores == 0 && pod->requests.bytes == 0)
        return score;
    if (capacity.millicores == 0 || capacity.bytes == 0)
        return score + MAX_SCORE;
    Resources used = node->load->requests;
    resources_add(&used, pod->requests, 1);
    int64_t apart = share_of(used.millicores, capacity.millicores, 0, node->shape) -
                    share_of(used.bytes, capacity.bytes, 0, node->shape);
    return score + (FULL - GREATER(apart, -apart) / 2) * MAX_SCORE / FULL;
}

// PodTopologySpread.Score, before normalising.
static void weigh_skews(const Choosing *choosing) {
    const World *world = choosing->world;
    const PodShape *pod = choosing->pod->spec.shape;
    bool has_own = pod->host_spread.strictness != UNCONSTRAINED ||
                   pod->zone_spread.strictness != UNCONSTRAINED;
    Spread by_host = has_own ? pod->host_spread : default_host_spread;
    Spread by_zone = has_own ? pod->zone_spread : default_zone_spread;
    const ZoneCounts *in_zone = store_zone_counts(world->truth, choosing->pod->meta.name.owner);
    Zones zones = 0;
    for (size_t i = 0; i < choosing->count; i++)
        zones |= ZONE_BIT(world->candidates[i].shape->zone);
    size_t hosts = world->open_nodes > SMALL_CLUSTER ? world->open_nodes : choosing->count;
    double host_weight = log((double)hosts + 2), zone_weight = log(__builtin_popcount(zones) + 2);
    for (Candidate *node = world->candidates; node < world->candidates + choosing->count; node++) {
        double skew = 0;
        if (by_host.strictness == PREFERRED)
            skew += node->siblings * host_weight + by_host.max_skew - 1;
        if (by_zone.strictness == PREFERRED && node->shape->zone != NO_ZONE)
            skew += in_zone->pods[node->shape->zone] * zone_weight + by_zone.max_skew - 1;
        node->skew =
            (int64_t)(skew + 0.5); // NOLINT(bugprone-incorrect-roundings): it is not negative
    }
}

// RunScorePlugins
static void score_all(const Choosing *choosing) {
    Candidate *first = choosing->world->candidates, *end = first + choosing->count;
    const PodShape *pod = choosing->pod->spec.shape;
    weigh_skews(choosing);
    Candidate least = *first, most = *first;
    for (const Candidate *node = first; node < end; node++) {
        least.skew = LESSER(least.skew, node->skew);
        least.siblings = LESSER(least.siblings, node->siblings);
        most.skew = GREATER(most.skew, node->skew);
        most.siblings = GREATER(most.siblings, node->siblings);
        most.soft_taints = GREATER(most.soft_taints, node->soft_taints);
    }
    for (Candidate *node = first; node < end; node++) {
        node->score = resource_score(choosing->world, pod, node);
        if (most.soft_taints > 0)
            node->score -=
                (int64_t)TAINT_WEIGHT * (MAX_SCORE * node->soft_taints / most.soft_taints);
        if (most.skew > 0)
            node->score +=
                SPREAD_WEIGHT * (MAX_SCORE * (most.skew + least.skew - node->skew) / most.skew);
        if (pod->anti_affinity == PREFERRED && most.siblings > least.siblings)
            node->score +=
                (int64_t)AFFINITY_WEIGHT *
                (MAX_SCORE * (most.siblings - node->siblings) / (most.siblings - least.siblings));
    }
}

static bool is_better(const Candidate *a, const Candidate *b) {
    if (a->score != b->score)
        return a->score > b->score;
    return a->rank != b->rank ? a->rank < b->rank : name_before(a->name, b->name);
}

static const Candidate *best_of(const Choosing *choosing) {
    const Candidate *best = choosing->world->candidates;
    for (const Candidate *node = best + 1; node < choosing->world->candidates + choosing->count;
         node++)
        if (is_better(node, best))
            best = node;
    return best;
}

// selectHost takes any of the best. A seed draws one, and search may pick one of a few.
static Name break_tie(const Choosing *choosing, const Candidate *best) {
    World *world = choosing->world;
    const Candidate *end = world->candidates + choosing->count, *drawn = best;
    Rng rng = world->seed != 0 ? chance_stream(world, "tie", choosing->pod->meta.name) : (Rng){0};
    uint64_t ties = 0;
    for (const Candidate *node = world->candidates; world->seed != 0 && node < end; node++)
        if (node->score == best->score && rng_below(&rng, ++ties) == 0)
            drawn = node;
    int offered = 0;
    for (const Candidate *node = world->candidates; node < end && offered < OFFERED_TIES; node++) {
        if (node == drawn || node->score != best->score)
            continue;
        offered++;
        if (sim_choose(world->sim, site_of(ACTOR_WORLD, VERB_ORDER, KIND_NODE, node->name),
                       MAY(PICK)) != NULL)
            return node->name;
    }
    return drawn->name;
}

static Candidate *add_candidate(Choosing *choosing) {
    World *world = choosing->world;
    if (choosing->count == world->candidate_capacity) {
        world->candidate_capacity = choosing->count * 2 + 4;
        world->candidates =
            arena_grow(world->arena, world->candidates, choosing->count * sizeof(Candidate),
                       world->candidate_capacity * sizeof(Candidate));
    }
    return &world->candidates[choosing->count++];
}

static int32_t active_siblings(const World *world, const NodeLoad *load, uint32_t workload) {
    int32_t count = 0;
    for (uint32_t i = 0; i < load->count; i++)
        count += load->pods[i].owner == workload &&
                 series_has(&world->workloads[workload].active, load->pods[i].number);
    return count;
}

static void gather(Choosing *choosing, const VacancyGroup *group) {
    const World *world = choosing->world;
    const PodSpec *pod = &choosing->pod->spec;
    uint32_t workload = choosing->pod->meta.name.owner;
    NodeInfo node = group->like;
    Taints soft = world->spec->world.soft_taints ? node.taints & world->spec->soft_taints : 0;
    int32_t soft_taints =
        soft != 0 ? __builtin_popcountll(pod_untolerated(world->spec, pod->shape, soft)) : 0;
    size_t most = world->open_nodes > SMALL_CLUSTER ? choosing->count + GROUP_SAMPLE : SIZE_MAX;
    for (const Vacancy *vacancy = NULL;
         choosing->count < most &&
         (vacancy = vacancy_find(group->vacancies, pod->shape->requests, vacancy)) != NULL;) {
        node.name.number = vacancy->number;
        const NodeLoad *load = vacancy->load;
        check_slowly(load == store_node_load(world->truth, node.name));
        if ((choosing->by_name && !pod_suits(world->spec, pod, &node)) ||
            (pod->shape->anti_affinity == REQUIRED && node_load_count(load, workload) > 0))
            continue;
        Candidate *added = add_candidate(choosing);
        *added = (Candidate){node.name,     node.shape,  load,
                             vacancy->rank, soft_taints, .score = -soft_taints};
        if (choosing->fewest_pods)
            return;
        added->siblings = active_siblings(world, load, workload);
        if (most != SIZE_MAX && (uint32_t)added->siblings <=
                                    world->workloads[workload].active.count / world->open_nodes)
            return;
    }
}

static uint32_t next_pool_from(const Choosing *choosing, uint32_t pool) {
    return choosing->among != NULL ? series_next(choosing->among, pool) : pool;
}

// The parts of pod_fits, each asked as seldom as it can be: for a pod, a group or a node. Returns
// the pool that completed the sample, or NAME_ANY.
static uint32_t gather_pools(Choosing *choosing, uint32_t first, uint32_t end) {
    const World *world = choosing->world;
    const PodSpec *pod = &choosing->pod->spec;
    for (uint32_t pool = next_pool_from(choosing, GREATER(first, choosing->span.first));
         pool < LESSER(end, choosing->span.end); pool = next_pool_from(choosing, pool + 1)) {
        for (const VacancyGroup *group = world->pools[pool].groups; group != NULL;
             group = group->next)
            if (vacancy_may_hold(group->vacancies, pod->shape->requests) &&
                (choosing->zones & ZONE_BIT(group->like.shape->zone)) != 0 &&
                (choosing->by_name || pod_suits(world->spec, pod, &group->like)))
                gather(choosing, group);
        if (!choosing->fewest_pods && choosing->count >= WHOLE_SAMPLE)
            return pool;
    }
    return NAME_ANY;
}

// Goes once round the workload's pools, from where the last sample ended.
static void gather_all(Choosing *choosing, const WorkloadState *state) {
    World *world = choosing->world;
    uint32_t count = state->pool_count;
    uint32_t start = state->first_pool + (count > 1 ? world->next_pool % count : 0);
    uint32_t last = gather_pools(choosing, start, state->first_pool + count);
    if (last == NAME_ANY && start > state->first_pool)
        last = gather_pools(choosing, state->first_pool, start);
    if (last != NAME_ANY)
        world->next_pool += (last + 1 + count - start) % count;
}

static Zones zones_for(const World *world, const Pod *pod) {
    if (pod->spec.shape->zone_spread.strictness != REQUIRED)
        return ~(Zones)0;
    Siblings siblings = siblings_in(world->truth, pod->meta.name.owner, pod->spec.shape);
    return pod_spread_allows(pod->spec.shape, &siblings);
}

static Name choose(World *world, const Pod *pod) {
    const WorkloadState *state = &world->workloads[pod->meta.name.owner];
    bool refused = (state->refused & ZONE_BIT(pod->spec.volume_zone)) != 0;
    Choosing choosing = {.world = world,
                         .pod = pod,
                         .by_name = pod_selects_by_name(pod->spec.shape),
                         .fewest_pods = world->spec->world.scheduler == SCHEDULER_FEWEST_PODS,
                         .zones = zones_for(world, pod),
                         .span = pod_span_in(world->truth, pod->meta.name.owner, pod->spec.shape),
                         .among = refused ? &world->roomier : NULL};
    gather_all(&choosing, state);
    if (choosing.count == 0)
        return NO_NODE;
    bool scored = choosing.count > 1 && !choosing.fewest_pods;
    if (scored)
        score_all(&choosing);
    const Candidate *best = best_of(&choosing);
    Name node = scored && !world->populating ? break_tie(&choosing, best) : best->name;
    check_slowly(pod_fits_in(world->truth, pod, store_node(world->truth, node)));
    return node;
}

Name scoring_choose(World *world, const Pod *pod) {
    GArray *known = world->populating ? world->spec->first_placements : NULL;
    if (known == NULL)
        return choose(world, pod);
    if (world->first_placed == known->len) {
        Name node = choose(world, pod);
        g_array_append_vals(known, &(FirstPlacement){node, world->next_pool}, 1);
    }
    FirstPlacement placement = g_array_index(known, FirstPlacement, world->first_placed++);
    world->next_pool = placement.next_pool;
    return placement.node;
}
