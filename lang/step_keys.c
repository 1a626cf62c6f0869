#include "lang/step_keys.h"

#include "lang/actions.h"
#include "lang/yaml/schema.h"

static void read_window(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Window *window = member;
    g_auto(GStrv) ends = g_strsplit(read_text(reader, doc), "..", 2);
    Doc start = doc_excerpt(ends[0] != NULL ? g_strstrip(ends[0]) : "", doc->place);
    window->start = read_duration(reader, &start);
    if (g_strv_length(ends) < 2)
        return;
    Doc end = doc_excerpt(g_strstrip(ends[1]), doc->place);
    window->length = read_duration(reader, &end) - window->start;
    if (window->length < 0)
        reader_fail(reader, doc->place, "the window '%s' ends before it starts", doc->text);
}

static const KeyType key_window = {read_window, SCHEMA_TEXT, NULL};
static const KeyType key_trigger = {NULL, CONDITION_SCHEMA, NULL};

const Key step_keys[] = {
    KEY("id", key_text, Step, id,
        "A name by which expectations, schedules and sweeps refer to it."),
    KEY("at", key_window, Step, at, "When it runs: a time, or a window such as 60s..90s."),
    {"when", &key_trigger, .meaning = "It runs once, when this first holds."},
    KEY("after", key_window, Step, at, "How long after its trigger: a duration or a window."),
    KEY("optional", key_boolean, Step, optional, "It may go without firing, or without a target."),
    KEY("as", key_actor, Step, actor, "Who writes, as checks see it; by default the user."),
    {0},
};

// The step's one key that is not in step_keys.
static const Doc *action_entry(Reader *reader, const Doc *doc) {
    const Doc *action = NULL;
    for (guint i = 0; i < doc->count && reader_ok(reader); i++) {
        const Doc *entry = doc->items[i];
        if (keys_allow(step_keys, entry->key))
            continue;
        if (action_find(entry->key) == NULL) {
            g_autofree char *others = action_words();
            reader_reject_key(reader, entry, others, step_keys);
        } else if (action != NULL) {
            reader_fail(
                reader, entry->key_place,
                "a step has one action, and this one has '%s' already; start another with '- '",
                action->key);
        }
        action = entry;
    }
    if (action == NULL)
        reader_fail(reader, doc->place,
                    "this step has no action; add one, as in 'cordon: worker-1'");
    return action;
}

static void read_step(Reader *reader, const Doc *doc, Step *step) {
    *step = (Step){.id = "", .line = doc->place.line, .actor = ACTOR_USER};
    const Doc *action = read_is(reader, doc, DOC_MAP) ? action_entry(reader, doc) : NULL;
    const Doc *after = doc_get(doc, "after");
    if (after != NULL && doc_get(doc, "when") == NULL)
        reader_fail(reader, after->key_place,
                    "'after' counts from a 'when'; without one, give the time itself as 'at'");
    read_known_keys(reader, doc, step_keys, step);
    if (action == NULL || !reader_ok(reader))
        return;
    Arguments *arguments = ARENA_NEW(reader->arena, Arguments);
    step->action = action_find(action->key);
    step->arguments = arguments;
    if (step->action->actor != ACTOR_NOBODY)
        step->actor = step->action->actor;
    action_read(reader, step->action, action, arguments);
    g_autofree char *value = doc_to_line(action);
    g_autofree char *text = g_strconcat(action->key, ": ", value, NULL);
    step->text = reader_keep(reader, text);
    if (arguments->target.is_matched && doc_get(doc, "when") == NULL)
        reader_fail(reader, arguments->target.place,
                    "$name is what a trigger matched, and this step has no 'when'");
}

static void check_timing(Reader *reader, const Doc *doc, const Step *step, Duration duration) {
    const Doc *at = doc_get(doc, "at"), *after = doc_get(doc, "after");
    if ((at == NULL) == (doc_get(doc, "when") == NULL))
        reader_fail(reader, doc->place, "a step has either 'at', a time, or 'when', a condition");
    else if (step->at.start + step->at.length >= duration)
        reader_fail(
            reader, (at != NULL ? at : after)->place,
            "this step would come at or after the end of the run, %s; move it or raise 'duration'",
            duration_text(duration).text);
}

