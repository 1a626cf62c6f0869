#include "model/kube/hook.h"

#include <string.h>

const Object *object_named(AnyObject *room, const ClusterSpec *spec, Kind kind, Name name) {
    memset(room, 0, kind_info[kind].size);
    if (kind == KIND_NODE)
        room->node = node_new(spec, name);
    else if (kind == KIND_POD && name.owner < spec->workload_count)
        room->pod = pod_new(spec, name);
    room->meta = (Object){.name = name, .kind = kind};
    return &room->meta;
}

// So that an explanation can show what a rule saw of the subject's relatives.
static void note_reads(Process *process, const Predicate *predicate, const Object *subject) {
    for (size_t i = 0; i < predicate->term_count; i++) {
        Kind kind = predicate->terms[i].kind;
        const Object *related = store_related(&process->cache, subject, kind);
        if (related != NULL && related != subject)
            process_note(process, NOTE_CACHE_READ, kind, related->name);
    }
}

bool rule_fires(Process *process, const Rule *rule, const Object *subject) {
    const Rules *rules = &process->policy->rules;
    const Task *task = process->sim->task;
    if (rule->within != NULL &&
        (task == NULL || g_strcmp0(task->scope.function, rule->within) != 0))
        return false;
    if (rule->predicate != NULL && api_wants_notes(process->api))
        note_reads(process, rule->predicate, subject);
    if (rule->predicate != NULL && !predicate_matches(rule->predicate, &process->cache, subject))
        return false;
    if (process->rule_firings == NULL)
        process->rule_firings = ARENA_ARRAY(&process->sim->arena, int64_t, rules->total);
    process->rule_firings[rule - rules->items]++;
    return true;
}

bool hooks_run_before(Process *process, HookCall *call) {
    const Rules *rules = &process->policy->rules;
    for (const Rule *const *rule = rules_at(rules, call->point); *rule != NULL; rule++)
        if ((*rule)->timing != RUNS_AFTER && rule_fires(process, *rule, call->subject) &&
            rules->engine->run_hook(process, *rule, call))
            return true;
    return false;
}

Answer hooks_run_after(Process *process, HookCall *call, Answer upstream) {
    const Rules *rules = &process->policy->rules;
    call->answer = upstream;
    for (const Rule *const *rule = rules_at(rules, call->point); *rule != NULL; rule++) {
        if ((*rule)->timing != RUNS_AFTER || !rule_fires(process, *rule, call->subject))
            continue;
        if ((*rule)->script == NULL)
            return (*rule)->answer;
        rules->engine->run_hook(process, *rule, call);
    }
    return call->answer;
}

// A read's hook works on a copy, so that the caller's object is as it was unless all ends well.
OUT_OF_LINE ApiError hooks_run_request(Process *process, Request *request, Sender send) {
    bool reads = request->verb == VERB_GET || request->verb == VERB_CACHE_GET;
    Object *wanted = request->object;
    AnyObject room;
    HookCall call = {wanted, .point = request_point(request->verb, request->kind),
                     .needs_object = reads && wanted != NULL};
    if (request->verb != VERB_LIST && (reads || wanted == NULL))
        call.subject = object_named(&room, process->spec, request->kind, request->name);
    if (reads)
        request->object = &room.meta;
    Answer answer = hooks_run_before(process, &call) ? call.answer : send(process, request);
    ApiError error = (ApiError)hooks_run_after(process, &call, answer);
    request->object = wanted;
    if (reads && wanted != NULL && error == API_OK)
        object_copy(wanted, &room.meta);
    return error;
}

int64_t rule_firings(const Api *api, size_t index) {
    int64_t firings = 0;
    for (ProcessId id = 0; id < PROCESS_COUNT; id++)
        if (api->processes[id] != NULL && api->processes[id]->rule_firings != NULL)
            firings += api->processes[id]->rule_firings[index];
    return firings;
}
