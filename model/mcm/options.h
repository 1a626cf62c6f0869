// What both of MCM's processes set up alike.
#ifndef MODEL_MCM_OPTIONS_H
#define MODEL_MCM_OPTIONS_H

#include "model/kube/workqueue.h"

// Gives the process one rate limiter for each cluster.
void mcm_init_clients(Process *process, RateLimiter limiters[CLUSTER_COUNT]);

// The safety controllers' own WaitForCacheSync sleeps before it looks, so each call takes this
// long.
#define CACHE_SYNC_WAIT (100 * MILLISECOND)

// worker.Run. A `kind` of KIND_COUNT makes a queue of SINGLE_KEY.
void mcm_init_queue(WorkQueue *queue, Process *process, Actor actor, Kind kind,
                    Reconcile reconcile);

#endif
