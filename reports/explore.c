#include "reports/explore.h"

#include <inttypes.h>

#include "lang/yaml/vocabulary.h"
#include "model/checks/violation.h"
#include "reports/explain.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"

static const FindingRecord *finding_at(const SearchRecord *search, guint index) {
    return &g_array_index(search->findings, FindingRecord, index);
}

static void append_finding_body(GString *out, const SearchRecord *search,
                                const FindingRecord *finding) {
    g_autofree char *seen =
        g_strdup_printf("in %" PRId64 " of %" PRId64 " schedules (%.3g%%)%s", finding->runs,
                        search->runs, 100.0 * (double)finding->runs / (double)MAX(search->runs, 1),
                        finding->needs_no_fault ? "; needs no fault" : "");
    terminal_append_field(out, "what:", finding_violation(finding)->message);
    terminal_append_field(out, "cause:", finding->cause);
    terminal_append_field(out, "harm:", finding->harm);
    terminal_append_field(out, "fix:", finding->fix);
    terminal_append_field(out, "seen:", seen);
    terminal_append_field(
        out, "when:", *finding->deviations != '\0' ? finding->deviations : "the plain run does it");
    terminal_append_field(out, "also by:", finding->also_by);
    terminal_append_field(out, "library:", finding->library);
    terminal_append_field(out, "saved:", finding->file);
    terminal_append_field(out, "steps:", finding->steps_file);
}

static bool is_of_previous_defect(const SearchRecord *search, guint index) {
    const char *fix = finding_at(search, index)->fix;
    return index > 0 && *fix != '\0' && g_str_equal(fix, finding_at(search, index - 1)->fix);
}

// Further causes of one defect stand under its first.
static void append_finding(GString *out, const Palette *palette, const SearchRecord *search,
                           guint index) {
    const FindingRecord *finding = finding_at(search, index);
    bool follows = is_of_previous_defect(search, index);
    g_string_append_printf(out, "%s%s", follows ? "    the same defect breaks " : "\n  ",
                           finding->status == FINDING_NEW ? palette->bad : palette->warning);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{} ({})", finding->check,
                finding_status_words[finding->status]);
    g_string_append_printf(out, "%s\n", palette->reset);
    g_autoptr(GString) body = g_string_new(NULL);
    append_finding_body(body, search, finding);
    g_auto(GStrv) lines = g_strsplit(body->str, "\n", -1);
    for (char **line = lines; line[1] != NULL; line++)
        g_string_append_printf(out, "%s%s\n", follows ? "  " : "", *line);
}

static void append_count(GString *out, const SearchRecord *search) {
    guint count = search->findings->len, defects = 0;
    for (guint i = 0; i < count; i++)
        defects += !is_of_previous_defect(search, i);
    if (count == 0)
        g_string_append(out, "nothing found");
    else
        g_string_append_printf(out, "%u finding%s", count, plural(count));
    if (defects < count)
        g_string_append_printf(out, " of %u defect%s", defects, plural(defects));
    g_string_append_c(out, '\n');
}

void search_append_text(GString *out, const Palette *palette, const SearchRecord *search) {
    g_autofree char *title =
        case_title_with_policy(search->scenario, search->case_name, search->profiles);
    terminal_append_coloured(out, palette, palette->bold, title);
    g_string_append_printf(out, ": %" PRId64 " schedule%s in %.1fs, ", search->runs,
                           plural((guint64)search->runs), search->seconds);
    append_count(out, search);
    for (guint i = 0; i < search->findings->len; i++)
        append_finding(out, palette, search, i);
    if (*search->untested != '\0') {
        g_string_append_printf(out, "\n  %sa part of it tests nothing%s\n", palette->bad,
                               palette->reset);
        terminal_append_block(out, "    ", search->untested);
    }
    g_string_append(out, search->findings->len > 0 || *search->untested != '\0' ? "\n  " : "  ");
    terminal_append_coloured(out, palette, palette->faint, search->coverage);
    g_string_append_c(out, '\n');
}

