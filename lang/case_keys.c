#include "lang/case_keys.h"

#include <string.h>

#include "lang/actions.h"
#include "lang/cluster_keys.h"
#include "lang/policy_keys.h"
#include "lang/schedule.h"
#include "lang/size.h"
#include "lang/step_keys.h"
#include "lang/verdict_keys.h"
#include "lang/yaml/schema.h"

static const KeyType key_remark = {NULL, SCHEMA_TEXT, NULL};
static const KeyType key_cases = {
    NULL, "\"type\": \"array\", \"items\": {\"$ref\": \"#/definitions/case\"}", NULL};

// Real clusters have all of these: watches and requests time out after about a minute.
static const ExploreBounds default_bounds = {.deviations = EXPLORE_DELAY | EXPLORE_FAIL |
                                                           EXPLORE_KILL | EXPLORE_PICK,
                                             .max_deviations = 3,
                                             .max_delay = MINUTE,
                                             .max_down = MINUTE,
                                             .max_steps = 6};

static void read_invented(Reader *reader, const Doc *doc, const Key *key, void *member) {
    g_autofree char *actions = action_words();
    g_autofree char *words = g_strconcat(actions, "|settings", NULL);
    for (guint i = 0; i < doc_length(doc); i++)
        read_choice(reader, doc_item(doc, i), "action", words);
    *(const Doc **)member = doc;
}

static const KeyType key_invented = {read_invented, SCHEMA_TEXTS, NULL};

// clang-format off
static const Key explore_keys[] = {
    KEY("deviations", key_choices, ExploreBounds, deviations, "Which are allowed; all by default.", .words = "delay|fail|kill|pick"),
    KEY("max-deviations", key_count, ExploreBounds, max_deviations, "In one random schedule, step windows aside; 3 by default.", .most = SCHEDULE_CAPACITY / 2),
    KEY("max-delay", key_duration, ExploreBounds, max_delay, "The longest delay or stall; 1m by default."),
    KEY("max-down", key_duration, ExploreBounds, max_down, "How long a killed process may be down; 1m by default."),
    KEY("actions", key_invented, ExploreBounds, actions, "What --invent may do; by default every action, and settings."),
    KEY("max-steps", key_count, ExploreBounds, max_steps, "The most steps and settings that --invent adds to a story; 6 by default.", .least = 1, .most = 12),
    {0},
};

// In the order of reading: names need the pools, expectations the steps, and `violates` both.
const Key scenario_keys[] = {
    {"name", &key_remark, .meaning = "By default the file's name."},
    {"description", &key_remark, .meaning = "The story, in a sentence or two."},
    KEY("duration", key_duration, Case, duration, "How much time to simulate, such as 30m.", .required = true, .least = 1),
    KEY("seed", key_count64, Case, seed, "Fixes what is random by design, whatever --seed says."),
    {"world", &key_world, .meaning = "How fast the cloud and Kubernetes are, and what they do.", .keys = world_keys},
    {"defaults", &key_defaults, .meaning = "Who deployed the controllers: gardener or binary. By default gardener, and binary in the bare world."},
    {"pools", &key_pools, .meaning = "The node pools, such as [{name: worker, replicas: 3}].", .required = true, .keys = pool_keys},
    {"workloads", &key_workloads, .meaning = "What runs on them.", .keys = workload_keys},
    {"initial", &key_initial, .meaning = "Actions that unsettle the cluster before the controllers start."},
    {"steps", &key_steps, .meaning = "What happens from outside, and when.", .keys = step_keys},
    {"autoscaler", &key_autoscaler, .meaning = "Runs the cluster autoscaler's loop.", .keys = autoscaler_keys},
    {"policy", &key_policy, .meaning = "How the controllers behave; or the name of a policy file.", .keys = policy_keys},
    {"flags", &key_flags, .meaning = "Command-line flags, under upstream's names."},
    {"expect", &key_expect, .meaning = "What must hold, besides the built-in checks.", .keys = expectation_keys},
    {"checks", &key_checks, .meaning = "Tunes the built-in checks, as in {no-leak: off, no-stranded-cordon: 30m}; or off for all."},
    {"may-violate", &key_may_violate, .meaning = "Checks and expectations that may be violated."},
    {"violates", &key_violates, .meaning = "Checks and expectations that must be violated."},
    {"schedule", &key_schedule, .meaning = "Deviations from the plain run, as a saved finding has.", .keys = deviation_keys},
    KEY("schedules", key_count, Case, schedules, "Runs the plain schedule, and this many in all with benign deviations.", .least = 1),
    KEY("explore", key_map, Case, explore, "Bounds the search.", .keys = explore_keys),
    KEY("plot", key_map, Case, plot, "What its timeline shows.", .keys = plot_keys),
    {"cases", &key_cases, .meaning = "Variants of the scenario, each with its own verdict."},
    {0},
};

static const KeyType key_added_steps = {NULL, "\"$ref\": \"#/definitions/steps\"", NULL};
static const KeyType key_step_ids = {NULL, SCHEMA_TEXTS, NULL};

const Key case_only_keys[] = {
    {"add-steps", &key_added_steps, .meaning = "Steps besides the scenario's."},
    {"skip-steps", &key_step_ids, .meaning = "The ids of the scenario's steps that this case leaves out."},
    {0},
};
// clang-format on

static Doc *list_under(Reader *reader, Doc *whole, const char *key) {
    Doc *list = doc_get(whole, key);
    if (list == NULL || list->type == DOC_NULL || !read_is(reader, list, DOC_LIST))
        list = doc_set(whole, key, doc_new(DOC_LIST));
    return list;
}

