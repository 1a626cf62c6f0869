// Where a time stands across the page, and the axis that says so.
#ifndef REPORTS_PLOT_SCALE_H
#define REPORTS_PLOT_SCALE_H

#include "reports/format/clock.h"
#include "reports/plot/canvas.h"

enum { MAX_MOMENTS = 24 };

typedef struct {
    Time time;
    double x;
} Knot;

// Time is linear between two knots.
typedef struct {
    Knot knots[MAX_MOMENTS + 2];
    size_t count;
    Time origin; // a record's
} Scale;

Scale scale_linear(const Canvas *canvas, Time origin, Time from, Time to);

// Gives each of the times, which are in order, room of its own however close they are: a gap grows
// with the logarithm of its length. So milliseconds and minutes show in one panel.
Scale scale_elastic(const Canvas *canvas, Time origin, const Time *times, size_t count);

static inline Time scale_start(const Scale *scale) {
    return scale->knots[0].time;
}

static inline Time scale_end(const Scale *scale) {
    return scale->knots[scale->count - 1].time;
}

// Times outside the scale stand at its edges.
double scale_x(const Scale *scale, Time time);

// Draws the axis below what the canvas holds, and its grid from `top` down.
void scale_draw(Canvas *canvas, const Scale *scale, double top);

// 1, 2 or 5 times a power of ten, such that at most `count` of them make up `most`.
int64_t round_interval(int64_t most, int count);

#endif
