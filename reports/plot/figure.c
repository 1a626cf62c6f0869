#include "reports/plot/figure.h"

#include "reports/error.h"
#include "reports/plot/legend.h"
#include "reports/plot/overview.h"
#include "reports/plot/zoom.h"
#include "runner/parting.h"

enum { MOST_TITLE_LINES = 3, MOST_DESCRIPTION_LINES = 8 };

static Time end_of(const FigureRun *runs, size_t count) {
    return MAX(runs[0].record->duration, runs[count - 1].record->duration);
}

static bool has_lane(const RunRecord *record, const char *name) {
    g_autoptr(Timeline) timeline = timeline_new(record);
    g_autoptr(GPtrArray) lanes = timeline_lanes_named(timeline, (const char *const[]){name, NULL});
    return lanes->len > 0;
}

bool figure_check(const FigureRun *runs, size_t count, const PlotSettings *settings,
                  GError **error) {
    if (settings->zoom.mode == ZOOM_ON_WINDOW && settings->zoom.from >= end_of(runs, count))
        return fail_input(error, "the window starts at %s, but the run ends at %s",
                          time_label(settings->zoom.from).text,
                          time_label(end_of(runs, count)).text);
    for (const char *const *name = settings->lanes; name != NULL && *name != NULL; name++)
        if (!has_lane(runs[0].record, *name) && !has_lane(runs[count - 1].record, *name))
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
                     MOST_DESCRIPTION_LINES);
    canvas->y += 4;
}

static void draw_legend(Canvas *canvas, const Drawn *drawn) {
    LegendEntry entries[SHOWN_STATES + 3];
    size_t count = 0;
    for (ShownState state = 0; state < SHOWN_STATES; state++)
        if (drawn->states[state])
            entries[count++] =
                (LegendEntry){SWATCH_AREA, shown_states[state].colour, shown_states[state].words};
    if (drawn->fault_period)
        entries[count++] = (LegendEntry){SWATCH_AREA, COLOUR_FAULT_PERIOD, "pause, lag or fault"};
    if (drawn->stale_period)
        entries[count++] = (LegendEntry){SWATCH_AREA, COLOUR_STALE, "cache out of date"};
    if (drawn->violation)
        entries[count++] = (LegendEntry){SWATCH_DIAMOND, COLOUR_VIOLATION, "violation"};
    canvas->y += 6;
    legend_draw(canvas, entries, count);
}

static char *describe_parting(const Parting *parting, size_t run) {
    g_autofree char *state = parting_describe(parting, run);
    return g_strdup_printf("%s  the runs part: %s", time_label(parting->time).text, state);
}

void figure_draw(Canvas *canvas, const FigureRun *runs, size_t count,
                 const PlotSettings *settings) {
    assert(count > 0 && count <= MAX_RUNS_IN_FIGURE);
    Timeline *timelines[MAX_RUNS_IN_FIGURE];
    Drawn drawn = {0};
    Time busy_until = 0;
    for (size_t i = 0; i < count; i++) {
        timelines[i] = timeline_new(runs[i].record);
        busy_until = MAX(busy_until, timeline_last_activity(timelines[i]));
    }
    // A long, idle ending would only squeeze the rest.
    const Time end = end_of(runs, count);
    const bool cut = busy_until > 0 && busy_until < end * 2 / 3;
    Panel panel = {.canvas = canvas,
                   .scale = scale_linear(0, cut ? busy_until + busy_until / 4 : end),
                   .drawn = &drawn};
    Parting parting;
    const bool part = count > 1 && runs_part(runs[0].record, runs[1].record, &parting);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *text = part ? describe_parting(&parting, i) : NULL;
        panel.timeline = timelines[i];
        overview_draw(&panel, settings, part ? &(PartingMark){parting.time, text} : NULL);
    }
    if (count > 1 && !part)
        canvas_paragraph(canvas, "The two runs do not part: they differ in timing at most.",
                         (TextStyle){FONT_BODY, COLOUR_GOOD, ALIGN_LEFT}, 1);
    for (size_t i = 0; i < count; i++) {
        panel.timeline = timelines[i];
        zoom_draw(&panel, runs[i].explanation, settings);
        timeline_free(timelines[i]);
    }
    draw_legend(canvas, &drawn);
}
