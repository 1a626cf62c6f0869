#include "reports/phrase.h"

#include "lang/yaml/document.h"
#include "reports/format/clock.h"

typedef struct {
    const char *kind; // NULL for any
    const char *field, *value;
    const char *wording; // {} is the object
} Wording;

// The first row that fits counts. A change without a row is spelled out.
static const Wording wordings[] = {
    {"node", "exists", "true", "registers {}"},
    {NULL, "exists", "true", "creates {}"},
    {"vm", "exists", "false", "deletes {}"},
    {NULL, "exists", "false", "removes {}"},
    {NULL, "deleting", "true", "deletes {}"},
    {NULL, "unschedulable", "true", "cordons {}"},
    {NULL, "unschedulable", "false", "uncordons {}"},
    {NULL, "preserved", "true", "sets the preservation expiry of {}"},
    {NULL, "preserved", "false", "clears the preservation expiry of {}"},
    {NULL, "rebooting", "true", "reboots {}"},
    {NULL, "rebooting", "false", "has rebooted {}"},
    {NULL, "drain-requested", "drain", "asks for a drain of {}"},
    {NULL, "drain-applied", "drain", "reports {} as drained"},
    {"node", "ready", "true", "marks {} Ready"},
    {"node", "ready", "false", "marks {} not Ready"},
};

enum { MAX_CLAUSES = 3 };

static const char *wording_of(const RecordedChange *change) {
    for (const Wording *row = wordings; row < wordings + COUNT_OF(wordings); row++)
        if (g_str_equal(row->field, change->field) && g_str_equal(row->value, change->value) &&
            (row->kind == NULL || g_str_equal(row->kind, change->kind)))
            return row->wording;
    return NULL;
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
    const char *wording = wording_of(change);
    g_autofree char *object = g_strdup_printf(
        "%s %s", g_str_equal(change->kind, "vm") ? "VM" : change->kind, change->name);
    if (wording != NULL) {
        const char *gap = strstr(wording, "{}");
        g_string_append_printf(out, "%s%.*s%s%s", previous != NULL ? "; " : "",
                               (int)(gap - wording), wording, object, gap + 2);
        return;
    }
    if (same_object(previous, change) && wording_of(previous) == NULL)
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
    Weight most = trace_heaviest_change(trace, event);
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
    if (*recorded->node != '\0')
        return g_strdup_printf("binds pod %s to node %s", recorded->name, recorded->node);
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
    const char *wording; // {key} is an argument, {} the only one, and {*} the object with its kind
} StepWording;

static const StepWording step_wordings[] = {
    {"pause", NULL, "stalls for {for}"},
    {"lag", NULL, "gets {kind} changes {by} late, for {for}"},
    {"restart", NULL, "is killed"},
    {"scale-up", "autoscaler", "scales pool {pool} up by {by}"},
    {"scale-down", "autoscaler", "scales down, naming {nodes}"},
    {"scale", "user", "scales pool {pool} to {replicas}"},
    {"scale-set", "user", "scales {*} to {replicas}"},
    {"scale-workload", "user", "scales workload {name} to {replicas}"},
    {"rollout", "user", "starts a rollout of pool {}"},
    {"rollback", "user", "rolls back {*}"},
    {"pause-rollout", "user", "pauses the rollout of {*}"},
    {"resume-rollout", "user", "resumes the rollout of {*}"},
    {"configure", "user", "configures {*}"},
    {"add-pool", "user", "adds {*}"},
    {"delete-pool", "user", "deletes {*}"},
    {"remove-pool", "user", "takes {*} out of the Shoot"},
    {"reconcile-shoot", "user", "has the Shoot reconciled"},
    {"hibernate", "user", "hibernates the Shoot"},
    {"wake", "user", "wakes the Shoot"},
    {"delete-machine", "user", "deletes {*}"},
    {"delete-node", "user", "deletes {*}"},
    {"annotate", "user", "annotates {*}"},
    {"label", "user", "labels {*}"},
    {"cordon", "user", "cordons {*}"},
    {"uncordon", "user", "uncordons {*}"},
    {"taint", "user", "taints {*} with {key}"},
    {"untaint", "user", "lifts the taint {key} from {*}"},
    {"set-phase", "user", "sets the phase of {*} to {phase}"},
    {"set-condition", "world", "sets the condition {type} of {*} to {status}"},
    {"fail-node", "world", "silences the kubelet of {}"},
    {"recover-node", "world", "brings back the kubelet of {}"},
    {"reboot-node", "world", "reboots {*}"},
    {"lose-vm", "world", "loses VM {}"},
    {"orphan-vm", "world", "has a VM {name} without a machine"},
    {"join-fault", "world", "lets no new VM join for {for}"},
    {"in-place-fault", "world", "fails in-place updates for {for}"},
    {"cloud-fault", "world", "fails the cloud's {call} calls"},
    {"api-fault", "world", "fails API requests"},
    {"api-outage", "world", "takes the API server of {cluster} away for {for}"},
    {"zone-outage", "world", "takes zone {zone} away for {for}"},
};

// An action without a row goes by its name.
static StepWording step_wording_of(const RecordedEvent *event) {
    for (size_t i = 0; event->type == EVENT_STEP && !event->wrote && i < COUNT_OF(step_wordings);
         i++)
        if (g_str_equal(step_wordings[i].action, event->verb))
            return step_wordings[i];
    return (StepWording){event->verb, event->actor, event->verb};
}

