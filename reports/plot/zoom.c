#include "reports/plot/zoom.h"

#include "model/objects/actor.h"
#include "reports/plot/callouts.h"
#include "reports/plot/moments.h"

enum { MOMENT_WIDTH = 340, MOST_OBJECTS = 3, LANE_PADDING = 5 };

static const struct {
    Colour colour, ground;
    bool bold;
} looks[] = {
    [LINE_STEP] = {COLOUR_INK, COLOUR_GRID, false},
    [LINE_DEVIATION] = {COLOUR_FAULT, COLOUR_FAULT_TINT, false},
    [LINE_ACTION] = {COLOUR_INK, COLOUR_ACTION_TINT, false},
    [LINE_STALE_READ] = {COLOUR_INK, COLOUR_STALE_TINT, true},
    [LINE_VIOLATION] = {COLOUR_VIOLATION, COLOUR_VIOLATION_TINT, true},
};

static const Moment *moment_at(const GArray *moments, guint index) {
    return &g_array_index(moments, Moment, index);
}

static const char *lane_of(const Moment *moment) {
    if (moment->type == LINE_VIOLATION)
        return "violation";
    return *moment->actor == '\0' ? "world" : moment->actor;
}

static void draw_moment(const Panel *panel, const Moment *moment) {
    Canvas *canvas = panel->canvas;
    const Colour colour = looks[moment->type].colour;
    const Box period = {scale_x(&panel->scale, moment->from), canvas->y - 3,
                        scale_x(&panel->scale, moment->to), canvas->y + 3};
    if (moment->to > moment->from) {
        const bool stale = moment->type == LINE_STALE_READ;
        canvas_box(canvas, period, stale ? COLOUR_STALE : COLOUR_FAULT_PERIOD, LAYER_BARS);
        *(stale ? &panel->drawn->stale_period : &panel->drawn->fault_period) = true;
    }
    if (moment->type != LINE_VIOLATION)
        canvas_diamond(canvas, (Point){scale_x(&panel->scale, moment->time), canvas->y}, 4.5,
                       colour);
}

// "machine" alone would read as an object.
static const char *role_of(const char *name) {
    for (Actor actor = 0; actor < ACTOR_COUNT; actor++) {
        const ProcessId process = actor_info[actor].process;
        if (g_str_equal(actor_info[actor].name, name) && process != PROCESS_NONE &&
            process != PROCESS_AUTOSCALER)
            return process_actor[process] == actor ? "process" : "controller";
    }
    return NULL;
}

static void draw_actor_name(Canvas *canvas, const char *actor) {
    Point at = {PAGE_LEFT, canvas->y - 9};
    at.x += 3 + canvas_text(canvas, at, actor, (TextStyle){FONT_STRONG, COLOUR_INK, ALIGN_LEFT},
                            PLOT_LEFT - PAGE_LEFT - 8);
    if (role_of(actor) != NULL)
        canvas_text(canvas, at, role_of(actor), (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_LEFT},
                    PLOT_LEFT - at.x);
}

static void draw_actor(const Panel *panel, const GArray *moments, const char *actor) {
    Canvas *canvas = panel->canvas;
    g_autoptr(GArray) callouts = g_array_new(FALSE, FALSE, sizeof(Callout));
    for (guint i = 0; i < moments->len; i++) {
        const Moment *moment = moment_at(moments, i);
        const Callout callout = {scale_x(&panel->scale, moment->time), moment->text,
                                 looks[moment->type].bold || moment->decisive ? FONT_STRONG
                                                                              : FONT_LABEL,
                                 looks[moment->type].colour,
                                 looks[moment->decisive ? LINE_VIOLATION : moment->type].ground};
        if (g_str_equal(lane_of(moment), actor))
            g_array_append_val(callouts, callout);
    }
    canvas->y += LANE_PADDING;
    callouts_draw(canvas, callouts, MOMENT_WIDTH);
    canvas->y += 1;
    draw_actor_name(canvas, actor);
    canvas_box(canvas, (Box){PAGE_LEFT, canvas->y - 0.5, PLOT_RIGHT, canvas->y + 0.5}, COLOUR_RULE,
               LAYER_GROUND);
    for (guint i = 0; i < moments->len; i++)
        if (g_str_equal(lane_of(moment_at(moments, i)), actor))
            draw_moment(panel, moment_at(moments, i));
    canvas->y += LANE_PADDING;
}

