#include "lang/conditions.h"

#include <string.h>

// Longer symbols come before their own beginnings.
static const struct {
    const char *symbol;
    Comparison comparison;
} operators[] = {{"!=", COMPARE_NOT_EQUAL}, {"<=", COMPARE_AT_MOST}, {">=", COMPARE_AT_LEAST},
                 {"<", COMPARE_LESS},       {">", COMPARE_GREATER},  {"==", COMPARE_EQUAL},
                 {"=", COMPARE_EQUAL},      {"has ", COMPARE_HAS},   {"lacks ", COMPARE_LACKS}};

// A condition may only mention a word that the model or a step can set: a misspelt one would never
// match, and `never` would pass by accident.
static uint32_t read_member(Reader *reader, const Doc *doc, const Field *field) {
    const ClusterSpec *spec = reader->spec;
    if (field->type == VALUE_CONDITIONS)
        return reader->lenient ? read_condition_type(reader, doc)
                               : READ_ROW(reader, doc, "condition type", spec->condition_types,
                                          CONDITION_CAPACITY);
    uint32_t taint = reader->lenient
                         ? read_taint(reader, doc)
                         : READ_ROW(reader, doc, "taint", spec->taint_keys, TAINT_CAPACITY);
    if (taint_is_kubernetes(spec, (Taint)taint))
        reader_fail(
            reader, doc->place,
            "'taints' leaves out node.kubernetes.io/*; test 'unreachable' or 'unschedulable'");
    return taint;
}

static int64_t read_set(Reader *reader, const Doc *doc, const Field *field) {
    g_auto(GStrv) members = g_strsplit(doc->text, ",", -1);
    uint64_t set = 0;
    for (char **member = members; *member != NULL; member++) {
        Doc part = doc_excerpt(g_strstrip(*member), doc->place);
        set |= (uint64_t)1 << read_member(reader, &part, field);
    }
    return (int64_t)set;
}

static int64_t read_stamp(Reader *reader, const Doc *doc) {
    if (strcmp(doc->text, "unreadable") == 0)
        return STAMP_UNREADABLE;
    Doc size = doc_excerpt(doc->text + (*doc->text == '-'), doc->place);
    Duration since_start = read_duration(reader, &size);
    return stamp_at(*doc->text == '-' ? -since_start : since_start);
}

static Value read_operand(Reader *reader, const Doc *doc, const Field *field) {
    bool blank =
        *doc->text == '\0' || strcmp(doc->text, "''") == 0 || strcmp(doc->text, "null") == 0;
    if (blank && field->type != VALUE_BOOLEAN && field->type != VALUE_COUNT)
        return (Value){0};
    switch (field->type) {
    case VALUE_BOOLEAN:
        return (Value){read_boolean(reader, doc)};
    case VALUE_COUNT:
        return (Value){read_integer(reader, doc, INT32_MIN, INT32_MAX)};
    case VALUE_WORD:
        return (Value){READ_ROW(reader, doc, field->name, field->words, field->word_count)};
    case VALUE_ACTOR:
        return (Value){read_actor(reader, doc)};
    case VALUE_PRESERVE:
        if (g_ascii_strcasecmp(doc->text, "false") == 0)
            return (Value){PRESERVE_FALSE};
        if (reader->lenient)
            return (Value){read_preserve(reader, doc)};
        return (Value){READ_ROW(reader, doc, "preserve value", reader->spec->preserve_values,
                                PRESERVE_CAPACITY)};
    case VALUE_STAMP:
        return (Value){read_stamp(reader, doc)};
    case VALUE_NAME:
        return value_of_name(read_name(reader, doc, field->named));
    case VALUE_DELETIONS:
        return value_of_name(read_name(reader, doc, KIND_MACHINE));
    default:
        return (Value){read_set(reader, doc, field)};
    }
}

