// How a case went: for the terminal, for CI and as JSON.
#ifndef REPORTS_VERDICT_H
#define REPORTS_VERDICT_H

#include "reports/format/ci.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"
#include "runner/record.h"

// What to show beyond the verdict.
typedef struct {
    bool changes;
    bool requests;
} Detail;

// One line and, after a failure, expected against actual and the last relevant changes.
void verdict_append_text(GString *out, const RunRecord *run, Detail detail, const Palette *palette);

// Up to when those changes are shown.
Time verdict_time_of_failure(const RunRecord *run);

void verdict_add_to_ci(CiReport *report, const RunRecord *run, double seconds);

// An object, as an item of an array.
void verdict_write_json(Json *json, const RunRecord *run, Detail detail);

#endif
