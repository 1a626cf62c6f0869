#include "model/kube/lister.h"

static ApiError ordered_error(Process *process, Kind kind, Name name) {
    const Task *task = process->sim->task;
    Request request = {.name = name,
                       .function = task != NULL ? task->scope.function : NULL,
                       .actor = process_current_actor(process),
                       .verb = VERB_CACHE_GET,
                       .kind = kind};
    request.result = faults_take_error(&process->api->faults, &request);
    if (request.result != API_OK)
        api_report(process->api, &request);
    return request.result;
}

ApiError lister_get_unhooked(Process *process, Kind kind, Name name, Object *out) {
    if (UNLIKELY(process->api->faults.requests != NULL)) {
        ApiError error = ordered_error(process, kind, name);
        if (error != API_OK)
            return error;
    }
    const Object *cached = store_find(lister_view(process, kind, name), kind, name);
    if (cached == NULL)
        return API_NOT_FOUND;
    if (out != NULL)
        object_copy(out, cached);
    return API_OK;
}

static ApiError read_cache(Process *process, Request *request) {
    return lister_get_unhooked(process, request->kind, request->name, request->object);
}

OUT_OF_LINE ApiError lister_get_object(Process *process, Kind kind, Name name, Object *out) {
    if (!is_hooked(process, request_point(VERB_CACHE_GET, kind)))
        return lister_get_unhooked(process, kind, name, out);
    Request request = {.name = name, .object = out, .verb = VERB_CACHE_GET, .kind = kind};
    return hooks_run_request(process, &request, read_cache);
}

const Object *lister_copy(Process *process, Kind kind, Name name, AnyObject *room) {
    const Object *cached = store_find(lister_view(process, kind, name), kind, name);
    if (cached == NULL)
        return object_named(room, process->spec, kind, name);
    object_copy(&room->meta, cached);
    return &room->meta;
}

void lister_edit(Process *process, const Object *object) {
    const Object *cached = store_find(&process->cache, object->kind, object->name);
    if (cached != NULL && cached->version == object->version)
        store_put(&process->cache, object);
}
