#include "reports/html/changes.h"

#include <inttypes.h>

#include "reports/format/clock.h"
#include "reports/format/escape.h"

enum { MOST_CHANGES = 1000 };

static const RecordedChange *change_at(const RunRecord *record, guint index) {
    return &g_array_index(record->changes, RecordedChange, index);
}

// The first objects' rows say nothing of what happened, so they come last.
static void choose(bool *chosen, const RunRecord *record, const RecordedViolation *violation) {
    const guint count = record->changes->len, first = run_record_changes_until(record, 0);
    const guint pivot =
        violation != NULL ? run_record_changes_until(record, violation->time) : first;
    guint room = MOST_CHANGES;
    for (guint i = pivot; violation != NULL && i-- > 0 && room > MOST_CHANGES / 2;) {
        chosen[i] = g_str_equal(change_at(record, i)->name, violation->object) ||
                    g_strcmp0(change_at(record, i)->name, violation->other) == 0;
        room -= chosen[i];
    }
    for (guint step = 0; step < count && room > 0; step++) {
        const guint back = pivot - MIN(first, pivot);
        const guint i = step < back ? pivot - 1 - step : (pivot + step - back) % count;
        room -= !chosen[i];
        chosen[i] = true;
    }
}

void changes_append(GString *out, const RunRecord *record, int64_t id,
                    const RecordedViolation *violation) {
    const guint count = record->changes->len;
    g_autofree bool *chosen = g_new0(bool, count);
    choose(chosen, record, violation);
    g_string_append_printf(out, "<details class=changes><summary>Changes (%u)</summary>", count);
    if (count > MOST_CHANGES)
        g_string_append_printf(out,
                               "<p class=note>These are %d: %s. The database has all: <code>SELECT "
                               "* FROM all_changes WHERE run_id = %" PRId64 "</code></p>",
                               MOST_CHANGES,
                               violation != NULL
                                   ? "those of the violation's objects, and the last before it"
                                   : "the first after the start",
                               id);
    g_string_append(out, "<script type=application/json>[");
    for (guint i = 0, written = 0; i < count; i++) {
        const RecordedChange *change = change_at(record, i);
        if (chosen[i])
            ESCAPE_FILL(out, ESCAPE_JSON, "{}[\"{}\",\"{}\",\"{}\",\"{}\",\"{}\",\"{}\"]",
                        written++ > 0 ? "," : "", clock_label(record->origin, change->time).text,
                        change->kind, change->name, change->field, change->value, change->actor);
    }
    g_string_append(out, "]</script></details>\n");
}
