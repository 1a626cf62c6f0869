// The plain types of keys: how each is read, and how the JSON Schema describes it.
#include <string.h>

#include "lang/yaml/schema.h"

enum { MAX_COUNT = 1000000 };

static void read_text_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(const char **)member = reader_keep(reader, read_text(reader, doc));
}

static void read_boolean_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(bool *)member = read_boolean(reader, doc);
}

static void read_count_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int32_t *)member =
        (int32_t)read_integer(reader, doc, key->least, key->most != 0 ? key->most : MAX_COUNT);
}

static void read_count64_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member =
        read_integer(reader, doc, key->least, key->most != 0 ? key->most : INT64_MAX);
}

static void read_duration_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Duration duration = *(Duration *)member = read_duration(reader, doc);
    if (duration < key->least)
        reader_fail(reader, doc->place, "%s must be at least %s", key->name,
                    duration_text(key->least).text);
    if (key->most != 0 && duration > key->most)
        reader_fail(reader, doc->place, "%s may be at most %s", key->name,
                    duration_text(key->most).text);
}

static void read_quota_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    IntOrPercent *amount = member;
    g_autofree char *text = g_strdup(read_text(reader, doc));
    guint64 value = 0;
    amount->percent = g_str_has_suffix(text, "%");
    if (amount->percent)
        text[strlen(text) - 1] = '\0';
    if (!g_ascii_string_to_unsigned(text, 10, 0, amount->percent ? 1000 : MAX_COUNT, &value, NULL))
        reader_fail(
            reader, doc->place,
            "%s must be a whole number or a percentage, such as 1 or 25%%, but here is '%s'",
            key->name, doc->text);
    amount->value = (int32_t)value;
}

static void read_choice_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(unsigned *)member = read_choice(reader, doc, key->name, key->words);
}

static void describe_choice(GString *out, const Key *key) {
    schema_append_words(out, key->words);
}

static void read_choices_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    uint32_t *set = member;
    *set = 0;
    for (guint i = 0; i < doc_length(doc); i++)
        *set |= 1U << read_choice(reader, doc_item(doc, i), "value", key->words);
}

static void describe_choices(GString *out, const Key *key) {
    schema_append_words(g_string_append(out, "\"type\": [\"array\", \"string\"], \"items\": {"),
                        key->words);
    g_string_append_c(out, '}');
}

static void read_map_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    read_keys(reader, doc, key->keys, member);
}

static void read_document_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(const Doc **)member = doc;
}

#define COUNT_SCHEMA "\"type\": [\"integer\", \"string\"], \"pattern\": \"^-?[0-9]+$\""

const KeyType key_text = {read_text_key, SCHEMA_TEXT, NULL};
const KeyType key_boolean = {read_boolean_key, "\"type\": [\"boolean\", \"string\"]", NULL};
const KeyType key_count = {read_count_key, COUNT_SCHEMA, NULL};
const KeyType key_count64 = {read_count64_key, COUNT_SCHEMA, NULL};
const KeyType key_duration = {read_duration_key,
                              "\"type\": [\"string\", \"integer\"], \"maximum\": 0, \"pattern\": "
                              "\"^(0|([0-9.]+(ms|s|m|h|d))+)$\"",
                              NULL};
const KeyType key_int_or_percent = {
    read_quota_key, "\"type\": [\"integer\", \"string\"], \"pattern\": \"^[0-9]+%?$\"", NULL};
const KeyType key_choice = {read_choice_key, NULL, describe_choice};
const KeyType key_choices = {read_choices_key, NULL, describe_choices};
const KeyType key_map = {read_map_key, NULL, schema_append_map};
const KeyType key_document = {read_document_key, NULL, NULL};
