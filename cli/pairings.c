#include "cli/pairings.h"

#include "cli/cases.h"
#include "reports/format/wording.h"
#include "reports/output.h"
#include "reports/store/latest.h"

typedef struct {
    Session *session;
    Pairings *pairings;
    Overrides *overrides[SIDES];
    Results *stored;        // or NULL
    GPtrArray *stored_runs; // of RunRecord, without their changes
} Loader;

static void clear_pairing(gpointer pointer) {
    NamedPairing *named = pointer;
    run_record_free(named->pairing.stored_run);
    g_string_free(named->names, TRUE);
}

void pairings_free(Pairings *pairings) {
    g_array_unref(pairings->list);
    g_ptr_array_unref(pairings->unmatched);
    g_ptr_array_unref(pairings->scenarios);
    g_clear_pointer(&pairings->searches, g_ptr_array_unref);
    g_free(pairings);
}

static bool is_database(const char *path) {
    return g_str_has_suffix(path, ".db") || g_str_has_suffix(path, ".sqlite");
}

// A policy's summary separates its settings by spaces, so one can be given back as it is printed.
static bool add_policies(Overrides *overrides, char **values, Side side, GError **error) {
    for (char **value = values; value != NULL && *value != NULL; value++) {
        if (is_database(*value))
            return fail_input(error, "--%s %s: stored results can only be the whole of --base",
                              side_words[side], *value);
        bool is_list = strchr(*value, '=') != NULL && !g_file_test(*value, G_FILE_TEST_EXISTS);
        g_auto(GStrv) words = g_strsplit(*value, " ", is_list ? -1 : 1);
        if (*words == NULL)
            return fail_input(error,
                              "--%s is empty; give a setting such as mcm=v0.62.1, or a policy file",
                              side_words[side]);
        output_protect(*value);
        for (char **word = words; *word != NULL; word++)
            if (**word != '\0' && !overrides_add_policy(overrides, *word, error))
                return false;
    }
    return true;
}

static bool open_stored(Loader *loader, const char *path, GError **error) {
    loader->pairings->stored = true;
    loader->stored = results_open(path, RESULTS_READ, error);
    g_autoptr(GArray) latest = loader->stored != NULL ? latest_runs(loader->stored, error) : NULL;
    for (guint i = 0; latest != NULL && i < latest->len; i++) {
        RunRecord *run = results_load(loader->stored, g_array_index(latest, LatestRun, i).id,
                                      KEEP_VERDICTS, error);
        if (run == NULL)
            return false;
        g_ptr_array_add(loader->stored_runs, run);
    }
    loader->pairings->searches = latest != NULL ? latest_searches(loader->stored, error) : NULL;
    return loader->pairings->searches != NULL;
}

// The new policy starts from the base's profiles, so that `--with` need only say what changes.
static bool read_sides(Loader *loader, char **const sides[SIDES], GError **error) {
    if (sides[BASE] != NULL && sides[BASE][1] == NULL && is_database(sides[BASE][0]))
        return open_stored(loader, sides[BASE][0], error) &&
               add_policies(loader->overrides[WITH], sides[WITH], WITH, error);
    g_autoptr(Overrides) base_alone = overrides_new();
    if (!add_policies(base_alone, sides[BASE], BASE, error))
        return false;
    overrides_add_profiles(loader->overrides[WITH], base_alone);
    overrides_append(loader->overrides[BASE], base_alone);
    return add_policies(loader->overrides[WITH], sides[WITH], WITH, error);
}

static Scenario *keep(Loader *loader, Scenario *scenario) {
    if (scenario != NULL)
        g_ptr_array_add(loader->pairings->scenarios, scenario);
    return scenario;
}

// From the same text, since a pipe can be read only once.
static Scenario *load_base(Loader *loader, const Scenario *with) {
    g_autoptr(GError) error = NULL;
    Scenario *base = scenario_parse(with->text, with->path, loader->overrides[BASE], &error);
    if (base == NULL)
        session_add_bad_file(loader->session, with->path, error);
    return keep(loader, base);
}

// Cases that differ only in what the two sides override are compared once.
static void pair_live(Loader *loader, const Scenario *base, const Scenario *with) {
    GArray *list = loader->pairings->list;
    guint first = list->len;
    g_autoptr(GPtrArray) identities = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < with->case_count; i++) {
        Pairing pairing = {.cases = {&base->cases[i], &with->cases[i]}};
        if (!cases_is_selected(loader->session->options, &with->cases[i]))
            continue;
        g_autofree char *identity = pairing_identity(&pairing);
        guint twin = 0;
        if (g_ptr_array_find_with_equal_func(identities, identity, g_str_equal, &twin)) {
            g_string_append_printf(g_array_index(list, NamedPairing, first + twin).names, ",%s",
                                   with->cases[i].name);
            continue;
        }
        g_ptr_array_add(identities, g_steal_pointer(&identity));
        g_array_append_vals(list, &(NamedPairing){pairing, g_string_new(with->cases[i].name)}, 1);
    }
    if (list->len == first + 1 && loader->session->options->case_name == NULL)
        g_string_truncate(g_array_index(list, NamedPairing, first).names, 0);
}

