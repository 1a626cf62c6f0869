#include "model/kube/api.h"

#include <string.h>

void api_init(Api *api, Sim *sim, const ClusterSpec *spec) {
    *api = (Api){.sim = sim,
                 .spec = spec,
                 .faults = {.sim = sim},
                 .last_numbers = TABLE_OF(uint32_t),
                 .last_passes = TABLE_OF(Time)};
    store_init(&api->truth, &sim->arena, spec);
}

static void enlist(Observers *observers, Observer *observer) {
    assert(observers->count < MAX_OBSERVERS);
    observers->items[observers->count++] = observer;
}

void api_observe(Api *api, Observer *observer) {
    if (observer->changed != NULL)
        enlist(&api->of_changes, observer);
    if (observer->requested != NULL)
        enlist(&api->of_requests, observer);
    if (observer->failed != NULL)
        enlist(&api->of_failures, observer);
    if (observer->noted != NULL)
        enlist(&api->of_notes, observer);
}

OUT_OF_LINE void api_tell_observers(Api *api, const Request *request) {
    for (uint32_t i = 0; i < api->of_requests.count; i++)
        api->of_requests.items[i]->requested(api->of_requests.items[i], request);
    for (uint32_t i = 0; ignore_not_found(request->result) != API_OK && i < api->of_failures.count;
         i++)
        api->of_failures.items[i]->failed(api->of_failures.items[i], request);
}

void api_note(Api *api, const Note *note) {
    for (uint32_t i = 0; i < api->of_notes.count; i++)
        api->of_notes.items[i]->noted(api->of_notes.items[i], note);
}

void api_set_pool_limits(Api *api, uint32_t pool, PoolLimits limits) {
    if (api->limits == NULL) {
        PoolLimits *all = ARENA_ARRAY(&api->sim->arena, PoolLimits, api->spec->pool_count);
        for (uint32_t i = 0; i < api->spec->pool_count; i++)
            all[i] = api_pool_limits(api, i);
        api->limits = all;
    }
    api->limits[pool] = limits;
}

Name api_next_name(Api *api, Kind kind, uint32_t owner) {
    uint32_t *last = table_ensure(&api->last_numbers, &api->sim->arena, (Name){owner, kind});
    return (Name){owner, ++*last};
}

// What the API server promises of every change.
static bool is_lawful(const Api *api, const Object *before, const Object *after) {
    if (after == NULL)
        return store_find(&api->truth, before->kind, before->name) == NULL;
    if (after->version != api->version || after->created == NO_STAMP)
        return false;
    if (before == NULL)
        return after->generation == 1;
    return before->kind == after->kind && name_equal(before->name, after->name) &&
           before->version < after->version && after->generation - before->generation <= 1 &&
           (before->deleted == NO_STAMP || after->deleted != NO_STAMP);
}

static void announce(Api *api, Actor actor, const Object *before, const Object *after) {
    check_slowly(is_lawful(api, before, after));
    const Object *either = after != NULL ? after : before;
    Change change = {before, after, NULL, either->name, either->kind, actor};
    if (api->serving != NULL && api->serving->actor == actor) {
        api->serving->wrote = true;
        change.request = api->serving;
    }
    for (uint32_t i = 0; i < api->of_changes.count; i++) {
        Observer *observer = api->of_changes.items[i];
        if ((observer->kinds & KIND_BIT(change.kind)) != 0)
            observer->changed(observer, &change);
    }
    for (ProcessId process = 0; process < PROCESS_COUNT; process++)
        if (api->watches[change.kind][process] != NULL)
            watch_send(api->watches[change.kind][process], &change);
    if (api->reactor != NULL) {
        EventId cause = api->sim->cause; // what the world does in answer is a branch of its own
        api->reactor->changed(api->reactor, &change);
        api->sim->cause = cause;
    }
}

static bool differs(const Object *a, const Object *b, size_t from, size_t to) {
    return memcmp((const char *)a + from, (const char *)b + from, to - from) != 0;
}

static void copy_part(Object *into, const Object *source, size_t from, size_t to) {
    memcpy((char *)into + from, (const char *)source + from, to - from);
}

static void track_cordon(Actor actor, const Node *before, Node *after) {
    if (!after->spec.unschedulable)
        after->spec.cordoned_by = ACTOR_NOBODY;
    else
        after->spec.cordoned_by =
            before != NULL && before->spec.unschedulable ? before->spec.cordoned_by : actor;
}

static void create(Api *api, Actor actor, AnyObject *next) {
    Object *meta = &next->meta;
    meta->version = ++api->version;
    meta->generation = 1;
    meta->writer = actor;
    if (meta->created == NO_STAMP)
        meta->created = stamp_at(api->sim->now);
    if (meta->kind == KIND_NODE)
        track_cordon(actor, NULL, &next->node);
    store_put(&api->truth, meta);
    if (api->truth.counts[meta->kind] > MAX_LIVE_OBJECTS)
        sim_stop(api->sim, SIM_TOO_MANY_OBJECTS);
    announce(api, actor, NULL, meta);
}

static void erase(Api *api, Actor actor, const Object *stored) {
    AnyObject before;
    object_copy(&before.meta, stored);
    store_remove(&api->truth, before.meta.kind, before.meta.name);
    announce(api, actor, &before.meta, NULL);
}

