#include "model/objects/store.h"

#include <string.h>

#include "sim/rng.h"

static void add_failure(MachineCounts *counts, const Machine *machine, int32_t sign) {
    const MachineStatus *status = &machine->status;
    uint64_t failure = (uint64_t)machine->meta.name.number << 32 | status->operation_at;
    counts->failed_digest +=
        (uint32_t)sign * (uint32_t)rng_mix(rng_mix(failure) + status->operation.next);
}

void machine_counts_add(MachineCounts *counts, const Machine *machine, int32_t sign) {
    Phase phase = machine->status.phase;
    bool preserved = machine_is_preserved(machine);
    counts->total += sign;
    counts->in_phase[phase] += sign;
    counts->deleting += sign * (machine->meta.deleted != NO_STAMP);
    counts->marked += sign * (machine->annotations.priority == PRIORITY_DELETE_FIRST ||
                              machine->annotations.trigger_deletion);
    counts->auto_preserved += sign * (machine->annotations.preserve == PRESERVE_AUTO);
    counts->update_successful += sign * machine->labels.update_successful;
    counts->unsettled += sign * machine_is_unsettled(machine);
    if (phase == PHASE_FAILED && preserved)
        counts->preserved_failed += sign;
    else if (machine->status.operation.state == STATE_FAILED)
        add_failure(counts, machine, sign);
}

static bool is_unusual(const Machine *machine) {
    return machine->status.phase != PHASE_RUNNING || machine->meta.deleted != NO_STAMP ||
           machine->annotations.priority != PRIORITY_DEFAULT ||
           machine->annotations.marked_at != NO_STAMP ||
           machine->annotations.preserve == PRESERVE_AUTO || machine->labels.update_successful ||
           machine->annotations.trigger_deletion || machine_is_preserved(machine);
}

static void index_set(Store *store, const Machine *before, const Machine *after) {
    uint32_t number = (after != NULL ? after : before)->meta.name.number;
    if (before != NULL) {
        SetIndex *set = table_find(&store->sets, machine_set_name(before));
        assert(set != NULL && series_has(&set->members, number));
        machine_counts_add(&set->counts, before, -1);
        if (after == NULL || after->labels.set != before->labels.set) {
            series_remove(&set->members, store->arena, number);
            series_mark(&set->unusual, store->arena, number, false);
        }
    }
    if (after != NULL) {
        SetIndex *set = table_ensure(&store->sets, store->arena, machine_set_name(after));
        bool uniform = set->counts.total == 0 || set->config == after->spec.config;
        set->config = uniform ? after->spec.config : NULL;
        machine_counts_add(&set->counts, after, 1);
        series_mark(&set->members, store->arena, number, true);
        series_mark(&set->unusual, store->arena, number, is_unusual(after));
        assert(set->counts.total == (int32_t)set->members.count);
    }
}

static bool is_provisioned(const Machine *machine) {
    return machine != NULL && machine->spec.has_provider_id && machine->labels.has_node;
}

static void index_machine(Store *store, const Machine *before, const Machine *after) {
    const Machine *either = after != NULL ? after : before;
    index_set(store, before, after);
    if (is_provisioned(before) != is_provisioned(after))
        table_mark(&store->provisioned, store->arena, either->meta.name, is_provisioned(after));
    if (before != NULL && after != NULL && before->meta.deleted == after->meta.deleted)
        return;
    ClassIndex *index = table_ensure(&store->classes, store->arena, machine_class_name(either));
    index->machines += (after != NULL) - (before != NULL);
    series_mark(&index->undeleted, store->arena, either->meta.name.number,
                after != NULL && after->meta.deleted == NO_STAMP);
}

