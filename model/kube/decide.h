// Asking a policy's rules at a decision point. The subject is the controller's own copy.
#ifndef MODEL_KUBE_DECIDE_H
#define MODEL_KUBE_DECIDE_H

#include "model/kube/hook.h"

static inline Answer decide(Process *process, Hook hook, const Object *subject) {
    if (hook == HOOK_VICTIM)
        return HOOKED(process, hook, (Answer)ANSWER_NONE, subject);
    Answer answer = HOOKED(process, hook, (Answer)-1, subject);
    return answer < 0 ? ANSWER_NONE : answer + ANSWER_CORDON;
}

static inline bool decide_whether(Process *process, Hook hook, const Object *subject,
                                  bool upstream) {
    if (hook == HOOK_DRAIN_COMPLETE && process->program->id == PROCESS_MCO)
        hook = HOOK_NODE_DRAINED;
    return HOOKED(process, hook, upstream, subject);
}

#endif
