// A history's pods, and the workloads that they and their budgets stand for.
#include "cluster/observe/player.h"
#include "lang/cluster_keys.h"

struct WorkloadTally {
    Timer timer;
    Player *player;
    Workload workload;
    int32_t members;
    bool is_sized; // by its budget
};

static void put(const WorkloadTally *tally) {
    api_put(tally->player->api, ACTOR_WORLD, &tally->workload.meta);
}

void pods_start(Player *player) {
    player->tallies =
        ARENA_ARRAY(&player->api->sim->arena, WorkloadTally, player->spec->workload_count + 1);
    for (uint32_t i = 0; i < player->spec->workload_count; i++) {
        WorkloadSpec *spec = &player->spec->workloads[i];
        player->tallies[i] = (WorkloadTally){
            .player = player,
            .workload = {.meta = {.name = {i, 0}, .created = STAMP_AT_START, .kind = KIND_WORKLOAD},
                         .spec.replicas = spec->replicas}};
        spec->budget_type = BUDGET_NONE; // until its budget is played
        put(&player->tallies[i]);
    }
}

// The index plus one, or 0.
static uint32_t workload_of(const Player *player, GTree *objects, const Resource *resource) {
    g_autofree char *key = g_strconcat(resource->namespace, "/", resource->name, NULL);
    const void *object = g_tree_lookup(objects, key);
    if (object != NULL && resource->kind == API_POD)
        object = ((const DumpedPod *)object)->sort;
    return GPOINTER_TO_UINT(g_hash_table_lookup(player->sketch->workloads, object));
}

bool pods_name(Player *player, const Resource *resource, Name *name) {
    uint32_t workload = workload_of(player, player->sketch->inventory->pods, resource);
    if (workload == 0)
        return false;
    *name = api_next_name(player->api, KIND_POD, workload - 1);
    name_table_add(&player->spec->names, player->sketch->decoder.reader.arena, KIND_POD, *name,
                   resource->name);
    return true;
}

static void settle(Sim *sim, Timer *timer) {
    WorkloadTally *tally = CONTAINER_OF(timer, WorkloadTally, timer);
    sim->cause = NO_EVENT;
    if (!tally->is_sized)
        tally->workload.spec.replicas = tally->members;
    put(tally);
}

void pods_count(Player *player, Live *live, const Pod *pod, bool is_bound) {
    WorkloadTally *tally = &player->tallies[live->name.owner];
    const WorkloadSpec *spec = &player->spec->workloads[live->name.owner];
    PodShare was = live->share, is = {0};
    if (pod != NULL)
        is = (PodShare){pod->meta.deleted == NO_STAMP || spec->stateful, pod->status.ready,
                        !is_bound};
    live->share = is;
    tally->members += is.is_member - was.is_member;
    tally->workload.status.ready += is.is_ready - was.is_ready;
    tally->workload.status.pending += is.is_pending - was.is_pending;
    put(tally);
    Sim *sim = player->api->sim;
    bool sees_all = (player->excerpt->coverage->partial & EVIDENCE_PODS) == 0;
    if (is.is_member != was.is_member && player->checks != NULL && !spec->pod.daemon_set &&
        sees_all)
        timer_start(sim, &tally->timer, sim->now + WORKLOAD_SETTLING, TURN_WORLD, settle);
}

void pods_take_budget(Player *player, const Resource *resource, const Doc *budget) {
    uint32_t workload =
        workload_of(player, player->sketch->inventory->shelves[API_BUDGET], resource);
    if (workload == 0)
        return;
    WorkloadTally *tally = &player->tallies[workload - 1];
    WorkloadSpec *spec = &player->spec->workloads[workload - 1];
    const Doc *least = field_at(budget, "spec.minAvailable"),
              *most = field_at(budget, "spec.maxUnavailable");
    spec->budget_type = least != NULL  ? BUDGET_MIN_AVAILABLE
                        : most != NULL ? BUDGET_MAX_UNAVAILABLE
                                       : BUDGET_NONE;
    decode_int_or_percent(least != NULL ? least : most, &spec->budget);
    BudgetStatus *status = &tally->workload.status.budget;
    *status = (BudgetStatus){.expected = count_at(budget, "status.expectedPods", 0, NULL),
                             .healthy = count_at(budget, "status.currentHealthy", 0, NULL),
                             .wanted_healthy = count_at(budget, "status.desiredHealthy", 0, NULL),
                             .allowed = count_at(budget, "status.disruptionsAllowed", 0, NULL)};
    // With a number for minAvailable, a budget only counts pods, terminating ones too.
    tally->is_sized = status->expected > 0 && (most != NULL || spec->budget.percent);
    if (tally->is_sized)
        tally->workload.spec.replicas = MIN(status->expected, MAX_PODS);
    put(tally);
}
