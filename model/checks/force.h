// When MCM is entitled to use force on a node's pods. Private to this folder.
#ifndef MODEL_CHECKS_FORCE_H
#define MODEL_CHECKS_FORCE_H

#include "model/checks/monitor.h"

// Whether a label, a timeout or the node's true health allows it. False for a node without a
// Machine.
bool force_is_allowed(const CheckContext *context, const Node *node);

// How many refused evictions of one pod allow it. INT32_MAX for a node without a Machine.
int32_t force_retry_limit(const CheckContext *context, Name node);

// The Ready node whose VM a controller begins to delete with this change, if no force is allowed
// and workload pods are on it; otherwise NULL.
const Node *force_unduly_used_on(const CheckContext *context, const Change *vm_change);

#endif
