// A sweep as a picture: charts of its measures; and for each check a strip, or with two axes a map.
#ifndef REPORTS_PLOT_SWEEP_FIGURE_H
#define REPORTS_PLOT_SWEEP_FIGURE_H

#include "analysis/sweep/record.h"
#include "reports/plot/canvas.h"

// Draws one case's sweep below what the canvas holds.
void sweep_figure_draw(Canvas *canvas, const SweepRecord *sweep);

#endif
