#include "lang/demand.h"

#include <glib/gstdio.h>

#include "tests/lang/story.h"
#include "tests/test.h"

#define DEMAND(demand)                                                                             \
    "{duration: 5h, pools: [{name: a, replicas: 1}], workloads: [{name: web, demand: " demand "}]" \
    "}"

TEST(a_pattern_repeats) {
    g_autoptr(RunRecord) run = story_run(DEMAND("{repeat: 2h, replicas: {0h: 2, 30m: 5}}"));
    CHECK_TEXT(story_value(run, "workload", "web", "ready", 0), "2");
    CHECK_TEXT(story_value(run, "workload", "web", "replicas", 4 * HOUR), "2");
    CHECK_TEXT(story_value(run, "workload", "web", "replicas", 270 * MINUTE), "5");
}

// "TIME=REPLICAS ...", or the error.
static const char *points_of(const char *csv) {
    static char result[300];
    Arena arena = {0};
    Reader reader = {.arena = &arena};
    g_autoptr(Doc) doc = doc_new(DOC_MAP);
    g_autoptr(GString) out = g_string_new("");
    doc_set(doc, "csv", doc_new_text(csv))->place = (Place){"d.csv", 1, 1};
    const Demand *demand = read_demand(&reader, doc);
    for (size_t i = 0; i < demand->count; i++)
        g_string_append_printf(out, "%s=%d ", duration_text(demand->points[i].time).text,
                               demand->points[i].replicas);
    g_strlcpy(result, reader_ok(&reader) ? out->str : reader.error->message, sizeof result);
    g_clear_error(&reader.error);
    arena_destroy(&arena);
    return result;
}

TEST(tables_as_people_save_them_agree) {
    static const char *const tables[] = {
        "0s,2\n90m,12",
        "time,replicas\r\n0,2\r\n1h30m,12\r\n\r\n",
        "Demand of web\n\n# per day\nTime;Replicas;\n00:00;2;\n\"01:30\";\"12,0\";\n;;\n",
        "replicas\ttime (minutes)\n2\t0\n12\t90\n",
        "time_s, pods\r0, 2.0\r5400, 1.2E+01\r",
        ",note,time,replicas\n0,\"a, b\",2025-03-01 23:00,2\n1,,2025-03-02T01:30:00+01:00,12\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        CHECK_TEXT(points_of(tables[i]), "0s=2 1h30m=12 ");
}

TEST(ambiguous_tables_are_refused) {
    CHECK_CONTAINS(points_of("time,replicas\n0,2\n90,3"),
                   "d.csv:3:1: '90' is a time without a unit");
    CHECK_CONTAINS(points_of("1m,2\n1m,3"), "d.csv:2:1: this time is not later");
    CHECK_CONTAINS(points_of("1m,1,200"), "other columns need a header");
    CHECK_CONTAINS(points_of("time,replicas\n1m,1,200"), "more cells than the header");
    CHECK_CONTAINS(points_of("1m;1.000"), "whole number");
    CHECK_CONTAINS(points_of("01/02/2025,3"), "is not a time");
    CHECK_CONTAINS(points_of("time,replicas\n"), "is empty");
}

TEST(a_stored_run_needs_no_file) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *csv = g_build_filename(folder, "d.csv", NULL),
                    *path = g_build_filename(folder, "s.yaml", NULL);
    g_file_set_contents(csv, "0s,1\n1h,4\n", -1, NULL);
    g_autoptr(Scenario) scenario = scenario_parse(DEMAND("{file: d.csv}"), path, NULL, NULL);
    g_unlink(csv);
    g_rmdir(folder);
    g_autoptr(RunRecord) run = story_run(scenario->text);
    CHECK_INT(story_when(run, "workload", "web", "replicas", "4"), HOUR);
    CHECK_CONTAINS(story_error(DEMAND("{file: d.csv}")), "there is no file");
}
