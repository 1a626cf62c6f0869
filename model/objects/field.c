#include "model/objects/field.h"

#include <inttypes.h>
#include <string.h>

#include "model/objects/words.h"

bool value_equal(const Field *field, Value a, Value b) {
    return field->type == VALUE_DELETIONS ? deletion_lists_equal(a.deletions, b.deletions)
                                          : a.number == b.number;
}

void field_write(const Field *field, Object *object, Value value) {
    void *member = (char *)object + field->offset;
    assert(field->size == 1 || field->size == 2 || field->size == 4);
    if (field->size == 1)
        *(uint8_t *)member = (uint8_t)value.number;
    else if (field->size == 2)
        *(uint16_t *)member = (uint16_t)value.number;
    else if (object->kind == KIND_MACHINE &&
             field->offset == offsetof(Machine, annotations.priority))
        machine_set_priority((Machine *)(void *)object, (int32_t)value.number);
    else
        *(uint32_t *)member = (uint32_t)value.number;
}

static bool lists(const char *members, const char *member) {
    size_t length = strlen(member);
    for (const char *at = members; (at = strstr(at, member)) != NULL; at++)
        if ((at == members || at[-1] == ',') && (at[length] == '\0' || at[length] == ','))
            return true;
    return false;
}

Senses field_senses(const Field *field, const char *value) {
    Senses senses = field->senses;
    for (const ValueSense *row = field->value_senses; row != NULL && row->value != NULL; row++)
        if (lists(value, row->value))
            senses |= row->senses;
    return senses;
}

DurationText duration_text(Duration duration) {
    DurationText out;
    Duration rest = ABS(duration);
    char hours[20] = "", minutes[8] = "", seconds[12] = "";
    if (rest >= HOUR)
        g_snprintf(hours, sizeof hours, "%" PRId64 "h", rest / HOUR);
    if (rest % HOUR >= MINUTE)
        g_snprintf(minutes, sizeof minutes, "%" PRId64 "m", rest % HOUR / MINUTE);
    if (rest > 0 && rest < SECOND)
        g_snprintf(seconds, sizeof seconds, "%" PRId64 "ms", rest);
    else if (rest % MINUTE != 0 || rest == 0)
        g_strlcat(g_ascii_formatd(seconds, sizeof seconds, "%g", (double)(rest % MINUTE) / SECOND),
                  "s", sizeof seconds);
    g_snprintf(out.text, sizeof out.text, "%s%s%s%s", duration < 0 ? "-" : "", hours, minutes,
               seconds);
    return out;
}

// In alphabetical order.
static void append_set(GString *out, const char *const *words, uint64_t members) {
    while (members != 0) {
        int first = __builtin_ctzll(members);
        for (uint64_t rest = members; rest != 0; rest &= rest - 1)
            if (strcmp(words[__builtin_ctzll(rest)], words[first]) < 0)
                first = __builtin_ctzll(rest);
        members &= ~((uint64_t)1 << first);
        g_string_append(out, words[first]);
        if (members != 0)
            g_string_append_c(out, ',');
    }
}

static void append_stamp(GString *out, Stamp stamp) {
    if (stamp == STAMP_UNREADABLE)
        g_string_append(out, "unreadable");
    else if (stamp != NO_STAMP)
        g_string_append(out, duration_text(stamp_time(stamp)).text);
}

static void append_deletions(GString *out, const ClusterSpec *spec, const DeletionList *list) {
    for (size_t i = 0; list != NULL && i < list->count; i++) {
        const DeletionEntry *entry = &list->entries[i];
        if (i > 0)
            g_string_append_c(out, ',');
        if (entry->text != NULL) {
            g_string_append(out, entry->text);
            continue;
        }
        g_string_append(out, name_text(spec, KIND_MACHINE, entry->machine).text);
        if (entry->marked_at != NO_STAMP)
            append_stamp(g_string_append_c(out, '~'), entry->marked_at);
    }
}

const char *value_word(const ClusterSpec *spec, const Field *field, Value value) {
    if (field->type == VALUE_ACTOR)
        return actor_info[value.number].name;
    if (field->type == VALUE_PRESERVE)
        return spec->preserve_values[value.number];
    assert(field->type == VALUE_WORD);
    return field->words[value.number];
}

void value_append(GString *out, const ClusterSpec *spec, const Field *field, Value value) {
    switch (field->type) {
    case VALUE_BOOLEAN:
        g_string_append(out, value.number != 0 ? "true" : "false");
        break;
    case VALUE_COUNT:
        g_string_append_printf(out, "%" PRId64, value.number);
        break;
    case VALUE_WORD:
    case VALUE_ACTOR:
    case VALUE_PRESERVE:
        g_string_append(out, value_word(spec, field, value));
        break;
    case VALUE_STAMP:
        append_stamp(out, (Stamp)value.number);
        break;
    case VALUE_NAME:
        if (value.number != 0)
            g_string_append(out, name_text(spec, field->named, value_name(value)).text);
        break;
    case VALUE_TAINTS:
        append_set(out, spec->taint_keys, (uint64_t)value.number);
        break;
    case VALUE_CONDITIONS:
        append_set(out, spec->condition_types, (uint64_t)value.number);
        break;
    case VALUE_DELETIONS:
        append_deletions(out, spec, value.deletions);
        break;
    }
}

bool kinds_are_related(Kind from, Kind to) {
    if (kinds_share_names(from, to))
        return true;
    if (kind_belongs_to_workload(from))
        return to == KIND_WORKLOAD || (from != KIND_WORKLOAD && kinds_share_names(to, KIND_NODE));
    return to == KIND_POOL || (to == KIND_MACHINESET && kinds_share_names(from, KIND_MACHINE));
}

bool related_name(const Store *store, const Object *from, Kind to, Name *name) {
    *name = from->name;
    if (to == from->kind)
        return true;
    if (kind_is_owner(to)) {
        *name = name_of_owner(from->name);
    } else if (to == KIND_MACHINESET) {
        const Machine *machine =
            from->kind == KIND_MACHINE ? as_machine(from) : store_machine(store, from->name);
        if (machine == NULL)
            return false;
        *name = machine_set_name(machine);
    } else if (from->kind == KIND_POD) {
        *name = as_pod(from)->spec.node;
    } else if (from->kind == KIND_VOLUME) {
        *name = as_volume(from)->status.node;
    }
    return true;
}

const Object *store_related(const Store *store, const Object *from, Kind to) {
    Name name;
    if (to == from->kind)
        return from;
    return related_name(store, from, to, &name) ? store_find(store, to, name) : NULL;
}
