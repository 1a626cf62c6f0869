// What one life of the autoscaler remembers. Private to this folder.
//
// Upstream makes a pass every scan interval. A pass depends only on the cache, this memory and the
// time, so here one that is bound to repeat the last is left out. Two rules keep that exact: a pass
// compares times only through `is_due`, and whatever sends a request or changes this memory in a
// way that the next pass could notice calls `request_pass`.
//
// Upstream also lists and counts everything anew. Here the event handlers note what has changed,
// and a pass looks at that alone.
#ifndef MODEL_AUTOSCALER_STATE_H
#define MODEL_AUTOSCALER_STATE_H

#include "model/autoscaler/packing.h"
#include "model/kube/client.h"
#include "model/kube/hook.h"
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

// What NodeGroupForNode makes of a node or a placeholder.
typedef enum {
    MEMBER_NONE,    // it has no Machine, or its pool is not listed
    MEMBER_UNKNOWN, // an error: its MachineSet is not in the cache
    MEMBER_LISTED
} Membership;

// A deleted node is one with the hard taint.
typedef enum {
    NODE_READY,
    NODE_NOT_STARTED,
    NODE_UNREADY,
    NODE_DELETED,
    NODE_STANDINGS
} NodeStanding;

// A node as it was when the pass began.
typedef struct {
    Bin bin; // without expendable pods
    Node node;
    NodeStanding standing;
    Membership membership;
    Resources lingering;   // of pods that have been terminating for too long to count
    bool empty;            // of pods that would have to move
    SimulatedPod *movable; // those pods, once snapshot_movable has listed them
    uint32_t movable_count, movable_capacity;
} ListedNode;

// The nodes that a pass has a reason to visit.
typedef enum {
    NODES_CHANGED,   // since the snapshot was brought up to date
    NODES_STARTING,  // NODE_NOT_STARTED
    NODES_UNDERUSED, // managed, and below the threshold before any simulation
    NODES_SOFT_TAINTED,
    NODES_UNUSUAL, // managed, with taints or a shape that are not their pool's
    NODE_SETS
} NodeSet;

typedef struct {
    Table nodes; // of ListedNode
    Table sets[NODE_SETS];
    Bins bins; // of those nodes, in order of name
    size_t bin_capacity;
    int32_t unready;
    int32_t ready;                  // and neither cordoned nor starting
    int32_t unknown, unknown_ready; // MEMBER_UNKNOWN, among all and among those
    int32_t in_zone[ZONE_CAPACITY];
    Resources largest;   // no node has had more room, even when empty; only for speed
    bool discounts_pods; // some pod has been expendable or written off; only for speed
    Simulation simulation;

    // These last for one pass.
    SimulatedPod *waiting; // unscheduled, or on a node being drained; highest priority first
    size_t waiting_count;
    Name *deleting; // the nodes that were being deleted as it began
    size_t deleting_count;
} Snapshot;

// What the autoscaler expects of a pool's next node.
typedef struct {
    NodeInfo copy;       // of a real node; its shape is NULL if there is none to go by
    NodeInfo from_class; // its shape is NULL until it is first needed
    NodeShape class_shape;
    bool current; // no node of the pool has changed or settled since `copy` was chosen
} Template;

// One for each pool, managed or not.
typedef struct {
    bool listed; // on this life's command line, with `limits`
    PoolLimits limits;
    PoolAutoscaling options; // the pool's own, or else the flags
    uint32_t next_zone;      // the next pool of its worker, or NAME_ANY
    Mutex scaling;
    Template template;

    Series instances; // of Instance
    Series outdated;  // the set of machines that may differ from those
    Series awaited;   // the set of instances that may lack a node
    bool instances_valid;

    // As of the last pass.
    int32_t target;
    int32_t nodes[NODE_STANDINGS];
    int32_t provisioned; // registered and started, when the cluster state was last updated
    int32_t unregistered;
    int32_t long_unregistered; // among those
    int32_t upcoming;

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
    int32_t hurried;            // how many passes are to follow without a sleep
    int32_t new_pending;        // pods that have become unscheduled in this instant
    uint32_t first_new_version; // of the first of them
    Timer pod_observer;         // at the end of that instant
    Timer redeployment;         // with another command line
    Timer relist;               // of every group's instances
    int32_t events;             // that wait to be sent
    Timer broadcaster;          // of the next

    Table pending;     // the set of unscheduled pods
    Table terminating; // the set of bound pods that are being deleted, until written off
    Snapshot snapshot;
    NodeGroup *groups;
    Series busy;    // the set of pools that a pass has a reason to visit: see `let_groups_rest`
    Table unneeded; // of Unneeded
    bool moves_forwards; // how the map of nodes happens to be ordered: see planner.c
    Table unremovable;   // of Time: when to look at the node again
    Table deletions;     // of Deletion
    int32_t deleting;    // how many that holds
    int32_t draining;    // and how many of them have `drain`
    Time last_scale_up, last_scale_down, last_failure;
};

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

static inline size_t count_entries(const Table *table) {
    size_t count = 0;
    for (uint32_t owner = 0; owner < table->owners; owner++)
        count += table->series[owner].count;
    return count;
}

static inline void wake_group(Autoscaler *autoscaler, uint32_t pool) {
    if (pool < autoscaler->process.spec->pool_count)
        series_mark(&autoscaler->busy, arena_of(autoscaler), pool, true);
}

static inline int32_t registered_nodes(const NodeGroup *group) {
    return group->nodes[NODE_READY] + group->nodes[NODE_NOT_STARTED] + group->nodes[NODE_UNREADY] +
           group->nodes[NODE_DELETED];
}

// For a hook.
static inline const Object *copy_pool(Autoscaler *autoscaler, uint32_t pool, AnyObject *room) {
    return lister_copy(&autoscaler->process, KIND_POOL, (Name){pool, 0}, room);
}

#endif
