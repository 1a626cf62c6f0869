// The panel that shows a whole run.
#ifndef REPORTS_PLOT_OVERVIEW_H
#define REPORTS_PLOT_OVERVIEW_H

#include "reports/plot/panel.h"

// Where this run parts from the other one in its picture.
typedef struct {
    Time time;
    const char *object;
    const char *text;
} PartingMark;

// `parting` may be NULL.
void overview_draw(const Panel *panel, Panels panels, const PartingMark *parting);

// "before"; for a history "the real cluster", and beside one "the model".
const char *overview_name_of(const RunRecord *record, const RunRecord *peer);

#endif
