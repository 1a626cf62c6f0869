#include "runner/parting.h"

#include "tests/test.h"

// From lines of "MILLISECONDS KIND NAME FIELD VALUE".
static RunRecord *record_of(const char *changes) {
    RunRecord *record = run_record_new();
    record->duration = 10 * MINUTE;
    g_auto(GStrv) lines = g_strsplit(changes, "\n", 0);
    for (GStrv line = lines; *line != NULL; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0);
        const RecordedChange change = {.time = g_ascii_strtoll(words[0], NULL, 10),
                                       .kind = run_record_intern(record, words[1]),
                                       .name = run_record_intern(record, words[2]),
                                       .field = run_record_intern(record, words[3]),
                                       .value = run_record_intern(record, words[4])};
        g_array_append_val(record->changes, change);
    }
    return record;
}

static void check_parting(const char *first, const char *second, const char *expected) {
    g_autoptr(RunRecord) a = record_of(first);
    g_autoptr(RunRecord) b = record_of(second);
    Parting at, mirrored;
    const bool part = runs_part(a, b, &at);
    g_autofree char *text = part ? g_strdup_printf("%d %s %s %s %s/%s", (int)at.time, at.kind,
                                                   at.name, at.field, at.values[0], at.values[1])
                                 : g_strdup("");
    CHECK_TEXT(text, expected);
    CHECK_INT(runs_part(b, a, &mirrored), part);
    CHECK_INT(mirrored.time, at.time);
}

TEST(runs_part_where_one_does_what_the_other_never_does) {
    check_parting("100 node w-1 unschedulable true",
                  "120 node w-1 unschedulable true\n900 machine w-1 deleting true\n950 machine w-1 "
                  "phase Terminating",
                  "900 machine w-1 deleting false/true");
}

TEST(a_short_delay_is_harmless_and_a_long_one_is_not) {
    check_parting("100 node w-1 ready true", "5100 node w-1 ready true", "");
    check_parting("100 node w-1 ready true", "5101 node w-1 ready true",
                  "100 node w-1 ready true/false");
}

TEST(a_flicker_and_another_order_are_harmless) {
    check_parting("100 node w-1 unschedulable true\n130 node w-1 unschedulable false\n"
                  "200 workload web ready 2\n210 workload web ready 3",
                  "200 workload web ready 4\n210 workload web ready 3", "");
}

TEST(a_removed_object_differs_in_nothing) {
    check_parting(
        "0 machine w-1 exists true\n90 machine w-1 phase Terminating\n100 machine w-1 exists false",
        "0 machine w-1 exists true\n110 machine w-1 exists false", "");
}

TEST(bookkeeping_does_not_count) {
    check_parting("100 machine w-1 marked-at 1m", "100 machine w-1 priority 1", "");
}

TEST(the_earliest_difference_counts_though_it_ends_last) {
    check_parting("100 pool w replicas 2\n200 node w-1 ready true\n9000 node w-1 ready false",
                  "60000 pool w replicas 2", "100 pool w replicas 2/0");
}