const char *actor_of_event(const RecordedEvent *event) {
    const char *actor = step_wording_of(event).actor;
    return actor != NULL ? actor : event->name;
}

// A placeholder such as $node reads as what it stood for.
static void append_value(GString *out, const RecordedEvent *step, const Doc *value) {
    if (value->type == DOC_TEXT)
        g_string_append(out, *value->text == '$' && *step->name != '\0' ? step->name : value->text);
    else if (value->count == 0)
        g_string_append(out, "none");
    for (guint i = 0; i < value->count; i++) {
        g_string_append(out, i > 0 ? ", " : "");
        if (value->type == DOC_MAP)
            g_string_append_printf(out, "%s=", value->items[i]->key);
        append_value(out, step, value->items[i]);
    }
}

// Takes the argument out of a map of them. One that is no map is the only one.
static void append_argument(GString *out, const RecordedEvent *step, Doc *arguments,
                            const char *key) {
    const bool is_object = g_str_equal(key, "*");
    if (is_object)
        g_string_append_printf(out, "%s ", step->kind);
    key = is_object || *key == '\0' ? step->kind : key;
    const Doc *value = arguments->type == DOC_MAP ? doc_get(arguments, key) : arguments;
    if (value != NULL)
        append_value(out, step, value);
    else
        g_string_append(out, step->name);
    if (arguments->type == DOC_MAP)
        doc_remove(arguments, key);
}

// Arguments that the wording does not use follow in brackets.
static char *phrase_as_written(const RecordedEvent *step) {
    const StepWording row = step_wording_of(step);
    g_autoptr(Doc) written = doc_parse(step->detail, "", NULL);
    if (doc_get(written, step->verb) == NULL)
        return g_strdup(step->detail);
    g_autoptr(Doc) arguments = doc_copy(doc_get(written, step->verb));
    g_auto(GStrv) parts = g_strsplit_set(row.wording, "{}", -1);
    GString *out = g_string_new(NULL);
    for (size_t i = 0; parts[i] != NULL; i++) {
        if (i % 2 == 0)
            g_string_append(out, parts[i]);
        else
            append_argument(out, step, arguments, parts[i]);
    }
    if (row.actor == NULL && arguments->type == DOC_MAP)
        doc_remove(arguments, step->kind);
    if (arguments->type == DOC_MAP ? arguments->count > 0 : row.wording == step->verb) {
        append_value(g_string_append(out, " ("), step, arguments);
        g_string_append_c(out, ')');
    }
    return g_string_free(out, FALSE);
}

// A history's steps were not written down by anyone, and are told by their changes.
static char *phrase_of_step(const Trace *trace, EventId step) {
    return run_record_is_history(trace->record) && trace_event(trace, step)->wrote
               ? phrase_of_action(trace, step)
               : phrase_as_written(trace_event(trace, step));
}

char *sentence_of_event(const Trace *trace, EventId id) {
    const RecordedEvent *event = trace_event(trace, id);
    if (event->type != EVENT_STEP)
        return g_strdup(event->detail);
    g_autofree char *phrase = phrase_of_step(trace, id);
    return g_strjoin(" ", actor_of_event(event), phrase, NULL);
}

static char *phrase_of_look(const Trace *trace, EventId reconcile, guint skipped) {
    const RecordedChange *change = trace_change(trace, skipped), *seen = change;
    for (guint i = skipped;
         i < trace->record->changes->len && trace_change(trace, i)->event < reconcile; i++)
        if (same_object(change, trace_change(trace, i)) &&
            g_str_equal(change->field, trace_change(trace, i)->field))
            seen = trace_change(trace, i);
    return g_strdup_printf("reads %s %s: %s %s, and never sees that it was %s", change->kind,
                           change->name, change->field, shown(seen->value), shown(change->value));
}

// The time since the last attempt shows how far the controller has backed off.
static char *phrase_of_refusal(const Trace *trace, const Clue *clue) {
    const RecordedEvent *event = trace_event(trace, clue->event);
    GString *out = g_string_new(NULL);
    append_request(out, event);
    if (clue->refusals > 1)
        g_string_append_printf(
            out, ", one of %u such refusals in %s", clue->refusals,
            time_label((event->time - trace_event(trace, clue->first_refusal)->time) / SECOND *
                       SECOND)
                .text);
    if (clue->previous_refusal != NO_EVENT)
        g_string_append_printf(
            out, ", and %s after the attempt before",
            time_label(event->time - trace_event(trace, clue->previous_refusal)->time).text);
    return g_string_free(out, FALSE);
}

char *phrase_of_clue(const Trace *trace, const Clue *clue) {
    const RecordedEvent *event = trace_event(trace, clue->event);
    if (clue->skipped != NO_CHANGE)
        return phrase_of_look(trace, clue->event, clue->skipped);
    if (clue->refusals > 0)
        return phrase_of_refusal(trace, clue);
    switch (event->type) {
    case EVENT_STEP:
        return phrase_of_step(trace, clue->event);
    case EVENT_DEVIATION:
        return g_strdup(event->detail);
    case EVENT_PROCESS:
        return g_strdup("is back, with fresh caches and nothing in memory");
    case EVENT_STALE_READ:
        return g_strdup_printf("reads %s %s from a stale cache", event->kind, event->name);
    case EVENT_NOT_FOUND:
        return g_strdup_printf("looks for %s %s, and gets NotFound", event->kind, event->name);
    default:
        return phrase_of_action(trace, clue->event);
    }
}
