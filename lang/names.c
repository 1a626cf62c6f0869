#include "lang/names.h"

#include <string.h>

#include "model/objects/words.h"

static const Name nobody = {INT32_MAX - 1, 1};

static void reject_name(Reader *reader, const Doc *doc, Kind kind) {
    if (!reader_ok(reader))
        return;
    size_t digits_from = strlen(doc->text);
    while (digits_from > 0 && g_ascii_isdigit(doc->text[digits_from - 1]))
        digits_from--;
    guint64 number = g_ascii_strtoull(doc->text + digits_from, NULL, 10);
    g_autoptr(GString) known = g_string_new("");
    for (uint32_t owner = 0; owner < owner_count(reader->spec, kind); owner++)
        g_string_append_printf(known, "%s%s", owner > 0 ? "|" : "",
                               name_text(reader->spec, kind,
                                         (Name){owner, (uint32_t)CLAMP(number, 1, NAME_MAX_NUMBER)})
                                   .text);
    reader_fail_unknown(reader, doc->place, kind_info[kind].name, doc->text, known->str);
}

Name read_name(Reader *reader, const Doc *doc, Kind kind) {
    Name name = {0, 0};
    if (name_parse(reader->spec, kind, read_text(reader, doc), &name))
        return name;
    if (strchr(doc->text, '*') != NULL)
        reader_fail(reader, doc->place, "name one %s here, without a pattern",
                    kind_info[kind].name);
    if (reader->lenient)
        return nobody;
    reject_name(reader, doc, kind);
    return (Name){0, 0};
}

size_t pool_stem_length(const PoolSpec *pool) {
    const char *suffix = pool->node.zone != NO_ZONE ? g_strrstr(pool->name, "-z") : NULL;
    bool is_part =
        suffix != NULL && g_ascii_string_to_unsigned(suffix + 2, 10, 1, G_MAXUINT, NULL, NULL);
    return is_part ? (size_t)(suffix - pool->name) : strlen(pool->name);
}

bool pool_is_zone_of(const PoolSpec *pool, const char *stem) {
    return g_str_has_prefix(pool->name, stem) && pool->name[strlen(stem)] != '\0' &&
           pool_stem_length(pool) == strlen(stem);
}

static bool covers_owner(const ClusterSpec *spec, Kind kind, uint32_t owner, const char *text) {
    if (!g_str_has_suffix(text, "*"))
        return kind == KIND_POOL && pool_is_zone_of(&spec->pools[owner], text);
    NameText all = name_text(spec, kind, (Name){owner, NAME_ANY});
    return strncmp(all.text, text, strlen(text) - 1) == 0;
}

// Looking a name up compares it with every pool or workload, and a pattern costs several times
// that.
static void charge(Reader *reader, const Doc *doc, Kind kind) {
    enum { PATTERN_COST = 8, MAX_COMPARISONS = 20000000 };
    reader->comparisons += (size_t)owner_count(reader->spec, kind) *
                           (g_str_has_suffix(doc->text, "*") ? PATTERN_COST : 1);
    if (reader->comparisons > MAX_COMPARISONS)
        reader_fail(reader, doc->place,
                    "the names so far, times the pools or workloads that each may mean, pass the "
                    "limit of %d",
                    MAX_COMPARISONS);
}

static void add_given_names(const ClusterSpec *spec, Kind kind, const char *pattern,
                            GArray *names) {
    for (Kind given = 0; given < KIND_COUNT; given++)
        FOR_EACH_NAME (name, &spec->names.by_name[given])
            if (kinds_share_names(kind, given) &&
                strncmp(name_table_text(&spec->names, given, name), pattern, strlen(pattern) - 1) ==
                    0 &&
                (given == kind || !table_has(&spec->names.by_name[kind], name)))
                g_array_append_val(names, name);
}

