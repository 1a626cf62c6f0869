// The results database.
//
// Every command that writes is an *invocation*, which owns runs and other rows. Each run is saved
// in one transaction, so a crash or a full disk loses no finished run and leaves no partial one.
// Any number of processes may write at once. A forked child must not use its parent's Results.
#ifndef REPORTS_STORE_STORE_H
#define REPORTS_STORE_STORE_H

#include "reports/error.h"
#include "reports/store/layout.h"

typedef struct Results Results;

typedef enum {
    RESULTS_READ,  // the file must exist
    RESULTS_WRITE, // it is made if need be
} ResultsMode;

// Refuses a foreign or newer database, untouched. A writer upgrades an older one; a reader leaves
// it as it is, and reads an upgraded copy.
Results *results_open(const char *path, ResultsMode mode, GError **error);
void results_close(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_close)

// Starts the invocation that owns whatever is saved from now on.
bool results_start(Results *results, const char *command, const char *command_line, GError **error);

// Sets record->id.
bool results_save(Results *results, RunRecord *record, GError **error);

// Adds a row to a table that invocations own, and gives its `seq` unless that is NULL.
bool results_append(Results *results, const Layout *layout, const void *row, int64_t *seq,
                    GError **error);

bool results_append_all(Results *results, const Layout *layout, const GArray *rows, GError **error);

// Makes several saves one. results_end commits if `succeeded`, else undoes them, and returns
// whether they were committed. These nest.
bool results_begin(Results *results, GError **error);
bool results_end(Results *results, bool succeeded, GError **error);

typedef struct {
    int64_t id;
    const char *command; // "run", "explore" and so on
    const char *command_line;
    const char *started_at; // as in 2027-01-31T12:00:00.000Z
    const char *version;    // of the program
    const char *folder;     // its working directory; "" if that is not known
} Invocation;

// In the arrays below, texts belong to `results`.

// Of Invocation, oldest first.
GArray *results_invocations(Results *results, GError **error);

// Of the layout's struct, in order of `seq`.
GArray *results_rows(Results *results, const Layout *layout, int64_t invocation_id, GError **error);

// The findings of all searches of one case under one policy that have one cause.
typedef struct {
    const char *scenario, *case_name, *profiles;
    const char *check, *cause;
    int64_t runs, searched; // so many of so many schedules showed it
    int64_t run_id;         // of one replay
} JoinedFinding;

// Of JoinedFinding, by case, and the rarest last.
GArray *results_joined_findings(Results *results, GError **error);

// Of int64_t, in order of saving.
GArray *results_run_ids(Results *results, int64_t invocation_id, GError **error);

// The run as it was saved or, with KEEP_VERDICTS, quickly and without changes and events.
RunRecord *results_load(Results *results, int64_t run_id, Keep keep, GError **error);

// The simulated run that was saved right after a history, and tells its story; or NULL.
bool results_load_retelling(Results *results, const RunRecord *history, RunRecord **retelling,
                            GError **error);

// Which of a run's violations a finding is about; -1 if the run is no finding's.
bool results_finding_of_run(Results *results, int64_t run_id, int64_t *index, GError **error);

// Adds what `results` lacks of another database, in one transaction, and counts the new runs.
bool results_merge(Results *results, const char *path, int64_t *added_runs, GError **error);

#endif
