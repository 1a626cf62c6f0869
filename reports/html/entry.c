#include "reports/html/entry.h"

#include <inttypes.h>
#include <math.h>

#include "reports/format/clock.h"
#include "reports/format/wording.h"
#include "reports/html/changes.h"
#include "reports/html/svg.h"
#include "reports/html/timeline_data.h"
#include "reports/plot/sweep_figure.h"
#include "reports/sweep.h"

enum { MOST_VIOLATIONS_OF_CHECK = 5 };

static const RecordedViolation *violation_at(const RunRecord *record, guint index) {
    return &g_array_index(record->violations, RecordedViolation, index);
}

static void append_badges(GString *out, const RunRecord *record, bool allowed) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < record->violations->len; i++) {
        const RecordedViolation *broken = violation_at(record, i);
        if (broken->allowed == allowed && g_hash_table_add(named, (gpointer)broken->check))
            HTML(out,
                 allowed
                     ? "<span class='check allowed' title='violated, as the case says'>{}</span> "
                     : "<span class=check>{}</span> ",
                 broken->check);
    }
}

// The first few of each check, and then how many more it has.
static void append_violations(GString *out, const RunRecord *record, bool allowed) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) crowded = g_ptr_array_new();
    for (guint i = 0; i < record->violations->len; i++) {
        const RecordedViolation *broken = violation_at(record, i);
        if (broken->allowed != allowed)
            continue;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, broken->check)) + 1;
        g_hash_table_insert(counts, (gpointer)broken->check, GUINT_TO_POINTER(count));
        if (count == MOST_VIOLATIONS_OF_CHECK + 1)
            g_ptr_array_add(crowded, (gpointer)broken->check);
        if (count <= MOST_VIOLATIONS_OF_CHECK)
            HTML(out, "<li class={}><b>{}</b> at {}{}{}: {}", allowed ? "note" : "bad",
                 broken->check, clock_label(record->origin, broken->time).text,
                 broken->time > record->duration ? ", in overtime" : "",
                 allowed ? ", as expected" : "", broken->message);
    }
    for (guint i = 0; i < crowded->len; i++) {
        g_string_append_printf(out, "<li class=note>and %u more of ",
                               GPOINTER_TO_UINT(g_hash_table_lookup(counts, crowded->pdata[i])) -
                                   MOST_VIOLATIONS_OF_CHECK);
        escape_append(out, ESCAPE_XML, crowded->pdata[i]);
    }
}

// Returns how many checks are unjudged.
static guint append_remarks(GString *out, const RunRecord *record, bool fails) {
    guint unjudged = 0;
    for (guint i = 0; i < record->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(record->remarks, RecordedRemark, i);
        unjudged += remark->type == REMARK_UNJUDGED;
        if (remark->fails == fails)
            HTML(out, "<li class={}><b>{}</b> ({}): {}", fails ? "bad" : "note", remark->subject,
                 remark_type_words[remark->type], remark->message);
    }
    return unjudged;
}

// What fails the case comes first.
static guint append_verdicts(GString *out, const RunRecord *record) {
    g_string_append(out, "<ul class=verdicts>");
    append_violations(out, record, false);
    append_remarks(out, record, true);
    append_violations(out, record, true);
    const guint unjudged = append_remarks(out, record, false);
    g_string_append(out, "</ul>\n");
    return unjudged;
}

static void append_explanation(GString *out, const Explanation *explanation) {
    g_string_append(out, "<div class=scroll><table class=explanation>");
    for (guint i = 0; i < explanation->lines->len; i++) {
        const ExplanationLine *line = explanation_line(explanation, i);
        HTML(out, "<tr class={}><td>{}<td>{}<td>{}", line_type_words[line->type],
             clock_label(explanation->origin, line->time).text, line->actor, line->phrase);
        if (line->type == LINE_STALE_READ)
            HTML(out, "<br>saw <b>{}</b><br>in truth <b>{}</b>", line->saw, line->truth);
        HTML(out, "<td><code>{}</code>", line->function);
    }
    g_string_append(out, "</table></div>\n");
}

void entry_append_story(GString *out, const ShownRuns *shown) {
    const RunRecord *records[] = {shown->runs[0].record, shown->runs[shown->count - 1].record};
    const Explanation *explanation = shown->runs[shown->subject].explanation;
    timeline_data_append(out, records, shown->count, shown->settings->lanes);
    if (shown->no_trace != NULL)
        HTML(out, "<p class=note>{}</p>", shown->no_trace);
    const PlotSettings settings = {.zoom = shown->settings->zoom,
                                   .lanes = shown->settings->lanes,
                                   .title = "",
                                   .panels = PANEL_CAUSE};
    if (figure_check(shown->runs, shown->count, &settings, NULL)) {
        g_autoptr(Canvas) canvas = figure_new(shown->runs, shown->count, &settings);
        svg_append_figure(out, canvas, "Who did what, and when");
    }
    if (explanation != NULL)
        append_explanation(out, explanation);
}

