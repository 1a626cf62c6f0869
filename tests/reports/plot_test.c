#include <string.h>

#include <math.h>

#include "reports/plot/callouts.h"
#include "reports/plot/figure.h"
#include "reports/plot/gnuplot.h"
#include "reports/plot/scale.h"
#include "reports/plot/sweep_figure.h"
#include "reports/plot/timeline.h"
#include "tests/lang/story.h"
#include "tests/test.h"

#define ORIGIN ((Time)1798812300000) // 2027-01-01 14:05 UTC

#define STRANDED_CORDON                                                                            \
    "{duration: 30m, policy: {mcm: v0.61.2}, world: {preset: bare}, "                              \
    "pools: [{name: worker, replicas: 3}], workloads: [{name: web, replicas: 3}], steps: ["        \
    "{at: 59s, pause: {controller: machinedeployment, for: 5s}}, "                                 \
    "{at: 60s, scale-down: {nodes: [worker-2]}}, {at: 60050ms, scale-up: {pool: worker, by: 1}}]}"

static Box label_box(const Label *label) {
    const double width = text_width(label->text, label->style.font);
    const double left = label->at.x - width * (double)label->style.align / (double)ALIGN_RIGHT;
    const double half = label->style.font.size / 2.0;
    return (Box){left, label->at.y - half, left + width, label->at.y + half};
}

static const Label *label_at(const Canvas *canvas, guint index) {
    return &g_array_index(canvas->labels, Label, index);
}

static void check_legible(const Canvas *canvas) {
    CU_ASSERT(canvas->labels->len > 0);
    for (guint i = 0; i < canvas->labels->len; i++) {
        const Box box = label_box(label_at(canvas, i));
        if (box.left < 0 || box.right > canvas->width || box.top < 0 ||
            box.bottom > canvas_height(canvas))
            CHECK_TEXT(label_at(canvas, i)->text, "(inside the picture)");
        for (guint j = 0; j < i; j++)
            if (boxes_overlap(box, label_box(label_at(canvas, j)))) {
                g_autofree char *clear =
                    g_strdup_printf("(clear of %s)", label_at(canvas, j)->text);
                CHECK_TEXT(label_at(canvas, i)->text, clear);
            }
    }
}

static const Label *find_label(const Canvas *canvas, const char *part) {
    for (guint i = 0; i < canvas->labels->len; i++)
        if (strstr(label_at(canvas, i)->text, part) != NULL)
            return label_at(canvas, i);
    return NULL;
}

static Canvas *draw(const RunRecord *run, const RunRecord *other, PlotSettings settings) {
    g_autoptr(Explanation) explanation =
        run->violations->len > 0
            ? explanation_new(run, &g_array_index(run->violations, RecordedViolation, 0))
            : NULL;
    Canvas *canvas = figure_new((FigureRun[]){{run, explanation}, {other, NULL}},
                                other != NULL ? 2 : 1, &settings);
    check_legible(canvas);
    return canvas;
}

static const Span *only_span(const Timeline *timeline, guint lane, Track track) {
    const GArray *spans = ((const Lane *)timeline->lanes->pdata[lane])->spans[track];
    CU_ASSERT_EQUAL_FATAL(spans->len, 1);
    return &g_array_index(spans, Span, 0);
}

static int64_t gauge_at(const Timeline *timeline, Gauge gauge, Time time) {
    int64_t value = 0;
    for (guint i = 0; i < timeline->gauges[gauge]->len; i++)
        if (g_array_index(timeline->gauges[gauge], Sample, i).time <= time)
            value = g_array_index(timeline->gauges[gauge], Sample, i).value;
    return value;
}

TEST(a_timeline_has_the_cordon_and_the_dip_in_wanted_replicas) {
    g_autoptr(RunRecord) run = story_run(STRANDED_CORDON);
    g_autoptr(Timeline) timeline = timeline_new(run, NULL);
    CHECK_INT(timeline->lanes->len, 3);
    CHECK_INT(only_span(timeline, 1, TRACK_MACHINE)->state, SHOWS_RUNNING);
    CHECK_INT(only_span(timeline, 1, TRACK_CORDON)->from, 60 * SECOND);
    CHECK_INT(only_span(timeline, 1, TRACK_CORDON)->to, 30 * MINUTE);
    CHECK_TEXT(only_span(timeline, 1, TRACK_TAINT)->detail, "ToBeDeletedByClusterAutoscaler");
    CHECK_INT(gauge_at(timeline, GAUGE_WANTED, 60049), 2);
    CHECK_INT(gauge_at(timeline, GAUGE_WANTED, 60050), 3);
    CHECK_INT(gauge_at(timeline, GAUGE_RUNNING, 60049), 3);
    CHECK_INT(gauge_at(timeline, GAUGE_CORDONED, 20 * MINUTE), 1);
}

