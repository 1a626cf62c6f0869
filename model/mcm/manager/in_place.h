// The two halves of an in-place rollout, as the deployment controller runs it. Between them the
// provider drains each selected node, and the node's own agent updates it.
#ifndef MODEL_MCM_MANAGER_IN_PLACE_H
#define MODEL_MCM_MANAGER_IN_PLACE_H

#include "model/mcm/manager/deployment.h"

// in_place_select.c: labelling old nodes as candidates, and a few at a time as selected.
ApiError label_candidates(const Deployment *d);
ApiError select_for_update(const Deployment *d, bool *selected_any);

// in_place_transfer.c: moving updated machines to the newest set, and opening their nodes.
ApiError transfer_updated_machines(const Deployment *d, int32_t *transferred);
ApiError finish_transfers(const Deployment *d);

#endif
