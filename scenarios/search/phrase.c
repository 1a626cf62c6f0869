#include "scenarios/search/phrase.h"

typedef struct {
    const char *kind; // NULL for any
    const char *field;
    const char *value; // NULL for any
    Weight weight;
    const char *wording; // {} is the object; NULL to spell out the field and its values
} Wording;

// The first row that fits counts. A change without a row is major, and is spelled out.
static const Wording wordings[] = {
    {"node", "exists", "true", WEIGHT_MAJOR, "registers {}"},
    {NULL, "exists", "true", WEIGHT_MAJOR, "creates {}"},
    {NULL, "exists", "false", WEIGHT_MAJOR, "removes {}"},
    {NULL, "deleting", "true", WEIGHT_MAJOR, "deletes {}"},
    {NULL, "unschedulable", "true", WEIGHT_MAJOR, "cordons {}"},
    {NULL, "unschedulable", "false", WEIGHT_MAJOR, "uncordons {}"},
    {NULL, "preserved", "true", WEIGHT_MAJOR, "sets the preservation expiry of {}"},
    {NULL, "preserved", "false", WEIGHT_MAJOR, "clears the preservation expiry of {}"},
    {NULL, "rebooting", "true", WEIGHT_MAJOR, "reboots {}"},
    {NULL, "rebooting", "false", WEIGHT_MINOR, "has rebooted {}"},
    {NULL, "drain-requested", "drain", WEIGHT_MAJOR, "asks for a drain of {}"},
    {NULL, "drain-applied", "drain", WEIGHT_MAJOR, "reports {} as drained"},
    {"node", "ready", "true", WEIGHT_MAJOR, "marks {} Ready"},
    {"node", "ready", "false", WEIGHT_MAJOR, "marks {} not Ready"},
    {NULL, "phase", "Terminating", WEIGHT_MINOR, NULL},
    {NULL, "deletion-step", NULL, WEIGHT_MINOR, NULL},
    {NULL, "daemon-state", NULL, WEIGHT_MINOR, NULL},
    {NULL, "scale-down-disabled", NULL, WEIGHT_MINOR, NULL},
    {NULL, "last-applied-preserve", NULL, WEIGHT_MINOR, NULL},
    {NULL, "conditions", NULL, WEIGHT_MINOR, NULL},
    {NULL, "pods", NULL, WEIGHT_MINOR, NULL},
    {"workload", "ready", NULL, WEIGHT_MINOR, NULL},
    {NULL, "ready", NULL, WEIGHT_NONE, NULL},
    {NULL, "pending", NULL, WEIGHT_NONE, NULL},
    {NULL, "machines", NULL, WEIGHT_NONE, NULL},
    {NULL, "running", NULL, WEIGHT_NONE, NULL},
    {NULL, "nodes", NULL, WEIGHT_NONE, NULL},
    {NULL, "cordoned-by", NULL, WEIGHT_NONE, NULL},
    {NULL, "marked-at", NULL, WEIGHT_NONE, NULL},
};

enum { MAX_CLAUSES = 3 };

static bool fits(const char *pattern, const char *text) {
    return pattern == NULL || g_str_equal(pattern, text);
}

static Wording wording_of(const RecordedChange *change) {
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (fits(wordings[i].field, change->field) && fits(wordings[i].kind, change->kind) &&
            fits(wordings[i].value, change->value))
            return wordings[i];
    return (Wording){.weight = WEIGHT_MAJOR};
}

Weight change_weight(const RecordedChange *change) {
    return wording_of(change).weight;
}

static bool same_object(const RecordedChange *a, const RecordedChange *b) {
    return a != NULL && g_str_equal(a->kind, b->kind) && g_str_equal(a->name, b->name);
}

static const char *shown(const char *value) {
    return *value != '\0' ? value : "none";
}

