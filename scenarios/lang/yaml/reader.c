#include "scenarios/lang/yaml/reader.h"

#include <inttypes.h>
#include <string.h>

#include "scenarios/lang/yaml/syntax.h"

enum { LONGEST_SUGGESTION = 64, LONGEST_LISTING = 300 };

void reader_fail(Reader *reader, Place place, const char *format, ...) {
    if (!reader_ok(reader))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    input_error(&reader->error, INPUT_ERROR_INVALID, place, "%s", message);
}

// Edits between two words, where a swap of neighbours is one and case does not count.
static size_t distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_SUGGESTION || columns > LONGEST_SUGGESTION)
        return SIZE_MAX;
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                size_t change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
                best = MIN(cost[i - 1][j - 1] + change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1U);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

static const char *nearest(const char *text, char *const *known) {
    const char *best = NULL, *containing = NULL;
    size_t least = strlen(text) / 3 + 2, containers = 0;
    for (; *known != NULL; known++) {
        size_t edits = distance(text, *known);
        if (edits < least && edits < strlen(text)) {
            best = *known;
            least = edits;
        }
        if (strlen(text) > 3 && strstr(*known, text) != NULL) {
            containing = *known;
            containers++;
        }
    }
    return containers == 1 && least > 1 ? containing : best;
}

void reader_fail_unknown(Reader *reader, Place place, const char *what, const char *text,
                         const char *known) {
    if (!reader_ok(reader))
        return;
    g_auto(GStrv) words = g_strsplit(known, "|", -1);
    const char *suggestion = nearest(text, words);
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

static const char *row_name(const void *table, size_t row_size, size_t index) {
    const char *name = NULL;
    memcpy(&name, (const char *)table + index * row_size, sizeof name);
    return name != NULL ? name : "";
}

const char *reader_words(Reader *reader, const void *table, size_t row_size, size_t count) {
    g_autoptr(GString) words = g_string_new("");
    for (size_t i = 0; i < count; i++)
        if (*row_name(table, row_size, i) != '\0')
            g_string_append_printf(words, "%s%s", words->len > 0 ? "|" : "",
                                   row_name(table, row_size, i));
    return reader_keep(reader, words->str);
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

size_t find_row(const char *name, const void *table, size_t row_size, size_t count) {
    size_t index = *name != '\0' ? 0 : count;
    while (index < count && strcmp(name, row_name(table, row_size, index)) != 0)
        index++;
    return index;
}

uint32_t read_row(Reader *reader, const Doc *doc, const char *what, const void *table,
                  size_t row_size, size_t count) {
    size_t index = find_row(read_text(reader, doc), table, row_size, count);
    if (index < count)
        return (uint32_t)index;
    if (reader_ok(reader))
        reader_fail_unknown(reader, doc->place, what, doc->text,
                            reader_words(reader, table, row_size, count));
    return 0;
}

guint doc_length(const Doc *doc) {
    if (doc == NULL || doc->type == DOC_NULL)
        return 0;
    return doc->type == DOC_LIST ? doc->count : 1;
}

const Doc *doc_item(const Doc *doc, guint index) {
    return doc->type == DOC_LIST ? doc->items[index] : doc;
}

guint doc_find_item(const Doc *list, const char *key, const Doc *wanted) {
    guint index = wanted != NULL ? 0 : list->count;
    while (index < list->count &&
           (doc_get(list->items[index], key) == NULL ||
            strcmp(doc_get(list->items[index], key)->text, wanted->text) != 0))
        index++;
    return index;
}

Doc doc_excerpt(const char *text, Place place) {
    return (Doc){.type = DOC_TEXT, .text = (char *)text, .place = place};
}

char *words_at(const char *words, uint32_t index) {
    g_auto(GStrv) all = g_strsplit(words, "|", -1);
    return g_strdup(all[index]);
}

size_t keys_count(const Key *keys) {
    size_t count = 0;
    while (keys[count].name != NULL)
        count++;
    return count;
}

void reader_reject_key(Reader *reader, const Doc *entry, const char *known) {
    if (entry->type == DOC_NULL && strchr(entry->key, ':') != NULL)
        reader_fail(reader, entry->key_place, "'%s' needs a space after its colon", entry->key);
    reader_fail_unknown(reader, entry->key_place, "key", entry->key, known);
}

void read_known_keys(Reader *reader, const Doc *map, const Key *keys, void *target) {
    if (map->type != DOC_NULL && !read_is(reader, map, DOC_MAP))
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
    size_t count = keys_count(keys);
    for (guint i = 0; map->type == DOC_MAP && i < map->count && reader_ok(reader); i++) {
        const Doc *entry = map->items[i];
        if (FIND_ROW(entry->key, keys, count) == count && !g_str_has_prefix(entry->key, "x-"))
            reader_reject_key(reader, entry, WORDS_OF(reader, keys, count));
    }
    read_known_keys(reader, map, keys, target);
}

bool read_is_list(Reader *reader, const Doc *doc, guint most) {
    if (doc->type != DOC_NULL && read_is(reader, doc, DOC_LIST) && doc->count > most)
        reader_fail(reader, doc->place, "this list is longer than the limit of %u", most);
    return reader_ok(reader);
}
