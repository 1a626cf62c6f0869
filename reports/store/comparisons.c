#include "reports/store/comparisons.h"

#include "reports/store/pack.h"

typedef struct {
    ComparisonRecord comparison;
    int64_t run_ids[SIDES];
} ComparisonRow;

// Each of these begins with the struct that a ComparisonRecord holds, so its columns fit both.
typedef struct {
    ComparedCause cause;
    int64_t comparison; // its `seq`
} CauseRow;

typedef struct {
    Measure measure;
    int64_t comparison;
} MeasureRow;

static const Column comparison_columns[] = {
    RUN_ID_COLUMN(ComparisonRow, run_ids[BASE], "base_run_id"),
    RUN_ID_COLUMN(ComparisonRow, run_ids[WITH], "with_run_id"),
    COLUMN(ComparisonRecord, cases, "case_names"),
    ENUM_COLUMN(ComparisonRecord, shift, "verdict", shift_words),
    COLUMN(ComparisonRecord, note, "note"),
    COLUMN(ComparisonRecord, seed, "seed"),
    COLUMN(ComparisonRecord, searched, "searched"),
    COLUMN(ComparisonRecord, parted_at, "parted_at_ms"),
    COLUMN(ComparisonRecord, parted[BASE], "base_then"),
    COLUMN(ComparisonRecord, parted[WITH], "with_then"),
    COLUMN(ComparisonRecord, culprits.names, "culprits"),
    COLUMN(ComparisonRecord, culprits.together, "together"),
};

static const Column cause_columns[] = {
    COLUMN(CauseRow, comparison, "comparison"),
    COLUMN(ComparedCause, check, "check_name"),
    COLUMN(ComparedCause, cause, "cause"),
    ENUM_COLUMN(ComparedCause, fate, "fate", fate_words),
    COLUMN(ComparedCause, plain[BASE], "base_plain"),
    COLUMN(ComparedCause, plain[WITH], "with_plain"),
    COLUMN(ComparedCause, runs[BASE], "base_runs"),
    COLUMN(ComparedCause, runs[WITH], "with_runs"),
    COLUMN(ComparedCause, message, "message"),
    COLUMN(ComparedCause, deviations, "deviations"),
    COLUMN(ComparedCause, evidence, "evidence"),
    COLUMN(ComparedCause, culprits.names, "culprits"),
    COLUMN(ComparedCause, culprits.together, "together"),
    COLUMN(ComparedCause, shrunk, "shrunk"),
    COLUMN(ComparedCause, file, "file"),
};

static const Column measure_columns[] = {
    COLUMN(MeasureRow, comparison, "comparison"),
    COLUMN(Measure, name, "name"),
    ENUM_COLUMN(Measure, type, "type", measure_type_words),
    COLUMN(Measure, samples, "samples"),
    COLUMN(Measure, sides[BASE].mean, "base_mean"),
    COLUMN(Measure, sides[BASE].low, "base_low"),
    COLUMN(Measure, sides[BASE].high, "base_high"),
    COLUMN(Measure, sides[WITH].mean, "with_mean"),
    COLUMN(Measure, sides[WITH].low, "with_low"),
    COLUMN(Measure, sides[WITH].high, "with_high"),
    COLUMN(Measure, difference.mean, "difference"),
    COLUMN(Measure, difference.low, "difference_low"),
    COLUMN(Measure, difference.high, "difference_high"),
};

const Layout comparison_layout =
    INVOCATION_LAYOUT("comparisons", ComparisonRow, comparison_columns);
const Layout compared_cause_layout = INVOCATION_LAYOUT("compared_causes", CauseRow, cause_columns);
const Layout measure_layout = INVOCATION_LAYOUT("measures", MeasureRow, measure_columns);

bool results_save_comparison(Results *results, ComparisonRecord *comparison, GError **error) {
    if (!results_begin(results, error))
        return false;
    RunRecord **runs = comparison->runs;
    bool succeeded = results_save(results, runs[BASE], error) &&
                     results_save(results, runs[WITH], error) &&
                     results_append(results, &comparison_layout,
                                    &(ComparisonRow){*comparison, {runs[BASE]->id, runs[WITH]->id}},
                                    &comparison->id, error);
    for (guint i = 0; succeeded && i < comparison->causes->len; i++) {
        CauseRow row = {*comparison_cause(comparison, i), comparison->id};
        succeeded = results_append(results, &compared_cause_layout, &row, NULL, error);
    }
    for (guint i = 0; succeeded && i < comparison->measures->len; i++) {
        MeasureRow row = {g_array_index(comparison->measures, Measure, i), comparison->id};
        succeeded = results_append(results, &measure_layout, &row, NULL, error);
    }
    return results_end(results, succeeded, error);
}

