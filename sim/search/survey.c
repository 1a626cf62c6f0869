#include "sim/search/survey.h"

enum { FIRST_CAPACITY = 1024 };

// Halves the targets by a coin of their own, since a stride would fall in step with a loop.
static bool is_sampled(const Survey *survey, const Target *target) {
    uint64_t coin = rng_mix((uint64_t)target->time << 20 ^ (uint64_t)target->occurrence << 8 ^
                            site_class(target->site) ^ (uint64_t)target->site.number << 40);
    return coin % ((uint64_t)1 << survey->halvings) == 0 || target->taken || target->traits.window;
}

static void make_room(Survey *survey) {
    if (survey->count >= survey->max_targets) {
        size_t kept = 0;
        survey->halvings++;
        for (size_t i = 0; i < survey->count; i++)
            if (is_sampled(survey, &survey->targets[i]))
                survey->targets[kept++] = survey->targets[i];
        survey->count = kept;
    }
    if (survey->count == survey->capacity) {
        survey->capacity = GREATER(survey->capacity * 2, FIRST_CAPACITY);
        survey->targets = g_renew(Target, survey->targets, survey->capacity);
    }
}

static void add_target(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {
    Survey *survey = CONTAINER_OF(listener, Survey, listener);
    uint32_t occurrence =
        point->occurrence != 0 ? point->occurrence : visits_add(&survey->visits, point->site);
    Target target = {point->site, occurrence, point->time,
                     survey->subject->traits(survey->subject, point->site), taken != NULL};
    target.traits.allowed &= point->possible;
    survey->places += target.traits.allowed != 0;
    if (survey->halvings > 0 && !is_sampled(survey, &target))
        return;
    if (survey->count == survey->capacity || survey->count >= survey->max_targets)
        make_room(survey);
    survey->targets[survey->count++] = target;
}

static void copy_targets(ChoiceListener *listener, size_t count) {
    Survey *survey = CONTAINER_OF(listener, Survey, listener);
    const Survey *plain = survey->plain;
    assert(survey->count == 0 && count <= plain->count);
    if (survey->capacity < plain->capacity) {
        survey->capacity = plain->capacity;
        survey->targets = g_renew(Target, survey->targets, survey->capacity);
    }
    for (; survey->count < count; survey->count++) {
        survey->targets[survey->count] = plain->targets[survey->count];
        survey->places += plain->targets[survey->count].traits.allowed != 0;
    }
}

void survey_take(Survey *survey, Subject *subject, Attempt attempt) {
    survey->listener.offered = add_target;
    survey->listener.passed_over =
        survey->plain != NULL && survey->plain->halvings == 0 ? copy_targets : NULL;
    survey->subject = subject;
    survey->max_targets = survey->max_targets != 0 ? survey->max_targets : MAX_TARGETS;
    survey->count = 0;
    survey->places = 0;
    survey->halvings = 0;
    visits_forget(&survey->visits);
    schedule_copy(&survey->schedule, attempt.schedule);
    attempt.schedule = &survey->schedule;
    attempt.listener = &survey->listener;
    Outcome outcome;
    subject->run(subject, &attempt, &outcome);
    g_free(survey->causes);
    survey->causes = g_memdup2(outcome.causes, outcome.cause_count * sizeof(Cause));
    survey->outcome =
        (Outcome){.hit = outcome.hit, .causes = survey->causes, .cause_count = outcome.cause_count};
}

void survey_clear(Survey *survey) {
    g_free(survey->targets);
    g_free(survey->causes);
    visits_clear(&survey->visits);
    *survey = (Survey){0};
}

typedef struct {
    ChoiceListener listener;
    Schedule taken;
    Time *times;
} Timing;

static void note_taken(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {
    Timing *timing = CONTAINER_OF(listener, Timing, listener);
    if (taken == NULL)
        return;
    timing->times[timing->taken.count] = point->time;
    timing->taken.deviations[timing->taken.count++] = *taken;
}

void schedule_date(Subject *subject, Schedule *schedule, Time times[SCHEDULE_CAPACITY]) {
    Timing timing = {.listener = {.offered = note_taken}, .taken = *schedule, .times = times};
    schedule_filter(&timing.taken, schedule_select(schedule, DEVIATION_INVENTED));
    for (size_t i = 0; i < timing.taken.count; i++)
        times[i] = timing.taken.deviations[i].amount;
    Outcome outcome;
    subject->run(subject, &(Attempt){.schedule = schedule, .listener = &timing.listener}, &outcome);
    schedule_copy(schedule, &timing.taken);
}
