// Reading a process's cache. What it says may be out of date, and that is the point.
#ifndef MODEL_KUBE_LISTER_H
#define MODEL_KUBE_LISTER_H

#include "model/kube/process.h"

// Copies one object to `*out`, whose type gives the kind. Fails with API_NOT_FOUND, or with what a
// scenario's `cache-get` fault orders.
#define lister_get(process, name, out)                                                             \
    lister_get_object((process), KIND_OF(out), (name), &(out)->meta)
ApiError lister_get_object(Process *process, Kind kind, Name name, Object *out);

// The cache, for listing and counting. `name`, which may have NAME_ANY, says what the caller is
// about to look at, so that an explanation can tell what it missed.
static inline const Store *lister_view(Process *process, Kind kind, Name name) {
    if (api_wants_notes(process->api))
        process_note(process, NOTE_CACHE_READ, kind, name);
    return &process->cache;
}

// For upstream code that changes a lister's object in place. The edit lasts until the next event.
void lister_edit(Process *process, const Object *object);

#endif
