// Runs a scenario from a string, and answers questions about its record.
//
//     g_autoptr(RunRecord) run = story_run("{duration: 5m, pools: [{name: worker, replicas: 1}]}");
//     CHECK_TEXT(story_final(run, "machine", "worker-1", "phase"), "Running");
#ifndef TESTS_LANG_STORY_H
#define TESTS_LANG_STORY_H

#include "runner/run.h"

// A text that does not load aborts the tests.
Scenario *story_load(const char *text);

// The first case, with KEEP_TRACE. A text that does not load fails the test, and gives an empty
// record.
RunRecord *story_run(const char *text);

// The same under --policy arguments, separated by spaces: "mcm=v0.61.2 on-node-error=retry".
RunRecord *story_run_with(const char *text, const char *policy);

// The message with which loading refuses the text, or "". Lasts until the next call.
const char *story_error(const char *text);

// A stored field's value at the end of that instant, or of the run; "" if it has never changed
// from its default.
const char *story_value(const RunRecord *run, const char *kind, const char *name, const char *field,
                        Time time);
const char *story_final(const RunRecord *run, const char *kind, const char *name,
                        const char *field);

// When the field first took the value, or -1. A NULL name is any.
Time story_when(const RunRecord *run, const char *kind, const char *name, const char *field,
                const char *value);

// How many requests were made. NULL is any.
int story_requests(const RunRecord *run, const char *actor, const char *verb, const char *name,
                   const char *result);

// The first violation of a check or an expectation, or NULL.
const RecordedViolation *story_violation(const RunRecord *run, const char *check);

// The first remark of a type, or NULL.
const RecordedRemark *story_remark(const RunRecord *run, RemarkType type);

#endif