TEST(a_deleted_pool_wants_nothing) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 20m, pools: [{name: a, replicas: 2}, {name: b, replicas: 1}], "
                  "steps: [{at: 1m, delete-pool: a}]}");
    g_autoptr(Timeline) timeline = timeline_new(run, NULL);
    CHECK_INT(gauge_at(timeline, GAUGE_WANTED, 0), 3);
    CHECK_INT(gauge_at(timeline, GAUGE_WANTED, 20 * MINUTE), 1);
    CHECK_INT(gauge_at(timeline, GAUGE_EXISTING, 20 * MINUTE), 1);
}

TEST(a_controller_is_shown_with_what_it_believed) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 10m, world: {preset: bare}, pools: [{name: w, replicas: 1}], steps: ["
                  "{at: 59s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}, {at: 1m, "
                  "scale-up: {pool: w, by: 1}}]}");
    g_autoptr(Canvas) on_cause = draw(run, NULL, (PlotSettings){0});
    CU_ASSERT_PTR_NOT_NULL(find_label(on_cause, "believes that machine w-2"));
    CU_ASSERT_PTR_NOT_NULL(find_label(on_cause, "cache out of date"));
    g_array_set_size(run->violations, 0);
    g_autoptr(Canvas) on_window =
        draw(run, NULL, (PlotSettings){.zoom = {ZOOM_ON_WINDOW, MINUTE, 60200}});
    CU_ASSERT_PTR_NOT_NULL(find_label(on_window, "believes that machine w-2"));
}

TEST(every_kind_of_drain_shows) {
    static const struct {
        const char *pool, *steps;
    } stories[] = {
        {"manager: mcm", "{at: 10s, rollout: w}"},
        {"manager: mco", "{at: 10s, rollout: w}"},
        {"strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1", "{at: 10s, rollout: w}"},
        {"healthTimeout: 1m",
         "{at: 5s, annotate: {machine: w-1, preserve: when-failed}}, "
         "{at: 10s, set-condition: {node: w-1, type: KernelDeadlock, status: 'True'}}"},
    };
    for (size_t i = 0; i < COUNT_OF(stories); i++) {
        g_autofree char *text =
            g_strdup_printf("{duration: 20m, pools: [{name: w, replicas: 2, %s}], "
                            "workloads: [{name: web, replicas: 2}], steps: [%s]}",
                            stories[i].pool, stories[i].steps);
        g_autoptr(RunRecord) run = story_run(text);
        g_autoptr(Timeline) timeline = timeline_new(run, NULL);
        const Span *drain = only_span(timeline, 0, TRACK_DRAIN);
        const Time emptied = story_when(run, "node", "w-1", "pods", "0");
        CU_ASSERT(emptied - 21 * SECOND < drain->from && drain->from < emptied - 19 * SECOND);
        CU_ASSERT(emptied <= drain->to && drain->to < emptied + 10 * SECOND);
    }
}

TEST(a_drain_shows_when_a_taint_closes_the_node) {
    g_autoptr(RunRecord) run =
        story_run_with("{duration: 20m, pools: [{name: w, replicas: 2, strategy: InPlaceUpdate, "
                       "maxSurge: 0, maxUnavailable: 1}], "
                       "workloads: [{name: web, replicas: 2}], steps: [{at: 10s, rollout: w}]}",
                       "drain-by-taint=on");
    g_autoptr(Timeline) timeline = timeline_new(run, NULL);
    CHECK_INT(story_when(run, "node", "w-1", "unschedulable", "true"), -1);
    CU_ASSERT(only_span(timeline, 0, TRACK_DRAIN)->to - only_span(timeline, 0, TRACK_DRAIN)->from >
              10 * SECOND);
}

