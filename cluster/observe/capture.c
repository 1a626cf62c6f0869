#include "cluster/observe/capture.h"

#include <string.h>

#include "cluster/manifests/authors.h"
#include "cluster/manifests/dump.h"

// A watch that lists an object later than this after its creation has not seen that happen.
#define FRESH (3 * SECOND)

// Reads one file.
typedef struct {
    DumpSink sink;
    Capture *capture;
    guint first_entry;
    uint32_t segments[API_KIND_COUNT]; // the current ones
    size_t records, log_lines, damaged;
    Place first_damage;
    WallTime latest; // of its events
    bool has_objects, is_in_damage;
    GString *key;
} CaptureReader;

Capture *capture_new(void) {
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){.entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                         .resources = g_array_new(FALSE, FALSE, sizeof(Resource)),
                         .resource_numbers = g_hash_table_new(g_str_hash, g_str_equal),
                         .users = g_ptr_array_new(),
                         .user_numbers = g_hash_table_new(g_str_hash, g_str_equal),
                         .texts = g_string_chunk_new(1 << 16),
                         .segments = g_array_new(FALSE, FALSE, sizeof(Segment)),
                         .damage = g_array_new(FALSE, FALSE, sizeof(Period)),
                         .spool = spool_new(),
                         .logs = logs_new(),
                         .notes = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(capture->users, "");
    return capture;
}

void capture_free(Capture *capture) {
    g_array_unref(capture->entries);
    g_array_unref(capture->resources);
    g_hash_table_unref(capture->resource_numbers);
    g_ptr_array_unref(capture->users);
    g_hash_table_unref(capture->user_numbers);
    g_string_chunk_free(capture->texts);
    g_array_unref(capture->segments);
    g_array_unref(capture->damage);
    spool_free(capture->spool);
    logs_clear(&capture->logs);
    g_ptr_array_unref(capture->notes);
    g_free(capture);
}

static uint32_t find_resource(CaptureReader *reader, ApiKind kind, const char *namespace,
                              const char *name) {
    Capture *capture = reader->capture;
    GString *key = g_string_assign(reader->key, namespace);
    size_t name_offset = g_string_append_c(key, (char)('A' + kind))->len;
    void *number = NULL;
    if (g_hash_table_lookup_extended(capture->resource_numbers, g_string_append(key, name)->str,
                                     NULL, &number))
        return GPOINTER_TO_UINT(number);
    char *kept = g_string_chunk_insert(capture->texts, key->str);
    Resource resource = {.kind = kind,
                         .namespace = g_string_chunk_insert_const(capture->texts, namespace),
                         .name = kept + name_offset};
    g_hash_table_insert(capture->resource_numbers, kept, GUINT_TO_POINTER(capture->resources->len));
    return g_array_append_val(capture->resources, resource)->len - 1;
}

static uint32_t find_user(Capture *capture, const char *name) {
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(capture->user_numbers, name));
    if (number != 0)
        return number;
    char *kept = g_string_chunk_insert(capture->texts, name);
    g_hash_table_insert(capture->user_numbers, kept, GUINT_TO_POINTER(capture->users->len));
    g_ptr_array_add(capture->users, kept);
    return capture->users->len - 1;
}

static uint32_t uid_digest(const char *uid) {
    return *uid != '\0' ? g_str_hash(uid) | 1 : 0;
}

static Entry entry_of_object(CaptureReader *reader, ApiKind kind, const Doc *object) {
    return (Entry){.version =
                       g_ascii_strtoull(text_at(object, "metadata.resourceVersion"), NULL, 10),
                   .body = spool_put(reader->capture->spool, object),
                   .resource = find_resource(reader, kind, namespace_of(object), name_of(object)),
                   .uid = uid_digest(text_at(object, "metadata.uid")),
                   .verb = VERB_COUNT,
                   .is_deleting = is_deleting(object)};
}

static void add_event(CaptureReader *reader, const Entry *entry) {
    Capture *capture = reader->capture;
    g_array_append_vals(capture->entries, entry, 1);
    if (reader->is_in_damage) {
        Period lost = {reader->latest, entry->time};
        g_array_append_val(capture->damage, lost);
    }
    reader->is_in_damage = false;
    reader->latest = MAX(reader->latest, entry->time);
}

