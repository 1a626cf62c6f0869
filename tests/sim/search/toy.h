// A subject small enough to reason about: a row of sites, one a second, and a rule for which
// deviations among them go wrong.
#ifndef TESTS_SIM_SEARCH_TOY_H
#define TESTS_SIM_SEARCH_TOY_H

#include "sim/search/search.h"

enum { TOY_MAX_SITES = 200, TOY_WINDOW = 0 };

typedef struct Toy Toy;

// `taken` has the deviation at each site, or NULL.
typedef void (*ToyRule)(const Deviation *const *taken, Toy *toy);

struct Toy {
    Subject subject;
    uint32_t sites;
    DeviationKinds allowed;
    Duration window; // of the site TOY_WINDOW; 0 makes it an ordinary one
    ToyRule rule;
    Outcome outcome;
    GArray *causes;
};

Toy toy_new(uint32_t sites, ToyRule rule);

void toy_clear(Toy *toy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Toy, toy_clear)

// For a rule.
void toy_fail(Toy *toy, Cause cause);

// 0 for anything but a delay.
Duration toy_delay(const Deviation *taken);

Deviation toy_deviation(uint32_t site, DeviationKind kind, Duration amount);

#endif
