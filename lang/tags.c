// Labels and annotations, from a step's text to the typed members that controllers read.
#include <string.h>

#include "lang/actions.h"
#include "lang/yaml/syntax.h"

typedef enum {
    TAG_PRESENCE, // bool
    TAG_FLAG,     // bool: whether the value is exactly `truth`
    TAG_BOOLEAN,  // bool, by strconv.ParseBool
    TAG_PRIORITY,
    TAG_PRESERVE,
    TAG_STAMP,
    TAG_SECONDS, // uint32_t
    TAG_RESULT,
    TAG_DELETIONS
} TagType;

typedef struct {
    const char *short_key, *key;
    Kind kind;
    bool is_label;
    TagType type;
    size_t offset;
    const char *truth;
} Tag;

// clang-format off
#define NODE_MCM(key) key, "node.machine.sapcloud.io/" key
#define ANNOTATION(kind, type, member) KIND_##kind, false, TAG_##type, offsetof(AnyObject, member)
#define LABEL(kind, type, member) KIND_##kind, true, TAG_##type, offsetof(AnyObject, member)
#define SCALER_TIME "scaler-time", "machine.sapcloud.io/last-deployment-replica-change-by-scaler-time"

static const Tag tags[] = {
    {NODE_MCM("preserve"), ANNOTATION(MACHINE, PRESERVE, machine.annotations.preserve), NULL},
    {"last-applied-preserve", "node.machine.sapcloud.io/last-applied-node-preserve-value", ANNOTATION(MACHINE, PRESERVE, machine.annotations.last_applied_preserve), NULL},
    {"priority", "machinepriority.machine.sapcloud.io", ANNOTATION(MACHINE, PRIORITY, machine.annotations.priority), NULL},
    {"marked-at", "machine.sapcloud.io/marked-for-deletion-time", ANNOTATION(MACHINE, STAMP, machine.annotations.marked_at), NULL},
    {NODE_MCM("effective-creation-timeout"), ANNOTATION(MACHINE, SECONDS, machine.annotations.effective_creation_seconds), NULL},
    {"trigger-deletion", "node.machine.sapcloud.io/trigger-deletion-by-mcm", ANNOTATION(MACHINE, FLAG, machine.annotations.trigger_deletion), "true"},
    {"force-deletion", "force-deletion", LABEL(MACHINE, BOOLEAN, machine.labels.force_deletion), NULL},
    {"force-drain", "force-drain", LABEL(MACHINE, FLAG, machine.labels.force_drain), "True"},
    {NODE_MCM("preserve"), ANNOTATION(NODE, PRESERVE, node.annotations.preserve), NULL},
    {"scale-down-disabled", "cluster-autoscaler.kubernetes.io/scale-down-disabled", ANNOTATION(NODE, FLAG, node.annotations.scale_down_disabled), "true"},
    {"scale-down-disabled-by-mcm", "cluster-autoscaler.kubernetes.io/scale-down-disabled-by-mcm", ANNOTATION(NODE, PRESENCE, node.annotations.scale_down_disabled_by_mcm), NULL},
    {NODE_MCM("not-managed-by-mcm"), ANNOTATION(NODE, PRESENCE, node.annotations.not_managed), NULL},
    {"machine-name", "node.gardener.cloud/machine-name", LABEL(NODE, PRESENCE, node.labels.has_machine_name), NULL},
    {NODE_MCM("candidate-for-update"), LABEL(NODE, PRESENCE, node.labels.update_candidate), NULL},
    {NODE_MCM("selected-for-update"), LABEL(NODE, PRESENCE, node.labels.update_selected), NULL},
    {NODE_MCM("update-result"), LABEL(NODE, RESULT, node.labels.update_result), NULL},
    {"trigger-deletion", "node.machine.sapcloud.io/trigger-deletion-by-mcm", ANNOTATION(POOL, DELETIONS, pool.annotations.shared.trigger_deletion), NULL},
    {SCALER_TIME, ANNOTATION(POOL, STAMP, pool.annotations.shared.scaler_time), NULL},
    {NODE_MCM("effective-creation-timeout"), ANNOTATION(POOL, SECONDS, pool.annotations.shared.effective_creation_seconds), NULL},
    {"unfreeze", "safety.machine.sapcloud.io/unfreeze", ANNOTATION(POOL, FLAG, pool.annotations.unfreeze), "True"},
    {"freeze", "freeze", LABEL(POOL, FLAG, pool.labels.frozen), "True"},
    {SCALER_TIME, ANNOTATION(MACHINESET, STAMP, machineset.annotations.shared.scaler_time), NULL},
    {"unfreeze", "safety.machine.sapcloud.io/unfreeze", ANNOTATION(MACHINESET, FLAG, machineset.annotations.unfreeze), "True"},
    {"freeze", "freeze", LABEL(MACHINESET, FLAG, machineset.labels.frozen), "True"},
    {NODE_MCM("scale-up-disabled"), LABEL(MACHINESET, FLAG, machineset.annotations.scale_up_disabled), "true"},
};
// clang-format on

