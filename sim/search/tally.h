// Counts the runs that showed each cause, and keeps the simplest routes to it. The result does not
// depend on the order in which runs or other tallies are added.
#ifndef SIM_SEARCH_TALLY_H
#define SIM_SEARCH_TALLY_H

#include "sim/search/subject.h"

// A way to a cause: a set of mechanisms, with a schedule that has them.
typedef struct {
    Mechanisms mechanisms;
    bool has_fault;
    uint64_t rank;     // of the schedule among the search's runs
    Schedule schedule; // the shortest; of those, the lowest in rank
} Route;

// Further routes still count among a cause's runs; they only get no example.
enum { MAX_ROUTES = 48 };

typedef struct {
    Cause cause;
    uint64_t runs;
    size_t route_count;
    Route routes[MAX_ROUTES]; // the simplest first
} CauseTally;

typedef struct Tally Tally;

Tally *tally_new(void);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

// Of a schedule whose deviations all take effect.
Route route_of(const Subject *subject, const Schedule *schedule);

// Whether the other route has nothing that the simpler one lacks, besides more mechanisms.
bool route_accounts_for(const Route *simpler, const Route *other);

void tally_add_run(Tally *tally, const Subject *subject, const Schedule *schedule,
                   const Outcome *outcome, uint64_t rank);

// In ascending order of causes.
size_t tally_count(const Tally *tally);
const CauseTally *tally_at(const Tally *tally, size_t index);

// For another process.
void tally_pack(const Tally *tally, GByteArray *out);
void tally_add_packed(Tally *tally, const guint8 *bytes, size_t length);

#endif