static void count_shape(Store *store, const Node *node, int32_t sign) {
    const NodeShape *shape = node->shape;
    ShapeCount **place = series_find(&store->shapes, shape->pool);
    if (place == NULL) {
        place = series_insert(&store->shapes, store->arena, shape->pool);
        *place = NULL;
    }
    while (*place != NULL && (*place)->shape != shape)
        place = &(*place)->next;
    if (*place == NULL) {
        *place = ARENA_NEW(store->arena, ShapeCount);
        (*place)->shape = shape;
        store->relabelled |= shape != first_shape_of(store->spec, node->meta.name);
    }
    store->zones |= ZONE_BIT(shape->zone);
    store->nodes_in_zone[shape->zone] += sign;
    (*place)->nodes += sign;
    assert((*place)->nodes >= 0);
}

static void count_in_zone(Store *store, const Pod *pod, const Node *node, int32_t sign) {
    if (pod->meta.deleted != NO_STAMP || node == NULL || node->shape->zone == NO_ZONE)
        return;
    ZoneCounts *counts = table_ensure(&store->spreads, store->arena, name_of_owner(pod->meta.name));
    counts->pods[node->shape->zone] += sign;
    assert(counts->pods[node->shape->zone] >= 0);
}

// A cache may learn of a pod before its node.
static void count_node(Store *store, const Node *node, int32_t sign) {
    if (node == NULL)
        return;
    const NodeLoad *load = store_node_load(store, node->meta.name);
    count_shape(store, node, sign);
    for (uint32_t i = 0; node->shape->zone != NO_ZONE && i < load->count; i++)
        count_in_zone(store, store_pod(store, load->pods[i]), node, sign);
}

static void index_node(Store *store, const Node *before, const Node *after) {
    bool was = before != NULL && before->annotations.not_managed;
    bool is = after != NULL && after->annotations.not_managed;
    if (was != is)
        table_mark(&store->unmanaged, store->arena, (is ? after : before)->meta.name, is);
    if (before == NULL || after == NULL || before->shape != after->shape) {
        count_node(store, before, -1);
        count_node(store, after, 1);
    }
}

static void weigh(NodeLoad *load, const Pod *pod, int32_t sign) {
    const PodShape *shape = pod->spec.shape;
    load->workload_pods += sign * !shape->daemon_set;
    load->without_cpu += sign * (shape->requests.millicores == 0);
    load->without_memory += sign * (shape->requests.bytes == 0);
    resources_add(&load->requests, shape->requests, sign);
    assert(load->workload_pods >= 0 && (uint32_t)load->workload_pods <= load->count);
}

static void load_pod(Store *store, const Pod *pod) {
    NodeLoad *load = table_ensure(&store->loads, store->arena, pod->spec.node);
    if (load->count == load->capacity) {
        load->capacity = GREATER(4, load->count * 2);
        load->pods = arena_grow(store->arena, load->pods, load->count * sizeof(Name),
                                load->capacity * sizeof(Name));
    }
    load->pods[load->count++] = pod->meta.name;
    weigh(load, pod, 1);
}

static void drop_load(Store *store, Name node, NodeLoad *load) {
    assert(load->requests.millicores == 0 && load->requests.bytes == 0);
    arena_free(store->arena, load->pods, load->capacity * sizeof(Name));
    table_remove(&store->loads, store->arena, node);
}

static void unload_pod(Store *store, const Pod *pod) {
    NodeLoad *load = table_find(&store->loads, pod->spec.node);
    uint32_t place = 0;
    assert(load != NULL);
    while (place < load->count && !name_equal(load->pods[place], pod->meta.name))
        place++;
    assert(place < load->count);
    load->count--;
    memmove(&load->pods[place], &load->pods[place + 1], (load->count - place) * sizeof(Name));
    weigh(load, pod, -1);
    if (load->count == 0)
        drop_load(store, pod->spec.node, load);
}

static void spread_pod(Store *store, const Pod *pod, int32_t sign) {
    if (pod != NULL)
        count_in_zone(store, pod, store_node(store, pod->spec.node), sign);
}

static void index_pod(Store *store, const Pod *before, const Pod *after) {
    bool stays = before != NULL && after != NULL && name_equal(before->spec.node, after->spec.node);
    assert(!stays || before->spec.shape == after->spec.shape);
    if (store->spec->zones[NO_ZONE + 1] != NULL &&
        (!stays || before->meta.deleted != after->meta.deleted)) {
        spread_pod(store, before, -1);
        spread_pod(store, after, 1);
    }
    if (stays)
        return;
    if (before != NULL && pod_is_bound(before))
        unload_pod(store, before);
    if (after != NULL && pod_is_bound(after))
        load_pod(store, after);
}

