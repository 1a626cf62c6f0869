// A process's client. Each call waits for the rate limiter and the API's latency, during which
// everything else runs, and takes effect as it returns. Only tasks may call.
//
// The macros take a typed pointer, such as `&machine`. On success it holds what the server has; on
// failure it is as it was.
#ifndef MODEL_KUBE_CLIENT_H
#define MODEL_KUBE_CLIENT_H

#include "model/kube/process.h"

#define client_get(process, name, out)                                                             \
    client_call((process), VERB_GET, KIND_OF(out), (name), &(out)->meta)

// A number of 0 in the name asks the server for the next.
#define client_create(process, object) client_write((process), VERB_CREATE, &(object)->meta)

// Both fail with API_CONFLICT unless the copy is the latest. Each ignores what the other writes.
#define client_update(process, object) client_write((process), VERB_UPDATE, &(object)->meta)
#define client_update_status(process, object)                                                      \
    client_write((process), VERB_UPDATE_STATUS, &(object)->meta)

// Never conflicts.
#define client_patch(process, object, patch)                                                       \
    client_patch_object((process), &(object)->meta, (patch))

// The general form. With a NULL `object`, a read returns nothing, and an update or patch stands for
// a write to something that is not modelled.
ApiError client_call(Process *process, Verb verb, Kind kind, Name name, Object *object);

ApiError client_patch_object(Process *process, Object *object, Patch patch);

static inline ApiError client_write(Process *process, Verb verb, Object *object) {
    return client_call(process, verb, object->kind, object->name, object);
}

// For a pod, with no grace period.
static inline ApiError client_delete(Process *process, Kind kind, Name name) {
    return client_call(process, VERB_DELETE, kind, name, NULL);
}

// A `grace_period` of 0 leaves the pod its own.
ApiError client_evict_within(Process *process, Name pod, Duration grace_period);

static inline ApiError client_evict(Process *process, Name pod) {
    return client_evict_within(process, pod, 0);
}

static inline ApiError client_discover(Process *process) {
    return client_call(process, VERB_DISCOVER, KIND_POD, EVERY_NAME, NULL);
}

static inline ApiError client_list(Process *process, Kind kind, uint32_t owner) {
    return client_call(process, VERB_LIST, kind, (Name){owner, NAME_ANY}, NULL);
}

// The answer to the live read that has just returned, where it holds more than one object. Only
// for that, and only until the task blocks again.
static inline const Store *client_answer(const Process *process) {
    return &process->api->truth;
}

// Through the limiter that its verb and kind call for, and past any policy's hooks.
ApiError client_send_unhooked(Process *process, Request *request);

// A request for something that is no object here, such as a Deployment's scale. It takes its time
// and fails in an outage, and leaves no trace.
ApiError client_call_unmodelled(Process *process, ClusterId cluster);

// For a task of no process, such as a node's daemon. `limiter` may be NULL.
ApiError client_send(Api *api, RateLimiter *limiter, Request *request);

// For a client whose rate limit is not modelled.
ApiError client_send_unlimited(Process *process, Request *request);

#endif
