#include "lang/yaml/document.h"

#include <string.h>

// A node and its text are one block.
Doc *doc_new_span(const char *text, size_t length) {
    Doc *doc = g_malloc(sizeof(Doc) + length + 1);
    *doc = (Doc){.type = DOC_TEXT, .text = memcpy(doc + 1, text, length)};
    doc->text[length] = '\0';
    return doc;
}

Doc *doc_new(DocType type) {
    Doc *doc = doc_new_span("", 0);
    doc->type = type;
    return doc;
}

Doc *doc_new_text(const char *text) {
    return doc_new_span(text, strlen(text));
}

Doc *doc_new_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return doc_new_text(text);
}

bool text_is_null(const char *text) {
    return *text == '\0' || strcmp(text, "~") == 0 || g_ascii_strcasecmp(text, "null") == 0;
}

Doc *doc_copy(const Doc *doc) {
    Doc *copy = doc_new_text(doc->text);
    copy->type = doc->type;
    copy->quoted = doc->quoted;
    copy->anchored = doc->anchored;
    copy->place = doc->place;
    copy->key_place = doc->key_place;
    for (guint i = 0; i < doc->count; i++)
        doc_append(copy, doc_copy(doc->items[i]))->key = g_strdup(doc->items[i]->key);
    return copy;
}

void doc_free(Doc *doc) {
    if (doc == NULL)
        return;
    for (guint i = 0; i < doc->count; i++)
        doc_free(doc->items[i]);
    g_free(doc->items);
    g_free(doc->key);
    g_free(doc);
}

void doc_destroy(void *doc) {
    doc_free(doc);
}

DocSize doc_size(const Doc *doc) {
    DocSize size = {1, strlen(doc->text) + (doc->key != NULL ? strlen(doc->key) : 0), 1};
    for (guint i = 0; i < doc->count; i++) {
        DocSize part = doc_size(doc->items[i]);
        size.nodes += part.nodes;
        size.bytes += part.bytes;
        size.depth = MAX(size.depth, part.depth + 1);
    }
    return size;
}

static Doc **find_key(const Doc *map, const char *key) {
    for (guint i = 0; map != NULL && map->type == DOC_MAP && i < map->count; i++)
        if (*map->items[i]->key == *key && strcmp(map->items[i]->key, key) == 0)
            return &map->items[i];
    return NULL;
}

Doc *doc_get(const Doc *map, const char *key) {
    Doc **slot = find_key(map, key);
    return slot != NULL ? *slot : NULL;
}

static bool is_called(const Doc *item, const char *attribute, const char *name) {
    const Doc *value = doc_get(item, attribute);
    return value != NULL && strcmp(value->text, name) == 0;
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
    while (index < list->count && !is_called(list->items[index], key, wanted->text))
        index++;
    return index;
}

Doc doc_excerpt(const char *text, Place place) {
    return (Doc){.type = DOC_TEXT, .text = (char *)text, .place = place};
}

Doc doc_key(const Doc *entry) {
    return doc_excerpt(entry->key, entry->key_place);
}

Doc *doc_insert(Doc *list, guint index, Doc *value) {
    if ((list->count & (list->count - 1)) == 0) // room doubles at each power of two
        list->items = g_renew(Doc *, list->items, MAX(1, list->count * 2));
    memmove(&list->items[index + 1], &list->items[index], (list->count++ - index) * sizeof(Doc *));
    return list->items[index] = value;
}

Doc *doc_append(Doc *list, Doc *value) {
    return doc_insert(list, list->count, value);
}

static Doc *replace(Doc **slot, Doc *value) {
    value->key = g_steal_pointer(&(*slot)->key);
    if (value->key_place.file == NULL)
        value->key_place = (*slot)->key_place;
    doc_free(*slot);
    return *slot = value;
}

Doc *doc_set(Doc *map, const char *key, Doc *value) {
    Doc **slot = find_key(map, key);
    if (slot != NULL)
        return replace(slot, value);
    map->type = DOC_MAP;
    value->key = g_strdup(key);
    return doc_append(map, value);
}

void doc_remove_at(Doc *parent, guint index) {
    doc_free(parent->items[index]);
    memmove(&parent->items[index], &parent->items[index + 1],
            (--parent->count - index) * sizeof(Doc *));
}

void doc_remove(Doc *map, const char *key) {
    Doc **slot = find_key(map, key);
    if (slot != NULL)
        doc_remove_at(map, (guint)(slot - map->items));
}

void doc_merge(Doc *map, const Doc *overlay) {
    for (guint i = 0; i < overlay->count; i++) {
        const Doc *value = overlay->items[i];
        Doc *present = doc_get(map, value->key);
        if (present != NULL && present->type == DOC_MAP && value->type == DOC_MAP)
            doc_merge(present, value);
        else
            doc_set(map, value->key, doc_copy(value));
    }
}

static Doc **find_part(const Doc *parent, const char *key) {
    if (parent->type != DOC_LIST)
        return find_key(parent, key);
    for (guint i = 0; i < parent->count; i++)
        if (is_called(parent->items[i], "id", key) || is_called(parent->items[i], "name", key))
            return &parent->items[i];
    guint64 position = 0;
    if (parent->count > 0 && g_ascii_string_to_unsigned(key, 10, 1, parent->count, &position, NULL))
        return &parent->items[position - 1];
    return NULL;
}

const Doc *doc_at_path(const Doc *root, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", MAX_NESTING);
    for (char **key = keys; root != NULL && *key != NULL; key++) {
        Doc **slot = find_part(root, *key);
        root = slot != NULL ? *slot : NULL;
    }
    return root;
}

bool doc_set_path(Doc *root, const char *path, Doc *value, GError **error) {
    g_autoptr(Doc) owned = value;
    g_auto(GStrv) keys = g_strsplit(path, ".", MAX_NESTING);
    Doc *parent = root;
    for (char **key = keys; *key != NULL; key++) {
        Doc **slot = find_part(parent, *key);
        if (slot == NULL && (parent->type == DOC_LIST || parent->type == DOC_TEXT)) {
            input_error(error, INPUT_ERROR_INVALID, parent->place,
                        parent->type == DOC_LIST ? "%s: this list has no item with the id, name or "
                                                   "position '%s'; positions count from 1"
                                                 : "%s: this is a single value, which has no '%s'",
                        path, *key);
            return false;
        }
        if (slot != NULL && key[1] != NULL) {
            parent = *slot;
            continue;
        }
        Doc *next = key[1] != NULL ? doc_new(DOC_MAP) : g_steal_pointer(&owned);
        next->place = next->key_place = value->place;
        parent = slot != NULL ? replace(slot, next) : doc_set(parent, *key, next);
    }
    return true;
}