// A time in an annotation: fixed, or at a distance from the step.
typedef struct {
    Stamp fixed;
    bool relative;
    Duration from_now;
} Moment;

typedef struct {
    DeletionEntry entry;
    Moment marked_at;
} Listing;

struct TagEdit {
    const TagEdit *next;
    const Tag *tag; // NULL for one that no controller reads
    bool removes;
    int64_t number;
    Moment moment;
    const Listing *listings; // `number` of them
    uint32_t key_digest, digest;
};

// RFC 3339, `{now}` or `{now-30s}`. Anything else is as unreadable as it is to upstream.
static Moment parse_moment(const char *text) {
    Moment moment = {.fixed = STAMP_UNREADABLE};
    if (g_str_has_prefix(text, "{now") && g_str_has_suffix(text, "}")) {
        g_autofree char *offset = g_strndup(text + strlen("{now"), strlen(text) - strlen("{now}"));
        moment.relative = *offset == '\0' || (parse_duration(offset, &moment.from_now) == NULL &&
                                              ABS(moment.from_now) <= MAX_DURATION);
        return moment;
    }
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    if (time != NULL && strlen(text) >= strlen("2000-01-01T00:00:00Z") &&
        text[strlen("2000-01-01")] == 'T')
        moment.fixed = (Stamp)CLAMP(g_date_time_to_unix(time), 1, STAMP_UNREADABLE - 1);
    return moment;
}

static Stamp moment_stamp(Moment moment, Time now) {
    return moment.relative ? stamp_at(now + moment.from_now) : moment.fixed;
}

static void read_listings(Reader *reader, const Doc *doc, TagEdit *edit) {
    g_auto(GStrv) texts = g_strsplit(doc->text, ",", MAX_NAMES + 1);
    edit->number = g_strv_length(texts);
    if (edit->number > MAX_NAMES) {
        reader_fail(reader, doc->place, "this lists more than the limit of %d machines", MAX_NAMES);
        return;
    }
    Listing *listings = ARENA_ARRAY(reader->arena, Listing, edit->number + 1);
    edit->listings = listings;
    for (int64_t i = 0; i < edit->number; i++) {
        g_auto(GStrv) parts = g_strsplit(texts[i], "~", 3);
        Listing *listing = &listings[i];
        Doc name = doc_excerpt(parts[0] != NULL ? parts[0] : "", doc->place);
        listing->entry.machine = read_any_name(reader, &name, KIND_MACHINE);
        if (g_strv_length(parts) < 2)
            continue;
        listing->marked_at = parse_moment(parts[1]);
        listing->entry.extra_tilde = parts[2] != NULL;
        if (!listing->marked_at.relative || listing->entry.extra_tilde)
            listing->entry.text = reader_keep(reader, texts[i]);
    }
}

static void read_value(Reader *reader, const Doc *doc, TagEdit *edit) {
    static const char *const truths[] = {"1", "t", "T", "TRUE", "true", "True", NULL};
    const char *text = read_text(reader, doc);
    switch (edit->tag->type) {
    case TAG_PRESENCE:
        edit->number = true;
        break;
    case TAG_FLAG: // an unquoted boolean has no spelling of its own
        edit->number =
            (doc->quoted ? strcmp(text, edit->tag->truth) : g_ascii_strcasecmp(text, "true")) == 0;
        break;
    case TAG_BOOLEAN:
        edit->number = g_strv_contains(truths, text);
        break;
    case TAG_PRIORITY:
        if (!g_ascii_string_to_signed(text, 10, INT32_MIN, INT32_MAX, &edit->number, NULL))
            edit->number = PRIORITY_DEFAULT;
        break;
    case TAG_PRESERVE:
        edit->number = read_preserve(reader, doc);
        break;
    case TAG_STAMP:
        edit->moment = parse_moment(text);
        break;
    case TAG_SECONDS:
        edit->number = read_duration(reader, doc) / SECOND;
        break;
    case TAG_RESULT:
        edit->number = 1 + read_choice(reader, doc, "result", "successful|failed");
        break;
    case TAG_DELETIONS:
        read_listings(reader, doc, edit);
        break;
    }
}

static bool is_key_of(const Tag *tag, const char *key) {
    const char *slash = strchr(tag->key, '/');
    return strcmp(key, tag->short_key) == 0 ||
           strcmp(key, slash != NULL ? slash + 1 : tag->key) == 0 || strcmp(key, tag->key) == 0;
}

