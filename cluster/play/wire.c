#include "cluster/play/wire.h"

#include <yajl/yajl_gen.h>

#include "cluster/manifests/manifest.h"
#include "cluster/manifests/wanted.h"
#include "lang/yaml/document_builder.h"

static Verb verb_of(const char *method, const ApiCall *call, GHashTable *query) {
    const char *watch = query != NULL ? g_hash_table_lookup(query, "watch") : NULL;
    if (g_str_equal(method, "GET"))
        return g_strcmp0(watch, "true") == 0 || g_strcmp0(watch, "1") == 0 ? VERB_WATCH
               : *call->name != '\0'                                       ? VERB_GET
                                                                           : VERB_LIST;
    if (g_str_equal(method, "POST"))
        return g_str_equal(call->subresource, "eviction") ? VERB_EVICT : VERB_CREATE;
    if (g_str_equal(method, "PUT"))
        return g_str_equal(call->subresource, "status") ? VERB_UPDATE_STATUS : VERB_UPDATE;
    return g_str_equal(method, "PATCH")    ? VERB_PATCH
           : g_str_equal(method, "DELETE") ? VERB_DELETE
                                           : VERB_COUNT;
}

// /api/v1/ or /apis/GROUP/VERSION/, then [namespaces/NAMESPACE/]RESOURCE[/NAME[/SUBRESOURCE]]
ApiCall api_call_parse(const char *method, const char *uri) {
    size_t path_length = strcspn(uri, "?");
    g_autofree char *path = g_strndup(uri, path_length);
    g_autoptr(GHashTable) query = uri[path_length] == '?'
                                      ? g_uri_parse_params(uri + path_length + 1, -1, "&", 0, NULL)
                                      : NULL;
    ApiCall call = {.verb = VERB_COUNT,
                    .kind = API_KIND_COUNT,
                    .is_dry_run = query != NULL && g_hash_table_contains(query, "dryRun"),
                    .namespace = "",
                    .name = "",
                    .subresource = "",
                    .parts = g_strsplit(path, "/", -1)};
    bool is_core = g_str_has_prefix(path, "/api/");
    guint count = g_strv_length(call.parts), at = is_core ? 3 : 4;
    if ((!is_core && !g_str_has_prefix(path, "/apis/")) || count <= at)
        return call;
    if (count > at + 2 && g_str_equal(call.parts[at], "namespaces")) {
        call.namespace = call.parts[at + 1];
        at += 2;
    }
    call.kind = api_kind_of_resource(call.parts[at], is_core ? "" : call.parts[2]);
    call.name = count > at + 1 ? call.parts[at + 1] : "";
    call.subresource = count > at + 2 ? call.parts[at + 2] : "";
    call.verb = verb_of(method, &call, query);
    return call;
}

void api_call_clear(ApiCall *call) {
    g_clear_pointer(&call->parts, g_strfreev);
}

char *api_path(ApiKind kind, const char *namespace) {
    const ApiKindInfo *info = &api_kinds[kind];
    return g_strconcat(*info->group != '\0' ? "/apis/" : "/api", info->group,
                       api_kind_is_mcm(kind) ? "/v1alpha1/" : "/v1/",
                       namespace != NULL ? "namespaces/" : "", namespace != NULL ? namespace : "",
                       namespace != NULL ? "/" : "", info->resource, NULL);
}

Encoding encoding_of(const char *content_type) {
    if (content_type != NULL && g_str_has_prefix(content_type, "application/json"))
        return ENCODING_JSON;
    return content_type != NULL &&
                   g_str_has_prefix(content_type, "application/vnd.kubernetes.protobuf")
               ? ENCODING_PROTOBUF
               : ENCODING_OTHER;
}

// Before a frame of protobuf stands its length, and before an object "k8s\0".
enum { PREFIX_BYTES = 4 };

size_t frame_length(Encoding encoding, Bytes stream) {
    if (encoding == ENCODING_OTHER || stream.length == 0)
        return stream.length;
    if (encoding == ENCODING_JSON) {
        const char *end = memchr(stream.data, '\n', stream.length);
        return end != NULL ? (size_t)(end - stream.data) + 1 : 0;
    }
    uint32_t length = 0;
    if (stream.length < PREFIX_BYTES)
        return 0;
    memcpy(&length, stream.data, sizeof length);
    size_t whole = (size_t)GUINT32_FROM_BE(length) + PREFIX_BYTES;
    return whole <= stream.length ? whole : 0;
}

static Bytes skip(Bytes bytes, size_t count) {
    return count < bytes.length ? (Bytes){bytes.data + count, bytes.length - count}
                                : (Bytes){"", 0};
}

