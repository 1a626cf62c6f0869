// What is kept of a search, in plain words and numbers. Like a RunRecord, it owns
// all of its strings, and none of them is NULL.
#ifndef ANALYSIS_SEARCH_RESULTS_H
#define ANALYSIS_SEARCH_RESULTS_H

#include "runner/record.h"

typedef enum {
    FINDING_NEW,
    FINDING_KNOWN,    // a scenario under --known shows the same cause
    FINDING_EXPECTED, // the case lists the check in `violates` or `may-violate`
    FINDING_STATUSES
} FindingStatus;

// All the violations of one search that have one cause and one fix.
typedef struct {
    const char *check;
    const char *cause; // names it, alike under every seed, shard and policy
    const char *harm;  // one of harm_words; "" for an expectation
    const char *fix;   // the switch that cures it, or ""
    FindingStatus status;
    int64_t runs;           // how many of the search's schedules showed the cause
    bool needs_no_fault;    // ties, step times and delays of a few milliseconds suffice
    const char *deviations; // of the shrunk schedule, one a line
    const char *also_by;    // the other routes to it, one a line
    const char *library;    // the paths of the library's scenarios with this cause, one a line
    const char *steps_text; // the scenario in the steps-only form; "" if that does not reproduce it
    const char *file, *steps_file; // where they were saved, or ""
    RunRecord *run;                // the confirming replay, with KEEP_TRACE; `text` is the finding
    guint violation;               // the index of this one among the run's
} FindingRecord;

// Of one case.
typedef struct {
    int64_t id; // in the database; 0 until stored
    const char *path, *scenario, *case_name, *profiles;
    int line; // of the case, or 1
    uint64_t seed;
    uint32_t shard, shards; // 1 and 1 for a whole search
    uint32_t depth;         // 0 for a random search
    bool invented;          // whether it made steps too
    int64_t runs;
    int64_t violating_runs;
    bool complete;        // false if it was interrupted, or an exhaustive search ran out of budget
    const char *coverage; // says what was searched and what was not
    const char *probes;   // that it reached, one a line
    const char *untested; // the steps and expectations of the case that test nothing, one a line
    double seconds, cpu_seconds;
    GArray *findings; // of FindingRecord, the worst first; those with one fix are adjacent
    GStringChunk *strings;
} SearchRecord;

SearchRecord *search_record_new(void);
void search_record_free(SearchRecord *record); // and its findings' runs
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchRecord, search_record_free)

GPtrArray *search_records_new(void); // an array that owns them

const char *search_record_intern(SearchRecord *record, const char *text);

static inline const RecordedViolation *finding_violation(const FindingRecord *finding) {
    return &g_array_index(finding->run->violations, RecordedViolation, finding->violation);
}

// Its cause and its fix, which no other finding of the search has. For the caller to free.
char *finding_title(const FindingRecord *finding);

extern const char *const finding_status_words[FINDING_STATUSES];

#endif