// False if the text means nothing of this kind.
static bool add_names(Reader *reader, const Doc *doc, Kind kind, GArray *names) {
    const char *text = read_text(reader, doc);
    Name name = {NAME_ANY, NAME_ANY};
    guint before = names->len;
    if (strcmp(text, "*") != 0)
        charge(reader, doc, kind);
    if (strcmp(text, "*") == 0 || name_parse(reader->spec, kind, text, &name)) {
        g_array_append_val(names, name);
        return true;
    }
    for (uint32_t owner = 0; owner < owner_count(reader->spec, kind); owner++) {
        name = (Name){owner, kind_is_owner(kind) ? 0 : NAME_ANY};
        if (covers_owner(reader->spec, kind, owner, text))
            g_array_append_val(names, name);
    }
    if (names->len == before && g_str_has_suffix(text, "*"))
        add_given_names(reader->spec, kind, text, names);
    if (names->len == before && reader->lenient)
        g_array_append_val(names, nobody);
    return names->len > before;
}

static void reject_names(Reader *reader, const Doc *doc, Kind kind) {
    if (strchr(doc->text, '*') != NULL)
        reader_fail(reader, doc->place,
                    "'%s' matches no %s; a pattern is the start of a %s's name and then '*'",
                    doc->text, kind_info[kind].name,
                    kind_belongs_to_workload(kind) ? "workload" : "pool");
    reject_name(reader, doc, kind);
}

void read_names_by_kind(Reader *reader, const Doc *doc, Kinds kinds, Names *by_kind) {
    Kind likeliest =
        (kinds & KIND_BIT(KIND_MACHINE)) != 0 ? KIND_MACHINE : (Kind)__builtin_ctz(kinds);
    guint count = doc_length(doc);
    g_autofree bool *understood = g_new0(bool, count + 1);
    if (count == 0 || count > MAX_NAMES)
        reader_fail(reader, doc->place, "name from one %s to the limit of %d here, or use '*'",
                    kind_info[likeliest].name, MAX_NAMES);
    for (Kinds rest = kinds; rest != 0; rest &= (Kinds)(rest - 1)) {
        Kind kind = (Kind)__builtin_ctz(rest);
        g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(Name));
        for (guint i = 0; i < count && reader_ok(reader); i++)
            understood[i] |= add_names(reader, doc_item(doc, i), kind, names);
        Name *items = ARENA_ARRAY(reader->arena, Name, names->len + 1);
        for (guint i = 0; i < names->len; i++)
            items[i] = g_array_index(names, Name, i);
        by_kind[kind] = (Names){items, names->len};
    }
    for (guint i = 0; i < count && reader_ok(reader); i++)
        if (!understood[i])
            reject_names(reader, doc_item(doc, i), likeliest);
}

Names read_names(Reader *reader, const Doc *doc, Kind kind) {
    Names by_kind[KIND_COUNT] = {0};
    read_names_by_kind(reader, doc, KIND_BIT(kind), by_kind);
    return by_kind[kind];
}

Name read_any_name(Reader *reader, const Doc *doc, Kind kind) {
    ClusterSpec *spec = reader->spec;
    Name name = {0, 0};
    if (name_parse(spec, kind, doc->text, &name))
        return name;
    if (spec->stray_count == MAX_STRAY_NAMES) {
        reader_fail(reader, doc->place, "more names of no pool's form than the limit of %d",
                    MAX_STRAY_NAMES);
        return (Name){0, 0};
    }
    name = (Name){spec->pool_count, ++spec->stray_count};
    name_table_add(&spec->names, reader->arena, KIND_MACHINE, name, doc->text);
    return name;
}

Kind read_kind(Reader *reader, const Doc *doc) {
    if (strcmp(doc->text, "machinedeployment") == 0)
        return KIND_POOL;
    return (Kind)READ_ROW(reader, doc, "kind", kind_info, KIND_COUNT);
}

Actor read_actor(Reader *reader, const Doc *doc) {
    return (Actor)READ_ROW(reader, doc, "actor", actor_info, ACTOR_COUNT);
}

static uint32_t read_word(Reader *reader, const Doc *doc, const char *what, const char **words,
                          uint32_t capacity) {
    const char *text = read_text(reader, doc);
    if (*text == '\0')
        reader_fail(reader, doc->place, "a %s may not be empty", what);
    for (uint32_t i = 0; i < capacity && reader_ok(reader); i++) {
        if (words[i] == NULL)
            words[i] = reader_keep(reader, text);
        if (strcmp(words[i], text) == 0)
            return i;
    }
    reader_fail(reader, doc->place, "one %s more than the limit of %u, the model's own included",
                what, capacity);
    return 0;
}

