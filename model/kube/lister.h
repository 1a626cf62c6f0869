// Reading a process's cache. What it says may be out of date, and that is the point.
#ifndef MODEL_KUBE_LISTER_H
#define MODEL_KUBE_LISTER_H

#include <string.h>

#include "model/kube/hook.h"

// Copies one object to `*out`, unless that is NULL. Fails with API_NOT_FOUND, or with what a
// scenario's `cache-get` fault orders.
ApiError lister_get_object(Process *process, Kind kind, Name name, Object *out);

// The same, past any policy's hooks.
ApiError lister_get_unhooked(Process *process, Kind kind, Name name, Object *out);

// For a hook, which may wait: a copy of the cache's object or, if it has none, only the name.
const Object *lister_copy(Process *process, Kind kind, Name name, AnyObject *room);

// The cache, for listing and counting. `name`, which may have NAME_ANY, says what the caller is
// about to look at, so that an explanation can tell what it missed.
static inline const Store *lister_view(Process *process, Kind kind, Name name) {
    if (api_wants_notes(process->api))
        process_note(process, NOTE_CACHE_READ, kind, name);
    return &process->cache;
}

// Whether reads are noted, so that an assertion should make none.
static inline bool lister_is_observed(const Process *process) {
    return api_wants_notes(process->api);
}

// Only for speed: lister_get_object, inlined where no hook and no fault has a say.
ALWAYS_INLINE static inline ApiError lister_get_sized(Process *process, Kind kind, Name name,
                                                      void *out, size_t size) {
    if (UNLIKELY(is_hooked(process, request_point(VERB_CACHE_GET, kind)) ||
                 process->api->faults.requests != NULL))
        return lister_get_object(process, kind, name, out);
    const Object *cached = store_find(lister_view(process, kind, name), kind, name);
    if (cached != NULL && out != NULL)
        memcpy(out, cached, size);
    return cached != NULL ? API_OK : API_NOT_FOUND;
}

// The type of `*out` gives the kind.
#define lister_get(process, name, out)                                                             \
    lister_get_sized((process), KIND_OF(out), (name), (out), sizeof *(out))

// Where it only matters whether the object is there.
static inline ApiError lister_check(Process *process, Kind kind, Name name) {
    return lister_get_sized(process, kind, name, NULL, 0);
}

// The cache, for all of one pool's or workload's objects of a kind.
static inline const Store *lister_view_owned(Process *process, Kind kind, uint32_t owner) {
    return lister_view(process, kind, (Name){owner, NAME_ANY});
}

static inline const Series *lister_owned(Process *process, Kind kind, uint32_t owner) {
    return store_owned(lister_view_owned(process, kind, owner), kind, owner);
}

// Rises with each change of a kind in the cache. Only for speed: it lets idle work be skipped.
static inline uint32_t lister_changes(const Process *process, Kind kind) {
    return process->cache.changes[kind];
}

// For upstream code that changes a lister's object in place. The edit lasts until the next event.
void lister_edit(Process *process, const Object *object);

#endif
