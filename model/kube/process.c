#include "model/kube/process.h"

OUT_OF_LINE void process_note(Process *process, NoteType type, Kind kind, Name name) {
    if (!api_wants_notes(process->api))
        return;
    const Task *task = process->sim->task;
    api_note(process->api, &(Note){type, process_current_actor(process), kind, name,
                                   &process->cache, task != NULL ? task->scope.function : NULL});
}

bool process_breaks_tie(Process *process, Kind kind, Name name) {
    return sim_choose(process->sim, site_of(process_current_actor(process), VERB_ORDER, kind, name),
                      MAY(PICK)) != NULL;
}

void process_limit_by_cluster(Process *process, RateLimiter limiters[CLUSTER_COUNT]) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        process->limiter_for[kind] = &limiters[kind_info[kind].cluster];
    process->eviction_limiter = &limiters[CLUSTER_TARGET];
}

void process_add_part(Process *process, ProcessPart *part) {
    list_append(&process->parts, &part->link);
}
