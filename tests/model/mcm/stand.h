// A test stand: a cluster of one pool in which MCM's queues are paused, so that its objects stay as
// a test puts them and only the function under test acts. The world goes on.
//
// The tests that use it restate upstream's own, at machine-controller-manager 54caf546e, and name
// them: the Describe block, then the entries by their position in it or by their subject.
#ifndef TESTS_MODEL_MCM_STAND_H
#define TESTS_MODEL_MCM_STAND_H

#include "lang/scenario.h"
#include "model/cluster.h"
#include "model/mcm/provider/provider.h"
#include "tests/edit.h"
#include "tests/test.h"

#define POOL_NAME ((Name){0, 0})
#define NUMBER(number) ((Name){0, (uint32_t)(number)})
#define FIRST NUMBER(1)

typedef struct {
    Scenario *scenario;
    Cluster *cluster;
    Api *api;
    Observer observer;
    int served[VERB_COUNT][KIND_COUNT]; // requests that succeeded
    bool launched;
    Duration took; // by the last call
} Stand;

// `pool` is the pool's keys but its name, and `rest` other keys of a scenario, both in flow style.
Stand *stand_new(const char *pool, const char *rest);
void stand_free(Stand *stand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stand, stand_free)

#define STAND_EDIT(stand, Type, name, statement) API_EDIT((stand)->api, Type, name, statement)

// Gives the pool a second template, and a set for it with all machines from `first_moved` on.
void stand_add_set(Stand *stand, uint32_t first_moved);

void stand_fail(Stand *stand, Verb verb, Kind kind, ApiError error);

// Each calls the function on a task of its process, and returns as soon as that has.
typedef Retry (*MachineFlow)(Process *process, const Machine *machine);
typedef ApiError (*PoolFlow)(Process *process, Name pool);
Retry stand_tend(Stand *stand, MachineFlow flow); // with the first machine
ApiError stand_manage(Stand *stand, PoolFlow flow);

static inline const Machine *stand_machine(const Stand *stand, uint32_t number) {
    return store_machine(&stand->api->truth, NUMBER(number));
}

static inline const Node *stand_node(const Stand *stand, uint32_t number) {
    return store_node(&stand->api->truth, NUMBER(number));
}

static inline const MachineSet *stand_set(const Stand *stand, uint32_t number) {
    return (const MachineSet *)store_find(&stand->api->truth, KIND_MACHINESET, NUMBER(number));
}

#endif
