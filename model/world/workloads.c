// The workload controllers: each keeps its number of pods, or one on every node, and its status.
#include "model/world/parts.h"

static void unsettle(World *world, uint32_t workload) {
    series_mark(&world->unsettled, world->arena, workload, true);
}

void workloads_init(World *world) {
    world->workloads = ARENA_ARRAY(world->arena, WorkloadState, world->spec->workload_count);
    for (uint32_t workload = 0; workload < world->spec->workload_count; workload++) {
        const WorkloadSpec *spec = &world->spec->workloads[workload];
        series_mark(&world->daemon_sets, world->arena, workload, spec->daemon_set);
        world->workloads[workload].replicas = spec->daemon_set ? 0 : spec->replicas;
        unsettle(world, workload);
    }
}

void workloads_pod_changed(World *world, const Pod *before, const Pod *after) {
    Name name = (after != NULL ? after : before)->meta.name;
    WorkloadState *state = &world->workloads[name.owner];
    bool unscheduled = after != NULL && !pod_is_bound(after);
    state->ready +=
        (after != NULL && after->status.ready) - (before != NULL && before->status.ready);
    series_mark(&state->active, world->arena, name.number,
                after != NULL && after->meta.deleted == NO_STAMP);
    if (series_has(&state->unscheduled, name.number) != unscheduled) {
        series_mark(&state->unscheduled, world->arena, name.number, unscheduled);
        scheduler_review_queue(world, name.owner);
    }
    unsettle(world, name.owner);
    if (after == NULL && series_has(&world->daemon_sets, name.owner) &&
        store_node(world->truth, before->spec.node) != NULL)
        pod_create(world, name.owner, before->spec.node);
}

void workloads_follow_node(World *world, Name node, bool added) {
    FOR_EACH_NUMBER (workload, &world->daemon_sets) {
        if (!workload_may_run_in(&world->spec->workloads[workload], node.owner))
            continue;
        world->workloads[workload].replicas += added ? 1 : -1;
        unsettle(world, workload);
        if (added)
            pod_create(world, workload, node);
    }
}

// Terminates the newest of `pods` while the workload has too many.
static void shed(World *world, uint32_t workload, const Series *pods) {
    const WorkloadState *state = &world->workloads[workload];
    for (uint32_t page = pods->page_count; page > 0 && pods->count > 0;) {
        uint64_t members = series_word(pods, page - 1);
        if ((int32_t)state->active.count <= state->replicas)
            return;
        if (members == 0)
            page--;
        else
            pod_terminate(
                world, ACTOR_WORLD,
                (Name){workload, page * PAGE_ITEMS - 1 - (uint32_t)__builtin_clzll(members)});
    }
}

static void replenish(World *world, uint32_t workload) {
    const WorkloadState *state = &world->workloads[workload];
    while ((int32_t)state->active.count < state->replicas && world->sim->status == SIM_OK)
        pod_create(world, workload,
                   state->unscheduled.count > 0 ? NO_NODE : scheduler_choose(world, workload));
}

static void publish(World *world, uint32_t index) {
    const WorkloadState *state = &world->workloads[index];
    const Workload *stored = store_workload(world->truth, (Name){index, 0});
    Workload workload = {.meta = {.name = {index, 0}, .kind = KIND_WORKLOAD}};
    if (stored != NULL)
        workload.meta = stored->meta;
    workload.spec.replicas = state->replicas;
    workload.status.ready = state->ready;
    workload.status.pending = (int32_t)state->unscheduled.count;
    workload.status.budget = budget_to_publish(world, index);
    api_put(world->api, ACTOR_WORLD, &workload.meta);
}

void workloads_settle(World *world) {
    FOR_EACH_NUMBER (workload, &world->unsettled) {
        if (!series_has(&world->daemon_sets, workload))
            replenish(world, workload);
        publish(world, workload);
        series_remove(&world->unsettled, world->arena, workload);
    }
}

bool world_scale_workload(World *world, uint32_t workload, int32_t replicas) {
    if (series_has(&world->daemon_sets, workload))
        return false;
    WorkloadState *state = &world->workloads[workload];
    world_enter(world);
    state->replicas = replicas;
    shed(world, workload, &state->unscheduled);
    shed(world, workload, &state->active);
    unsettle(world, workload);
    world_leave(world);
    return true;
}
