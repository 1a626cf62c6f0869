#include "reports/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "model/objects/field.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/story.h"

// Of one check, unless all are asked for.
enum { VIOLATIONS_SHOWN = 3 };

static const RecordedViolation *violation_at(const RunRecord *run, guint index) {
    return &g_array_index(run->violations, RecordedViolation, index);
}

static const RecordedRemark *remark_at(const RunRecord *run, guint index) {
    return &g_array_index(run->remarks, RecordedRemark, index);
}

// The names of the violated checks that the case allows, or that it does not, in order of time.
static GPtrArray *violated_checks(const RunRecord *run, bool allowed) {
    GPtrArray *checks = g_ptr_array_new();
    for (guint i = 0; i < run->violations->len; i++) {
        const RecordedViolation *violation = violation_at(run, i);
        if (violation->allowed == allowed &&
            !g_ptr_array_find_with_equal_func(checks, violation->check, g_str_equal, NULL))
            g_ptr_array_add(checks, (gpointer)violation->check);
    }
    return checks;
}

static GPtrArray *remark_subjects(const RunRecord *run, RemarkType type) {
    GPtrArray *subjects = g_ptr_array_new();
    for (guint i = 0; i < run->remarks->len; i++)
        if (remark_at(run, i)->type == type)
            g_ptr_array_add(subjects, (gpointer)remark_at(run, i)->subject);
    return subjects;
}

static const RecordedViolation *first_unexpected(const RunRecord *run) {
    for (guint i = 0; i < run->violations->len; i++)
        if (!violation_at(run, i)->allowed)
            return violation_at(run, i);
    return NULL;
}

Time verdict_time_of_failure(const RunRecord *run) {
    const RecordedViolation *violation = first_unexpected(run);
    return violation != NULL ? violation->time : run->duration;
}

static const RecordedRemark *first_failing_remark(const RunRecord *run) {
    for (guint i = 0; i < run->remarks->len; i++)
        if (remark_at(run, i)->fails)
            return remark_at(run, i);
    return NULL;
}

static bool fails_as_vacuous(const RunRecord *run) {
    for (guint i = 0; i < run->remarks->len; i++)
        if (remark_at(run, i)->fails && remark_at(run, i)->type == REMARK_VACUOUS)
            return true;
    return false;
}

// Appends nothing for no names.
static void append_names(GString *out, const char *before, const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}", i == 0 ? before : ", ", names->pdata[i]);
}

static void append_headline(GString *out, const RunRecord *run, const Palette *palette) {
    g_autofree char *title = case_title(run->scenario, run->case_name);
    g_autoptr(GPtrArray) expected = violated_checks(run, true);
    g_autoptr(GPtrArray) unjudged = remark_subjects(run, REMARK_UNJUDGED);
    terminal_append_coloured(out, palette, run->passed ? palette->good : palette->bad,
                             run->passed ? "PASS" : "FAIL");
    ESCAPE_FILL(out, ESCAPE_TERMINAL, " {}", title);
    g_string_append(out, palette->faint);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}", run->profiles);
    if (run->schedules > 1)
        g_string_append_printf(out, "  %" PRId64 " schedules", run->schedules);
    g_string_append_printf(out, "%s%s", palette->reset, palette->warning);
    append_names(out, "  violates as expected: ", expected);
    g_string_append_printf(out, "%s%s", palette->reset, palette->faint);
    append_names(out, "  unjudged: ", unjudged);
    g_string_append_printf(out, "%s\n", palette->reset);
}

static void append_place(GString *out, const RunRecord *run, int line) {
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}", run->path);
    g_string_append_printf(out, ":%d\n", line > 0 ? line : run->line);
}

static void append_violation(GString *out, const RunRecord *run,
                             const RecordedViolation *violation) {
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{} is violated at {}{}: {}", violation->check,
                duration_text(violation->time).text,
                violation->time > run->duration ? ", in overtime" : "", violation->message);
    if (*violation->function != '\0')
        ESCAPE_FILL(out, ESCAPE_TERMINAL, " ({} in {})", violation->actor, violation->function);
}

static void append_unexpected(GString *out, const RunRecord *run, const char *check,
                              Detail detail) {
    guint count = 0;
    for (guint i = 0; i < run->violations->len; i++) {
        const RecordedViolation *violation = violation_at(run, i);
        if (strcmp(violation->check, check) != 0 || (++count > VIOLATIONS_SHOWN && !detail.changes))
            continue;
        if (count == 1) {
            append_place(out, run, violation->line);
            // "never holds" would say the opposite.
            ESCAPE_FILL(out, ESCAPE_TERMINAL,
                        strcmp(check, "never") == 0 ? "    expected: '{}' holds\n"
                                                    : "    expected: {} holds\n",
                        check);
        }
        g_string_append(out, count == 1 ? "    actual:   " : "              ");
        append_violation(out, run, violation);
        g_string_append_c(out, '\n');
    }
    if (count > VIOLATIONS_SHOWN && !detail.changes)
        g_string_append_printf(out, "              and %u more\n", count - VIOLATIONS_SHOWN);
}

