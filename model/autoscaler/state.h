// What one life of the autoscaler remembers. Private to this folder.
//
// Upstream makes a pass every scan interval. A pass depends only on the cache, this memory and the
// time, so here one that is bound to repeat the last is left out. Two rules keep that exact: a pass
// compares times only through `is_due`, and whatever sends a request or changes this memory in a
// way that the next pass could notice calls `request_pass`.
#ifndef MODEL_AUTOSCALER_STATE_H
#define MODEL_AUTOSCALER_STATE_H

#include "model/autoscaler/packing.h"
#include "model/kube/client.h"
#include "model/kube/lister.h"
#include "model/kube/workqueue.h"

typedef struct Autoscaler Autoscaler;

// cloudprovider.Instance: a Machine as the provider last listed it.
typedef struct {
    Time unregistered_since; // FOREVER unless the last pass found it so
    bool placeholder;        // it had no Node, so its ID is requested://NAME
    bool exhausted;          // and the cloud refused to create it
    bool was_exhausted;      // in the last pass
} Instance;

typedef struct {
    int32_t increase; // 0 for no request
    Time expected;
} ScaleUpRequest;

typedef struct {
    Duration length; // 0 until the first failure
    Time until;
    Time forgotten;
} Backoff;

typedef struct {
    int32_t ready;
    int32_t unready;
    int32_t not_started;
    int32_t deleted; // with the hard taint
    int32_t unregistered;
    int32_t long_unregistered; // among those
} Readiness;

// What the autoscaler expects of a pool's next node.
typedef struct {
    Bin bin;
    bool from_node; // rather than from the class
} Template;

// One for each pool, managed or not.
typedef struct {
    bool listed;       // on this life's command line
    Template template; // as of the last pass
    Mutex scaling;
    Series instances; // of Instance
    bool instances_valid;
    bool was_scaling_up; // as the last pass began
    int32_t target;      // this and `readiness` are as of the last pass
    Readiness readiness;
    ScaleUpRequest request;
    Backoff backoff;
} NodeGroup;

typedef struct {
    Time since;
    Time confirmed; // the last pass that found it so
} Unneeded;

// A node between its taint and the provider's answer.
typedef struct {
    Autoscaler *autoscaler;
    Node node; // as the pass that chose it saw it
    bool drain;
} Deletion;

struct Autoscaler {
    Process process;
    ProcessPart memory;
    RateLimiter limiters[CLUSTER_COUNT];

    WorkQueue loop;
    Time started;
    Time idle_since;     // the end of the last pass; scans are whole intervals later
    Time next_pass;      // FOREVER while none is planned
    Time now;            // of the pass in progress
    Time next_due;       // the earliest time that it found not yet due
    bool pass_requested; // the next scan has a pass
    bool in_pass;
    bool cleaned_up;
    int32_t hurried;     // how many passes are to follow without a sleep
    Table new_pending;   // the set of pods that have become unscheduled in this instant
    Timer pod_observer;  // at the end of that instant
    Timer redeployment;  // with another command line
    int32_t events;      // that wait to be sent
    Timer broadcaster;   // of the next
    bool moves_forwards; // how the map of nodes happens to be ordered: see planner.c
    Timer relist;        // of every group's instances

    Table pending;     // the set of unscheduled pods
    Table terminating; // the set of bound pods that are being deleted
    NodeGroup *groups;
    Table unneeded;    // of Unneeded
    Table unremovable; // of Time: when to look at the node again
    Table deletions;   // of Deletion
    int32_t deleting;  // how many that holds
    int32_t draining;  // and how many of them have `drain`
    Time last_scale_up, last_scale_down, last_failure;
};

// The first of `origin + period`, `origin + 2 * period` and so on that is not before `time`.
Time next_tick(Time origin, Duration period, Time time);

// Makes sure that the first scan from `earliest` on has a pass.
void plan_pass(Autoscaler *autoscaler, Time earliest);

// Makes sure that the next scan has a pass.
void request_pass(Autoscaler *autoscaler);

// Recorder.Eventf. Nothing reads the events, but they use up the client's rate.
void record_events(Autoscaler *autoscaler, int32_t count);

// Whether a time has come for the pass in progress. If not, there will be a pass once it has.
static inline bool is_due(Autoscaler *autoscaler, Time time) {
    if (time > autoscaler->now)
        autoscaler->next_due = LESSER(autoscaler->next_due, time);
    return time <= autoscaler->now;
}

// Whether a timeout that a pass started has run out. Real passes drift, so the one that falls on
// the deadline is just beyond it; the one that started it never is.
static inline bool has_lasted(Autoscaler *autoscaler, Time since, Duration timeout) {
    return is_due(autoscaler, since + GREATER(timeout, 1));
}

static inline Arena *arena_of(const Autoscaler *autoscaler) {
    return &autoscaler->process.sim->arena;
}

#endif
