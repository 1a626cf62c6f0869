// Requests to the API server and calls to the cloud.
#ifndef MODEL_KUBE_REQUEST_H
#define MODEL_KUBE_REQUEST_H

#include "model/objects/kinds.h"
#include "sim/choice.h"

// X(identifier, name)
#define VERBS(X)                                                                                   \
    X(GET, "get")                                                                                  \
    X(LIST, "list")                                                                                \
    X(DISCOVER, "discover")                                                                        \
    X(CREATE, "create")                                                                            \
    X(UPDATE, "update")                                                                            \
    X(UPDATE_STATUS, "update-status")                                                              \
    X(PATCH, "patch")                                                                              \
    X(DELETE, "delete")                                                                            \
    X(EVICT, "evict")                                                                              \
    X(CLOUD_CREATE, "cloud-create")                                                                \
    X(CLOUD_DELETE, "cloud-delete")                                                                \
    X(CLOUD_STATUS, "cloud-status")                                                                \
    X(CLOUD_LIST, "cloud-list")                                                                    \
    X(CACHE_GET, "cache-get")                                                                      \
    X(WATCH, "watch")                                                                              \
    X(RECONCILE, "reconcile")                                                                      \
    X(ORDER, "order")                                                                              \
    X(STEP, "step")

// From VERB_CACHE_GET on these are no requests, but the other places where a run can deviate: a
// read from a lister, a watch event, the start of a reconcile, the order among equals, a step's
// window.
typedef enum BYTE_SIZED {
#define X(id, name) VERB_##id,
    VERBS(X)
#undef X
        VERB_COUNT
} Verb;

// X(identifier, name, HTTP status or 0)
#define API_ERRORS(X)                                                                              \
    X(OK, "OK", 200)                                                                               \
    X(FORBIDDEN, "Forbidden", 403)                                                                 \
    X(NOT_FOUND, "NotFound", 404)                                                                  \
    X(CONFLICT, "Conflict", 409)                                                                   \
    X(ALREADY_EXISTS, "AlreadyExists", 409)                                                        \
    X(TOO_MANY_REQUESTS, "TooManyRequests", 429)                                                   \
    X(INTERNAL, "InternalError", 500)                                                              \
    X(UNAVAILABLE, "ServiceUnavailable", 503)                                                      \
    X(TIMEOUT, "Timeout", 504)                                                                     \
    X(DEADLINE, "DeadlineExceeded", 0)                                                             \
    X(OTHER, "Error", 0)

// Stands for Go's `error`. API_DEADLINE is an expired context, and API_OTHER a controller's own.
typedef enum BYTE_SIZED {
#define X(id, name, status) API_##id,
    API_ERRORS(X)
#undef X
        API_ERROR_COUNT
} ApiError;

extern const char *const verb_words[VERB_COUNT];
extern const char *const api_error_words[API_ERROR_COUNT];
extern const uint16_t api_error_statuses[API_ERROR_COUNT];

// Copies the fields that a patch names from `wanted` to `live`.
typedef void (*Patch)(AnyObject *live, const AnyObject *wanted);

typedef struct {
    Name name;
    Object *object; // what to write, then what the server has; NULL where neither matters
    Patch patch;
    Duration grace_period; // of an eviction; 0 for the pod's own
    const char *function;  // the upstream function that sent it
    Actor actor;
    Verb verb;
    Kind kind;
    ApiError result;
    CloudCode cloud_result; // of a cloud call, whose `result` is then API_OTHER if it failed
    bool wrote;             // whether it changed anything, whatever the sender was told
} Request;

// controller-runtime's IgnoreNotFound
static inline ApiError ignore_not_found(ApiError error) {
    return error == API_NOT_FOUND ? API_OK : error;
}

static inline bool verb_is_write(Verb verb) {
    return verb >= VERB_CREATE && verb <= VERB_EVICT;
}

static inline bool verb_is_cloud_call(Verb verb) {
    return verb >= VERB_CLOUD_CREATE && verb <= VERB_CLOUD_LIST;
}

// The cluster in which a process finds a kind. MCO has only the one that it manages.
static inline ClusterId cluster_of(ProcessId process, Kind kind) {
    return process == PROCESS_MCO ? CLUSTER_TARGET : kind_info[kind].cluster;
}

static inline Site site_of(Actor actor, Verb verb, Kind kind, Name name) {
    return (Site){actor, verb, kind, name.owner, name.number};
}

#endif
