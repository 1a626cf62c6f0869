#include "reports/story.h"

#include <string.h>

#include "model/kube/request.h"
#include "model/objects/field.h"
#include "reports/format/escape.h"

enum { ENDING_LINES = 10 };

// An event, or else a row of changes that one actor made to one object at one instant.
typedef struct {
    const RecordedEvent *event;
    const RecordedChange *changes;
    guint change_count;
} Entry;

typedef struct {
    const RunRecord *run;
    guint event, change; // the next of each
} Cursor;

static bool go_together(const RecordedChange *a, const RecordedChange *b) {
    return a->time == b->time && a->event == b->event && strcmp(a->name, b->name) == 0 &&
           strcmp(a->kind, b->kind) == 0 && strcmp(a->actor, b->actor) == 0;
}

// In order of time; at one instant, a change follows the event that made it.
static bool next_entry(Cursor *cursor, Entry *entry) {
    const GArray *events = cursor->run->events, *changes = cursor->run->changes;
    const RecordedEvent *event =
        cursor->event < events->len ? &g_array_index(events, RecordedEvent, cursor->event) : NULL;
    if (cursor->change < changes->len) {
        const RecordedChange *change = &g_array_index(changes, RecordedChange, cursor->change);
        if (event == NULL || (change->time <= event->time && change->event <= cursor->event)) {
            guint count = 1;
            while (cursor->change + count < changes->len && go_together(change, change + count))
                count++;
            *entry = (Entry){.changes = change, .change_count = count};
            cursor->change += count;
            return true;
        }
    }
    *entry = (Entry){.event = event};
    cursor->event++;
    return event != NULL;
}

static bool is_told(const Entry *entry) {
    return entry->event == NULL || entry->event->type == EVENT_STEP ||
           entry->event->type == EVENT_DEVIATION || entry->event->type == EVENT_PROCESS;
}

static void append_event(GString *out, const RecordedEvent *event) {
    if (event->type == EVENT_PROCESS)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "process {} is {}", event->process, event->verb);
    else
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{} {}", event_type_words[event->type], event->detail);
    if (event->type == EVENT_STEP && *event->result != '\0')
        ESCAPE_FILL(out, ESCAPE_TERMINAL, " ({})", event->result);
}

static void append_entry(GString *out, const Entry *entry) {
    const RecordedChange *first = entry->changes;
    g_string_append_printf(
        out, "  %14s  ",
        duration_text(entry->event != NULL ? entry->event->time : first->time).text);
    if (entry->event != NULL) {
        append_event(out, entry->event);
    } else {
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{} {}", first->kind, first->name);
        for (guint i = 0; i < entry->change_count; i++)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, " {}={}", first[i].field,
                        *first[i].value != '\0' ? first[i].value : "\"\"");
        if (*first->actor != '\0')
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "  ({})", first->actor);
    }
    g_string_append_c(out, '\n');
}

void story_append_whole(GString *out, const RunRecord *run) {
    Cursor cursor = {.run = run};
    for (Entry entry; next_entry(&cursor, &entry);)
        if (is_told(&entry))
            append_entry(out, &entry);
}

// A machine, its VM and its node share a name, and what belongs to a pool starts with the pool's.
static bool is_about(const RecordedChange *change, const char *object) {
    return *object == '\0' || g_pattern_match_simple(object, change->name) ||
           (g_str_has_prefix(change->name, object) && change->name[strlen(object)] == '-');
}

static bool bears_on(const Entry *entry, const RecordedViolation *violation) {
    if (entry->event != NULL)
        return violation == NULL || entry->event->time <= violation->time;
    const RecordedChange *change = entry->changes;
    if (change->time == 0 && change->event == NO_EVENT)
        return false; // the first objects
    return violation == NULL ||
           (change->time <= violation->time && is_about(change, violation->object));
}

void story_append_ending(GString *out, const RunRecord *run, const RecordedViolation *violation) {
    Entry last[ENDING_LINES];
    size_t count = 0;
    Cursor cursor = {.run = run};
    for (Entry entry; next_entry(&cursor, &entry);)
        if (is_told(&entry) && bears_on(&entry, violation))
            last[count++ % ENDING_LINES] = entry;
    for (size_t i = count - MIN(count, ENDING_LINES); i < count; i++)
        append_entry(out, &last[i % ENDING_LINES]);
}

static const struct {
    const char *method, *subresource;
} http_of_verb[VERB_CLOUD_CREATE] = {
    [VERB_GET] = {"GET", ""},
    [VERB_LIST] = {"GET", ""},
    [VERB_DISCOVER] = {"GET", ""},
    [VERB_CREATE] = {"POST", ""},
    [VERB_UPDATE] = {"PUT", ""},
    [VERB_UPDATE_STATUS] = {"PUT", "status"},
    [VERB_PATCH] = {"PATCH", ""},
    [VERB_DELETE] = {"DELETE", ""},
    [VERB_EVICT] = {"POST", "eviction"},
};

static size_t index_of(const char *word, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && strcmp(words[index], word) != 0)
        index++;
    return index;
}

static const char *resource_of(const char *kind) {
    for (Kind each = 0; each < KIND_COUNT; each++)
        if (strcmp(kind_info[each].name, kind) == 0)
            return kind_info[each].resource;
    return kind;
}

static void append_request(GString *out, const RecordedEvent *request) {
    Verb verb = (Verb)index_of(request->verb, verb_words, VERB_COUNT);
    ApiError result = (ApiError)index_of(request->result, api_error_words, API_ERROR_COUNT);
    if (verb >= VERB_CLOUD_CREATE) {
        const char *call = request->verb + (verb_is_cloud_call(verb) ? strlen("cloud-") : 0);
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "cloud    {} {} -> {}\n", call, request->name,
                    request->result);
        return;
    }
    g_string_append_printf(out, "%-8s %-6s ",
                           *request->process != '\0' ? request->process : request->actor,
                           http_of_verb[verb].method);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{} {} {} -> ",
                verb == VERB_DISCOVER ? "/api" : resource_of(request->kind),
                verb == VERB_DISCOVER ? "" : request->name, http_of_verb[verb].subresource);
    if (result == API_OK && (verb == VERB_CREATE || verb == VERB_EVICT))
        g_string_append(out, "201\n");
    else if (result < API_ERROR_COUNT && api_error_statuses[result] != 0)
        g_string_append_printf(out, "%u\n", api_error_statuses[result]);
    else
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}\n", request->result);
}

static void append_seconds(GString *out, Time time) {
    g_string_append_printf(out, "%9.3f ", (double)time / SECOND);
}

void story_append_requests(GString *out, const RunRecord *run) {
    Cursor cursor = {.run = run};
    for (Entry entry; next_entry(&cursor, &entry);) {
        if (entry.event != NULL && entry.event->type == EVENT_REQUEST) {
            append_seconds(out, entry.event->time);
            append_request(out, entry.event);
        }
        for (guint i = 0; i < entry.change_count; i++) {
            const RecordedChange *change = &entry.changes[i];
            append_seconds(out, change->time);
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "    == {} {} {}={}\n", change->kind, change->name,
                        change->field, change->value);
        }
    }
}
