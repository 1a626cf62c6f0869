#include "cli/cases.h"

#include <string.h>

#include "cli/files.h"
#include "reports/output.h"

Overrides *cases_overrides(const Options *options, GError **error) {
    g_autoptr(Overrides) overrides = overrides_new();
    for (char **policy = options->policies; *policy != NULL; policy++)
        if (!overrides_add_policy(overrides, *policy, error))
            return NULL;
    return g_steal_pointer(&overrides);
}

static GPtrArray *find_each_once(Session *session,
                                 bool (*find)(GPtrArray *, const char *, GError **)) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (char **argument = session->options->arguments; *argument != NULL; argument++) {
        g_autoptr(GError) error = NULL;
        if (!find(found, *argument, &error))
            status_raise(&session->status, complain(error));
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < found->len; i++)
        if (g_hash_table_add(seen, g_canonicalize_filename(found->pdata[i], NULL)))
            g_ptr_array_add(paths, g_steal_pointer(&found->pdata[i]));
    return paths;
}

GPtrArray *cases_find_files(Session *session) {
    return find_each_once(session, files_find);
}

GPtrArray *cases_find_files_and_scripts(Session *session) {
    return find_each_once(session, files_find_with_scripts);
}

bool cases_is_policy_file(const char *path) {
    g_autoptr(Doc) document = doc_load(path, NULL);
    return document != NULL && document_is_policy(document);
}

// What a scenario took in from the policies and CSVs that it names still has their places.
static void protect_sources(const Doc *doc, const char *known) {
    if (doc->place.file != NULL && doc->place.file != known)
        output_protect(doc->place.file);
    for (guint i = 0; i < doc->count; i++)
        protect_sources(doc->items[i], doc->place.file);
}

static Scenario *load_protected(const char *path, const Overrides *overrides, GError **error) {
    Scenario *scenario = scenario_load(path, overrides, error);
    if (scenario != NULL)
        protect_sources(scenario->document, NULL);
    return scenario;
}

Scenario *cases_load(Session *session, const char *path, const Overrides *overrides) {
    g_autoptr(GError) error = NULL;
    Scenario *scenario = load_protected(path, overrides, &error);
    if (scenario == NULL &&
        (g_strv_contains((const char *const *)session->options->arguments, path) ||
         !cases_is_policy_file(path)))
        session_add_bad_file(session, path, error);
    return scenario;
}

CaseList case_list_load(Session *session, char *const *paths, guint count,
                        const Overrides *overrides) {
    CaseList list = {g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free),
                     g_ptr_array_new()};
    for (guint i = 0; i < count; i++) {
        Scenario *scenario = cases_load(session, paths[i], overrides);
        if (scenario == NULL)
            continue;
        g_ptr_array_add(list.scenarios, scenario);
        for (size_t j = 0; j < scenario->case_count; j++)
            if (cases_is_selected(session->options, &scenario->cases[j]))
                g_ptr_array_add(list.cases, &scenario->cases[j]);
    }
    return list;
}

void case_list_clear(CaseList *list) {
    g_ptr_array_unref(list->cases);
    g_ptr_array_unref(list->scenarios);
}

bool cases_is_selected(const Options *options, const Case *c) {
    return options->case_name == NULL || strcmp(options->case_name, c->name) == 0;
}

bool cases_fail_for_none(const Options *options, GError **error) {
    return options->case_name != NULL
               ? fail_input(error, "no scenario has a case '%s'", options->case_name)
               : fail_input(error, "these folders have policy files, but no scenario");
}

const Case *cases_select_one(const Options *options, const Scenario *scenario, GError **error) {
    const char *name = options->case_name;
    if (name == NULL && scenario->case_count == 1)
        return scenario->cases;
    const Case *chosen = name != NULL ? scenario_find_case(scenario, name) : NULL;
    if (chosen != NULL)
        return chosen;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < scenario->case_count; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", scenario->cases[i].name);
    if (name == NULL)
        fail_input(error, "%s has several cases; choose one with --case: %s", scenario->path,
                   names->str);
    else if (names->len == 0)
        fail_input(error, "%s has no cases, so --case does not apply", scenario->path);
    else
        fail_input(error, "%s has no case '%s', only: %s", scenario->path, name, names->str);
    return NULL;
}

Scenario *cases_load_one(const Options *options, GError **error) {
    g_autoptr(Overrides) overrides = cases_overrides(options, error);
    if (overrides == NULL)
        return NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!files_find(paths, options->arguments[0], error))
        return NULL;
    if (paths->len > 1) {
        fail_input(
            error, "%s takes one scenario, and the folder %s has %u files; name one, such as %s",
            options->command->name, options->arguments[0], paths->len, (char *)paths->pdata[0]);
        return NULL;
    }
    g_autoptr(Scenario) scenario = load_protected(paths->pdata[0], overrides, error);
    if (scenario == NULL ||
        (options->case_name != NULL && cases_select_one(options, scenario, error) == NULL))
        return NULL;
    return g_steal_pointer(&scenario);
}
