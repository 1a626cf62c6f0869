#include "reports/sweep_table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reports/format/clock.h"
#include "reports/format/escape.h"

// Further series go into further tables.
enum { SERIES_A_TABLE = 4, COLUMN_GAP = 2 };

// Readers expect the first axis to run slowest.
static size_t cell_of_row(const SweepRecord *record, size_t row) {
    const guint height = sweep_height(record);
    return row % height * sweep_width(record) + row / height;
}

static int decimals_of(const SweepRecord *record, guint series) {
    for (guint cell = 0; cell < record->cells->len; cell++) {
        const SampleMean *estimate = sweep_estimate(record, cell, series);
        if (estimate->unfinished == 0 && estimate->high != round(estimate->mean))
            return measure_info[sweep_series(record, series)->measure].unit == HOUR ? 2 : 1;
    }
    return 0;
}

static void append_amount(GString *out, const SweepSeries *series, double value, int decimals) {
    const double grain = value < 1 ? 1 : SECOND;
    if (series_is_time(series))
        g_string_append(out, time_label((Time)(round(value * SECOND / grain) * grain)).text);
    else
        g_string_append_printf(out, "%.*f", decimals, value);
}

static char *estimate_text(const SweepRecord *record, size_t cell, guint series, int decimals) {
    const SampleMean *estimate = sweep_estimate(record, cell, series);
    if (estimate->unfinished == record->seeds)
        return g_strdup("never finished");
    if (estimate->unfinished > 0)
        return g_strdup_printf("%u of %u never finished", estimate->unfinished, record->seeds);
    GString *text = g_string_new(NULL);
    append_amount(text, sweep_series(record, series), estimate->mean, decimals);
    if (estimate->high > estimate->mean)
        append_amount(g_string_append(text, " ±"), sweep_series(record, series),
                      estimate->high - estimate->mean, decimals);
    return g_string_free(text, FALSE);
}

static void append_verdict(GString *out, const Palette *palette, const SweepRecord *record,
                           size_t cell) {
    const SweepCell *own = sweep_cell(record, cell);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint check = 0; check < record->checks->len; check++) {
        const uint32_t runs = sweep_violations(record, check, cell);
        if (runs == 0)
            continue;
        g_string_append(text, text->len > 0     ? ", "
                              : own->failed > 0 ? "FAILS "
                                                : "violates as expected: ");
        g_string_append(text, record->checks->pdata[check]);
        if (record->seeds > 1)
            g_string_append_printf(text, " in %u of %u", runs, record->seeds);
    }
    if (own->failed > 0 && record->seeds > 1)
        g_string_append_printf(text, " (--seed %" PRIu64 ")", own->failing_seed);
    if (text->len > 0)
        terminal_append_coloured(out, palette, own->failed > 0 ? palette->bad : palette->warning,
                                 text->str);
}

// A column is its heading and a text for each row, all of one width.
static void pad(GPtrArray *column) {
    glong width = 0;
    for (guint i = 0; i < column->len; i++)
        width = MAX(width, g_utf8_strlen(column->pdata[i], -1));
    for (guint i = 0; i < column->len; i++) {
        g_autofree char *text = column->pdata[i];
        column->pdata[i] =
            g_strdup_printf("%s%*s", text, (int)(width + COLUMN_GAP - g_utf8_strlen(text, -1)), "");
    }
}

static GPtrArray *add_column(GPtrArray *columns, const char *heading) {
    GPtrArray *column = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(column, escape_text(ESCAPE_TERMINAL, heading));
    g_ptr_array_add(columns, column);
    return column;
}

