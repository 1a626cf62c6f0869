#include "reports/format/escape.h"

#include <math.h>
#include <string.h>

#include "reports/format/ci.h"
#include "reports/format/json.h"
#include "sim/base.h"
#include "sim/rng.h"
#include "tests/test.h"

static void check_escape(Escape escape, const char *text, const char *expected) {
    g_autofree char *escaped = escape_text(escape, text);
    CHECK_TEXT(escaped, expected);
}

TEST(a_terminal_gets_no_control_character) {
    check_escape(ESCAPE_TERMINAL, "a\033[2J\n\t\302\233é日", "a\\u001b[2J\\n\\t\\u009bé日");
    check_escape(ESCAPE_TERMINAL_LINES, "a\nb\r", "a\nb\\r");
    check_escape(ESCAPE_TERMINAL, "a\377b", "a\357\277\275b");
}

TEST(markup_stays_text) {
    check_escape(ESCAPE_XML, "<a b='\"'>&\n\001", "&lt;a b=&#39;&#34;&#39;&gt;&amp;&#10;\\u0001");
    check_escape(ESCAPE_MARKDOWN, "`a`|_b_\n<i>@x", "\\`a\\`\\|\\_b\\_<br>\\<i\\>\\@<!-- -->x");
    check_escape(ESCAPE_JSON, "\"\\\n</script>", "\\\"\\\\\\n\\u003c/script>");
    check_escape(ESCAPE_GITHUB_MESSAGE, "5%: a\n::error", "5%25: a%0A::error");
    check_escape(ESCAPE_GITHUB_PROPERTY, "a,b::c", "a%2Cb%3A%3Ac");
}

TEST(a_text_cannot_fill_the_next_hole_or_close_its_fence) {
    g_autoptr(GString) out = g_string_new(NULL);
    ESCAPE_FILL(out, ESCAPE_XML, "<{}>{}.", "{}", "<");
    CHECK_TEXT(out->str, "<{}>&lt;.");
    escape_code_block(g_string_truncate(out, 0), "text", "a\n````\nb");
    CHECK_TEXT(out->str, "`````text\na\n````\nb\n`````\n");
}

static void keep_attribute(GMarkupParseContext *context, const char *element, const char **names,
                           const char **values, gpointer kept, GError **error) {
    g_string_assign(kept, values[0]);
}

TEST(random_texts_survive_xml_and_the_shell) {
    static const char *const pieces[] = {"<", ">",  "&", "\"",  "'", "\n", " ", "$(x)",
                                         "`", "\\", "é", "]]>", "a", "#",  "*"};
    Rng rng = {3};
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(NULL), xml = g_string_new(NULL),
                           read = g_string_new("?");
        for (uint64_t left = rng_below(&rng, 8); left > 0; left--)
            g_string_append(text, pieces[rng_below(&rng, COUNT_OF(pieces))]);

        ESCAPE_FILL(xml, ESCAPE_XML, "<a b='{}'/>", text->str);
        GMarkupParser parser = {.start_element = keep_attribute};
        g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, read, NULL);
        CU_ASSERT(g_markup_parse_context_parse(context, xml->str, -1, NULL));
        CHECK_TEXT(read->str, text->str);

        g_autofree char *word = escape_shell_word(text->str);
        g_auto(GStrv) words = NULL;
        CU_ASSERT_FATAL(g_shell_parse_argv(word, NULL, &words, NULL));
        CHECK_TEXT(words[0], text->str);
    }
}

TEST(json_nests_and_has_no_infinity) {
    g_autoptr(GString) out = g_string_new(NULL);
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_open_array(&json, "empty");
    json_close_array(&json);
    json_open_array(&json, "all");
    json_number(&json, NULL, 0.25);
    json_number(&json, NULL, INFINITY);
    json_integer(&json, NULL, INT64_MIN);
    json_string(&json, NULL, NULL);
    json_close_array(&json);
    json_boolean(&json, "a\"b", true);
    json_close_object(&json);
    CHECK_TEXT(out->str, "{\n  \"empty\": [],\n  \"all\": [\n    0.25,\n    null,\n"
                         "    -9223372036854775808,\n    null\n  ],\n  \"a\\\"b\": true\n}\n");
}

TEST(a_ci_report_groups_by_file_and_annotates_what_did_not_pass) {
    g_autoptr(CiReport) report = ci_report_new("title");
    ci_report_add(report, (CiCase){.path = "/a.yaml", .name = "one", .result = CI_PASSED});
    ci_report_add(
        report,
        (CiCase){
            .path = "/a.yaml", .line = 7, .name = "two", .result = CI_FAILED, .message = "no"});
    ci_report_add(
        report,
        (CiCase){.path = "/b.yaml", .name = "three", .result = CI_SKIPPED, .message = "known"});
    g_autofree char *junit = ci_report_junit(report);
    CHECK_CONTAINS(
        junit, "<testsuite name=\"/a.yaml\" tests=\"2\" failures=\"1\" errors=\"0\" skipped=\"0\"");
    CHECK_CONTAINS(
        junit, "<testsuite name=\"/b.yaml\" tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"1\"");
    g_autofree char *annotations = ci_report_annotations(report);
    CHECK_TEXT(
        annotations,
        "::error file=/a.yaml,line=7,title=two::no\n::notice file=/b.yaml,title=three::known\n");
    g_autofree char *summary = ci_report_summary(report);
    CHECK_CONTAINS(summary, "### title: 1 passed, 1 failed, 1 tolerated\n");
}
