// The autoscaler alone with an API server: no MCM and no world, so that objects stay as a test
// puts them. An eviction removes its pod at once.
//
// The tests that use it restate upstream's own, at cluster-autoscaler 1.30.1 of Gardener's fork,
// and name them.
#ifndef TESTS_MODEL_AUTOSCALER_RIG_H
#define TESTS_MODEL_AUTOSCALER_RIG_H

#include <glib.h>

#include "model/autoscaler/autoscaler.h"
#include "model/autoscaler/state.h"
#include "tests/edit.h"
#include "tests/test.h"

enum { RIG_CAPACITY = 8 };

#define NO_NODE ((Name){0, 0})

typedef struct {
    Api api;
    Reactor reactor;
    ClusterSpec spec;
    PoolSpec pools[RIG_CAPACITY];
    WorkloadSpec workloads[RIG_CAPACITY];
    Policy policy;
    Autoscaler *autoscaler; // from the first rig_run or rig_call on
} Rig;

Rig *rig_new(Profile generation);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

// From 0 to 10 nodes, of that much CPU and 1,000 bytes.
uint32_t rig_pool(Rig *rig, int32_t replicas, int64_t millicores);
Name rig_machine(Rig *rig, uint32_t pool);

// With its Machine: Ready, and an hour old.
Name rig_node(Rig *rig, uint32_t pool);

// Pods of a new workload, whose index is returned; unscheduled on NO_NODE.
uint32_t rig_pods(Rig *rig, int32_t count, Resources requests, Name node);

void rig_set_ready(Rig *rig, Name node, bool ready);
void rig_set_taint(Rig *rig, Name node, Taint taint);

#define RIG_EDIT(rig, Type, name, statement) API_EDIT(&(rig)->api, Type, name, statement)

void rig_fail(Rig *rig, Verb verb, Kind kind, ApiError error, int32_t times);

// Lets the loop run. The first pass comes after 10 s.
void rig_run(Rig *rig, Duration duration);
#define ONE_PASS (11 * SECOND)

// With the loop paused, calls the function on a task of the autoscaler and lets it finish.
typedef ApiError (*RigCall)(Autoscaler *autoscaler, Name name);
ApiError rig_call(Rig *rig, RigCall function, Name name);

int32_t rig_replicas(const Rig *rig, uint32_t pool);
int rig_tainted(const Rig *rig, Taint taint);
bool rig_is_unneeded(const Rig *rig, Name node);

#endif
