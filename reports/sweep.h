// A sweep as text and JSON: the windows in which each check fails, or the table of its measures.
#ifndef REPORTS_SWEEP_H
#define REPORTS_SWEEP_H

#include "analysis/sweep/record.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"

// Neighbouring values of the first axis, by their indices. Both ends are included.
typedef struct {
    guint first, last;
} SweepWindow;

// Of SweepWindow: where the check fails at one value of the second axis, or 0 if there is none.
GArray *sweep_windows(const SweepRecord *record, guint check, guint y);

void sweep_append_text(GString *out, const Palette *palette, const SweepRecord *record);
void sweep_write_json(Json *json, const SweepRecord *record);

#endif
