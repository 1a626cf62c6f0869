#include "reports/plot/zoom.h"

#include "model/objects/actor.h"
#include "reports/plot/callouts.h"
#include "reports/plot/overview.h"

enum { MOMENT_WIDTH = 340, MOST_OBJECTS = 3, LANE_PADDING = 5 };

static const struct {
    Colour colour, ground;
    bool bold;
} looks[] = {
    [LINE_STEP] = {COLOUR_INK, COLOUR_GRID, false},
    [LINE_DEVIATION] = {COLOUR_FAULT, COLOUR_FAULT_TINT, false},
    [LINE_ACTION] = {COLOUR_INK, COLOUR_ACTION_TINT, false},
    [LINE_STALE_READ] = {COLOUR_INK, COLOUR_STALE_TINT, true},
    [LINE_READ] = {COLOUR_INK, COLOUR_STALE_TINT, true},
    [LINE_OBSTACLE] = {COLOUR_INK, COLOUR_STALE_TINT, true},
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
                            canvas->plot_left - PAGE_LEFT - 8);
    if (role_of(actor) != NULL && at.x + text_width(role_of(actor), FONT_SMALL) < canvas->plot_left)
        canvas_text(canvas, at, role_of(actor), (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_LEFT},
                    canvas->plot_left - at.x);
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
    canvas_box(canvas, (Box){PAGE_LEFT, canvas->y - 0.5, canvas->plot_right, canvas->y + 0.5},
               COLOUR_RULE, LAYER_GROUND);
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
static GPtrArray *choose_lanes(const Panel *panel, const GArray *moments) {
    GPtrArray *lanes = timeline_lanes_named(panel->timeline, panel->settings->lanes);
    if (lanes->len > MOST_FULL_LANES)
        g_ptr_array_set_size(lanes, 0);
    const guint most = lanes->len > 0 ? 0 : panel->terse ? MOST_OBJECTS - 1 : MOST_OBJECTS;
    for (guint i = moments->len; i-- > 0 && lanes->len < most;)
        timeline_pick_lane(panel->timeline, moment_at(moments, i)->object, lanes);
    return lanes;
}

static char *title_of(const Panel *panel) {
    const RunRecord *record = panel->timeline->record;
    const char *name = overview_name_of(record, panel->peer->record);
    if (g_str_has_suffix(record->profiles, name))
        return g_strdup(record->profiles);
    if (*record->profiles == '\0')
        return g_strdup(name);
    return g_strdup_printf("%s, %s", name, record->profiles);
}

// Beside the other run, each says which it is and how it ends.
static void draw_objects(const Panel *panel, const ZoomPlan *plan, const char *check) {
    const RunRecord *record = panel->timeline->record;
    g_autoptr(GPtrArray) lanes = choose_lanes(panel, plan->moments);
    if (plan->with_peer) {
        if (check == NULL && record->violations->len > 0)
            check = g_array_index(record->violations, RecordedViolation, 0).check;
        g_autofree char *title = title_of(panel);
        g_autofree char *text = g_strconcat(title,
                                            check != NULL                   ? ": violates "
                                            : run_record_is_history(record) ? ": no violation seen"
                                                                            : ": no violation",
                                            check, NULL);
        panel->canvas->y += 3;
        panel_write(
            panel, text,
            (TextStyle){FONT_STRONG, check != NULL ? COLOUR_VIOLATION : COLOUR_GOOD, ALIGN_LEFT},
            1);
        panel->canvas->y -= 5;
    }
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

static void draw_heading(const Panel *panel, const ZoomPlan *plan) {
    const RunRecord *record = panel->timeline->record;
    const char *name = overview_name_of(record, panel->peer->record);
    g_autoptr(GString) heading = g_string_new(NULL);
    g_autoptr(GString) note = g_string_new(NULL);
    if (plan->check == NULL) {
        g_string_printf(heading, "From %s to %s",
                        clock_label(panel->scale.origin, plan->zoom.from).text,
                        clock_label(panel->scale.origin, plan->zoom.to).text);
    } else {
        g_string_printf(heading, "How %s came to be violated", plan->check);
    }
    g_string_append_printf(heading, " (%s)", *name != '\0' ? name : record->profiles);
    if (plan->left_out > 0)
        g_string_append_printf(note, "%u more events are left out; a narrower window shows them.",
                               plan->left_out);
    if (panel->terse && plan->with_peer && plan->check != NULL)
        return;
    canvas_heading(panel->canvas, heading->str, note->str);
}

void zoom_draw(const Panel *overview, const ZoomPlan *plan) {
    const GArray *moments = plan->moments;
    Time times[MAX_MOMENTS];
    for (guint i = 0; i < moments->len; i++)
        times[i] = moment_at(moments, i)->time;
    Panel panel = *overview;
    Canvas *canvas = panel.canvas;
    panel.scale = plan->check == NULL
                      ? scale_linear(canvas, panel.scale.origin, plan->zoom.from, plan->zoom.to)
                      : scale_elastic(canvas, panel.scale.origin, times, moments->len);
    draw_heading(&panel, plan);
    const double top = canvas->y;
    draw_actors(&panel, moments);
    draw_objects(&panel, plan, plan->check);
    if (!panel.terse && wanted_replicas_change(&panel))
        panel_draw_replicas(&panel);
    if (plan->with_peer) {
        panel.timeline = overview->peer;
        panel.peer = overview->timeline;
        draw_objects(&panel, plan, NULL);
    }
    if (plan->check != NULL)
        canvas_text(canvas, (Point){PAGE_LEFT, canvas->y + 14}, "not to scale",
                    (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_LEFT},
                    canvas->plot_left - PAGE_LEFT);
    scale_draw(canvas, &panel.scale, top);
}
