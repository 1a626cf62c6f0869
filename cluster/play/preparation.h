// Brings the playground to where a scenario starts: pools of its size and settings, with healthy
// machines that no earlier round has marked, and both of MCM's processes at work behind the proxy.
#ifndef CLUSTER_PLAY_PREPARATION_H
#define CLUSTER_PLAY_PREPARATION_H

#include "cluster/play/playground.h"

// Changes nothing. Workloads are not play's to make, so they must be there.
bool check_workloads(const Playground *playground, const ClusterSpec *spec, GError **error);

// False, with the loop's failure.
bool prepare(Playground *playground, const ClusterSpec *spec);

// The first process that does not watch machines through the proxy; NULL if both do.
const char *absent_process(const Playground *playground);

// The index of the workload whose name the pod's controller has; UNSET if there is none.
int32_t workload_of_pod(const ClusterSpec *spec, const Doc *pod);

#endif
