#include "lang/cluster_keys.h"

#include "lang/yaml/schema.h"
#include "lang/yaml/syntax.h"

static void read_duration_setting(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member = doc->type == DOC_NULL ? UNSET : read_duration(reader, doc);
}

static void read_count_setting(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member = doc->type == DOC_NULL ? UNSET : read_integer(reader, doc, 0, INT32_MAX);
}

static void read_boolean_setting(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member = doc->type == DOC_NULL ? UNSET : read_boolean(reader, doc);
}

// The key's `least` is the number of units in 1. The limit keeps a whole cluster's sum in range.
static void read_quantity(Reader *reader, const Doc *doc, const Key *key, void *member) {
    const char *problem = parse_quantity(read_text(reader, doc), key->least, member);
    if (problem != NULL)
        reader_fail(reader, doc->place, "'%s' %s", doc->text, problem);
    else if (*(int64_t *)member > key->most)
        reader_fail(reader, doc->place,
                    "'%s' is more than the limit of 100000 CPUs or 8Ti of memory", doc->text);
}

static void read_object_name(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(const char **)member = reader_keep(reader, read_object_text(reader, doc));
}

static void read_time_range(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Duration *most = member, *range = most + 1;
    g_auto(GStrv) ends = g_strsplit(read_text(reader, doc), "..", 2);
    Duration least = 0;
    bool ranged = g_strv_length(ends) == 2;
    Doc first = ranged ? doc_excerpt(g_strstrip(ends[0]), doc->place) : *doc;
    Doc last = ranged ? doc_excerpt(g_strstrip(ends[1]), doc->place) : *doc;
    key_duration.read(reader, &first, key, &least);
    key_duration.read(reader, &last, key, most);
    *range = *most - least;
    if (*range < 0)
        reader_fail(reader, doc->place, "the range '%s' ends before it starts", doc->text);
}

const KeyType key_duration_setting = {read_duration_setting, "\"type\": [\"string\", \"null\"]",
                                      NULL};
const KeyType key_count_setting = {read_count_setting,
                                   "\"type\": [\"integer\", \"string\", \"null\"]", NULL};
const KeyType key_boolean_setting = {read_boolean_setting, "\"type\": [\"boolean\", \"null\"]",
                                     NULL};
static const KeyType key_quantity = {read_quantity, SCHEMA_TEXT, NULL};
const KeyType key_time_range = {read_time_range, SCHEMA_TEXT, NULL};
const KeyType key_object_name = {read_object_name, SCHEMA_TEXT, NULL};

// clang-format off
const Key resource_keys[] = {
    KEY("cpu", key_quantity, Resources, millicores, "Such as 4 or 500m.", .least = 1000, .most = 100000000),
    KEY("memory", key_quantity, Resources, bytes, "Such as 16Gi.", .least = 1, .most = (int64_t)1 << 43),
    {0},
};
// clang-format on
