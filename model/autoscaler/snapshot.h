// The nodes and pods as a pass listed them at its start. It lives in the pass's scratch memory.
#ifndef MODEL_AUTOSCALER_SNAPSHOT_H
#define MODEL_AUTOSCALER_SNAPSHOT_H

#include "model/autoscaler/packing.h"
#include "model/autoscaler/state.h"

typedef enum { NODE_READY, NODE_NOT_STARTED, NODE_UNREADY, NODE_DELETED } NodeStanding;

typedef struct {
    Node node;
    NodeStanding standing;
    Resources lingering; // of pods that have been terminating for too long to count
    bool empty;          // but for DaemonSets' pods
    bool managed;        // it has a Machine, in a pool that the autoscaler manages
    bool deleting;       // by this life of the autoscaler
    bool replaced;       // an upcoming node stands in for it
} ListedNode;

typedef struct {
    ListedNode *nodes; // in order of name
    size_t node_count;
    Bins bins;             // one for each node, then the upcoming ones
    SimulatedPod *waiting; // the unscheduled pods, then those of nodes being drained
    size_t waiting_count;
    size_t ready_count;          // of the nodes for which `is_listed_ready` holds
    bool unknown, unknown_ready; // whether any node is a MEMBER_UNKNOWN, and any of those
} Snapshot;

// obtainNodeLists and initializeClusterSnapshot
Snapshot snapshot_take(Autoscaler *autoscaler);

static inline Bin *snapshot_bin(const Snapshot *snapshot, const ListedNode *listed) {
    return &snapshot->bins.items[listed - snapshot->nodes];
}

// GetNodeReadiness, which is stricter than the Ready condition.
bool is_usable(const Node *node);

// ReadyNodeLister and FilterOutNodesWithStartupTaints
bool is_listed_ready(const Node *node);

// When a pod counts as gone although it is still there (IsPodLongTerminating); FOREVER if it is not
// terminating.
Time pod_written_off_at(const ClusterSpec *spec, const Pod *pod);

#endif
