#include "model/kube/decide.h"

Answer decide(Process *process, Decision decision, const Object *subject) {
    Rules rules = process->policy->rules;
    const Rule *rule = rules_match(rules, decision, &process->cache, subject);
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
