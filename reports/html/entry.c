#include "reports/html/entry.h"

#include <inttypes.h>

#include "reports/format/wording.h"
#include "reports/html/svg.h"
#include "reports/plot/scale.h"

enum { MOST_CHANGES = 1000, MOST_VIOLATIONS = 20 };

bool entry_needs_attention(const ReportedRun *run) {
    return run->finding != NULL ? run->finding->status == FINDING_NEW : !run->record->passed;
}

static void append_checks(GString *out, const ReportedRun *run) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *violations = run->record->violations;
    if (run->finding != NULL) {
        HTML(out, "<span class=check>{}</span>", run->finding->check);
        return;
    }
    for (guint i = 0; i < violations->len; i++) {
        const RecordedViolation *broken = &g_array_index(violations, RecordedViolation, i);
        if (g_hash_table_add(named, (gpointer)broken->check))
            HTML(out,
                 broken->allowed
                     ? "<span class='check allowed' title='violated, as the case says'>{}</span> "
                     : "<span class=check>{}</span> ",
                 broken->check);
    }
}

static void append_summary(GString *out, const ReportedRun *run) {
    const RunRecord *record = run->record;
    const char *status = run->finding != NULL ? finding_status_words[run->finding->status]
                         : record->passed     ? "passed"
                                              : "failed";
    HTML(out,
         "<summary><span class=status>{}</span> <span class=name><b>{}</b> {}</span> "
         "<span class=profiles>{}</span> ",
         status, record->scenario, record->case_name, record->profiles);
    append_checks(out, run);
    g_string_append(out, "</summary>\n");
}

static void append_finding(GString *out, const ReportedRun *run) {
    const FindingRecord *finding = run->finding;
    g_string_append_printf(out, "<p>Seen in %" PRId64 " schedule%s.%s</p>", run->occurrences,
                           plural((uint64_t)run->occurrences),
                           finding->needs_no_fault ? " <b>It needs no fault.</b>" : "");
    if (*finding->deviations != '\0')
        HTML(out, "<h3>What brings it about</h3><pre>{}</pre>\n", finding->deviations);
}

static void append_verdicts(GString *out, const ReportedRun *run) {
    const RunRecord *record = run->record;
    g_string_append(out, "<ul class=verdicts>");
    for (guint i = 0; i < MIN(record->violations->len, MOST_VIOLATIONS); i++) {
        const RecordedViolation *broken = &g_array_index(record->violations, RecordedViolation, i);
        HTML(out, "<li class={}><b>{}</b> at {}{}: {}", broken->allowed ? "note" : "bad",
             broken->check, time_label(broken->time).text, broken->allowed ? ", as expected" : "",
             broken->message);
    }
    if (record->violations->len > MOST_VIOLATIONS)
        g_string_append_printf(out, "<li class=note>and %u more violations",
                               record->violations->len - MOST_VIOLATIONS);
    for (guint i = 0; i < record->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(record->remarks, RecordedRemark, i);
        HTML(out, "<li class={}><b>{}</b> ({}): {}", remark->fails ? "bad" : "note",
             remark->subject, remark_type_words[remark->type], remark->message);
    }
    if (run->no_trace != NULL)
        HTML(out, "<li class=note>{}", run->no_trace);
    g_string_append(out, "</ul>\n");
}

static void append_explanation(GString *out, const Explanation *explanation) {
    static const char *const classes[] = {[LINE_STEP] = "step",
                                          [LINE_DEVIATION] = "fault",
                                          [LINE_ACTION] = "action",
                                          [LINE_STALE_READ] = "stale",
                                          [LINE_VIOLATION] = "bad"};
    HTML(out, "<h3>How {} came to be violated</h3><div class=scroll><table class=explanation>",
         explanation->check);
    for (guint i = 0; i < explanation->lines->len; i++) {
        const ExplanationLine *line = &g_array_index(explanation->lines, ExplanationLine, i);
        HTML(out, "<tr class={}><td>{}<td>{}<td>{}", classes[line->type],
             time_label(line->time).text, line->actor, line->phrase);
        if (line->type == LINE_STALE_READ)
            HTML(out, "<br>saw <b>{}</b><br>in truth <b>{}</b>", line->saw, line->truth);
        HTML(out, "<td><code>{}</code>", line->function);
    }
    g_string_append(out, "</table></div>\n");
}

// As data, which the page's script makes a table of when it is opened.
static void append_changes(GString *out, const RunRecord *record) {
    const guint count = record->changes->len;
    g_string_append_printf(out, "<details class=changes><summary>Changes (%u)</summary>", count);
    if (count > MOST_CHANGES)
        g_string_append_printf(
            out,
            "<p class=note>These are the first %d. The database has all: <code>SELECT * "
            "FROM changes WHERE run_id = %" PRId64 "</code></p>",
            MOST_CHANGES, record->id);
    g_string_append(out, "<script type=application/json>[");
    for (guint i = 0; i < MIN(count, MOST_CHANGES); i++) {
        const RecordedChange *change = &g_array_index(record->changes, RecordedChange, i);
        ESCAPE_FILL(out, ESCAPE_JSON, "{}[\"{}\",\"{}\",\"{}\",\"{}\",\"{}\",\"{}\"]",
                    i > 0 ? "," : "", time_label(change->time).text, change->kind, change->name,
                    change->field, change->value, change->actor);
    }
    g_string_append(out, "]</script></details>\n");
}

void entry_append(GString *out, const ReportedRun *run, bool open) {
    const RunRecord *record = run->record;
    g_string_append_printf(out, "<details id=run-%" PRId64 " class='entry%s'%s>", record->id,
                           entry_needs_attention(run) ? " attention" : "", open ? " open" : "");
    append_summary(out, run);
    HTML(out, "<div class=body><p class=description>{}</p>\n", record->description);
    if (run->finding != NULL)
        append_finding(out, run);
    svg_append_figure(out, run->picture);
    append_verdicts(out, run);
    if (run->explanation != NULL)
        append_explanation(out, run->explanation);
    HTML(out,
         "<h3>Replay</h3><pre class=command>{}</pre>\n"
         "<details><summary>Scenario <span class=path>{}</span></summary><pre>{}</pre></details>\n",
         run->replay, record->path, record->text);
    append_changes(out, record);
    g_string_append(out, "</div></details>\n");
}