static void append_items(Reader *reader, Doc *whole, const char *key, const Doc *items) {
    for (guint i = 0; read_is_list(reader, items, MAX_STEPS) && i < items->count; i++)
        doc_append(list_under(reader, whole, key), doc_copy(items->items[i]));
}

static void merge_items(Reader *reader, Doc *whole, const Doc *items) {
    Doc *list = list_under(reader, whole, items->key);
    for (guint i = 0; read_is_list(reader, items, MAX_POOLS) && i < items->count; i++) {
        guint index = doc_find_item(list, "name", doc_get(items->items[i], "name"));
        if (index < list->count)
            doc_merge(list->items[index], items->items[i]);
        else
            doc_append(list, doc_copy(items->items[i]));
    }
}

static void skip_steps(Reader *reader, Doc *whole, const Doc *ids) {
    for (guint i = 0; i < doc_length(ids) && reader_ok(reader); i++) {
        Doc *steps = list_under(reader, whole, "steps");
        guint index = doc_find_item(steps, "id", doc_item(ids, i));
        if (index < steps->count)
            doc_remove_at(steps, index);
        else
            reader_fail(reader, doc_item(ids, i)->place, "no step has the id '%s'",
                        read_text(reader, doc_item(ids, i)));
    }
}

static void check_case_keys(Reader *reader, const Doc *entry) {
    size_t shared = keys_count(scenario_keys) - 1; // not `cases`
    for (guint i = 0; i < entry->count && reader_ok(reader); i++) {
        const char *key = entry->items[i]->key;
        if (FIND_ROW(key, scenario_keys, shared) < shared || keys_allow(case_only_keys, key))
            continue;
        g_autofree char *others = ROW_WORDS(scenario_keys, shared);
        reader_reject_key(reader, entry->items[i], others, case_only_keys);
    }
}

static void lay_case_over(Reader *reader, Doc *whole, const Doc *entry) {
    g_autoptr(Doc) plain = doc_new(DOC_MAP);
    check_case_keys(reader, entry);
    for (guint i = 0; i < entry->count; i++) {
        const Doc *value = entry->items[i];
        if (strcmp(value->key, "expect") == 0)
            append_items(reader, whole, "expect", value);
        else if (strcmp(value->key, "pools") == 0 || strcmp(value->key, "workloads") == 0)
            merge_items(reader, whole, value);
        else if (strcmp(value->key, "policy") == 0)
            policy_lay_over(whole, value, SWITCHES_STAY);
        else if (strcmp(value->key, "name") != 0 && !g_str_has_suffix(value->key, "-steps"))
            doc_set(plain, value->key, doc_copy(value));
    }
    doc_merge(whole, plain);
    skip_steps(reader, whole, doc_get(entry, "skip-steps"));
    if (doc_get(entry, "add-steps") != NULL)
        append_items(reader, whole, "steps", doc_get(entry, "add-steps"));
}

Doc *case_document(Reader *reader, const Doc *scenario, const Doc *entry) {
    Doc *whole = doc_new(DOC_MAP);
    whole->place = scenario->place;
    for (guint i = 0; i < scenario->count; i++)
        if (strcmp(scenario->items[i]->key, "cases") != 0)
            doc_set(whole, scenario->items[i]->key, doc_copy(scenario->items[i]));
    if (entry != NULL && read_is(reader, entry, DOC_MAP))
        lay_case_over(reader, whole, entry);
    return whole;
}

// Which conditions make a node unhealthy is a flag, so the scenario's own types can be misspelt
// too.
static void check_condition_types(Reader *reader, const Case *c) {
    ConditionTypes fatal = c->policy.flags[FLAG_NODE_CONDITIONS];
    const char *const *types = c->spec.condition_types;
    for (size_t i = 0; i < c->initial_count + c->step_count; i++) {
        const Step *step = i < c->initial_count ? &c->initial[i] : &c->steps[i - c->initial_count];
        ConditionType type = step->arguments->condition;
        if (type < CONDITION_FIRST_CUSTOM || (fatal & CONDITION_BIT(type)) != 0)
            continue;
        for (ConditionType listed = CONDITION_FIRST_CUSTOM; listed < CONDITION_CAPACITY; listed++)
            if ((fatal & CONDITION_BIT(listed)) != 0 && is_near_miss(types[type], types[listed]))
                reader_fail(reader, step->arguments->target.place,
                            "nothing reads the condition type '%s'; did you mean '%s', which "
                            "node-conditions lists?",
                            types[type], types[listed]);
    }
}

static void number_shared(GHashTable *known, Shared *shared) {
    const Shared *first = g_hash_table_lookup(known, shared->text);
    shared->number = first != NULL ? first->number : g_hash_table_size(known);
    if (first == NULL)
        g_hash_table_insert(known, (char *)shared->text, shared);
}

static void number_conditions(Case *c) {
    g_autoptr(GHashTable) views = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) matches = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < c->step_count + c->expectation_count; i++) {
        Condition *condition =
            (Condition *)(i < c->step_count ? c->steps[i].when
                                            : c->expectations[i - c->step_count].condition);
        if (condition == NULL)
            continue;
        number_shared(views, &condition->view);
        number_shared(matches, &condition->match);
    }
    c->view_count = g_hash_table_size(views);
    c->match_count = g_hash_table_size(matches);
}

void read_case(Reader *reader, Case *c) {
    c->spec = cluster_spec_default();
    c->policy = policy_default();
    c->checks = check_settings_default();
    c->seed = UNSET;
    c->schedules = 1;
    c->explore = default_bounds;
    reader->spec = &c->spec;
    read_keys(reader, c->document, scenario_keys, c);
    settle_policy(reader, c);
    read_triggers(reader, c);
    check_size(reader, c);
    if (!reader_ok(reader))
        return;
    check_condition_types(reader, c);
    number_conditions(c);
}
