// Populates the world, and passes each change in the API to the parts that answer to it.
#include "model/world/world.h"

#include "model/world/parts.h"

void world_leave(World *world) {
    while (world->depth == 1 && (world->room_grew || world->unsettled.count > 0)) {
        scheduler_bind_waiting(world);
        workloads_settle(world);
    }
    world->depth--;
}

static void node_changed(World *world, Name name, const Node *before, const Node *after) {
    scheduler_review_node(world, name);
    kubelet_node_changed(world, before, after);
    pods_node_changed(world, before, after);
    workloads_node_changed(world, before, after);
    if (after != NULL && (before == NULL || before->shape != after->shape ||
                          node_taints(before) != node_taints(after)))
        scheduler_ease(world, name);
    if (world->populating) {
        taint_eviction_review(world, name);
        return;
    }
    lifecycle_node_changed(world, before, after);
    agent_review(world, name);
}

static void pod_changed(World *world, const Pod *before, const Pod *after) {
    const Pod *pod = after != NULL ? after : before;
    if (after == NULL)
        alarm_cancel(world, ALARM_POD, pod->meta.name);
    if ((before != NULL && pod_is_bound(before)) != (after != NULL && pod_is_bound(after))) {
        scheduler_review_node(world, pod->spec.node);
        if (after == NULL)
            scheduler_ease(world, pod->spec.node);
        else if (table_has(&world->evicting, pod->spec.node))
            taint_eviction_review(world, pod->spec.node);
    }
    workloads_pod_changed(world, before, after);
    if (pod->spec.volume != 0)
        volumes_pod_changed(world, before, after);
}

static void changed(Reactor *reactor, const Change *change) {
    World *world = CONTAINER_OF(reactor, World, reactor);
    if (world->production && (change->kind == KIND_POOL || change->kind == KIND_MACHINESET ||
                              change->kind == KIND_MACHINE))
        garbage_changed(world, change);
    if (change->kind != KIND_NODE && change->kind != KIND_POD && change->kind != KIND_VM)
        return;
    world_enter(world);
    if (change->kind == KIND_NODE)
        node_changed(world, change->name, as_node(change->before), as_node(change->after));
    else if (change->kind == KIND_POD)
        pod_changed(world, as_pod(change->before), as_pod(change->after));
    else
        cloud_vm_changed(world, as_vm(change->before), as_vm(change->after));
    world_leave(world);
}

static ApiError evict(Reactor *reactor, Actor actor, const Pod *pod) {
    World *world = CONTAINER_OF(reactor, World, reactor);
    world_enter(world);
    ApiError result = budget_evict(world, actor, pod);
    world_leave(world);
    return result;
}

static ApiError detach(Reactor *reactor, Actor actor, const Volume *volume) {
    return volume_force_detach(CONTAINER_OF(reactor, World, reactor), actor, volume);
}

void world_scale_controller_manager(World *world, bool up) {
    bool restarts = up && world->controller_manager_down;
    world->controller_manager_down = !up;
    if (!restarts)
        return;
    world_enter(world);
    lifecycle_restart(world);
    taint_eviction_restart(world);
    workloads_restart(world);
    alarms_resume(world);
    world_leave(world);
}

static void populate_pool(World *world, uint32_t pool) {
    const PoolSpec *spec = &world->spec->pools[pool];
    world->pools[pool].vm_quota = spec->vm_quota;
    for (uint32_t number = 1; !spec->absent && number <= (uint32_t)spec->replicas; number++) {
        Name name = {pool, number};
        Stamp created = world_initial_creation(spec->replicas, number);
        Vm vm = {.meta = {.name = name, .kind = KIND_VM, .created = created}, .spec.pool = pool};
        if (spec->manager == MANAGER_MCM)
            api_put(world->api, ACTOR_WORLD, &vm.meta);
        kubelet_register(world, name, created);
    }
}

World *world_new(Api *api, const Policy *policy) {
    Arena *arena = &api->sim->arena;
    World *world = arena_alloc_raw(arena, sizeof *world);
    *world = (World){.reactor = {changed, evict, detach},
                     .api = api,
                     .sim = api->sim,
                     .arena = arena,
                     .truth = &api->truth,
                     .spec = api->spec,
                     .policy = policy,
                     .seed = api->sim->rng.state,
                     .production = api->spec->world.production,
                     .populating = true,
                     .pools = ARENA_ARRAY(arena, PoolState, api->spec->pool_count),
                     .silences = TABLE_OF(SilentKubelet),
                     .evicting = TABLE_OF(Time),
                     .vacancies = TABLE_OF(Vacancy)};
    scheduler_init(world);
    lifecycle_init(world);
    alarms_init(world);
    volumes_init(world);
    workloads_init(world);
    api->reactor = &world->reactor;
    world_enter(world);
    for (uint32_t pool = 0; pool < api->spec->pool_count; pool++)
        populate_pool(world, pool);
    workloads_place(world);
    world_leave(world);
    world->populating = false;
    return world;
}
