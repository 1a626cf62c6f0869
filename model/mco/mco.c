#include "model/mco/mco.h"

#include "model/mco/controller.h"
#include "model/mco/daemon.h"

enum { DRAIN_WORKERS = 5, POOL_WORKERS = 2, MAX_RETRIES = 15, CLIENT_QPS = 5, CLIENT_BURST = 10 };

static QueueOptions queue_options(Actor actor, Kind kind, Reconcile reconcile, int32_t workers) {
    return (QueueOptions){.actor = actor,
                          .kind = kind,
                          .reconcile = reconcile,
                          .workers = workers,
                          .max_retries = MAX_RETRIES,
                          .after_retries = MINUTE};
}

static void start(Process *process) {
    Controller *controller = controller_of(process);
    Arena *arena = &process->sim->arena;
    queue_init(&controller->drains, process,
               queue_options(ACTOR_DRAIN, KIND_NODE, drain_sync_node, DRAIN_WORKERS));
    queue_init(&controller->pools, process,
               queue_options(ACTOR_CONFIG_POOL, KIND_POOL, pool_sync, POOL_WORKERS));
    table_clear(&controller->ongoing_drains, arena);
    pool_forget_nodes(controller);
    controller->core_limiter = controller->apps_limiter = controller->policy_limiter =
        controller->config_limiter = controller->pool_limiter =
            rate_limiter(CLIENT_QPS, CLIENT_BURST);
    process->limiter_for[KIND_NODE] = process->limiter_for[KIND_POD] = &controller->core_limiter;
    process->limiter_for[KIND_WORKLOAD] = &controller->apps_limiter;
    process->eviction_limiter = &controller->policy_limiter;
}

static void handle(Process *process, const Object *before, const Object *after) {
    const Object *object = after != NULL ? after : before;
    Controller *controller = controller_of(process);
    if (is_managed_by_mcm(process->spec, object->name))
        return;
    if (object->kind == KIND_POOL) {
        pool_handle_pool(controller, as_pool(before), as_pool(after));
    } else {
        drain_handle_node(controller, as_node(before), as_node(after));
        pool_handle_node(controller, as_node(before), as_node(after));
    }
}

void mco_launch(Api *api, const Policy *policy, World *world) {
    static const Program program = {.id = PROCESS_MCO,
                                    .watched = KIND_BIT(KIND_POOL) | KIND_BIT(KIND_NODE),
                                    .start = start,
                                    .handle = handle};
    Controller *controller = ARENA_NEW(&api->sim->arena, Controller);
    controller->ongoing_drains = TABLE_OF(Time);
    controller->indexes = ARENA_ARRAY(&api->sim->arena, PoolIndex, api->spec->pool_count);
    process_launch(&controller->process, api, policy, &program);
    daemons_launch(api, policy, world);
}
