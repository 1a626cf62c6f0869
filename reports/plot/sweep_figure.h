// A sweep as a picture: for one value a strip for each check, and for two a map.
#ifndef REPORTS_PLOT_SWEEP_FIGURE_H
#define REPORTS_PLOT_SWEEP_FIGURE_H

#include "analysis/sweep/sweep.h"
#include "reports/plot/canvas.h"

// Draws one case's sweep below what the canvas holds.
void sweep_figure_draw(Canvas *canvas, const SweepRecord *sweep);

#endif
