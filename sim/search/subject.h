// What a search knows of the thing that it searches: it can run a schedule, and ask about a site.
#ifndef SIM_SEARCH_SUBJECT_H
#define SIM_SEARCH_SUBJECT_H

#include "sim/choice.h"
#include "sim/rng.h"

// A healthy system has delays up to this long all the time.
#define BENIGN_DELAY (5 * MILLISECOND)

// One way of going wrong. The same in every run that goes wrong in that way.
typedef uint64_t Symptom;

enum { MAX_SYMPTOMS = 32 };

typedef struct {
    uint32_t hit; // a bit for each deviation that took effect
    size_t symptom_count;
    Symptom symptoms[MAX_SYMPTOMS]; // all different
} Outcome;

enum { NOVELTY_BITS = 16 };

// The features that runs have shown so far. Two may share a bit, which only hides one of them.
typedef struct {
    uint32_t fresh; // how many the current run has added
    uint64_t seen[(1 << NOVELTY_BITS) / 64];
} Novelty;

typedef struct {
    const Schedule *schedule;
    ChoiceListener *listener; // may be NULL
    Novelty *novelty;         // may be NULL
} Attempt;

typedef struct {
    DeviationKinds allowed;
    uint8_t interest; // how promising a target it is, next to the others
    bool eventful;    // something changes here, so whatever is near is promising too
    bool window;      // a delay here is part of the story, and no fault
    Duration longest_delay, longest_down;
} SiteTraits;

// A class of deviations. Schedules that differ in their mechanisms may differ in their cause.
typedef uint32_t Mechanism;

// A set, in ascending order and then zeroed.
typedef struct {
    uint32_t count;
    Mechanism items[SCHEDULE_CAPACITY];
} Mechanisms;

// Embedded in its owner.
typedef struct Subject Subject;
struct Subject {
    void (*run)(Subject *subject, const Attempt *attempt, Outcome *outcome);
    SiteTraits (*traits)(const Subject *subject, Site site);
    Mechanism (*mechanism)(const Subject *subject, const Deviation *deviation);
    size_t max_deviations; // in a random schedule, windows aside
};

static inline void subject_try(Subject *subject, const Schedule *schedule, Outcome *outcome) {
    subject->run(subject, &(Attempt){.schedule = schedule}, outcome);
}

// Sites that differ only in their object are of one class.
static inline uint32_t site_class(Site site) {
    return (uint32_t)site.actor << 16 | (uint32_t)site.verb << 8 | site.kind;
}

static inline void novelty_note(Novelty *novelty, uint64_t feature) {
    uint64_t bit = feature * 0x9E3779B97F4A7C15U >> (64 - NOVELTY_BITS);
    uint64_t *word = &novelty->seen[bit / 64];
    novelty->fresh += (uint32_t)(~*word >> bit % 64 & 1);
    *word |= (uint64_t)1 << bit % 64;
}

bool outcome_shows(const Outcome *outcome, Symptom symptom);
void outcome_add(Outcome *outcome, Symptom symptom);

// Copies only what is in use.
void schedule_copy(Schedule *to, const Schedule *from);

// `kept` has a bit for each deviation that stays.
void schedule_filter(Schedule *schedule, uint32_t kept);

// Replaces a deviation with the same address, or else appends if there is room.
void schedule_put(Schedule *schedule, Deviation deviation);

// Whether it has more than picks, windows and benign delays.
bool schedule_has_fault(const Subject *subject, const Schedule *schedule);

Mechanisms schedule_mechanisms(const Subject *subject, const Schedule *schedule);
bool mechanisms_include(const Mechanisms *whole, const Mechanisms *part);

#endif
