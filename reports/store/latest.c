#include "reports/store/latest.h"

#include <inttypes.h>

#include "reports/format/escape.h"

typedef struct {
    RunRecord *record;
    const char *command_line; // of its invocation
} Candidate;

static void append_argument(GString *command, const char *option, const char *value) {
    g_autofree char *word = escape_shell_word(value);
    g_string_append_printf(command, "%s %s", option, word);
}

// A record holds its policy in full, but the options that made it are shorter.
static char *replay_command(Candidate run) {
    GString *command = g_string_new(NULL);
    append_argument(command, "scalerace run", run.record->path);
    if (*run.record->case_name != '\0')
        append_argument(command, " --case", run.record->case_name);
    g_auto(GStrv) words = NULL;
    int count = 0;
    g_shell_parse_argv(run.command_line, &count, &words, NULL);
    for (int i = 0; i < count; i++) {
        if (g_str_has_prefix(words[i], "--policy=") || g_str_has_prefix(words[i], "--seed="))
            append_argument(command, "", words[i]);
        if (i + 1 < count &&
            (g_str_equal(words[i], "--policy") || g_str_equal(words[i], "--seed"))) {
            append_argument(command, "", words[i]);
            append_argument(command, "", words[++i]);
        }
    }
    return g_string_free(g_string_append(command, " -v"), FALSE);
}

static void clear_candidate(gpointer candidate) {
    run_record_free(((Candidate *)candidate)->record);
}

static void clear_latest(gpointer run) {
    g_free(((LatestRun *)run)->replay);
}

// The place in `places` of a key, which it takes; `next` if the key is new.
static guint place_of(GHashTable *places, char *key, guint next) {
    const guint *known = g_hash_table_lookup(places, key);
    const guint place = known != NULL ? *known : next;
    g_hash_table_insert(places, key, g_memdup2(&place, sizeof place));
    return place;
}

static GHashTable *text_table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

typedef struct {
    GArray *candidates;
    GHashTable *places; // in `candidates`, by path, case and policy
    GHashTable *texts;  // the latest, by path
} RunIndex;

static bool index_invocation(RunIndex index, Results *results, const Invocation *invocation,
                             GError **error) {
    g_autoptr(GArray) ids = results_run_ids(results, invocation->id, error);
    for (guint i = 0; ids != NULL && i < ids->len; i++) {
        RunRecord *record =
            results_load(results, g_array_index(ids, int64_t, i), KEEP_VERDICTS, error);
        if (record == NULL)
            return false;
        char *path = g_canonicalize_filename(record->path, "/");
        const guint place =
            place_of(index.places, g_strjoin("\n", path, record->case_name, record->policy, NULL),
                     index.candidates->len);
        g_hash_table_insert(index.texts, path, g_strdup(record->text));
        g_array_set_size(index.candidates, MAX(index.candidates->len, place + 1));
        Candidate *candidate = &g_array_index(index.candidates, Candidate, place);
        clear_candidate(candidate);
        *candidate = (Candidate){record, invocation->command_line};
    }
    return ids != NULL;
}

GArray *latest_runs(Results *results, GError **error) {
    g_autoptr(GArray) invocations = results_invocations(results, error);
    if (invocations == NULL)
        return NULL;
    g_autoptr(GArray) candidates = g_array_new(FALSE, TRUE, sizeof(Candidate));
    g_autoptr(GHashTable) places = text_table_new();
    g_autoptr(GHashTable) texts = text_table_new();
    g_array_set_clear_func(candidates, clear_candidate);
    for (guint i = 0; i < invocations->len; i++) {
        const Invocation *invocation = &g_array_index(invocations, Invocation, i);
        if (g_str_equal(invocation->command, "run") &&
            !index_invocation((RunIndex){candidates, places, texts}, results, invocation, error))
            return NULL;
    }
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(LatestRun));
    g_array_set_clear_func(runs, clear_latest);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate candidate = g_array_index(candidates, Candidate, i);
        g_autofree char *path = g_canonicalize_filename(candidate.record->path, "/");
        if (g_str_equal(candidate.record->text, g_hash_table_lookup(texts, path)))
            g_array_append_vals(runs, &(LatestRun){candidate.record->id, replay_command(candidate)},
                                1);
    }
    return runs;
}

GPtrArray *latest_searches(Results *results, GError **error) {
    g_autoptr(GArray) invocations = results_invocations(results, error);
    g_autoptr(GPtrArray) latest = search_records_new();
    g_autoptr(GHashTable) places = text_table_new();
    for (guint i = 0; invocations != NULL && i < invocations->len; i++) {
        g_autoptr(GPtrArray) searches = results_load_searches(
            results, g_array_index(invocations, Invocation, i).id, KEEP_TRACE, error);
        if (searches == NULL)
            return NULL;
        while (searches->len > 0) {
            SearchRecord *search = g_ptr_array_steal_index(searches, 0);
            char *key = g_strdup_printf("%s\n%s\n%s\n%" PRIu64 " %u %u/%u", search->path,
                                        search->case_name, search->profiles, search->seed,
                                        search->depth, search->shard, search->shards);
            const guint place = place_of(places, key, latest->len);
            if (place < latest->len)
                g_ptr_array_remove_index(latest, place);
            g_ptr_array_insert(latest, (gint)place, search);
        }
    }
    return invocations != NULL ? g_steal_pointer(&latest) : NULL;
}

GPtrArray *latest_comparisons(Results *results, const char **command_line, GError **error) {
    g_autoptr(GArray) invocations = results_invocations(results, error);
    if (invocations == NULL)
        return NULL;
    for (guint i = invocations->len; i-- > 0;) {
        const Invocation *invocation = &g_array_index(invocations, Invocation, i);
        g_autoptr(GPtrArray) comparisons = results_load_comparisons(results, invocation->id, error);
        *command_line = invocation->command_line;
        if (comparisons == NULL || comparisons->len > 0)
            return g_steal_pointer(&comparisons);
    }
    return comparisons_new();
}