static void take_object(CaptureReader *reader, const Doc *object, GError **error) {
    ApiKind kind = api_kind_of(object);
    if (kind == API_KIND_COUNT && *name_of(object) != '\0')
        api_kind_check(object, error);
    if (kind >= API_LEASE || *name_of(object) == '\0')
        return;
    reader->has_objects = true;
    Entry entry = entry_of_object(reader, kind, object);
    entry.time = latest_stamp(object);
    entry.is_listed = true;
    g_array_append_val(reader->capture->entries, entry);
    reader->capture->is_dumped[kind] = true;
}

static bool is_listed_before(const Capture *capture, const Entry *entry, const Entry *next) {
    const Resource *a = resource_of(capture, entry), *b = resource_of(capture, next);
    int order = strcmp(a->namespace, b->namespace);
    return entry->is_listed && a->kind == b->kind &&
           (order != 0 ? order : strcmp(a->name, b->name)) < 0;
}

// A broken watch leaves no mark, but for listing again what it has shown. A list is sorted by name,
// and may begin with objects that came meanwhile.
static Segment *begin_segment(CaptureReader *reader, ApiKind kind, const Entry *entry) {
    Capture *capture = reader->capture;
    Segment segment = {.kind = kind,
                       .previous = reader->segments[kind],
                       .namespace = resource_of(capture, entry)->namespace};
    uint32_t number = reader->segments[kind] = capture->segments->len + 1;
    for (guint i = capture->entries->len; segment.previous != 0 && i > reader->first_entry; i--) {
        Entry *earlier = entry_at(capture, i - 1);
        if (!is_listed_before(capture, earlier, entry))
            break;
        earlier->segment = resource_of(capture, earlier)->segment = number;
        segment.listed++;
        entry = earlier;
    }
    g_array_append_val(capture->segments, segment);
    return segment_at(capture, number);
}

// `arrival` is 0 if it is not known.
static void join_segment(CaptureReader *reader, ApiKind kind, Entry *entry, WallTime arrival) {
    Resource *resource = resource_of(reader->capture, entry);
    uint32_t current = reader->segments[kind];
    bool is_known = current != 0 && resource->segment == current && resource->uid == entry->uid;
    Segment *segment = current == 0 || (is_known && entry->is_added)
                           ? begin_segment(reader, kind, entry)
                           : segment_at(reader->capture, current);
    entry->segment = resource->segment = reader->segments[kind];
    resource->uid = entry->uid;
    segment->continues |= !entry->is_added && !is_known;
    segment->listed += entry->is_listed;
    segment->last_version = MAX(segment->last_version, entry->version);
    segment->namespace = segment->namespace == resource->namespace ? segment->namespace : NULL;
    segment->is_timed |= arrival != 0;
    if (arrival != 0)
        segment->from = segment->from != 0 ? MIN(segment->from, arrival) : arrival;
    else if (!segment->has_changes) // by when it has begun
        segment->from = MAX(segment->from, entry->time);
    segment->has_changes |= !entry->is_added;
    if (!entry->is_listed || segment->to == 0)
        segment->to = MAX(MAX(segment->to, segment->from), entry->time);
}

// Since 1970, in seconds as jq's `now` gives them or in any finer unit; or in RFC 3339; or else as
// a log collector has noted it.
static WallTime arrival_of(const Doc *event, const char *prefix, GError **error) {
    const Doc *field = field_at(event, has_field(event, "time") ? "time" : "timestamp");
    if (field == NULL) {
        g_autofree char *word = g_strndup(prefix, strcspn(prefix, " \t"));
        return wall_time_of(word);
    }
    char *end = NULL;
    double seconds = g_ascii_strtod(field->text, &end);
    for (int finer = 0; finer < 3 && seconds >= UINT32_MAX; finer++)
        seconds /= 1000;
    WallTime time = *end == '\0' && seconds > 0 && seconds < UINT32_MAX
                        ? (WallTime)(seconds * SECOND)
                        : wall_time_of(field->text);
    if (time == 0)
        fail_at(error, field,
                "'%s' is no time; give seconds since 1970, or a date with its zone, such as "
                "2026-03-01T08:30:00Z",
                field->text);
    return time;
}

static bool repeats_last(const CaptureReader *reader, const Entry *entry) {
    const Capture *capture = reader->capture;
    if (capture->entries->len == reader->first_entry)
        return false;
    const Entry *last = entry_at(capture, capture->entries->len - 1);
    return last->resource == entry->resource && last->version == entry->version &&
           last->effect == entry->effect && entry->version != 0 &&
           segment_at(capture, MAX(last->segment, 1))->listed != 1;
}

