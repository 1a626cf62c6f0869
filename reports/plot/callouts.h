// Labels on poles above a line, stacked so that none covers another.
#ifndef REPORTS_PLOT_CALLOUTS_H
#define REPORTS_PLOT_CALLOUTS_H

#include "reports/plot/canvas.h"

typedef struct {
    double x;
    const char *text;
    Font font;
    Colour colour;
    Colour ground;
} Callout;

// Draws an array of Callout, in order of x, below what the canvas holds. Texts wrap at `width`. The
// poles end at the canvas's new `y`.
void callouts_draw(Canvas *canvas, const GArray *callouts, double width);

#endif
