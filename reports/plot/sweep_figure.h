// A sweep as a picture: for one value a strip for each check, and for two a map.
#ifndef REPORTS_PLOT_SWEEP_FIGURE_H
#define REPORTS_PLOT_SWEEP_FIGURE_H

#include "reports/plot/canvas.h"
#include "scenarios/search/results.h"

// Draws one case's sweep below what the canvas holds.
void sweep_figure_draw(Canvas *canvas, const SweepRecord *sweep);

#endif
