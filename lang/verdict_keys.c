#include "lang/verdict_keys.h"

#include <string.h>

#include "lang/step_keys.h"
#include "lang/yaml/schema.h"

// The first four are in the order of ExpectationType.
const Key expectation_keys[] = {
    KEY("at-end", key_condition, Expectation, condition, "It holds when the run ends."),
    KEY("always", key_condition, Expectation, condition, "It holds at the end of every instant."),
    KEY("never", key_condition, Expectation, condition, "It holds at the end of no instant."),
    KEY("eventually", key_condition, Expectation, condition, "It comes to hold."),
    KEY("name", key_text, Expectation, name,
        "For `violates`, and in results; by default its keyword."),
    {"after", NULL, .meaning = "It counts from this step, by its id, or from this time."},
    KEY("within", key_duration, Expectation, within, "It counts for this long."),
    KEY("for", key_duration, Expectation, lasting, "Only a state that lasts this long counts."),
    KEY("optional", key_boolean, Expectation, optional, "It may go without testing anything."),
    {0},
};

static void read_start(Reader *reader, const Doc *doc, const Case *c, Expectation *expectation) {
    bool is_id = FIND_ROW(doc->text, c->steps, c->step_count) < c->step_count;
    if (is_id || !g_ascii_isdigit(*doc->text))
        expectation->after_step = read_step_reference(reader, doc, c);
    else if ((expectation->after_time = read_duration(reader, doc)) >= c->duration)
        reader_fail(reader, doc->place, "this is not before the end of the run, %s",
                    duration_text(c->duration).text);
}

static void read_type(Reader *reader, const Doc *doc, Expectation *expectation) {
    size_t keywords = 0;
    for (ExpectationType type = EXPECT_AT_END; type <= EXPECT_EVENTUALLY; type++) {
        if (doc_get(doc, expectation_keys[type].name) != NULL) {
            expectation->type = type;
            keywords++;
        }
    }
    if (keywords != 1)
        reader_fail(reader, doc->place,
                    "an expectation has one of 'at-end', 'always', 'never' and 'eventually'; start "
                    "another with '- '");
    if (expectation->name == NULL)
        expectation->name = expectation_keys[expectation->type].name;
}

static void check_expectation(Reader *reader, const Doc *doc, const Case *c,
                              const Expectation *expectation) {
    const Condition *condition = expectation->condition;
    bool timed = doc_get(doc, "within") != NULL || doc_get(doc, "for") != NULL;
    if (expectation->type == EXPECT_AT_END && timed)
        reader_fail(reader, doc->place,
                    "'at-end' is judged once, so 'within' and 'for' do not apply");
    if (expectation->type == EXPECT_ALWAYS && condition->request != NULL &&
        condition->count.count == 0)
        reader_fail(reader, doc->place,
                    "'always' of requests needs a 'count'; to forbid a request, use 'never'");
    if (expectation->lasting >=
            LESSER(expectation->within, c->duration - expectation->after_time) &&
        expectation->lasting > 0)
        reader_fail(reader, doc_get(doc, "for")->place,
                    "nothing can last this long in the time that the expectation has; raise "
                    "'duration' or 'within'");
    if (FIND_ROW(expectation->name, check_info, CHECK_COUNT) < CHECK_COUNT)
        reader_fail(reader, doc_get(doc, "name")->place,
                    "'%s' is a built-in check; choose another name", expectation->name);
    const char *mark = strrchr(expectation->name, '#');
    if (*expectation->name == '\0' ||
        (mark != NULL && g_ascii_string_to_unsigned(mark + 1, 10, 1, MAX_EXPECTATIONS, NULL, NULL)))
        reader_fail(
            reader, doc_get(doc, "name")->place,
            "a name may not be empty, nor end as in 'never#2', which tells namesakes apart");
}

static const char *expectation_text(Reader *reader, const Expectation *expectation) {
    g_autoptr(GString) text = g_string_new(expectation_keys[expectation->type].name);
    g_string_append_printf(text, " %s", expectation->condition->text);
    if (expectation->lasting > 0)
        g_string_append_printf(text, " for %s", duration_text(expectation->lasting).text);
    if (expectation->within != FOREVER)
        g_string_append_printf(text, " within %s", duration_text(expectation->within).text);
    if (expectation->after_step != NULL)
        g_string_append_printf(text, " after %s", expectation->after_step->id);
    else if (expectation->after_time > 0)
        g_string_append_printf(text, " after %s", duration_text(expectation->after_time).text);
    return reader_keep(reader, text->str);
}

static guint count_up(GHashTable *counts, const char *name) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_hash_table_insert(counts, (char *)name, GUINT_TO_POINTER(count));
    return count;
}

static void number_namesakes(Reader *reader, Expectation *expectations, size_t count) {
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) so_far = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        count_up(all, expectations[i].name);
    for (Expectation *each = expectations; each < expectations + count; each++) {
        if (GPOINTER_TO_UINT(g_hash_table_lookup(all, each->name)) == 1)
            continue;
        g_autofree char *name = g_strdup_printf("%s#%u", each->name, count_up(so_far, each->name));
        each->name = reader_keep(reader, name);
    }
}