static void check_comparison(Reader *reader, const Doc *doc, const Field *field, const Test *test) {
    bool ordered = field->type == VALUE_COUNT || field->type == VALUE_STAMP;
    bool plural = field->type == VALUE_TAINTS || field->type == VALUE_CONDITIONS ||
                  field->type == VALUE_DELETIONS;
    if (test->comparison >= COMPARE_HAS) {
        if (!plural)
            reader_fail(reader, doc->place,
                        "'%s' is one value, so 'has' and 'lacks' do not apply; give the value, or "
                        "!= and the value",
                        field->name);
        else if (test->operand.number == 0)
            reader_fail(reader, doc->place, "say what '%s' has or lacks", field->name);
    } else if (test->comparison >= COMPARE_LESS) {
        if (!ordered)
            reader_fail(reader, doc->place,
                        "'%s' has no order; give a value, a list of values, or != and a value",
                        field->name);
    } else if (field->type == VALUE_DELETIONS && test->operand.number != 0) {
        reader_fail(reader, doc->place, "test '%s' with \"has MACHINE\", \"lacks MACHINE\" or \"\"",
                    field->name);
    }
}

static Test read_test(Reader *reader, const Doc *doc, const Field *field) {
    Test test = {COMPARE_EQUAL, {0}};
    if (doc->type == DOC_MAP)
        reader_fail(reader, doc->place,
                    "write a test as one text, such as \">= 2\" or \"has KEY\"");
    const char *text = doc->type == DOC_NULL ? "" : read_text(reader, doc);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (g_str_has_prefix(text, operators[i].symbol)) {
            test.comparison = operators[i].comparison;
            text += strlen(operators[i].symbol);
            break;
        }
    }
    Doc operand = doc_excerpt(text + strspn(text, " "), doc->place);
    operand.key = doc->key;
    test.operand = read_operand(reader, &operand, field);
    check_comparison(reader, doc, field, &test);
    return test;
}

// A process or a controller stands for all of its actors.
static Tests widen_actors(Reader *reader, Tests tests) {
    Test *wide = ARENA_ARRAY(reader->arena, Test, tests.count * ACTOR_COUNT);
    size_t count = 0;
    for (const Test *test = tests.items; test < tests.items + tests.count; test++) {
        Actor named = (Actor)test->operand.number;
        for (Actor actor = 0; actor < ACTOR_COUNT; actor++)
            if (named == actor || (named != ACTOR_NOBODY && actor_covers(named, actor)))
                wide[count++] = (Test){test->comparison, {actor}};
    }
    return (Tests){wide, count};
}

static Tests read_tests(Reader *reader, const Doc *doc, const Field *field) {
    guint count = GREATER(1, doc_length(doc));
    Test *tests = ARENA_ARRAY(reader->arena, Test, count);
    if (doc->type == DOC_LIST && doc->count == 0) {
        Doc nothing = doc_excerpt("", doc->place);
        tests[0] = read_test(reader, &nothing, field);
    }
    for (guint i = 0; i < doc_length(doc) || (i == 0 && doc->type == DOC_NULL); i++)
        tests[i] = read_test(reader, doc_item(doc, i), field);
    return field->type == VALUE_ACTOR ? widen_actors(reader, (Tests){tests, count})
                                      : (Tests){tests, count};
}

static Term read_term(Reader *reader, const Doc *entry, Kind subject) {
    Term term = {.kind = subject};
    const char *dot = strchr(entry->key, '.');
    if (dot != NULL) {
        g_autofree char *prefix = g_strndup(entry->key, (size_t)(dot - entry->key));
        Doc kind = doc_excerpt(prefix, entry->key_place);
        term.kind = read_kind(reader, &kind);
        if (!kinds_are_related(subject, term.kind))
            reader_fail(reader, entry->key_place,
                        "a %s has no one %s; make the %s the subject of the condition",
                        kind_info[subject].name, prefix, prefix);
    }
    Fields fields = fields_of(term.kind);
    Doc name = doc_excerpt(dot != NULL ? dot + 1 : entry->key, entry->key_place);
    g_autofree char *what = g_strdup_printf("%s field", kind_info[term.kind].name);
    term.field = &fields.items[READ_ROW(reader, &name, what, fields.items, fields.count)];
    term.tests = read_tests(reader, entry, term.field);
    return term;
}