static void append_measures(GString *out, const RunRecord *record) {
    g_string_append(out, "<details><summary>Measures</summary><p class=measures>");
    for (guint i = 0; i < record->measures->len; i++) {
        const RecordedMeasure *measure = &g_array_index(record->measures, RecordedMeasure, i);
        g_autofree char *value = isnan(measure->value) ? g_strdup("never finished")
                                                       : g_strdup_printf("%.6g", measure->value);
        if (*measure->kind == '\0')
            HTML(out, "<span>{} <b>{}</b></span> ", measure->name, value);
    }
    g_string_append(out, "</p></details>\n");
}

static void append_details(GString *out, const ShownRuns *shown, const char *replay) {
    const RunRecord *record = shown->runs[shown->subject].record;
    entry_append_story(out, shown);
    HTML(out, "<h3>Replay</h3><pre class=command>{}</pre>\n", replay);
    if (*record->text != '\0')
        HTML(out, "<details><summary>Scenario</summary><pre>{}</pre></details>\n", record->text);
    append_measures(out, record);
}

static void append_argument(GString *command, const char *option, const char *value) {
    g_autofree char *word = escape_shell_word(value);
    g_string_append_printf(command, "%s %s", option, word);
}

// A record holds its policy in full, but the options that made it are shorter.
static char *replay_run(const LatestResult *result) {
    if (run_record_is_history(result->run))
        return g_strdup(result->invocation->command_line);
    GString *command = g_string_new(NULL);
    append_argument(command, "scalerace run", result->path);
    if (*result->run->case_name != '\0')
        append_argument(command, " --case", result->run->case_name);
    g_auto(GStrv) words = NULL;
    int count = 0;
    g_shell_parse_argv(result->invocation->command_line, &count, &words, NULL);
    for (int i = 0; i < count; i++) {
        if (g_str_has_prefix(words[i], "--policy=") || g_str_has_prefix(words[i], "--seed="))
            append_argument(command, "", words[i]);
        if (i + 1 < count &&
            (g_str_equal(words[i], "--policy") || g_str_equal(words[i], "--seed"))) {
            append_argument(command, "", words[i]);
            append_argument(command, "", words[++i]);
        }
    }
    return g_string_free(g_string_append(command, " -v"), FALSE);
}

static EntryHead head_of(Section section, const LatestResult *result, const RunRecord *record) {
    return (EntryHead){.section = section,
                       .invocation = result->invocation,
                       .standing = result->standing,
                       .path = result->path,
                       .scenario = record->scenario,
                       .case_name = record->case_name,
                       .profiles = record->profiles,
                       .description = record->description};
}

void entry_add_run(HtmlPage *page, const LatestResult *result, const ShownRuns *shown) {
    const RunRecord *record = result->run;
    const bool real = run_record_is_history(record);
    g_autoptr(GString) badges = g_string_new(NULL), verdicts = g_string_new(NULL);
    append_badges(badges, record, false);
    append_badges(badges, record, true);
    const guint unjudged = append_verdicts(verdicts, record);
    if (unjudged > 0)
        g_string_append_printf(badges, "<span class='check allowed'>%u check%s unjudged</span>",
                               unjudged, plural(unjudged));
    EntryHead head = head_of(real ? SECTION_HISTORIES : SECTION_CASES, result, record);
    head.attention = real ? record->violations->len > 0 : !record->passed;
    head.status = head.attention ? (real ? "violates" : "failed")
                  : unjudged > 0 ? "unjudged"
                                 : "passed";
    head.badges = badges->str;
    GString *out = g_string_append(page_add_entry(page, &head), verdicts->str);
    g_autofree char *replay = replay_run(result);
    append_details(out, shown, replay);
    changes_append(out, shown->runs[shown->subject].record, record->id, shown->violation);
}

void entry_add_bad_file(HtmlPage *page, const LatestResult *result) {
    const EntryHead head = {.section = SECTION_CASES,
                            .invocation = result->invocation,
                            .standing = result->standing,
                            .status = "not loaded",
                            .attention = true,
                            .path = result->path,
                            .scenario = result->path};
    HTML(page_add_entry(page, &head), "<ul class=verdicts><li class=bad>{}</ul>\n",
         result->bad_file->message);
}

