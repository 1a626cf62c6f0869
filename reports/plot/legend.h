// The key to a picture, which lists only what was drawn.
#ifndef REPORTS_PLOT_LEGEND_H
#define REPORTS_PLOT_LEGEND_H

#include "reports/plot/canvas.h"

typedef enum { SWATCH_AREA, SWATCH_DIAMOND } Swatch;

typedef struct {
    Swatch swatch;
    Colour colour;
    const char *words;
} LegendEntry;

// In rows, below what the canvas holds.
void legend_draw(Canvas *canvas, const LegendEntry *entries, size_t count);

#endif
