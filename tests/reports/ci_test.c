#include "reports/format/ci.h"

#include "reports/format/escape.h"
#include "tests/test.h"

TEST(junit_has_a_class_for_jenkins_and_a_file_for_gitlab) {
    g_autoptr(CiReport) report = ci_report_new("title");
    ci_report_add(report, (CiCase){.path = "./tests/v0.61/race.yaml", .name = "race/before"});
    g_autofree char *junit = ci_report_junit(report);
    CHECK_CONTAINS(junit, "classname=\"tests.v0_61.race\" name=\"race/before\" file=\"");
    CHECK_CONTAINS(junit, "tests/v0.61/race.yaml\" time=");
}

TEST(ten_annotations_hold_what_matters_most) {
    g_autoptr(CiReport) report = ci_report_new("title");
    for (int i = 0; i < 20; i++)
        ci_report_add(report, (CiCase){.path = "a.yaml",
                                       .name = i == 15 ? "worst" : "a",
                                       .result = CI_FAILED,
                                       .urgency = i == 15});
    ci_report_add(report, (CiCase){.path = "b.yaml", .name = "b", .result = CI_FAILED});
    ci_report_add(report, (CiCase){.path = "c.yaml", .name = "c", .result = CI_ERROR});
    g_autofree char *annotations = ci_report_annotations(report);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(annotations), "\n", -1);
    CU_ASSERT_EQUAL_FATAL(g_strv_length(lines), 10);
    CHECK_CONTAINS(lines[0], "title=c::");
    CHECK_CONTAINS(lines[1], "title=worst::");
    CHECK_CONTAINS(lines[2], "title=b::");
    CHECK_CONTAINS(lines[9], "::error title=13 more::");
}

TEST(no_text_becomes_a_workflow_command) {
    static const char *const pieces[] = {":",  "::", "#",  "##",     "[", "\n",
                                         "\r", " ",  "\t", "\u00a0", "x"};
    g_autoptr(GRegex) command = g_regex_new("^[\\s\\x{a0}]*::|##\\[", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) out = g_string_new(NULL);
        const Escape escape = (Escape)g_rand_int_range(random, 0, ESCAPE_GITHUB_PROPERTY + 1);
        for (int i = 0; i < 8; i++)
            escape_append(out, escape, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        CHECK_TEXT(g_regex_match(command, out->str, 0, NULL) ? out->str : "", "");
    }
    g_autofree char *harmless = escape_text(ESCAPE_TERMINAL, "fe80::1 #[a] ## b");
    CHECK_TEXT(harmless, "fe80::1 #[a] ## b");
}