TEST(overtime_shows_up_to_the_violation_that_it_led_to) {
    g_autoptr(GString) text = g_string_new(STRANDED_CORDON);
    g_string_replace(text, "30m", "5m", 1);
    g_autoptr(RunRecord) run = story_run(text->str);
    g_autoptr(Timeline) timeline = timeline_new(run, NULL);
    CHECK_INT(only_span(timeline, 1, TRACK_CORDON)->to / MINUTE, 16);
    g_autoptr(Canvas) canvas = draw(run, NULL, (PlotSettings){0});
    CU_ASSERT_PTR_NOT_NULL(find_label(canvas, "overtime, from 5m"));
}

TEST(a_slide_has_the_deciding_read_in_large_text) {
    g_autoptr(RunRecord) before = story_run(STRANDED_CORDON);
    g_autoptr(RunRecord) after = story_run_with(STRANDED_CORDON, "mcm=v0.61.3");
    g_autoptr(Canvas) canvas =
        draw(before, after, (PlotSettings){.size = {1280, 720}, .title = "Why"});
    CU_ASSERT(find_label(canvas, "Why") != NULL && find_label(canvas, "reads pool worker") != NULL);
    CU_ASSERT_PTR_NOT_NULL(find_label(canvas, "mcm=v0.61.3: no violation"));
    CU_ASSERT(FONT_SMALL.size * 1280 / canvas->width >= 16);
}

TEST(large_pools_collapse_by_zone_and_keep_the_machine_that_failed) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 30m, world: {preset: bare}, pools: [{name: w, replicas: 80, zones: [a, b]}], "
        "steps: [{at: 1m, fail-node: w-z2-17}]}");
    g_autoptr(Canvas) all = draw(run, NULL, (PlotSettings){0});
    CU_ASSERT(find_label(all, "pool w-z1, zone a") != NULL && find_label(all, "w-z2-16") == NULL);
    CU_ASSERT(find_label(all, "Unknown")->at.y > find_label(all, "pool w-z2, zone b")->at.y);
    g_autoptr(Canvas) slide = draw(run, NULL, (PlotSettings){.size = {1280, 720}});
    CU_ASSERT(slide->width < 1000);
    g_autoptr(Canvas) one = draw(run, NULL, (PlotSettings){.pool = "z2", .panels = PANEL_LANES});
    CU_ASSERT(find_label(one, "w-z2-16") != NULL && find_label(one, "w-z1-") == NULL);
    CU_ASSERT_PTR_NULL(find_label(one, "Replicas"));
}

TEST(a_history_has_the_wall_clock_and_short_names_above_its_model) {
    static const char text[] =
        "{duration: 20m, world: {preset: bare}, pools: [{name: w, replicas: 2, machines: ["
        "{name: shoot--dev--app-w-7fb57-q7xcx, node: ip-10-0-1-7.eu-west-1.compute.internal}, "
        "shoot--dev--app-w-7fb57-89bnm]}], steps: [{at: %s, cordon: "
        "ip-10-0-1-7.eu-west-1.compute.internal}]}";
    g_autofree char *early = g_strdup_printf(text, "1m"), *late = g_strdup_printf(text, "9m");
    g_autoptr(RunRecord) real = story_run(early), model = story_run(late);
    real->origin = ORIGIN;
    run_record_remark(real,
                      (RecordedRemark){REMARK_UNJUDGED, "no-leak", "no VMs are seen", .line = 0});
    g_autoptr(Canvas) canvas = draw(real, model, (PlotSettings){.to = 10 * MINUTE});
    CU_ASSERT(find_label(canvas, "the real cluster")->at.y < find_label(canvas, "the model")->at.y);
    CU_ASSERT_PTR_NOT_NULL(find_label(canvas, "14:06  the runs diverge: node …q7xcx is cordoned"));
    CU_ASSERT(find_label(canvas, "2027-01-01, UTC") != NULL &&
              find_label(canvas, "Not judged: no-leak") != NULL);
    CU_ASSERT(find_label(canvas, "shoot--dev") == NULL && find_label(canvas, "ip-10") == NULL);
    CU_ASSERT(find_label(canvas, "14:15") != NULL && find_label(canvas, "14:16") == NULL);
}

