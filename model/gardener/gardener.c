#include "model/gardener/gardener.h"

#include "model/gardener/worker.h"

typedef struct {
    Shoot shoot;
    Watchdog watchdog;
    WorkerController worker;
} Gardener;

// NULL where there is none.
static Gardener *gardener_of(const Api *api) {
    Process *worker = api->processes[PROCESS_WORKER];
    return worker != NULL ? CONTAINER_OF(worker, Gardener, worker.process) : NULL;
}

void gardener_launch(Api *api, const Policy *policy, World *world) {
    if (policy->defaults != DEFAULTS_GARDENER || api->processes[PROCESS_MCM] == NULL)
        return;
    Arena *arena = &api->sim->arena;
    Gardener *gardener = ARENA_NEW(arena, Gardener);
    gardener->shoot = (Shoot){
        .api = api, .world = world, .pools = ARENA_ARRAY(arena, WantedPool, api->spec->pool_count)};
    watchdog_launch(&gardener->watchdog, &gardener->shoot, policy);
    worker_launch(&gardener->worker, &gardener->watchdog, policy);
}

bool gardener_reconcile(Api *api) {
    Gardener *gardener = gardener_of(api);
    if (gardener != NULL)
        worker_request_reconcile(&gardener->worker);
    return gardener != NULL;
}

bool gardener_hibernate(Api *api, bool enabled) {
    Gardener *gardener = gardener_of(api);
    if (gardener == NULL || gardener->shoot.hibernation == enabled)
        return false;
    gardener->shoot.hibernation = enabled;
    gardener->shoot.prober_stopped = true;
    return gardener_reconcile(api);
}

bool gardener_remove_pool(Api *api, uint32_t pool) {
    Gardener *gardener = gardener_of(api);
    if (gardener == NULL || gardener->shoot.pools[pool].removed ||
        store_pool(&api->truth, (Name){pool, 0}) == NULL)
        return false;
    PoolLimits none = shoot_limits(&gardener->shoot, pool);
    none.max = UNSET;
    gardener->shoot.pools[pool].removed = true;
    gardener_set_limits(api, pool, none);
    return true;
}

PoolLimits gardener_wanted_limits(Api *api, uint32_t pool) {
    const Gardener *gardener = gardener_of(api);
    return gardener != NULL ? shoot_limits(&gardener->shoot, pool) : api_pool_limits(api, pool);
}

void gardener_set_limits(Api *api, uint32_t pool, PoolLimits limits) {
    Gardener *gardener = gardener_of(api);
    if (gardener != NULL) {
        gardener->shoot.pools[pool].limits = limits;
        gardener->shoot.pools[pool].has_limits = true;
        gardener_reconcile(api);
        return;
    }
    Process *autoscaler = api->processes[PROCESS_AUTOSCALER];
    if (autoscaler != NULL && !pool_bounds_equal(limits, api_pool_limits(api, pool)))
        process_kill(autoscaler, 0);
    api_set_pool_limits(api, pool, limits);
}
