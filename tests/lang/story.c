#include "tests/lang/story.h"

#include "tests/test.h"

Scenario *story_load(const char *text) {
    g_autoptr(GError) error = NULL;
    Scenario *scenario = scenario_parse(text, "story.yaml", NULL, &error);
    g_assert_no_error(error);
    return scenario;
}

RunRecord *story_run_with(const char *text, const char *policy) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Overrides) overrides = overrides_new();
    g_auto(GStrv) arguments = g_strsplit(policy, " ", -1);
    for (char **argument = arguments; *argument != NULL && error == NULL; argument++)
        overrides_add_policy(overrides, *argument, &error);
    g_autoptr(Scenario) scenario =
        error == NULL ? scenario_parse(text, "story.yaml", overrides, &error) : NULL;
    CHECK_TEXT(error != NULL ? error->message : "", "");
    if (scenario == NULL)
        return run_record_new();
    g_autoptr(Runner) runner = runner_new();
    return runner_record(runner, &(RunPlan){.c = &scenario->cases[0]}, KEEP_TRACE);
}

RunRecord *story_run(const char *text) {
    return story_run_with(text, "");
}

const char *story_error(const char *text) {
    static char message[2000];
    g_autoptr(GError) error = NULL;
    scenario_free(scenario_parse(text, "story.yaml", NULL, &error));
    g_strlcpy(message, error != NULL ? error->message : "", sizeof message);
    return message;
}

static bool is(const char *actual, const char *wanted) {
    return wanted == NULL || g_str_equal(actual, wanted);
}

const char *story_value(const RunRecord *run, const char *kind, const char *name, const char *field,
                        Time time) {
    const char *value = "";
    for (guint i = 0; i < run->changes->len; i++) {
        const RecordedChange *row = &g_array_index(run->changes, RecordedChange, i);
        if (row->time <= time && is(row->kind, kind) && is(row->name, name) &&
            is(row->field, field))
            value = row->value;
    }
    return value;
}

const char *story_final(const RunRecord *run, const char *kind, const char *name,
                        const char *field) {
    return story_value(run, kind, name, field, FOREVER);
}

Time story_when(const RunRecord *run, const char *kind, const char *name, const char *field,
                const char *value) {
    for (guint i = 0; i < run->changes->len; i++) {
        const RecordedChange *row = &g_array_index(run->changes, RecordedChange, i);
        if (is(row->kind, kind) && is(row->name, name) && is(row->field, field) &&
            is(row->value, value))
            return row->time;
    }
    return -1;
}

int story_requests(const RunRecord *run, const char *actor, const char *verb, const char *name,
                   const char *result) {
    int count = 0;
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
        count += event->type == EVENT_REQUEST && is(event->actor, actor) && is(event->verb, verb) &&
                 is(event->name, name) && is(event->result, result);
    }
    return count;
}

const RecordedViolation *story_violation(const RunRecord *run, const char *check) {
    for (guint i = 0; i < run->violations->len; i++)
        if (is(g_array_index(run->violations, RecordedViolation, i).check, check))
            return &g_array_index(run->violations, RecordedViolation, i);
    return NULL;
}

const RecordedRemark *story_remark(const RunRecord *run, RemarkType type) {
    for (guint i = 0; i < run->remarks->len; i++)
        if (g_array_index(run->remarks, RecordedRemark, i).type == type)
            return &g_array_index(run->remarks, RecordedRemark, i);
    return NULL;
}
