#include "cluster/import/steps.h"

#include "cluster/import/text_tree.h"
#include "lang/names.h"
#include "lang/yaml/syntax.h"
#include "model/objects/metadata.h"
#include "model/objects/words.h"

StepWriter step_writer_new(const ClusterSpec *spec, bool is_timed) {
    return (StepWriter){spec, doc_new(DOC_LIST), is_timed, .actor = ACTOR_USER,
                        .open = text_tree_new(NULL)};
}

void step_writer_clear(StepWriter *writer) {
    doc_free(writer->list);
    g_tree_unref(writer->open);
}

static Doc *add_step(StepWriter *writer, const char *action, Doc *value) {
    Doc *step = doc_append(writer->list, writer->is_timed ? with_duration(NULL, "at", writer->now)
                                                          : doc_new(DOC_MAP));
    doc_set(step, action, value);
    if (writer->actor != ACTOR_USER && writer->actor != ACTOR_NOBODY)
        with_text(step, "as", actor_info[writer->actor].name);
    return step;
}

void write_event(StepWriter *writer, const char *action, Doc *arguments) {
    add_step(writer, action, arguments);
}

static const char *target_key(const char *action, Kind kind) {
    return strcmp(action, "scale-down") == 0 ? "nodes"
           : kind == KIND_WORKLOAD           ? "name"
                                             : kind_info[kind].name;
}

static bool add_target(Doc *holder, const char *key, const char *name) {
    Doc *names = doc_get(holder, key);
    if (doc_length(names) == MAX_NAMES ||
        strcmp(doc_item(names, doc_length(names) - 1)->text, name) == 0)
        return false;
    if (names->type != DOC_LIST) {
        Doc *first = doc_copy(names);
        doc_append(names = doc_set(holder, key, doc_new(DOC_LIST)), first);
    }
    doc_append(names, doc_new_text(name));
    return true;
}

void write_step(StepWriter *writer, const char *action, const Object *target, Doc *arguments) {
    g_autoptr(Doc) owned = arguments;
    NameText name = name_text(writer->spec, target->kind, target->name);
    const char *key = arguments != NULL ? target_key(action, target->kind) : action;
    g_autofree char *line = arguments != NULL ? doc_to_line(arguments) : NULL,
                    *gist = g_strdup_printf("%s %s %s %d %s", duration_text(writer->now).text,
                                            action, key, writer->actor, line != NULL ? line : "");
    // Several pools would share a number out, and each `add-machine` adds one.
    Doc *holder = target->kind != KIND_POOL ? g_tree_lookup(writer->open, gist) : NULL;
    if (holder != NULL && add_target(holder, key, name.text))
        return;
    holder = arguments != NULL ? with_text(NULL, key, name.text) : NULL;
    if (holder != NULL)
        doc_merge(holder, arguments);
    Doc *step = add_step(writer, action, holder != NULL ? holder : doc_new_text(name.text));
    g_tree_insert(writer->open, g_steal_pointer(&gist), holder != NULL ? holder : step);
}

Duration writer_since(const StepWriter *writer, Stamp stamp) {
    return stamp_is_time(stamp) ? MAX(0, writer->now / SECOND * SECOND - stamp_time(stamp)) : 0;
}

// A time that cannot be read stays so, but its text is not copied.
static void append_moment(const StepWriter *writer, GString *out, Stamp stamp) {
    Duration ago = writer_since(writer, stamp);
    if (stamp == STAMP_UNREADABLE)
        g_string_append(out, "unreadable");
    else
        g_string_append_printf(out, "{now%s%s}", ago > 0 ? "-" : "",
                               ago > 0 ? duration_text(ago).text : "");
}

static void append_deletions(const StepWriter *writer, GString *out, const DeletionList *list) {
    for (size_t i = 0; i < list->count; i++) {
        const DeletionEntry *entry = &list->entries[i];
        g_string_append_printf(out, "%s%s", i > 0 ? "," : "",
                               name_text(writer->spec, KIND_MACHINE, entry->machine).text);
        if (entry->marked_at != NO_STAMP)
            append_moment(writer, g_string_append_c(out, '~'), entry->marked_at);
    }
}

