// Counts the runs that went wrong, by symptom and by the mechanisms in their schedules. Each class
// keeps an example of its own, so a frequent one cannot crowd out a rare one. The result does not
// depend on the order in which runs or other tallies are added.
#ifndef SIM_SEARCH_TALLY_H
#define SIM_SEARCH_TALLY_H

#include <glib.h>

#include "sim/search/subject.h"

typedef struct {
    Symptom symptom;
    Mechanisms mechanisms;
    bool has_fault;
    bool needs_all; // it has several deviations, and was seen to vanish without any one of them
    uint64_t runs;
    uint64_t rank;    // of the example among the search's runs
    Schedule example; // the shortest; of those, the lowest in rank
} Sighting;

typedef struct Tally Tally;

Tally *tally_new(void);
void tally_free(Tally *tally);

// `needs_all` has a bit for each of the outcome's symptoms.
void tally_add_run(Tally *tally, const Subject *subject, const Schedule *schedule,
                   const Outcome *outcome, uint32_t needs_all, uint64_t rank);
void tally_add(Tally *tally, const Sighting *sighting);

// An array of Sighting, with the simplest example first.
GArray *tally_list(const Tally *tally);

// Most schedules carry deviations that play no part. So this counts a sighting as a simpler one of
// the same symptom, if it has all of that one's mechanisms and is not known to need the rest.
void sightings_fold(GArray *sightings);

#endif
