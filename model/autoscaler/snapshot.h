// The nodes and pods as a pass listed them at its start. Events that come during the pass only
// mark nodes for the next.
#ifndef MODEL_AUTOSCALER_SNAPSHOT_H
#define MODEL_AUTOSCALER_SNAPSHOT_H

#include "model/autoscaler/state.h"

void snapshot_init(Autoscaler *autoscaler);
void snapshot_clear(Autoscaler *autoscaler);

// The node, its machine or its pods have changed.
static inline void snapshot_mark(Autoscaler *autoscaler, Name node) {
    table_mark(&autoscaler->snapshot.sets[NODES_CHANGED], arena_of(autoscaler), node, true);
}

// Takes back the last pass's simulation, and catches up with the cache.
void snapshot_update(Autoscaler *autoscaler);

// NULL if the node is not listed.
static inline ListedNode *snapshot_find(const Autoscaler *autoscaler, Name name) {
    return table_find(&autoscaler->snapshot.nodes, name);
}

// Brings the node's `movable` up to date with the cache.
void snapshot_list_movable(Autoscaler *autoscaler, ListedNode *listed);

// Whether an upcoming node stands in for it.
static inline bool is_replaced(const Autoscaler *autoscaler, const ListedNode *listed) {
    return listed->membership == MEMBER_LISTED && listed->standing == NODE_NOT_STARTED &&
           autoscaler->groups[listed->node.meta.name.owner].upcoming > 0;
}

// GetNodeReadiness, which is stricter than the Ready condition. A node that waits for Gardener's
// critical components is not ready either.
bool is_usable(const Node *node);

// With the pods that the simulation has put there.
bool is_underused(const Autoscaler *autoscaler, const ListedNode *listed);

// The taints that a template would take over from it.
Taints lasting_taints(const Node *node);

// The autoscaler neither makes room for such a pod nor evicts it.
static inline bool is_expendable(const Process *process, const Pod *pod) {
    return pod->spec.shape->priority < flag_of(process, FLAG_EXPENDABLE_PRIORITY_CUTOFF);
}

// When a pod counts as gone although it is still there (IsPodLongTerminating); FOREVER if it is not
// terminating.
Time pod_written_off_at(const Pod *pod);

// Whether a node's removal needs another place for it.
static inline bool must_move(const Process *process, const Pod *pod, Time now) {
    return !pod->spec.shape->daemon_set && !is_expendable(process, pod) &&
           pod_written_off_at(pod) > now;
}

#endif
