#include "reports/topics.h"

#include "lang/case_keys.h"
#include "lang/policy_text.h"
#include "lang/reference.h"
#include "lang/script/definitions.h"
#include "model/checks/checks.h"
#include "model/objects/metadata.h"
#include "reports/store/columns.h"
#include "runner/meter.h"

static Listing *list_policies(void) {
    static const char *const headings[] = {"name", "component", "default", "meaning", NULL};
    Listing *listing = listing_new(headings);
    Policy defaults = policy_default();
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
        const ProfileInfo *info = &profile_info[profile];
        LISTING_ADD(listing, info->name, component_names[info->component],
                    defaults.profiles[info->component] == profile ? "yes" : "", info->meaning);
    }
    return listing;
}

// As in "v0.61.3 to v0.62.0"; a switch is on in a row of neighbouring profiles.
static char *profiles_with(Switch which) {
    const char *first = NULL, *last = NULL;
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
        if (profile_info[profile].component != switch_info[which].component ||
            !profile_has_switch(profile, which))
            continue;
        last = profile_info[profile].name;
        first = first != NULL ? first : last;
    }
    return first == NULL   ? g_strdup("none")
           : first == last ? g_strdup(first)
                           : g_strconcat(first, " to ", last, NULL);
}

static Listing *list_switches(void) {
    static const char *const headings[] = {"name",   "component", "values", "profiles",
                                           "source", "meaning",   NULL};
    Listing *listing = listing_new(headings);
    for (Switch which = 0; which < SWITCH_COUNT; which++) {
        const SwitchInfo *info = &switch_info[which];
        g_autofree char *profiles = profiles_with(which);
        LISTING_ADD(listing, info->name, component_names[info->component], info->values, profiles,
                    info->source != NULL ? info->source : "", info->meaning);
    }
    return listing;
}

static Listing *list_flags(void) {
    static const char *const headings[] = {"name",   "component", "default",
                                           "values", "meaning",   NULL};
    Listing *listing = listing_new(headings);
    ClusterSpec spec = cluster_spec_default();
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        const FlagInfo *info = &flag_info[flag];
        g_autofree char *fallback = flag_text(&spec, flag, info->fallback);
        LISTING_ADD(listing, info->name, component_names[info->component],
                    fallback != NULL ? fallback : "",
                    info->type == FLAG_TYPE_CHOICE ? info->values : "", info->meaning);
    }
    return listing;
}

static Listing *list_decisions(void) {
    static const char *const headings[] = {"name", "about", "answers", "meaning", NULL};
    Listing *listing = listing_new(headings);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const HookInfo *info = hook_info; info < hook_info + HOOK_COUNT; info++)
        if (info->decision != NULL && g_hash_table_add(seen, (char *)info->decision))
            LISTING_ADD(listing, info->decision, kind_info[info->subject].name,
                        info->words != NULL ? info->words : "yes|no", info->meaning);
    return listing;
}

static char *processes_text(uint32_t processes) {
    GString *text = g_string_new("");
    for (ProcessId process = 0; process < PROCESS_COUNT; process++)
        if ((processes >> process & 1) != 0)
            g_string_append_printf(text, "%s%s", text->len > 0 ? "|" : "",
                                   actor_info[process_actor[process]].name);
    return g_string_free(text, FALSE);
}

static Listing *list_hooks(void) {
    static const char *const headings[] = {"name", "process", "parameters", "answer",
                                           "rule", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (const HookInfo *info = hook_info; info < hook_info + HOOK_COUNT; info++) {
        g_autofree char *processes = processes_text(info->processes);
        g_autofree char *parameters = hook_parameters_text(*info),
                        *answer = hook_answer_text(*info);
        LISTING_ADD(listing, info->name, processes, parameters, answer,
                    info->decision != NULL ? info->decision : "", info->meaning);
    }
    return listing;
}

static Listing *list_script_api(void) {
    static const char *const headings[] = {"name", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (const Builtin *const *table = builtin_tables; *table != NULL; table++) {
        for (const Builtin *builtin = *table; builtin->name != NULL; builtin++) {
            g_autofree char *call = builtin_call_text(builtin);
            LISTING_ADD(listing, call, builtin->meaning);
        }
    }
    return listing;
}

static Listing *list_checks(void) {
    static const char *const headings[] = {"name", "limit", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const CheckInfo *info = &check_info[check];
        g_autofree char *limit =
            info->limit == NULL
                ? g_strdup("")
                : g_strconcat(duration_text(info->default_limit).text, ". ", info->limit, NULL);
        LISTING_ADD(listing, info->name, limit, info->meaning);
    }
    return listing;
}

static Listing *list_actions(void) {
    static const char *const headings[] = {"name", "takes", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (size_t i = 0; i < action_count(); i++) {
        g_autofree char *usage = action_usage(i);
        LISTING_ADD(listing, action_at(i)->name, usage, action_at(i)->meaning);
    }
    return listing;
}

static Listing *list_fields(void) {
    static const char *const headings[] = {"name",       "stored",  "in rules",
                                           "can be set", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        Fields fields = fields_of(kind);
        for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
            g_autofree char *name = g_strconcat(kind_info[kind].name, ".", field->name, NULL);
            LISTING_ADD(listing, name, field->stored ? "yes" : "no",
                        field->truth_only ? "no" : "yes", field->size != 0 ? "yes" : "no",
                        field->meaning);
        }
    }
    return listing;
}

static void add_keys(Listing *listing, const char *prefix, const Key *keys) {
    for (const Key *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        g_autofree char *inner = g_strconcat(name, ".", NULL);
        g_autofree char *meaning = g_strconcat(key->meaning != NULL ? key->meaning : "",
                                               key->required ? " Required." : "", NULL);
        LISTING_ADD(listing, name, key->words != NULL ? key->words : "", meaning);
        if (key->keys != NULL)
            add_keys(listing, inner, key->keys);
    }
}

static Listing *list_keys(void) {
    static const char *const headings[] = {"name", "values", "meaning", NULL};
    Listing *listing = listing_new(headings);
    add_keys(listing, "", scenario_keys);
    add_keys(listing, "cases.", case_only_keys);
    return listing;
}

static Listing *list_metadata(void) {
    static const char *const headings[] = {"name", "on", "as", "full key", NULL};
    Listing *listing = listing_new(headings);
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++)
        LISTING_ADD(listing, key->short_name, kind_info[key->kind].name,
                    key->map == METADATA_LABEL ? "label" : "annotation", key->name);
    return listing;
}

static Listing *list_measures(void) {
    static const char *const headings[] = {"name", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (MeasureId measure = 0; measure < MEASURE_COUNT; measure++)
        LISTING_ADD(listing, measure_info[measure].name, measure_info[measure].meaning);
    return listing;
}

static Listing *list_database(void) {
    static const char *const headings[] = {"table", "columns", "meaning", NULL};
    Listing *listing = listing_new(headings);
    for (const ColumnMeaning *row = column_meanings; row->table != NULL; row++)
        LISTING_ADD(listing, row->table, row->columns, row->meaning);
    return listing;
}

const Topic topics[] = {
    {"policies", list_policies}, {"switches", list_switches},
    {"flags", list_flags},       {"decisions", list_decisions},
    {"hooks", list_hooks},       {"script-api", list_script_api},
    {"checks", list_checks},     {"actions", list_actions},
    {"fields", list_fields},     {"keys", list_keys},
    {"metadata", list_metadata}, {"measures", list_measures},
    {"database", list_database}, {0},
};
