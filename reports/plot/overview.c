#include "reports/plot/overview.h"

#include "reports/plot/callouts.h"

enum {
    MOST_THIN_LANES = 48,
    MOST_CHOSEN_LANES = 200,
    MOST_LANES_UNDER_CENSUS = 3,
    MOST_MESSAGES = 3,
    MOST_LABELS = 12, // of steps and faults, and as many of violations
    MARK_WIDTH = 430,
};

static const struct {
    Colour colour, ground, line;
} looks[] = {
    [MARK_STEP] = {COLOUR_INK, COLOUR_GRID, COLOUR_RULE},
    [MARK_FAULT] = {COLOUR_FAULT, COLOUR_FAULT_TINT, COLOUR_FAULT_PERIOD},
    [MARK_VIOLATION] = {COLOUR_VIOLATION, COLOUR_VIOLATION_TINT, COLOUR_VIOLATION},
};

// The first violation of each check. An expectation that fails as its case says it must only
// repeats what a built-in check tells better.
static void draw_verdict(Canvas *canvas, const RunRecord *record) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *violations = record->violations;
    bool any_built_in = false;
    for (guint i = 0; i < violations->len; i++)
        any_built_in |= g_array_index(violations, RecordedViolation, i).line == 0;
    for (guint i = 0; i < violations->len && g_hash_table_size(told) < MOST_MESSAGES; i++) {
        const RecordedViolation *broken = &g_array_index(violations, RecordedViolation, i);
        if ((any_built_in && broken->line > 0 && broken->allowed) ||
            !g_hash_table_add(told, (gpointer)broken->check))
            continue;
        g_autofree char *text = g_strdup_printf("Violates %s: %s", broken->check, broken->message);
        canvas_paragraph(canvas, text, (TextStyle){FONT_BODY, COLOUR_VIOLATION, ALIGN_LEFT}, 3);
    }
    if (violations->len == 0)
        canvas_paragraph(canvas, "No violation.", (TextStyle){FONT_BODY, COLOUR_GOOD, ALIGN_LEFT},
                         1);
    for (guint i = 0; i < record->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(record->remarks, RecordedRemark, i);
        // Either would make a run pass for something that it is not.
        if (remark->type == REMARK_ABORTED || remark->type == REMARK_NOT_REPRODUCED)
            canvas_paragraph(canvas, remark->message,
                             (TextStyle){FONT_BODY, COLOUR_FAULT, ALIGN_LEFT}, 2);
    }
}

// The marks that get a label: all steps and faults while they are few, else the first of each
// group. Sets how many each of those stands for.
static GPtrArray *choose_marks(const GArray *marks, GArray *counts) {
    GPtrArray *chosen = g_ptr_array_new();
    guint steps = 0, labelled[2] = {0, 0};
    for (guint i = 0; i < marks->len; i++)
        steps += g_array_index(marks, Mark, i).type != MARK_VIOLATION;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        const bool violation = mark->type == MARK_VIOLATION;
        guint same = violation || steps > MOST_LABELS ? 0 : chosen->len;
        while (same < chosen->len &&
               !g_str_equal(((Mark *)chosen->pdata[same])->group, mark->group))
            same++;
        if (same < chosen->len) {
            g_array_index(counts, guint, same)++;
        } else if (labelled[violation]++ < MOST_LABELS) {
            g_ptr_array_add(chosen, (gpointer)mark);
            g_array_append_vals(counts, &(guint){1}, 1);
        }
    }
    return chosen;
}

static int compare_callouts(gconstpointer a, gconstpointer b) {
    const double left = ((const Callout *)a)->x, right = ((const Callout *)b)->x;
    return (left > right) - (left < right);
}

// Returns the places of those whose lines will cross the lanes, which are the bold ones.
static GArray *draw_labels(const Panel *panel, const GPtrArray *marks, const GArray *counts,
                           const PartingMark *parting) {
    g_autoptr(GArray) callouts = g_array_new(FALSE, FALSE, sizeof(Callout));
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = marks->pdata[i];
        GString *text = g_string_new(time_label(mark->time).text);
        g_string_append_printf(text, "  %s", mark->text);
        if (g_array_index(counts, guint, i) > 1)
            g_string_append_printf(text, " (and %u more)", g_array_index(counts, guint, i) - 1);
        g_ptr_array_add(texts, g_string_free(text, FALSE));
        const Callout callout = {scale_x(&panel->scale, mark->time), texts->pdata[i],
                                 mark->type == MARK_VIOLATION ? FONT_STRONG : FONT_LABEL,
                                 looks[mark->type].colour, looks[mark->type].ground};
        g_array_append_val(callouts, callout);
    }
    if (parting != NULL)
        g_array_append_vals(callouts,
                            &(Callout){scale_x(&panel->scale, parting->time), parting->text,
                                       FONT_STRONG, COLOUR_GOOD, COLOUR_ACTION_TINT},
                            1);
    g_array_sort(callouts, compare_callouts);
    panel->canvas->y += 4;
    callouts_draw(panel->canvas, callouts, MARK_WIDTH);
    GArray *uprights = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < callouts->len; i++)
        if (g_array_index(callouts, Callout, i).font.bold)
            g_array_append_val(uprights, g_array_index(callouts, Callout, i).x);
    return uprights;
}

