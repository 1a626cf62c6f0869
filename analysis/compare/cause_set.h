// The causes of violations that one case is seen to have under one policy. It grows with each
// search.
#ifndef ANALYSIS_COMPARE_CAUSE_SET_H
#define ANALYSIS_COMPARE_CAUSE_SET_H

#include "analysis/search/finding.h"
#include "sim/search/search.h"

typedef struct {
    CauseInfo info;                  // a stored one has no `cause`
    const RecordedViolation *stored; // in stored results; otherwise NULL
    bool plain;                      // the case's own run shows it
    int64_t runs;                    // of the counted search
    Schedule schedule;               // that shows it; a stored one has none
    bool is_shrunk;
    CauseTally *tally; // of the first search that met it, or NULL
} SeenCause;

typedef struct {
    CaseSubject *subject; // NULL for stored results
    GPtrArray *items;     // those of the case's own run first
} CauseSet;

// Runs the case as its file says, whatever it tolerates.
CauseSet *cause_set_new(Runner *runner, const Case *c, uint64_t seed);

// From stored results, which must outlive it. `search` may be NULL.
CauseSet *cause_set_restore(const RunRecord *run, const SearchRecord *search);

void cause_set_free(CauseSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CauseSet, cause_set_free)

// The set's own entry for a cause of any set, or NULL.
SeenCause *cause_set_find(const CauseSet *set, const SeenCause *seen);

// Shrinks the entry's schedule, once.
const Schedule *cause_set_example(CauseSet *set, SeenCause *seen);

typedef enum { SEARCH_COUNTED, SEARCH_UNCOUNTED } Counting;

// The errors are search_run's.
bool cause_set_search(CauseSet *set, const SearchPlan *plan, Counting counting, GError **error);

// Tries the schedule that showed another set's cause, and so many like it.
void cause_set_replay(CauseSet *set, CauseSet *other, SeenCause *seen, uint64_t attempts);

// Whether both sets have the cause, and `set` by a route that `other` lacks: of so many schedules
// like it, none shows the cause there and many do here. That route then becomes the example.
bool cause_set_has_own_route(CauseSet *set, CauseSet *other, SeenCause *seen, uint64_t attempts);

#endif
