#include "analysis/explain/phrase.h"

#include "lang/yaml/document.h"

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
    {"vm", "exists", "false", WEIGHT_MAJOR, "deletes {}"},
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
    {NULL, "taints", "DeletionCandidateOfClusterAutoscaler", WEIGHT_MINOR, NULL},
    {NULL, "deletion-step", NULL, WEIGHT_MINOR, NULL},
    {NULL, "daemon-state", NULL, WEIGHT_MINOR, NULL},
    {NULL, "scale-down-disabled", NULL, WEIGHT_MINOR, NULL},
    {NULL, "last-applied-preserve", NULL, WEIGHT_MINOR, NULL},
    {NULL, "conditions", NULL, WEIGHT_NONE, NULL},
    {NULL, "pods", NULL, WEIGHT_MINOR, NULL},
    {"workload", "ready", NULL, WEIGHT_MINOR, NULL},
    {"workload", "replicas", NULL, WEIGHT_NONE, NULL},
    {NULL, "ready", NULL, WEIGHT_NONE, NULL},
    {NULL, "pending", NULL, WEIGHT_NONE, NULL},
    {NULL, "machines", NULL, WEIGHT_NONE, NULL},
    {NULL, "running", NULL, WEIGHT_NONE, NULL},
    {NULL, "nodes", NULL, WEIGHT_NONE, NULL},
    {NULL, "cordoned-by", NULL, WEIGHT_NONE, NULL},
    {NULL, "marked-at", NULL, WEIGHT_NONE, NULL},
};

enum { MAX_CLAUSES = 3, MAX_FIELDS = 5 };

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

static Weight change_weight(const RecordedChange *change) {
    return wording_of(change).weight;
}

// Pods have no rows of their own, so only the event tells of them.
static const char *node_bound_by(const RecordedEvent *event) {
    return *event->node != '\0' ? event->node : NULL;
}

static bool takes_a_pod(const RecordedEvent *event) {
    return event_is_write(event) && g_str_equal(event->kind, "pod") && *event->detail != '\0';
}

static Weight heaviest_change(const Trace *trace, EventId event) {
    Weight most = WEIGHT_NONE;
    FOR_EACH_CHANGE (i, trace, event)
        most = GREATER(most, change_weight(trace_change(trace, i)));
    return most;
}

