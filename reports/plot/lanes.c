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
        panel->drawn->labelled[span->state] |=
            words == wordings || span->state != SHOWS_OLD_RUNNING;
        return;
    }
}

// The last spans of a run go on past a zoomed panel's end.
static Time end_of(const Panel *panel, const Span *span) {
    return span->to == panel->timeline->end ? FOREVER : span->to;
}

static bool is_in_view(const Panel *panel, const Span *span) {
    return span->from < scale_end(&panel->scale) &&
           end_of(panel, span) > scale_start(&panel->scale);
}

static guint count_in_view(const Panel *panel, const GArray *spans) {
    guint count = 0;
    for (guint i = 0; i < spans->len; i++)
        count += is_in_view(panel, &g_array_index(spans, Span, i));
    return count;
}

// A slide can do without a node that never changes, and without taints beside a cordon.
static bool track_is_shown(const Panel *panel, const Lane *lane, Track track) {
    const guint count = count_in_view(panel, lane->spans[track]);
    if (!panel->terse)
        return count > 0;
    if (track == TRACK_TAINT && count_in_view(panel, lane->spans[TRACK_CORDON]) > 0)
        return false;
    return count > (track == TRACK_NODE && lane->had_machine ? 1 : 0);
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

static void label_deletion(const Panel *panel, const GArray *spans, double top) {
    const Span *last = &g_array_index(spans, Span, spans->len - 1);
    const double width = text_width("deleted", FONT_SMALL);
    const double x = clear_of_uprights(
        panel, scale_x(&panel->scale, end_of(panel, last)) + NARROWEST_SPAN + TEXT_INSET, width);
    if (x + width <= panel->canvas->plot_right)
        canvas_text(panel->canvas, (Point){x, top + (FULL_ROW - 1) / 2.0}, "deleted",
                    (TextStyle){FONT_SMALL, COLOUR_INK, ALIGN_LEFT}, INFINITY);
}

// Returns whether there are any. They stand on the lane's upper edge, clear of its words.
static bool mark_violations(const Panel *panel, const Lane *lane, double top) {
    const GArray *marks = panel->timeline->marks;
    bool any = false;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        if (mark->type != MARK_VIOLATION ||
            g_hash_table_lookup(panel->timeline->by_name, mark->object) != lane)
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
    while (track < TRACKS && !track_is_shown(panel, lane, track))
        track++;
    return track < TRACKS;
}

void panel_draw_lane(const Panel *panel, const Lane *lane, LaneSize size) {
    if (!lane_is_in_view(panel, lane))
        return;
    Canvas *canvas = panel->canvas;
    const bool full = size == LANE_FULL;
    const Font font = full ? FONT_STRONG : FONT_SMALL;
    const double room = canvas->plot_left - PAGE_LEFT - (full ? TRACK_NAME_WIDTH : 8);
    g_autofree char *short_name = short_names_apply(panel->names, lane->name);
    const bool name_above = full && text_width(short_name, font) > room;
    const Point name_at = {
        PAGE_LEFT, canvas->y + (full ? LANE_GAP + FULL_ROW / 2.0 : THINNEST_LANE / 2.0 + 1)};
    const double top = canvas->y + (full ? LANE_GAP : 2) + (name_above ? FULL_ROW : 0);
    double y = top;
    for (Track track = 0; track < TRACKS; track++) {
        if (!track_is_shown(panel, lane, track))
            continue;
        draw_track(panel, lane->spans[track], y, size);
        if (full && track == TRACK_MACHINE)
            label_deletion(panel, lane->spans[track], y);
        if (full)
            canvas_text(canvas, (Point){canvas->plot_left - 8, y + FULL_ROW / 2.0},
                        track_names[track], (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT},
                        TRACK_NAME_WIDTH);
        y += full ? FULL_ROW : THIN_ROW;
    }
    const Colour colour = mark_violations(panel, lane, top) ? COLOUR_VIOLATION : COLOUR_INK;
    g_autofree char *name =
        end_of_name(short_name, font, name_above ? canvas->page_right - PAGE_LEFT : room);
    canvas_text(canvas, name_at, name, (TextStyle){font, colour, ALIGN_LEFT}, INFINITY);
    if (!full)
        canvas_box(canvas, (Box){PAGE_LEFT, top - 1.5, canvas->plot_right, top - 0.5}, COLOUR_GRID,
                   LAYER_GROUND);
    canvas->y = MAX(y, canvas->y + THINNEST_LANE);
}

void panel_write(const Panel *panel, const char *text, TextStyle style, guint max_lines) {
    g_autofree char *shorter = short_names_apply(panel->names, text);
    canvas_paragraph(panel->canvas, shorter, style, max_lines);
}
