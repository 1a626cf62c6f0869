#include "reports/plot/figure.h"

#include "reports/error.h"
#include "reports/plot/legend.h"
#include "reports/plot/overview.h"
#include "reports/plot/zoom.h"
#include "runner/parting.h"

enum { MOST_TITLE_LINES = 3, MOST_DESCRIPTION_LINES = 8 };

// The widths of a slide's canvas. At the second, its labels are 1/40 of its height.
enum { NARROWEST = 700, STILL_LEGIBLE = 850, WIDENING = 25 };

static Time end_of(const FigureRun *runs, size_t count) {
    return MAX(run_record_end(runs[0].record), run_record_end(runs[count - 1].record));
}

static Time origin_of(const FigureRun *runs, size_t count) {
    return MAX(runs[0].record->origin, runs[count - 1].record->origin);
}

static bool has_lane(const Timeline *timeline, const char *name) {
    g_autoptr(GPtrArray) lanes = timeline_lanes_named(timeline, (const char *const[]){name, NULL});
    return lanes->len > 0;
}

bool figure_check(const FigureRun *runs, size_t count, const PlotSettings *settings,
                  GError **error) {
    const Time origin = origin_of(runs, count), end = end_of(runs, count);
    const bool windowed = settings->zoom.mode == ZOOM_ON_WINDOW && settings->zoom.from >= end;
    if (windowed || settings->from >= end)
        return fail_input(error, "the %s starts at %s, but the run ends at %s",
                          windowed ? "window" : "picture",
                          clock_label(origin, windowed ? settings->zoom.from : settings->from).text,
                          clock_label(origin, end).text);
    if (settings->panels == PANEL_CAUSE && settings->zoom.mode != ZOOM_ON_WINDOW &&
        (settings->zoom.mode == ZOOM_NONE ||
         (runs[0].explanation == NULL && runs[count - 1].explanation == NULL)))
        return fail_input(error, "there is no cause to show; choose another panel, or a --window");
    if (settings->lanes == NULL && settings->pool == NULL)
        return true;
    g_autoptr(Timeline) first = timeline_new(runs[0].record, settings->pool);
    g_autoptr(Timeline) last = timeline_new(runs[count - 1].record, settings->pool);
    if (settings->pool != NULL && first->lanes->len + last->lanes->len == 0)
        return fail_input(error, "no machine or node of the run is known to be of a pool '%s'",
                          settings->pool);
    for (const char *const *name = settings->lanes; name != NULL && *name != NULL; name++)
        if (!has_lane(first, *name) && !has_lane(last, *name))
            return fail_input(error,
                              "the lane '%s' matches no machine or node of the run; name them as "
                              "in POOL-2 or POOL-*",
                              *name);
    return true;
}

void figure_draw_title(Canvas *canvas, const char *title, const char *description) {
    canvas_paragraph(canvas, title, (TextStyle){FONT_TITLE, COLOUR_INK, ALIGN_LEFT},
                     MOST_TITLE_LINES);
    canvas_paragraph(canvas, description, (TextStyle){FONT_BODY, COLOUR_MUTED, ALIGN_LEFT},
                     canvas->pixels_wide > 0 ? 2 : MOST_DESCRIPTION_LINES);
    canvas->y += 4;
}

// What does not depend on the canvas.
typedef struct {
    size_t count;
    const PlotSettings *settings;
    Panels panels;
    bool terse;
    ShortNames *names;
    Timeline *timelines[MAX_RUNS_IN_FIGURE];
    ZoomPlan zooms[MAX_RUNS_IN_FIGURE]; // without moments for a run that has none
    Time origin;
    Period shown;
    bool part;
    Parting parting;
} Figure;