Weight event_weight(const Trace *trace, EventId event) {
    const RecordedEvent *recorded = trace_event(trace, event);
    if (takes_a_pod(recorded) || (recorded->type == EVENT_WORLD && node_bound_by(recorded) != NULL))
        return WEIGHT_MAJOR;
    return heaviest_change(trace, event);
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
static void append_changes(GString *out, const Trace *trace, EventId event) {
    Weight most = heaviest_change(trace, event);
    const RecordedChange *previous = NULL;
    size_t clauses = 0;
    FOR_EACH_CHANGE (i, trace, event) {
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
    bool failed = event_failed(event);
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

static char *phrase_of_action(const Trace *trace, EventId event) {
    const RecordedEvent *recorded = trace_event(trace, event);
    const char *node = node_bound_by(recorded);
    if (node != NULL)
        return g_strdup_printf("binds pod %s to node %.*s", recorded->name, (int)strcspn(node, ","),
                               node);
    GString *out = g_string_new(NULL);
    if (!g_str_equal(recorded->kind, "pod"))
        append_changes(out, trace, event);
    if (out->len == 0)
        append_request(out, recorded);
    else if (event_failed(recorded))
        g_string_append_printf(out, ", but is told %s", recorded->result);
    return g_string_free(out, FALSE);
}

typedef struct {
    const char *action;
    const char *actor;   // NULL for the controller or process that it is aimed at
    const char *wording; // {key} is an argument, and {} the only one; NULL for the step as written
} StepWording;

static const StepWording step_wordings[] = {
    {"pause", NULL, "stalls for {for}"},
    {"lag", NULL, "for the next {for}, gets {kind} changes {by} late"},
    {"restart", NULL, "is killed"},
    {"scale-up", "autoscaler", "scales pool {pool} up by {by}"},
    {"scale-down", "autoscaler", "scales down, naming {nodes}"},
    {"scale", "user", "scales pool {pool} to {replicas}"},
    {"scale-workload", "user", "scales workload {name} to {replicas}"},
    {"rollout", "user", "starts a rollout of pool {}"},
    {"cordon", "user", "cordons node {}"},
    {"uncordon", "user", "uncordons node {}"},
    {"fail-node", "world", "silences the kubelet of {}"},
    {"recover-node", "world", "brings back the kubelet of {}"},
    {"lose-vm", "world", "loses VM {}"},
    {"join-fault", "world", "for the next {for}, lets no new VM join"},
    {"cloud-fault", "world", NULL},
    {"api-fault", "world", NULL},
    {"api-outage", "world", NULL},
    {"zone-outage", "world", NULL},
};

static StepWording step_wording_of(const RecordedEvent *event) {
    for (size_t i = 0; event->type == EVENT_STEP && i < COUNT_OF(step_wordings); i++)
        if (g_str_equal(step_wordings[i].action, event->verb))
            return step_wordings[i];
    return (StepWording){.actor = event->actor};
}

const char *actor_of_event(const RecordedEvent *event) {
    const char *actor = step_wording_of(event).actor;
    return actor != NULL ? actor : event->name;
}

static char *phrase_of_step(const RecordedEvent *event) {
    const char *wording = step_wording_of(event).wording;
    g_autoptr(Doc) step = wording != NULL ? doc_parse(event->detail, "", NULL) : NULL;
    const Doc *arguments = doc_get(step, event->verb);
    if (arguments == NULL)
        return g_strdup(event->detail);
    g_auto(GStrv) parts = g_strsplit_set(wording, "{}", -1);
    for (size_t i = 1; parts[i - 1] != NULL && parts[i] != NULL; i += 2) {
        const Doc *value = *parts[i] != '\0' ? doc_get(arguments, parts[i]) : arguments;
        if (value == NULL)
            return g_strdup(event->detail);
        value = value->type == DOC_LIST && value->count == 1 ? value->items[0] : value;
        g_free(parts[i]);
        parts[i] = value->type != DOC_TEXT
                       ? doc_to_line(value)
                       : g_strdup(*value->text == '$' ? event->name : value->text);
    }
    return g_strjoinv("", parts);
}

static char *phrase_of_deviation(const RecordedEvent *event) {
    g_autofree char *owner = g_strconcat(event->actor, "'s", NULL);
    return g_str_has_prefix(event->detail, owner)
               ? g_strconcat("its", event->detail + strlen(owner), NULL)
               : g_strdup(event->detail);
}

char *phrase_of_fields(const char *fields) {
    g_auto(GStrv) parts = g_strsplit(fields, ", ", -1);
    GString *out = g_string_new(NULL);
    for (size_t i = 0; parts[i] != NULL && i < MAX_FIELDS; i++) {
        g_string_append(out, i > 0 ? ", " : "");
        if (g_str_has_suffix(parts[i], "="))
            g_string_append_printf(out, "%snone", parts[i]);
        else
            g_string_append(out, g_str_equal(parts[i], "exists=true") ? "present" : parts[i]);
    }
    return g_string_free(out, FALSE);
}

char *phrase_of_event(const Trace *trace, EventId event) {
    const RecordedEvent *recorded = trace_event(trace, event);
    switch (recorded->type) {
    case EVENT_STEP:
        return phrase_of_step(recorded);
    case EVENT_DEVIATION:
        return phrase_of_deviation(recorded);
    case EVENT_PROCESS:
        return g_strdup("is back, with fresh caches and nothing in memory");
    case EVENT_STALE_READ:
        return g_strdup_printf("reads %s %s from a stale cache", recorded->kind, recorded->name);
    default:
        return phrase_of_action(trace, event);
    }
}
