#include "model/mcm/options.h"

enum { MANAGER_WORKERS = 10, PROVIDER_WORKERS = 50, MAX_RETRIES = 15 };

void mcm_init_clients(Process *process, RateLimiter limiters[CLUSTER_COUNT]) {
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        limiters[cluster] = rate_limiter(flag_of(process, FLAG_KUBE_API_QPS),
                                         flag_of(process, FLAG_KUBE_API_BURST));
    process_limit_by_cluster(process, limiters);
    process->discovery_limiter = &limiters[CLUSTER_TARGET];
}

void mcm_init_queue(WorkQueue *queue, Process *process, Actor actor, Kind kind,
                    Reconcile reconcile) {
    int32_t workers = (int32_t)LESSER(flag_of(process, FLAG_CONCURRENT_SYNCS), INT32_MAX);
    if (workers == UNSET)
        workers = process->program->id == PROCESS_MCM ? MANAGER_WORKERS : PROVIDER_WORKERS;
    queue_init(queue, process,
               (QueueOptions){.actor = actor,
                              .kind = kind,
                              .reconcile = reconcile,
                              .workers = workers,
                              .max_retries = MAX_RETRIES});
}
