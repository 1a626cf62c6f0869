#include "reports/store/sweeps.h"

#include "lang/yaml/vocabulary.h"

typedef struct {
    const char *scenario, *case_name, *path, *profiles;
    const char *axes[SWEEP_MAX_AXES]; // "" for none
    uint32_t columns;                 // how many values the first has
    uint32_t seeds;
    const char *notes; // one a line
} SweepRow;

typedef struct {
    int64_t sweep; // its `seq`
    const char *values[SWEEP_MAX_AXES];
    SweepCell cell;
} PointRow;

// These two begin with their point's `seq`.
typedef struct {
    int64_t point;
    const char *check;
    uint32_t runs;
} ViolationRow;

typedef struct {
    int64_t point;
    const char *name;
    SweepSeries series;
    SampleMean estimate;
} MeasureRow;

static const Column sweep_columns[] = {
    COLUMN(SweepRow, scenario, "scenario"), COLUMN(SweepRow, case_name, "case_name"),
    COLUMN(SweepRow, path, "path"),         COLUMN(SweepRow, profiles, "profiles"),
    COLUMN(SweepRow, axes[0], "axis_1"),    COLUMN(SweepRow, axes[1], "axis_2"),
    COLUMN(SweepRow, columns, "values_1"),  COLUMN(SweepRow, seeds, "seeds"),
    COLUMN(SweepRow, notes, "notes"),
};

static const Column point_columns[] = {
    COLUMN(PointRow, sweep, "sweep"),
    COLUMN(PointRow, values[0], "value_1"),
    COLUMN(PointRow, values[1], "value_2"),
    COLUMN(PointRow, cell.failed, "failed"),
    COLUMN(PointRow, cell.failing_seed, "failing_seed"),
    COLUMN(PointRow, cell.best, "best"),
};

static const Column violation_columns[] = {
    COLUMN(ViolationRow, point, "point"),
    COLUMN(ViolationRow, check, "check_name"),
    COLUMN(ViolationRow, runs, "runs"),
};

static const Column measure_columns[] = {
    COLUMN(MeasureRow, point, "point"),
    COLUMN(MeasureRow, series.label, "label"),
    COLUMN(MeasureRow, name, "name"),
    COLUMN(MeasureRow, series.kind, "kind"),
    COLUMN(MeasureRow, series.object, "object"),
    COLUMN(MeasureRow, estimate.mean, "mean"),
    COLUMN(MeasureRow, estimate.low, "low"),
    COLUMN(MeasureRow, estimate.high, "high"),
    COLUMN(MeasureRow, estimate.min, "min"),
    COLUMN(MeasureRow, estimate.max, "max"),
    COLUMN(MeasureRow, estimate.unfinished, "unfinished"),
};

const Layout sweep_layout = INVOCATION_LAYOUT("sweeps", SweepRow, sweep_columns);
const Layout sweep_point_layout = INVOCATION_LAYOUT("sweep_points", PointRow, point_columns);
const Layout sweep_violation_layout =
    INVOCATION_LAYOUT("sweep_violations", ViolationRow, violation_columns);
const Layout sweep_measure_layout =
    INVOCATION_LAYOUT("sweep_measures", MeasureRow, measure_columns);

static bool save_points(Results *results, const SweepRecord *sweep, int64_t seq, GError **error) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(PointRow));
    g_autoptr(GArray) violations = g_array_new(FALSE, FALSE, sizeof(ViolationRow));
    g_autoptr(GArray) measures = g_array_new(FALSE, FALSE, sizeof(MeasureRow));
    int64_t first = 0;
    for (guint cell = 0; cell < sweep->cells->len; cell++) {
        const PointRow point = {
            seq,
            {sweep_value(sweep, cell, 0), sweep->axis_count > 1 ? sweep_value(sweep, cell, 1) : ""},
            *sweep_cell(sweep, cell)};
        if (cell > 0)
            g_array_append_val(points, point);
        else if (!results_append(results, &sweep_point_layout, &point, &first, error))
            return false;
        for (guint check = 0; check < sweep->checks->len; check++) {
            const ViolationRow row = {first + cell, sweep->checks->pdata[check],
                                      sweep_violations(sweep, check, cell)};
            if (row.runs > 0)
                g_array_append_val(violations, row);
        }
        for (guint i = 0; i < sweep->series->len; i++) {
            const SweepSeries *series = sweep_series(sweep, i);
            const MeasureRow row = {first + cell, measure_info[series->measure].name, *series,
                                    *sweep_estimate(sweep, cell, i)};
            g_array_append_val(measures, row);
        }
    }
    return results_append_all(results, &sweep_point_layout, points, error) &&
           results_append_all(results, &sweep_violation_layout, violations, error) &&
           results_append_all(results, &sweep_measure_layout, measures, error);
}

