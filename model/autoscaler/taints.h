// The autoscaler's two taints.
#ifndef MODEL_AUTOSCALER_TAINTS_H
#define MODEL_AUTOSCALER_TAINTS_H

#include "model/autoscaler/snapshot.h"

// AddTaints and CleanTaints. `node` is the caller's copy, which may be stale. With
// cordon-node-before-terminating, the hard taint's write also cordons or uncordons.
ApiError add_taint(Autoscaler *autoscaler, const Node *node, Taint taint);
ApiError clean_taint(Autoscaler *autoscaler, const Node *node, Taint taint);

// A new life takes back the taints of the last.
void clean_up_taints(Autoscaler *autoscaler);

// Makes the soft taint follow the unneeded nodes.
void update_soft_taints(Autoscaler *autoscaler);

#endif
