#include "model/kube/decide.h"

#include "model/kube/lister.h"

// So that an explanation can show what a rule saw of the subject's relatives.
static void note_reads(Process *process, const Predicate *predicate, Name subject) {
    for (size_t i = 0; predicate != NULL && i < predicate->term_count; i++) {
        const Term *term = &predicate->terms[i];
        const Object *related = store_find(&process->cache, predicate->kind, subject);
        related = related != NULL ? store_related(&process->cache, related, term->kind) : NULL;
        if (related != NULL)
            lister_view(process, term->kind, related->name);
    }
}

Answer decide(Process *process, Decision decision, const Object *subject) {
    Rules rules = process->policy->rules;
    const Rule *rule = rules_match(rules, decision, &process->cache, subject);
    for (size_t i = 0; api_wants_notes(process->api) && i < rules.count; i++)
        if (rules.items[i].decision == decision && (rule == NULL || &rules.items[i] <= rule))
            note_reads(process, rules.items[i].predicate, subject->name);
    if (rule == NULL)
        return ANSWER_NONE;
    if (process->rule_firings == NULL)
        process->rule_firings = ARENA_ARRAY(&process->sim->arena, int64_t, rules.count);
    process->rule_firings[rule - rules.items]++;
    return rule->answer;
}

int64_t rule_firings(const Api *api, size_t index) {
    int64_t firings = 0;
    for (ProcessId id = 0; id < PROCESS_COUNT; id++)
        if (api->processes[id] != NULL && api->processes[id]->rule_firings != NULL)
            firings += api->processes[id]->rule_firings[index];
    return firings;
}