bool results_save_sweep(Results *results, const SweepRecord *sweep, GError **error) {
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < sweep->notes->len; i++)
        g_string_append(g_string_append(notes, i > 0 ? "\n" : ""), sweep->notes->pdata[i]);
    const SweepRow row = {sweep->scenario,
                          sweep->case_name,
                          sweep->path,
                          sweep->profiles,
                          {sweep->axes[0].name, sweep->axes[1].name},
                          sweep_width(sweep),
                          sweep->seeds,
                          notes->str};
    int64_t seq = 0;
    return results_begin(results, error) &&
           results_end(results,
                       results_append(results, &sweep_layout, &row, &seq, error) &&
                           save_points(results, sweep, seq, error),
                       error);
}

// One invocation's rows of a table, and how many of them earlier sweeps have taken.
typedef struct {
    GArray *rows;
    guint taken;
} Rows;

// The next row if it begins with a `seq` from `first` to `last`, or else NULL.
static const void *take(Rows *rows, int64_t first, int64_t last) {
    if (rows->taken == rows->rows->len)
        return NULL;
    const void *row = rows->rows->data + (size_t)rows->taken * g_array_get_element_size(rows->rows);
    const int64_t owner = *(const int64_t *)row;
    if (owner < first || owner > last)
        return NULL;
    rows->taken++;
    return row;
}

static SweepRecord *adopt_sweep(SweepRow row, int64_t seq, Rows *points) {
    SweepRecord *sweep = sweep_record_new();
    layout_copy_texts(&sweep_layout, &row, sweep->strings);
    sweep->scenario = row.scenario;
    sweep->case_name = row.case_name;
    sweep->path = row.path;
    sweep->profiles = row.profiles;
    sweep->seeds = row.seeds;
    sweep->axis_count = *row.axes[1] != '\0' ? 2 : 1;
    for (size_t axis = 0; axis < sweep->axis_count; axis++)
        sweep->axes[axis].name = row.axes[axis];
    g_auto(GStrv) notes = g_strsplit(row.notes, "\n", -1);
    for (GStrv note = notes; *note != NULL; note++)
        sweep_note(sweep, "%s", *note);
    for (const PointRow *point; row.columns > 0 && (point = take(points, seq, seq)) != NULL;) {
        const guint cell = sweep->cells->len;
        for (size_t axis = 0; axis < sweep->axis_count; axis++)
            if (axis == 0 ? cell < row.columns : cell % row.columns == 0)
                g_ptr_array_add(sweep->axes[axis].values,
                                g_string_chunk_insert(sweep->strings, point->values[axis]));
        g_array_append_val(sweep->cells, point->cell);
    }
    return sweep;
}

// `first` is the `seq` of its first point. Returns whether the sweep is whole.
static bool adopt_results(SweepRecord *sweep, int64_t first, Rows *violations, Rows *measures) {
    const int64_t last = first + sweep->cells->len - 1;
    for (const ViolationRow *row; (row = take(violations, first, last)) != NULL;)
        sweep_add_violations(sweep, (size_t)(row->point - first), row->check, row->runs);
    for (const MeasureRow *each; (each = take(measures, first, last)) != NULL;) {
        g_array_append_val(sweep->estimates, each->estimate);
        if (each->point > first)
            continue;
        MeasureRow row = *each;
        layout_copy_texts(&sweep_measure_layout, &row, sweep->strings);
        row.series.measure = (MeasureId)FIND_ROW(row.name, measure_info, MEASURE_COUNT);
        if (row.series.measure == MEASURE_COUNT)
            return false;
        g_array_append_val(sweep->series, row.series);
    }
    return sweep->cells->len > 0 && sweep->cells->len == sweep_cell_count(sweep) &&
           sweep->estimates->len == sweep->cells->len * sweep->series->len;
}

GPtrArray *results_load_sweeps(Results *results, int64_t invocation_id, GError **error) {
    // In this order, all of a sweep's rows are there even while another process writes.
    g_autoptr(GArray) rows = results_rows(results, &sweep_layout, invocation_id, error);
    g_autoptr(GArray) points =
        rows != NULL ? results_rows(results, &sweep_point_layout, invocation_id, error) : NULL;
    g_autoptr(GArray) violations =
        points != NULL ? results_rows(results, &sweep_violation_layout, invocation_id, error)
                       : NULL;
    g_autoptr(GArray) measures =
        violations != NULL ? results_rows(results, &sweep_measure_layout, invocation_id, error)
                           : NULL;
    if (measures == NULL)
        return NULL;
    Rows point_rows = {points, 0}, violation_rows = {violations, 0}, measure_rows = {measures, 0};
    g_autoptr(GPtrArray) sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_record_free);
    for (guint i = 0; i < rows->len; i++) {
        const int64_t first = point_rows.taken + 1;
        g_ptr_array_add(sweeps, adopt_sweep(g_array_index(rows, SweepRow, i), i + 1, &point_rows));
        if (!adopt_results(sweeps->pdata[i], first, &violation_rows, &measure_rows)) {
            fail_input(error, "the database is damaged: a sweep lacks some of its points");
            return NULL;
        }
    }
    return g_steal_pointer(&sweeps);
}
