#include "reports/store/layout.h"

static const char *const keep_words[] = {"verdicts", "changes", "trace"};

static const Column run_columns[] = {
    COLUMN(RunRecord, scenario, "scenario"),
    COLUMN(RunRecord, case_name, "case_name"),
    COLUMN(RunRecord, passed, "passed"),
    COLUMN(RunRecord, path, "path"),
    COLUMN(RunRecord, line, "line"),
    COLUMN(RunRecord, profiles, "profiles"),
    COLUMN(RunRecord, seed, "seed"),
    COLUMN(RunRecord, version, "version"),
    COLUMN(RunRecord, duration, "duration_ms"),
    COLUMN(RunRecord, events_simulated, "events_simulated"),
    COLUMN(RunRecord, schedules, "schedules"),
    ENUM_COLUMN(RunRecord, kept, "kept", keep_words),
    COLUMN(RunRecord, description, "description"),
    COLUMN(RunRecord, schedule, "schedule"),
    COLUMN(RunRecord, policy, "policy"),
    COLUMN(RunRecord, text, "scenario_text"),
    COLUMN(RunRecord, overtime, "overtime_ms"),
    COLUMN(RunRecord, origin, "origin_ms"),
};

static const Column violation_columns[] = {
    COLUMN(RecordedViolation, check, "check_name"),
    COLUMN(RecordedViolation, time, "time_ms"),
    COLUMN(RecordedViolation, kind, "kind"),
    COLUMN(RecordedViolation, object, "object"),
    COLUMN(RecordedViolation, actor, "actor"),
    COLUMN(RecordedViolation, function, "function"),
    COLUMN(RecordedViolation, message, "message"),
    COLUMN(RecordedViolation, event, "event"),
    COLUMN(RecordedViolation, line, "line"),
    COLUMN(RecordedViolation, allowed, "allowed"),
    COLUMN(RecordedViolation, reason, "reason"),
    COLUMN(RecordedViolation, obstacle, "obstacle"),
    COLUMN(RecordedViolation, other_kind, "other_kind"),
    COLUMN(RecordedViolation, other, "other"),
    COLUMN(RecordedViolation, refusal, "refusal"),
};

static const Column measure_columns[] = {
    COLUMN(RecordedMeasure, name, "name"),
    COLUMN(RecordedMeasure, kind, "kind"),
    COLUMN(RecordedMeasure, object, "object"),
    COLUMN(RecordedMeasure, value, "value"),
};

static const Column place_columns[] = {
    COLUMN(RecordedPlace, kind, "kind"),       COLUMN(RecordedPlace, name, "name"),
    COLUMN(RecordedPlace, machine, "machine"), COLUMN(RecordedPlace, pool, "pool"),
    COLUMN(RecordedPlace, zone, "zone"),
};

static const Column remark_columns[] = {
    ENUM_COLUMN(RecordedRemark, type, "type", remark_type_words),
    COLUMN(RecordedRemark, subject, "subject"),
    COLUMN(RecordedRemark, message, "message"),
    COLUMN(RecordedRemark, line, "line"),
    COLUMN(RecordedRemark, fails, "fails"),
    COLUMN(RecordedRemark, count, "count"),
};

static const Column change_columns[] = {
    COLUMN(RecordedChange, time, "time_ms"), COLUMN(RecordedChange, kind, "kind"),
    COLUMN(RecordedChange, name, "name"),    COLUMN(RecordedChange, field, "field"),
    COLUMN(RecordedChange, value, "value"),  COLUMN(RecordedChange, actor, "actor"),
    COLUMN(RecordedChange, event, "event"),
};

static const Column event_columns[] = {
    COLUMN(RecordedEvent, time, "time_ms"),
    ENUM_COLUMN(RecordedEvent, type, "type", event_type_words),
    COLUMN(RecordedEvent, cause, "cause"),
    COLUMN(RecordedEvent, process, "process"),
    COLUMN(RecordedEvent, actor, "actor"),
    COLUMN(RecordedEvent, function, "function"),
    COLUMN(RecordedEvent, verb, "verb"),
    COLUMN(RecordedEvent, kind, "kind"),
    COLUMN(RecordedEvent, name, "name"),
    COLUMN(RecordedEvent, result, "result"),
    COLUMN(RecordedEvent, detail, "detail"),
    COLUMN(RecordedEvent, line, "line"),
    COLUMN(RecordedEvent, lasts, "lasts_ms"),
    COLUMN(RecordedEvent, node, "node"),
    COLUMN(RecordedEvent, wrote, "wrote"),
    COLUMN(RecordedEvent, unseen, "unseen"),
};

const Layout run_layout = INVOCATION_LAYOUT("runs", RunRecord, run_columns);

#define ROWS_OF_RUN(table, Type, columns, member, interned)                                        \
    &(const Layout) {                                                                              \
        table, OWNER_RUN, sizeof(Type), columns, COUNT_OF(columns), offsetof(RunRecord, member),   \
            interned                                                                               \
    }

const Layout *const layouts_of_run[] = {
    ROWS_OF_RUN("violations", RecordedViolation, violation_columns, violations, NULL),
    ROWS_OF_RUN("remarks", RecordedRemark, remark_columns, remarks, NULL),
    ROWS_OF_RUN("run_measures", RecordedMeasure, measure_columns, measures, NULL),
    ROWS_OF_RUN("places", RecordedPlace, place_columns, places, "place_rows"),
    ROWS_OF_RUN("all_changes", RecordedChange, change_columns, changes, "change_rows"),
    ROWS_OF_RUN("events", RecordedEvent, event_columns, events, "event_rows"),
    NULL,
};

static const Column bad_file_columns[] = {
    COLUMN(BadFile, path, "path"),
    COLUMN(BadFile, line, "line"),
    COLUMN(BadFile, message, "message"),
};

const Layout bad_file_layout = INVOCATION_LAYOUT("bad_files", BadFile, bad_file_columns);

static const Column word_column = COLUMN(Word, text, "text");
const Layout word_layout = {.name = "words",
                            .owner = OWNER_RUN,
                            .row_size = sizeof(Word),
                            .columns = &word_column,
                            .column_count = 1};

void layout_append_names(const Layout *layout, GString *sql) {
    for (size_t i = 0; i < layout->column_count; i++)
        g_string_append_printf(sql, ", %s", layout->columns[i].name);
}

void layout_copy_texts(const Layout *layout, void *row, GStringChunk *strings) {
    for (size_t i = 0; i < layout->column_count; i++) {
        if (layout->columns[i].type != COLUMN_TEXT)
            continue;
        const char **text = column_in(&layout->columns[i], row);
        *text = g_string_chunk_insert_const(strings, column_text(&layout->columns[i], row));
    }
}
