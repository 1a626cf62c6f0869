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

ApiError lister_get_object(Process *process, Kind kind, Name name, Object *out) {
    return lister_get_unhooked(process, kind, name, out);
}

void lister_edit(Process *process, const Object *object) {
    const Object *cached = store_find(&process->cache, object->kind, object->name);
    if (cached != NULL && cached->version == object->version)
        store_put(&process->cache, object);
}
