// The autoscaler's process: its informers, and when its passes run.
#include "model/autoscaler/autoscaler.h"

#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/pass.h"
#include "model/autoscaler/provider.h"
#include "model/autoscaler/snapshot.h"

#define INSTANCE_CACHE_PERIOD (2 * MINUTE)
#define COOLDOWN_BACKDATING HOUR

// Most of the core's informers only serve its copy of the scheduler, and count here only by the
// tokens that their lists take.
enum { CORE_INFORMERS = 17, MODELLED_CORE_INFORMERS = 3 };

static Autoscaler *autoscaler_of(Process *process) {
    return CONTAINER_OF(process, Autoscaler, process);
}

// WriteStatusConfigMap, a read and a write. Its time matters only before a pass that follows at
// once: it lets the cache catch up with what the last one wrote.
static void write_status(Autoscaler *autoscaler) {
    for (int request = 0; request < 2; request++)
        task_sleep_until(autoscaler->process.sim,
                         rate_limiter_take(&autoscaler->limiters[CLUSTER_TARGET],
                                           process_now(&autoscaler->process)) +
                             autoscaler->process.spec->world.api_latency,
                         TURN_WORKER);
}

static void pass_at_once(Autoscaler *autoscaler) {
    autoscaler->next_pass = process_now(&autoscaler->process);
    queue_add(&autoscaler->loop, SINGLE_KEY);
}

// It looks back over two passes, so two follow one that has scaled.
static bool skips_sleep(Autoscaler *autoscaler) {
    MODELS("LoopTrigger.Wait");
    if (flag_of(&autoscaler->process, FLAG_FREQUENT_LOOPS) &&
        GREATER(autoscaler->last_scale_up, autoscaler->last_scale_down) == autoscaler->now)
        autoscaler->hurried = 2;
    if (autoscaler->hurried == 0)
        return false;
    write_status(autoscaler);
    autoscaler->hurried--;
    return true;
}

// UnschedulablePodObserver. A pod that was bound in the instant of its creation is not one.
static void observe_pods(Sim *sim, Timer *timer) {
    Autoscaler *autoscaler = CONTAINER_OF(timer, Autoscaler, pod_observer);
    bool found = autoscaler->new_pending > 0;
    if (found && autoscaler->in_pass)
        autoscaler->hurried = GREATER(autoscaler->hurried, 1);
    else if (found)
        pass_at_once(autoscaler);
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
    (void)HOOKED(process, HOOK_PASS, (run_once(autoscaler), 0), NULL);
    // A script may go by the time, or by what it remembers.
    autoscaler->pass_requested |= rules_have_script_in(&process->policy->rules, PROCESS_AUTOSCALER);
    bool at_once = skips_sleep(autoscaler);
    autoscaler->in_pass = false;
    autoscaler->idle_since = process_now(process);
    if (at_once)
        pass_at_once(autoscaler);
    else if (autoscaler->pass_requested)
        plan_pass(autoscaler, autoscaler->idle_since);
    else if (autoscaler->next_due < FOREVER)
        plan_pass(autoscaler, autoscaler->next_due);
    return API_OK;
}

// CloudProviderNodeInstancesCache.Refresh
static void relist(Sim *sim, Timer *timer) {
    Autoscaler *autoscaler = CONTAINER_OF(timer, Autoscaler, relist);
    FOR_EACH_NUMBER (pool, &autoscaler->busy)
        list_instances(autoscaler, pool);
    request_pass(autoscaler);
}

// The pod has become unscheduled, or has ceased to be. A watch delivers in order of version.
static void count_new_pending(Autoscaler *autoscaler, const Pod *pod, bool pending) {
    Process *process = &autoscaler->process;
    if (!flag_of(process, FLAG_FREQUENT_LOOPS) || process->state != PROCESS_RUNNING)
        return;
    if (pending && !timer_is_running(&autoscaler->pod_observer)) {
        autoscaler->new_pending = 0;
        autoscaler->first_new_version = pod->meta.version;
        timer_start(process->sim, &autoscaler->pod_observer, process_now(process), TURN_WORKER,
                    observe_pods);
    }
    if (pod->meta.version >= autoscaler->first_new_version)
        autoscaler->new_pending += pending ? 1 : -1;
}

