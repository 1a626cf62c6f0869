#include "model/mcm/options.h"

enum { MAX_RETRIES = 15 };

static int64_t own_flag(const Process *process, Flag of_manager, Flag of_provider) {
    return flag_of(process, process->program->id == PROCESS_MCM ? of_manager : of_provider);
}

void mcm_init_clients(Process *process, RateLimiter limiters[CLUSTER_COUNT]) {
    for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        limiters[cluster] = rate_limiter(own_flag(process, FLAG_MCM_QPS, FLAG_PROVIDER_QPS),
                                         own_flag(process, FLAG_MCM_BURST, FLAG_PROVIDER_BURST));
    process_limit_by_cluster(process, limiters);
    process->discovery_limiter = &limiters[CLUSTER_TARGET];
}

void mcm_init_queue(WorkQueue *queue, Process *process, Actor actor, Kind kind,
                    Reconcile reconcile) {
    int64_t workers = own_flag(process, FLAG_MCM_SYNCS, FLAG_PROVIDER_SYNCS);
    queue_init(queue, process,
               (QueueOptions){.actor = actor,
                              .kind = kind == KIND_COUNT ? KIND_POOL : kind,
                              .has_single_key = kind == KIND_COUNT,
                              .is_pure = true,
                              .reconcile = reconcile,
                              .workers = (int32_t)LESSER(workers, INT32_MAX),
                              .max_retries = MAX_RETRIES});
}