// A slide's has only what the bars do not say themselves.
static void draw_legend(const Panel *panel) {
    const Drawn *drawn = panel->drawn;
    LegendEntry entries[SHOWN_STATES + 4];
    size_t count = 0;
    for (ShownState state = 0; state < SHOWN_STATES; state++)
        if (drawn->states[state] && !(panel->terse && drawn->labelled[state]))
            entries[count++] =
                (LegendEntry){SWATCH_AREA, shown_states[state].colour, shown_states[state].words};
    if (drawn->fault_period && !panel->terse)
        entries[count++] = (LegendEntry){SWATCH_AREA, COLOUR_FAULT_PERIOD, "pause, lag or fault"};
    if (drawn->stale_period)
        entries[count++] = (LegendEntry){SWATCH_AREA, COLOUR_STALE, "cache out of date"};
    if (drawn->gap)
        entries[count++] = (LegendEntry){SWATCH_AREA, COLOUR_GRID, "shaded: gap in the history"};
    if (drawn->violation && !panel->terse)
        entries[count++] = (LegendEntry){SWATCH_DIAMOND, COLOUR_VIOLATION, "violation"};
    if (count == 0)
        return;
    panel->canvas->y += panel->terse ? 0 : 6;
    legend_draw(panel->canvas, entries, count);
}

static Panel panel_of(const Figure *figure, Panel panel, size_t run) {
    panel.timeline = figure->timelines[run];
    panel.peer = figure->timelines[figure->count - 1 - run];
    return panel;
}

static void draw_overview(const Figure *figure, const Panel *panel, size_t run) {
    const Parting *parting = &figure->parting;
    if (!figure->part) {
        overview_draw(panel, figure->panels, NULL);
        return;
    }
    g_autofree char *state = parting_describe(parting, run);
    g_autofree char *shorter = short_names_apply(figure->names, state);
    g_autofree char *text = g_strdup_printf(
        "%s  the runs diverge: %s", clock_label(figure->origin, parting->time).text, shorter);
    overview_draw(panel, figure->panels, &(PartingMark){parting->time, parting->name, text});
}

static Canvas *draw(const Figure *figure, double width) {
    const RunRecord *first = figure->timelines[0]->record;
    const PlotSettings *settings = figure->settings;
    Canvas *canvas = canvas_new_of_width(width);
    canvas->pixels_wide = settings->size.width;
    canvas->pixels_high = settings->size.height;
    if (settings->title == NULL || *settings->title != '\0')
        figure_draw_title(canvas, settings->title != NULL ? settings->title : first->scenario,
                          first->description);
    const Panel blank = {
        .canvas = canvas,
        .settings = settings,
        .names = figure->names,
        .terse = figure->terse,
        .scale = scale_linear(canvas, figure->origin, figure->shown.from, figure->shown.to),
        .drawn = &(Drawn){.violation = false}};
    const bool overviews = (figure->panels & ~(Panels)PANEL_CAUSE) != 0;
    for (size_t i = 0; overviews && i < figure->count; i++) {
        const Panel panel = panel_of(figure, blank, i);
        draw_overview(figure, &panel, i);
    }
    if (overviews && figure->count > 1 && !figure->part)
        canvas_paragraph(canvas, "The two runs do not diverge: they differ in timing at most.",
                         (TextStyle){FONT_BODY, COLOUR_GOOD, ALIGN_LEFT}, 1);
    for (size_t i = 0; i < figure->count; i++) {
        const Panel panel = panel_of(figure, blank, i);
        if (figure->zooms[i].moments != NULL)
            zoom_draw(&panel, &figure->zooms[i]);
    }
    draw_legend(&blank);
    return canvas;
}

