#include "lang/rule_keys.h"

#include "lang/conditions.h"
#include "lang/script/points.h"
#include "lang/yaml/schema.h"

enum { MAX_RULES = 64 };

// The first of the hooks at which the decision is made.
static Hook decision_hook(const char *decision) {
    Hook hook = 0;
    while (hook + 1 < HOOK_COUNT && g_strcmp0(hook_info[hook].decision, decision) != 0)
        hook++;
    return hook;
}

char *decision_words(void) {
    GString *words = g_string_new("");
    for (Hook hook = 0; hook < HOOK_COUNT; hook++)
        if (hook_info[hook].decision != NULL && decision_hook(hook_info[hook].decision) == hook)
            g_string_append_printf(words, "%s%s", words->len > 0 ? "|" : "",
                                   hook_info[hook].decision);
    return g_string_free(words, FALSE);
}

static void read_decision(Reader *reader, const Doc *doc, const Key *key, void *member) {
    g_autofree char *words = decision_words();
    g_autofree char *word = words_at(words, read_choice(reader, doc, "decision", words));
    *(HookPoint *)member = decision_hook(word);
}

static void describe_decision(GString *out, const Key *key) {
    g_autofree char *words = decision_words();
    schema_append_words(out, words);
}

static void read_answer(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Rule *rule = member;
    const HookInfo *info = &hook_info[rule->point];
    g_autofree char *what = g_strconcat(info->decision, " answer", NULL);
    // Tools that rewrite YAML turn yes and no into true and false.
    rule->answer = info->words == NULL ? read_boolean(reader, doc)
                                       : read_choice(reader, doc, what, info->words);
}

static void check_subject(Reader *reader, const Doc *doc, HookInfo info, Kind kind) {
    const char *wanted = kind_info[info.subject].name, *given = kind_info[kind].name;
    if (kind == info.subject)
        return;
    g_autofree char *hint =
        kinds_are_related(info.subject, kind)
            ? g_strdup_printf(", and reach the %s's fields as '%s.FIELD'", given, given)
            : g_strdup("");
    reader_fail(reader, doc->place, "%s decides about a %s, not a %s; start with {%s: \"*\"}%s",
                info.decision != NULL ? info.decision : "this hook", wanted, given, wanted, hint);
}

static void check_knowable(Reader *reader, const Doc *doc, const Predicate *predicate) {
    for (size_t i = 0; i < predicate->term_count; i++) {
        const Term *term = &predicate->terms[i];
        g_autofree char *name = g_strjoin(".", kind_info[term->kind].name, term->field->name, NULL);
        const Doc *entry =
            doc_get(doc, name) != NULL ? doc_get(doc, name) : doc_get(doc, term->field->name);
        if (term->field->truth_only)
            reader_fail(reader, entry != NULL ? entry->key_place : doc->place,
                        "a rule sees only a controller's cache, and no cache has %s; 'scalerace "
                        "list fields' shows which fields rules may use",
                        name);
    }
}

// An optional rule keeps the complaint, which explains a typo if the rule never fires.
void read_rule_condition(Reader *reader, const Doc *doc, Rule *rule) {
    if (!reader_ok(reader))
        return;
    Predicate *predicate = ARENA_NEW(reader->arena, Predicate);
    key_predicate.read(reader, doc, NULL, predicate);
    if (rule->optional && !reader_ok(reader)) {
        rule->complaint = reader_keep(reader, reader->error->message);
        g_clear_error(&reader->error);
        reader->lenient = true;
        key_predicate.read(reader, doc, NULL, predicate);
        reader->lenient = false;
    }
    if (!reader_ok(reader))
        return;
    check_subject(reader, doc, point_info(rule->point), predicate->kind);
    check_knowable(reader, doc, predicate);
    rule->predicate = predicate;
}

static void read_test(Reader *reader, const Doc *doc, const Key *key, void *member) {
    read_rule_condition(reader, doc, member);
}

static const KeyType key_decision = {read_decision, NULL, describe_decision};
static const KeyType key_answer = {read_answer, "\"type\": [\"string\", \"boolean\"]", NULL};
static const KeyType key_test = {read_test, CONDITION_SCHEMA, NULL};