static GPtrArray *make_columns(const SweepRecord *record, guint first_series) {
    GPtrArray *columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t axis = 0; axis < record->axis_count; axis++) {
        GPtrArray *column = add_column(columns, record->axes[axis].name);
        for (guint row = 0; row < record->cells->len; row++)
            g_ptr_array_add(
                column,
                escape_text(ESCAPE_TERMINAL, sweep_value(record, cell_of_row(record, row), axis)));
        pad(column);
    }
    for (guint i = first_series; i < MIN(first_series + SERIES_A_TABLE, record->series->len); i++) {
        GPtrArray *column = add_column(columns, sweep_series(record, i)->label);
        const int decimals = decimals_of(record, i);
        for (guint row = 0; row < record->cells->len; row++)
            g_ptr_array_add(column, estimate_text(record, cell_of_row(record, row), i, decimals));
        pad(column);
    }
    return columns;
}

static void append_one_table(GString *out, const Palette *palette, const SweepRecord *record,
                             guint first_series) {
    g_autoptr(GPtrArray) columns = make_columns(record, first_series);
    for (guint line = 0; line <= record->cells->len; line++) {
        const size_t cell = line > 0 ? cell_of_row(record, line - 1) : 0;
        g_string_append(out, line == 0 ? "\n  " : sweep_cell(record, cell)->best ? "* " : "  ");
        for (guint i = 0; i < columns->len; i++)
            g_string_append(out, ((GPtrArray *)columns->pdata[i])->pdata[line]);
        if (line > 0)
            append_verdict(out, palette, record, cell);
        while (out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

void sweep_append_table(GString *out, const Palette *palette, const SweepRecord *record) {
    if (record->seeds > 1)
        g_string_append_printf(out, "Means of %u seeds, ± their 95%% confidence interval\n",
                               record->seeds);
    for (guint first = 0; first < record->series->len; first += SERIES_A_TABLE)
        append_one_table(out, palette, record, first);
    guint sound = 0;
    for (guint cell = 0; cell < record->cells->len; cell++)
        sound += sweep_is_sound(record, cell);
    g_string_append_c(out, '\n');
    if (sound == 0)
        g_string_append(out, "At no setting did every run pass and finish.\n");
    else if (record->series->len > 1)
        g_string_append_printf(out, "* No other setting%s beats it on %s.\n",
                               sound < record->cells->len ? " that passes and finishes" : "",
                               record->series->len == 2 ? "both measures" : "all measures");
    if (record->checks->len == 0)
        g_string_append(out, "Every check holds at every value.\n");
}

// A SampleMean's numbers, for JSON and CSV.
static const struct {
    const char *name;
    size_t offset;
} figures[] = {{"mean", offsetof(SampleMean, mean)},
               {"low", offsetof(SampleMean, low)},
               {"high", offsetof(SampleMean, high)},
               {"min", offsetof(SampleMean, min)},
               {"max", offsetof(SampleMean, max)}};

static double figure_of(const SampleMean *estimate, size_t figure) {
    return G_STRUCT_MEMBER(double, estimate, figures[figure].offset);
}

static void write_point(Json *json, const SweepRecord *record, size_t cell) {
    const SweepCell *own = sweep_cell(record, cell);
    json_open_object(json, NULL);
    json_open_array(json, "values");
    for (size_t axis = 0; axis < record->axis_count; axis++)
        json_string(json, NULL, sweep_value(record, cell, axis));
    json_close_array(json);
    json_integer(json, "failed", own->failed);
    if (own->failed > 0)
        json_integer(json, "failing_seed", (int64_t)own->failing_seed);
    json_open_object(json, "violated");
    for (guint check = 0; check < record->checks->len; check++)
        if (sweep_violations(record, check, cell) > 0)
            json_integer(json, record->checks->pdata[check], sweep_violations(record, check, cell));
    json_close_object(json);
    if (record->series->len > 1)
        json_boolean(json, "best", own->best);
    json_open_object(json, "measures");
    for (guint series = 0; series < record->series->len; series++) {
        const SampleMean *estimate = sweep_estimate(record, cell, series);
        json_open_object(json, sweep_series(record, series)->label);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            json_number(json, figures[i].name, figure_of(estimate, i));
        json_integer(json, "unfinished", estimate->unfinished);
        json_close_object(json);
    }
    json_close_object(json);
    json_close_object(json);
}

void sweep_write_points(Json *json, const SweepRecord *record) {
    json_open_array(json, "points");
    for (guint row = 0; row < record->cells->len; row++)
        write_point(json, record, cell_of_row(record, row));
    json_close_array(json);
}

// With the comma after it. A spreadsheet must not take the text for a formula.
static void append_field(GString *out, const char *text) {
    g_autoptr(GString) field = g_string_new(text);
    if (strspn(text, "=+-@\t\r") > 0)
        g_string_prepend_c(field, '\'');
    const char *quote = strpbrk(text, ",\"\r\n") != NULL ? "\"" : "";
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(out, "%s%s%s,", quote, field->str, quote);
}

static void end_row(GString *out) {
    out->str[out->len - 1] = '\n';
}

// The labels of all records' series, since cases may differ in their pools.
static GPtrArray *labels_of(const GPtrArray *records) {
    GPtrArray *labels = g_ptr_array_new();
    for (guint i = 0; i < records->len; i++) {
        const SweepRecord *record = records->pdata[i];
        for (guint series = 0; series < record->series->len; series++) {
            const char *label = sweep_series(record, series)->label;
            if (!g_ptr_array_find_with_equal_func(labels, label, g_str_equal, NULL))
                g_ptr_array_add(labels, (char *)label);
        }
    }
    return labels;
}

static void append_csv_estimate(GString *out, const SweepRecord *record, size_t cell,
                                const char *label) {
    guint series = 0;
    while (series < record->series->len && !g_str_equal(sweep_series(record, series)->label, label))
        series++;
    const SampleMean *estimate =
        series < record->series->len ? sweep_estimate(record, cell, series) : NULL;
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
        if (estimate != NULL && !isnan(figure_of(estimate, i)))
            g_ascii_formatd(text, sizeof text, "%.12g", figure_of(estimate, i));
        append_field(out, text);
    }
    if (estimate != NULL)
        g_string_append_printf(out, "%u", estimate->unfinished);
    g_string_append_c(out, ',');
}

static void append_csv_row(GString *out, const SweepRecord *record, size_t cell,
                           const GPtrArray *labels) {
    append_field(out, record->case_name);
    for (size_t axis = 0; axis < record->axis_count; axis++)
        append_field(out, sweep_value(record, cell, axis));
    g_string_append_printf(out, "%u,%u,", record->seeds, sweep_cell(record, cell)->failed);
    g_autoptr(GString) violated = g_string_new(NULL);
    for (guint check = 0; check < record->checks->len; check++)
        if (sweep_violations(record, check, cell) > 0)
            g_string_append(g_string_append(violated, violated->len > 0 ? "; " : ""),
                            record->checks->pdata[check]);
    append_field(out, violated->str);
    append_field(out, record->series->len < 2          ? ""
                      : sweep_cell(record, cell)->best ? "true"
                                                       : "false");
    for (guint i = 0; i < labels->len; i++)
        append_csv_estimate(out, record, cell, labels->pdata[i]);
    end_row(out);
}

void sweeps_append_csv(GString *out, const GPtrArray *records) {
    if (records->len == 0)
        return;
    g_autoptr(GPtrArray) labels = labels_of(records);
    const SweepRecord *first = records->pdata[0];
    g_string_append(out, "case,");
    for (size_t axis = 0; axis < first->axis_count; axis++)
        append_field(out, first->axes[axis].name);
    g_string_append(out, "runs,failed,violated,best,");
    for (guint i = 0; i < labels->len; i++) {
        for (size_t figure = 0; figure <= COUNT_OF(figures); figure++) {
            g_autofree char *heading =
                g_strconcat(labels->pdata[i], "_",
                            figure < COUNT_OF(figures) ? figures[figure].name : "unfinished", NULL);
            append_field(out, heading);
        }
    }
    end_row(out);
    for (guint i = 0; i < records->len; i++) {
        const SweepRecord *record = records->pdata[i];
        for (guint row = 0; row < record->cells->len; row++)
            append_csv_row(out, record, cell_of_row(record, row), labels);
    }
}
