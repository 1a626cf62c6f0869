#include "model/policy/rules.h"

#include <string.h>

#define IN(process) (1U << PROCESS_##process)
#define WITH(kind) .with = KIND_BIT(KIND_##kind)

const HookInfo hook_info[HOOK_COUNT] = {
#define HOOK(id, hook_name, in, kind, type, text, ...)                                             \
    {.name = hook_name,                                                                            \
     .processes = in,                                                                              \
     .subject = KIND_##kind,                                                                       \
     .answer = ANSWER_##type,                                                                      \
     .meaning = text,                                                                              \
     __VA_ARGS__},
#include "model/policy/hooks.def"
#undef HOOK
};

bool rules_have_script_in(const Rules *rules, ProcessId process) {
    for (size_t i = 0; i < rules->count; i++) {
        const Rule *rule = &rules->items[i];
        if (rule->script != NULL && rule->point < HOOK_COUNT &&
            (hook_info[rule->point].processes & 1U << process) != 0)
            return true;
    }
    return false;
}

static bool excludes_ordinary_machines(const Term *term) {
    static const char *const fixed[] = {"phase", "deleting", "preserved", "priority", NULL};
    static const Machine ordinary = {.meta.kind = KIND_MACHINE,
                                     .annotations.priority = PRIORITY_DEFAULT,
                                     .status.phase = PHASE_RUNNING};
    return term->kind == KIND_MACHINE && g_strv_contains(fixed, term->field->name) &&
           !tests_pass(term->tests, field_read(term->field, NULL, &ordinary.meta).number);
}

bool rules_reach_ordinary_machines(const Rules *rules, Hook hook) {
    for (const Rule *const *rule = rules_at(rules, hook); rule != NULL && *rule != NULL; rule++) {
        const Predicate *predicate = (*rule)->predicate;
        bool excluded = false;
        for (size_t i = 0; predicate != NULL && i < predicate->term_count; i++)
            excluded |= excludes_ordinary_machines(&predicate->terms[i]);
        if (!excluded)
            return true;
    }
    return false;
}

Kinds predicate_kinds(const Predicate *predicate) {
    Kinds kinds = 0;
    for (size_t i = 0; predicate != NULL && i < predicate->term_count; i++) {
        const Term *term = &predicate->terms[i];
        kinds |= term->field->counted;
        if (term->kind != predicate->kind)
            kinds |= KIND_BIT(term->kind);
        if (term->kind == KIND_MACHINESET && predicate->kind != KIND_MACHINESET)
            kinds |= KIND_BIT(KIND_MACHINE); // a node leads to its set through its machine
    }
    return kinds;
}
