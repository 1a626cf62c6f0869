#include "reports/format/ci.h"

#include <string.h>

#include "reports/format/escape.h"

// GitHub drops a step summary of more than 1 MiB.
enum { SUMMARY_MAX_BYTES = 512 * 1024 };

struct CiReport {
    const char *title;
    GArray *cases; // of CiCase
    GStringChunk *strings;
};

static const struct {
    const char *word, *junit_element, *github_command;
} result_info[CI_RESULTS] = {
    [CI_PASSED] = {"passed", NULL, NULL},
    [CI_FAILED] = {"failed", "failure", "error"},
    [CI_ERROR] = {"not run", "error", "error"},
    [CI_SKIPPED] = {"tolerated", "skipped", "notice"},
};

typedef struct {
    unsigned counts[CI_RESULTS];
    double seconds;
} Tally;

static const char *keep(CiReport *report, const char *text) {
    return g_string_chunk_insert(report->strings, text != NULL ? text : "");
}

CiReport *ci_report_new(const char *title) {
    CiReport *report = g_new(CiReport, 1);
    report->cases = g_array_new(FALSE, FALSE, sizeof(CiCase));
    report->strings = g_string_chunk_new(4096);
    report->title = keep(report, title);
    return report;
}

void ci_report_free(CiReport *report) {
    g_array_unref(report->cases);
    g_string_chunk_free(report->strings);
    g_free(report);
}

void ci_report_add(CiReport *report, CiCase added) {
    added.path = keep(report, added.path);
    added.name = keep(report, added.name);
    added.message = keep(report, added.message);
    added.details = keep(report, added.details);
    g_array_append_val(report->cases, added);
}

static const CiCase *case_at(const CiReport *report, guint index) {
    return &g_array_index(report->cases, CiCase, index);
}

static Tally tally_of(const CiReport *report, guint first, guint end) {
    Tally tally = {0};
    for (guint i = first; i < end; i++) {
        tally.counts[case_at(report, i)->result]++;
        tally.seconds += case_at(report, i)->seconds;
    }
    return tally;
}

static void append_junit_case(GString *out, const CiCase *test) {
    ESCAPE_FILL(out, ESCAPE_XML, "    <testcase classname=\"{}\" name=\"{}\"", test->path,
                test->name);
    g_string_append_printf(out, " time=\"%.3f\"", test->seconds);
    const char *element = result_info[test->result].junit_element;
    if (element == NULL)
        g_string_append(out, "/>\n");
    else
        ESCAPE_FILL(out, ESCAPE_XML, ">\n      <{} message=\"{}\">{}</{}>\n    </testcase>\n",
                    element, test->message, test->details, element);
}

static void append_junit_suite(GString *out, const CiReport *report, guint first, guint end) {
    Tally tally = tally_of(report, first, end);
    ESCAPE_FILL(out, ESCAPE_XML, "  <testsuite name=\"{}\"", case_at(report, first)->path);
    g_string_append_printf(
        out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
        end - first, tally.counts[CI_FAILED], tally.counts[CI_ERROR], tally.counts[CI_SKIPPED],
        tally.seconds);
    for (guint i = first; i < end; i++)
        append_junit_case(out, case_at(report, i));
    g_string_append(out, "  </testsuite>\n");
}

char *ci_report_junit(const CiReport *report) {
    guint count = report->cases->len;
    Tally tally = tally_of(report, 0, count);
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    ESCAPE_FILL(out, ESCAPE_XML, "<testsuites name=\"{}\"", report->title);
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n",
                           count, tally.counts[CI_FAILED], tally.counts[CI_ERROR], tally.seconds);
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(case_at(report, end)->path, case_at(report, first)->path) == 0)
            end++;
        append_junit_suite(out, report, first, end);
    }
    g_string_append(out, "</testsuites>\n");
    return g_string_free(out, FALSE);
}

// GitHub finds a file by its path from the root of the checkout, wherever the step runs.
static char *path_in_checkout(const char *path) {
    const char *checkout = g_getenv("GITHUB_WORKSPACE");
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *prefix = checkout != NULL ? g_strconcat(checkout, "/", NULL) : NULL;
    return g_strdup(prefix != NULL && g_str_has_prefix(absolute, prefix) ? absolute + strlen(prefix)
                                                                         : path);
}

char *ci_report_annotations(const CiReport *report) {
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < report->cases->len; i++) {
        const CiCase *test = case_at(report, i);
        if (test->result == CI_PASSED)
            continue;
        g_autofree char *path = path_in_checkout(test->path);
        ESCAPE_FILL(out, ESCAPE_GITHUB_PROPERTY, "::{} file={},",
                    result_info[test->result].github_command, path);
        if (test->line > 0)
            g_string_append_printf(out, "line=%d,", test->line);
        ESCAPE_FILL(out, ESCAPE_GITHUB_PROPERTY, "title={}::", test->name);
        ESCAPE_FILL(out, ESCAPE_GITHUB_MESSAGE, "{}\n", test->message);
    }
    return g_string_free(out, FALSE);
}

char *ci_report_summary(const CiReport *report) {
    Tally tally = tally_of(report, 0, report->cases->len);
    GString *out = g_string_new(NULL);
    ESCAPE_FILL(out, ESCAPE_MARKDOWN, "### {}", report->title);
    for (CiResult result = 0; result < CI_RESULTS; result++)
        if (result <= CI_FAILED || tally.counts[result] > 0)
            g_string_append_printf(out, "%s %u %s", result == CI_PASSED ? ":" : ",",
                                   tally.counts[result], result_info[result].word);
    g_string_append(out, "\n\n");
    for (guint i = 0; i < report->cases->len; i++) {
        const CiCase *test = case_at(report, i);
        if (test->result == CI_PASSED)
            continue;
        if (out->len > SUMMARY_MAX_BYTES) {
            g_string_append(out, "The rest is in the log.\n\n");
            break;
        }
        ESCAPE_FILL(out, ESCAPE_MARKDOWN, "#### {}: {}\n\nIn {}: {}\n\n", test->name,
                    result_info[test->result].word, test->path, test->message);
        if (*test->details == '\0')
            continue;
        g_string_append(out, "<details><summary>Details</summary>\n\n");
        escape_code_block(out, "text", test->details);
        g_string_append(out, "\n</details>\n\n");
    }
    return g_string_free(out, FALSE);
}
