// What a search knows of the thing that it searches: it can run a schedule, and ask about a site.
//
// A subject may also invent additions to its story. Each is a DEVIATION_INVENTED in the schedule,
// whose `amount` is its time and whose address means what the subject likes. So it is counted,
// shrunk and saved like any other deviation.
#ifndef SIM_SEARCH_SUBJECT_H
#define SIM_SEARCH_SUBJECT_H

#include <glib.h>

#include "sim/choice.h"
#include "sim/probe.h"
#include "sim/rng.h"

// A healthy system has delays up to this long all the time.
#define BENIGN_DELAY (5 * MILLISECOND)

// A digest of what is equal in all the runs that go wrong in one way.
typedef uint64_t Cause;

// Lasts until the subject's next run.
typedef struct {
    uint32_t hit;        // a bit for each deviation that took effect
    uint32_t idle;       // and for each invention that found nothing to act on
    const Cause *causes; // of the run's violations, in ascending order and all different
    size_t cause_count;
    const ProbeSet *probes;
    const char *failure; // if not NULL, what is wrong with the input: no search can go on
} Outcome;

enum { NOVELTY_BITS = 18 };

// The features that runs have shown so far. Two may share a bit, which only hides one of them.
typedef struct {
    uint64_t batch; // that it belongs to, from 1
    uint32_t fresh; // how many the current run has added
    uint64_t seen[(1 << NOVELTY_BITS) / 64];
} Novelty;

typedef struct {
    const Schedule *schedule;
    ChoiceListener *listener; // may be NULL
    // May be NULL. The subject may leave out what the run shares with the plain one, or with the
    // latest of the same batch that had `will_branch`.
    Novelty *novelty;
    bool will_branch; // many runs like this one follow
    bool is_sample;   // nothing but its Outcome will be looked at
} Attempt;

typedef struct {
    DeviationKinds allowed;
    uint8_t interest; // how promising a target it is, next to the others
    bool eventful;    // something changes here, so whatever is near is promising too
    bool window;      // a delay here is part of the story, and no fault
    Duration longest_delay, longest_down;
} SiteTraits;

// A class of deviations.
typedef uint32_t Mechanism;

// A set, in ascending order and then zeroed.
typedef struct {
    uint32_t count;
    Mechanism items[SCHEDULE_CAPACITY];
} Mechanisms;

typedef struct Survey Survey;
typedef struct Inventor Inventor;

// Embedded in its owner.
struct Inventor {
    // Adds to a schedule that began as the surveyed one. `swarm` is the same for a whole batch, and
    // picks the sorts of addition that it draws on.
    void (*invent)(const Inventor *inventor, const Survey *survey, uint64_t swarm, Rng *rng,
                   Schedule *schedule);
    bool (*is_fault)(const Deviation *invented);
    // Makes it the nth of its plainer variants. Returns false if it has no more.
    bool (*simplify)(Deviation *invented, unsigned n);
};

// Embedded in its owner.
typedef struct Subject Subject;
struct Subject {
    void (*run)(Subject *subject, const Attempt *attempt, Outcome *outcome);
    SiteTraits (*traits)(const Subject *subject, Site site);
    Mechanism (*mechanism)(const Subject *subject, const Deviation *deviation);
    size_t max_deviations;    // in a random schedule, windows and inventions aside
    const Inventor *inventor; // or NULL
    gint64 deadline_us;       // on the monotonic clock, at which shrinking stops; 0 for none
};

static inline void subject_try(Subject *subject, const Schedule *schedule, Outcome *outcome) {
    subject->run(subject, &(Attempt){.schedule = schedule}, outcome);
}

static inline bool subject_is_out_of_time(const Subject *subject) {
    return subject->deadline_us != 0 && g_get_monotonic_time() >= subject->deadline_us;
}

static inline void novelty_note(Novelty *novelty, uint64_t feature) {
    uint64_t bit = feature * 0x9E3779B97F4A7C15U >> (64 - NOVELTY_BITS);
    uint64_t *word = &novelty->seen[bit / 64];
    novelty->fresh += (uint32_t)(~*word >> bit % 64 & 1);
    *word |= (uint64_t)1 << bit % 64;
}

bool outcome_shows(const Outcome *outcome, Cause cause);

// For a subject, which keeps its outcomes' causes in an array of Cause.
void outcome_add(Outcome *outcome, GArray *causes, Cause cause);

// Copies only what is in use.
void schedule_copy(Schedule *to, const Schedule *from);

// `kept` has a bit for each deviation that stays.
void schedule_filter(Schedule *schedule, uint32_t kept);

// A bit for each deviation of the kind.
uint32_t schedule_select(const Schedule *schedule, DeviationKind kind);

// Replaces a deviation with the same address, or else appends. Returns false if there is no room.
bool schedule_put(Schedule *schedule, Deviation deviation);

// Whether it has more than picks, windows, benign delays and harmless inventions.
bool schedule_has_fault(const Subject *subject, const Schedule *schedule);

Mechanisms schedule_mechanisms(const Subject *subject, const Schedule *schedule);
bool mechanisms_include(const Mechanisms *whole, const Mechanisms *part);

#endif