TEST(a_history_takes_times_of_day) {
    Time time = 0;
    CU_ASSERT(clock_parse("14:07", ORIGIN, &time) && time == 2 * MINUTE);
    CU_ASSERT(clock_parse("0:05:30", ORIGIN, &time) && time == 10 * HOUR + 30 * SECOND);
    CU_ASSERT(clock_parse("2027-01-02T15:05:00+01:00", ORIGIN, &time) && time == DAY);
    CU_ASSERT(clock_parse("14:00", ORIGIN, &time) && time == 0);
    CU_ASSERT(!clock_parse("14:07", 0, &time) && !clock_parse("noon", ORIGIN, &time));
}

TEST(fifty_milliseconds_show_in_half_an_hour) {
    g_autoptr(RunRecord) run = story_run(STRANDED_CORDON);
    g_autoptr(Canvas) canvas = draw(run, NULL, (PlotSettings){0});
    CU_ASSERT_PTR_NOT_NULL(find_label(canvas, "How no-stranded-cordon came to be violated"));
    CU_ASSERT_PTR_NOT_NULL(find_label(canvas, "+50ms"));
    g_autoptr(Canvas) plain = draw(run, NULL, (PlotSettings){.zoom.mode = ZOOM_NONE});
    CU_ASSERT_PTR_NULL(find_label(plain, "came to be violated"));
}

TEST(two_runs_say_where_they_part) {
    g_autoptr(RunRecord) before = story_run(STRANDED_CORDON);
    g_autoptr(RunRecord) after = story_run_with(STRANDED_CORDON, "mcm=v0.61.3");
    g_autoptr(Canvas) different = draw(before, after, (PlotSettings){0});
    CU_ASSERT_PTR_NOT_NULL(find_label(different, "the runs diverge: machine worker-2"));
    g_autoptr(Canvas) same = draw(after, after, (PlotSettings){0});
    CU_ASSERT_PTR_NOT_NULL(find_label(same, "do not diverge"));
}

TEST(no_text_overlaps_at_any_size) {
    const int sizes[] = {1, 2, 6, 7, 24, 25, 150};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        g_autofree char *text =
            g_strdup_printf("{duration: 2h, pools: [{name: a-pool-with-a-name-longer-than-most, "
                            "replicas: %d, maxSurge: 30%%}], "
                            "workloads: [{name: web, replicas: %d}], steps: [{at: 1m, rollout: "
                            "a-pool-with-a-name-longer-than-most}, "
                            "{at: 61s, fail-node: a-pool-with-a-name-longer-than-most-1}]}",
                            sizes[i], 3 * sizes[i]);
        g_autoptr(RunRecord) run = story_run(text);
        const char *const every_lane[] = {"*", NULL};
        g_autoptr(Canvas) usual = draw(run, NULL, (PlotSettings){0});
        g_autoptr(Canvas) chosen =
            draw(run, NULL,
                 (PlotSettings){.zoom = {ZOOM_ON_WINDOW, MINUTE, 3 * MINUTE}, .lanes = every_lane});
        CU_ASSERT_PTR_NOT_NULL(find_label(chosen, "From 1m to 3m"));
        CHECK_INT(find_label(usual, "Machines by phase") != NULL, sizes[i] > 24);
    }
}

static char *random_words(GRand *random) {
    static const char *const words[] = {
        "W", "il", "worker-2", "缩容", "Жук", " ", " ", "\n", "MMMMMMMMMMMMMMMMMMMMMMMMMMMMMM"};
    GString *text = g_string_new("x");
    for (int count = g_rand_int_range(random, 0, 30); count > 0; count--)
        g_string_append(text, words[g_rand_int_range(random, 0, COUNT_OF(words))]);
    return g_string_free(text, FALSE);
}

TEST(callouts_never_overlap) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 100; round++) {
        g_autoptr(GArray) callouts = g_array_new(FALSE, FALSE, sizeof(Callout));
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        for (double x = PLOT_LEFT; x <= PLOT_RIGHT && texts->len < 25;) {
            g_ptr_array_add(texts, random_words(random));
            g_array_append_vals(
                callouts,
                &(Callout){.x = x, .text = texts->pdata[texts->len - 1], .font = FONT_STRONG}, 1);
            x += g_rand_boolean(random) ? 0 : g_rand_double_range(random, 0, 3.0 * round);
        }
        g_autoptr(Canvas) canvas = canvas_new();
        callouts_draw(canvas, callouts, 400);
        check_legible(canvas);
    }
}

