#include "reports/plot/scale.h"

#include <math.h>

enum { MOST_TICKS = 11, TICK_LENGTH = 4, LABEL_GAP = 8, LEAD_IN = 36, LEAD_OUT = 110 };

Scale scale_linear(const Canvas *canvas, Time origin, Time from, Time to) {
    return (Scale){{{from, canvas->plot_left}, {MAX(to, from + 1), canvas->plot_right}}, 2, origin};
}

static double gap_weight(Duration gap) {
    return gap == 0 ? 0 : 5 + log10((double)gap);
}

Scale scale_elastic(const Canvas *canvas, Time origin, const Time *times, size_t count) {
    assert(count > 0 && count <= MAX_MOMENTS);
    double total = 0, x = canvas->plot_left + LEAD_IN;
    for (size_t i = 1; i < count; i++)
        total += gap_weight(times[i] - times[i - 1]);
    // The ends show the state before the first moment, and what follows at once from the last.
    Scale scale = {{{times[0] - 1, canvas->plot_left}, {times[0], x}}, 2, origin};
    for (size_t i = 1; i < count; i++) {
        if (times[i] == times[i - 1])
            continue;
        x += gap_weight(times[i] - times[i - 1]) / total *
             (canvas->plot_right - canvas->plot_left - LEAD_IN - LEAD_OUT);
        scale.knots[scale.count++] = (Knot){times[i], x};
    }
    scale.knots[scale.count++] = (Knot){times[count - 1] + SECOND, canvas->plot_right};
    return scale;
}

double scale_x(const Scale *scale, Time time) {
    time = CLAMP(time, scale_start(scale), scale_end(scale));
    const Knot *right = &scale->knots[1];
    while (right->time < time)
        right++;
    const Knot *left = right - 1;
    return left->x +
           (right->x - left->x) * (double)(time - left->time) / (double)(right->time - left->time);
}

int64_t round_interval(int64_t most, int count) {
    for (int64_t power = 1;; power *= 10)
        for (int64_t factor = 1; factor <= 5; factor = factor * 5 / 2)
            if (power * factor * count >= most)
                return power * factor;
}

static Duration tick_interval(Duration length) {
    static const Duration round_intervals[] = {
        1,           2,        5,          10,         20,          50,          100,
        200,         500,      SECOND,     2 * SECOND, 5 * SECOND,  10 * SECOND, 15 * SECOND,
        30 * SECOND, MINUTE,   2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE, 30 * MINUTE,
        HOUR,        2 * HOUR, 3 * HOUR,   6 * HOUR,   12 * HOUR,   DAY,         2 * DAY,
        5 * DAY,     10 * DAY, 30 * DAY,   100 * DAY,  365 * DAY};
    size_t i = 0;
    while (i + 1 < COUNT_OF(round_intervals) && length > MOST_TICKS * round_intervals[i])
        i++;
    return round_intervals[i];
}

// The label is left out if it would reach back over `*taken`.
static void draw_tick(Canvas *canvas, const Scale *scale, Knot tick, double top, double *taken) {
    const bool midnight = scale->origin != 0 && (scale->origin + tick.time) % DAY == 0;
    const DurationText label = (midnight ? date_text : clock_label)(scale->origin, tick.time);
    const double half = text_width(label.text, FONT_SMALL) / 2;
    const double centre = MIN(tick.x, canvas->width - 4 - half);
    canvas_box(canvas, (Box){tick.x - 0.5, top, tick.x + 0.5, canvas->y}, COLOUR_GRID,
               LAYER_GROUND);
    canvas_line(canvas, (Point){tick.x, canvas->y}, (Point){tick.x, canvas->y + TICK_LENGTH},
                (Pen){COLOUR_MUTED, 1, false});
    if (centre - half < *taken)
        return;
    canvas_text(canvas, (Point){centre, canvas->y + 13}, label.text,
                (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE}, INFINITY);
    *taken = centre + half + LABEL_GAP;
}

static void draw_gap(Canvas *canvas, Knot from, Knot to) {
    g_autofree char *text = g_strconcat("+", time_label(to.time - from.time).text, NULL);
    if (text_width(text, FONT_SMALL) + 4 <= to.x - from.x)
        canvas_text(canvas, (Point){(from.x + to.x) / 2, canvas->y - 8}, text,
                    (TextStyle){FONT_SMALL, COLOUR_INK, ALIGN_CENTRE}, INFINITY);
}

void scale_draw(Canvas *canvas, const Scale *scale, double top) {
    const bool elastic = scale->count > 2;
    double taken = 0;
    canvas->y += elastic ? 18 : 3;
    canvas_line(canvas, (Point){canvas->plot_left, canvas->y},
                (Point){canvas->plot_right, canvas->y}, (Pen){COLOUR_MUTED, 1, false});
    if (elastic) {
        for (size_t i = 1; i + 1 < scale->count; i++) {
            draw_tick(canvas, scale, scale->knots[i], top, &taken);
            if (i > 1)
                draw_gap(canvas, scale->knots[i - 1], scale->knots[i]);
        }
    } else {
        const Duration interval = tick_interval(scale_end(scale) - scale_start(scale));
        for (Time time = (scale->origin + scale_start(scale) + interval - 1) / interval * interval -
                         scale->origin;
             time <= scale_end(scale); time += interval)
            draw_tick(canvas, scale, (Knot){time, scale_x(scale, time)}, top, &taken);
    }
    if (scale->origin != 0) {
        g_autofree char *date =
            g_strconcat(date_text(scale->origin, scale_start(scale)).text, ", UTC", NULL);
        canvas_text(canvas, (Point){PAGE_LEFT, canvas->y + 13}, date,
                    (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_LEFT}, INFINITY);
    }
    canvas->y += 22;
}
