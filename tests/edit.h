// Setting up a test's objects.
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

#endif
