// The places where one run could have gone another way. Listening costs time, so a search surveys
// a run once and derives many schedules from it.
#ifndef SIM_SEARCH_SURVEY_H
#define SIM_SEARCH_SURVEY_H

#include "sim/search/subject.h"
#include "sim/visits.h"

typedef struct {
    Site site;
    uint32_t occurrence;
    Time time;
    SiteTraits traits; // `allowed` holds only what is also possible here
    bool taken;        // the surveyed schedule deviates here
} Target;

// Whether the same sort of deviation could go there.
static inline bool target_suits(const Target *target, const Deviation *deviation) {
    return !target->taken && site_class(target->site) == site_class(deviation->site) &&
           (target->traits.allowed >> deviation->kind & 1) != 0;
}

// 100 MB. Of a run with more choices, a survey keeps an even sample.
enum { MAX_TARGETS = 1 << 21 };

// Zeroed, it is ready for use.
struct Survey {
    ChoiceListener listener;
    Subject *subject;
    const Survey *plain; // may be NULL; for speed, the targets that this run shares come from there
    Schedule schedule;
    Outcome outcome; // its `hit` and its causes
    Cause *causes;
    Visits visits;
    Target *targets; // in the run's order; one for every choice, even if nothing is allowed there
    size_t count, capacity;
    size_t max_targets; // 0 for MAX_TARGETS
    unsigned halvings;  // how often the targets were thinned out for that
    uint64_t places;    // the choices at which anything is allowed, sampled or not
};

// The attempt may not have a listener.
void survey_take(Survey *survey, Subject *subject, Attempt attempt);
void survey_clear(Survey *survey);

// A deviation with the target's address, whose kind and amount are yet to be set.
static inline Deviation survey_address(const Survey *survey, size_t target) {
    return (Deviation){.site = survey->targets[target].site,
                       .occurrence = survey->targets[target].occurrence};
}

// The same deviation at the target.
static inline Deviation survey_move(const Survey *survey, size_t target,
                                    const Deviation *deviation) {
    Deviation moved = survey_address(survey, target);
    moved.kind = deviation->kind;
    moved.amount = deviation->amount;
    return moved;
}

// Runs a schedule whose deviations all take effect, sorts them by when they do, and gives the
// times. Inventions come before all others.
void schedule_date(Subject *subject, Schedule *schedule, Time times[SCHEDULE_CAPACITY]);

#endif
