#include "reports/plot/overview.h"

#include "reports/plot/callouts.h"
#include "reports/plot/groups.h"

enum {
    MOST_MESSAGES = 3,
    MOST_LABELS = 12, // of steps and faults, and as many of violations
    MARK_WIDTH = 430,
};

static const struct {
    Colour colour, ground, line;
} looks[] = {
    [MARK_STEP] = {COLOUR_INK, COLOUR_GRID, COLOUR_RULE},
    [MARK_FAULT] = {COLOUR_FAULT, COLOUR_FAULT_TINT, COLOUR_FAULT_PERIOD},
    [MARK_GAP] = {COLOUR_MUTED, COLOUR_GRID, COLOUR_RULE},
    [MARK_VIOLATION] = {COLOUR_VIOLATION, COLOUR_VIOLATION_TINT, COLOUR_VIOLATION},
};

static void draw_remarks(const Panel *panel) {
    const RunRecord *record = panel->timeline->record;
    g_autoptr(GString) unjudged = g_string_new(NULL);
    for (guint i = 0; i < record->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(record->remarks, RecordedRemark, i);
        // Any of these would make a run pass for something that it is not.
        if (remark->type == REMARK_ABORTED || remark->type == REMARK_NOT_REPRODUCED)
            panel_write(panel, remark->message, (TextStyle){FONT_BODY, COLOUR_FAULT, ALIGN_LEFT},
                        2);
        if (remark->type == REMARK_UNJUDGED)
            g_string_append_printf(unjudged, "%s%s",
                                   unjudged->len > 0 ? ", " : "Not judged: ", remark->subject);
    }
    panel_write(panel, unjudged->str, (TextStyle){FONT_BODY, COLOUR_FAULT, ALIGN_LEFT},
                panel->terse ? 1 : 3);
}

// The first violation of each check. An expectation that fails as its case says it must only
// repeats what a built-in check tells better.
static void draw_verdict(const Panel *panel) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *violations = panel->timeline->record->violations;
    const TextStyle style = {FONT_BODY, COLOUR_VIOLATION, ALIGN_LEFT};
    g_autoptr(GString) rest = g_string_new(NULL);
    bool any_built_in = false;
    for (guint i = 0; i < violations->len; i++)
        any_built_in |= g_array_index(violations, RecordedViolation, i).line == 0;
    for (guint i = 0; i < violations->len; i++) {
        const RecordedViolation *broken = &g_array_index(violations, RecordedViolation, i);
        if ((any_built_in && broken->line > 0 && broken->allowed) ||
            !g_hash_table_add(told, (gpointer)broken->check))
            continue;
        g_autofree char *text = g_strdup_printf("Violates %s: %s", broken->check, broken->message);
        if (g_hash_table_size(told) <= (panel->terse ? 1 : MOST_MESSAGES))
            panel_write(panel, text, style, 3);
        else
            g_string_append_printf(rest, "%s%s", rest->len > 0 ? ", " : "Also violates ",
                                   broken->check);
    }
    panel_write(panel, rest->str, style, 2);
    if (violations->len == 0)
        panel_write(panel,
                    run_record_is_history(panel->timeline->record) ? "No violation seen."
                                                                   : "No violation.",
                    (TextStyle){FONT_BODY, COLOUR_GOOD, ALIGN_LEFT}, 1);
    draw_remarks(panel);
}

static bool is_in_view(const Panel *panel, Time from, Time to) {
    return to >= scale_start(&panel->scale) && from <= scale_end(&panel->scale);
}

// The marks that get a label: all steps and faults while they are few, else the first of each
// group. Sets how many each of those stands for.
static GPtrArray *choose_marks(const Panel *panel, GArray *counts) {
    const GArray *marks = panel->timeline->marks;
    const guint most = panel->terse ? MOST_LABELS / 3 : MOST_LABELS;
    GPtrArray *chosen = g_ptr_array_new();
    guint steps = 0, labelled[2] = {0, 0};
    for (guint i = 0; i < marks->len; i++)
        steps += g_array_index(marks, Mark, i).type != MARK_VIOLATION;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        if (!is_in_view(panel, mark->time, mark->time + mark->lasts))
            continue;
        const bool violation = mark->type == MARK_VIOLATION;
        guint same = violation || steps > most ? 0 : chosen->len;
        while (same < chosen->len &&
               !g_str_equal(((Mark *)chosen->pdata[same])->group, mark->group))
            same++;
        if (same < chosen->len) {
            g_array_index(counts, guint, same)++;
        } else if (labelled[violation]++ < most) {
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
        GString *text = g_string_new(clock_label(panel->scale.origin, mark->time).text);
        g_autofree char *words = short_names_apply(panel->names, mark->text);
        g_string_append_printf(text, "  %s", words);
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
        if (end < reached[mark->type] + 1 ||
            !is_in_view(panel, mark->time, mark->time + mark->lasts))
            continue;
        reached[mark->type] = end;
        panel->drawn->fault_period |= mark->lasts > 0 && mark->type == MARK_FAULT;
        canvas_box(panel->canvas, (Box){x - 0.5, y, end - 0.5, y + 5},
                   mark->lasts > 0 ? looks[mark->type].line : looks[mark->type].colour, LAYER_BARS);
    }
    panel->canvas->y += 5;
}