// Another checkout has other paths, so of the namesakes the one whose path ends most alike counts,
// and of those the latest.
static const RunRecord *find_stored_run(const Loader *loader, const Case *c) {
    const RunRecord *best = NULL;
    size_t best_likeness = 0;
    for (guint i = 0; i < loader->stored_runs->len; i++) {
        const RunRecord *run = loader->stored_runs->pdata[i];
        if (!g_str_equal(run->scenario, c->scenario->name) || !g_str_equal(run->case_name, c->name))
            continue;
        size_t likeness = 0, length = strlen(run->path);
        while (likeness < length &&
               g_str_has_suffix(c->scenario->path, run->path + length - likeness - 1))
            likeness++;
        if (best == NULL || likeness > best_likeness ||
            (likeness == best_likeness && run->id > best->id)) {
            best = run;
            best_likeness = likeness;
        }
    }
    return best;
}

// Only a whole random search can be repeated.
static const SearchRecord *find_stored_search(const Loader *loader, const RunRecord *run) {
    const SearchRecord *best = NULL;
    for (guint i = 0; i < loader->pairings->searches->len; i++) {
        const SearchRecord *search = loader->pairings->searches->pdata[i];
        if (g_str_equal(search->path, run->path) &&
            g_str_equal(search->case_name, run->case_name) &&
            g_str_equal(search->profiles, run->profiles) && search->depth == 0 &&
            search->shards == 1 && !search->invented && search->complete &&
            (best == NULL || search->runs > best->runs))
            best = search;
    }
    return best;
}

static bool pair_stored(Loader *loader, const Case *c, GError **error) {
    const RunRecord *head = find_stored_run(loader, c);
    if (head == NULL) {
        g_ptr_array_add(loader->pairings->unmatched, case_title(c->scenario->name, c->name));
        return true;
    }
    Pairing pairing = {{NULL, c},
                       results_load(loader->stored, head->id, KEEP_CHANGES, error),
                       find_stored_search(loader, head)};
    g_array_append_vals(loader->pairings->list, &(NamedPairing){pairing, g_string_new(c->name)}, 1);
    return pairing.stored_run != NULL;
}

static bool pair_file(Loader *loader, const char *path, GError **error) {
    const Scenario *with = keep(loader, cases_load(loader->session, path, loader->overrides[WITH]));
    const Scenario *base = with != NULL && loader->stored == NULL ? load_base(loader, with) : NULL;
    if (base != NULL)
        pair_live(loader, base, with);
    for (size_t i = 0; with != NULL && loader->stored != NULL && i < with->case_count; i++)
        if (cases_is_selected(loader->session->options, &with->cases[i]) &&
            !pair_stored(loader, &with->cases[i], error))
            return false;
    return true;
}

static bool pair_files(Loader *loader, GError **error) {
    Pairings *pairings = loader->pairings;
    g_autoptr(GPtrArray) paths = cases_find_files(loader->session);
    for (guint i = 0; i < paths->len; i++)
        if (!pair_file(loader, paths->pdata[i], error))
            return false;
    if (pairings->list->len > 0 || loader->session->status != STATUS_OK)
        return true;
    return pairings->unmatched->len > 0
               ? fail_input(error, "the base has no run of these scenarios; `scalerace run PATH "
                                   "--db FILE` stores them")
               : cases_fail_for_none(loader->session->options, error);
}

Pairings *pairings_load(Session *session, char **const sides[SIDES], GError **error) {
    g_autoptr(Overrides) base = cases_overrides(session->options, error);
    if (base == NULL)
        return NULL;
    g_autoptr(Overrides) with = overrides_copy(base);
    g_autoptr(GPtrArray) stored_runs =
        g_ptr_array_new_with_free_func((GDestroyNotify)run_record_free);
    g_autoptr(Pairings) pairings = g_new(Pairings, 1);
    *pairings =
        (Pairings){.list = g_array_new(FALSE, FALSE, sizeof(NamedPairing)),
                   .unmatched = g_ptr_array_new_with_free_func(g_free),
                   .scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free)};
    g_array_set_clear_func(pairings->list, clear_pairing);
    Loader loader = {.session = session,
                     .pairings = pairings,
                     .overrides = {base, with},
                     .stored_runs = stored_runs};
    bool loaded = read_sides(&loader, sides, error) && pair_files(&loader, error);
    g_clear_pointer(&loader.stored, results_close);
    return loaded ? g_steal_pointer(&pairings) : NULL;
}
