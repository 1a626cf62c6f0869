// Reads the arguments of actions.
#include <string.h>

#include "lang/actions/table.h"
#include "lang/yaml/schema.h"
#include "model/objects/words.h"

static void read_target(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Target *target = member;
    if (target->kind != KIND_COUNT)
        reader_fail(reader, doc->key_place,
                    "this step has a %s for its target already; use two steps",
                    kind_info[target->kind].name);
    *target = (Target){.kind = key->kind, .place = doc->place};
    target->is_matched = doc_length(doc) == 1 && strcmp(doc_item(doc, 0)->text, "$name") == 0;
    if (target->is_matched)
        return;
    target->names = read_names(reader, doc, key->kind);
    target->mentions = read_mentions(reader, doc, KIND_BIT(key->kind));
}

// These are too unlike our names for a likely slip to be found, or a wrong one is.
static void refuse_upstream_name(Reader *reader, const Doc *doc, const Key *key) {
    static const char *const names[][2] = {
        {"machine-controller-manager", "mcm"}, {"machine-controller", "provider"},
        {"machine-controller", "machine"},     {"cluster-autoscaler", "autoscaler"},
        {"machine-config-controller", "mco"},  {"dependency-watchdog", "watchdog"}};
    g_auto(GStrv) words = g_strsplit(key->words, "|", -1);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(doc->text, names[i][0]) == 0 &&
            g_strv_contains((const char *const *)words, names[i][1]))
            reader_fail(reader, doc->place, "unknown %s '%s'; here that is called '%s'", key->name,
                        doc->text, names[i][1]);
}

static void read_actor_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    if (key->words != NULL) {
        refuse_upstream_name(reader, doc, key);
        read_choice(reader, doc, key->name, key->words);
    }
    *(Actor *)member = read_actor(reader, doc);
}

// For keys that are by default any.
static bool is_wildcard(const Doc *doc) {
    return strcmp(doc->text, "*") == 0;
}

static void read_any_actor(Reader *reader, const Doc *doc, const Key *key, void *member) {
    if (!is_wildcard(doc))
        *(Actor *)member = read_actor(reader, doc);
}

static void read_kind_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    if (!is_wildcard(doc))
        *(Kind *)member = read_kind(reader, doc);
}

static void read_verb(Reader *reader, const Doc *doc, const Key *key, void *member) {
    if (is_wildcard(doc))
        return;
    Verb verb = *(Verb *)member =
        (Verb)READ_ROW(reader, doc, "verb", verb_words, VERB_CACHE_GET + 1);
    if (verb_is_cloud_call(verb))
        reader_fail(reader, doc->place, "'%s' is a call to the cloud; use the action 'cloud-fault'",
                    doc->text);
}

static void read_api_error_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    if ((*(ApiError *)member = read_api_error(reader, doc)) == API_OK)
        reader_fail(reader, doc->place, "'%s' is no error; try InternalError", doc->text);
}

static void read_cloud_error(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(CloudCode *)member = (CloudCode)(1 + READ_ROW(reader, doc, "cloud error",
                                                    cloud_code_words + 1, CLOUD_CODE_COUNT - 1));
}

static void read_phase(Reader *reader, const Doc *doc, const Key *key, void *member) {
    Phase phase = *(Phase *)member =
        (Phase)READ_ROW(reader, doc, "phase", phase_words, PHASE_COUNT);
    if (phase == PHASE_TERMINATING)
        reader_fail(reader, doc->place,
                    "a machine is Terminating once it has been deleted; use 'delete-machine'");
}

static void read_condition_type_key(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(ConditionType *)member = read_condition_type(reader, doc);
}

static void read_status(Reader *reader, const Doc *doc, const Key *key, void *member) {
    static const char *const words[] = {[STATUS_ABSENT] = "",
                                        [STATUS_TRUE] = "True",
                                        [STATUS_FALSE] = "False",
                                        [STATUS_UNKNOWN] = "Unknown"};
    for (unsigned status = 0; status < COUNT_OF(words); status++)
        if (g_ascii_strcasecmp(doc->text, words[status]) == 0 && doc->type <= DOC_TEXT) {
            *(unsigned *)member = status;
            return;
        }
    READ_ROW(reader, doc, "status", words, COUNT_OF(words));
}

