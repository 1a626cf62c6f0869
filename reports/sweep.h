// The windows in which each check of a sweep fails.
#ifndef REPORTS_SWEEP_H
#define REPORTS_SWEEP_H

#include "reports/format/json.h"
#include "reports/format/terminal.h"
#include "scenarios/search/results.h"

void sweep_write_text(GString *out, const Palette *palette, const SweepRecord *record);
void sweep_write_json(Json *json, const SweepRecord *record);

#endif
