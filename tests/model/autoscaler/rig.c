#include "tests/model/autoscaler/rig.h"

static void ignore_change(Reactor *reactor, const Change *change) {}

static ApiError evict_at_once(Reactor *reactor, Actor actor, const Pod *pod) {
    return api_delete(&CONTAINER_OF(reactor, Rig, reactor)->api, actor, KIND_POD, pod->meta.name);
}

Rig *rig_new(Profile generation) {
    Rig *rig = g_new0(Rig, 1);
    rig->spec = cluster_spec_default();
    rig->spec.pools = rig->pools;
    rig->spec.workloads = rig->workloads;
    rig->policy = policy_default();
    policy_apply_profile(&rig->policy, generation);
    Sim *sim = sim_new();
    sim_reset(sim, (SimOptions){0});
    api_init(&rig->api, sim, &rig->spec);
    rig->reactor = (Reactor){.changed = ignore_change, .evict = evict_at_once};
    rig->api.reactor = &rig->reactor;
    return rig;
}

void rig_free(Rig *rig) {
    sim_free(rig->api.sim);
    g_free(rig);
}

static Object old_object(Kind kind, Name name) {
    return (Object){.name = name, .kind = kind, .created = stamp_at(-HOUR)};
}

uint32_t rig_pool(Rig *rig, int32_t replicas, int64_t millicores) {
    uint32_t index = rig->spec.pool_count++;
    PoolSpec *spec = &rig->pools[index];
    *spec = pool_spec_default(MANAGER_MCM);
    spec->min = 0;
    spec->max = 10;
    spec->worker = spec->node.pool = index;
    spec->node.capacity = (Resources){millicores, 1000};
    Pool pool = {.meta = old_object(KIND_POOL, (Name){index, 0}),
                 .spec = {.config = &spec->config, .replicas = replicas}};
    api_put(&rig->api, ACTOR_WORLD, &pool.meta);
    api_put(&rig->api, ACTOR_WORLD,
            &(MachineSet){.meta = old_object(KIND_MACHINESET, (Name){index, 1}), .spec = pool.spec}
                 .meta);
    return index;
}

Name rig_machine(Rig *rig, uint32_t pool) {
    Machine machine = {.meta =
                           old_object(KIND_MACHINE, api_next_name(&rig->api, KIND_MACHINE, pool)),
                       .labels = {.set = 1},
                       .annotations = {.priority = PRIORITY_DEFAULT, .has_priority = true},
                       .spec = {.config = &rig->pools[pool].config, .class_number = 1}};
    api_put(&rig->api, ACTOR_WORLD, &machine.meta);
    return machine.meta.name;
}

Name rig_node(Rig *rig, uint32_t pool) {
    Name name = rig_machine(rig, pool);
    RIG_EDIT(rig, Machine, name, it.labels.has_node = true);
    api_put(&rig->api, ACTOR_WORLD,
            &(Node){.meta = old_object(KIND_NODE, name), .shape = &rig->pools[pool].node}.meta);
    rig_set_ready(rig, name, true);
    return name;
}

uint32_t rig_pods(Rig *rig, int32_t count, Resources requests, Name node) {
    uint32_t index = rig->spec.workload_count++;
    rig->workloads[index] = workload_spec_default();
    rig->workloads[index].pod.requests = requests;
    api_put(&rig->api, ACTOR_WORLD,
            &(Workload){.meta = old_object(KIND_WORKLOAD, (Name){index, 0})}.meta);
    for (int32_t i = 0; i < count; i++) {
        Pod pod = {.meta = old_object(KIND_POD, api_next_name(&rig->api, KIND_POD, index)),
                   .spec = {.shape = &rig->workloads[index].pod, .node = node}};
        api_put(&rig->api, ACTOR_WORLD, &pod.meta);
    }
    return index;
}

void rig_set_ready(Rig *rig, Name node, bool ready) {
    RIG_EDIT(rig, Node, node,
             condition_set(&it.status.conditions, CONDITION_READY,
                           ready ? STATUS_TRUE : STATUS_FALSE, stamp_at(-MINUTE)));
}

void rig_set_taint(Rig *rig, Name node, Taint taint) {
    RIG_EDIT(rig, Node, node, node_set_taint(&it, taint, true));
    if (taint == TAINT_TO_BE_DELETED)
        RIG_EDIT(rig, Node, node, it.spec.to_be_deleted_at = stamp_at(rig->api.sim->now));
}

void rig_fail(Rig *rig, Verb verb, Kind kind, ApiError error, int32_t times) {
    fail_requests(&rig->api, verb, kind, error, times);
}

void rig_run(Rig *rig, Duration duration) {
    if (rig->autoscaler == NULL)
        rig->autoscaler = autoscaler_launch(&rig->api, &rig->policy);
    CHECK_INT(sim_run(rig->api.sim, rig->api.sim->now + duration), SIM_OK);
}

typedef struct {
    Autoscaler *autoscaler;
    RigCall function;
    Name name;
    ApiError result;
} Call;

static void make_call(void *context, size_t index) {
    Call *call = context;
    call->result = call->function(call->autoscaler, call->name);
}

ApiError rig_call(Rig *rig, RigCall function, Name name) {
    faults_pause(&rig->api.faults, ACTOR_AUTOSCALER, DAY);
    rig_run(rig, SECOND);
    Call call = {rig->autoscaler, function, name, API_ERROR_COUNT};
    process_spawn(&rig->autoscaler->process, ACTOR_AUTOSCALER, make_call, &call);
    rig_run(rig, 15 * MINUTE);
    return call.result;
}

int32_t rig_replicas(const Rig *rig, uint32_t pool) {
    return store_pool(&rig->api.truth, (Name){pool, 0})->spec.replicas;
}

int rig_tainted(const Rig *rig, Taint taint) {
    int count = 0;
    FOR_EACH_OBJECT (Node, node, &rig->api.truth)
        count += node_has_taint(node, taint);
    return count;
}

bool rig_is_unneeded(const Rig *rig, Name node) {
    return table_has(&rig->autoscaler->unneeded, node);
}
