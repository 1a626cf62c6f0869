#include "reports/plot/sweep_figure.h"

#include <math.h>

#include "reports/plot/legend.h"
#include "reports/plot/scale.h"
#include "reports/sweep.h"
#include "reports/sweep_charts.h"

enum {
    STRIP_HEIGHT = 26,
    MAP_HEIGHT = 300,
    TALLEST_CELL = 28,
    NAME_WIDTH = PLOT_LEFT - PAGE_LEFT - 8,
    WIDEST_VALUE = 150,
    COLOUR_HOLDS = 0xdcebf6,
};

static const char *value_at(const SweepAxis *axis, guint index) {
    return axis->values->pdata[index];
}

// The left edge of a column.
static double column_x(const SweepRecord *sweep, double column) {
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * column / sweep->axes[0].values->len;
}

// The least of 1, 2, 5, 10, 20 and so on at which labels of this size have room.
static guint label_stride(double label_size, double cell_size) {
    return (guint)round_interval((int64_t)ceil(label_size / cell_size), 1);
}

static void draw_first_axis(Canvas *canvas, const SweepRecord *sweep) {
    const SweepAxis *axis = &sweep->axes[0];
    double widest = 0;
    for (guint i = 0; i < axis->values->len; i++)
        widest = MAX(widest, MIN(text_width(value_at(axis, i), FONT_SMALL), WIDEST_VALUE));
    const guint stride = label_stride(widest + 24, column_x(sweep, 1) - PLOT_LEFT);
    for (guint i = 0; i < axis->values->len; i += stride) {
        const double x = column_x(sweep, i + 0.5);
        canvas_line(canvas, (Point){x, canvas->y}, (Point){x, canvas->y + 4},
                    (Pen){COLOUR_MUTED, 1, false});
        if (x + widest / 2 <= CANVAS_WIDTH)
            canvas_text(canvas, (Point){x, canvas->y + 13}, value_at(axis, i),
                        (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE}, WIDEST_VALUE);
    }
    canvas_text(canvas, (Point){(PLOT_LEFT + PLOT_RIGHT) / 2.0, canvas->y + 30}, axis->name,
                (TextStyle){FONT_STRONG, COLOUR_INK, ALIGN_CENTRE}, PLOT_RIGHT - PLOT_LEFT);
    canvas->y += 44;
}

// Inside the window's box or, if that is too narrow, in the gap that follows it.
static void label_window(Canvas *canvas, const SweepAxis *axis, SweepWindow window, Box box,
                         double gap_end) {
    const char *first = value_at(axis, window.first), *last = value_at(axis, window.last);
    g_autofree char *text =
        window.first == window.last ? g_strdup(first) : g_strdup_printf("%s to %s", first, last);
    const double width = text_width(text, FONT_STRONG) + 10, y = (box.top + box.bottom) / 2;
    if (width <= box.right - box.left)
        canvas_text(canvas, (Point){(box.left + box.right) / 2, y}, text,
                    (TextStyle){FONT_STRONG, COLOUR_PAPER, ALIGN_CENTRE}, INFINITY);
    else if (width <= gap_end - box.right)
        canvas_text(canvas, (Point){box.right + 5, y}, text,
                    (TextStyle){FONT_STRONG, COLOUR_VIOLATION, ALIGN_LEFT}, INFINITY);
}

// The windows in which a check fails, at one value of the second axis.
static void draw_windows(Canvas *canvas, const SweepRecord *sweep, guint check, guint row,
                         Box band) {
    g_autoptr(GArray) windows = sweep_windows(sweep, check, row);
    for (guint i = 0; i < windows->len; i++) {
        const SweepWindow *window = &g_array_index(windows, SweepWindow, i);
        Box box = {column_x(sweep, window->first), band.top, column_x(sweep, window->last + 1),
                   band.bottom};
        box.right = MAX(box.right, box.left + 2);
        canvas_box(canvas, box, COLOUR_VIOLATION, LAYER_BARS);
        const double gap_end = i + 1 < windows->len ? column_x(sweep, window[1].first) : PLOT_RIGHT;
        if (sweep->axis_count == 1)
            label_window(canvas, &sweep->axes[0], *window, box, gap_end);
    }
}

// `check` may be one past the last, for a strip in which nothing fails.
static void draw_strip(Canvas *canvas, const SweepRecord *sweep, guint check) {
    const bool real = check < sweep->checks->len;
    const Box band = {PLOT_LEFT, canvas->y + 6, PLOT_RIGHT, canvas->y + 6 + STRIP_HEIGHT};
    canvas_text(canvas, (Point){PAGE_LEFT, (band.top + band.bottom) / 2},
                real ? sweep->checks->pdata[check] : "every check",
                (TextStyle){FONT_LABEL, COLOUR_INK, ALIGN_LEFT}, NAME_WIDTH);
    canvas_box(canvas, band, COLOUR_HOLDS, LAYER_GROUND);
    if (real)
        draw_windows(canvas, sweep, check, 0, band);
    canvas->y = band.bottom;
}

