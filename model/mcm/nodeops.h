// Changing a node by reading it live and writing it back.
//
// Upstream wraps these in RetryOnConflict, but hides the conflict inside an error of its own, so
// none is ever tried again.
#ifndef MODEL_MCM_NODEOPS_H
#define MODEL_MCM_NODEOPS_H

#include "model/kube/client.h"

ApiError node_add_taint(Process *process, Name name, Taint taint);

// Sends nothing if the caller's copy lacks the taint.
ApiError node_remove_taint(Process *process, const Node *seen, Taint taint);

// Both of MCM's scale-down-disabled annotations. A missing node is no error.
ApiError node_set_scale_down_disabled(Process *process, Name name, bool disabled);

typedef struct {
    ConditionType type;
    ConditionStatus status;
    InPlaceReason in_place;         // for CONDITION_IN_PLACE_UPDATE
    PreservedDrain preserved_drain; // for CONDITION_PRESERVED
} NodeCondition;

// Leaves the updated node in `*node`.
ApiError node_set_condition(Process *process, Name name, NodeCondition condition, Node *node);

#endif
