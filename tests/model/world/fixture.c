#include "tests/model/world/fixture.h"

Fixture *fixture(int32_t nodes, int32_t pods) {
    static const bool first_pool_only[FIXTURE_OWNERS] = {true};
    static Fixture f;
    f = (Fixture){.sim = f.sim != NULL ? f.sim : sim_new(),
                  .spec = cluster_spec_default(),
                  .policy = policy_default()};
    for (size_t i = 0; i < FIXTURE_OWNERS; i++) {
        f.pools[i] = pool_spec_default(MANAGER_MCM);
        f.workloads[i] = workload_spec_default();
        f.pools[i].node.pool = (uint32_t)i;
        f.workloads[i].pod.pools = first_pool_only;
    }
    f.pools[0].replicas = nodes;
    f.workloads[0].replicas = pods;
    f.spec.pools = f.pools;
    f.spec.workloads = f.workloads;
    f.spec.pool_count = f.spec.workload_count = 1;
    world_spec_set_production(&f.spec.world, false);
    return &f;
}

Fixture *production_fixture(int32_t nodes, int32_t pods) {
    Fixture *f = fixture(nodes, pods);
    world_spec_set_production(&f->spec.world, true);
    return f;
}

void fixture_populate(Fixture *f) {
    sim_reset(f->sim, (SimOptions){.seed = f->seed});
    api_init(&f->api, f->sim, &f->spec);
    task_group_init(&f->tasks);
    f->world = world_new(&f->api, &f->policy);
}

void run_to(Fixture *f, Time time) {
    CHECK_INT(sim_run(f->sim, time), SIM_OK);
}

ApiError request(Fixture *f, Verb verb, Kind kind, Name name) {
    return api_serve(&f->api,
                     &(Request){.name = name, .actor = ACTOR_MACHINE, .verb = verb, .kind = kind});
}

void set_cordon(Fixture *f, Name node, bool cordoned) {
    API_EDIT(&f->api, Node, node, it.spec.unschedulable = cordoned);
}

void set_condition(Fixture *f, Name node, ConditionType type, ConditionStatus status) {
    API_EDIT(&f->api, Node, node,
             condition_set(&it.status.conditions, type, status, stamp_at(f->sim->now)));
}

void set_taint(Fixture *f, Name node, Taint taint, bool present) {
    API_EDIT(&f->api, Node, node, node_set_taint(&it, taint, present));
}

typedef struct {
    Cloud *cloud;
    CloudCode (*call)(Cloud *cloud, Name name);
    Name name;
    CloudCode code;
} Call;

static void make_call(void *context, size_t index) {
    Call *call = context;
    call->code = call->call(call->cloud, call->name);
}

const CloudCode *call_cloud(Fixture *f, CloudCode (*call)(Cloud *cloud, Name name), Name name) {
    Call *pending = ARENA_NEW(&f->sim->arena, Call);
    *pending = (Call){world_cloud(f->world), call, name, CLOUD_CODE_COUNT};
    task_spawn(f->sim, &f->tasks, ACTOR_MACHINE, make_call, pending);
    return &pending->code;
}
