// The scheduler: a pod goes at once to the open node with room and the fewest pods, or else waits.
//
// A workload's pods are alike, so if its oldest waiting pod fits nowhere, none of them does. The
// queue therefore holds workloads, and is walked only when some node has gained room.
#include "model/world/parts.h"

enum { SOFT_TAINT_RANK = 1 << 24 }; // one such taint outweighs any number of pods

static int64_t left_of(int64_t capacity, int64_t requested) {
    return capacity == 0 ? INT64_MAX : GREATER(capacity - requested, 0);
}

static bool is_open(const World *world, const Node *node) {
    return node != NULL && node_is_ready(node) && node_is_open(world->spec, node);
}

// Returns false if the node can take no pod.
static bool describe(const World *world, Name name, Vacancy *vacancy) {
    const Node *node = store_node(world->truth, name);
    if (!is_open(world, node))
        return false;
    const PoolSpec *pool = &world->spec->pools[name.owner];
    const NodeLoad *load = store_node_load(world->truth, name);
    int32_t soft_taints =
        world->spec->world.soft_taints ? __builtin_popcountll(node->spec.taints) : 0;
    *vacancy = (Vacancy){.free = {left_of(pool->capacity.millicores, load->requests.millicores),
                                  left_of(pool->capacity.bytes, load->requests.bytes)},
                         .rank = (uint32_t)(load->workload_pods + soft_taints * SOFT_TAINT_RANK),
                         .number = name.number};
    return (int64_t)load->count < pool->pods_per_node;
}

void scheduler_review_node(World *world, Name node) {
    Vacancy **root = &world->pools[node.owner].vacancies;
    Vacancy *listed = table_find(&world->vacancies, node);
    Vacancy fresh;
    if (!describe(world, node, &fresh)) {
        if (listed != NULL) {
            vacancy_remove(root, listed);
            table_remove(&world->vacancies, world->arena, node);
            world->open_nodes--;
        }
        return;
    }
    if (listed == NULL) {
        listed = table_ensure(&world->vacancies, world->arena, node);
        world->open_nodes++;
        world->room_grew = true;
    } else if (fresh.rank != listed->rank || fresh.free.millicores != listed->free.millicores ||
               fresh.free.bytes != listed->free.bytes) {
        vacancy_remove(root, listed);
        world->room_grew |= fresh.free.millicores > listed->free.millicores ||
                            fresh.free.bytes > listed->free.bytes;
    } else {
        return;
    }
    *listed = fresh;
    vacancy_add(root, listed);
}

Name scheduler_choose(const World *world, uint32_t workload) {
    const WorkloadSpec *spec = &world->spec->workloads[workload];
    Name best = NO_NODE;
    uint32_t best_rank = UINT32_MAX;
    for (uint32_t pool = 0; pool < world->spec->pool_count; pool++) {
        const Vacancy *all = world->pools[pool].vacancies;
        if (all == NULL || !workload_may_run_in(spec, pool) || all->least_rank >= best_rank)
            continue;
        const Vacancy *found = vacancy_find(all, spec->requests);
        if (found != NULL && found->rank < best_rank) {
            best = (Name){pool, found->number};
            best_rank = found->rank;
        }
    }
    return best;
}

static WorkloadState *waiter(Link *link) {
    return CONTAINER_OF(link, WorkloadState, waiting);
}

// Moves a workload to its place in the queue, which is never further forward.
void scheduler_review_queue(World *world, uint32_t workload) {
    WorkloadState *state = &world->workloads[workload];
    Link *head = &world->waiting;
    Link *behind = link_is_listed(&state->waiting) ? state->waiting.next : head;
    if (link_is_listed(&state->waiting))
        link_remove(&state->waiting);
    if (state->unscheduled.count == 0)
        return;
    Name oldest = {workload, series_next(&state->unscheduled, 0)};
    state->waiting_since = store_pod(world->truth, oldest)->meta.version;
    if (behind != head && waiter(behind)->waiting_since < state->waiting_since)
        for (behind = head; waiter(behind->previous)->waiting_since > state->waiting_since;)
            behind = behind->previous;
    list_append(behind, &state->waiting);
}

void scheduler_bind_waiting(World *world) {
    if (!world->room_grew)
        return;
    Link *refused = &world->waiting; // the last workload that fits nowhere
    while (refused->next != &world->waiting && world->open_nodes > 0) {
        const WorkloadState *state = waiter(refused->next);
        uint32_t workload = (uint32_t)(state - world->workloads);
        Name node = scheduler_choose(world, workload);
        if (node.number == 0)
            refused = refused->next;
        else
            pod_bind(world, (Name){workload, series_next(&state->unscheduled, 0)}, node);
    }
    world->room_grew = false;
}
