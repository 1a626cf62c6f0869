// Steps that write labels and annotations.
#include <string.h>

#include "lang/actions/table.h"
#include "lang/metadata_values.h"
#include "lang/yaml/syntax.h"

// `{now}` or `{now-30s}` in place of a time.
typedef struct {
    bool given;
    Duration from_now;
} RelativeTime;

struct MetadataEdit {
    const MetadataEdit *next;
    const MetadataKey *key; // NULL for one that no controller reads
    MetadataValue value;
    const RelativeTime *times; // of a stamp, or one for each of a list's entries; otherwise NULL
    MetadataDigest key_digest, digest;
    NodeLabel label; // for pods to select by; its key is NULL unless it is a node's other label
};

static RelativeTime parse_relative_time(const char *text) {
    RelativeTime time = {0};
    if (!g_str_has_prefix(text, "{now") || !g_str_has_suffix(text, "}"))
        return time;
    g_autofree char *offset = g_strndup(text + strlen("{now"), strlen(text) - strlen("{now}"));
    time.given = *offset == '\0' || (parse_duration(offset, &time.from_now) == NULL &&
                                     ABS(time.from_now) <= MAX_DURATION);
    return time;
}

static const RelativeTime *read_entry_times(Reader *reader, const char *text, size_t count) {
    RelativeTime *times = ARENA_ARRAY(reader->arena, RelativeTime, count);
    g_auto(GStrv) entries = g_strsplit(text, ",", -1);
    for (size_t i = 0; i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(entries[i], "~", 3);
        if (g_strv_length(parts) > 1)
            times[i] = parse_relative_time(parts[1]);
    }
    return times;
}

// Where no story needs a malformed value, a step's is refused.
static void read_value(Reader *reader, const Doc *doc, MetadataEdit *edit) {
    edit->value = metadata_decode(reader, edit->key, doc);
    MetadataType type = edit->key->type;
    if (type == METADATA_FLAG && !doc->quoted) { // a boolean has no spelling of its own
        edit->value.number |= g_ascii_strcasecmp(doc->text, edit->key->truth) == 0;
    } else if (type == METADATA_SECONDS) {
        read_duration(reader, doc);
    } else if (type == METADATA_COUNT) {
        read_integer(reader, doc, 0, INT32_MAX);
    } else if (type == METADATA_RESULT) {
        read_choice(reader, doc, "result", "successful|failed");
    } else if (type == METADATA_STAMP) {
        RelativeTime *time = ARENA_NEW(reader->arena, RelativeTime);
        *time = parse_relative_time(doc->text);
        edit->times = time;
    } else if (edit->value.deletions != NULL) {
        edit->times = read_entry_times(reader, doc->text, edit->value.deletions->count);
    }
}

static bool is_spelling_of(const MetadataKey *key, const char *text) {
    return strcmp(text, key->short_name) == 0 || strcmp(text, without_prefix(key->name)) == 0 ||
           strcmp(text, key->name) == 0;
}

// The spelling of `key` that `text` is likely a slip for, or NULL.
static const char *likely_spelling(const MetadataKey *key, const char *text) {
    const char *own = without_prefix(text);
    // example.com/priority is somebody else's key.
    bool ours = own == text || strstr(text, "sapcloud") != NULL ||
                strstr(text, "gardener") != NULL || strstr(text, "autoscaler") != NULL;
    if (is_near_miss(text, key->name))
        return key->name;
    if (ours &&
        (is_near_miss(own, key->short_name) || is_near_miss(own, without_prefix(key->name))))
        return own == text ? key->short_name : key->name;
    return NULL;
}

// A key that nothing reads is legal, unless it is likely meant for one that something does.
static void refuse_near_key(Reader *reader, const Doc *entry, Kind kind, MetadataMap map) {
    MetadataKeys keys = metadata_keys();
    const MetadataKey *elsewhere = NULL;
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        const char *spelling = likely_spelling(key, entry->key);
        if (spelling != NULL && key->kind == kind)
            reader_fail(reader, entry->key_place, "no controller reads '%s'; did you mean '%s'?",
                        entry->key, spelling);
        else if (spelling != NULL && key->map == map && elsewhere == NULL)
            elsewhere = key;
    }
    if (elsewhere != NULL)
        reader_fail(reader, entry->key_place,
                    "no controller reads '%s' on a %s; did you mean '%s' on a %s?", entry->key,
                    kind_info[kind].name, elsewhere->short_name, kind_info[elsewhere->kind].name);
}

static const MetadataKey *find_key(Reader *reader, const Doc *entry, Kind kind, MetadataMap map) {
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        if (key->kind != kind || !is_spelling_of(key, entry->key))
            continue;
        if (key->map != map)
            reader_fail(reader, entry->key_place, "controllers read '%s' as %s", entry->key,
                        key->map == METADATA_LABEL ? "a label; use the action 'label'"
                                                   : "an annotation; use the action 'annotate'");
        return key;
    }
    refuse_near_key(reader, entry, kind, map);
    return NULL;
}