static uint64_t take_varint(Bytes *bytes) {
    uint64_t value = 0;
    for (unsigned shift = 0; bytes->length > 0 && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*bytes->data;
        *bytes = skip(*bytes, 1);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

// On the way to a name, every field is a text or a message, and so has a length.
static Bytes protobuf_field(Bytes message, uint64_t number) {
    while (message.length > 0) {
        uint64_t tag = take_varint(&message), length = take_varint(&message);
        if ((tag & 7) != 2 || length > message.length)
            break;
        if (tag >> 3 == number)
            return (Bytes){message.data, (size_t)length};
        message = skip(message, (size_t)length);
    }
    return (Bytes){"", 0};
}

static char *protobuf_text(Bytes message, uint64_t number) {
    Bytes text = protobuf_field(message, number);
    return g_strndup(text.data, text.length);
}

char **frame_parse(Encoding encoding, Bytes frame) {
    char **parts = g_new0(char *, FRAME_PARTS + 1);
    if (encoding == ENCODING_PROTOBUF) {
        // WatchEvent.object, RawExtension.raw, Unknown.raw, metadata
        Bytes event = skip(frame, PREFIX_BYTES),
              wrapped = skip(protobuf_field(protobuf_field(event, 2), 1), PREFIX_BYTES),
              metadata = protobuf_field(protobuf_field(wrapped, 2), 1);
        parts[FRAME_TYPE] = protobuf_text(event, 1);
        parts[FRAME_NAMESPACE] = protobuf_text(metadata, 3);
        parts[FRAME_NAME] = protobuf_text(metadata, 1);
        return parts;
    }
    g_autoptr(Doc) events = records_parse(encoding == ENCODING_JSON ? frame : (Bytes){"", 0});
    const Doc *event = events->count > 0 ? events->items[0] : NULL;
    parts[FRAME_TYPE] = g_strdup(text_at(event, "type"));
    parts[FRAME_NAMESPACE] = g_strdup(namespace_of(field_at(event, "object")));
    parts[FRAME_NAME] = g_strdup(name_of(field_at(event, "object")));
    return parts;
}

typedef struct {
    DocSink sink;
    Doc *records;
} Collector;

static void collect(DocSink *sink, Doc *record, const Doc *list, GError **error) {
    if (has_field(record, "items")) // which have come one by one
        doc_free(record);
    else
        doc_append(CONTAINER_OF(sink, Collector, sink)->records, record);
}

Doc *records_parse(Bytes text) {
    Collector collector = {{wanted_record(), true, collect}, doc_new(DOC_LIST)};
    g_autoptr(GError) ignored = NULL;
    g_autoptr(DocBuilder) builder = builder_new(&collector.sink, &ignored);
    g_autoptr(JsonReader) reader = json_reader_new(builder, &ignored);
    json_reader_feed(reader, text.data, text.length, (Place){0});
    return collector.records;
}

static void generate(yajl_gen json, const Doc *doc) {
    if (doc->type == DOC_NULL) {
        yajl_gen_null(json);
    } else if (doc->type == DOC_TEXT && (doc->quoted || *doc->text == '\0')) {
        yajl_gen_string(json, (const unsigned char *)doc->text, strlen(doc->text));
    } else if (doc->type == DOC_TEXT) {
        yajl_gen_number(json, doc->text, strlen(doc->text));
    } else {
        (doc->type == DOC_MAP ? yajl_gen_map_open : yajl_gen_array_open)(json);
        FOR_EACH_ITEM (item, doc) {
            if (item->type == DOC_LIST && g_strcmp0(item->key, "*") == 0)
                continue; // the allow-list's note of what it has left out
            if (doc->type == DOC_MAP)
                yajl_gen_string(json, (const unsigned char *)item->key, strlen(item->key));
            generate(json, item);
        }
        (doc->type == DOC_MAP ? yajl_gen_map_close : yajl_gen_array_close)(json);
    }
}

char *doc_to_json(const Doc *doc) {
    yajl_gen json = yajl_gen_alloc(NULL);
    const unsigned char *text = NULL;
    size_t length = 0;
    generate(json, doc);
    yajl_gen_get_buf(json, &text, &length);
    char *line = g_strndup((const char *)text, length);
    yajl_gen_free(json);
    return line;
}

Doc *with_string(Doc *map, const char *key, const char *text) {
    map = map != NULL ? map : doc_new(DOC_MAP);
    doc_set(map, key, text != NULL ? doc_new_text(text) : doc_new(DOC_NULL))->quoted = true;
    return map;
}

char *wall_time_text(Time time, bool with_fraction) {
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(time / SECOND),
                         moment = g_date_time_add(second, time % SECOND * 1000);
    return g_date_time_format(moment, with_fraction ? "%FT%T.%fZ" : "%FT%TZ");
}
