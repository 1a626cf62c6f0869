// A panel's charts: counts over time.
#include <inttypes.h>
#include <math.h>

#include "reports/plot/panel.h"

enum {
    SMALL_CHART = 39,
    LARGE_CHART = 78,
    CHART_GAP = 18,
    KEY_ROW = 13,
    LARGE_COUNT = 10,
};

typedef struct {
    Gauge gauge;
    const char *words;
    Pen pen;
    bool optional; // left out while it stays at 0
} Curve;

// The part of the canvas that a range of counts takes.
typedef struct {
    double top, bottom;
    int64_t least, most;
} Frame;

static const Curve wanted = {GAUGE_WANTED, "wanted", {COLOUR_INK, 1.5, true}, false};

static double frame_y(Frame frame, double value) {
    const double share = (value - (double)frame.least) / (double)(frame.most - frame.least);
    return frame.bottom - (frame.bottom - frame.top) * share;
}

static int64_t lowest(const GArray *samples) {
    int64_t least = samples->len > 0 && g_array_index(samples, Sample, 0).time == 0 ? INT64_MAX : 0;
    for (guint i = 0; i < samples->len; i++)
        least = MIN(least, g_array_index(samples, Sample, i).value);
    return least;
}

static int64_t highest(const GArray *samples) {
    int64_t most = 0;
    for (guint i = 0; i < samples->len; i++)
        most = MAX(most, g_array_index(samples, Sample, i).value);
    return most;
}

static void draw_level(Canvas *canvas, Frame frame, int64_t level) {
    const double y = frame_y(frame, (double)level);
    g_autofree char *text = g_strdup_printf("%" PRId64, level);
    canvas_box(canvas, (Box){canvas->plot_left, y - 0.5, canvas->plot_right, y + 0.5}, COLOUR_GRID,
               LAYER_GROUND);
    canvas_text(canvas, (Point){canvas->plot_left - 8, y}, text,
                (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT}, INFINITY);
}

// Takes the room, and draws the title and the levels: round ones, and the highest count.
static Frame open_frame(Canvas *canvas, const char *title, double height, int64_t least,
                        int64_t most) {
    const int levels = (int)(height / (height > LARGE_CHART ? 2 * KEY_ROW : KEY_ROW));
    const int64_t interval = round_interval(most - least, least > 0 ? levels - 1 : levels);
    const Frame frame = {canvas->y + CHART_GAP, canvas->y + CHART_GAP + height,
                         least - least % interval, MAX(most, 1)};
    canvas_text(canvas, (Point){PAGE_LEFT, frame.top + 2}, title,
                (TextStyle){FONT_STRONG, COLOUR_INK, ALIGN_LEFT}, INFINITY);
    for (int64_t level = frame.least; frame_y(frame, (double)level) > frame.top + KEY_ROW - 1;
         level += interval)
        draw_level(canvas, frame, level);
    draw_level(canvas, frame, frame.most);
    canvas->y = frame.bottom + 4;
    return frame;
}

static void add_point(GArray *points, double x, double y) {
    g_array_append_vals(points, &(Point){x, y}, 1);
}

// Changes within one pixel become one upright stroke over all of their values.
static void draw_steps(const Panel *panel, Frame frame, const GArray *samples, Pen pen) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    double y = frame.bottom;
    guint i = 0;
    for (; i < samples->len && g_array_index(samples, Sample, i).time <= scale_start(&panel->scale);
         i++)
        y = frame_y(frame, (double)g_array_index(samples, Sample, i).value);
    add_point(points, panel->canvas->plot_left, y);
    while (i < samples->len && g_array_index(samples, Sample, i).time <= scale_end(&panel->scale)) {
        const double x = scale_x(&panel->scale, g_array_index(samples, Sample, i).time), before = y;
        double upper = y, lower = y;
        for (; i < samples->len; i++) {
            const Sample *sample = &g_array_index(samples, Sample, i);
            if (sample->time > scale_end(&panel->scale) ||
                scale_x(&panel->scale, sample->time) >= x + 1)
                break;
            y = frame_y(frame, (double)sample->value);
            upper = MIN(upper, y);
            lower = MAX(lower, y);
        }
        if (upper == lower)
            continue;
        add_point(points, x, before);
        if (upper < MIN(before, y))
            add_point(points, x, upper);
        if (lower > MAX(before, y))
            add_point(points, x, lower);
        add_point(points, x, y);
    }
    add_point(points, panel->canvas->plot_right, y);
    canvas_path(panel->canvas, &g_array_index(points, Point, 0), points->len, pen);
}

// Its key stands beside the chart, in the given row.
static void draw_curve(const Panel *panel, Frame frame, const Curve *curve, int row) {
    const double y = frame.top + 3 + (row + 1) * KEY_ROW;
    draw_steps(panel, frame, panel->timeline->gauges[curve->gauge], curve->pen);
    canvas_line(panel->canvas, (Point){PAGE_LEFT, y}, (Point){PAGE_LEFT + 22, y}, curve->pen);
    canvas_text(panel->canvas, (Point){PAGE_LEFT + 28, y}, curve->words,
                (TextStyle){FONT_SMALL, COLOUR_INK, ALIGN_LEFT}, INFINITY);
}

