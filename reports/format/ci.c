#include "reports/format/ci.h"

#include <string.h>

#include "reports/format/escape.h"

// GitHub drops a step summary of more than 1 MiB, and shows ten errors and ten notices of a step.
enum { SUMMARY_MAX_BYTES = 512 * 1024, MOST_ANNOTATIONS = 10, MOST_NAMES = 30 };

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
} Totals;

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

static Totals totals_of(const CiReport *report, guint first, guint end) {
    Totals totals = {0};
    for (guint i = first; i < end; i++) {
        totals.counts[case_at(report, i)->result]++;
        totals.seconds += case_at(report, i)->seconds;
    }
    return totals;
}

// GitHub finds a file by its path from the root of the checkout, wherever the step runs.
static char *path_in_checkout(const char *path) {
    const char *checkout = g_getenv("GITHUB_WORKSPACE");
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *prefix = checkout != NULL ? g_strconcat(checkout, "/", NULL) : NULL;
    return g_strdup(prefix != NULL && g_str_has_prefix(absolute, prefix) ? absolute + strlen(prefix)
                                                                         : path);
}

// Jenkins reads dots as between packages and a class: scenarios/drain/a.yaml is scenarios.drain.a.
static char *class_of(const char *path) {
    char *name = g_strdup(path + strspn(path, "./"));
    char *ending = strrchr(name, '.');
    if (ending != NULL && strchr(ending, '/') == NULL)
        *ending = '\0';
    return g_strdelimit(g_strdelimit(name, ".", '_'), "/", '.');
}

static void append_junit_case(GString *out, const CiCase *test) {
    g_autofree char *file = path_in_checkout(test->path), *class_name = class_of(file);
    ESCAPE_FILL(out, ESCAPE_XML, "    <testcase classname=\"{}\" name=\"{}\" file=\"{}\"",
                class_name, test->name, file);
    g_string_append_printf(out, " time=\"%.3f\"", test->seconds);
    const char *element = result_info[test->result].junit_element;
    if (element == NULL)
        g_string_append(out, "/>\n");
    else
        ESCAPE_FILL(out, ESCAPE_XML, ">\n      <{} message=\"{}\">{}</{}>\n    </testcase>\n",
                    element, test->message, test->details, element);
}

static void append_junit_suite(GString *out, const CiReport *report, guint first, guint end) {
    Totals totals = totals_of(report, first, end);
    ESCAPE_FILL(out, ESCAPE_XML, "  <testsuite name=\"{}\"", case_at(report, first)->path);
    g_string_append_printf(
        out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
        end - first, totals.counts[CI_FAILED], totals.counts[CI_ERROR], totals.counts[CI_SKIPPED],
        totals.seconds);
    for (guint i = first; i < end; i++)
        append_junit_case(out, case_at(report, i));
    g_string_append(out, "  </testsuite>\n");
}

char *ci_report_junit(const CiReport *report) {
    guint count = report->cases->len;
    Totals totals = totals_of(report, 0, count);
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    ESCAPE_FILL(out, ESCAPE_XML, "<testsuites name=\"{}\"", report->title);
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n",
                           count, totals.counts[CI_FAILED], totals.counts[CI_ERROR],
                           totals.seconds);
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(case_at(report, end)->path, case_at(report, first)->path) == 0)
            end++;
        append_junit_suite(out, report, first, end);
    }
    g_string_append(out, "</testsuites>\n");
    return g_string_free(out, FALSE);
}

typedef struct {
    const CiCase *test;
    guint round; // how many of its file's are annotated before it
} Annotation;

static gint more_urgent_first(gconstpointer first, gconstpointer second) {
    const Annotation *a = first, *b = second;
    if (a->test->result != b->test->result)
        return a->test->result == CI_ERROR ? -1 : 1;
    return a->round != b->round ? (a->round < b->round ? -1 : 1)
                                : b->test->urgency - a->test->urgency;
}

static GArray *annotations_of(const CiReport *report, const char *command) {
    GArray *annotations = g_array_new(FALSE, FALSE, sizeof(Annotation));
    for (guint i = 0; i < report->cases->len; i++)
        if (g_strcmp0(result_info[case_at(report, i)->result].github_command, command) == 0)
            g_array_append_vals(annotations, &(Annotation){case_at(report, i), 0}, 1);
    g_array_sort(annotations, more_urgent_first);
    g_autoptr(GHashTable) rounds = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < annotations->len; i++) {
        Annotation *each = &g_array_index(annotations, Annotation, i);
        each->round = GPOINTER_TO_UINT(g_hash_table_lookup(rounds, each->test->path));
        g_hash_table_insert(rounds, (gpointer)each->test->path, GUINT_TO_POINTER(each->round + 1));
    }
    g_array_sort(annotations, more_urgent_first);
    return annotations;
}

static void append_annotations(GString *out, const CiReport *report, const char *command) {
    g_autoptr(GArray) all = annotations_of(report, command);
    const guint shown = all->len <= MOST_ANNOTATIONS ? all->len : MOST_ANNOTATIONS - 1;
    for (guint i = 0; i < shown; i++) {
        const CiCase *test = g_array_index(all, Annotation, i).test;
        g_autofree char *path = path_in_checkout(test->path);
        ESCAPE_FILL(out, ESCAPE_GITHUB_PROPERTY, "::{} file={},", command, path);
        if (test->line > 0)
            g_string_append_printf(out, "line=%d,", test->line);
        ESCAPE_FILL(out, ESCAPE_GITHUB_PROPERTY, "title={}::", test->name);
        ESCAPE_FILL(out, ESCAPE_GITHUB_MESSAGE, "{}\n", test->message);
    }
    if (shown == all->len)
        return;
    g_string_append_printf(out, "::%s title=%u more::", command, all->len - shown);
    for (guint i = shown; i < MIN(all->len, shown + MOST_NAMES); i++)
        ESCAPE_FILL(out, ESCAPE_GITHUB_MESSAGE, "{}%0A",
                    g_array_index(all, Annotation, i).test->name);
    g_string_append(out, "The step's summary has all.\n");
}

char *ci_report_annotations(const CiReport *report) {
    GString *out = g_string_new(NULL);
    append_annotations(out, report, result_info[CI_FAILED].github_command);
    append_annotations(out, report, result_info[CI_SKIPPED].github_command);
    return g_string_free(out, FALSE);
}

char *ci_report_summary(const CiReport *report) {
    Totals totals = totals_of(report, 0, report->cases->len);
    GString *out = g_string_new(NULL);
    ESCAPE_FILL(out, ESCAPE_MARKDOWN, "### {}", report->title);
    for (CiResult result = 0; result < CI_RESULTS; result++)
        if (result <= CI_FAILED || totals.counts[result] > 0)
            g_string_append_printf(out, "%s %u %s", result == CI_PASSED ? ":" : ",",
                                   totals.counts[result], result_info[result].word);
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
