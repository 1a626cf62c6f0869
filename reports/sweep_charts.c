#include "reports/sweep_charts.h"

#include <math.h>

#include "reports/format/clock.h"
#include "reports/plot/legend.h"
#include "reports/plot/scale.h"
#include "reports/sweep_table.h"

enum {
    CHART_HEIGHT = 210,
    TRADE_OFF_HEIGHT = 280,
    TICK_ROOM = 64,    // beside a chart
    HEADING_ROOM = 48, // above it, with a row for what never finished
    AXIS_ROOM = 44,    // below it
    MOST_CHARTS = 12,
    MOST_IN_LEGEND = 12,
    WIDEST_VALUE = 110,
};

static const TextStyle tick_style = {{11, false}, COLOUR_MUTED, ALIGN_CENTRE};
static const TextStyle name_style = {{12, true}, COLOUR_INK, ALIGN_CENTRE};

// A measure's axis, in thousandths of its unit, which for a time are milliseconds.
typedef struct {
    int64_t from, to, step;
    bool of_time;
} Ruler;

static int64_t step_for(double span, const SweepSeries *series) {
    static const Duration times[] = {10 * SECOND, 30 * SECOND, MINUTE,   2 * MINUTE, 5 * MINUTE,
                                     10 * MINUTE, 30 * MINUTE, HOUR,     2 * HOUR,   6 * HOUR,
                                     12 * HOUR,   24 * HOUR,   48 * HOUR};
    enum { TICKS = 6 };
    for (size_t i = 0; series_is_time(series) && span > 30 * SECOND && i < COUNT_OF(times); i++)
        if (span <= (double)times[i] * TICKS)
            return times[i];
    const int64_t step = round_interval(MAX((int64_t)ceil(span), 1), TICKS);
    return measure_info[series->measure].unit == 1 ? MAX(step, 1000) : step;
}

// From zero, unless that would flatten the differences.
static Ruler ruler_of(const SweepRecord *sweep, guint series) {
    double least = INFINITY, most = 0;
    for (guint cell = 0; cell < sweep->cells->len; cell++) {
        least = fmin(least, sweep_estimate(sweep, cell, series)->low * 1000);
        most = fmax(most, sweep_estimate(sweep, cell, series)->high * 1000);
    }
    if (least < most / 2 || least >= most)
        least = 0;
    if (most == 0)
        most = 1000;
    const int64_t step = step_for(most - least, sweep_series(sweep, series));
    return (Ruler){(int64_t)floor(least / (double)step) * step,
                   (int64_t)ceil(most / (double)step) * step, step,
                   series_is_time(sweep_series(sweep, series))};
}

static double share_of(Ruler ruler, double value) {
    return (value * 1000 - (double)ruler.from) / (double)(ruler.to - ruler.from);
}

static double x_of(Box box, Ruler ruler, double value) {
    return box.left + (box.right - box.left) * share_of(ruler, value);
}

static double y_of(Box box, Ruler ruler, double value) {
    return box.bottom - (box.bottom - box.top) * share_of(ruler, value);
}

static void draw_ruler(Canvas *canvas, Box box, Ruler ruler, bool upright) {
    for (int64_t tick = ruler.from; tick <= ruler.to; tick += ruler.step) {
        const double value = (double)tick / 1000;
        g_autofree char *text =
            ruler.of_time ? g_strdup(time_label(tick).text) : g_strdup_printf("%.10g", value);
        const double x = x_of(box, ruler, value), y = y_of(box, ruler, value);
        canvas_box(canvas,
                   upright ? (Box){box.left, y - 0.5, box.right, y + 0.5}
                           : (Box){x - 0.5, box.top, x + 0.5, box.bottom},
                   tick == ruler.from ? COLOUR_RULE : COLOUR_GRID, LAYER_GROUND);
        canvas_text(canvas, upright ? (Point){box.left - 8, y} : (Point){x, box.bottom + 14}, text,
                    (TextStyle){FONT_SMALL, COLOUR_MUTED, upright ? ALIGN_RIGHT : ALIGN_CENTRE},
                    TICK_ROOM - 8);
    }
}

