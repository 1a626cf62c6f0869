#include "lang/metadata_values.h"

#include "lang/names.h"
#include "lang/yaml/syntax.h"

// NAME or NAME~TIME, separated by commas.
static const DeletionList *read_deletions(Reader *reader, const Doc *doc) {
    g_auto(GStrv) texts = g_strsplit(doc->text, ",", MAX_NAMES + 1);
    size_t count = g_strv_length(texts);
    if (count > MAX_NAMES)
        reader_fail(reader, doc->place, "this lists more than the limit of %d machines", MAX_NAMES);
    if (count == 0 || !reader_ok(reader))
        return NULL;
    DeletionList *list = arena_alloc(reader->arena, deletion_list_size(count));
    for (; list->count < count; list->count++) {
        g_auto(GStrv) parts = g_strsplit(texts[list->count], "~", 3);
        DeletionEntry *entry = &list->entries[list->count];
        Doc name = doc_excerpt(parts[0] != NULL ? parts[0] : "", doc->place);
        entry->machine = read_any_name(reader, &name, KIND_MACHINE);
        if (g_strv_length(parts) < 2)
            continue;
        entry->marked_at = stamp_parse(parts[1]);
        entry->extra_tilde = parts[2] != NULL;
        entry->text = reader_keep(reader, texts[list->count]);
    }
    return list;
}

MetadataValue metadata_decode(Reader *reader, const MetadataKey *key, const Doc *doc) {
    MetadataValue value = {.present = true};
    Duration duration = 0;
    switch (key->type) {
    case METADATA_PRESERVE:
        value.number = read_preserve(reader, doc);
        return value;
    case METADATA_SECONDS:
        if (parse_duration(doc->text, &duration) == NULL)
            value.number = CLAMP(duration, 0, MAX_DURATION) / SECOND;
        return value;
    case METADATA_DELETIONS:
        value.deletions = read_deletions(reader, doc);
        return value;
    default:
        return metadata_parse(key, doc->text);
    }
}