static void read_expect(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Case *c = member;
    if (!read_is_list(reader, doc, MAX_EXPECTATIONS))
        return;
    Expectation *expectations = ARENA_ARRAY(reader->arena, Expectation, doc->count + 1);
    c->expectations = expectations;
    for (; c->expectation_count < doc->count && reader_ok(reader); c->expectation_count++) {
        const Doc *item = doc->items[c->expectation_count];
        Expectation *expectation = &expectations[c->expectation_count];
        *expectation = (Expectation){.line = item->place.line, .within = FOREVER};
        if (doc_get(item, "count") != NULL)
            reader_fail(reader, doc_get(item, "count")->key_place,
                        "'count' goes inside the condition, as in {node: \"*\", count: 2}");
        read_keys(reader, item, expectation_keys, expectation);
        read_type(reader, item, expectation);
        if (doc_get(item, "after") != NULL)
            read_start(reader, doc_get(item, "after"), c, expectation);
        if (!reader_ok(reader))
            return;
        check_expectation(reader, item, c, expectation);
        expectation->text = expectation_text(reader, expectation);
    }
    number_namesakes(reader, expectations, c->expectation_count);
}

static void reject_checks(Reader *reader, const Doc *doc) {
    reader_fail(
        reader, doc->place,
        "give each check 'off' or its limit, as in {no-leak: off, no-stranded-cordon: 30m}");
}

static void read_checks(Reader *reader, const Doc *doc, const Key *key, void *member) {
    CheckSettings *settings = &((Case *)member)->checks;
    if (doc->type == DOC_TEXT) {
        bool off = !read_boolean(reader, doc);
        for (Check check = 0; check < CHECK_COUNT; check++)
            settings->off[check] = off;
        return;
    }
    if (doc->type == DOC_LIST)
        reject_checks(reader, doc);
    for (guint i = 0; reader_ok(reader) && i < doc->count; i++) {
        const Doc *entry = doc->items[i];
        Doc name = doc_key(entry);
        Check check = (Check)READ_ROW(reader, &name, "check", check_info, CHECK_COUNT);
        if (entry->type != DOC_TEXT)
            reject_checks(reader, entry);
        else if (!g_ascii_isdigit(*entry->text))
            settings->off[check] = !read_boolean(reader, entry);
        else if (check_info[check].limit != NULL)
            settings->limits[check] = read_duration(reader, entry);
        else
            reader_fail(reader, entry->place, "'%s' has no limit to set; it is on or off",
                        entry->key);
    }
}

static void describe_checks(GString *out, const Key *key) {
    schema_open_map(g_string_append(out, "\"anyOf\": [{\"type\": [\"boolean\", \"string\"]}, {"));
    for (Check check = 0; check < CHECK_COUNT; check++)
        schema_append_property(out, &(Key){check_info[check].name, &key_boolean,
                                           .meaning = check_info[check].meaning});
    g_string_append(out, "}}]");
}

static void tolerate(Reader *reader, const Doc *doc, Case *c, Tolerance tolerance) {
    size_t check = FIND_ROW(read_text(reader, doc), check_info, CHECK_COUNT);
    bool known = check < CHECK_COUNT;
    if (known)
        c->tolerances[check] = tolerance;
    if (known && c->checks.off[check] && tolerance == MUST_BE_VIOLATED)
        reader_fail(reader, doc->place, "'%s' cannot be violated, since 'checks' turns it off",
                    doc->text);
    size_t index = FIND_ROW(doc->text, c->expectations, c->expectation_count);
    if (index < c->expectation_count)
        ((Expectation *)&c->expectations[index])->tolerance = tolerance;
    if (known || index < c->expectation_count)
        return;
    g_autofree char *first = g_strconcat(doc->text, "#1", NULL);
    if (FIND_ROW(first, c->expectations, c->expectation_count) < c->expectation_count)
        reader_fail(reader, doc->place,
                    "'%s' is ambiguous, since several expectations go by it; give each a 'name' of "
                    "its own, or say %s#1, %s#2",
                    doc->text, doc->text, doc->text);
    g_autofree char *own = ROW_WORDS(c->expectations, c->expectation_count);
    g_autofree char *built_in = ROW_WORDS(check_info, CHECK_COUNT);
    g_autofree char *names = g_strjoin(*own != '\0' ? "|" : "", own, built_in, NULL);
    reader_fail_unknown(reader, doc->place, "check or expectation", doc->text, names);
}

static void read_may_violate(Reader *reader, const Doc *doc, const Key *key, void *member) {
    for (guint i = 0; i < doc_length(doc) && reader_ok(reader); i++)
        tolerate(reader, doc_item(doc, i), member, MAY_BE_VIOLATED);
}

static void read_violates(Reader *reader, const Doc *doc, const Key *key, void *member) {
    for (guint i = 0; i < doc_length(doc) && reader_ok(reader); i++)
        tolerate(reader, doc_item(doc, i), member, MUST_BE_VIOLATED);
}

const KeyType key_expect = {read_expect, NULL, schema_append_maps};
const KeyType key_checks = {read_checks, NULL, describe_checks};
const KeyType key_may_violate = {read_may_violate, SCHEMA_TEXTS, NULL};
const KeyType key_violates = {read_violates, SCHEMA_TEXTS, NULL};
