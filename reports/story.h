// A run's changes as lines of text, among the steps, deviations and restarts.
#ifndef REPORTS_STORY_H
#define REPORTS_STORY_H

#include "runner/record.h"

// Every change, with one line for each object and instant.
void story_append_whole(GString *out, const RunRecord *run);

// The last few of those lines that bear on a violation or, for NULL, of the whole run.
void story_append_ending(GString *out, const RunRecord *run, const RecordedViolation *violation);

// Every request and cloud call, with the changes between them marked `==`. The columns are those
// of the real controllers' request logs, so that the two can be laid side by side.
void story_append_requests(GString *out, const RunRecord *run);

#endif