TEST(axis_labels_never_overlap) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (Duration length = 1; length < 3650 * DAY; length += length / 3 + 1) {
        const Time from = g_rand_boolean(random) ? 0 : g_rand_int(random);
        g_autoptr(Canvas) canvas = canvas_new();
        const Scale scale =
            scale_linear(canvas, g_rand_boolean(random) ? 0 : ORIGIN, from, from + length);
        scale_draw(canvas, &scale, 0);
        CU_ASSERT(canvas->labels->len >= 2);
        check_legible(canvas);
    }
}

TEST(times_read_as_people_write_them) {
    CHECK_TEXT(time_label(0).text, "0s");
    CHECK_TEXT(time_label(64020).text, "1m4.02s");
    CHECK_TEXT(time_label(2 * DAY).text, "2d");
    CHECK_TEXT(time_label(DAY + 12 * HOUR).text, "1d12h");
}

TEST(wrapping_loses_no_word) {
    g_auto(GStrv) lines =
        text_wrap("one two three\nfour\n", FONT_BODY, text_width("one two", FONT_BODY), 9);
    g_autofree char *joined = g_strjoinv("|", lines);
    CHECK_TEXT(joined, "one two|three|four");
}

static SweepRecord *sweep_of(guint columns, guint rows) {
    SweepRecord *sweep = sweep_record_new();
    sweep->axis_count = rows > 1 ? 2 : 1;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        sweep->axes[axis].name = "steps.up.at";
        for (guint i = 0; i < (axis == 0 ? columns : rows); i++)
            g_ptr_array_add(
                sweep->axes[axis].values,
                g_string_chunk_insert(sweep->strings, time_label(MINUTE + 250 * i).text));
    }
    g_array_set_size(sweep->cells, columns * rows);
    for (guint cell = 0; cell < columns * rows; cell++)
        if (cell % columns < columns / 2)
            sweep_add_violations(sweep, cell, "no-stranded-cordon", 1);
    return sweep;
}

TEST(a_sweep_names_its_window_and_stays_legible) {
    const guint shapes[][2] = {{10, 1}, {1, 1}, {1000, 1}, {2, 2}, {41, 7}, {100, 100}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        g_autoptr(SweepRecord) sweep = sweep_of(shapes[i][0], shapes[i][1]);
        g_autoptr(Canvas) canvas = canvas_new();
        sweep_figure_draw(canvas, sweep);
        check_legible(canvas);
        CHECK_INT(find_label(canvas, "1m to 1m1s") != NULL, i == 0);
    }
}

TEST(a_sweeps_charts_stay_legible) {
    const guint shapes[][2] = {{1, 1}, {6, 4}, {200, 1}, {30, 30}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        g_autoptr(SweepRecord) sweep = sweep_of(shapes[i][0], shapes[i][1]);
        const SweepSeries series[] = {{"rollout-time", MEASURE_ROLLOUT_TIME, "", ""},
                                      {"evictions", MEASURE_EVICTIONS, "", ""}};
        g_array_append_vals(sweep->series, series, COUNT_OF(series));
        for (guint cell = 0; cell < sweep->cells->len; cell++) {
            Observations times = {0}, counts = {0};
            sample_add(&times, cell % 7 == 3 ? NAN : 9000.0 / (cell + 1));
            sample_add(&counts, cell);
            g_array_append_vals(sweep->estimates,
                                (SampleMean[]){sample_mean(&times), sample_mean(&counts)}, 2);
        }
        sweep_mark_best(sweep);
        g_autoptr(Canvas) canvas = canvas_new();
        sweep_figure_draw(canvas, sweep);
        check_legible(canvas);
        CHECK_INT(find_label(canvas, "unfinished") != NULL, i > 0);
    }
}

TEST(a_script_holds_no_text_that_gnuplot_would_act_on) {
    g_autoptr(Canvas) canvas = canvas_new();
    figure_draw_title(canvas, "`id` @m \"q\" \\n\r", "");
    g_autoptr(GString) script = g_string_new(NULL);
    gnuplot_script(script, canvas, FORMAT_SVG, "|`id`.svg");
    CHECK_CONTAINS(script->str, "set label \"\\140id\\140 \\100m \\\"q\\\" \\\\n\" at");
    CHECK_CONTAINS(script->str, "set output \"./|\\140id\\140.svg\"\n");
    CU_ASSERT_PTR_NULL(strpbrk(script->str, "`@\r"));
}
