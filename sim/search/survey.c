#include "sim/search/survey.h"

#include <glib.h>

// The limit keeps a survey of a run of years within 64 MB.
enum { FIRST_CAPACITY = 1024, MAX_TARGETS = 1 << 21 };

static void add_target(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {
    Survey *survey = CONTAINER_OF(listener, Survey, listener);
    if (survey->count == MAX_TARGETS)
        return;
    if (survey->count == survey->capacity) {
        survey->capacity = GREATER(survey->capacity * 2, FIRST_CAPACITY);
        survey->targets = g_renew(Target, survey->targets, survey->capacity);
    }
    Target *target = &survey->targets[survey->count++];
    *target = (Target){point->site, 0, point->time,
                       survey->subject->traits(survey->subject, point->site), taken != NULL};
    target->traits.allowed &= point->possible;
}

void survey_take(Survey *survey, Subject *subject, const Schedule *schedule) {
    survey->listener.offered = add_target;
    survey->subject = subject;
    survey->count = 0;
    schedule_copy(&survey->schedule, schedule);
    subject->run(subject, &(Attempt){&survey->schedule, &survey->listener, NULL}, &survey->outcome);
}

void survey_clear(Survey *survey) {
    g_free(survey->targets);
    *survey = (Survey){0};
}

Deviation survey_address(const Survey *survey, size_t target) {
    Target *own = &survey->targets[target];
    if (own->occurrence == 0) {
        uint32_t visits = 0;
        for (size_t i = 0; i <= target; i++)
            visits += site_equal(survey->targets[i].site, own->site);
        own->occurrence = visits;
    }
    return (Deviation){.site = own->site, .occurrence = own->occurrence};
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
    Timing timing = {.listener = {note_taken}, .times = times};
    Outcome outcome;
    subject->run(subject, &(Attempt){schedule, &timing.listener, NULL}, &outcome);
    schedule_copy(schedule, &timing.taken);
}