// In the headline, or after the last case.
static bool is_summed_up(const RecordedRemark *remark) {
    return remark->type == REMARK_UNJUDGED || (remark->type == REMARK_RULE && remark->line == 0);
}

static void append_remark(GString *out, const RunRecord *run, const RecordedRemark *remark,
                          Detail detail) {
    if (remark->fails)
        append_place(out, run, remark->line);
    if (remark->type == REMARK_MISSING_VIOLATION)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "    expected: {} is violated\n    actual:   {}\n",
                    remark->subject, remark->message);
    else if (remark->fails)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "    {}: {}\n", remark_type_words[remark->type],
                    remark->message);
    else if (detail.changes || !is_summed_up(remark))
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  note: {}\n", remark->message);
}

static void append_ending(GString *out, const RunRecord *run) {
    const RecordedViolation *violation = first_unexpected(run);
    g_autoptr(GString) lines = g_string_new(NULL);
    story_append_ending(lines, run, violation);
    if (lines->len == 0)
        return;
    if (violation != NULL && *violation->object != '\0')
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  the last steps, and changes of {}:\n",
                    violation->object);
    else
        g_string_append(out, "  the last steps and changes:\n");
    g_string_append(out, lines->str);
}

static void append_measures(GString *out, const RunRecord *run) {
    for (guint i = 0; i < run->measures->len; i++) {
        const RecordedMeasure *measure = &g_array_index(run->measures, RecordedMeasure, i);
        if (*measure->object != '\0')
            continue;
        if (isnan(measure->value))
            g_string_append_printf(out, "  %s: never finished\n", measure->name);
        else if (measure->value != 0)
            g_string_append_printf(out, "  %s: %.10g\n", measure->name,
                                   round(measure->value * 100) / 100);
    }
}

static void append_body(GString *out, const RunRecord *run, Detail detail) {
    g_autoptr(GPtrArray) unexpected = violated_checks(run, false);
    for (guint i = 0; i < unexpected->len; i++)
        append_unexpected(out, run, unexpected->pdata[i], detail);
    for (guint i = 0; i < run->remarks->len; i++)
        append_remark(out, run, remark_at(run, i), detail);
    if (fails_as_vacuous(run))
        g_string_append(
            out, "    mend it or, if it may go without testing anything, add 'optional: true'\n");
    for (guint i = 0; detail.changes && i < run->violations->len; i++) {
        if (!violation_at(run, i)->allowed)
            continue;
        g_string_append(out, "  as expected: ");
        append_violation(out, run, violation_at(run, i));
        g_string_append_c(out, '\n');
    }
    if (!run->passed && *run->schedule != '\0')
        terminal_append_block(g_string_append(out, "  schedule:\n"), "    ", run->schedule);
    if (detail.requests)
        story_append_requests(out, run);
    else if (detail.changes)
        story_append_whole(out, run);
    else if (!run->passed)
        append_ending(out, run);
    if (detail.changes)
        append_measures(out, run);
}

void verdict_append_text(GString *out, const RunRecord *run, Detail detail,
                         const Palette *palette) {
    append_headline(out, run, palette);
    append_body(out, run, detail);
}

void verdict_add_to_ci(CiReport *report, const RunRecord *run, double seconds) {
    const RecordedViolation *violation = first_unexpected(run);
    const RecordedRemark *remark = first_failing_remark(run);
    g_autofree char *title = case_title(run->scenario, run->case_name);
    g_autoptr(GString) message = g_string_new(NULL), details = g_string_new(NULL);
    int line = 0;
    if (violation != NULL) {
        append_violation(message, run, violation);
        line = violation->line;
    } else if (remark != NULL) {
        if (remark->type == REMARK_MISSING_VIOLATION)
            g_string_append_printf(message, "%s: ", remark->subject);
        g_string_append(message, remark->message);
        line = remark->line;
    }
    if (!run->passed)
        append_body(details, run, (Detail){0});
    ci_report_add(report, (CiCase){.path = run->path,
                                   .line = line > 0 ? line : run->line,
                                   .name = title,
                                   .result = run->passed ? CI_PASSED : CI_FAILED,
                                   .message = message->str,
                                   .details = details->str,
                                   .seconds = seconds});
}
