#include "analysis/sweep/record.h"

SweepRecord *sweep_record_new(void) {
    SweepRecord *record = g_new(SweepRecord, 1);
    *record =
        (SweepRecord){.path = "",
                      .scenario = "",
                      .case_name = "",
                      .profiles = "",
                      .seeds = 1,
                      .cells = g_array_new(FALSE, TRUE, sizeof(SweepCell)),
                      .checks = g_ptr_array_new(),
                      .violations = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                      .series = g_array_new(FALSE, FALSE, sizeof(SweepSeries)),
                      .estimates = g_array_new(FALSE, FALSE, sizeof(SampleMean)),
                      .notes = g_ptr_array_new_with_free_func(g_free),
                      .strings = g_string_chunk_new(4096)};
    for (size_t i = 0; i < SWEEP_MAX_AXES; i++)
        record->axes[i] = (SweepAxis){"", g_ptr_array_new()};
    return record;
}

void sweep_record_free(SweepRecord *record) {
    for (size_t i = 0; i < SWEEP_MAX_AXES; i++)
        g_ptr_array_unref(record->axes[i].values);
    g_array_unref(record->cells);
    g_ptr_array_unref(record->checks);
    g_ptr_array_unref(record->violations);
    g_array_unref(record->series);
    g_array_unref(record->estimates);
    g_ptr_array_unref(record->notes);
    g_string_chunk_free(record->strings);
    g_free(record);
}

size_t sweep_cell_count(const SweepRecord *record) {
    return (size_t)sweep_width(record) * sweep_height(record);
}

char *sweep_setting(const SweepRecord *record, size_t cell) {
    GString *setting = g_string_new(NULL);
    for (size_t axis = 0; axis < record->axis_count; axis++)
        g_string_append_printf(setting, "%s%s=%s", axis > 0 ? " " : "", record->axes[axis].name,
                               sweep_value(record, cell, axis));
    return g_string_free(setting, FALSE);
}

void sweep_add_violations(SweepRecord *record, size_t cell, const char *check, uint32_t runs) {
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(record->checks, check, g_str_equal, &index)) {
        index = record->checks->len;
        g_ptr_array_add(record->checks, g_string_chunk_insert(record->strings, check));
        g_ptr_array_add(
            record->violations,
            g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), record->cells->len));
    }
    g_array_index((GArray *)record->violations->pdata[index], uint32_t, cell) += runs;
}

void sweep_note(SweepRecord *record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(record->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool sweep_is_sound(const SweepRecord *record, size_t cell) {
    for (guint series = 0; series < record->series->len; series++)
        if (sweep_estimate(record, cell, series)->unfinished > 0)
            return false;
    return sweep_cell(record, cell)->failed == 0;
}

// Of two cells, by the first mean in which they differ.
static gint compare_means(gconstpointer a, gconstpointer b, gpointer data) {
    const SweepRecord *record = data;
    for (guint series = 0; series < record->series->len; series++) {
        const double first = sweep_estimate(record, *(const guint *)a, series)->mean;
        const double second = sweep_estimate(record, *(const guint *)b, series)->mean;
        if (first != second)
            return first < second ? -1 : 1;
    }
    return 0;
}

static bool is_nowhere_higher(const SweepRecord *record, guint cell, guint other) {
    for (guint series = 0; series < record->series->len; series++)
        if (sweep_estimate(record, cell, series)->mean >
            sweep_estimate(record, other, series)->mean)
            return false;
    return true;
}

// In sorted order only an earlier cell can beat a later one, and then one of the best does too.
void sweep_mark_best(SweepRecord *record) {
    g_autoptr(GArray) sound = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) front = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint cell = 0; record->series->len > 1 && cell < record->cells->len; cell++)
        if (sweep_is_sound(record, cell))
            g_array_append_val(sound, cell);
    g_array_sort_with_data(sound, compare_means, record);
    for (guint i = 0; i < sound->len; i++) {
        const guint *cell = &g_array_index(sound, guint, i);
        bool *best = &sweep_cell(record, *cell)->best;
        if (i > 0 && compare_means(cell - 1, cell, record) == 0) {
            *best = sweep_cell(record, cell[-1])->best;
            continue;
        }
        *best = true;
        for (guint j = front->len; *best && j-- > 0;)
            *best = !is_nowhere_higher(record, g_array_index(front, guint, j), *cell);
        if (*best)
            g_array_append_vals(front, cell, 1);
    }
}

void sweep_truncate(SweepRecord *record, size_t count) {
    const guint width = (guint)MIN(count, sweep_width(record));
    g_ptr_array_set_size(record->axes[0].values, (gint)width);
    if (record->axis_count > 1)
        g_ptr_array_set_size(record->axes[1].values, width > 0 ? (gint)(count / width) : 0);
    const guint kept = (guint)sweep_cell_count(record);
    g_array_set_size(record->cells, kept);
    g_array_set_size(record->estimates, kept * record->series->len);
    for (guint check = record->checks->len; check-- > 0;) {
        guint cell = 0;
        while (cell < kept && sweep_violations(record, check, cell) == 0)
            cell++;
        if (cell == kept) {
            g_ptr_array_remove_index(record->checks, check);
            g_ptr_array_remove_index(record->violations, check);
        }
    }
}
