// The loop against the real model of MCM and the world, under random demand and faults.
#include "model/autoscaler/autoscaler.h"
#include "model/autoscaler/defaults.h"
#include "model/autoscaler/state.h"
#include "model/cluster.h"
#include "model/world/cloud.h"
#include "tests/test.h"

enum { POOLS = 2, WORKLOADS = 2, SEEDS = 24, DISTURBANCES = 25 };

typedef struct {
    Observer observer;
    Timer poll;
    Cluster *cluster;
    Autoscaler *autoscaler;
    uint64_t digest; // of the autoscaler's requests and their times
    int scale_writes;
    int passes;
} Trial;

static void count_request(Observer *observer, const Request *request) {
    Trial *trial = CONTAINER_OF(observer, Trial, observer);
    if (request->actor != ACTOR_AUTOSCALER)
        return;
    const uint64_t parts[] = {(uint64_t)trial->cluster->api.sim->now, request->verb, request->kind,
                              request->name.owner, request->name.number};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        trial->digest = rng_mix(trial->digest + parts[i]);
    trial->scale_writes += request->kind == KIND_POOL && request->wrote;
}

static void count_pass(Observer *observer, const Note *note) {
    CONTAINER_OF(observer, Trial, observer)->passes +=
        note->type == NOTE_RECONCILE && note->actor == ACTOR_AUTOSCALER;
}

// Makes every scan a pass, as upstream's are.
static void poll(Sim *sim, Timer *timer) {
    Trial *trial = CONTAINER_OF(timer, Trial, poll);
    if (trial->autoscaler->process.state == PROCESS_RUNNING)
        request_pass(trial->autoscaler);
    timer_start(sim, timer, sim->now + 3 * SECOND, TURN_STEP, poll);
}

static void disturb(Trial *trial, Rng *rng) {
    World *world = trial->cluster->world;
    Name node = {(uint32_t)rng_below(rng, POOLS), 1 + (uint32_t)rng_below(rng, 12)};
    switch (rng_below(rng, 8)) {
    case 0:
        world_fail_node(world, node);
        break;
    case 1:
        world_join_fault_in(world, WHOLE_CLOUD, 30 * MINUTE);
        break;
    case 2:
        cloud_fault_in(world_cloud(world), WHOLE_CLOUD, VERB_CLOUD_CREATE, CLOUD_RESOURCE_EXHAUSTED,
                       30 * MINUTE);
        break;
    case 3:
        process_restart(&trial->autoscaler->process, 0);
        break;
    default:
        world_scale_workload(world, node.owner, (int32_t)rng_below(rng, 20));
    }
}

static Trial run_trial(Sim *sim, uint64_t seed, bool polling) {
    PoolSpec pools[POOLS];
    WorkloadSpec workloads[WORKLOADS];
    for (int64_t i = 0; i < POOLS; i++) {
        pools[i] = pool_spec_default(MANAGER_MCM);
        pools[i].replicas = pools[i].min = 1;
        pools[i].max = 12;
        pools[i].worker = pools[i].node.pool = (uint32_t)i;
        pools[i].node.capacity = (Resources){2000 + 2000 * i, 0};
        workloads[i] = workload_spec_default();
        workloads[i].pod.requests = (Resources){300 + 600 * i, 0};
    }
    workloads[0].budget_type = BUDGET_MAX_UNAVAILABLE;
    workloads[0].budget = (IntOrPercent){1, false};
    ClusterSpec spec = cluster_spec_default();
    spec.pools = pools;
    spec.pool_count = POOLS;
    spec.workloads = workloads;
    spec.workload_count = WORKLOADS;
    Policy policy = policy_default();
    policy_apply_profile(&policy, (Profile)(PROFILE_GEN1 + seed % 4));
    policy.autoscaler_defaults = seed % 8 < 4 ? DEFAULTS_GARDENER : DEFAULTS_BINARY;
    autoscaler_settle_flags(&policy, &spec);

    sim_reset(sim, (SimOptions){.seed = seed});
    Trial trial = {.observer = {.requested = count_request, .noted = count_pass},
                   .cluster = cluster_new(sim, &spec, &policy)};
    api_observe(&trial.cluster->api, &trial.observer);
    cluster_populate(trial.cluster);
    cluster_launch(trial.cluster);
    trial.autoscaler = autoscaler_launch(&trial.cluster->api, &policy);
    if (polling)
        poll(sim, &trial.poll);
    Rng rng = {seed};
    for (int i = 0; i < DISTURBANCES; i++) {
        sim_run(sim, sim->now + (Duration)rng_below(&rng, 40 * MINUTE));
        disturb(&trial, &rng);
    }
    CHECK_INT(sim_run(sim, sim->now + 4 * HOUR), SIM_OK);
    for (uint32_t workload = 0; workload < WORKLOADS; workload++)
        CHECK_INT(store_workload(&trial.cluster->api.truth, (Name){workload, 0})->status.pending,
                  0);
    timer_stop(sim, &trial.poll);
    return trial;
}

TEST(leaving_out_idle_passes_changes_no_request_and_demand_is_met) {
    Sim *sim = sim_new();
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Trial skipping = run_trial(sim, seed, false);
        Trial polling = run_trial(sim, seed, true);
        CHECK_INT(skipping.digest, polling.digest);
        CU_ASSERT(skipping.scale_writes > 2);
        CU_ASSERT(2 * skipping.passes < polling.passes);
    }
    sim_free(sim);
}