static inline void index_change(Store *store, Kind kind, const Object *before,
                                const Object *after) {
    store->changes[kind]++;
    if (kind == KIND_MACHINE)
        index_machine(store, as_machine(before), as_machine(after));
    else if (kind == KIND_POD)
        index_pod(store, as_pod(before), as_pod(after));
    else if (kind == KIND_NODE)
        index_node(store, as_node(before), as_node(after));
}

void store_init(Store *store, Arena *arena, const ClusterSpec *spec) {
    *store = (Store){.arena = arena,
                     .spec = spec,
                     .sets = TABLE_OF(SetIndex),
                     .classes = TABLE_OF(ClassIndex),
                     .loads = TABLE_OF(NodeLoad),
                     .spreads = TABLE_OF(ZoneCounts),
                     .shapes = {.item_size = sizeof(ShapeCount *)}};
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        store->objects[kind].item_size = kind_info[kind].size;
}

void store_clear(Store *store) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        FOR_EACH_NAME (name, &store->objects[kind])
            store_remove(store, kind, name);
}

const Object *store_put(Store *store, const Object *object) {
    assert(object->kind < KIND_COUNT && object->name.number != NAME_ANY);
    assert(object->kind != KIND_NODE || as_node(object)->shape != NULL);
    assert(object->kind != KIND_POD || as_pod(object)->spec.shape != NULL);
    Table *table = &store->objects[object->kind];
    Object *stored = table_find(table, object->name);
    index_change(store, object->kind, stored, object);
    if (stored == NULL) {
        Series *owned = table_series_to_change(table, store->arena, object->name.owner);
        stored = series_insert(owned, store->arena, object->name.number);
        store->counts[object->kind]++;
    }
    object_copy(stored, object);
    return stored;
}

void store_remove(Store *store, Kind kind, Name name) {
    const Object *stored = store_find(store, kind, name);
    assert(stored != NULL && store->counts[kind] > 0);
    index_change(store, kind, stored, NULL);
    table_remove(&store->objects[kind], store->arena, name);
    store->counts[kind]--;
}

const SetIndex *store_set_index(const Store *store, Name set) {
    static const SetIndex empty;
    const SetIndex *index = table_find(&store->sets, set);
    return index != NULL ? index : &empty;
}

const ClassIndex *store_class_index(const Store *store, Name class_name) {
    static const ClassIndex empty;
    const ClassIndex *index = table_find(&store->classes, class_name);
    return index != NULL ? index : &empty;
}

const NodeLoad *store_node_load(const Store *store, Name node) {
    static const NodeLoad empty;
    const NodeLoad *load = table_find(&store->loads, node);
    return load != NULL ? load : &empty;
}

const ZoneCounts *store_zone_counts(const Store *store, uint32_t workload) {
    static const ZoneCounts empty;
    const ZoneCounts *counts = table_find(&store->spreads, (Name){workload, 0});
    return counts != NULL ? counts : &empty;
}

MachineCounts store_pool_counts(const Store *store, uint32_t pool) {
    MachineCounts sum = {0};
    FOR_EACH_NUMBER (number, table_series(&store->sets, pool)) {
        const MachineCounts *counts = &store_set_index(store, (Name){pool, number})->counts;
        sum.total += counts->total;
        for (Phase phase = 0; phase < PHASE_COUNT; phase++)
            sum.in_phase[phase] += counts->in_phase[phase];
        sum.deleting += counts->deleting;
        sum.marked += counts->marked;
        sum.auto_preserved += counts->auto_preserved;
        sum.preserved_failed += counts->preserved_failed;
        sum.update_successful += counts->update_successful;
        sum.unsettled += counts->unsettled;
        sum.failed_digest += counts->failed_digest;
    }
    return sum;
}