guint searches_count_findings(const GPtrArray *searches, FindingStatus status) {
    guint count = 0;
    for (guint i = 0; i < searches->len; i++) {
        const SearchRecord *search = searches->pdata[i];
        for (guint j = 0; j < search->findings->len; j++)
            count += finding_at(search, j)->status == status;
    }
    return count;
}

guint searches_count_vacuous(const GPtrArray *searches) {
    guint count = 0;
    for (guint i = 0; i < searches->len; i++)
        count += *((const SearchRecord *)searches->pdata[i])->untested != '\0';
    return count;
}

static gboolean append_probe(gpointer name, gpointer value, gpointer out) {
    enum { COLUMNS = 100 };
    GString *text = out;
    const char *line = strrchr(text->str, '\n');
    bool fits = line != NULL && strlen(line) + strlen(name) < COLUMNS;
    g_string_append_printf(text, "%s %s", fits ? "" : "\n ", (const char *)name);
    return FALSE;
}

static gint by_name(gconstpointer first, gconstpointer second, gpointer unused) {
    return strcmp(first, second);
}

void searches_append_probes(GString *out, const GPtrArray *searches, bool named) {
    g_autoptr(GTree) reached = g_tree_new_full(by_name, NULL, g_free, NULL);
    for (guint i = 0; i < searches->len; i++) {
        g_autofree char **names =
            g_strsplit(((const SearchRecord *)searches->pdata[i])->probes, "\n", -1);
        for (char **name = names; *name != NULL; name++)
            g_tree_insert(reached, *name, NULL);
    }
    g_autoptr(GString) names = g_string_new(NULL);
    if (named)
        g_tree_foreach(reached, append_probe, names);
    g_string_append_printf(out, "Reached %d of the model's %zu probes%s%s\n",
                           g_tree_nnodes(reached), probe_count(),
                           names->len > 0 ? ":"
                           : named        ? "."
                                          : "; -v names them.",
                           names->str);
}

static int64_t count_runs(const GPtrArray *searches) {
    int64_t runs = 0;
    for (guint i = 0; i < searches->len; i++)
        runs += ((const SearchRecord *)searches->pdata[i])->runs;
    return runs;
}

void searches_append_totals(GString *out, const Palette *palette, const GPtrArray *searches) {
    guint fresh = searches_count_findings(searches, FINDING_NEW);
    g_string_append_printf(out, "%s%u new finding%s%s", fresh > 0 ? palette->bad : palette->good,
                           fresh, plural(fresh), palette->reset);
    for (FindingStatus status = FINDING_KNOWN; status < FINDING_STATUSES; status++) {
        guint count = searches_count_findings(searches, status);
        if (count > 0)
            g_string_append_printf(out, ", %u %s", count, finding_status_words[status]);
    }
    int64_t runs = count_runs(searches);
    g_string_append_printf(out, " in %" PRId64 " schedule%s of %u case%s", runs,
                           plural((guint64)runs), searches->len, plural(searches->len));
    guint vacuous = searches_count_vacuous(searches);
    if (vacuous > 0)
        g_string_append_printf(out, ", %s%u with a part that tests nothing%s", palette->bad,
                               vacuous, palette->reset);
}

static void write_json_finding(Json *json, const SearchRecord *search,
                               const FindingRecord *finding) {
    const RecordedViolation *violation = finding_violation(finding);
    json_open_object(json, NULL);
    case_write_json(json, search->scenario, search->case_name, search->profiles);
    json_string(json, "check", finding->check);
    json_string(json, "cause", finding->cause);
    json_string(json, "reason", violation->reason);
    json_string(json, "harm", finding->harm);
    json_string(json, "fix", finding->fix);
    json_string(json, "status", finding_status_words[finding->status]);
    json_string(json, "object", violation->object);
    json_integer(json, "time_ms", violation->time);
    json_string(json, "message", violation->message);
    json_integer(json, "runs", finding->runs);
    json_boolean(json, "needs_no_fault", finding->needs_no_fault);
    json_lines(json, "deviations", finding->deviations);
    json_lines(json, "also_by", finding->also_by);
    json_lines(json, "library", finding->library);
    if (*finding->file != '\0')
        json_string(json, "file", finding->file);
    if (*finding->steps_file != '\0')
        json_string(json, "steps_file", finding->steps_file);
    json_close_object(json);
}

