// The zoomed panel: a lane for each actor, with what it did and believed, over the objects
// concerned.
#ifndef REPORTS_PLOT_ZOOM_H
#define REPORTS_PLOT_ZOOM_H

#include "analysis/explain/explanation.h"
#include "lang/plot_settings.h"
#include "reports/plot/panel.h"

// Draws nothing if there is neither a window nor an explanation.
void zoom_draw(const Panel *overview, const Explanation *explanation, const PlotSettings *settings);

#endif
