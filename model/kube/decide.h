// Asking a policy's rules at a decision point. The subject is the controller's own copy.
#ifndef MODEL_KUBE_DECIDE_H
#define MODEL_KUBE_DECIDE_H

#include "model/kube/process.h"

// ANSWER_NONE leaves the decision to upstream's logic.
Answer decide(Process *process, Decision decision, const Object *subject);

// For a question of yes or no, to which upstream's logic says `upstream`.
static inline bool decide_whether(Process *process, Decision decision, const Object *subject,
                                  bool upstream) {
    Answer answer =
        process->policy->rules.count == 0 ? ANSWER_NONE : decide(process, decision, subject);
    return answer == ANSWER_NONE ? upstream : answer == ANSWER_YES;
}

// How often the policy's rule at `index` has answered in this run.
int64_t rule_firings(const Api *api, size_t index);

#endif