// The entry whose key is a kind.
static const Doc *find_subject(Reader *reader, const Doc *map) {
    const Doc *subject = NULL;
    for (guint i = 0; i < map->count; i++) {
        const Doc *entry = map->items[i];
        if (FIND_ROW(entry->key, kind_info, KIND_COUNT) == KIND_COUNT &&
            strcmp(entry->key, "machinedeployment") != 0)
            continue;
        if (subject != NULL)
            reader_fail(reader, entry->key_place,
                        "a condition is about one kind, and this one has '%s' already; reach a "
                        "related object's fields as in 'node.pods'",
                        subject->key);
        subject = entry;
    }
    if (subject == NULL && doc_get(map, "verb") != NULL)
        reader_fail(reader, map->place, "a condition on requests starts as in {request: evict}");
    if (subject == NULL && map->count > 0) {
        Doc first = doc_key(map->items[0]);
        read_kind(reader, &first); // for its suggestion
    }
    if (subject == NULL)
        reader_fail(reader, map->place,
                    "a condition names an object, as in {node: worker-1, ready: true}");
    return subject;
}

static void read_predicate(Reader *reader, const Doc *doc, Predicate *predicate,
                           const Doc *ignored) {
    const Doc *subject = read_is(reader, doc, DOC_MAP) ? find_subject(reader, doc) : NULL;
    if (subject == NULL)
        return;
    Doc kind = doc_key(subject);
    Term *terms = ARENA_ARRAY(reader->arena, Term, doc->count);
    *predicate = (Predicate){.kind = read_kind(reader, &kind), .terms = terms};
    predicate->names = read_names(reader, subject, predicate->kind);
    for (guint i = 0; i < doc->count; i++)
        if (doc->items[i] != subject && doc->items[i] != ignored)
            terms[predicate->term_count++] = read_term(reader, doc->items[i], predicate->kind);
}

static void read_predicate_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    read_predicate(reader, doc, member, NULL);
}

// The keys but `count`, with the value of `subject` or, for NULL, of each.
static const char *shared_text(Reader *reader, const Doc *doc, const Doc *subject) {
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < doc->count; i++) {
        const Doc *entry = doc->items[i];
        if (strcmp(entry->key, "count") == 0)
            continue;
        g_autofree char *value = subject == NULL || entry == subject ? doc_to_line(entry) : NULL;
        g_string_append_printf(text, "%s: %s\n", entry->key, value != NULL ? value : "");
    }
    return reader_keep(reader, text->str);
}

static void read_condition_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    static const Field count_field = {.name = "count", .type = VALUE_COUNT};
    Condition *condition = ARENA_NEW(reader->arena, Condition);
    g_autofree char *text = doc_to_line(doc);
    const Doc *count = doc_get(doc, "count");
    condition->text = reader_keep(reader, text);
    if (count != NULL)
        condition->count = read_tests(reader, count, &count_field);
    if (doc_get(doc, "request") != NULL) {
        condition->request = read_request_pattern(reader, doc);
        condition->mentions = condition->request->mentions;
        condition->view.text = shared_text(reader, doc, NULL);
    } else {
        read_predicate(reader, doc, &condition->predicate, count);
    }
    if (condition->request == NULL && reader_ok(reader)) {
        const Doc *subject = find_subject(reader, doc);
        condition->mentions = read_mentions(reader, subject, KIND_BIT(condition->predicate.kind));
        condition->view.text = shared_text(reader, doc, subject);
    }
    if (reader_ok(reader))
        condition->match.text = shared_text(reader, doc, NULL);
    *(const Condition **)member = condition;
}

const KeyType key_condition = {read_condition_key, CONDITION_SCHEMA, NULL};
const KeyType key_predicate = {read_predicate_key, CONDITION_SCHEMA, NULL};
