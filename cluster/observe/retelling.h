// The scenario under which the model does what a history shows.
//
// No source names MCM's version, or shows that a controller stalled. So this tries each version,
// and a pause wherever a real controller answered a step later than the simulated one.
#ifndef CLUSTER_OBSERVE_RETELLING_H
#define CLUSTER_OBSERVE_RETELLING_H

#include "cluster/observe/agreement.h"
#include "cluster/observe/observe.h"

typedef struct {
    Doc *scenario;
    RunRecord *run; // with its changes
    Agreement agreement;
} Retelling;

// The observation must outlive the result.
Retelling *retell(const Observation *observation, GError **error);
void retelling_free(Retelling *retelling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Retelling, retelling_free)

// Runs another scenario, such as the same with a `schedule`, and takes it if it agrees better.
bool retelling_consider(Retelling *retelling, const Observation *observation, const Doc *scenario);

// The file, which lists what both violate. The retelling's run is then that of this text, under
// this path.
char *retelling_finish(Retelling *retelling, const Observation *observation, const char *path,
                       GError **error);

#endif