// Every mark has a tick, labelled or not, and one that lasts has a bar.
static void draw_ticks(const Panel *panel) {
    const GArray *marks = panel->timeline->marks;
    const double y = panel->canvas->y;
    double reached[COUNT_OF(looks)] = {0};
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        const double x = scale_x(&panel->scale, mark->time);
        const double end = MAX(x + 1, scale_x(&panel->scale, mark->time + mark->lasts));
        if (end < reached[mark->type] + 1)
            continue;
        reached[mark->type] = end;
        panel->drawn->fault_period |= mark->lasts > 0;
        canvas_box(panel->canvas, (Box){x - 0.5, y, end - 0.5, y + 5},
                   mark->lasts > 0 ? COLOUR_FAULT_PERIOD : looks[mark->type].colour, LAYER_BARS);
    }
    panel->canvas->y += 5;
}

// Of many machines, a few that marks of this type name.
static void pick_marked_lanes(const Timeline *timeline, MarkType type, GPtrArray *lanes) {
    for (guint i = 0; i < timeline->marks->len && lanes->len < MOST_LANES_UNDER_CENSUS; i++) {
        const Mark *mark = &g_array_index(timeline->marks, Mark, i);
        if (mark->type == type)
            timeline_pick_lane(timeline, mark->object, lanes);
    }
}

static void draw_cluster(const Panel *panel, const PlotSettings *settings) {
    const Timeline *timeline = panel->timeline;
    const bool many = timeline->lanes->len > MOST_THIN_LANES;
    const char *const everything[] = {"*", NULL};
    g_autoptr(GPtrArray) lanes = timeline_lanes_named(
        timeline, settings->lanes != NULL || many ? settings->lanes : everything);
    if (many && settings->lanes == NULL) {
        pick_marked_lanes(timeline, MARK_VIOLATION, lanes);
        pick_marked_lanes(timeline, MARK_STEP, lanes);
    }
    for (guint i = 0; i < MIN(lanes->len, MOST_CHOSEN_LANES); i++)
        panel_draw_lane(panel, lanes->pdata[i],
                        lanes->len <= MOST_FULL_LANES ? LANE_FULL : LANE_THIN);
    if (lanes->len > MOST_CHOSEN_LANES) {
        g_autofree char *note = g_strdup_printf("and %u more", lanes->len - MOST_CHOSEN_LANES);
        canvas_paragraph(panel->canvas, note, (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_LEFT}, 1);
    }
    if (many)
        panel_draw_census(panel);
    else
        panel_draw_replicas(panel);
    panel_draw_pods(panel);
}

static void draw_upright(const Panel *panel, Time time, double top, Pen pen) {
    const double x = scale_x(&panel->scale, time);
    canvas_line(panel->canvas, (Point){x, top}, (Point){x, panel->canvas->y}, pen);
}

void overview_draw(const Panel *panel, const PlotSettings *settings, const PartingMark *parting) {
    Canvas *canvas = panel->canvas;
    const RunRecord *record = panel->timeline->record;
    canvas_heading(canvas, record->case_name, record->profiles);
    draw_verdict(canvas, record);
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) labelled = choose_marks(panel->timeline->marks, counts);
    g_autoptr(GArray) uprights = draw_labels(panel, labelled, counts, parting);
    const double top = canvas->y;
    draw_ticks(panel);
    Panel crossed = *panel;
    crossed.uprights = uprights;
    draw_cluster(&crossed, settings);
    for (guint i = 0; i < labelled->len; i++) {
        const Mark *mark = labelled->pdata[i];
        const double x = scale_x(&panel->scale, mark->time);
        if (mark->type == MARK_VIOLATION)
            draw_upright(panel, mark->time, top, (Pen){COLOUR_VIOLATION, 1, false});
        else
            canvas_box(canvas, (Box){x - 0.5, top, x + 0.5, canvas->y}, looks[mark->type].line,
                       LAYER_GROUND);
    }
    if (parting != NULL)
        draw_upright(panel, parting->time, top, (Pen){COLOUR_GOOD, 1, true});
    scale_draw(canvas, &panel->scale, top);
    if (scale_end(&panel->scale) < record->duration) {
        g_autofree char *note =
            g_strdup_printf("no more changes until %s", time_label(record->duration).text);
        canvas_text(canvas, (Point){PLOT_RIGHT, canvas->y + 4}, note,
                    (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT}, PLOT_RIGHT - PLOT_LEFT);
        canvas->y += 10;
    }
}