static void read_new_name(Reader *reader, const Doc *doc, const Key *key, void *member) {
    read_object_text(reader, doc);
    *(Name *)member = read_any_name(reader, doc, key->kind);
}

static void describe_actor(GString *out, const Key *key) {
    if (key->words != NULL)
        schema_append_words(out, key->words);
    else
        SCHEMA_APPEND_ROWS(out, actor_info, ACTOR_COUNT);
}

static void describe_cloud_error(GString *out, const Key *key) {
    SCHEMA_APPEND_ROWS(out, cloud_code_words + 1, CLOUD_CODE_COUNT - 1);
}

static void describe_phase(GString *out, const Key *key) {
    SCHEMA_APPEND_ROWS(out, phase_words, PHASE_COUNT);
}

const KeyType key_target = {read_target, SCHEMA_TEXTS, NULL};
const KeyType key_actor = {read_actor_key, NULL, describe_actor};
const KeyType key_any_actor = {read_any_actor, SCHEMA_TEXT, NULL};
const KeyType key_kind = {read_kind_key, SCHEMA_TEXT, NULL};
const KeyType key_verb = {read_verb, SCHEMA_TEXT, NULL};
const KeyType key_api_error = {read_api_error_key, SCHEMA_TEXT, NULL};
const KeyType key_cloud_error = {read_cloud_error, NULL, describe_cloud_error};
const KeyType key_phase = {read_phase, NULL, describe_phase};
const KeyType key_condition_type = {read_condition_type_key, SCHEMA_TEXT, NULL};
const KeyType key_status = {read_status, NULL, NULL};
const KeyType key_new_name = {read_new_name, SCHEMA_TEXT, NULL};

void require_mcm(Reader *reader, const char *what, const Target *target) {
    for (size_t i = 0; i < target->names.count && reader_ok(reader); i++) {
        uint32_t pool = target->names.items[i].owner;
        if (pool < reader->spec->pool_count && reader->spec->pools[pool].manager != MANAGER_MCM)
            reader_fail(reader, target->place,
                        "%s needs a pool that mcm manages, and '%s' has 'manager: mco'", what,
                        reader->spec->pools[pool].name);
    }
}

void action_read(Reader *reader, const Action *action, const Doc *doc, Arguments *arguments) {
    *arguments = (Arguments){.target = {.kind = KIND_COUNT},
                             .count = UNSET,
                             .verb = VERB_COUNT,
                             .kind = KIND_COUNT,
                             .api_error = API_INTERNAL,
                             .config = {SETTING_KEPT, SETTING_KEPT, SETTING_KEPT, SETTING_KEPT,
                                        SETTING_KEPT, SETTING_KEPT, SETTING_KEPT}};
    g_autoptr(Doc) wrapped = NULL;
    if (action->keys[0].name == NULL) {
        if (doc->count > 0 || (doc->type == DOC_TEXT && g_ascii_strcasecmp(doc->text, "true") != 0))
            reader_fail(reader, doc->place, "'%s' takes nothing; write '%s: true'", action->name,
                        action->name);
        return;
    }
    if (doc->type == DOC_TEXT || doc->type == DOC_LIST) {
        wrapped = doc_new(DOC_MAP);
        wrapped->place = doc->place;
        doc_set(wrapped, action->keys[0].name, doc_copy(doc));
        doc = wrapped;
    }
    (action->open ? read_known_keys : read_keys)(reader, doc, action->keys, arguments);
    if (action->read_rest != NULL && reader_ok(reader))
        action->read_rest(reader, doc, arguments);
    g_autofree char *quoted = g_strdup_printf("'%s'", action->name);
    if (action->needs_mcm)
        require_mcm(reader, quoted, &arguments->target);
}
