#include "runner/trial.h"

static Tolerance tolerance_of(const Case *c, const Violation *violation) {
    return violation_is_of_check(violation) ? c->tolerances[violation->check]
                                            : c->expectations[violation->expectation].tolerance;
}

static size_t length_of(const Violation *list) {
    size_t length = 0;
    for (; list != NULL; list = list->next)
        length++;
    return length;
}

void trial_take_violations(Trial *trial, const Case *c, Arena *arena, const Violation *of_checks,
                           const Violation *of_expectations) {
    size_t count = length_of(of_checks) + length_of(of_expectations);
    Violation *all = count > 0 ? ARENA_ARRAY(arena, Violation, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        bool check_first = of_expectations == NULL ||
                           (of_checks != NULL && of_checks->time <= of_expectations->time);
        const Violation **first = check_first ? &of_checks : &of_expectations;
        assert(*first != NULL);
        all[i] = **first;
        all[i].next = NULL;
        all[i].allowed = tolerance_of(c, *first) != MUST_HOLD;
        *first = (*first)->next;
    }
    trial->violations = all;
    trial->violation_count = count;
}

static bool has_violation(const Trial *trial, const Case *c, const char *name) {
    for (size_t i = 0; i < trial->violation_count; i++)
        if (violation_name(c, &trial->violations[i]) == name)
            return true;
    return false;
}

const char *trial_next_missing(const Trial *trial, const Case *c, size_t *cursor) {
    while (*cursor < CHECK_COUNT + c->expectation_count) {
        size_t at = (*cursor)++;
        bool is_check = at < CHECK_COUNT;
        Tolerance tolerance =
            is_check ? c->tolerances[at] : c->expectations[at - CHECK_COUNT].tolerance;
        const char *name = is_check ? check_info[at].name : c->expectations[at - CHECK_COUNT].name;
        if (tolerance == MUST_BE_VIOLATED && !has_violation(trial, c, name))
            return name;
    }
    return NULL;
}