static void draw_names(Canvas *canvas, Box box, const char *above, const char *below) {
    canvas_text(canvas, (Point){box.left - TICK_ROOM, box.top - HEADING_ROOM + 14}, above,
                (TextStyle){FONT_HEADING, COLOUR_INK, ALIGN_LEFT}, box.right - box.left);
    canvas_text(canvas, (Point){(box.left + box.right) / 2, box.bottom + 32}, below, name_style,
                box.right - box.left);
}

// Of a value of the second axis. Many share a ramp from light to dark.
static Colour colour_of(const SweepRecord *sweep, guint row) {
    static const Colour hues[] = {COLOUR_GOOD, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0x332288};
    if (sweep_height(sweep) <= COUNT_OF(hues))
        return hues[row];
    const guint dark = 160 * row / (sweep_height(sweep) - 1);
    return (168 - dark) << 16 | (208 - dark) << 8 | (240 - dark * 3 / 4);
}

static void draw_cross(Canvas *canvas, Point at) {
    const Pen pen = {COLOUR_VIOLATION, 2, false};
    canvas_line(canvas, (Point){at.x - 4, at.y - 4}, (Point){at.x + 4, at.y + 4}, pen);
    canvas_line(canvas, (Point){at.x - 4, at.y + 4}, (Point){at.x + 4, at.y - 4}, pen);
}

static void draw_marker(Canvas *canvas, const SweepRecord *sweep, guint cell, Point at) {
    const Colour colour = colour_of(sweep, cell / sweep_width(sweep));
    if (sweep_cell(sweep, cell)->failed > 0)
        draw_cross(canvas, at);
    else if (sweep_cell(sweep, cell)->best)
        canvas_diamond(canvas, at, 6, colour);
    else
        canvas_box(canvas, (Box){at.x - 2, at.y - 2, at.x + 2, at.y + 2}, colour, LAYER_FRONT);
}

// Rows stand a little apart, so that equal ones do not hide each other.
static double column_x(Box box, const SweepRecord *sweep, guint x, double row) {
    const double column = (box.right - box.left) / sweep_width(sweep), rows = sweep_height(sweep);
    return box.left + column * (x + 0.5) + (row - (rows - 1) / 2) * MIN(8, column / 2 / rows);
}

static void draw_values(Canvas *canvas, Box box, const SweepRecord *sweep) {
    const guint width = sweep_width(sweep);
    double widest = 0;
    for (guint x = 0; x < width; x++)
        widest = MAX(widest, MIN(text_width(sweep_value(sweep, x, 0), FONT_SMALL), WIDEST_VALUE));
    const guint stride =
        (guint)round_interval((int64_t)ceil((widest + 12) * width / (box.right - box.left)), 1);
    for (guint x = 0; x < width; x += stride) {
        const double at = column_x(box, sweep, x, (sweep_height(sweep) - 1) / 2.0);
        if (at + widest / 2 <= box.right + 16)
            canvas_text(canvas, (Point){at, box.bottom + 14}, sweep_value(sweep, x, 0), tick_style,
                        WIDEST_VALUE);
    }
}

