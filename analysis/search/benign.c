#include "analysis/search/benign.h"

#include "analysis/search/case_subject.h"
#include "sim/search/aim.h"

enum { MAX_BENIGN_DEVIATIONS = 4 };

// Also drops the deviations that missed.
static bool fails(CaseSubject *subject, Schedule *schedule) {
    Outcome outcome;
    subject_try(&subject->subject, schedule, &outcome);
    schedule_filter(schedule, outcome.hit);
    return !subject->trial->passed;
}

static void drop_needless(CaseSubject *subject, Schedule *schedule, size_t first) {
    for (size_t i = schedule->count; i-- > first;) {
        Schedule shorter = *schedule;
        schedule_filter(&shorter, ~(1U << i));
        if (fails(subject, &shorter))
            *schedule = shorter;
        i = LESSER(i, schedule->count);
    }
}

// Adds benign deviations to `schedule` if they make the case fail. Counts the schedules that it
// ran.
static bool find_failure(CaseSubject *subject, Schedule *schedule, int64_t *count) {
    Aim aim = {0};
    aim_prepare(&aim, &subject->subject, schedule);
    Rng rng = {rng_mix(subject->plan.seed)};
    bool passes = subject->trial->passed, found = false;
    size_t own = schedule->count;
    for (*count = 1; passes && !found && *count < subject->plan.c->schedules; ++*count) {
        schedule_copy(schedule, &aim.survey.schedule);
        for (uint64_t i = 1 + rng_below(&rng, MAX_BENIGN_DEVIATIONS); i > 0; i--)
            aim_add_deviation(&aim, draw_at_random(&rng), schedule);
        found = fails(subject, schedule);
    }
    if (found)
        drop_needless(subject, schedule, own);
    aim_clear(&aim);
    return found;
}

RunRecord *runner_record_schedules(Runner *runner, const RunPlan *plan, Keep keep) {
    const Case *c = plan->c;
    if (c->schedules <= 1)
        return runner_record(runner, plan, keep);
    g_autoptr(CaseSubject) subject = case_subject_new(runner, c);
    subject->plan = *plan;
    subject->moves_steps = false;
    subject->bounds.deviations &= EXPLORE_DELAY | EXPLORE_PICK;
    subject->bounds.max_delay = LESSER(subject->bounds.max_delay, BENIGN_DELAY);
    Schedule schedule = plan->schedule != NULL ? *plan->schedule : c->schedule;
    int64_t count = 0;
    if (find_failure(subject, &schedule, &count))
        subject->plan.schedule = &schedule;
    RunRecord *record = runner_record(runner, &subject->plan, keep);
    record->schedules = count;
    return record;
}
