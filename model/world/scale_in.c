// Which pods a workload gives up when it has too many.
#include <stdlib.h>

#include "model/world/parts.h"

// The greatest go first.
typedef struct {
    uint64_t dispensability;
    uint32_t number;
} Victim;

static int compare_victims(const void *first, const void *second) {
    const Victim *a = first, *b = second;
    if (a->dispensability != b->dispensability)
        return a->dispensability < b->dispensability ? 1 : -1;
    return a->number < b->number ? 1 : -1;
}

// ActivePodsWithRanks.Less, whose ranks are not counted again as pods go. A StatefulSet goes by its
// ordinals, for which volumes stand.
static uint64_t dispensability(const World *world, const Pod *pod, const Table *crowds) {
    if (world->spec->workloads[pod->meta.name.owner].stateful)
        return pod->spec.volume;
    if (!pod_is_bound(pod))
        return UINT64_MAX;
    uint64_t health = (uint64_t)!pod->status.running + !pod->status.ready;
    return health << 32 | *(const uint32_t *)table_find(crowds, pod->spec.node);
}

static void shed_ranked(World *world, uint32_t workload, uint32_t surplus) {
    const Series *active = &world->workloads[workload].active;
    Table crowds = TABLE_OF(uint32_t);
    Victim *victims = arena_alloc_raw(world->arena, active->count * sizeof(Victim));
    size_t count = 0;
    FOR_EACH_NUMBER (number, active) {
        Name node = store_pod(world->truth, (Name){workload, number})->spec.node;
        ++*(uint32_t *)table_ensure(&crowds, world->arena, node);
    }
    FOR_EACH_NUMBER (number, active) {
        const Pod *pod = store_pod(world->truth, (Name){workload, number});
        victims[count++] = (Victim){dispensability(world, pod, &crowds), number};
    }
    qsort(victims, count, sizeof *victims, compare_victims); // no two are equal
    for (uint32_t i = 0; i < surplus; i++)
        pod_terminate(world, ACTOR_WORLD, (Name){workload, victims[i].number});
    arena_free(world->arena, victims, count * sizeof(Victim));
    table_clear(&crowds, world->arena);
}

// Terminates the newest of `pods` while the workload has too many.
static void shed_newest(World *world, uint32_t workload, const Series *pods) {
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

void scale_in(World *world, uint32_t workload) {
    const WorkloadState *state = &world->workloads[workload];
    int32_t surplus = (int32_t)state->active.count - state->replicas;
    if (surplus <= 0)
        return;
    if (world->production || world->spec->workloads[workload].stateful) {
        shed_ranked(world, workload, (uint32_t)surplus);
    } else {
        shed_newest(world, workload, &state->unscheduled);
        shed_newest(world, workload, &state->active);
    }
}
