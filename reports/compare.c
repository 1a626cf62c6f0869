#include "reports/compare.h"

#include <inttypes.h>
#include <math.h>

#include "lang/yaml/vocabulary.h"
#include "model/objects/field.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "runner/meter.h"

enum { NAME_COLUMNS = 28, VALUE_COLUMNS = 26, VERDICT_COLUMNS = 9 };

char *comparison_title(const ComparisonRecord *comparison) {
    return case_title(comparison->runs[WITH]->scenario, comparison->cases);
}

char *culprits_describe(Culprits culprits) {
    GString *text = g_string_new(culprits.names);
    if (g_string_replace(text, "\n", culprits.together ? " and " : " or ", 0) > 0 &&
        culprits.together)
        g_string_append(text, " together");
    return g_string_free(text, FALSE);
}

static void append_culprits(GString *out, Culprits culprits) {
    g_autofree char *text = culprits_describe(culprits);
    terminal_append_field(out, "due to:", text);
}

// The sides that have the cause, although the counted search did not meet it there; or NULL.
static const char *found_elsewhere(const ComparedCause *cause) {
    bool has[SIDES] = {[BASE] = cause->fate != FATE_NEW && cause->fate != FATE_ACCEPTED,
                       [WITH] = cause->fate != FATE_FIXED && cause->fate != FATE_UNTESTED};
    for (Side side = BASE; side < SIDES; side++)
        has[side] &= cause->runs[side] == 0 && !cause->plain[side];
    return has[BASE] ? (has[WITH] ? "both" : "the base") : has[WITH] ? "the new policy" : NULL;
}

static char *describe_counts(const ComparisonRecord *comparison, const ComparedCause *cause) {
    GString *text = g_string_new(NULL);
    if (comparison->searched > 0)
        g_string_printf(text, "%" PRId64 " -> %" PRId64 " of %" PRId64 " searched schedules",
                        cause->runs[BASE], cause->runs[WITH], comparison->searched);
    const char *elsewhere = comparison->searched > 0 ? found_elsewhere(cause) : NULL;
    if (elsewhere != NULL)
        g_string_append_printf(text, ", but a further search found it under %s", elsewhere);
    if (cause->fate == FATE_RARER || (cause->fate == FATE_WORSE && cause->plain[WITH]))
        g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "",
                               cause->fate == FATE_RARER
                                   ? "no longer in the case's own run, but not fixed"
                                   : "now in the case's own run");
    return g_string_free(text, FALSE);
}

static void append_cause(GString *out, const ComparisonRecord *comparison,
                         const ComparedCause *cause, const Palette *palette) {
    const char *colour = fate_is_regression(cause->fate) ? palette->bad
                         : cause->fate == FATE_FIXED     ? palette->good
                                                         : palette->warning;
    g_autofree char *counts = describe_counts(comparison, cause);
    g_string_append_printf(out, "  %s%s:%s ", colour, fate_words[cause->fate], palette->reset);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}\n", cause->cause);
    if (cause->fate != FATE_KEPT || !cause->plain[WITH]) {
        terminal_append_field(out, "what:", cause->message);
        terminal_append_field(out, "when:", cause->deviations);
    }
    terminal_append_field(out, "seen:", counts);
    terminal_append_field(out, "basis:", cause->evidence);
    append_culprits(out, cause->culprits);
    terminal_append_field(out, "saved:", cause->file);
}

// Three digits that matter, without an exponent.
static void append_number(GString *out, double value, const char *plus) {
    int decimals =
        value == round(value) ? 0 : (int)CLAMP(2 - floor(log10(fabs(value) * 1.001)), 0, 4);
    g_string_append_printf(out, "%s%.*f", value > 0 ? plus : "", decimals, value);
}

// The other measures have theirs in their names.
static const char *unit_of(const Measure *measure) {
    size_t id = FIND_ROW(measure->name, measure_info, MEASURE_COUNT);
    if (measure->type == MEASURE_RATE)
        return "%";
    return id < MEASURE_COUNT && measure_info[id].unit == SECOND ? "s" : "";
}

static char *describe_estimate(const Measure *measure, Estimate estimate, const char *plus) {
    GString *text = g_string_new(NULL);
    double scale = measure->type == MEASURE_RATE ? 100 : 1;
    append_number(text, estimate.mean * scale, plus);
    g_string_append(text, unit_of(measure));
    if (measure->samples > 1) {
        append_number(g_string_append(text, " ("), estimate.low * scale, plus);
        append_number(g_string_append(text, " to "), estimate.high * scale, plus);
        g_string_append_c(text, ')');
    }
    return g_string_free(text, FALSE);
}