static void take_watch_event(CaptureReader *reader, const Doc *event, const char *prefix,
                             GError **error) {
    const Doc *object = field_at(event, "object");
    ApiKind kind = api_kind_of(object);
    if (kind >= API_LEASE || *name_of(object) == '\0') // as in an ERROR or a BOOKMARK
        return;
    Entry entry = entry_of_object(reader, kind, object);
    WallTime arrival = arrival_of(event, prefix, error);
    entry.effect = is_text_at(event, "type", "DELETED") ? EFFECT_REMOVAL : EFFECT_VERSION;
    entry.is_added = is_text_at(event, "type", "ADDED");
    entry.is_listed = entry.is_added && (arrival == 0 || arrival > created_at(object) + FRESH);
    entry.timing = arrival == 0 || entry.is_listed ? TIMED_BY_STAMP : TIMED_BY_ARRIVAL;
    entry.time = entry.timing == TIMED_BY_STAMP ? latest_stamp(object) : arrival;
    if (reader->segments[kind] != 0 && repeats_last(reader, &entry))
        return;
    join_segment(reader, kind, &entry, arrival);
    add_event(reader, &entry);
}

static Verb verb_of(const char *verb, const char *subresource) {
    if (strcmp(verb, "create") == 0)
        return strcmp(subresource, "eviction") == 0  ? VERB_EVICT
               : strcmp(subresource, "binding") == 0 ? VERB_PATCH
               : *subresource == '\0'                ? VERB_CREATE
                                                     : VERB_COUNT; // such as exec
    if (strcmp(verb, "update") == 0)
        return strcmp(subresource, "status") == 0 ? VERB_UPDATE_STATUS : VERB_UPDATE;
    if (strcmp(verb, "patch") == 0)
        return VERB_PATCH;
    return g_str_has_prefix(verb, "delete") ? VERB_DELETE : VERB_COUNT;
}

static ApiError result_of(const Doc *event) {
    uint64_t code = g_ascii_strtoull(text_at(event, "responseStatus.code"), NULL, 10);
    if (code < 300)
        return API_OK;
    if (is_text_at(event, "responseStatus.reason", "AlreadyExists"))
        return API_ALREADY_EXISTS;
    ApiError error = API_OK;
    while (error < API_OTHER && api_error_statuses[error] != code)
        error++;
    return error;
}

// The response to the write that takes an object's last finalizer is the object, with its old
// version. No `delete` follows.
static bool is_gone(const Doc *object, Verb verb) {
    return items_of(field_at(object, "metadata.finalizers")) == NULL &&
           (is_deleting(object) || verb == VERB_DELETE) &&
           count_at(object, "metadata.deletionGracePeriodSeconds", 0, NULL) == 0;
}

static Entry entry_of_request(CaptureReader *reader, ApiKind kind, const Doc *event, Verb verb) {
    const Doc *target = field_at(event, "objectRef"), *response = field_at(event, "responseObject");
    Entry entry = {.resource = find_resource(reader, kind, text_at(target, "namespace"),
                                             text_at(target, "name")),
                   .effect = EFFECT_UNKNOWN};
    if (result_of(event) != API_OK) {
        entry.effect = EFFECT_NONE;
    } else if (verb == VERB_DELETE || verb == VERB_EVICT) {
        entry.effect = verb == VERB_DELETE && response != NULL ? EFFECT_REMOVAL : EFFECT_DELETION;
    } else if (has_field(event, "requestObject.target")) {
        entry.effect = EFFECT_BINDING;
        entry.body = spool_put(reader->capture->spool, field_at(event, "requestObject"));
    } else if (is_text_at(response, "kind", "Scale")) {
        entry = entry_of_object(reader, kind, response);
        entry.effect = EFFECT_SCALE;
    }
    return entry;
}

static void add_request(CaptureReader *reader, ApiKind kind, const Doc *event, const Doc *object,
                        Verb verb) {
    const char *user = text_at(event, "user.username");
    Actor author = author_named(text_at(event, "userAgent"), user);
    Entry entry = object != NULL ? entry_of_object(reader, kind, object)
                                 : entry_of_request(reader, kind, event, verb);
    if (entry.effect >= EFFECT_UNKNOWN && author == ACTOR_WORLD)
        return; // heartbeats, mostly
    WallTime end = wall_time_of(text_at(event, "stageTimestamp")),
             start = wall_time_of(text_at(event, "requestReceivedTimestamp"));
    entry.time = start != 0 ? start : end;
    entry.latency = (uint16_t)CLAMP(end - entry.time, 0, UINT16_MAX);
    entry.timing = TIMED_BY_AUDIT;
    entry.author = author;
    entry.user = author == ACTOR_USER ? find_user(reader->capture, user) : 0;
    entry.verb = verb;
    entry.result = result_of(event);
    if (object != NULL && is_gone(object, verb))
        entry.effect = EFFECT_REMOVAL;
    if (entry.time != 0)
        add_event(reader, &entry);
}

