// Timelines as data, which the page's script draws at any zoom. timeline.js has their types.
#ifndef REPORTS_HTML_TIMELINE_DATA_H
#define REPORTS_HTML_TIMELINE_DATA_H

#include "runner/record.h"

// Once a page.
void timeline_data_append_states(GString *out);

// One run, or two on one axis. `lanes` are as in PlotSettings, and come first.
void timeline_data_append(GString *out, const RunRecord *const *runs, size_t count,
                          const char *const *lanes);

#endif
