// A world with no controllers, in which the test plays their part.
//
//     Fixture *f = fixture(3, 3);   // a bare world: one pool, one workload
//     f->workloads[0].budget_type = ...;
//     fixture_populate(f);
#ifndef TESTS_MODEL_WORLD_FIXTURE_H
#define TESTS_MODEL_WORLD_FIXTURE_H

#include "model/world/cloud.h"
#include "sim/task.h"
#include "tests/edit.h"
#include "tests/test.h"

enum { FIXTURE_OWNERS = 4 };

typedef struct {
    Sim *sim;
    PoolSpec pools[FIXTURE_OWNERS]; // those beyond the spec's counts hold defaults
    WorkloadSpec workloads[FIXTURE_OWNERS];
    ClusterSpec spec;
    Policy policy;
    uint64_t seed;
    Api api;
    World *world;
    TaskGroup tasks;
} Fixture;

// Of the first pool or workload.
#define NTH(number) ((Name){0, (number)})

// There is one, which each call starts afresh.
Fixture *fixture(int32_t nodes, int32_t pods);
Fixture *production_fixture(int32_t nodes, int32_t pods);
void fixture_populate(Fixture *f);

// Stops where a step at that time would act: what is due then has not happened yet.
void run_to(Fixture *f, Time time);

// Checks that the condition comes true exactly at that time.
#define CHECK_BEGINS(f, time, condition)                                                           \
    do {                                                                                           \
        run_to((f), (time));                                                                       \
        CU_ASSERT_FALSE(condition);                                                                \
        run_to((f), (time) + 1);                                                                   \
        CU_ASSERT_TRUE(condition);                                                                 \
    } while (0)

// Each takes effect at once.
ApiError request(Fixture *f, Verb verb, Kind kind, Name name);
void set_cordon(Fixture *f, Name node, bool cordoned);
void set_condition(Fixture *f, Name node, ConditionType type, ConditionStatus status);
void set_taint(Fixture *f, Name node, Taint taint, bool present);

// Starts a call to the cloud. Its code stays CLOUD_CODE_COUNT until it returns.
const CloudCode *call_cloud(Fixture *f, CloudCode (*call)(Cloud *cloud, Name name), Name name);

static inline ApiError evict(Fixture *f, uint32_t pod) {
    return request(f, VERB_EVICT, KIND_POD, NTH(pod));
}

static inline const Node *node_at(const Fixture *f, uint32_t number) {
    return store_node(&f->api.truth, NTH(number));
}

static inline const Pod *pod_at(const Fixture *f, uint32_t number) {
    return store_pod(&f->api.truth, NTH(number));
}

static inline bool is_terminating(const Fixture *f, uint32_t pod) {
    return pod_at(f, pod)->meta.deleted != NO_STAMP;
}

static inline const Workload *first_workload(const Fixture *f) {
    return store_workload(&f->api.truth, NTH(0));
}

static inline uint32_t pods_on(const Fixture *f, uint32_t node) {
    return store_node_load(&f->api.truth, NTH(node))->count;
}

#endif
