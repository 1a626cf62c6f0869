#include "lang/yaml/reader.h"

#include <inttypes.h>
#include <string.h>

#include "lang/yaml/syntax.h"

enum { LONGEST_LISTING = 300 };

void reader_fail_unknown(Reader *reader, Place place, const char *what, const char *text,
                         const char *known) {
    if (!reader_ok(reader))
        return;
    g_auto(GStrv) words = g_strsplit(known, "|", -1);
    const char *suggestion = nearest_word(text, words);
    g_autofree char *all = g_strjoinv(", ", words);
    if (suggestion != NULL)
        reader_fail(reader, place, "unknown %s '%s'; did you mean '%s'?", what, text, suggestion);
    else if (*all == '\0')
        reader_fail(reader, place, "unknown %s '%s'; there are none here", what, text);
    else if (strlen(all) <= LONGEST_LISTING)
        reader_fail(reader, place, "unknown %s '%s'; use one of: %s", what, text, all);
    else
        reader_fail(reader, place, "unknown %s '%s'; use one of: %.*s, ...", what, text,
                    (int)(LONGEST_LISTING + strcspn(all + LONGEST_LISTING, ",")), all);
}

void refuse_near_miss(Reader *reader, const Doc *doc, const char *what, const char *const *words,
                      size_t count) {
    if (FIND_ROW(doc->text, words, count) < count)
        return;
    for (size_t i = 0; i < count; i++)
        if (is_near_miss(doc->text, words[i]) || strcmp(doc->text, without_prefix(words[i])) == 0)
            reader_fail(reader, doc->place, "nothing reads the %s '%s'; did you mean '%s'?", what,
                        doc->text, words[i]);
}

const char *reader_keep(Reader *reader, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(arena_alloc_raw(reader->arena, size), text, size);
}

bool read_is(Reader *reader, const Doc *doc, DocType type) {
    static const char *const words[] = {"nothing", "a single value", "a list",
                                        "a map of keys and values"};
    if (doc->type == type)
        return true;
    if (!reader_ok(reader))
        return false;
    g_autofree char *found =
        doc->type == DOC_TEXT ? g_strdup_printf("'%s'", doc->text) : g_strdup(words[doc->type]);
    if (doc->key != NULL)
        reader_fail(reader, doc->place, "'%s' takes %s, but here is %s", doc->key, words[type],
                    found);
    else
        reader_fail(reader, doc->place, "expected %s, but here is %s", words[type], found);
    return false;
}

bool read_is_map(Reader *reader, const Doc *doc) {
    return doc->type == DOC_NULL || read_is(reader, doc, DOC_MAP);
}

bool read_is_list(Reader *reader, const Doc *doc, guint most) {
    if (doc->type != DOC_NULL && read_is(reader, doc, DOC_LIST) && doc->count > most)
        reader_fail(reader, doc->place, "this list is longer than the limit of %u", most);
    return reader_ok(reader);
}

const char *read_text(Reader *reader, const Doc *doc) {
    read_is(reader, doc, DOC_TEXT);
    return doc->text;
}

bool read_boolean(Reader *reader, const Doc *doc) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    const char *text = read_text(reader, doc);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return i % 2 != 0;
    reader_fail(reader, doc->place, "expected true or false, but here is '%s'", text);
    return false;
}

int64_t read_integer(Reader *reader, const Doc *doc, int64_t least, int64_t most) {
    g_autoptr(GError) error = NULL;
    gint64 number = 0;
    if (g_ascii_string_to_signed(read_text(reader, doc), 10, least, most, &number, &error))
        return number;
    const char *subject = doc->key != NULL ? doc->key : "this";
    if (error->code == G_NUMBER_PARSER_ERROR_OUT_OF_BOUNDS)
        reader_fail(reader, doc->place,
                    "%s is out of range: %s must be from %" PRId64 " to the limit of %" PRId64,
                    doc->text, subject, least, most);
    else
        reader_fail(reader, doc->place, "%s must be a whole number, such as 3, but here is '%s'",
                    subject, doc->text);
    return CLAMP(0, least, most);
}

Duration read_duration(Reader *reader, const Doc *doc) {
    Duration duration = 0;
    const char *problem = parse_duration(read_text(reader, doc), &duration);
    if (problem != NULL)
        reader_fail(reader, doc->place, "'%s' %s", doc->text, problem);
    else if (duration < 0)
        reader_fail(reader, doc->place, "'%s' is negative; time starts at 0s", doc->text);
    else if (duration > MAX_DURATION)
        reader_fail(reader, doc->place, "'%s' is longer than the limit of %" PRId64 " days",
                    doc->text, MAX_DURATION / DAY);
    else
        return duration;
    return 0;
}

uint32_t read_choice(Reader *reader, const Doc *doc, const char *what, const char *words) {
    const char *text = read_text(reader, doc);
    g_auto(GStrv) choices = g_strsplit(words, "|", -1);
    for (uint32_t i = 0; choices[i] != NULL; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    reader_fail_unknown(reader, doc->place, what, text, words);
    return 0;
}

uint32_t read_row(Reader *reader, const Doc *doc, const char *what, const void *table,
                  size_t row_size, size_t count) {
    size_t index = find_row(read_text(reader, doc), table, row_size, count);
    if (index < count)
        return (uint32_t)index;
    g_autofree char *known = reader_ok(reader) ? row_words(table, row_size, count) : NULL;
    reader_fail_unknown(reader, doc->place, what, doc->text, known);
    return 0;
}

size_t keys_count(const Key *keys) {
    size_t count = 0;
    while (keys[count].name != NULL)
        count++;
    return count;
}

bool keys_allow(const Key *keys, const char *name) {
    size_t count = keys_count(keys);
    return FIND_ROW(name, keys, count) < count || g_str_has_prefix(name, "x-");
}

void reader_reject_key(Reader *reader, const Doc *entry, const char *others, const Key *keys) {
    g_autofree char *own = ROW_WORDS(keys, keys_count(keys));
    g_autofree char *known = others != NULL ? g_strjoin("|", others, own, NULL) : g_strdup(own);
    if (entry->type == DOC_NULL && strchr(entry->key, ':') != NULL)
        reader_fail(reader, entry->key_place, "'%s' needs a space after its colon", entry->key);
    if (entry->anchored)
        reader_fail(reader, entry->key_place,
                    "unknown key '%s'; if it only holds an anchor, call it 'x-%s'", entry->key,
                    entry->key);
    reader_fail_unknown(reader, entry->key_place, "key", entry->key, known);
}

void read_known_keys(Reader *reader, const Doc *map, const Key *keys, void *target) {
    if (!read_is_map(reader, map))
        return;
    for (const Key *key = keys; key->name != NULL && reader_ok(reader); key++) {
        const Doc *value = doc_get(map, key->name);
        if (value == NULL && key->required)
            reader_fail(reader, map->place, "'%s' is missing here. %s", key->name, key->meaning);
        else if (value != NULL && key->type != NULL && key->type->read != NULL)
            key->type->read(reader, value, key, (char *)target + key->offset);
    }
}

void read_keys(Reader *reader, const Doc *map, const Key *keys, void *target) {
    for (guint i = 0; map->type == DOC_MAP && i < map->count && reader_ok(reader); i++)
        if (!keys_allow(keys, map->items[i]->key))
            reader_reject_key(reader, map->items[i], NULL, keys);
    read_known_keys(reader, map, keys, target);
}
