// The worker controller: the second writer of a deployment's replicas. The gardenlet's steps before
// and after it, which stop and start the control plane's parts, are in the same pass here.
#ifndef MODEL_GARDENER_WORKER_H
#define MODEL_GARDENER_WORKER_H

#include "model/gardener/watchdog.h"

typedef struct {
    Process process;
    Shoot *shoot;
    Watchdog *watchdog;
    WorkQueue reconciles;
    Stamp published_at; // when the autoscaler last got its list of pools
    bool outstanding;   // a change has had no successful reconcile yet; outlasts a restart
} WorkerController;

// `worker` must be zeroed.
void worker_launch(WorkerController *worker, Watchdog *watchdog, const Policy *policy);

void worker_request_reconcile(WorkerController *worker);

#endif