static void append_row(GString *out, const char *name, const char *base, const char *with,
                       const char *difference, int columns) {
    g_autofree char *shown = escape_text(ESCAPE_TERMINAL, name);
    g_string_append_printf(out, "  %-*s %-*s %-*s %s\n", NAME_COLUMNS, shown, columns, base,
                           columns, with, difference);
}

static void append_measures(GString *out, const ComparisonRecord *comparison, bool verbose) {
    int64_t samples = g_array_index(comparison->measures, Measure, 0).samples;
    int columns = samples > 1 ? VALUE_COLUMNS : VERDICT_COLUMNS;
    g_autofree char *heading = samples > 1
                                   ? g_strdup_printf("%" PRId64 " schedules (95%% CI)", samples)
                                   : g_strdup("outcome");
    bool headed = false;
    for (guint i = 0; i < comparison->measures->len; i++) {
        const Measure *measure = &g_array_index(comparison->measures, Measure, i);
        if (measure->type == MEASURE_RULE ||
            !(verbose || measure_differs(measure) || (i == 0 && samples > 1)))
            continue;
        if (!headed)
            append_row(out, heading, side_words[BASE], side_words[WITH], "difference", columns);
        headed = true;
        g_autofree char *base = describe_estimate(measure, measure->sides[BASE], "");
        g_autofree char *with = describe_estimate(measure, measure->sides[WITH], "");
        g_autofree char *difference = describe_estimate(measure, measure->difference, "+");
        append_row(out, measure->name, base, with, difference, columns);
    }
}

static bool rate_differs(const ComparisonRecord *comparison, const char *check) {
    for (guint i = 0; i < comparison->measures->len; i++) {
        const Measure *measure = &g_array_index(comparison->measures, Measure, i);
        if (measure->type == MEASURE_RATE && g_str_equal(measure->name, check))
            return measure_differs(measure);
    }
    return false;
}

void comparison_append_body(GString *out, const ComparisonRecord *comparison, bool verbose,
                            const Palette *palette) {
    guint hidden = 0;
    if (*comparison->note != '\0')
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  note: {}\n", comparison->note);
    for (guint i = 0; i < comparison->causes->len; i++) {
        const ComparedCause *cause = comparison_cause(comparison, i);
        if (verbose || cause->fate != FATE_KEPT || cause->plain[WITH] ||
            rate_differs(comparison, cause->check))
            append_cause(out, comparison, cause, palette);
        else
            hidden++;
    }
    if (hidden > 0)
        g_string_append_printf(out, "  kept: %u cause%s that search finds under both (see -v)\n",
                               hidden, plural(hidden));
    if (comparison->parted_at >= 0) {
        g_string_append_printf(out, "  the runs diverge at %s\n",
                               duration_text(comparison->parted_at).text);
        terminal_append_field(out, "base:", comparison->parted[BASE]);
        terminal_append_field(out, "with:", comparison->parted[WITH]);
        append_culprits(out, comparison->culprits);
    }
    append_measures(out, comparison, verbose);
    const ComparedCause *first =
        comparison->shift == SHIFT_REGRESSED ? comparison_cause(comparison, 0) : NULL;
    if (first != NULL && *first->file == '\0') {
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  a shrunk scenario for {}\n", first->check);
        terminal_append_block(out, "    ", first->shrunk);
    }
}

void comparison_append_text(GString *out, const ComparisonRecord *comparison, bool verbose,
                            const Palette *palette) {
    const char *const colours[SHIFTS] = {[SHIFT_REGRESSED] = palette->bad,
                                         [SHIFT_VACUOUS] = palette->bad,
                                         [SHIFT_FIXED] = palette->good,
                                         [SHIFT_CHANGED] = palette->warning,
                                         [SHIFT_SAME] = palette->faint};
    g_autofree char *title = comparison_title(comparison);
    g_autofree char *verdict = g_ascii_strup(shift_words[comparison->shift], -1);
    terminal_append_coloured(out, palette, colours[comparison->shift], verdict);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, " {}", title);
    g_string_append(out, palette->faint);
    g_autofree char *base = comparison_side_label(comparison, BASE);
    g_autofree char *with = comparison_side_label(comparison, WITH);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {} -> {}", base, with);
    g_string_append_printf(out, "%s\n", palette->reset);
    comparison_append_body(out, comparison, verbose, palette);
}

