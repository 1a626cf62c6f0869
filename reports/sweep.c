#include "reports/sweep.h"

#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/sweep_table.h"

enum { STRIP_WIDTH = 60, MAX_WINDOWS_SHOWN = 8, MAX_VALUES_SHOWN = 8, FIRST_VALUES_SHOWN = 3 };

// One check at one value of the second axis.
typedef struct {
    const SweepRecord *record;
    guint check, y;
} Row;

static const char *value_at(const SweepRecord *record, size_t axis, guint index) {
    return record->axes[axis].values->pdata[index];
}

static bool fails_at(Row row, guint x) {
    return sweep_fails(row.record, row.check, x, row.y);
}

GArray *sweep_windows(const SweepRecord *record, guint check, guint y) {
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(SweepWindow));
    for (guint x = 0; x < sweep_width(record); x++) {
        if (!sweep_fails(record, check, x, y))
            continue;
        if (x == 0 || !sweep_fails(record, check, x - 1, y))
            g_array_append_vals(windows, &(SweepWindow){x, x}, 1);
        g_array_index(windows, SweepWindow, windows->len - 1).last = x;
    }
    return windows;
}

// `#` where every value of a column fails, and `+` where only some do.
static void append_strip(GString *out, const Palette *palette, Row row) {
    guint width = sweep_width(row.record), columns = MIN(width, STRIP_WIDTH);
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
    g_autoptr(GArray) windows = sweep_windows(row.record, row.check, row.y);
    for (guint i = 0; i < MIN(windows->len, MAX_WINDOWS_SHOWN); i++) {
        SweepWindow window = g_array_index(windows, SweepWindow, i);
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}", i > 0 ? ", " : "",
                    value_at(row.record, 0, window.first));
        if (window.last > window.first)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "..{}", value_at(row.record, 0, window.last));
    }
    if (windows->len > MAX_WINDOWS_SHOWN)
        g_string_append_printf(out, " and %u more", windows->len - MAX_WINDOWS_SHOWN);
}

static bool rows_equal(Row row, guint other_y) {
    for (guint x = 0; x < sweep_width(row.record); x++)
        if (fails_at(row, x) != sweep_fails(row.record, row.check, x, other_y))
            return false;
    return true;
}

// Neighbouring rows that are alike share a line.
static void append_rows(GString *out, const Palette *palette, Row row) {
    const SweepRecord *record = row.record;
    for (guint last = 0; row.y < sweep_height(record); row.y = ++last) {
        while (last + 1 < sweep_height(record) && rows_equal(row, last + 1))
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

// Of many values, only the first few and the last.
static void append_axis(GString *out, const char *direction, const SweepAxis *axis) {
    guint count = axis->values->len;
    guint listed = count > MAX_VALUES_SHOWN ? FIRST_VALUES_SHOWN : count;
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}: ", direction, axis->name);
    for (guint i = 0; i < listed; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}", i > 0 ? ", " : "", axis->values->pdata[i]);
    if (listed < count)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, " ... {}", axis->values->pdata[count - 1]);
    g_string_append_printf(out, " (%u value%s)\n", count, plural(count));
}

static void append_checks(GString *out, const Palette *palette, const SweepRecord *record) {
    append_axis(out, record->axis_count > 1 ? "Across, " : "", &record->axes[0]);
    if (record->axis_count > 1)
        append_axis(out, "Down, ", &record->axes[1]);
    if (record->seeds > 1)
        g_string_append_printf(out, "A value fails if one of %u seeds does.\n", record->seeds);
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

void sweep_append_text(GString *out, const Palette *palette, const SweepRecord *record) {
    g_autofree char *title =
        case_title_with_policy(record->scenario, record->case_name, record->profiles);
    terminal_append_coloured(out, palette, palette->bold, title);
    g_string_append_c(out, '\n');
    if (record->series->len > 0)
        sweep_append_table(out, palette, record);
    else
        append_checks(out, palette, record);
    for (guint i = 0; i < record->notes->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "note: {}\n", record->notes->pdata[i]);
}

static void write_json_windows(Json *json, Row row) {
    g_autoptr(GArray) windows = sweep_windows(row.record, row.check, row.y);
    for (guint i = 0; i < windows->len; i++) {
        SweepWindow window = g_array_index(windows, SweepWindow, i);
        json_open_object(json, NULL);
        json_string(json, "check", row.record->checks->pdata[row.check]);
        json_string(json, "from", value_at(row.record, 0, window.first));
        json_string(json, "to", value_at(row.record, 0, window.last));
        if (row.record->axis_count > 1)
            json_string(json, "at", value_at(row.record, 1, row.y));
        json_close_object(json);
    }
}

void sweep_write_json(Json *json, const SweepRecord *record) {
    json_open_object(json, NULL);
    case_write_json(json, record->scenario, record->case_name, record->profiles);
    json_integer(json, "runs", (int64_t)record->cells->len * record->seeds);
    json_integer(json, "seeds", record->seeds);
    json_open_array(json, "axes");
    for (size_t i = 0; i < record->axis_count; i++) {
        json_open_object(json, NULL);
        json_string(json, "path", record->axes[i].name);
        json_strings(json, "values", record->axes[i].values);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "windows");
    for (guint check = 0; check < record->checks->len; check++)
        for (guint y = 0; y < sweep_height(record); y++)
            write_json_windows(json, (Row){record, check, y});
    json_close_array(json);
    sweep_write_points(json, record);
    json_strings(json, "notes", record->notes);
    json_close_object(json);
}