// Returns whether there is a zoomed panel. A slide has room for one.
static bool plan_zooms(Figure *figure, const FigureRun *runs) {
    size_t planned = 0;
    for (size_t i = 0; i < figure->count && !(figure->terse && planned > 0); i++) {
        ZoomPlan *plan = &figure->zooms[i];
        const Explanation *explanation = runs[i].explanation;
        plan->zoom = figure->settings->zoom;
        plan->zoom.to = MIN(plan->zoom.to, figure->timelines[i]->end);
        if (plan->zoom.mode == ZOOM_NONE ||
            (plan->zoom.mode == ZOOM_ON_CAUSE ? explanation == NULL
                                              : plan->zoom.from >= plan->zoom.to))
            continue;
        plan->check = plan->zoom.mode == ZOOM_ON_CAUSE ? explanation->check : NULL;
        plan->moments = moments_new(runs[i].record, explanation, plan->zoom, &plan->left_out);
        moments_shorten_names(plan->moments, figure->names);
        planned++;
    }
    for (size_t i = 0; i < figure->count; i++)
        figure->zooms[i].with_peer = planned < figure->count;
    return planned > 0;
}

// A long, idle ending would only squeeze the rest.
static Period period_shown(const Figure *figure, Time end) {
    const PlotSettings *settings = figure->settings;
    const Time busy_until = MAX(timeline_last_activity(figure->timelines[0]),
                                timeline_last_activity(figure->timelines[figure->count - 1]));
    if (settings->to > 0)
        return (Period){settings->from, MIN(settings->to, end)};
    const Duration busy = busy_until - settings->from;
    return (Period){settings->from, busy > 0 && busy < (end - settings->from) * 2 / 3
                                        ? busy_until + busy / 4
                                        : end};
}

static bool drop_something(Figure *figure) {
    if (figure->settings->panels == 0 && figure->panels == (PANEL_LANES | PANEL_REPLICAS)) {
        figure->panels = PANEL_LANES;
        return true;
    }
    for (size_t i = 0; i < figure->count; i++)
        if (figure->zooms[i].check != NULL && moments_drop_one(figure->zooms[i].moments))
            return true;
    return false;
}

// Text shrinks while it stays legible. Then what matters least goes, and only then it shrinks
// further.
static Canvas *draw_to_fit(Figure *figure) {
    for (double width = NARROWEST;;) {
        Canvas *canvas = draw(figure, width);
        const double excess = (canvas->y + BOTTOM_MARGIN / 2.0) / canvas_height(canvas);
        if (excess <= 1)
            return canvas;
        canvas_free(canvas);
        if (width < STILL_LEGIBLE || !drop_something(figure))
            width += excess > 2 ? (int)(width / 2) : WIDENING;
    }
}

Canvas *figure_new(const FigureRun *runs, size_t count, const PlotSettings *settings) {
    assert(count > 0 && count <= MAX_RUNS_IN_FIGURE);
    const RunRecord *records[] = {runs[0].record, runs[count - 1].record};
    g_autoptr(ShortNames) names = short_names_new(records, count);
    Figure figure = {.count = count,
                     .settings = settings,
                     .panels = settings->panels != 0 ? settings->panels : ~(Panels)0,
                     .terse = settings->size.width > settings->size.height,
                     .names = names,
                     .origin = origin_of(runs, count)};
    for (size_t i = 0; i < count; i++)
        figure.timelines[i] = timeline_new(records[i], settings->pool);
    figure.shown = period_shown(&figure, end_of(runs, count));
    figure.part = count > 1 && runs_part(records[0], records[1], &figure.parting);
    const bool zooms = (figure.panels & PANEL_CAUSE) != 0 && plan_zooms(&figure, runs);
    if (figure.terse && settings->panels == 0)
        figure.panels = zooms       ? PANEL_CAUSE
                        : count > 1 ? PANEL_LANES
                                    : PANEL_LANES | PANEL_REPLICAS;
    Canvas *canvas = settings->size.width > 0 ? draw_to_fit(&figure) : draw(&figure, CANVAS_WIDTH);
    for (size_t i = 0; i < count; i++) {
        timeline_free(figure.timelines[i]);
        g_clear_pointer(&figure.zooms[i].moments, g_array_unref);
    }
    return canvas;
}
