#include "reports/store/sweeps.h"

typedef struct {
    const char *scenario, *case_name, *path, *profiles;
    const char *axes[SWEEP_MAX_AXES]; // "" for none
    uint32_t columns;                 // how many values the first has
} SweepRow;

typedef struct {
    int64_t sweep; // its `seq`
    const char *values[SWEEP_MAX_AXES];
    const char *violated; // one a line
} PointRow;

static const Column sweep_columns[] = {
    COLUMN(SweepRow, scenario, "scenario"), COLUMN(SweepRow, case_name, "case_name"),
    COLUMN(SweepRow, path, "path"),         COLUMN(SweepRow, profiles, "profiles"),
    COLUMN(SweepRow, axes[0], "axis_1"),    COLUMN(SweepRow, axes[1], "axis_2"),
    COLUMN(SweepRow, columns, "values_1"),
};

static const Column point_columns[] = {
    COLUMN(PointRow, sweep, "sweep"),
    COLUMN(PointRow, values[0], "value_1"),
    COLUMN(PointRow, values[1], "value_2"),
    COLUMN(PointRow, violated, "violated"),
};

const Layout sweep_layout = INVOCATION_LAYOUT("sweeps", SweepRow, sweep_columns);
const Layout sweep_point_layout = INVOCATION_LAYOUT("sweep_points", PointRow, point_columns);

static bool save_points(Results *results, const SweepRecord *sweep, int64_t seq, GError **error) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(PointRow));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(GString) violated = g_string_new(NULL);
    const guint columns = sweep->axes[0].values->len;
    for (guint cell = 0; cell < sweep_cell_count(sweep); cell++) {
        const guint x = cell % columns, y = cell / columns;
        g_string_truncate(violated, 0);
        for (guint check = 0; check < sweep->checks->len; check++)
            if (sweep_fails(sweep, check, x, y))
                g_string_append_printf(violated, "%s%s", violated->len > 0 ? "\n" : "",
                                       (const char *)sweep->checks->pdata[check]);
        const PointRow point = {seq,
                                {sweep->axes[0].values->pdata[x],
                                 sweep->axis_count > 1 ? sweep->axes[1].values->pdata[y] : ""},
                                g_string_chunk_insert_const(strings, violated->str)};
        g_array_append_val(points, point);
    }
    return results_append_all(results, &sweep_point_layout, points, error);
}

bool results_save_sweep(Results *results, const SweepRecord *sweep, GError **error) {
    const SweepRow row = {sweep->scenario,
                          sweep->case_name,
                          sweep->path,
                          sweep->profiles,
                          {sweep->axes[0].name, sweep->axis_count > 1 ? sweep->axes[1].name : ""},
                          sweep->axes[0].values->len};
    int64_t seq = 0;
    return results_begin(results, error) &&
           results_end(results,
                       results_append(results, &sweep_layout, &row, &seq, error) &&
                           save_points(results, sweep, seq, error),
                       error);
}

static SweepRecord *adopt_sweep(SweepRow row, const PointRow *points, guint count) {
    SweepRecord *sweep = sweep_record_new();
    layout_copy_texts(&sweep_layout, &row, sweep->strings);
    sweep->scenario = row.scenario;
    sweep->case_name = row.case_name;
    sweep->path = row.path;
    sweep->profiles = row.profiles;
    sweep->axis_count = *row.axes[1] != '\0' ? 2 : 1;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        sweep->axes[axis].name = row.axes[axis];
        for (guint i = 0; i < (axis == 0 ? row.columns : count); i += axis == 0 ? 1 : row.columns)
            g_ptr_array_add(sweep->axes[axis].values,
                            g_string_chunk_insert(sweep->strings, points[i].values[axis]));
    }
    g_array_set_size(sweep->cells, count);
    for (guint cell = 0; cell < count; cell++) {
        g_auto(GStrv) checks = g_strsplit(points[cell].violated, "\n", -1);
        for (GStrv check = checks; *check != NULL; check++)
            sweep_mark(sweep, cell, *check);
    }
    return sweep;
}

GPtrArray *results_load_sweeps(Results *results, int64_t invocation_id, GError **error) {
    // In this order, every sweep's points are there even while another process writes.
    g_autoptr(GArray) rows = results_rows(results, &sweep_layout, invocation_id, error);
    g_autoptr(GArray) points =
        rows != NULL ? results_rows(results, &sweep_point_layout, invocation_id, error) : NULL;
    if (points == NULL)
        return NULL;
    g_autoptr(GPtrArray) sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_record_free);
    for (guint i = 0, first = 0, end = 0; i < rows->len; i++, first = end) {
        const SweepRow row = g_array_index(rows, SweepRow, i);
        while (end < points->len && g_array_index(points, PointRow, end).sweep == i + 1)
            end++;
        if (end == first || row.columns == 0 || (end - first) % row.columns != 0) {
            fail_input(error, "the database is damaged: a sweep lacks some of its points");
            return NULL;
        }
        g_ptr_array_add(sweeps,
                        adopt_sweep(row, &g_array_index(points, PointRow, first), end - first));
    }
    return g_steal_pointer(&sweeps);
}
