#include "model/gardener/worker.h"

#include "model/gardener/availability.h"

#define GARDENLET_POLL (5 * SECOND) // for the Worker's status

typedef struct {
    Name *items;
    size_t count;
} Listed;

typedef struct {
    Process *process;
    Shoot *shoot;
    bool hibernating, waking;
    bool all_empty; // shootIsAwake: no deployment wanted a machine when they were listed
    Listed wanted, unwanted, machines;
    ApiError error; // of the parallel tasks
} Pass;

static WorkerController *worker_of(Process *process) {
    return CONTAINER_OF(process, WorkerController, process);
}

static ApiError list_deployments(Pass *pass) {
    Process *process = pass->process;
    ApiError error = client_list(process, KIND_POOL, NAME_ANY);
    if (error != API_OK)
        return error;
    pass->wanted.items = SCRATCH_ARRAY(process->sim, Name, process->spec->pool_count);
    pass->unwanted.items = SCRATCH_ARRAY(process->sim, Name, process->spec->pool_count);
    pass->all_empty = true;
    FOR_EACH_OBJECT (Pool, pool, client_answer(process)) {
        Name name = pool->meta.name;
        if (!is_managed_by_mcm(process->spec, name))
            continue;
        Listed *list = pass->shoot->pools[name.owner].removed ? &pass->unwanted : &pass->wanted;
        list->items[list->count++] = name;
        pass->all_empty &= pool->spec.replicas == 0;
    }
    return API_OK;
}

static void patch_force_deletion(AnyObject *live, const AnyObject *wanted) {
    live->machine.labels.force_deletion = true;
}

static void force_deletion_of(void *context, size_t index) {
    Pass *pass = context;
    Machine machine = {.meta = {.name = pass->machines.items[index], .kind = KIND_MACHINE}};
    ApiError error = client_patch(pass->process, &machine, patch_force_deletion);
    if (error != API_OK)
        pass->error = error;
}

// A machine that is made after the list goes without the label, and so is drained as usual.
static ApiError force_deletions(Pass *pass) {
    Process *process = pass->process;
    UPSTREAM(process, "markAllMachinesForcefulDeletion");
    ApiError error = client_list(process, KIND_MACHINE, NAME_ANY);
    if (error != API_OK)
        return error;
    const Store *answer = client_answer(process);
    pass->machines.items = SCRATCH_ARRAY(process->sim, Name, answer->counts[KIND_MACHINE]);
    FOR_EACH_OBJECT (Machine, machine, answer)
        if (!machine->labels.force_deletion)
            pass->machines.items[pass->machines.count++] = machine->meta.name;
    task_each(process->sim, pass->machines.count, force_deletion_of, pass);
    return pass->error;
}

static int32_t wanted_replicas(const Pass *pass, const Pool *pool) {
    uint32_t index = pool->meta.name.owner;
    PoolLimits limits = shoot_limits(pass->shoot, index);
    int32_t replicas = pool->spec.replicas;
    if (pass->hibernating)
        return 0;
    if (limits.max == UNSET)
        return pass->waking && replicas == 0 ? pass->shoot->pools[index].size_before_hibernation
                                             : replicas;
    return pass->all_empty ? limits.min : LESSER(GREATER(replicas, limits.min), limits.max);
}

static void patch_history(AnyObject *live, const AnyObject *wanted) {
    live->pool.spec.keeps_no_history = true;
}

static void patch_replicas(AnyObject *live, const AnyObject *wanted) {
    patch_history(live, wanted);
    live->pool.spec.replicas = wanted->pool.spec.replicas;
}

// The patch has no resource version, so it overwrites what the autoscaler wrote since the read. It
// sets no scaler time, and leaves the deletion list as it is.
static void deploy(void *context, size_t index) {
    Pass *pass = context;
    UPSTREAM(pass->process, "deployMachineDeployment");
    Name name = pass->wanted.items[index];
    Pool pool;
    ApiError error = client_get(pass->process, name, &pool);
    if (error == API_OK && wanted_replicas(pass, &pool) != pool.spec.replicas) {
        if (pass->hibernating)
            pass->shoot->pools[name.owner].size_before_hibernation = pool.spec.replicas;
        pool.spec.replicas = wanted_replicas(pass, &pool);
        error = client_patch(pass->process, &pool, patch_replicas);
    } else if (error == API_OK && !pool.spec.keeps_no_history) {
        error = client_patch(pass->process, &pool, patch_history);
    }
    if (ignore_not_found(error) != API_OK)
        pass->error = error;
}

static bool is_autoscaler_outdated(const Pass *pass) {
    const Shoot *shoot = pass->shoot;
    for (uint32_t index = 0; index < pass->process->spec->pool_count; index++) {
        const Pool *pool = store_pool(client_answer(pass->process), (Name){index, 0});
        if (!pool_bounds_equal(shoot_limits(shoot, index), api_pool_limits(shoot->api, index)) ||
            (pool != NULL && pool->meta.created > worker_of(pass->process)->published_at))
            return true;
    }
    return false;
}