static void redeploy(Sim *sim, Timer *timer) {
    process_restart(&CONTAINER_OF(timer, Autoscaler, redeployment)->process, 0);
}

static bool belongs_on_command_line(const Process *process, const Pool *pool) {
    return pool != NULL && pool->meta.deleted == NO_STAMP &&
           is_managed_by_mcm(process->spec, pool->meta.name);
}

// Pools and their limits are arguments, so whoever changes them restarts the autoscaler. Only
// Gardener also takes a deleted pool off the list.
static void follow_pool(Autoscaler *autoscaler, uint32_t index, const Pool *pool) {
    Process *process = &autoscaler->process;
    const NodeGroup *group = &autoscaler->groups[index];
    bool outdated = belongs_on_command_line(process, pool)
                        ? !group->listed
                        : group->listed && process->policy->defaults == DEFAULTS_GARDENER;
    if (outdated)
        timer_start(process->sim, &autoscaler->redeployment, process_now(process), TURN_WORKER,
                    redeploy);
}

static bool has_same_load(const Pod *a, const Pod *b) {
    return a != NULL && b != NULL && name_equal(a->spec.node, b->spec.node) &&
           a->meta.deleted == b->meta.deleted;
}

static void handle_pod(Autoscaler *autoscaler, const Pod *before, const Pod *after) {
    if (has_same_load(before, after))
        return;
    Name name = (after != NULL ? after : before)->meta.name;
    bool bound = after != NULL && pod_is_bound(after), pending = after != NULL && !bound;
    if (pending != (before != NULL && !pod_is_bound(before))) {
        table_mark(&autoscaler->pending, arena_of(autoscaler), name, pending);
        count_new_pending(autoscaler, pending ? after : before, pending);
    }
    if (bound && is_expendable(&autoscaler->process, after))
        autoscaler->snapshot.discounts_pods = true;
    bool terminating = bound && after->meta.deleted != NO_STAMP;
    if (terminating != table_has(&autoscaler->terminating, name))
        table_mark(&autoscaler->terminating, arena_of(autoscaler), name, terminating);
    if (before != NULL && pod_is_bound(before))
        snapshot_mark(autoscaler, before->spec.node);
    if (after != NULL && pod_is_bound(after))
        snapshot_mark(autoscaler, after->spec.node);
}

static void handle_machine_or_node(Autoscaler *autoscaler, Name name) {
    Process *process = &autoscaler->process;
    snapshot_mark(autoscaler, name);
    if (!is_managed_by_mcm(process->spec, name))
        return;
    NodeGroup *group = &autoscaler->groups[name.owner];
    series_mark(&group->outdated, arena_of(autoscaler), name.number, true);
    series_mark(&group->awaited, arena_of(autoscaler), name.number,
                series_has(&group->instances, name.number));
    if (process->state == PROCESS_RUNNING && !timer_is_running(&autoscaler->relist))
        timer_start(process->sim, &autoscaler->relist,
                    next_tick(autoscaler->started, INSTANCE_CACHE_PERIOD, process_now(process)),
                    TURN_REQUEST, relist);
}

static void handle(Process *process, const Object *before, const Object *after) {
    Autoscaler *autoscaler = autoscaler_of(process);
    const Object *object = after != NULL ? after : before;
    Name name = object->name;
    if (!kind_belongs_to_workload(object->kind))
        wake_group(autoscaler, name.owner);
    if (object->kind == KIND_POD) {
        handle_pod(autoscaler, as_pod(before), as_pod(after));
    } else if (object->kind == KIND_MACHINE || object->kind == KIND_NODE) {
        handle_machine_or_node(autoscaler, name);
    } else if (object->kind == KIND_MACHINESET) { // it only matters whether it exists
        if (before != NULL && after != NULL)
            return;
        FOR_EACH_NUMBER (number, table_series(&autoscaler->snapshot.nodes, name.owner))
            snapshot_mark(autoscaler, (Name){name.owner, number});
    }
    if (process->state != PROCESS_RUNNING)
        return;
    if (object->kind == KIND_POOL)
        follow_pool(autoscaler, name.owner, as_pool(after));
    request_pass(autoscaler);
}

