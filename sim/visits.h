// How often a run has come to each site.
#ifndef SIM_VISITS_H
#define SIM_VISITS_H

#include "sim/choice.h"

typedef struct {
    Site site;
    uint32_t count; // 0 in a free slot
} Visit;

// Zeroed, it is empty.
typedef struct {
    Visit *slots;
    size_t used, capacity; // a power of two, and at least twice what is used
} Visits;

// Returns the count with this visit, which is its occurrence.
uint32_t visits_add(Visits *visits, Site site);
uint32_t visits_of(const Visits *visits, Site site);

void visits_copy(Visits *to, const Visits *from);
void visits_forget(Visits *visits); // keeps the memory
void visits_clear(Visits *visits);

#endif
