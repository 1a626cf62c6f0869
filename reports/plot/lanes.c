// A panel's lanes: a machine and its node, as bars.
#include <math.h>

#include "reports/plot/panel.h"

enum {
    FULL_ROW = 15,
    LANE_GAP = 7,
    THIN_ROW = 5,
    THINNEST_LANE = 13,
    TEXT_INSET = 4,
    TRACK_NAME_WIDTH = 60
};

// Even a span of a millisecond shows.
#define NARROWEST_SPAN 1.5

static const char *const track_names[TRACKS] = {"machine", "priority", "preserve", "node",
                                                "cordon",  "taints",   "drain"};

// In full, and then ever shorter.
static GStrv span_wordings(const Span *span) {
    const char *words = shown_states[span->state].words, *detail = span->detail;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *full = NULL;
    const char *pods = g_str_equal(detail, "1") ? "pod" : "pods";
    if (span->state == SHOWS_BUSY) {
        full = g_strdup_printf("%s %s", detail, pods);
        words = detail;
    } else if (span->state == SHOWS_EMPTY) {
        full = g_strdup("Ready, no pods");
        words = "no pods";
    } else if (span->state == SHOWS_OLD_RUNNING) {
        full = g_strdup(words);
        words = shown_states[SHOWS_RUNNING].words;
    } else if (*detail == '\0') {
        full = g_strdup(words);
    } else if (shown_states[span->state].track == TRACK_NODE) {
        full = g_strdup_printf("%s, with %s %s", words, detail, pods);
    } else {
        full =
            g_strdup_printf(span->state == SHOWS_CORDONED ? "%s by %s" : "%s: %s", words, detail);
    }
    g_strv_builder_add(builder, full);
    g_strv_builder_add(builder, words);
    return g_strv_builder_end(builder);
}

// The first place from `x` on at which no line would cross the words.
static double clear_of_uprights(const Panel *panel, double x, double width) {
    for (guint i = 0; panel->uprights != NULL && i < panel->uprights->len; i++) {
        const double upright = g_array_index(panel->uprights, double, i);
        if (x - 2 < upright && upright < x + width + 2)
            x = upright + TEXT_INSET;
    }
    return x;
}

static void label_span(const Panel *panel, const Span *span, Box box) {
    g_auto(GStrv) wordings = span_wordings(span);
    const TextStyle style = {FONT_SMALL, ink_on(shown_states[span->state].colour), ALIGN_LEFT};
    for (GStrv words = wordings; *words != NULL; words++) {
        const double width = text_width(*words, style.font);
        const double x = clear_of_uprights(panel, box.left + TEXT_INSET, width);
        if (x + width + 2 > box.right)
            continue;
        canvas_text(panel->canvas, (Point){x, (box.top + box.bottom) / 2}, *words, style, INFINITY);
        return;
    }
}

// The last spans of a run go on past a zoomed panel's end.
static Time end_of(const Panel *panel, const Span *span) {
    return span->to == panel->timeline->record->duration ? FOREVER : span->to;
}

static bool is_in_view(const Panel *panel, const Span *span) {
    return span->from < scale_end(&panel->scale) &&
           end_of(panel, span) > scale_start(&panel->scale);
}

static bool track_is_in_view(const Panel *panel, const GArray *spans) {
    for (guint i = 0; i < spans->len; i++)
        if (is_in_view(panel, &g_array_index(spans, Span, i)))
            return true;
    return false;
}

static void draw_track(const Panel *panel, const GArray *spans, double top, LaneSize size) {
    const double bottom = top + (size == LANE_FULL ? FULL_ROW - 1 : THIN_ROW);
    double reached = 0;
    ShownState last = SHOWS_NOTHING;
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        const double from = scale_x(&panel->scale, span->from);
        const double to = scale_x(&panel->scale, end_of(panel, span));
        // Spans that crowd into one pixel give way to the first.
        if (!is_in_view(panel, span) || to + NARROWEST_SPAN < reached ||
            (span->state == last && to <= reached))
            continue;
        Box box = {MAX(from, reached), top, to, bottom};
        box.right = reached = MAX(to, box.left + NARROWEST_SPAN);
        if (span->state == last && size == LANE_FULL && box.right - box.left > 6)
            box.left++; // a seam, where only the detail changes
        last = span->state;
        canvas_box(panel->canvas, box, shown_states[last].colour, LAYER_BARS);
        panel->drawn->states[last] = true;
        if (size == LANE_FULL)
            label_span(panel, span, box);
    }
}

// Returns whether there are any. They stand on the lane's upper edge, clear of its words.
static bool mark_violations(const Panel *panel, const Lane *lane, double top) {
    const GArray *marks = panel->timeline->marks;
    bool any = false;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        if (mark->type != MARK_VIOLATION || !g_str_equal(mark->object, lane->name))
            continue;
        any = true;
        if (mark->time < scale_start(&panel->scale) || mark->time > scale_end(&panel->scale))
            continue;
        const Point at = {scale_x(&panel->scale, mark->time), top - 3};
        canvas_diamond(panel->canvas, at, 7.5, COLOUR_PAPER);
        canvas_diamond(panel->canvas, at, 6, COLOUR_VIOLATION);
        panel->drawn->violation = true;
    }
    return any;
}

// Names differ in their ends, as in zone and number.
static char *end_of_name(const char *name, Font font, double width) {
    g_autofree char *reversed = g_utf8_strreverse(name, -1);
    g_autofree char *shortened = text_shorten(reversed, font, width);
    return g_utf8_strreverse(shortened, -1);
}

static bool lane_is_in_view(const Panel *panel, const Lane *lane) {
    Track track = 0;
    while (track < TRACKS && !track_is_in_view(panel, lane->spans[track]))
        track++;
    return track < TRACKS;
}

void panel_draw_lane(const Panel *panel, const Lane *lane, LaneSize size) {
    if (!lane_is_in_view(panel, lane))
        return;
    Canvas *canvas = panel->canvas;
    const bool full = size == LANE_FULL;
    const Font font = full ? FONT_STRONG : FONT_SMALL;
    const double room = PLOT_LEFT - PAGE_LEFT - (full ? TRACK_NAME_WIDTH : 8);
    const bool name_above = full && text_width(lane->name, font) > room;
    const Point name_at = {
        PAGE_LEFT, canvas->y + (full ? LANE_GAP + FULL_ROW / 2.0 : THINNEST_LANE / 2.0 + 1)};
    const double top = canvas->y + (full ? LANE_GAP : 2) + (name_above ? FULL_ROW : 0);
    double y = top;
    for (Track track = 0; track < TRACKS; track++) {
        if (!track_is_in_view(panel, lane->spans[track]))
            continue;
        draw_track(panel, lane->spans[track], y, size);
        if (full)
            canvas_text(canvas, (Point){PLOT_LEFT - 8, y + FULL_ROW / 2.0}, track_names[track],
                        (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT}, TRACK_NAME_WIDTH);
        y += full ? FULL_ROW : THIN_ROW;
    }
    const Colour colour = mark_violations(panel, lane, top) ? COLOUR_VIOLATION : COLOUR_INK;
    g_autofree char *name =
        end_of_name(lane->name, font, name_above ? PAGE_RIGHT - PAGE_LEFT : room);
    canvas_text(canvas, name_at, name, (TextStyle){font, colour, ALIGN_LEFT}, INFINITY);
    if (!full)
        canvas_box(canvas, (Box){PAGE_LEFT, top - 1.5, PLOT_RIGHT, top - 0.5}, COLOUR_GRID,
                   LAYER_GROUND);
    canvas->y = MAX(y, canvas->y + THINNEST_LANE);
}
