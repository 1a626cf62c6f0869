#include "tests/model/mcm/stand.h"

static void count_request(Observer *observer, const Request *request) {
    if (request->result == API_OK && request->kind < KIND_COUNT)
        CONTAINER_OF(observer, Stand, observer)->served[request->verb][request->kind]++;
}

Stand *stand_new(const char *pool, const char *rest) {
    g_autofree char *text =
        g_strdup_printf("{duration: 1d, pools: [{name: worker, %s}], %s}", pool, rest);
    g_autoptr(GError) error = NULL;
    Stand *stand = g_new0(Stand, 1);
    stand->scenario = scenario_parse(text, "stand", NULL, &error);
    g_assert_no_error(error);
    Sim *sim = sim_new();
    sim_reset(sim, (SimOptions){0});
    stand->cluster =
        cluster_new(sim, &stand->scenario->cases->spec, &stand->scenario->cases->policy);
    stand->api = &stand->cluster->api;
    stand->observer.requested = count_request;
    api_observe(stand->api, &stand->observer);
    cluster_populate(stand->cluster);
    return stand;
}

void stand_free(Stand *stand) {
    sim_free(stand->api->sim);
    scenario_free(stand->scenario);
    g_free(stand);
}

void stand_add_set(Stand *stand, uint32_t first_moved) {
    MachineSet set = *stand_set(stand, 1);
    set.meta.name = api_next_name(stand->api, KIND_MACHINESET, 0);
    set.spec.template_number = set.annotations.revision = 2;
    api_put(stand->api, ACTOR_WORLD, &set.meta);
    STAND_EDIT(stand, Pool, POOL_NAME, it.spec.template_number = it.annotations.revision = 2);
    for (uint32_t number = first_moved; stand_machine(stand, number) != NULL; number++)
        STAND_EDIT(stand, Machine, NUMBER(number), it.labels.set = 2);
}

void stand_fail(Stand *stand, Verb verb, Kind kind, ApiError error) {
    fail_requests(stand->api, verb, kind, error, INT32_MAX);
}

typedef struct {
    Process *process;
    MachineFlow machine_flow;
    PoolFlow pool_flow;
    Retry retry;
    ApiError error;
    Time ended; // FOREVER until it has
} Call;

static void make_call(void *context, size_t index) {
    Call *call = context;
    if (call->pool_flow != NULL) {
        call->error = call->pool_flow(call->process, POOL_NAME);
    } else {
        Machine machine = *store_machine(&call->process->cache, FIRST);
        call->retry = call->machine_flow(call->process, &machine);
    }
    call->ended = process_now(call->process);
}

static void run_call(Stand *stand, Actor actor, Call *call) {
    static const Actor paused[] = {ACTOR_MACHINEDEPLOYMENT, ACTOR_MACHINESET, ACTOR_MACHINE};
    Sim *sim = stand->api->sim;
    for (size_t i = 0; i < COUNT_OF(paused); i++)
        faults_pause(&stand->api->faults, paused[i], DAY);
    if (!stand->launched)
        cluster_launch(stand->cluster);
    stand->launched = true;
    sim_run(sim, sim->now + SECOND); // for the caches
    Time began = sim->now;
    call->process = stand->api->processes[actor_info[actor].process];
    call->ended = FOREVER;
    process_spawn(call->process, actor, make_call, call);
    for (Time until = began; call->ended == FOREVER && until < began + 3 * HOUR;)
        sim_run(sim, until += SECOND);
    g_assert(call->ended != FOREVER);
    stand->took = call->ended - began;
}

Retry stand_tend(Stand *stand, MachineFlow flow) {
    Call call = {.machine_flow = flow};
    run_call(stand, ACTOR_MACHINE, &call);
    return call.retry;
}

ApiError stand_manage(Stand *stand, PoolFlow flow) {
    Call call = {.pool_flow = flow};
    run_call(stand, ACTOR_MACHINEDEPLOYMENT, &call);
    return call.error;
}