static void draw_chart(Canvas *canvas, Box box, const SweepRecord *sweep, guint series) {
    const Ruler ruler = ruler_of(sweep, series);
    const double never = box.top - 16;
    draw_names(canvas, box, sweep_series(sweep, series)->label, sweep->axes[0].name);
    draw_ruler(canvas, box, ruler, true);
    draw_values(canvas, box, sweep);
    bool any_unfinished = false, joins = false;
    Point last = {0};
    for (guint cell = 0; cell < sweep->cells->len; cell++) {
        const guint column = cell % sweep_width(sweep), row = cell / sweep_width(sweep);
        const SampleMean *estimate = sweep_estimate(sweep, cell, series);
        const bool finished = estimate->unfinished == 0;
        const Point at = {column_x(box, sweep, column, row),
                          finished ? y_of(box, ruler, estimate->mean) : never};
        const Pen pen = {colour_of(sweep, row), 1.5, false};
        if (finished && joins && column > 0)
            canvas_line(canvas, last, at, pen);
        if (estimate->high > estimate->low)
            canvas_line(canvas, (Point){at.x, y_of(box, ruler, estimate->low)},
                        (Point){at.x, y_of(box, ruler, estimate->high)}, pen);
        draw_marker(canvas, sweep, cell, at);
        any_unfinished |= !finished;
        joins = finished;
        last = at;
    }
    if (!any_unfinished)
        return;
    canvas_box(canvas, (Box){box.left, never - 7, box.right, never + 7}, COLOUR_VIOLATION_TINT,
               LAYER_GROUND);
    canvas_text(canvas, (Point){box.left - 8, never}, "unfinished",
                (TextStyle){FONT_SMALL, COLOUR_VIOLATION, ALIGN_RIGHT}, TICK_ROOM - 8);
}

static bool same_means(const SweepRecord *sweep, guint a, guint b) {
    return sweep_estimate(sweep, a, 0)->mean == sweep_estimate(sweep, b, 0)->mean &&
           sweep_estimate(sweep, a, 1)->mean == sweep_estimate(sweep, b, 1)->mean;
}

// On a side of its point where no other label is. `taken` is of Box.
static void label_point(Canvas *canvas, Box chart, const SweepRecord *sweep, guint cell, Point at,
                        GArray *taken) {
    const bool best = sweep_cell(sweep, cell)->best;
    const Font font = best ? FONT_STRONG : FONT_LABEL;
    guint alike = 0;
    for (guint other = 0; other < sweep->cells->len; other++) {
        if (other == cell || sweep_cell(sweep, other)->best != best ||
            !same_means(sweep, cell, other))
            continue;
        if (other < cell)
            return;
        alike++;
    }
    g_autoptr(GString) text = g_string_new(sweep_value(sweep, cell, 0));
    if (sweep->axis_count > 1)
        g_string_append_printf(text, ", %s", sweep_value(sweep, cell, 1));
    if (alike > 0)
        g_string_append_printf(text, " and %u alike", alike);
    const double width = MIN(text_width(text->str, font), 2 * WIDEST_VALUE);
    const double lefts[] = {at.x + 8, at.x - 8 - width};
    for (size_t side = 0; side < COUNT_OF(lefts); side++) {
        const Box box = {lefts[side], at.y - 18, lefts[side] + width, at.y - 3};
        bool clear = box.left >= chart.left && box.right <= canvas->page_right;
        for (guint i = 0; clear && i < taken->len; i++)
            clear = !boxes_overlap(box, g_array_index(taken, Box, i));
        if (!clear)
            continue;
        g_array_append_val(taken, box);
        canvas_text(canvas, (Point){box.left, at.y - 11}, text->str,
                    (TextStyle){font, best ? COLOUR_INK : COLOUR_MUTED, ALIGN_LEFT},
                    2 * WIDEST_VALUE);
        return;
    }
}

static void draw_trade_off(Canvas *canvas, Box box, const SweepRecord *sweep) {
    const Ruler across = ruler_of(sweep, 0), up = ruler_of(sweep, 1);
    g_autofree char *heading = g_strdup_printf("%s against %s", sweep_series(sweep, 1)->label,
                                               sweep_series(sweep, 0)->label);
    draw_names(canvas, box, heading, sweep_series(sweep, 0)->label);
    draw_ruler(canvas, box, across, false);
    draw_ruler(canvas, box, up, true);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Box));
    for (guint cell = 0; cell < sweep->cells->len; cell++) {
        const SampleMean *x = sweep_estimate(sweep, cell, 0), *y = sweep_estimate(sweep, cell, 1);
        if (x->unfinished > 0 || y->unfinished > 0)
            continue;
        const Point at = {x_of(box, across, x->mean), y_of(box, up, y->mean)};
        const Pen pen = {colour_of(sweep, cell / sweep_width(sweep)), 1, false};
        if (x->high > x->low)
            canvas_line(canvas, (Point){x_of(box, across, x->low), at.y},
                        (Point){x_of(box, across, x->high), at.y}, pen);
        if (y->high > y->low)
            canvas_line(canvas, (Point){at.x, y_of(box, up, y->low)},
                        (Point){at.x, y_of(box, up, y->high)}, pen);
        draw_marker(canvas, sweep, cell, at);
        if (sweep_cell(sweep, cell)->best)
            label_point(canvas, box, sweep, cell, at, taken);
    }
    // While they are few, the others get the room that is left.
    for (guint cell = 0; sweep->cells->len <= MOST_IN_LEGEND && cell < sweep->cells->len; cell++) {
        const SampleMean *x = sweep_estimate(sweep, cell, 0), *y = sweep_estimate(sweep, cell, 1);
        if (!sweep_cell(sweep, cell)->best && x->unfinished + y->unfinished == 0)
            label_point(canvas, box, sweep, cell,
                        (Point){x_of(box, across, x->mean), y_of(box, up, y->mean)}, taken);
    }
}

