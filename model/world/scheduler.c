// The scheduler's books: the nodes that have room, and the pods that wait. A pod binds at once.
//
// A workload's pods differ only by their volume's zone, so the queue holds workloads. It is walked
// only when something has changed that might let a pod in, which is then tried only there.
#include "model/world/parts.h"

void scheduler_init(World *world) {
    const ClusterSpec *spec = world->spec;
    Taints known = 0;
    world->tolerable = spec->soft_taints;
    world->lowest_priority = INT32_MAX;
    world->highest_priority = INT32_MIN;
    list_init(&world->waiting);
    for (uint32_t workload = 0; workload < spec->workload_count; workload++) {
        const PodShape *pod = &spec->workloads[workload].pod;
        if (pod->daemon_set)
            continue;
        world->lowest_priority = LESSER(world->lowest_priority, pod->priority);
        world->highest_priority = GREATER(world->highest_priority, pod->priority);
        if (pod->toleration_count == 0)
            continue;
        for (Taint taint = 0; taint < TAINT_CAPACITY && spec->taint_keys[taint] != NULL; taint++)
            known |= TAINT_BIT(taint);
        world->tolerable |= known & ~pod_untolerated(spec, pod, known);
    }
}

static bool is_like(const VacancyGroup *group, const NodeInfo *node) {
    return group->like.shape == node->shape && group->like.taints == node->taints;
}

static VacancyGroup *group_of(World *world, const NodeInfo *node) {
    VacancyGroup **place = &world->pools[node->name.owner].groups;
    while (*place != NULL && !is_like(*place, node))
        place = &(*place)->next;
    if (*place == NULL) {
        *place = ARENA_NEW(world->arena, VacancyGroup);
        (*place)->like = (NodeInfo){
            .shape = node->shape, .name = name_of_owner(node->name), .taints = node->taints};
    }
    return *place;
}

// Returns false if the node can take no pod.
static bool describe(World *world, Name name, const Vacancy *listed, Vacancy *vacancy) {
    const Node *node = store_node(world->truth, name);
    if (node == NULL || (node_taints(node) & ~world->tolerable) != 0)
        return false;
    const NodeLoad *load = store_node_load(world->truth, name);
    NodeInfo info = node_info(node, load);
    *vacancy =
        (Vacancy){.group = listed != NULL && is_like(listed->group, &info) ? listed->group
                                                                           : group_of(world, &info),
                  .load = load,
                  .free = node_room(&info),
                  .rank = scoring_rank(world, node->shape, load),
                  .number = name.number};
    return info.pods < node->shape->max_pods;
}

static void note_more_room(World *world, uint32_t pool, Resources room) {
    world->room_grew = true;
    if (list_is_empty(&world->waiting))
        return;
    series_mark(&world->roomier, world->arena, pool, true);
    world->most_gained = resources_max(world->most_gained, room);
}

void scheduler_review_node(World *world, Name name) {
    Vacancy *listed = table_find(&world->vacancies, name);
    Vacancy fresh;
    if (!describe(world, name, listed, &fresh)) {
        if (listed != NULL) {
            vacancy_remove(&listed->group->vacancies, listed);
            table_remove(&world->vacancies, world->arena, name);
            world->open_nodes--;
        }
        return;
    }
    if (listed == NULL) {
        listed = table_ensure(&world->vacancies, world->arena, name);
        world->open_nodes++;
        note_more_room(world, name.owner, fresh.free);
    } else if (fresh.group != listed->group || fresh.rank != listed->rank ||
               !resources_equal(fresh.free, listed->free)) {
        vacancy_remove(&listed->group->vacancies, listed);
        if (fresh.group != listed->group || !resources_cover(listed->free, fresh.free))
            note_more_room(world, name.owner, fresh.free);
    } else {
        listed->load = fresh.load;
        return;
    }
    *listed = fresh;
    vacancy_add(&listed->group->vacancies, listed);
}

static WorkloadState *waiter(Link *link) {
    return CONTAINER_OF(link, WorkloadState, waiting);
}

// PrioritySort
static bool goes_before(const WorkloadState *a, const WorkloadState *b) {
    return a->priority != b->priority ? a->priority > b->priority
                                      : a->waiting_since < b->waiting_since;
}

// Moves a workload to its place in the queue. One that is there already never moves forward.
void scheduler_review_queue(World *world, uint32_t workload) {
    WorkloadState *state = &world->workloads[workload];
    Link *head = &world->waiting;
    Link *behind = link_is_listed(&state->waiting) ? state->waiting.next : head;
    if (link_is_listed(&state->waiting))
        link_remove(&state->waiting);
    if (state->unscheduled.count == 0) {
        state->refused = state->preempted_in_vain = 0;
        return;
    }
    Name oldest = {workload, series_next(&state->unscheduled, 0)};
    state->waiting_since = store_pod(world->truth, oldest)->meta.version;
    if (behind == head || goes_before(waiter(behind), state))
        for (behind = head;
             behind->previous != head && goes_before(state, waiter(behind->previous));)
            behind = behind->previous;
    list_append(behind, &state->waiting);
}

// A node that is full may still be one to preempt on.
void scheduler_ease(World *world, Name node) {
    if (!has_priorities(world) || list_is_empty(&world->waiting))
        return;
    table_mark(&world->eased, world->arena, node, true);
    world->room_grew = true;
}

void scheduler_retry(World *world, uint32_t workload) {
    world->workloads[workload].refused = world->workloads[workload].preempted_in_vain = 0;
    world->room_grew = true;
}

// Binds the oldest of a workload's pods that has a place.
static bool bind_one(World *world, uint32_t workload) {
    const PodShape *shape = &world->spec->workloads[workload].pod;
    if ((world->workloads[workload].refused & ZONE_BIT(NO_ZONE)) != 0 &&
        !resources_cover(world->most_gained, shape->requests) && !may_preempt(world, shape))
        return false;
    Zones refused = 0; // by the zone of the pod's volume
    FOR_EACH_NUMBER (number, &world->workloads[workload].unscheduled) {
        const Pod *pod = store_pod(world->truth, (Name){workload, number});
        if ((refused & ZONE_BIT(pod->spec.volume_zone)) != 0)
            continue;
        Name node = scoring_choose(world, pod);
        if (node.number != 0) {
            pod_bind(world, pod->meta.name, node, 0);
            return true;
        }
        if (may_preempt(world, pod->spec.shape) && preempt_for(world, pod))
            return true;
        refused |= ZONE_BIT(pod->spec.volume_zone);
        if (pod->spec.volume_zone == NO_ZONE)
            break;
    }
    // A spread constraint may open a zone in which nothing has changed.
    if (shape->zone_spread.strictness != REQUIRED)
        world->workloads[workload].refused = refused;
    return false;
}

void scheduler_bind_waiting(World *world) {
    if (!world->room_grew)
        return;
    Link *refused = &world->waiting; // the last workload that fits nowhere
    while (refused->next != &world->waiting && (world->open_nodes > 0 || has_priorities(world)))
        if (!bind_one(world, (uint32_t)(waiter(refused->next) - world->workloads)))
            refused = refused->next;
    world->room_grew = false;
    world->most_gained = (Resources){0, 0};
    table_clear(&world->eased, world->arena);
    FOR_EACH_NUMBER (pool, &world->roomier)
        series_remove(&world->roomier, world->arena, pool);
}