static void append_clause(GString *out, const Trace *trace, guint index,
                          const RecordedChange *previous) {
    const RecordedChange *change = trace_change(trace, index);
    const char *wording = wording_of(change).wording;
    g_autofree char *object = g_strdup_printf(
        "%s %s", g_str_equal(change->kind, "vm") ? "VM" : change->kind, change->name);
    if (wording != NULL) {
        const char *gap = strstr(wording, "{}");
        g_string_append_printf(out, "%s%.*s%s%s", previous != NULL ? "; " : "",
                               (int)(gap - wording), wording, object, gap + 2);
        return;
    }
    if (same_object(previous, change) && wording_of(previous).wording == NULL)
        g_string_append(out, ", ");
    else
        g_string_append_printf(out, "%ssets %s: ", previous != NULL ? "; " : "", object);
    const char *old = trace_old_value(trace, index);
    g_string_append_printf(out, "%s ", change->field);
    if (old != NULL && *old != '\0')
        g_string_append_printf(out, "%s -> ", old);
    g_string_append(out, shown(change->value));
}

// Of a new object, only the size is worth telling.
static void append_changes(GString *out, const Trace *trace, Cause event) {
    Weight most = WEIGHT_NONE;
    FOR_EACH_CHANGE(i, trace, event)
    most = GREATER(most, change_weight(trace_change(trace, i)));
    const RecordedChange *previous = NULL;
    size_t clauses = 0;
    FOR_EACH_CHANGE(i, trace, event) {
        const RecordedChange *change = trace_change(trace, i);
        if (same_object(previous, change) && g_str_equal(previous->field, "exists")) {
            if (g_str_equal(change->field, "replicas"))
                g_string_append_printf(out, " with replicas %s", change->value);
        } else if (change_weight(change) == most && clauses++ < MAX_CLAUSES) {
            append_clause(out, trace, i, previous);
            previous = change;
        }
    }
    if (clauses > MAX_CLAUSES)
        g_string_append_printf(out, "; and %zu more", clauses - MAX_CLAUSES);
}

static void append_request(GString *out, const RecordedEvent *event) {
    bool failed = *event->result != '\0' && !g_str_equal(event->result, "OK");
    const char *verb =
        g_str_has_prefix(event->verb, "cloud-") ? event->verb + strlen("cloud-") : event->verb;
    bool of_status = g_str_equal(verb, "update-status");
    verb = of_status ? "update" : g_str_equal(verb, "status") ? "get" : verb;
    g_string_append_printf(out,
                           failed                       ? "fails to %s"
                           : g_str_equal(verb, "patch") ? "%ses"
                                                        : "%ss",
                           verb);
    g_string_append_printf(out, "%s %s %s", of_status ? " the status of" : "",
                           g_str_equal(event->kind, "vm") ? "VM" : event->kind, event->name);
    if (failed)
        g_string_append_printf(out, " (%s)", event->result);
}

static char *phrase_of_action(const Trace *trace, Cause event) {
    GString *out = g_string_new(NULL);
    const RecordedEvent *recorded = trace_event(trace, event);
    if (!g_str_equal(recorded->verb, "evict"))
        append_changes(out, trace, event);
    if (out->len == 0)
        append_request(out, recorded);
    else if (recorded->type == EVENT_REQUEST && !g_str_equal(recorded->result, "OK"))
        g_string_append_printf(out, ", but is told %s", recorded->result);
    return g_string_free(out, FALSE);
}

char *phrase_of_event(const Trace *trace, Cause event) {
    const RecordedEvent *recorded = trace_event(trace, event);
    switch (recorded->type) {
    case EVENT_STEP:
    case EVENT_DEVIATION:
        return g_strdup(recorded->detail);
    case EVENT_PROCESS:
        return g_strdup("is back, with fresh caches and nothing in memory");
    case EVENT_STALE_READ:
        return g_strdup_printf("reads %s %s from a stale cache", recorded->kind, recorded->name);
    default:
        return phrase_of_action(trace, event);
    }
}
