// A whole timeline picture: of one run, or of two, one above the other.
#ifndef REPORTS_PLOT_FIGURE_H
#define REPORTS_PLOT_FIGURE_H

#include "lang/plot_settings.h"
#include "reports/explanation.h"
#include "reports/plot/canvas.h"

enum { MAX_RUNS_IN_FIGURE = 2 };

typedef struct {
    const RunRecord *record;        // with its changes; for a zoomed panel, with its trace
    const Explanation *explanation; // of the violation to zoom on, or NULL
} FigureRun;

// Fails for times after the runs' end, and for a lane or a pool that no run has.
bool figure_check(const FigureRun *runs, size_t count, const PlotSettings *settings,
                  GError **error);

// A picture of a fixed size gets the largest text with which its contents fit.
Canvas *figure_new(const FigureRun *runs, size_t count, const PlotSettings *settings);

// Below what the canvas holds.
void figure_draw_title(Canvas *canvas, const char *title, const char *description);

#endif