static char *replay_finding(const FindingRecord *finding) {
    const bool saved = *finding->file != '\0';
    g_autofree char *file =
        saved ? g_strdup(finding->file) : g_strconcat(finding->run->scenario, ".yaml", NULL);
    g_autofree char *word = escape_shell_word(file);
    return g_strdup_printf("scalerace run %s -v%s", word,
                           saved ? "" : "  # after saving the scenario below under that name");
}

void entry_add_finding(HtmlPage *page, const LatestResult *result, const FindingRecord *finding,
                       int64_t occurrences, const ShownRuns *shown) {
    const SearchRecord *search = result->search;
    g_autoptr(GString) badge = g_string_new(NULL);
    g_autofree char *title = finding_title(finding);
    HTML(badge, "<span class=check>{}</span>", title);
    if (*finding->harm != '\0')
        HTML(badge, " <span class='check allowed'>{}</span>", finding->harm);
    EntryHead head = head_of(SECTION_FINDINGS, result, finding->run);
    head.scenario = search->scenario;
    head.case_name = search->case_name;
    head.subject = title;
    head.status = finding_status_words[finding->status];
    head.attention = finding->status == FINDING_NEW;
    head.badges = badge->str;
    GString *out = page_add_entry(page, &head);
    g_string_append_printf(out, "<p>Seen in %" PRId64 " schedule%s.%s</p>", occurrences,
                           plural((uint64_t)occurrences),
                           finding->needs_no_fault ? " <b>It needs no fault.</b>" : "");
    if (*finding->library != '\0')
        HTML(out, "<h3>The library has it in</h3><pre>{}</pre>\n", finding->library);
    if (*finding->deviations != '\0')
        HTML(out, "<h3>What brings it about</h3><pre>{}</pre>\n", finding->deviations);
    append_verdicts(out, finding->run);
    g_autofree char *replay = replay_finding(finding);
    append_details(out, shown, replay);
    changes_append(out, finding->run, finding->run->id, shown->violation);
}

void entry_add_searches(HtmlPage *page, const GArray *searches) {
    GString *out = page_footer(page, SECTION_FINDINGS);
    for (guint i = 0; i < searches->len; i++) {
        const LatestResult *result = &g_array_index(searches, LatestResult, i);
        const SearchRecord *search = result->search;
        if (result->standing != STANDING_CURRENT)
            continue;
        if (out->len == 0)
            g_string_append(out,
                            "<h3>What was searched</h3><div class=scroll><table>"
                            "<tr><th>Scenario<th>Policy<th>Schedules<th>Findings<th>Coverage\n");
        HTML(out, "<tr><td><b>{}</b> {}<td>{}", search->scenario, search->case_name,
             search->profiles);
        g_string_append_printf(out, "<td>%" PRId64 "<td>%u", search->runs, search->findings->len);
        HTML(out, "<td>{}<p class='bad description'>{}</p>\n", search->coverage, search->untested);
    }
    if (out->len > 0)
        g_string_append(out, "</table></div>\n");
}

void entry_add_sweep(HtmlPage *page, const LatestResult *result) {
    const SweepRecord *sweep = result->sweep;
    g_autofree char *axes = g_strconcat(sweep->axes[0].name, sweep->axis_count > 1 ? " by " : NULL,
                                        sweep->axes[1].name, NULL);
    g_autoptr(GString) badges = g_string_new(NULL), text = g_string_new(NULL);
    HTML(badges, "<code>{}</code> ", axes);
    for (guint i = 0; i < sweep->checks->len; i++)
        HTML(badges, "<span class=check>{}</span> ", sweep->checks->pdata[i]);
    const bool violates = sweep->checks->len > 0;
    GString *out = page_add_entry(page, &(EntryHead){.section = SECTION_SWEEPS,
                                                     .invocation = result->invocation,
                                                     .standing = result->standing,
                                                     .status = violates ? "violates" : "holds",
                                                     .attention = violates,
                                                     .path = result->path,
                                                     .scenario = sweep->scenario,
                                                     .case_name = sweep->case_name,
                                                     .profiles = sweep->profiles,
                                                     .subject = axes,
                                                     .badges = badges->str});
    g_autoptr(Canvas) canvas = canvas_new();
    sweep_figure_draw(canvas, sweep);
    svg_append_figure(out, canvas,
                      sweep->series->len > 0 ? "Measures by setting" : "Where each check fails");
    sweep_append_text(text, &no_colour, sweep);
    HTML(out, "<pre>{}</pre><h3>Replay</h3><pre class=command>{}</pre>\n", text->str,
         result->invocation->command_line);
}