static void draw_key(Canvas *canvas, const SweepRecord *sweep) {
    LegendEntry entries[MOST_IN_LEGEND + 1];
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    const guint rows = sweep->axis_count > 1 ? sweep_height(sweep) : 0;
    const guint shown = MIN(rows, MOST_IN_LEGEND);
    for (guint i = 0; i < shown; i++) {
        const guint row = shown > 1 ? i * (rows - 1) / (shown - 1) : 0;
        g_ptr_array_add(words, g_strconcat(i == 0 ? sweep->axes[1].name : "", i == 0 ? " = " : "",
                                           sweep->axes[1].values->pdata[row], NULL));
        entries[i] = (LegendEntry){SWATCH_AREA, colour_of(sweep, row), words->pdata[i]};
    }
    bool any_best = false, any_failed = false;
    for (guint cell = 0; cell < sweep->cells->len; cell++) {
        any_best |= sweep_cell(sweep, cell)->best;
        any_failed |= sweep_cell(sweep, cell)->failed > 0;
    }
    entries[shown] = (LegendEntry){SWATCH_DIAMOND, COLOUR_MUTED, "no other setting beats it"};
    if (shown + any_best > 0)
        legend_draw(canvas, entries, shown + any_best);
    g_autoptr(GString) text = g_string_new(any_failed ? "A red cross fails a check. " : "");
    if (sweep->seeds > 1)
        g_string_append_printf(text, "Means of %u seeds, with their 95%% confidence intervals. ",
                               sweep->seeds);
    if (sweep->series->len > MOST_CHARTS)
        g_string_append_printf(text, "Only the first %d of %u measures are drawn.", MOST_CHARTS,
                               sweep->series->len);
    if (text->len > 0)
        canvas_paragraph(canvas, text->str, (TextStyle){FONT_LABEL, COLOUR_MUTED, ALIGN_LEFT}, 2);
}

// One of `columns` places side by side, below what the canvas holds.
static Box place(const Canvas *canvas, guint column, guint columns, double height) {
    const double width = (canvas->page_right - PAGE_LEFT) / columns, top = canvas->y + HEADING_ROOM;
    const double left = PAGE_LEFT + width * column;
    return (Box){left + TICK_ROOM, top, left + width - 28, top + height};
}

void sweep_charts_draw(Canvas *canvas, const SweepRecord *sweep) {
    const guint count = MIN(sweep->series->len, MOST_CHARTS), columns = MIN(count, 2);
    draw_key(canvas, sweep);
    for (guint series = 0; series < count; series++) {
        const Box box = place(canvas, series % columns, columns, CHART_HEIGHT);
        draw_chart(canvas, box, sweep, series);
        if (series % columns == columns - 1 || series == count - 1)
            canvas->y = box.bottom + AXIS_ROOM;
    }
    if (sweep->series->len == 2) {
        const Box box = place(canvas, 0, 1, TRADE_OFF_HEIGHT);
        draw_trade_off(canvas, box, sweep);
        canvas->y = box.bottom + AXIS_ROOM;
    }
}