static void read_steps(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Case *c = member;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    if (!read_is_list(reader, doc, MAX_STEPS))
        return;
    Step *steps = ARENA_ARRAY(reader->arena, Step, doc->count + 1);
    c->steps = steps;
    for (; c->step_count < doc->count && reader_ok(reader); c->step_count++) {
        const Doc *item = doc->items[c->step_count];
        Step *step = &steps[c->step_count];
        read_step(reader, item, step);
        if (reader_ok(reader) && step->action->only_initial)
            reader_fail(reader, item->place, "'%s' describes the start; put it under 'initial'",
                        step->action->name);
        check_timing(reader, item, step, c->duration);
        if (*step->id != '\0' && !g_hash_table_add(ids, (char *)step->id))
            reader_fail(reader, doc_get(item, "id")->place,
                        "there is a step with the id '%s' already", step->id);
    }
}

static void check_deployer(Reader *reader, const Doc *doc, const Step *step, const Case *c) {
    if (step->action->needs_gardener && c->policy.defaults != DEFAULTS_GARDENER)
        reader_fail(reader, doc->place, "'%s' needs Gardener; add 'defaults: gardener'",
                    step->action->name);
}

void read_triggers(Reader *reader, Case *c) {
    const Doc *steps = doc_get(c->document, "steps");
    for (size_t i = 0; i < c->step_count && reader_ok(reader); i++) {
        const Doc *when = doc_get(steps->items[i], "when");
        Step *step = (Step *)&c->steps[i];
        check_deployer(reader, steps->items[i], step, c);
        if (when == NULL)
            continue;
        key_condition.read(reader, when, NULL, &step->when);
        const Target *target = &step->arguments->target;
        Kind subject = step->when->predicate.kind;
        if (target->is_matched && step->when->request == NULL &&
            !kinds_are_related(subject, target->kind))
            reader_fail(reader, target->place, "$name is a %s here, which has no one %s",
                        kind_info[subject].name, kind_info[target->kind].name);
    }
}

static void read_initial(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Case *c = member;
    if (!read_is_list(reader, doc, MAX_STEPS))
        return;
    Step *steps = ARENA_ARRAY(reader->arena, Step, doc->count + 1);
    c->initial = steps;
    for (; c->initial_count < doc->count && reader_ok(reader); c->initial_count++) {
        const Doc *item = doc->items[c->initial_count];
        Step *step = &steps[c->initial_count];
        read_step(reader, item, step);
        if (doc_get(item, "at") != NULL || doc_get(item, "when") != NULL)
            reader_fail(
                reader, item->place,
                "'initial' comes before the controllers start; what has a time goes under 'steps'");
        else if (reader_ok(reader) &&
                 (step->action->keys[0].type != &key_target || step->action->needs_gardener))
            reader_fail(reader, item->place,
                        "'%s' is not the state of an object; put it under 'steps', with 'at: 0s'",
                        step->action->name);
    }
}

const Step *read_step_reference(Reader *reader, const Doc *doc, const Case *c) {
    size_t index = FIND_ROW(read_text(reader, doc), c->steps, c->step_count);
    guint64 position = 0;
    if (index < c->step_count)
        return &c->steps[index];
    if (c->step_count > 0 &&
        g_ascii_string_to_unsigned(doc->text, 10, 1, c->step_count, &position, NULL))
        return &c->steps[position - 1];
    READ_ROW(reader, doc, "step id", c->steps, c->step_count);
    return NULL;
}

static void describe_action(GString *out, const Key *key) {
    const Action *action = action_find(key->name);
    g_string_append(out, "\"anyOf\": [{\"type\": [\"string\", \"array\", \"boolean\"]}, {");
    if (action->open)
        g_string_append(out, "\"type\": \"object\"");
    else
        schema_append_map(out, key);
    g_string_append(out, "}]");
}

void describe_step(GString *out) {
    static const KeyType key_action = {NULL, NULL, describe_action};
    schema_open_map(out);
    for (const Key *key = step_keys; key->name != NULL; key++)
        schema_append_property(out, key);
    for (size_t i = 0; i < action_count(); i++) {
        const Action *action = action_at(i);
        schema_append_property(out, &(Key){action->name, &key_action, .meaning = action->meaning,
                                           .keys = action->keys});
    }
    g_string_append_c(out, '}');
}

#define STEPS_SCHEMA "\"$ref\": \"#/definitions/steps\""
const KeyType key_steps = {read_steps, STEPS_SCHEMA, NULL};
const KeyType key_initial = {read_initial, STEPS_SCHEMA, NULL};