static void draw_upright(const Panel *panel, Time time, double top, Pen pen) {
    const double x = scale_x(&panel->scale, time);
    canvas_line(panel->canvas, (Point){x, top}, (Point){x, panel->canvas->y}, pen);
}

static void draw_band(const Panel *panel, Period period, double top) {
    if (is_in_view(panel, period.from, period.to))
        canvas_box(panel->canvas,
                   (Box){scale_x(&panel->scale, period.from), top,
                         scale_x(&panel->scale, period.to), panel->canvas->y},
                   COLOUR_GRID, LAYER_GROUND);
}

// Gaps and overtime are shaded, and the axis says what lies beyond its end.
static void draw_axis(const Panel *panel, double top) {
    Canvas *canvas = panel->canvas;
    const Timeline *timeline = panel->timeline;
    const Time duration = timeline->record->duration, end = scale_end(&panel->scale);
    for (guint i = 0; i < timeline->marks->len; i++) {
        const Mark *mark = &g_array_index(timeline->marks, Mark, i);
        if (mark->type != MARK_GAP || !is_in_view(panel, mark->time, mark->time + mark->lasts))
            continue;
        draw_band(panel, (Period){mark->time, mark->time + mark->lasts}, top);
        panel->drawn->gap = true;
    }
    const char *note = NULL;
    Time time = duration;
    if (timeline->end > duration && end > duration) {
        draw_band(panel, (Period){duration, timeline->end}, top);
        draw_upright(panel, duration, top, (Pen){COLOUR_MUTED, 1, true});
        note = "shaded: overtime, from";
    } else if (end < timeline->end) {
        note = end < timeline_last_activity(timeline) ? "the run goes on until"
                                                      : "no more changes until";
        time = timeline->end;
    }
    scale_draw(canvas, &panel->scale, top);
    if (note == NULL)
        return;
    g_autofree char *text = g_strjoin(" ", note, clock_label(panel->scale.origin, time).text, NULL);
    canvas_text(canvas, (Point){canvas->plot_right, canvas->y + 4}, text,
                (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT},
                canvas->plot_right - canvas->plot_left);
    canvas->y += 10;
}

const char *overview_name_of(const RunRecord *record, const RunRecord *peer) {
    // A case's name, such as `before`, need not be true of it under another policy.
    const bool is_one_case = g_str_equal(record->case_name, peer->case_name) &&
                             !g_str_equal(record->profiles, peer->profiles);
    return run_record_is_history(record) ? "the real cluster"
           : run_record_is_history(peer) ? "the model"
           : is_one_case                 ? ""
                                         : record->case_name;
}

void overview_draw(const Panel *panel, Panels panels, const PartingMark *parting) {
    Canvas *canvas = panel->canvas;
    const RunRecord *record = panel->timeline->record;
    if (parting != NULL && !is_in_view(panel, parting->time, parting->time))
        parting = NULL;
    canvas_heading(canvas, overview_name_of(record, panel->peer->record), record->profiles);
    draw_verdict(panel);
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) labelled = choose_marks(panel, counts);
    g_autoptr(GArray) uprights = draw_labels(panel, labelled, counts, parting);
    const double top = canvas->y;
    draw_ticks(panel);
    Panel crossed = *panel;
    crossed.uprights = uprights;
    if ((panels & PANEL_LANES) != 0)
        groups_draw(&crossed, parting != NULL ? parting->object : NULL);
    if ((panels & PANEL_REPLICAS) != 0)
        panel_draw_replicas(panel);
    if ((panels & PANEL_PODS) != 0)
        panel_draw_pods(panel);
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
    draw_axis(panel, top);
}
