// The workload controllers: each keeps its number of pods, or one on every node, and its status.
#include "model/world/parts.h"
#include "model/world/world.h"

static void unsettle(World *world, uint32_t workload) {
    series_mark(&world->unsettled, world->arena, workload, true);
}

static void bound_pools(WorkloadState *state, const bool *allowed, uint32_t end) {
    while (allowed != NULL && end > 0 && !allowed[end - 1])
        end--;
    while (allowed != NULL && state->first_pool < end && !allowed[state->first_pool])
        state->first_pool++;
    state->pool_count = end - state->first_pool;
}

void workloads_init(World *world) {
    world->workloads = ARENA_ARRAY(world->arena, WorkloadState, world->spec->workload_count);
    for (uint32_t workload = 0; workload < world->spec->workload_count; workload++) {
        const WorkloadSpec *spec = &world->spec->workloads[workload];
        series_mark(&world->daemon_sets, world->arena, workload, spec->pod.daemon_set);
        world->workloads[workload].replicas = spec->pod.daemon_set ? 0 : spec->replicas;
        world->workloads[workload].priority = spec->pod.priority;
        bound_pools(&world->workloads[workload], spec->pod.pools, world->spec->pool_count);
        unsettle(world, workload);
    }
}

static void create_on(World *world, uint32_t workload, Name node) {
    Pod pod = pod_prepare(world, workload);
    pod_create(world, &pod, node);
}

void workloads_place(World *world) {
    for (uint32_t workload = 0; workload < world->spec->workload_count; workload++) {
        const WorkloadSpec *spec = &world->spec->workloads[workload];
        for (size_t i = 0; i < spec->placement_count; i++) {
            Placement placement = spec->placements[i];
            for (; placement.pods > 0 && store_node(world->truth, placement.node) != NULL;
                 placement.pods--)
                create_on(world, workload, placement.node);
        }
    }
}

static bool covers(const World *world, uint32_t daemon_set, const Node *node) {
    if (node == NULL)
        return false;
    NodeInfo info = node_info(node, &(NodeLoad){0});
    return daemon_set_covers(world->spec, &world->spec->workloads[daemon_set].pod, &info);
}

static void ensure_daemon_pod(World *world, uint32_t workload, Name node) {
    if (!world->controller_manager_down &&
        covers(world, workload, store_node(world->truth, node)) &&
        node_load_count(store_node_load(world->truth, node), workload) == 0)
        create_on(world, workload, node);
}

static bool is_active(const Pod *pod) {
    return pod != NULL && pod->meta.deleted == NO_STAMP;
}

void workloads_pod_changed(World *world, const Pod *before, const Pod *after) {
    const Pod *pod = after != NULL ? after : before;
    Name name = pod->meta.name;
    WorkloadState *state = &world->workloads[name.owner];
    bool unscheduled = after != NULL && !pod_is_bound(after);
    state->ready +=
        (after != NULL && after->status.ready) - (before != NULL && before->status.ready);
    state->failing += pod->status.failing * (is_active(after) - is_active(before));
    series_mark(&state->active, world->arena, name.number, is_active(after));
    if (series_has(&state->unscheduled, name.number) != unscheduled) {
        series_mark(&state->unscheduled, world->arena, name.number, unscheduled);
        scheduler_review_queue(world, name.owner);
    }
    if (state->unscheduled.count > 0 && pod_is_bound(pod) && pod_minds_siblings(pod->spec.shape) &&
        (is_active(before) != is_active(after) || after == NULL))
        scheduler_retry(world, name.owner);
    unsettle(world, name.owner);
    if (after == NULL && pod->spec.shape->daemon_set)
        ensure_daemon_pod(world, name.owner, before->spec.node);
}

// A zone that has lost its last node no longer counts as the emptiest.
static void retry_spreads(World *world) {
    FOR_EACH_LINK (link, &world->waiting) {
        uint32_t workload =
            (uint32_t)(CONTAINER_OF(link, WorkloadState, waiting) - world->workloads);
        if (world->spec->workloads[workload].pod.zone_spread.strictness == REQUIRED)
            scheduler_retry(world, workload);
    }
}

void workloads_node_changed(World *world, const Node *before, const Node *after) {
    if (before != NULL && (after == NULL || after->shape != before->shape))
        retry_spreads(world);
    if (before != NULL && after != NULL && before->shape == after->shape &&
        (before->spec.taints ^ after->spec.taints) >> TAINT_FIRST_CUSTOM == 0)
        return;
    FOR_EACH_NUMBER (workload, &world->daemon_sets) {
        int32_t more = covers(world, workload, after) - covers(world, workload, before);
        if (more == 0)
            continue;
        world->workloads[workload].replicas += more;
        unsettle(world, workload);
        if (after != NULL)
            ensure_daemon_pod(world, workload, after->meta.name);
    }
}

// A StatefulSet's pod keeps its name, so its successor must wait until it is gone.
static void replenish(World *world, uint32_t workload) {
    const WorkloadState *state = &world->workloads[workload];
    bool stateful = world->spec->workloads[workload].stateful;
    while (world->sim->status == SIM_OK &&
           (int32_t)(stateful ? store_owned(world->truth, KIND_POD, workload) : &state->active)
                   ->count < state->replicas) {
        Pod pod = pod_prepare(world, workload);
        bool hopeless = state->unscheduled.count > 0 && pod.spec.volume == 0;
        pod_create(world, &pod, hopeless ? NO_NODE : scoring_choose(world, &pod));
        world->room_grew |= !pod_is_bound(&pod) && may_preempt(world, pod.spec.shape);
    }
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

static void settle(World *world, uint32_t workload) {
    if (!series_has(&world->daemon_sets, workload) && !world->controller_manager_down) {
        scale_in(world, workload);
        replenish(world, workload);
    }
    publish(world, workload);
    series_remove(&world->unsettled, world->arena, workload);
}

void workloads_settle(World *world) {
    // In a settled cluster, no pod has taken the place of a more important one.
    for (int64_t level = world->highest_priority;
         world->populating && level > world->lowest_priority;) {
        int64_t next = world->lowest_priority;
        FOR_EACH_NUMBER (workload, &world->unsettled) {
            int32_t priority = world->workloads[workload].priority;
            if (priority >= level)
                settle(world, workload);
            else
                next = GREATER(next, priority);
        }
        level = next;
    }
    FOR_EACH_NUMBER (workload, &world->unsettled)
        settle(world, workload);
}

void workloads_restart(World *world) {
    for (uint32_t workload = 0; workload < world->spec->workload_count; workload++)
        unsettle(world, workload);
    FOR_EACH_NUMBER (workload, &world->daemon_sets)
        FOR_EACH_NAME (node, &world->truth->objects[KIND_NODE])
            ensure_daemon_pod(world, workload, node);
}

bool world_scale_workload(World *world, uint32_t workload, int32_t replicas) {
    if (series_has(&world->daemon_sets, workload))
        return false;
    world_enter(world);
    world->workloads[workload].replicas = replicas;
    unsettle(world, workload);
    world_leave(world);
    return true;
}