char *comparison_gist(const ComparisonRecord *comparison) {
    GString *gist = g_string_new(NULL);
    for (Fate fate = 0; fate < FATE_KEPT; fate++) {
        g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < comparison->causes->len; i++) {
            const ComparedCause *cause = comparison_cause(comparison, i);
            if (cause->fate != fate || !g_hash_table_add(named, (gpointer)cause->check))
                continue;
            if (g_hash_table_size(named) > 1)
                g_string_append_printf(gist, ", %s", cause->check);
            else
                g_string_append_printf(gist, "%s%s: %s", gist->len > 0 ? "; " : "",
                                       fate_words[fate], cause->check);
        }
    }
    if (gist->len == 0 && comparison->shift == SHIFT_VACUOUS)
        g_string_assign(gist, comparison->note);
    else if (gist->len == 0 && comparison->parted_at >= 0)
        g_string_printf(gist, "from %s on, %s", duration_text(comparison->parted_at).text,
                        comparison->parted[WITH]);
    else if (gist->len == 0 && comparison->shift == SHIFT_CHANGED)
        g_string_assign(gist, "rates or outcomes differ");
    return g_string_free(gist, FALSE);
}

void comparison_add_to_ci(CiReport *report, const ComparisonRecord *comparison) {
    static const CiResult results[SHIFTS] = {[SHIFT_REGRESSED] = CI_FAILED,
                                             [SHIFT_VACUOUS] = CI_FAILED,
                                             [SHIFT_FIXED] = CI_PASSED,
                                             [SHIFT_CHANGED] = CI_SKIPPED,
                                             [SHIFT_SAME] = CI_PASSED};
    g_autofree char *title = comparison_title(comparison);
    g_autofree char *gist = comparison_gist(comparison);
    const char *check =
        comparison->shift == SHIFT_REGRESSED ? comparison_cause(comparison, 0)->check : "";
    g_autofree char *message =
        g_strconcat(check, *check != '\0' ? " " : "", shift_words[comparison->shift],
                    *gist != '\0' ? ", " : "", gist, NULL);
    g_autoptr(GString) details = g_string_new(NULL);
    comparison_append_text(details, comparison, false, &no_colour);
    ci_report_add(report, (CiCase){.path = comparison->runs[WITH]->path,
                                   .line = comparison->runs[WITH]->line,
                                   .name = title,
                                   .result = results[comparison->shift],
                                   .message = message,
                                   .details = details->str});
}

static int64_t sampled_firings(const ComparisonRecord *comparison, const char *rule) {
    for (guint i = 0; i < comparison->measures->len; i++) {
        const Measure *measure = &g_array_index(comparison->measures, Measure, i);
        if (measure->type == MEASURE_RULE && g_str_equal(measure->name, rule))
            return llround(measure->sides[WITH].mean * (double)measure->samples);
    }
    return 0;
}

void comparison_add_firings(Firings *firings, const ComparisonRecord *comparison) {
    const GArray *remarks = comparison->runs[WITH]->remarks;
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        if (remark->type == REMARK_RULE)
            firings_add(firings, remark->subject,
                        remark->count + sampled_firings(comparison, remark->subject),
                        remark->message);
    }
}

guint comparisons_count(const GPtrArray *comparisons, Shift shift) {
    guint count = 0;
    for (guint i = 0; i < comparisons->len; i++)
        count += ((const ComparisonRecord *)comparisons->pdata[i])->shift == shift;
    return count;
}

GPtrArray *comparisons_that_differ(const GPtrArray *comparisons) {
    GPtrArray *differing = g_ptr_array_new();
    for (Shift shift = 0; shift < SHIFT_SAME; shift++)
        for (guint i = 0; i < comparisons->len; i++)
            if (((const ComparisonRecord *)comparisons->pdata[i])->shift == shift)
                g_ptr_array_add(differing, comparisons->pdata[i]);
    return differing;
}

void comparisons_append_totals(GString *out, const GPtrArray *comparisons) {
    for (Shift shift = 0; shift < SHIFTS; shift++)
        if (shift != SHIFT_VACUOUS || comparisons_count(comparisons, shift) > 0)
            g_string_append_printf(out, "%s%u %s", shift > 0 ? ", " : "",
                                   comparisons_count(comparisons, shift), shift_words[shift]);
}