static Doc *encode(const StepWriter *writer, const MetadataKey *key, MetadataValue value) {
    g_autoptr(GString) text = g_string_new("");
    if (!value.present)
        return doc_new(DOC_NULL);
    if (key->type == METADATA_DELETIONS)
        append_deletions(writer, text, value.deletions);
    else if (key->type == METADATA_STAMP)
        append_moment(writer, text, (Stamp)value.number);
    else if (key->type == METADATA_PRESERVE)
        g_string_append(text, value.number < PRESERVE_FIRST_INVALID
                                  ? writer->spec->preserve_values[value.number]
                                  : "invalid");
    else if (key->type == METADATA_SECONDS)
        g_string_append(text, duration_text(value.number * SECOND).text);
    else if (key->type == METADATA_RESULT)
        g_string_append(text, value.number == UPDATE_RESULT_FAILED ? "failed" : "successful");
    else if (key->type == METADATA_COUNT || key->type == METADATA_PRIORITY)
        return doc_new_printf("%d", (int32_t)value.number);
    else
        g_string_append(text, key->truth != NULL ? key->truth : "true");
    return doc_new_text(text->str);
}

static bool is_bookkeeping(const MetadataKey *key) {
    static const char *const names[] = {"node", "machine-name", "revision", NULL};
    return g_strv_contains(names, key->short_name);
}

// An absent priority is the default one.
static bool is_same_value(MetadataValue a, MetadataValue b) {
    return a.number == b.number && deletion_lists_equal(a.deletions, b.deletions);
}

void write_metadata(StepWriter *writer, const Object *before, const Object *after) {
    MetadataKeys keys = metadata_keys();
    Doc *maps[] = {[METADATA_ANNOTATION] = NULL, [METADATA_LABEL] = NULL};
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        if (key->kind != after->kind || is_bookkeeping(key) ||
            is_same_value(metadata_get(before, key), metadata_get(after, key)))
            continue;
        maps[key->map] = maps[key->map] != NULL ? maps[key->map] : doc_new(DOC_MAP);
        doc_set(maps[key->map], key->short_name, encode(writer, key, metadata_get(after, key)));
    }
    for (size_t map = 0; map < COUNT_OF(maps); map++)
        if (maps[map] != NULL)
            write_step(writer, map == METADATA_LABEL ? "label" : "annotate", after, maps[map]);
}

void write_taints(StepWriter *writer, const Node *before, const Node *after, Taints taints) {
    static const char *const effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute"};
    const ClusterSpec *spec = writer->spec;
    for (Taint taint = 0; taint < TAINT_CAPACITY; taint++) {
        if (((before->spec.taints ^ after->spec.taints) & taints & TAINT_BIT(taint)) == 0 ||
            g_str_has_prefix(spec->taint_keys[taint], "node.kubernetes.io/"))
            continue;
        bool is_added = node_has_taint(after, taint);
        Doc *arguments = with_text(NULL, "key", spec->taint_keys[taint]);
        if (is_added && spec->taint_values[taint] != NULL)
            with_text(arguments, "value", spec->taint_values[taint]);
        if (is_added && taint >= TAINT_FIRST_CUSTOM &&
            taint_effect(spec, taint) != EFFECT_NO_SCHEDULE)
            with_text(arguments, "effect", effects[taint_effect(spec, taint)]);
        write_step(writer, is_added ? "taint" : "untaint", &after->meta, arguments);
    }
}

void write_condition(StepWriter *writer, const Object *object, ConditionType type,
                     ConditionStatus status, Stamp since) {
    static const char *const statuses[] = {"False", "True", "False", "Unknown"};
    Doc *arguments = with_text(with_text(NULL, "type", writer->spec->condition_types[type]),
                               "status", statuses[status]);
    if (writer_since(writer, since) > 0)
        with_duration(arguments, "since", writer_since(writer, since));
    write_step(writer, "set-condition", object, arguments);
}

Time step_time(const Doc *step) {
    Duration time = 0;
    (void)parse_duration(text_at(step, "at"), &time);
    return time;
}

static int compare_steps(gconstpointer left, gconstpointer right, gpointer unused) {
    Time a = step_time(*(Doc *const *)left), b = step_time(*(Doc *const *)right);
    return (a > b) - (a < b);
}

void steps_sort(Doc *steps) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(steps->count);
    for (guint i = 0; i < steps->count; i++)
        g_ptr_array_add(sorted, steps->items[i]);
    g_ptr_array_sort_with_data(sorted, compare_steps, NULL);
    for (guint i = 0; i < steps->count; i++)
        steps->items[i] = sorted->pdata[i];
}