static void draw_actors(const Panel *panel, const GArray *moments) {
    g_autoptr(GHashTable) drawn = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < moments->len; i++) {
        const char *actor = lane_of(moment_at(moments, i));
        if (g_hash_table_add(drawn, (gpointer)actor))
            draw_actor(panel, moments, actor);
    }
}

// Those that the settings name, or else the last few that the moments are about.
static void draw_objects(const Panel *panel, const GArray *moments, const PlotSettings *settings) {
    g_autoptr(GPtrArray) lanes = timeline_lanes_named(panel->timeline, settings->lanes);
    if (lanes->len > MOST_FULL_LANES)
        g_ptr_array_set_size(lanes, 0);
    const bool chosen = lanes->len > 0;
    for (guint i = moments->len; !chosen && i-- > 0 && lanes->len < MOST_OBJECTS;)
        timeline_pick_lane(panel->timeline, moment_at(moments, i)->object, lanes);
    for (guint i = 0; i < lanes->len; i++)
        panel_draw_lane(panel, lanes->pdata[i], LANE_FULL);
}

static bool wanted_replicas_change(const Panel *panel) {
    const GArray *samples = panel->timeline->gauges[GAUGE_WANTED];
    for (guint i = 1; i < samples->len; i++) {
        const Time time = g_array_index(samples, Sample, i).time;
        if (scale_start(&panel->scale) < time && time < scale_end(&panel->scale))
            return true;
    }
    return false;
}

static void draw_heading(const Panel *panel, const Explanation *explanation, Zoom zoom,
                         guint left_out) {
    const RunRecord *record = panel->timeline->record;
    g_autoptr(GString) heading = g_string_new(NULL);
    g_autoptr(GString) note = g_string_new(NULL);
    if (zoom.mode == ZOOM_ON_WINDOW) {
        g_string_printf(heading, "From %s to %s", time_label(zoom.from).text,
                        time_label(zoom.to).text);
    } else {
        g_string_printf(heading, "How %s came to be violated", explanation->check);
        g_string_append(note, "Zoomed, and not to scale: short gaps are stretched. ");
    }
    g_string_append_printf(heading, " (%s)",
                           *record->case_name != '\0' ? record->case_name : record->profiles);
    if (left_out > 0)
        g_string_append_printf(note, "%u more events are left out; a narrower window shows them.",
                               left_out);
    canvas_heading(panel->canvas, heading->str, note->str);
}

void zoom_draw(const Panel *overview, const Explanation *explanation,
               const PlotSettings *settings) {
    Zoom zoom = settings->zoom;
    zoom.to = MIN(zoom.to, overview->timeline->record->duration);
    if (zoom.mode == ZOOM_NONE ||
        (zoom.mode == ZOOM_ON_CAUSE ? explanation == NULL : zoom.from >= zoom.to))
        return;
    guint left_out = 0;
    g_autoptr(GArray) moments =
        moments_new(overview->timeline->record, explanation, zoom, &left_out);
    Time times[MAX_MOMENTS];
    for (guint i = 0; i < moments->len; i++)
        times[i] = moment_at(moments, i)->time;
    Panel panel = *overview;
    panel.scale = zoom.mode == ZOOM_ON_WINDOW ? scale_linear(zoom.from, zoom.to)
                                              : scale_elastic(times, moments->len);
    draw_heading(&panel, explanation, zoom, left_out);
    const double top = panel.canvas->y;
    draw_actors(&panel, moments);
    draw_objects(&panel, moments, settings);
    if (wanted_replicas_change(&panel))
        panel_draw_replicas(&panel);
    scale_draw(panel.canvas, &panel.scale, top);
}