static void take_audit_event(CaptureReader *reader, const Doc *event) {
    Capture *capture = reader->capture;
    const Doc *target = field_at(event, "objectRef"), *response = field_at(event, "responseObject");
    ApiKind kind = api_kind_of_resource(text_at(target, "resource"), text_at(target, "apiGroup"));
    Verb verb = verb_of(text_at(event, "verb"), text_at(target, "subresource"));
    WallTime time = wall_time_of(text_at(event, "stageTimestamp"));
    if (time != 0)
        capture->audit = (Period){capture->audit.from != 0 ? MIN(capture->audit.from, time) : time,
                                  MAX(capture->audit.to, time)};
    if (kind >= API_LEASE || verb == VERB_COUNT || is_text_at(event, "stage", "RequestReceived") ||
        strstr(text_at(event, "requestURI"), "dryRun=") != NULL ||
        has_field(event, "requestObject.dryRun") ||
        has_field(event, "requestObject.deleteOptions.dryRun"))
        return;
    capture->is_audited[kind] |= response != NULL;
    if (api_kind_of(response) == kind && *name_of(response) != '\0')
        add_request(reader, kind, event, response, verb);
    else if (*text_at(target, "name") != '\0')
        add_request(reader, kind, event, NULL, verb);
    else // deletecollection
        FOR_EACH_ITEM (object, field_at(response, "items"))
            add_request(reader, kind, event, object, verb);
}

static void take(DumpSink *sink, RecordSort sort, Doc *record, const char *prefix, GError **error) {
    CaptureReader *reader = CONTAINER_OF(sink, CaptureReader, sink);
    g_autoptr(Doc) owned = record;
    reader->records++;
    if (sort == RECORD_OBJECT)
        take_object(reader, record, error);
    else if (sort == RECORD_WATCH_EVENT)
        take_watch_event(reader, record, prefix, error);
    else
        take_audit_event(reader, record);
}

static void take_text(DumpSink *sink, const char *text) {
    CaptureReader *reader = CONTAINER_OF(sink, CaptureReader, sink);
    reader->log_lines += logs_take(&reader->capture->logs, text);
}

static void note_damage(DumpSink *sink, Place place) {
    CaptureReader *reader = CONTAINER_OF(sink, CaptureReader, sink);
    if (reader->damaged++ == 0)
        reader->first_damage = place;
    reader->is_in_damage = reader->latest != 0;
}

bool capture_read(Capture *capture, FILE *file, const char *name, GError **error) {
    g_autoptr(GString) key = g_string_new("");
    CaptureReader reader = {
        .sink = {.take = take, .take_text = take_text, .note_damage = note_damage},
        .capture = capture,
        .first_entry = capture->entries->len,
        .key = key};
    logs_begin_file(&capture->logs);
    g_autoptr(GError) failure = NULL;
    bool is_read =
        dump_read(file, name, &reader.sink, &failure) && spool_check(capture->spool, &failure);
    if (!is_read &&
        (failure->code != INPUT_ERROR_FOREIGN || reader.sink.content == CONTENT_BINARY)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (reader.sink.content == CONTENT_NONE) { // as the watch of a kind is that has no objects
        g_ptr_array_add(capture->notes, g_strdup_printf("%s is empty", name));
    } else if (reader.records + reader.log_lines + reader.damaged == 0) {
        input_error(error, INPUT_ERROR_FOREIGN, (Place){.file = g_intern_string(name)},
                    "this is neither a watch stream, an audit log, a dump nor MCM's log");
        return false;
    }
    // A dump that lacks its end would pass for a smaller cluster.
    if (reader.damaged > 0 && reader.has_objects) {
        input_error(error, INPUT_ERROR_INVALID, reader.first_damage,
                    "the dump that starts here is cut short, or is not JSON; copy it again");
        return false;
    }
    if (reader.damaged > 0)
        g_ptr_array_add(capture->notes,
                        g_strdup_printf("%s:%d: passed over a record that is cut off or garbled%s",
                                        name, reader.first_damage.line,
                                        reader.damaged > 1 ? ", and more later" : ""));
    return true;
}