// clang-format off
const Key rule_keys[] = {
    KEY("name", key_text, Rule, name, "Names the rule in reports.", .required = true),
    KEY("decide", key_decision, Rule, point, "One of `scalerace list decisions`.", .required = true),
    KEY("optional", key_boolean, Rule, optional, "It may name pools, taints and conditions that the scenario lacks."),
    {"if", &key_test, .meaning = "A condition on the decision's subject, as the controller's cache has it; by default always."},
    {"then", &key_answer, .meaning = "The answer, one of those that `scalerace list decisions` gives.", .required = true},
    {0},
};
// clang-format on

static void read_rules(Reader *reader, const Doc *doc, const Key *key, void *member) {
    if (!read_is_list(reader, doc, MAX_RULES))
        return;
    Rule *rules = ARENA_ARRAY(reader->arena, Rule, doc->count + 1);
    for (guint i = 0; i < doc->count && reader_ok(reader); i++) {
        const Doc *entry = doc->items[i];
        rules[i].line = entry->place.line;
        read_keys(reader, entry, rule_keys, &rules[i]);
        if (reader_ok(reader) && *rules[i].name == '\0')
            reader_fail(reader, entry->place, "a rule's name may not be empty");
        if (reader_ok(reader) && FIND_ROW(rules[i].name, rules, i) < i)
            reader_fail(reader, entry->place, "there is a rule named '%s' already", rules[i].name);
    }
    *(Rules *)member = (Rules){rules, doc->count, .total = doc->count};
}

const KeyType key_rules = {read_rules, NULL, schema_append_maps};

static void add_at(Reader *reader, const Rule ***at, HookPoint point, const Rule *rule) {
    size_t count = 0;
    while (at[point] != NULL && at[point][count] != NULL)
        count++;
    at[point] = arena_grow(reader->arena, at[point], count > 0 ? (count + 1) * sizeof(Rule *) : 0,
                           (count + 2) * sizeof(Rule *));
    at[point][count] = rule;
}

static void place_rule(Reader *reader, Rules *rules, const Rule ***at, const Rule *rule) {
    for (HookPoint point = rule->point;
         point == rule->point || (rule->script == NULL && point < HOOK_COUNT); point++) {
        HookInfo info = point_info(point);
        if (point != rule->point && g_strcmp0(info.decision, hook_info[rule->point].decision) != 0)
            continue;
        add_at(reader, at, point, rule);
        for (ProcessId id = 0; point < HOOK_COUNT && id < PROCESS_COUNT; id++)
            if ((info.processes & 1U << id) != 0)
                rules->watched[id] |= predicate_kinds(rule->predicate);
    }
    if (rule->point >= HOOK_COUNT && predicate_kinds(rule->predicate) != 0)
        reader_fail(reader, ((Place){rule->script, rule->line, 0}),
                    "a request's hook can test only its object's own fields");
}

// Built-in scripts run first, as if upstream had their fixes, and rules of YAML have the last word.
void index_rules(Reader *reader, Rules *rules) {
    if (rules->total == 0 || !reader_ok(reader))
        return;
    const Rule ***at = ARENA_ARRAY(reader->arena, const Rule **, HOOK_POINTS);
    size_t of_yaml = 0;
    while (of_yaml < rules->count && rules->items[of_yaml].script == NULL)
        of_yaml++;
    const size_t spans[][2] = {{rules->count, rules->total}, {of_yaml, rules->count}, {0, of_yaml}};
    for (size_t span = 0; span < COUNT_OF(spans); span++)
        for (size_t i = spans[span][0]; i < spans[span][1]; i++)
            place_rule(reader, rules, at, &rules->items[i]);
    rules->at = (const Rule *const *const *)at;
}

void rules_make_optional(Doc *rules) {
    for (guint i = 0; rules != NULL && i < rules->count; i++)
        if (rules->items[i]->type == DOC_MAP && doc_get(rules->items[i], "optional") == NULL)
            doc_set(rules->items[i], "optional", doc_new_text("true"));
}

void rules_inherit(Doc *rules, const Doc *older) {
    if (rules == NULL || older == NULL || rules->type != DOC_LIST || rules->count == 0)
        return;
    for (guint i = 0; i < older->count; i++)
        if (doc_find_item(rules, "name", doc_get(older->items[i], "name")) == rules->count)
            doc_append(rules, doc_copy(older->items[i]));
}