// Pools and their bounds are its arguments, so a change restarts it, and
// until the new pod is ready the old one works by the old ones.
static void deploy_autoscaler(const Pass *pass) {
    MODELS("DeployClusterAutoscaler");
    Process *process = pass->process;
    Shoot *shoot = pass->shoot;
    bool starts = pass->waking && shoot->stopped[PART_AUTOSCALER];
    if (starts || is_autoscaler_outdated(pass))
        task_sleep(process->sim, GARDENLET_POLL + (starts ? 0 : POD_START));
    Process *autoscaler = shoot->api->processes[PROCESS_AUTOSCALER];
    if (starts)
        shoot_scale(shoot, PART_AUTOSCALER, true);
    else if (autoscaler != NULL && is_autoscaler_outdated(pass))
        process_kill(autoscaler, 0);
    for (uint32_t index = 0; index < process->spec->pool_count; index++)
        api_set_pool_limits(shoot->api, index, shoot_limits(shoot, index));
    worker_of(process)->published_at = process_stamp(process);
}

static ApiError await_wanted(const Pass *pass) {
    ApiError error = await_wanted_deployments(pass->process, pass->shoot, pass->hibernating);
    if (error != API_OK && mcm_is_stuck(pass->process)) {
        PROBE(pass->process->sim, "gardener/worker-restarts-stuck-mcm");
        shoot_delete_mcm_pod(pass->shoot);
    }
    return error;
}

static ApiError delete_unwanted(const Pass *pass) {
    UPSTREAM(pass->process, "cleanupMachineDeployments");
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < pass->unwanted.count; i++)
        error = ignore_not_found(client_delete(pass->process, KIND_POOL, pass->unwanted.items[i]));
    if (error != API_OK || pass->shoot->stopped[PART_MCM])
        return error;
    return await_unwanted_deployments(pass->process, pass->shoot);
}

static ApiError reconcile_worker(Pass *pass) {
    UPSTREAM(pass->process, "Reconcile");
    ApiError error = list_deployments(pass);
    if (error == API_OK && pass->hibernating)
        error = force_deletions(pass);
    if (error != API_OK)
        return error;
    task_each(pass->process->sim, pass->wanted.count, deploy, pass);
    if (pass->error != API_OK)
        return pass->error;
    if (!pass->hibernating)
        deploy_autoscaler(pass);
    error = await_wanted(pass);
    return error != API_OK ? error : delete_unwanted(pass);
}

// Only on the way into hibernation and out of it does the gardenlet overrule the watchdog.
static ApiError reconcile_shoot(Process *process, Name key) {
    WorkerController *worker = worker_of(process);
    Shoot *shoot = worker->shoot;
    Pass pass = {.process = process,
                 .shoot = shoot,
                 .hibernating = shoot->hibernation,
                 .waking = !shoot->hibernation && shoot->prober_stopped};
    ApiError error = API_OK;
    if (pass.waking || (pass.hibernating && !shoot->hibernated)) {
        shoot->hibernated = false;
        shoot_scale(shoot, PART_CONTROLLER_MANAGER, true);
        shoot_scale(shoot, PART_MCM, true);
    }
    if (pass.hibernating)
        shoot_scale(shoot, PART_AUTOSCALER, false);
    if (!shoot->hibernated)
        error = reconcile_worker(&pass);
    if (error != API_OK)
        return error;
    if (pass.hibernating) {
        shoot->hibernated = true;
        shoot_scale(shoot, PART_MCM, false);
    } else if (pass.waking && !shoot->hibernation) {
        shoot->prober_stopped = false;
        watchdog_start_prober(worker->watchdog);
    }
    worker->outstanding = queue_is_dirty(&worker->reconciles, key);
    return API_OK;
}

void worker_request_reconcile(WorkerController *worker) {
    worker->outstanding = true;
    if (worker->process.state == PROCESS_RUNNING)
        queue_add(&worker->reconciles, SINGLE_KEY);
}

static void start(Process *process) {
    queue_init(&worker_of(process)->reconciles, process,
               (QueueOptions){.actor = ACTOR_WORKER,
                              .kind = KIND_POOL,
                              .has_single_key = true,
                              .reconcile = reconcile_shoot,
                              .workers = 1,
                              .max_retries = INT32_MAX});
}

static void run(Process *process) {
    if (worker_of(process)->outstanding)
        worker_request_reconcile(worker_of(process));
}

void worker_launch(WorkerController *worker, Watchdog *watchdog, const Policy *policy) {
    static const Program program = {PROCESS_WORKER, .start = start, .run = run};
    worker->shoot = watchdog->shoot;
    worker->watchdog = watchdog;
    worker->published_at = STAMP_AT_START - 1;
    process_launch(&worker->process, worker->shoot->api, policy, &program);
}
