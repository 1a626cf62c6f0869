// The `mcm` process: the deployment, set and overshoot controllers (upstream's pkg/controller).
#ifndef MODEL_MCM_MANAGER_MANAGER_H
#define MODEL_MCM_MANAGER_MANAGER_H

#include "model/kube/client.h"
#include "model/kube/hook.h"
#include "model/kube/listener.h"
#include "model/kube/lister.h"
#include "model/kube/workqueue.h"

#define RESYNC_PERIOD (10 * MINUTE)
enum { OVERSHOOT_STEPS = 4 };

typedef struct {
    Process process;
    RateLimiter limiters[CLUSTER_COUNT];
    WorkQueue deployments;
    WorkQueue sets;
    WorkQueue overshoot;
    Listener set_to_deployment;
    Listener machine_to_deployment;
    uint32_t overshoot_idle_at[OVERSHOOT_STEPS]; // the cache's changes when each last did nothing
} ControllerManager;

static inline ControllerManager *manager_of(Process *process) {
    return CONTAINER_OF(process, ControllerManager, process);
}

void manager_launch(Api *api, const Policy *policy);

ApiError reconcile_deployment(Process *process, Name name);
ApiError reconcile_machine_set(Process *process, Name name);
ApiError reconcile_overshoot(Process *process, Name key);

#endif