// Leaves in `next` what the server has afterwards.
static void replace(Api *api, Actor actor, const Object *stored, AnyObject *next) {
    Object *meta = &next->meta;
    const KindInfo *info = &kind_info[meta->kind];
    meta->version = stored->version;
    meta->generation = stored->generation;
    meta->writer = stored->writer;
    if (meta->kind == KIND_NODE)
        track_cordon(actor, as_node(stored), &next->node);
    if (!differs(meta, stored, 0, info->size))
        return;
    if (meta->deleted != NO_STAMP && stored->finalizer && !meta->finalizer) {
        erase(api, actor, stored);
        return;
    }
    meta->version = ++api->version;
    meta->writer = actor;
    if (meta->deleted != stored->deleted)
        meta->deleter = actor;
    if (meta->deleted != stored->deleted ||
        differs(meta, stored, info->spec_offset, info->status_offset))
        meta->generation++;
    AnyObject before;
    object_copy(&before.meta, stored);
    store_put(&api->truth, meta);
    announce(api, actor, &before.meta, meta);
}

void api_put(Api *api, Actor actor, const Object *object) {
    const Object *stored = store_find(&api->truth, object->kind, object->name);
    AnyObject next;
    object_copy(&next.meta, object);
    if (stored == NULL)
        create(api, actor, &next);
    else
        replace(api, actor, stored, &next);
}

ApiError api_delete(Api *api, Actor actor, Kind kind, Name name) {
    const Object *stored = store_find(&api->truth, kind, name);
    if (stored == NULL)
        return API_NOT_FOUND;
    if (!stored->finalizer) {
        erase(api, actor, stored);
    } else if (stored->deleted == NO_STAMP) {
        AnyObject next;
        object_copy(&next.meta, stored);
        next.meta.deleted = stamp_at(api->sim->now);
        replace(api, actor, stored, &next);
    }
    return API_OK;
}

// A set's real name is a hash of its template, so a pool can have only one for each.
static bool has_set_like(const Api *api, const MachineSet *set) {
    uint32_t pool = set->meta.name.owner;
    FOR_EACH_NUMBER (number, store_owned(&api->truth, KIND_MACHINESET, pool))
        if (store_machineset(&api->truth, (Name){pool, number})->spec.template_number ==
            set->spec.template_number)
            return true;
    return false;
}

static ApiError serve_create(Api *api, Request *request) {
    AnyObject next;
    object_copy(&next.meta, request->object);
    if (store_find(&api->truth, request->kind, request->name) != NULL ||
        (request->kind == KIND_MACHINESET && has_set_like(api, &next.machineset)))
        return API_ALREADY_EXISTS;
    if (request->name.number == 0) // generateName
        next.meta.name = request->name = api_next_name(api, request->kind, request->name.owner);
    create(api, request->actor, &next);
    object_copy(request->object, &next.meta);
    return API_OK;
}

static ApiError serve_change(Api *api, Request *request, const Object *stored) {
    const KindInfo *info = &kind_info[request->kind];
    Object *sent = request->object;
    if (request->verb != VERB_PATCH && sent->version != stored->version)
        return API_CONFLICT;
    AnyObject next;
    object_copy(&next.meta, stored);
    if (request->verb == VERB_PATCH) {
        AnyObject wanted;
        object_copy(&wanted.meta, sent);
        request->patch(&next, &wanted);
    } else if (request->verb == VERB_UPDATE_STATUS) {
        copy_part(&next.meta, sent, info->status_offset, info->size);
    } else {
        next.meta.finalizer = sent->finalizer;
        next.meta.other_metadata = sent->other_metadata;
        copy_part(&next.meta, sent, sizeof(Object), info->status_offset);
    }
    replace(api, request->actor, stored, &next);
    object_copy(sent, &next.meta);
    return API_OK;
}

static ApiError carry_out(Api *api, Request *request, const Object *stored) {
    if (request->verb == VERB_CREATE)
        return serve_create(api, request);
    if (stored == NULL)
        return API_NOT_FOUND;
    if (request->verb == VERB_DELETE && request->kind == KIND_VOLUME)
        return api->reactor->detach(api->reactor, request->actor, as_volume(stored));
    if (request->verb == VERB_DELETE)
        return api_delete(api, request->actor, request->kind, request->name);
    if (request->verb == VERB_EVICT)
        return api->reactor->evict(api->reactor, request->actor, as_pod(stored));
    return request->object != NULL ? serve_change(api, request, stored) : API_OK;
}

OUT_OF_LINE static ApiError serve_write(Api *api, Request *request, const Object *stored) {
    assert(api->serving == NULL && verb_is_write(request->verb));
    api->serving = request;
    ApiError result = carry_out(api, request, stored);
    api->serving = NULL;
    check_slowly(result == API_OK || !request->wrote);
    return result;
}

INLINE_HINT ApiError api_serve(Api *api, Request *request) {
    if (request->verb == VERB_LIST || request->verb == VERB_DISCOVER)
        return API_OK;
    const Object *stored = store_find(&api->truth, request->kind, request->name);
    if (request->verb != VERB_GET)
        return serve_write(api, request, stored);
    if (stored != NULL && request->object != NULL)
        object_copy(request->object, stored);
    return stored != NULL ? API_OK : API_NOT_FOUND;
}
