// The panel that shows a whole run.
#ifndef REPORTS_PLOT_OVERVIEW_H
#define REPORTS_PLOT_OVERVIEW_H

#include "lang/plot_settings.h"
#include "reports/plot/panel.h"

// Where this run parts from the other one in its picture.
typedef struct {
    Time time;
    const char *text;
} PartingMark;

// `parting` may be NULL.
void overview_draw(const Panel *panel, const PlotSettings *settings, const PartingMark *parting);

#endif