static void check_taint_key(Reader *reader, const Doc *doc) {
    if (*read_text(reader, doc) == '\0')
        reader_fail(reader, doc->place, "a taint key may not be empty");
    if (!reader->lenient)
        refuse_near_miss(reader, doc, "taint key", reader->spec->taint_keys, TAINT_FIRST_CUSTOM);
    if (strpbrk(doc->text, "=:") != NULL)
        reader_fail(reader, doc->place,
                    "'%s' is more than a taint's key; 'value' and 'effect' are keys of their own",
                    doc->text);
}

Taint read_taint(Reader *reader, const Doc *doc) {
    check_taint_key(reader, doc);
    return (Taint)read_word(reader, doc, "taint key", reader->spec->taint_keys, TAINT_CAPACITY);
}

Taint read_whole_taint(Reader *reader, const Doc *key, const char *value, TaintEffect effect) {
    check_taint_key(reader, key);
    Taint taint = cluster_spec_taint(reader->spec, reader_keep(reader, key->text),
                                     value != NULL ? reader_keep(reader, value) : NULL, effect);
    if (taint == TAINT_CAPACITY)
        reader_fail(reader, key->place,
                    "one taint more than the limit of %d, the model's own included",
                    TAINT_CAPACITY);
    return reader_ok(reader) ? taint : 0;
}

Zone read_zone_name(Reader *reader, const Doc *doc) {
    Zone zone = cluster_spec_zone(reader->spec, reader_keep(reader, read_object_text(reader, doc)));
    if (zone == ZONE_CAPACITY)
        reader_fail(reader, doc->place, "one zone more than the limit of %d", ZONE_CAPACITY - 1);
    return reader_ok(reader) ? zone : NO_ZONE;
}

Zone read_known_zone(Reader *reader, const Doc *doc) {
    const char **zones = &reader->spec->zones[NO_ZONE + 1];
    size_t count = 0;
    while (count < ZONE_CAPACITY - 1 && zones[count] != NULL)
        count++;
    return (Zone)(READ_ROW(reader, doc, "zone", zones, count) + 1);
}

ConditionType read_condition_type(Reader *reader, const Doc *doc) {
    if (!reader->lenient)
        refuse_near_miss(reader, doc, "condition type", reader->spec->condition_types,
                         CONDITION_FIRST_CUSTOM);
    return (ConditionType)read_word(reader, doc, "condition type", reader->spec->condition_types,
                                    CONDITION_CAPACITY);
}

Preserve read_preserve(Reader *reader, const Doc *doc) {
    if (doc->type == DOC_NULL)
        return PRESERVE_ABSENT;
    if (*read_text(reader, doc) == '\0')
        return PRESERVE_EMPTY;
    if (!doc->quoted && g_ascii_strcasecmp(doc->text, "false") == 0)
        return PRESERVE_FALSE;
    return (Preserve)read_word(reader, doc, "preserve value", reader->spec->preserve_values,
                               PRESERVE_CAPACITY);
}

const char *read_object_text(Reader *reader, const Doc *doc) {
    const char *text = read_text(reader, doc);
    if (*text == '\0' || strlen(text) > NAME_MAX_LENGTH)
        reader_fail(reader, doc->place, "a name has from 1 character to the limit of %d",
                    NAME_MAX_LENGTH);
    else if (strchr(text, '*') != NULL || strcmp(text, "$name") == 0)
        reader_fail(reader, doc->place,
                    "'%s' cannot be a name, since '*' and '$name' stand for other objects", text);
    return reader_ok(reader) ? text : "";
}

ApiError read_api_error(Reader *reader, const Doc *doc) {
    guint64 status = 0;
    if (g_ascii_string_to_unsigned(doc->text, 10, 1, 599, &status, NULL))
        for (ApiError error = 0; error < API_ERROR_COUNT; error++)
            if (api_error_statuses[error] == (status / 100 == 2 ? 200 : status))
                return error;
    return (ApiError)READ_ROW(reader, doc, "API error", api_error_words, API_ERROR_COUNT);
}