static void draw_chart(const Panel *panel, const char *title, const Curve *curves, size_t count) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    int64_t least = INT64_MAX, most = 0;
    for (const Curve *curve = curves; curve < curves + count; curve++) {
        const GArray *samples = panel->timeline->gauges[curve->gauge],
                     *peers = panel->peer->gauges[curve->gauge];
        const int64_t top = MAX(highest(samples), highest(peers));
        if (curve->optional && top == 0)
            continue;
        g_ptr_array_add(shown, (gpointer)curve);
        least = MIN(least, MIN(lowest(samples), lowest(peers)));
        most = MAX(most, top);
    }
    if (most == 0)
        return;
    // From 0, a small dip in a large count would not show.
    const bool raised = most > LARGE_COUNT && least > most / 2 && least < most;
    const double height =
        CLAMP((double)most * KEY_ROW, SMALL_CHART, panel->terse ? SMALL_CHART : LARGE_CHART);
    const Frame frame = open_frame(panel->canvas, title, height, raised ? least : 0, most);
    for (guint row = 0; row < shown->len; row++)
        draw_curve(panel, frame, shown->pdata[row], (int)row);
}

void panel_draw_replicas(const Panel *panel) {
    const Curve curves[] = {{GAUGE_EXISTING, "existing", {COLOUR_RULE, 1.5, false}, false},
                            {GAUGE_RUNNING, "running", {0x56b4e9, 3, false}, false},
                            wanted};
    draw_chart(panel, "Replicas", curves, COUNT_OF(curves));
}

void panel_draw_pods(const Panel *panel) {
    const Curve curves[] = {{GAUGE_PODS_READY, "ready", {0x009e73, 2, false}, false},
                            {GAUGE_PODS_PENDING, "pending", {0x882255, 1.5, false}, true}};
    draw_chart(panel, "Pods", curves, COUNT_OF(curves));
}

static size_t columns_of(const Canvas *canvas) {
    return (size_t)(canvas->plot_right - canvas->plot_left);
}

// Machines by state: row n + 1 is the top of state n. A column has the mean over that pixel's time,
// so that nothing brief is missed.
typedef struct {
    double *tops;
    double most;
    bool seen[SHOWN_STATES];
} Stack;

static Stack stack_new(const Panel *panel, const GPtrArray *lanes) {
    const size_t columns = columns_of(panel->canvas);
    Stack stack = {.tops = g_new0(double, (SHOWN_STATES + 1) * columns)};
    for (guint i = 0; i < lanes->len; i++) {
        const GArray *spans = lane_standing(lanes->pdata[i]);
        for (guint j = 0; j < spans->len; j++) {
            const Span *span = &g_array_index(spans, Span, j);
            const double from = scale_x(&panel->scale, span->from) - panel->canvas->plot_left;
            const double to = scale_x(&panel->scale, span->to) - panel->canvas->plot_left;
            double *row = stack.tops + (span->state + 1) * columns;
            for (size_t x = (size_t)from; x < columns && (double)x < to; x++)
                row[x] += MIN(to, (double)x + 1) - MAX(from, (double)x);
            stack.seen[span->state] |= to > from;
        }
    }
    for (size_t i = columns; i < (SHOWN_STATES + 1) * columns; i++) {
        stack.tops[i] += stack.tops[i - columns];
        stack.most = MAX(stack.most, stack.tops[i]);
    }
    return stack;
}

// From the frame's foot up to the columns' heights.
static void draw_area(Canvas *canvas, Frame frame, const double *columns, Colour colour) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    add_point(points, canvas->plot_left, frame.bottom);
    const size_t count = columns_of(canvas);
    for (size_t i = 0; i < count; i++) {
        const bool first = i == 0, last = i == count - 1;
        if (first || last ||
            fabs(columns[i - 1] - columns[i]) + fabs(columns[i + 1] - columns[i]) > 1e-6)
            add_point(points,
                      canvas->plot_left + (double)i +
                          (first  ? 0
                           : last ? 1
                                  : 0.5),
                      frame_y(frame, columns[i]));
    }
    add_point(points, canvas->plot_right, frame.bottom);
    canvas_polygon(canvas, &g_array_index(points, Point, 0), points->len, colour, LAYER_BARS);
}

void panel_draw_census(const Panel *panel, const GPtrArray *lanes, const GPtrArray *peers,
                       double height) {
    const Stack stack = stack_new(panel, lanes), other = stack_new(panel, peers);
    const Frame frame = open_frame(panel->canvas, panel->terse ? "Machines" : "Machines by phase",
                                   height, 0, (int64_t)ceil(MAX(stack.most, other.most) - 1e-6));
    for (size_t state = SHOWN_STATES; state-- > 0;) {
        if (!stack.seen[state])
            continue;
        draw_area(panel->canvas, frame, stack.tops + (state + 1) * columns_of(panel->canvas),
                  shown_states[state].colour);
        panel->drawn->states[state] = true;
    }
    g_free(stack.tops);
    g_free(other.tops);
}

void panel_draw_nodes(const Panel *panel) {
    const Curve curves[] = {
        {GAUGE_CORDONED, "cordoned", {shown_states[SHOWS_CORDONED].colour, 2, false}, true},
        {GAUGE_DRAINING, "draining", {shown_states[SHOWS_DRAINING].colour, 1, false}, true},
        {GAUGE_PRESERVED, "preserved", {shown_states[SHOWS_PRESERVED].colour, 2, true}, true}};
    draw_chart(panel, "Nodes", curves, COUNT_OF(curves));
}