// Without its runs.
static ComparisonRecord *adopt_comparison(ComparisonRow row) {
    ComparisonRecord *comparison = comparison_new();
    layout_copy_texts(&comparison_layout, &row, comparison->strings);
    row.comparison.runs[BASE] = row.comparison.runs[WITH] = NULL;
    row.comparison.causes = comparison->causes;
    row.comparison.measures = comparison->measures;
    row.comparison.strings = comparison->strings;
    *comparison = row.comparison;
    return comparison;
}

static void adopt_cause(ComparisonRecord *comparison, CauseRow row) {
    layout_copy_texts(&compared_cause_layout, &row, comparison->strings);
    g_array_append_val(comparison->causes, row.cause);
}

static void adopt_measure(ComparisonRecord *comparison, MeasureRow row) {
    layout_copy_texts(&measure_layout, &row, comparison->strings);
    g_array_append_val(comparison->measures, row.measure);
}

GPtrArray *results_load_comparisons(Results *results, int64_t invocation_id, GError **error) {
    // In this order, every comparison's parts are there even while another process writes.
    g_autoptr(GArray) rows = results_rows(results, &comparison_layout, invocation_id, error);
    g_autoptr(GArray) causes =
        rows != NULL ? results_rows(results, &compared_cause_layout, invocation_id, error) : NULL;
    g_autoptr(GArray) measures =
        causes != NULL ? results_rows(results, &measure_layout, invocation_id, error) : NULL;
    if (measures == NULL)
        return NULL;
    g_autoptr(GPtrArray) comparisons = comparisons_new();
    for (guint i = 0, cause = 0, measure = 0; i < rows->len; i++) {
        const ComparisonRow *row = &g_array_index(rows, ComparisonRow, i);
        ComparisonRecord *comparison = adopt_comparison(*row);
        g_ptr_array_add(comparisons, comparison);
        comparison->id = i + 1;
        while (cause < causes->len &&
               g_array_index(causes, CauseRow, cause).comparison == comparison->id)
            adopt_cause(comparison, g_array_index(causes, CauseRow, cause++));
        while (measure < measures->len &&
               g_array_index(measures, MeasureRow, measure).comparison == comparison->id)
            adopt_measure(comparison, g_array_index(measures, MeasureRow, measure++));
        for (Side side = BASE; side < SIDES; side++) {
            comparison->runs[side] = results_load(results, row->run_ids[side], KEEP_CHANGES, error);
            if (comparison->runs[side] == NULL)
                return NULL;
        }
    }
    return g_steal_pointer(&comparisons);
}

void pack_comparison(GByteArray *out, const ComparisonRecord *comparison) {
    const guint counts[] = {comparison->causes->len, comparison->measures->len};
    g_byte_array_append(out, (const guint8 *)counts, sizeof counts);
    pack_row(out, &comparison_layout, &(ComparisonRow){.comparison = *comparison});
    for (guint i = 0; i < comparison->causes->len; i++)
        pack_row(out, &compared_cause_layout,
                 &(CauseRow){.cause = *comparison_cause(comparison, i)});
    for (guint i = 0; i < comparison->measures->len; i++)
        pack_row(out, &measure_layout,
                 &(MeasureRow){.measure = g_array_index(comparison->measures, Measure, i)});
    pack_record(out, comparison->runs[BASE]);
    pack_record(out, comparison->runs[WITH]);
}

ComparisonRecord *unpack_comparison(const guint8 **at) {
    guint counts[2];
    ComparisonRow row;
    unpack_bytes(at, counts, sizeof counts);
    unpack_row(at, &comparison_layout, &row);
    ComparisonRecord *comparison = adopt_comparison(row);
    for (guint i = 0; i < counts[0]; i++) {
        CauseRow cause;
        unpack_row(at, &compared_cause_layout, &cause);
        adopt_cause(comparison, cause);
    }
    for (guint i = 0; i < counts[1]; i++) {
        MeasureRow measure;
        unpack_row(at, &measure_layout, &measure);
        adopt_measure(comparison, measure);
    }
    comparison->runs[BASE] = unpack_record(at);
    comparison->runs[WITH] = unpack_record(at);
    return comparison;
}
