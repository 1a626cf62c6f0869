#include "lang/rule_keys.h"

#include "lang/conditions.h"
#include "lang/yaml/schema.h"

enum { MAX_RULES = 64 };

static void read_decision(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(Decision *)member =
        (Decision)READ_ROW(reader, doc, "decision", decision_info, DECISION_COUNT);
}

static void describe_decision(GString *out, const Key *key) {
    SCHEMA_APPEND_ROWS(out, decision_info, DECISION_COUNT);
}

static void read_answer(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Rule *rule = member;
    const DecisionInfo *info = &decision_info[rule->decision];
    g_autofree char *words = decision_answers(rule->decision);
    g_autofree char *what = g_strconcat(info->name, " answer", NULL);
    // Tools that rewrite YAML turn yes and no into true and false.
    if (info->first_answer == ANSWER_YES)
        rule->answer = read_boolean(reader, doc) ? ANSWER_YES : ANSWER_NO;
    else
        rule->answer = (Answer)(info->first_answer + read_choice(reader, doc, what, words));
}

static void check_subject(Reader *reader, const Doc *doc, Decision decision, Kind kind) {
    const DecisionInfo *info = &decision_info[decision];
    const char *wanted = kind_info[info->subject].name, *given = kind_info[kind].name;
    if (kind == info->subject)
        return;
    g_autofree char *hint =
        kinds_are_related(info->subject, kind)
            ? g_strdup_printf(", and reach the %s's fields as '%s.FIELD'", given, given)
            : g_strdup("");
    reader_fail(reader, doc->place, "%s decides about a %s, not a %s; start with {%s: \"*\"}%s",
                info->name, wanted, given, wanted, hint);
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
static void read_test(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Rule *rule = member;
    Predicate *predicate = ARENA_NEW(reader->arena, Predicate);
    key_predicate.read(reader, doc, key, predicate);
    if (rule->optional && !reader_ok(reader)) {
        rule->complaint = reader_keep(reader, reader->error->message);
        g_clear_error(&reader->error);
        reader->lenient = true;
        key_predicate.read(reader, doc, key, predicate);
        reader->lenient = false;
    }
    if (!reader_ok(reader))
        return;
    check_subject(reader, doc, rule->decision, predicate->kind);
    check_knowable(reader, doc, predicate);
    rule->predicate = predicate;
}

static const KeyType key_decision = {read_decision, NULL, describe_decision};
static const KeyType key_answer = {read_answer, "\"type\": [\"string\", \"boolean\"]", NULL};
static const KeyType key_test = {read_test, CONDITION_SCHEMA, NULL};

// clang-format off
const Key rule_keys[] = {
    KEY("name", key_text, Rule, name, "Names the rule in reports.", .required = true),
    KEY("decide", key_decision, Rule, decision, "One of `scalerace list decisions`.", .required = true),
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
    *(Rules *)member = (Rules){rules, doc->count};
}

const KeyType key_rules = {read_rules, NULL, schema_append_maps};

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
