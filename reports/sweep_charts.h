// A sweep's measures as charts: each against the first axis, and two against each other.
#ifndef REPORTS_SWEEP_CHARTS_H
#define REPORTS_SWEEP_CHARTS_H

#include "analysis/sweep/record.h"
#include "reports/plot/canvas.h"

// Below what the canvas holds.
void sweep_charts_draw(Canvas *canvas, const SweepRecord *sweep);

#endif
