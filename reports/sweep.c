#include "reports/sweep.h"

#include "reports/explain.h"
#include "reports/format/escape.h"

enum { STRIP_WIDTH = 60, MAX_WINDOWS_SHOWN = 8 };

// Values of the first axis, both included.
typedef struct {
    guint first, last;
} Span;

// One check at one value of the second axis.
typedef struct {
    const SweepRecord *record;
    guint check, y;
} Row;

static const char *value_at(const SweepRecord *record, size_t axis, guint index) {
    return record->axes[axis].values->pdata[index];
}

static guint width_of(const SweepRecord *record) {
    return record->axes[0].values->len;
}

static guint height_of(const SweepRecord *record) {
    return record->axis_count > 1 ? record->axes[1].values->len : 1;
}

static bool fails_at(Row row, guint x) {
    return sweep_fails(row.record, row.check, x, row.y);
}

static GArray *windows_of(Row row) {
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Span));
    for (guint x = 0; x < width_of(row.record); x++) {
        if (!fails_at(row, x))
            continue;
        if (x == 0 || !fails_at(row, x - 1))
            g_array_append_vals(windows, &(Span){x, x}, 1);
        g_array_index(windows, Span, windows->len - 1).last = x;
    }
    return windows;
}

// `#` where every value of a column fails, and `+` where only some do.
static void append_strip(GString *out, const Palette *palette, Row row) {
    guint width = width_of(row.record), columns = MIN(width, STRIP_WIDTH);
    for (guint column = 0; column < columns; column++) {
        guint first = column * width / columns, end = (column + 1) * width / columns, failing = 0;
        for (guint x = first; x < end; x++)
            failing += fails_at(row, x);
        if (failing == 0)
            g_string_append_c(out, '.');
        else
            g_string_append_printf(out, "%s%c%s", palette->bad, failing == end - first ? '#' : '+',
                                   palette->reset);
    }
}

static void append_windows(GString *out, Row row) {
    g_autoptr(GArray) windows = windows_of(row);
    for (guint i = 0; i < MIN(windows->len, MAX_WINDOWS_SHOWN); i++) {
        Span window = g_array_index(windows, Span, i);
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}", i > 0 ? ", " : "",
                    value_at(row.record, 0, window.first));
        if (window.last > window.first)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "..{}", value_at(row.record, 0, window.last));
    }
    if (windows->len > MAX_WINDOWS_SHOWN)
        g_string_append_printf(out, " and %u more", windows->len - MAX_WINDOWS_SHOWN);
}

static bool rows_equal(Row row, guint other_y) {
    for (guint x = 0; x < width_of(row.record); x++)
        if (fails_at(row, x) != sweep_fails(row.record, row.check, x, other_y))
            return false;
    return true;
}

// Neighbouring rows that are alike share a line.
static void append_rows(GString *out, const Palette *palette, Row row) {
    const SweepRecord *record = row.record;
    for (guint last = 0; row.y < height_of(record); row.y = ++last) {
        while (last + 1 < height_of(record) && rows_equal(row, last + 1))
            last++;
        g_string_append(out, "  ");
        append_strip(out, palette, row);
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}", value_at(record, 1, row.y));
        if (last > row.y)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "..{}", value_at(record, 1, last));
        size_t length = g_string_append(out, ": ")->len;
        append_windows(out, row);
        g_string_append(out, out->len == length ? "holds\n" : "\n");
    }
}

void sweep_write_text(GString *out, const Palette *palette, const SweepRecord *record) {
    g_autofree char *title = case_title(record->scenario, record->case_name, record->profiles);
    g_string_append(out, palette->bold);
    escape_append(out, ESCAPE_TERMINAL, title);
    g_string_append_printf(out, "%s\n", palette->reset);
    for (size_t i = 0; i < record->axis_count; i++) {
        guint count = record->axes[i].values->len;
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}: ",
                    record->axis_count == 1 ? ""
                    : i == 0                ? "Across, "
                                            : "Down, ",
                    record->axes[i].name);
        for (guint j = 0; j < count; j++)
            if (j < 3 || j == count - 1 || count <= MAX_WINDOWS_SHOWN)
                ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}",
                            j == 0                               ? ""
                            : j > 2 && count > MAX_WINDOWS_SHOWN ? " ... "
                                                                 : ", ",
                            value_at(record, i, j));
        g_string_append_printf(out, " (%u value%s)\n", count, count == 1 ? "" : "s");
    }
    for (guint check = 0; check < record->checks->len; check++) {
        Row row = {record, check, 0};
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "\n{} fails at", record->checks->pdata[check]);
        if (record->axis_count > 1) {
            append_rows(g_string_append(out, ":\n"), palette, row);
            continue;
        }
        append_windows(g_string_append_c(out, ' '), row);
        append_strip(g_string_append(out, "\n  "), palette, row);
        g_string_append_c(out, '\n');
    }
    if (record->checks->len == 0)
        g_string_append(out, "\nEvery check holds at every value.\n");
}

static void write_json_windows(Json *json, Row row) {
    g_autoptr(GArray) windows = windows_of(row);
    for (guint i = 0; i < windows->len; i++) {
        json_open_object(json, NULL);
        json_string(json, "check", row.record->checks->pdata[row.check]);
        json_string(json, "from", value_at(row.record, 0, g_array_index(windows, Span, i).first));
        json_string(json, "to", value_at(row.record, 0, g_array_index(windows, Span, i).last));
        if (row.record->axis_count > 1)
            json_string(json, "at", value_at(row.record, 1, row.y));
        json_close_object(json);
    }
}

void sweep_write_json(Json *json, const SweepRecord *record) {
    json_open_object(json, NULL);
    json_string(json, "scenario", record->scenario);
    json_string(json, "case", record->case_name);
    json_string(json, "policy", record->profiles);
    json_integer(json, "runs", record->cells->len);
    json_open_array(json, "axes");
    for (size_t i = 0; i < record->axis_count; i++) {
        json_open_object(json, NULL);
        json_string(json, "path", record->axes[i].name);
        json_open_array(json, "values");
        for (guint j = 0; j < record->axes[i].values->len; j++)
            json_string(json, NULL, value_at(record, i, j));
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "windows");
    for (guint check = 0; check < record->checks->len; check++)
        for (guint y = 0; y < height_of(record); y++)
            write_json_windows(json, (Row){record, check, y});
    json_close_array(json);
    json_close_object(json);
}
