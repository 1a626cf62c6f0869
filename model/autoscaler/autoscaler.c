// The autoscaler's process: its informers, and when its passes run.
#include "model/autoscaler/autoscaler.h"

#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/pass.h"

#define INSTANCE_CACHE_PERIOD (2 * MINUTE)
#define COOLDOWN_BACKDATING HOUR

static Autoscaler *autoscaler_of(Process *process) {
    return CONTAINER_OF(process, Autoscaler, process);
}

static ApiError scan(Process *process, Name key) {
    Autoscaler *autoscaler = autoscaler_of(process);
    if (process_now(process) < autoscaler->next_pass) { // a queue cannot forget an outdated delay
        if (autoscaler->next_pass < FOREVER)
            plan_pass(autoscaler, autoscaler->next_pass);
        return API_OK;
    }
    autoscaler->now = process_now(process);
    autoscaler->next_pass = autoscaler->next_due = FOREVER;
    autoscaler->pass_requested = false;
    autoscaler->in_pass = true;
    run_once(autoscaler);
    autoscaler->in_pass = false;
    autoscaler->idle_since = process_now(process);
    if (autoscaler->pass_requested)
        plan_pass(autoscaler, autoscaler->idle_since);
    else if (autoscaler->next_due < FOREVER)
        plan_pass(autoscaler, autoscaler->next_due);
    return API_OK;
}

// CloudProviderNodeInstancesCache.Refresh
static void relist(Sim *sim, Timer *timer) {
    Autoscaler *autoscaler = CONTAINER_OF(timer, Autoscaler, relist);
    for (uint32_t pool = 0; pool < autoscaler->process.spec->pool_count; pool++)
        list_instances(autoscaler, pool);
    request_pass(autoscaler);
}

static void index_pod(Autoscaler *autoscaler, Name name, const Pod *pod) {
    Arena *arena = arena_of(autoscaler);
    bool bound = pod != NULL && pod_is_bound(pod);
    table_mark(&autoscaler->pending, arena, name, pod != NULL && !bound);
    table_mark(&autoscaler->terminating, arena, name, bound && pod->meta.deleted != NO_STAMP);
}

static void handle(Process *process, const Object *before, const Object *after) {
    Autoscaler *autoscaler = autoscaler_of(process);
    const Object *object = after != NULL ? after : before;
    if (object->kind == KIND_POD)
        index_pod(autoscaler, object->name, as_pod(after));
    if (process->state != PROCESS_RUNNING)
        return;
    if ((object->kind == KIND_MACHINE || object->kind == KIND_NODE) &&
        !timer_is_running(&autoscaler->relist))
        timer_start(process->sim, &autoscaler->relist,
                    next_tick(autoscaler->started, INSTANCE_CACHE_PERIOD, process_now(process)),
                    TURN_REQUEST, relist);
    request_pass(autoscaler);
}

static void forget(ProcessPart *memory) {
    Autoscaler *autoscaler = CONTAINER_OF(memory, Autoscaler, memory);
    Arena *arena = arena_of(autoscaler);
    timer_stop(autoscaler->process.sim, &autoscaler->relist);
    for (uint32_t pool = 0; pool < autoscaler->process.spec->pool_count; pool++)
        series_clear(&autoscaler->groups[pool].instances, arena);
    table_clear(&autoscaler->pending, arena);
    table_clear(&autoscaler->terminating, arena);
    table_clear(&autoscaler->unneeded, arena);
    table_clear(&autoscaler->unremovable, arena);
    table_clear(&autoscaler->deletions, arena);
}

static void connect_clients(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    autoscaler->limiters[CLUSTER_CONTROL] =
        rate_limiter(flag_of(process, FLAG_CONTROL_APISERVER_QPS),
                     flag_of(process, FLAG_CONTROL_APISERVER_BURST));
    autoscaler->limiters[CLUSTER_TARGET] = rate_limiter(flag_of(process, FLAG_KUBE_CLIENT_QPS),
                                                        flag_of(process, FLAG_KUBE_CLIENT_BURST));
    process_limit_by_cluster(process, autoscaler->limiters);
}

static void start(Process *process) {
    Autoscaler *autoscaler = autoscaler_of(process);
    connect_clients(autoscaler);
    queue_init(&autoscaler->loop, process,
               (QueueOptions){
                   .actor = ACTOR_AUTOSCALER, .kind = KIND_POOL, .reconcile = scan, .workers = 1});
    autoscaler->memory = (ProcessPart){.drop = forget};
    process_add_part(process, &autoscaler->memory);
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++)
        autoscaler->groups[pool] = (NodeGroup){.instances = {.item_size = sizeof(Instance)}};
    autoscaler->unneeded = TABLE_OF(Unneeded);
    autoscaler->unremovable = TABLE_OF(Time);
    autoscaler->deletions = TABLE_OF(Deletion);
    autoscaler->deleting = autoscaler->draining = 0;
    autoscaler->next_pass = FOREVER;
    autoscaler->pass_requested = autoscaler->in_pass = autoscaler->cleaned_up = false;
}

// NewStaticAutoscaler and Start
static void run(Process *process) {
    Autoscaler *autoscaler = autoscaler_of(process);
    autoscaler->started = autoscaler->idle_since = process_now(process);
    autoscaler->last_scale_up = autoscaler->last_scale_down = autoscaler->last_failure =
        autoscaler->started - COOLDOWN_BACKDATING;
    relist(process->sim, &autoscaler->relist);
}

static const Program program = {
    .id = PROCESS_AUTOSCALER,
    .watched = KIND_BIT(KIND_POOL) | KIND_BIT(KIND_MACHINE) | KIND_BIT(KIND_NODE) |
               KIND_BIT(KIND_WORKLOAD) | KIND_BIT(KIND_POD),
    .start = start,
    .handle = handle,
    .run = run,
};

Autoscaler *autoscaler_launch(Api *api, const Policy *policy) {
    Autoscaler *autoscaler = ARENA_NEW(&api->sim->arena, Autoscaler);
    autoscaler->groups = ARENA_ARRAY(&api->sim->arena, NodeGroup, api->spec->pool_count);
    process_launch(&autoscaler->process, api, policy, &program);
    return autoscaler;
}
