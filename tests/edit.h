// Setting up a test's objects and faults.
#ifndef TESTS_EDIT_H
#define TESTS_EDIT_H

#include "model/kube/api.h"

// Runs the statement on `it`, a copy of the object, and stores that.
#define API_EDIT(api, Type, name, statement)                                                       \
    do {                                                                                           \
        Type it;                                                                                   \
        object_copy(&it.meta, store_find(&(api)->truth, KIND_OF(&it), (name)));                    \
        statement;                                                                                 \
        api_put((api), ACTOR_USER, &it.meta);                                                      \
    } while (false)

// Makes the next requests of this sort fail, whoever sends them and whatever their object.
static inline void fail_requests(Api *api, Verb verb, Kind kind, ApiError error, int32_t times) {
    faults_fail_requests(
        &api->faults,
        (RequestFault){
            .verb = verb, .kind = kind, .name = EVERY_NAME, .error = error, .times = times});
}

#endif
