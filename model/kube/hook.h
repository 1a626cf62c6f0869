// Running a policy's rules at a hook.
//
//     bool may = HOOKED(process, HOOK_MARK_FAILED, may_replace(process, machine), &machine->meta);
//
// A script may send requests, so a hook may block: its subject is the controller's own copy.
#ifndef MODEL_KUBE_HOOK_H
#define MODEL_KUBE_HOOK_H

#include "model/kube/process.h"

// Beyond the table's hooks, each request is one, and each read of one object from a lister. A
// script's event handlers stand at VERB_WATCH, and its periodic tasks at the end.
static inline HookPoint request_point(Verb verb, Kind kind) {
    return (HookPoint)(HOOK_COUNT + verb * KIND_COUNT + kind);
}

enum { PERIODIC_POINT = HOOK_COUNT + VERB_COUNT * KIND_COUNT, HOOK_POINTS };

typedef struct {
    Pod *items; // in the task's scratch memory
    size_t count;
} Pods;

struct HookCall {
    const Object *subject; // NULL if the hook has none; written to if it `edits`
    const Object *with;
    int64_t number;
    Pods *pods; // for ANSWER_PODS
    HookPoint point;
    Answer answer;
    bool needs_object; // it stands for a read, which cannot end well without one
};

static inline bool is_hooked(const Process *process, HookPoint point) {
    return UNLIKELY(rules_at(&process->policy->rules, point) != NULL);
}

// Returns whether a rule has answered, so that upstream's logic is not to run.
bool hooks_run_before(Process *process, HookCall *call);
Answer hooks_run_after(Process *process, HookCall *call, Answer upstream);

// The value of `upstream`, as the rules at the hook leave it. The rest initialises a HookCall.
#define HOOKED(process, hook, upstream, ...)                                                       \
    __extension__({                                                                                \
        HookCall hook_call;                                                                        \
        bool hooked = is_hooked((process), (hook));                                                \
        if (hooked)                                                                                \
            hook_call = (HookCall){.point = (hook), .subject = __VA_ARGS__};                       \
        Answer hook_answer =                                                                       \
            hooked && hooks_run_before((process), &hook_call) ? hook_call.answer : (upstream);     \
        (__typeof__(upstream))(hooked ? hooks_run_after((process), &hook_call, hook_answer)        \
                                      : hook_answer);                                              \
    })

typedef ApiError (*Sender)(Process *process, Request *request);
ApiError hooks_run_request(Process *process, Request *request, Sender send);

static inline ApiError hooked_request(Process *process, Request *request, Sender send) {
    return is_hooked(process, request_point(request->verb, request->kind))
               ? hooks_run_request(process, request, send)
               : send(process, request);
}

// An object of which only the name is known. Its version is 0, which reads as not existing.
const Object *object_named(AnyObject *room, const ClusterSpec *spec, Kind kind, Name name);

// Whether the rule applies here. If so, this counts as a firing.
bool rule_fires(Process *process, const Rule *rule, const Object *subject);

// How often the policy's rule at `index` has fired in this run.
int64_t rule_firings(const Api *api, size_t index);

#endif