static void write_json_search(Json *json, const SearchRecord *search) {
    json_open_object(json, NULL);
    case_write_json(json, search->scenario, search->case_name, search->profiles);
    json_string(json, "path", search->path);
    json_integer(json, "seed", (int64_t)search->seed);
    json_integer(json, "runs", search->runs);
    json_integer(json, "violating_runs", search->violating_runs);
    json_boolean(json, "complete", search->complete);
    json_string(json, "coverage", search->coverage);
    json_lines(json, "probes", search->probes);
    json_lines(json, "untested", search->untested);
    json_number(json, "seconds", search->seconds);
    json_number(json, "cpu_seconds", search->cpu_seconds);
    json_close_object(json);
}

void searches_write_json(Json *json, const GPtrArray *searches) {
    json_integer(json, "runs", count_runs(searches));
    json_open_array(json, "findings");
    for (guint i = 0; i < searches->len; i++) {
        const SearchRecord *search = searches->pdata[i];
        for (guint j = 0; j < search->findings->len; j++)
            write_json_finding(json, search, finding_at(search, j));
    }
    json_close_array(json);
    json_open_array(json, "searches");
    for (guint i = 0; i < searches->len; i++)
        write_json_search(json, searches->pdata[i]);
    json_close_array(json);
}

static void add_finding_to_ci(CiReport *report, const SearchRecord *search,
                              const FindingRecord *finding, const char *title) {
    const RecordedViolation *violation = finding_violation(finding);
    g_autoptr(Explanation) explanation = explanation_new(finding->run, violation);
    g_autoptr(GString) details = g_string_new(NULL);
    append_finding_body(details, search, finding);
    explanation_append_text(g_string_append_c(details, '\n'), &no_colour, "    ", explanation);
    g_string_append_printf(details, "\n%s", finding->run->text);
    g_autofree char *defect = finding_title(finding);
    g_autofree char *name = g_strdup_printf("%s: %s", title, defect);
    g_autofree char *message = g_strdup_printf(
        "%s (%s): %s", finding->check, finding_status_words[finding->status], violation->message);
    ci_report_add(report,
                  (CiCase){.path = search->path,
                           .line = search->line,
                           .name = name,
                           .result = finding->status == FINDING_NEW ? CI_FAILED : CI_SKIPPED,
                           .message = message,
                           .details = details->str,
                           .urgency = (int)FIND_ROW(finding->harm, harm_words, HARM_COUNT)});
}

// The search is a case of its own, so that a clean one shows too.
void search_add_to_ci(CiReport *report, const SearchRecord *search) {
    g_autofree char *title =
        case_title_with_policy(search->scenario, search->case_name, search->profiles);
    g_autofree char *details = g_strdup_printf("%" PRId64 " schedule%s\n%s", search->runs,
                                               plural((guint64)search->runs), search->untested);
    bool vacuous = *search->untested != '\0';
    ci_report_add(
        report, (CiCase){.path = search->path,
                         .line = search->line,
                         .name = title,
                         .result = vacuous            ? CI_FAILED
                                   : search->complete ? CI_PASSED
                                                      : CI_SKIPPED,
                         .message = vacuous ? "a part of the case tests nothing" : search->coverage,
                         .details = details,
                         .seconds = search->seconds});
    for (guint i = 0; i < search->findings->len; i++)
        add_finding_to_ci(report, search, finding_at(search, i), title);
}