static void read_edits(Reader *reader, const Doc *doc, Arguments *arguments, MetadataMap map) {
    Kind kind = arguments->target.kind;
    if (kind == KIND_COUNT || doc->count < 2) {
        reader_fail(reader, doc->place,
                    "give a node, machine, machineset or pool, and a key with its value, as in "
                    "{machine: worker-1, %s}",
                    map == METADATA_LABEL ? "force-deletion: \"True\"" : "preserve: now");
        return;
    }
    for (guint i = 0; i < doc->count; i++) {
        const Doc *entry = doc->items[i];
        if (strcmp(entry->key, kind_info[kind].name) == 0)
            continue;
        if (doc_get(entry, "now") != NULL)
            reader_fail(reader, entry->place, "put \"{now}\" in quotes");
        MetadataEdit *edit = ARENA_NEW(reader->arena, MetadataEdit);
        *edit = (MetadataEdit){.next = arguments->edits,
                               .key = find_key(reader, entry, kind, map),
                               .key_digest = g_str_hash(entry->key) + map};
        arguments->edits = edit;
        if (edit->key == NULL && kind == KIND_NODE && map == METADATA_LABEL)
            edit->label =
                (NodeLabel){reader_keep(reader, entry->key),
                            entry->type != DOC_NULL ? reader_keep(reader, entry->text) : NULL};
        if (entry->type == DOC_NULL)
            continue;
        edit->digest = (uint32_t)rng_mix((uint64_t)edit->key_digest << 32 |
                                         g_str_hash(read_text(reader, entry)));
        if (edit->key != NULL)
            read_value(reader, entry, edit);
    }
}

static void read_annotations(Reader *reader, const Doc *doc, Arguments *arguments) {
    read_edits(reader, doc, arguments, METADATA_ANNOTATION);
}

static void read_labels(Reader *reader, const Doc *doc, Arguments *arguments) {
    read_edits(reader, doc, arguments, METADATA_LABEL);
}

// Remembers what a step last wrote, so that writing it again changes nothing.
typedef struct Written {
    struct Written *next;
    Kind kind;
    MetadataDigest key_digest, digest;
} Written;

static void relabel(Arena *arena, Node *node, NodeLabel label) {
    if (g_strcmp0(node_shape_label(node->shape, label.key), label.value) == 0)
        return;
    NodeShape *shape = ARENA_NEW(arena, NodeShape);
    *shape = node_shape_labelled(arena, *node->shape, label.key, label.value);
    node->shape = shape;
}

static void edit_other(ActionCall *call, const MetadataEdit *edit) {
    Arena *arena = &call->sim->arena;
    Kind kind = call->object.meta.kind;
    if (edit->label.key != NULL) {
        relabel(arena, &call->object.node, edit->label);
        return;
    }
    call->scope->other_metadata.item_size = sizeof(Written *);
    Written **place = table_ensure(&call->scope->other_metadata, arena, call->name);
    while (*place != NULL && ((*place)->kind != kind || (*place)->key_digest != edit->key_digest))
        place = &(*place)->next;
    if (*place == NULL)
        *place = ARENA_NEW(arena, Written);
    call->object.meta.other_metadata ^= (*place)->digest ^ edit->digest;
    **place = (Written){(*place)->next, kind, edit->key_digest, edit->digest};
}

static const DeletionList *list_as_of_now(Sim *sim, const MetadataEdit *edit) {
    size_t size = deletion_list_size(edit->value.deletions->count);
    DeletionList *list = memcpy(arena_alloc_raw(&sim->arena, size), edit->value.deletions, size);
    for (size_t i = 0; i < list->count; i++) {
        DeletionEntry *entry = &list->entries[i];
        if (!edit->times[i].given)
            continue;
        entry->marked_at = stamp_at(sim->now + edit->times[i].from_now);
        if (!entry->extra_tilde)
            entry->text = NULL;
    }
    return list;
}

static void edit_typed(ActionCall *call, const MetadataEdit *edit) {
    MetadataValue value = edit->value;
    if (value.deletions != NULL)
        value.deletions = list_as_of_now(call->sim, edit);
    else if (edit->times != NULL && edit->times->given)
        value.number = stamp_at(call->sim->now + edit->times->from_now);
    metadata_set(&call->object.meta, edit->key, value);
}

static bool edit_metadata(ActionCall *call) {
    for (const MetadataEdit *edit = call->arguments->edits; edit != NULL; edit = edit->next)
        (edit->key != NULL ? edit_typed : edit_other)(call, edit);
    return true;
}

// clang-format off
#define ANY_TARGET KEYS(MAY_HAVE("node", key_target, target, "The target.", .kind = KIND_NODE), \
                        MAY_HAVE("machine", key_target, target, "The target.", .kind = KIND_MACHINE), \
                        MAY_HAVE("machineset", key_target, target, "The target.", .kind = KIND_MACHINESET), \
                        MAY_HAVE("pool", key_target, target, "The target.", .kind = KIND_POOL))

const Action metadata_actions[] = {
    {"annotate", ANY_TARGET, EDITS_EACH, edit_metadata, .meaning = "Sets annotations; null removes one.", .read_rest = read_annotations, .open = true},
    {"label", ANY_TARGET, EDITS_EACH, edit_metadata, .meaning = "Sets labels; null removes one.", .read_rest = read_labels, .open = true},
    {0},
};
// clang-format on