static void forget(ProcessPart *memory) {
    Autoscaler *autoscaler = CONTAINER_OF(memory, Autoscaler, memory);
    Arena *arena = arena_of(autoscaler);
    Timer *timers[] = {&autoscaler->relist, &autoscaler->pod_observer, &autoscaler->redeployment,
                       &autoscaler->broadcaster};
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        timer_stop(autoscaler->process.sim, timers[i]);
    for (uint32_t pool = 0; pool < autoscaler->process.spec->pool_count; pool++) {
        series_clear(&autoscaler->groups[pool].instances, arena);
        series_clear(&autoscaler->groups[pool].outdated, arena);
        series_clear(&autoscaler->groups[pool].awaited, arena);
    }
    snapshot_clear(autoscaler);
    table_clear(&autoscaler->pending, arena);
    series_clear(&autoscaler->busy, arena);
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
    for (int list = MODELLED_CORE_INFORMERS; list < CORE_INFORMERS && process_now(process) > 0;
         list++)
        rate_limiter_take(&autoscaler->limiters[CLUSTER_TARGET], process_now(process));
}

static NodeGroup new_group(const Process *process, uint32_t pool) {
    MODELS("GetOptions");
    const Policy *policy = process->policy;
    const PoolAutoscaling *own = &process->spec->pools[pool].autoscaler;
    return (NodeGroup){
        .limits = process_pool_limits(process, pool),
        .options = {.unneeded_time =
                        policy_effective(policy, own->unneeded_time, FLAG_UNNEEDED_TIME),
                    .unready_time = policy_effective(policy, own->unready_time, FLAG_UNREADY_TIME),
                    .max_node_provision_time = policy_effective(
                        policy, own->max_node_provision_time, FLAG_MAX_NODE_PROVISION_TIME),
                    .utilization_threshold = policy_effective(policy, own->utilization_threshold,
                                                              FLAG_UTILIZATION_THRESHOLD)},
        .next_zone = NAME_ANY,
        .instances = {.item_size = sizeof(Instance)}};
}

static void create_groups(Autoscaler *autoscaler) {
    const ClusterSpec *spec = autoscaler->process.spec;
    NodeGroup *groups = autoscaler->groups;
    for (uint32_t pool = 0; pool < spec->pool_count; pool++) {
        groups[pool] = new_group(&autoscaler->process, pool);
        uint32_t last = spec->pools[pool].worker;
        while (groups[last].next_zone != NAME_ANY)
            last = groups[last].next_zone;
        if (last != pool)
            groups[last].next_zone = pool;
    }
}

static void start(Process *process) {
    Autoscaler *autoscaler = autoscaler_of(process);
    connect_clients(autoscaler);
    queue_init(&autoscaler->loop, process,
               (QueueOptions){.actor = ACTOR_AUTOSCALER,
                              .kind = KIND_POOL,
                              .reconcile = scan,
                              .workers = 1,
                              .has_single_key = true});
    autoscaler->memory = (ProcessPart){.drop = forget};
    process_add_part(process, &autoscaler->memory);
    create_groups(autoscaler);
    snapshot_init(autoscaler);
    autoscaler->unneeded = TABLE_OF(Unneeded);
    autoscaler->unremovable = TABLE_OF(Time);
    autoscaler->deletions = TABLE_OF(Deletion);
    autoscaler->deleting = autoscaler->draining = autoscaler->hurried = autoscaler->events = 0;
    autoscaler->next_pass = FOREVER;
    autoscaler->pass_requested = autoscaler->in_pass = autoscaler->cleaned_up = false;
}

// NewStaticAutoscaler and Start
static void run(Process *process) {
    Autoscaler *autoscaler = autoscaler_of(process);
    autoscaler->started = autoscaler->idle_since = process_now(process);
    autoscaler->last_scale_up = autoscaler->last_scale_down = autoscaler->last_failure =
        autoscaler->started - COOLDOWN_BACKDATING;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++)
        autoscaler->groups[pool].listed =
            belongs_on_command_line(process, cached_pool(process, pool));
    relist(process->sim, &autoscaler->relist);
}

static const Program program = {
    .id = PROCESS_AUTOSCALER,
    .watched = KIND_BIT(KIND_POOL) | KIND_BIT(KIND_MACHINESET) | KIND_BIT(KIND_MACHINE) |
               KIND_BIT(KIND_NODE) | KIND_BIT(KIND_WORKLOAD) | KIND_BIT(KIND_POD),
    .informers = {[CLUSTER_TARGET] = CORE_INFORMERS},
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