static const Tag *find_tag(Reader *reader, const Doc *entry, Kind kind, bool is_label) {
    for (const Tag *tag = tags; tag < tags + COUNT_OF(tags); tag++) {
        if (tag->kind != kind || !is_key_of(tag, entry->key))
            continue;
        if (tag->is_label != is_label)
            reader_fail(reader, entry->key_place, "controllers read '%s' as %s", entry->key,
                        tag->is_label ? "a label; use the action 'label'"
                                      : "an annotation; use the action 'annotate'");
        return tag;
    }
    return NULL;
}

static void read_tags(Reader *reader, const Doc *doc, Arguments *arguments, bool is_label) {
    Kind kind = arguments->target.kind;
    if (kind == KIND_COUNT || doc->count < 2) {
        reader_fail(reader, doc->place,
                    "give a node, machine, machineset or pool, and a key with its value, as in "
                    "{machine: worker-1, %s}",
                    is_label ? "force-deletion: \"True\"" : "preserve: now");
        return;
    }
    for (guint i = 0; i < doc->count; i++) {
        const Doc *entry = doc->items[i];
        if (strcmp(entry->key, kind_info[kind].name) == 0)
            continue;
        if (doc_get(entry, "now") != NULL)
            reader_fail(reader, entry->place, "put \"{now}\" in quotes");
        TagEdit *edit = ARENA_NEW(reader->arena, TagEdit);
        *edit = (TagEdit){.next = arguments->tags,
                          .tag = find_tag(reader, entry, kind, is_label),
                          .removes = entry->type == DOC_NULL,
                          .key_digest = g_str_hash(entry->key) + is_label};
        arguments->tags = edit;
        if (edit->removes)
            continue;
        edit->digest = (uint32_t)rng_mix((uint64_t)edit->key_digest << 32 |
                                         g_str_hash(read_text(reader, entry)));
        if (edit->tag != NULL)
            read_value(reader, entry, edit);
    }
}

void read_annotations(Reader *reader, const Doc *doc, Arguments *arguments) {
    read_tags(reader, doc, arguments, false);
}

void read_labels(Reader *reader, const Doc *doc, Arguments *arguments) {
    read_tags(reader, doc, arguments, true);
}

// Remembers what a step last wrote, so that writing it again changes nothing.
typedef struct Written {
    struct Written *next;
    Kind kind;
    uint32_t key_digest, digest;
} Written;

static void edit_other(ActionCall *call, const TagEdit *edit) {
    Arena *arena = &call->sim->arena;
    Kind kind = call->object.meta.kind;
    call->scope->other_metadata.item_size = sizeof(Written *);
    Written **place = table_ensure(&call->scope->other_metadata, arena, call->name);
    while (*place != NULL && ((*place)->kind != kind || (*place)->key_digest != edit->key_digest))
        place = &(*place)->next;
    if (*place == NULL)
        *place = ARENA_NEW(arena, Written);
    call->object.meta.other_metadata ^= (*place)->digest ^ edit->digest;
    **place = (Written){(*place)->next, kind, edit->key_digest, edit->digest};
}

static const DeletionList *make_list(Sim *sim, const TagEdit *edit) {
    if (edit->number == 0)
        return NULL;
    DeletionList *list = arena_alloc(&sim->arena, deletion_list_size((size_t)edit->number));
    for (; list->count < (size_t)edit->number; list->count++) {
        list->entries[list->count] = edit->listings[list->count].entry;
        list->entries[list->count].marked_at =
            moment_stamp(edit->listings[list->count].marked_at, sim->now);
    }
    return list;
}

static void edit_typed(ActionCall *call, const TagEdit *edit) {
    void *member = (char *)&call->object + edit->tag->offset;
    switch (edit->tag->type) {
    case TAG_PRIORITY:
        call->object.machine.annotations.has_priority = !edit->removes;
        *(int32_t *)member = edit->removes ? PRIORITY_DEFAULT : (int32_t)edit->number;
        break;
    case TAG_PRESERVE:
        *(Preserve *)member = (Preserve)edit->number;
        break;
    case TAG_STAMP:
        *(Stamp *)member = moment_stamp(edit->moment, call->sim->now);
        break;
    case TAG_SECONDS:
        *(uint32_t *)member = (uint32_t)edit->number;
        break;
    case TAG_RESULT:
        *(UpdateResult *)member = (UpdateResult)edit->number;
        break;
    case TAG_DELETIONS:
        *(const DeletionList **)member = make_list(call->sim, edit);
        break;
    default:
        *(bool *)member = edit->number != 0;
    }
}

bool edit_tags(ActionCall *call) {
    for (const TagEdit *edit = call->arguments->tags; edit != NULL; edit = edit->next)
        (edit->tag != NULL ? edit_typed : edit_other)(call, edit);
    return true;
}
