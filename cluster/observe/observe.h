// Judges what a real cluster did, and retells it as a scenario.
//
//     Capture *capture = capture_new();
//     capture_read(capture, file, name, error);             // for each file, in any order
//     Observation *seen = observe(capture, &settings, error);
//     Retelling *retold = retell(seen, error);              // only if the model is wanted
//
// order.c and coverage.c make one stream of the files, and say what it lacks. excerpt.c finds the
// cluster at its start, of which an import makes a scenario. replay.c plays the stream into that
// scenario's API server, for the checks and the recorder, while story.c notes its steps.
// retelling.c then looks for the version and the stalls under which the model does the same.
#ifndef CLUSTER_OBSERVE_OBSERVE_H
#define CLUSTER_OBSERVE_OBSERVE_H

#include "cluster/import/sketch.h"
#include "cluster/observe/excerpt.h"

// Each may be NULL.
typedef struct {
    const char *name, *path; // for the record
    const char *from, *to;
    bool (*parse_time)(const char *text, WallTime origin, Time *time); // which those two need
    const char *pool;
    const Doc *checks; // as a scenario's
    const Overrides *overrides;
} ObserveSettings;

typedef struct {
    RunRecord *history; // with its violations, and a REMARK_UNJUDGED for each such check
    GPtrArray *notes;   // sentences about the sources, and what only the logs say
    Sketch *sketch;     // the scenario that tells the same story, as far as it was seen
    Inventory *inventory;
    const Overrides *overrides;
} Observation;

// The capture is used up, and `settings->overrides` must outlive the result. Errors are
// INPUT_ERRORs.
Observation *observe(Capture *capture, const ObserveSettings *settings, GError **error);
void observation_free(Observation *observation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observation, observation_free)

#endif
