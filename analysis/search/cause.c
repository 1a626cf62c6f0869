#include "analysis/search/cause.h"

// FNV-1a
static uint64_t mix_text(uint64_t hash, const char *text, size_t length) {
    for (size_t i = 0; i < length && text[i] != '\0'; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001B3U;
    return rng_mix(hash + 1);
}

// Without the number that tells namesakes apart, which changes when another one is removed.
static int own_name_length(const Expectation *expectation) {
    const char *name = expectation->name, *mark = strrchr(name, '#');
    bool numbered =
        mark != NULL && mark[1] != '\0' && mark[1 + strspn(mark + 1, "0123456789")] == 0;
    return (int)(numbered ? (size_t)(mark - name) : strlen(name));
}

Cause expectation_cause(const Expectation *expectation) {
    return mix_text(mix_text(0, expectation->name, (size_t)own_name_length(expectation)),
                    expectation->text, SIZE_MAX);
}

bool check_has_culprit(Check check) {
    return check != CHECK_COUNT && check != CHECK_CONVERGES;
}

static const char *culprit_of(const Violation *violation) {
    if (!check_has_culprit(violation->check))
        return obstacle_info[violation->obstacle.type].name;
    return violation->function != NULL ? violation->function : actor_info[violation->actor].name;
}

Cause violation_cause(const Case *c, const Violation *violation) {
    if (!violation_is_of_check(violation))
        return expectation_cause(violation_expectation(c, violation));
    return mix_text(rng_mix(violation->reason + 1U), culprit_of(violation), SIZE_MAX);
}

const Violation *trial_find_cause(const Trial *trial, const Case *c, Cause cause) {
    for (size_t i = 0; i < trial->violation_count; i++)
        if (violation_cause(c, &trial->violations[i]) == cause)
            return &trial->violations[i];
    return NULL;
}

char *cause_name(const Case *c, const Violation *violation) {
    if (violation == NULL)
        return g_strdup(ABORTED_CHECK);
    if (!violation_is_of_check(violation)) {
        const Expectation *expectation = violation_expectation(c, violation);
        int length = own_name_length(expectation);
        bool unnamed = strncmp(expectation->text, expectation->name, (size_t)length) == 0 &&
                       expectation->text[length] == ' ';
        return unnamed ? g_strdup(expectation->text)
                       : g_strdup_printf("%.*s: %s", length, expectation->name, expectation->text);
    }
    const char *culprit = culprit_of(violation);
    const char *link = *culprit == '\0' ? "" : culprit == violation->function ? " in " : " by ";
    return g_strconcat(violation_name(c, violation), "/", violation_reason(violation), link,
                       culprit, NULL);
}

static void add_abort(RunRecord *run, Time time) {
    RecordedViolation violation = {.check = ABORTED_CHECK, .time = time, .event = run->events->len};
    for (guint i = 0; i < run->remarks->len; i++)
        if (g_array_index(run->remarks, RecordedRemark, i).type == REMARK_ABORTED)
            violation.message = g_array_index(run->remarks, RecordedRemark, i).message;
    run_record_violation(run, violation);
}

RunRecord *cause_record(Runner *runner, const RunPlan *plan, Cause cause, Keep keep, guint *index) {
    const Trial *trial = runner_try(runner, plan);
    const Violation *violation = trial_find_cause(trial, plan->c, cause);
    Time end = runner_sim(runner)->now;
    if (cause == CAUSE_ABORTED ? trial->status == SIM_OK : violation == NULL)
        g_error("a schedule did not repeat its violation: the model is not deterministic");
    *index = violation != NULL ? (guint)(violation - trial->violations) : 0;
    RunRecord *run = runner_record(runner, plan, keep);
    if (cause == CAUSE_ABORTED) {
        *index = run->violations->len;
        add_abort(run, end);
    } else if (run->violations->len <= *index) { // the trace grew too long before it
        run_record_free(run);
        run = runner_record(runner, plan, KEEP_VERDICTS);
    }
    return run;
}
