// ClusterStateRegistry: how each node group is doing.
#ifndef MODEL_AUTOSCALER_CLUSTER_STATE_H
#define MODEL_AUTOSCALER_CLUSTER_STATE_H

#include "model/autoscaler/state.h"

// Brings the group's cached instances up to date (NodeGroup.Nodes).
void list_instances(Autoscaler *autoscaler, uint32_t pool);

void update_cluster_state(Autoscaler *autoscaler);

bool cluster_is_healthy(const Autoscaler *autoscaler);
bool group_is_healthy(const Autoscaler *autoscaler, const NodeGroup *group);
bool group_is_backed_off(Autoscaler *autoscaler, const NodeGroup *group);
bool is_long_unregistered(Autoscaler *autoscaler, const NodeGroup *group, const Instance *instance);

int32_t upcoming_nodes(Autoscaler *autoscaler, const NodeGroup *group);

// Recalculate: reads the target sizes again, from a cache that may lack the last write.
void recalculate(Autoscaler *autoscaler);

void register_scale_up(Autoscaler *autoscaler, NodeGroup *group, int32_t increase);
void back_off(Autoscaler *autoscaler, NodeGroup *group);

#endif
