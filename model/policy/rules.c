#include "model/policy/rules.h"

#define IN(process) (1U << PROCESS_##process)

const DecisionInfo decision_info[DECISION_COUNT] = {
    [DECIDE_VICTIM] = {"machineset.victim", KIND_MACHINE, ANSWER_FIRST, ANSWER_SKIP, IN(MCM),
                       "Where a machine stands when its set has a surplus. A skipped one is never "
                       "taken for the count."},
    [DECIDE_COUNTS_AS_REPLICA] = {"machineset.counts-as-replica", KIND_MACHINE, ANSWER_YES,
                                  ANSWER_NO, IN(MCM),
                                  "Whether a machine counts towards its set's replicas."},
    [DECIDE_DELETE_MARKED] =
        {"machineset.delete-marked", KIND_MACHINE, ANSWER_YES, ANSWER_NO, IN(MCM),
         "Whether a set deletes a machine of priority 1 even without a surplus."},
    [DECIDE_TERMINATE_FAILED] = {"machineset.terminate-failed", KIND_MACHINE, ANSWER_YES, ANSWER_NO,
                                 IN(MCM), "Whether a set deletes a Failed machine."},
    [DECIDE_MARK_FAILED] =
        {"machine.mark-failed", KIND_MACHINE, ANSWER_YES, ANSWER_NO, IN(PROVIDER),
         "Whether a machine whose health timeout has passed is declared Failed now."},
    [DECIDE_CLOSE_NODE] =
        {"machine.close-node", KIND_MACHINE, ANSWER_CORDON, ANSWER_TAINT, IN(PROVIDER),
         "How a drain for deletion or preservation closes the node. The taint is preservation's."},
    [DECIDE_UNCORDON] = {"machine.uncordon", KIND_MACHINE, ANSWER_YES, ANSWER_NO,
                         IN(PROVIDER) | IN(MCM),
                         "Whether a cordoned node is uncordoned when its machine recovers, leaves "
                         "preservation or has been updated in place."},
    [DECIDE_DRAIN_COMPLETE] =
        {"drain.complete", KIND_NODE, ANSWER_YES, ANSWER_NO, IN(PROVIDER) | IN(MCO),
         "Whether a drain whose evictions succeeded counts as done, or is tried again."},
    [DECIDE_CANDIDATE] = {"autoscaler.candidate", KIND_NODE, ANSWER_YES, ANSWER_NO, IN(AUTOSCALER),
                          "Whether the autoscaler considers a node for scale-down."},
};

const char *const answer_words[ANSWER_COUNT] = {"",     "yes",  "no",     "first",
                                                "last", "skip", "cordon", "taint"};

char *decision_answers(Decision decision) {
    const DecisionInfo *info = &decision_info[decision];
    GString *words = g_string_new(answer_words[info->first_answer]);
    for (Answer answer = info->first_answer + 1; answer <= info->last_answer; answer++)
        g_string_append_printf(words, "|%s", answer_words[answer]);
    return g_string_free(words, FALSE);
}

bool rules_cover(Rules rules, Decision decision) {
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i].decision == decision)
            return true;
    return false;
}

Kinds rules_watched_kinds(Rules rules, ProcessId process) {
    Kinds kinds = 0;
    for (const Rule *rule = rules.items; rule != NULL && rule < rules.items + rules.count; rule++) {
        if (rule->predicate == NULL ||
            (decision_info[rule->decision].processes & 1U << process) == 0)
            continue;
        for (size_t i = 0; i < rule->predicate->term_count; i++) {
            const Term *term = &rule->predicate->terms[i];
            kinds |= KIND_BIT(term->kind) | term->field->counted;
            if (term->kind == KIND_MACHINESET) // a node leads to its set through its machine
                kinds |= KIND_BIT(KIND_MACHINE);
        }
    }
    return kinds;
}

const Rule *rules_match(Rules rules, Decision decision, const Store *cache, const Object *subject) {
    for (size_t i = 0; i < rules.count; i++) {
        const Rule *rule = &rules.items[i];
        if (rule->decision == decision &&
            (rule->predicate == NULL || predicate_matches(rule->predicate, cache, subject)))
            return rule;
    }
    return NULL;
}