static bool fail_alike(const SweepRecord *sweep, guint a, guint b) {
    for (guint cell = 0; cell < sweep->cells->len; cell++)
        if ((sweep_violations(sweep, a, cell) > 0) != (sweep_violations(sweep, b, cell) > 0))
            return false;
    return true;
}

// Checks that fail alike share the map of the first. NULL for the others.
static char *map_title(const SweepRecord *sweep, guint check) {
    g_autoptr(GString) title = g_string_new(NULL);
    for (guint other = 0; other < sweep->checks->len; other++) {
        if (!fail_alike(sweep, check, other))
            continue;
        if (other < check)
            return NULL;
        g_string_append_printf(title, "%s%s", other > check ? ", " : "Violates ",
                               (const char *)sweep->checks->pdata[other]);
    }
    return g_strdup(title->str);
}

// The second value rises from the bottom.
static void draw_map(Canvas *canvas, const SweepRecord *sweep, guint check) {
    g_autofree char *title = map_title(sweep, check);
    if (title == NULL)
        return;
    canvas_paragraph(canvas, title, (TextStyle){FONT_BODY, COLOUR_VIOLATION, ALIGN_LEFT}, 3);
    const SweepAxis *axis = &sweep->axes[1];
    const guint rows = axis->values->len;
    const double cell = MIN(TALLEST_CELL, (double)MAP_HEIGHT / rows);
    const guint stride = label_stride(line_height(FONT_SMALL) + 2, cell);
    const double bottom = canvas->y + 32 + cell * rows;
    const double name_left = MAX(PAGE_LEFT, PLOT_LEFT - 8 - text_width(axis->name, FONT_STRONG));
    canvas_text(canvas, (Point){name_left, canvas->y + 16}, axis->name,
                (TextStyle){FONT_STRONG, COLOUR_INK, ALIGN_LEFT}, PAGE_RIGHT - name_left);
    canvas_box(canvas, (Box){PLOT_LEFT, bottom - cell * rows, PLOT_RIGHT, bottom}, COLOUR_HOLDS,
               LAYER_GROUND);
    for (guint row = 0; row < rows; row++) {
        const Box band = {PLOT_LEFT, bottom - cell * (row + 1), PLOT_RIGHT, bottom - cell * row};
        draw_windows(canvas, sweep, check, row, band);
        if (row % stride == 0)
            canvas_text(canvas, (Point){PLOT_LEFT - 8, band.bottom - cell / 2}, value_at(axis, row),
                        (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT}, NAME_WIDTH);
        if (cell > 8)
            canvas_line(canvas, (Point){PLOT_LEFT, band.top}, (Point){PLOT_RIGHT, band.top},
                        (Pen){COLOUR_PAPER, 1, false});
    }
    const guint columns = sweep->axes[0].values->len;
    for (guint column = 1; column < columns && column_x(sweep, 1) - PLOT_LEFT > 8; column++)
        canvas_line(canvas, (Point){column_x(sweep, column), bottom - cell * rows},
                    (Point){column_x(sweep, column), bottom}, (Pen){COLOUR_PAPER, 1, false});
    canvas->y = bottom;
    draw_first_axis(canvas, sweep);
}

static void draw_checks(Canvas *canvas, const SweepRecord *sweep) {
    if (sweep->axis_count == 1 || sweep->checks->len == 0) {
        for (guint check = 0; check < MAX(sweep->checks->len, 1); check++)
            draw_strip(canvas, sweep, check);
        draw_first_axis(canvas, sweep);
    } else {
        for (guint check = 0; check < sweep->checks->len; check++)
            draw_map(canvas, sweep, check);
    }
    const LegendEntry entries[] = {{SWATCH_AREA, COLOUR_HOLDS, "holds"},
                                   {SWATCH_AREA, COLOUR_VIOLATION, "violated"}};
    legend_draw(canvas, entries, sweep->checks->len > 0 ? 2 : 1);
}

void sweep_figure_draw(Canvas *canvas, const SweepRecord *sweep) {
    canvas_heading(canvas, sweep->case_name, sweep->profiles);
    if (sweep->series->len > 0)
        sweep_charts_draw(canvas, sweep);
    if (sweep->series->len == 0 || sweep->checks->len > 0)
        draw_checks(canvas, sweep);
    for (guint i = 0; i < sweep->notes->len; i++)
        canvas_paragraph(canvas, sweep->notes->pdata[i],
                         (TextStyle){FONT_LABEL, COLOUR_MUTED, ALIGN_LEFT}, 2);
}
