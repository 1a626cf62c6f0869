// What both of MCM's processes set up alike.
#ifndef MODEL_MCM_OPTIONS_H
#define MODEL_MCM_OPTIONS_H

#include "model/kube/workqueue.h"

// Gives the process one rate limiter for each cluster.
void mcm_init_clients(Process *process, RateLimiter limiters[CLUSTER_COUNT]);

// worker.Run
void mcm_init_queue(WorkQueue *queue, Process *process, Actor actor, Kind kind,
                    Reconcile reconcile);

#endif
