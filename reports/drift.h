// What `drift` found, as text and as JSON.
#ifndef REPORTS_DRIFT_H
#define REPORTS_DRIFT_H

#include "analysis/drift/drift.h"

void drift_append_text(GString *out, const Drift *drift);
void drift_append_json(GString *out, const Drift *drift);

#endif
