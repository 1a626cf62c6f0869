// What is kept of comparing two policies on one case, in plain words and numbers. Like a RunRecord
// it owns all of its strings, and none of them is NULL.
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include "runner/record.h"

typedef enum { BASE, WITH, SIDES } Side;

typedef enum {
    SHIFT_REGRESSED,
    SHIFT_VACUOUS, // under the new policy, a part of the case tests nothing
    SHIFT_FIXED,
    SHIFT_CHANGED,
    SHIFT_SAME,
    SHIFTS
} Shift;

// What the new policy does to one cause of violations.
typedef enum {
    FATE_NEW,      // only the new policy has it
    FATE_WORSE,    // now the case's own run shows it, or a new route leads to it
    FATE_ACCEPTED, // either of those, but a scenario under --accept shows the same cause
    FATE_FIXED,    // a fresh search did not bring it back
    FATE_RARER,    // the case's own run has lost it, but a search brings it back
    FATE_UNTESTED, // the new policy lacks it, but had no chance to show it
    FATE_KEPT,
    FATES
} Fate;

// Why a cause has its fate.
typedef enum {
    BASIS_NONE,
    BASIS_VACUOUS,       // a part of the story did not take place
    BASIS_BEYOND_SEARCH, // only a saved schedule showed it, which now misses
    BASIS_TOO_RARE,      // under the base, for its absence to tell anything
    BASIS_NEW_ROUTE,
    BASIS_FRESH_SEARCH, // its subject is another cause of the same check, if any is left
    BASIS_ACCEPTED,     // its subject is the file
} Basis;

// The differences between two policies that account for something.
typedef struct {
    const char *names; // one a line, as in "delete-marked=on"; "" if not bisected
    bool together;     // all of them are needed; otherwise each is enough
} Culprits;

typedef struct {
    const char *check, *cause;
    Fate fate;
    bool plain[SIDES];      // whether the case's own run shows it
    int64_t runs[SIDES];    // how many of the searched schedules do
    const char *message;    // of one violation
    const char *deviations; // that bring it about, one a line
    const char *evidence;   // for its fate
    Culprits culprits;
    const char *shrunk; // of a regression: a scenario that shows it; otherwise ""
    const char *file;   // where that was saved or, until then, a name for it

    // What `deviations` and `evidence` are worded from. These are not stored.
    Schedule schedule;
    Basis basis;
    const char *basis_subject;
} ComparedCause;

// A mean, and its 95% confidence interval.
typedef struct {
    double mean, low, high;
} Estimate;

typedef enum {
    MEASURE_RATE,    // the share of the schedules that violate a check
    MEASURE_OUTCOME, // one of a run's Outcomes
    MEASURE_RULE,    // how often a rule of the new policy fires in a run
    MEASURE_TYPES
} MeasureType;

typedef struct {
    const char *name;
    MeasureType type;
    int64_t samples; // 1 for the case's own run, which gives no interval
    Estimate sides[SIDES];
    Estimate difference;
} Measure;

typedef struct {
    int64_t id;        // in the database; 0 until stored
    const char *cases; // the names of all the cases that come to this comparison
    Shift shift;
    const char *note;
    uint64_t seed;
    int64_t searched;          // schedules under each policy; 0 without a search
    Time parted_at;            // -1 if the runs tell one story
    const char *parted[SIDES]; // what is so from then on
    Culprits culprits;         // for that
    RunRecord *runs[SIDES];    // the case's own, with their changes
    GArray *causes;            // of ComparedCause, in the order of their fates
    GArray *measures;          // of Measure
    GStringChunk *strings;

    // What `note` and the causes' `evidence` are worded from. These are not stored.
    bool same_policies, text_changed;
    uint64_t fresh_runs;
} ComparisonRecord;

ComparisonRecord *comparison_new(void);
void comparison_free(ComparisonRecord *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ComparisonRecord, comparison_free)

GPtrArray *comparisons_new(void); // an array that owns them

// Returns the comparison's own copy of the formatted text.
const char *comparison_printf(ComparisonRecord *comparison, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

static inline ComparedCause *comparison_cause(const ComparisonRecord *comparison, guint index) {
    return &g_array_index(comparison->causes, ComparedCause, index);
}

// A step or an expectation that tests nothing on one side, or NULL. A `subject` asks for that one.
const RecordedRemark *comparison_vacuity(const ComparisonRecord *comparison, Side side,
                                         const char *subject);

static inline bool shift_fails(Shift shift) {
    return shift == SHIFT_REGRESSED || shift == SHIFT_VACUOUS;
}

static inline bool fate_is_regression(Fate fate) {
    return fate == FATE_NEW || fate == FATE_WORSE;
}

// Whether the difference is beyond both chance and a hundredth.
bool measure_differs(const Measure *measure);

extern const char *const side_words[SIDES];
extern const char *const shift_words[SHIFTS];
extern const char *const fate_words[FATES];
extern const char *const measure_type_words[MEASURE_TYPES];

#endif
