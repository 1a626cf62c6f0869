#include "reports/store/latest.h"

#include <inttypes.h>
#include <string.h>

typedef enum { OF_RUNS, OF_HISTORIES, OF_BAD_FILES, OF_SEARCHES, OF_SWEEPS, SORTS } Sort;

// What is last known of a file.
typedef struct {
    const Invocation *invocation;
    bool loaded;
    char *text; // that it last ran with, or NULL
} FileState;

typedef struct {
    Results *results;
    const Invocation *invocation; // that is being read
    GArray *arrays[SORTS];
    GHashTable *places; // in its array, by a result's sort and key
    GHashTable *files;  // of FileState, by path
} Loader;

static void clear_run(gpointer result) {
    run_record_free(((LatestResult *)result)->run);
}

static void clear_bad_file(gpointer result) {
    g_free((gpointer)((LatestResult *)result)->bad_file);
}

static void clear_search(gpointer result) {
    g_clear_pointer(&((LatestResult *)result)->search, search_record_free);
}

static void clear_sweep(gpointer result) {
    sweep_record_free(((LatestResult *)result)->sweep);
}

static const GDestroyNotify clears[SORTS] = {clear_run, clear_run, clear_bad_file, clear_search,
                                             clear_sweep};

static void free_file_state(gpointer state) {
    g_free(((FileState *)state)->text);
    g_free(state);
}

// Databases are merged across machines, so paths are compared as they were given.
static char *plain_path(const char *path) {
    return g_canonicalize_filename(path, "/");
}

static FileState *state_of(const Loader *loader, const char *path) {
    g_autofree char *key = plain_path(path);
    FileState *state = g_hash_table_lookup(loader->files, key);
    if (state == NULL)
        g_hash_table_insert(loader->files, g_steal_pointer(&key), state = g_new0(FileState, 1));
    return state;
}

static FileState *note_file(const Loader *loader, const char *path, bool loaded) {
    FileState *state = state_of(loader, path);
    state->invocation = loader->invocation;
    state->loaded = loaded;
    return state;
}

// In place of an earlier one with this path and key. Frees the key.
static void put(const Loader *loader, Sort sort, LatestResult result, char *key) {
    GArray *array = loader->arrays[sort];
    g_autofree char *path = plain_path(result.path), *own = key;
    char *whole = g_strdup_printf("%u\n%s\n%s", sort, path, own);
    const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(loader->places, whole));
    result.invocation = loader->invocation;
    if (place == 0) {
        g_array_append_val(array, result);
    } else {
        clears[sort](&g_array_index(array, LatestResult, place - 1));
        g_array_index(array, LatestResult, place - 1) = result;
    }
    g_hash_table_insert(loader->places, whole, GUINT_TO_POINTER(place == 0 ? array->len : place));
    note_file(loader, result.path, sort != OF_BAD_FILES);
}

static bool load_runs(const Loader *loader, GError **error) {
    const bool of_cases = g_str_equal(loader->invocation->command, "run");
    g_autoptr(GArray) ids = results_run_ids(loader->results, loader->invocation->id, error);
    for (guint i = 0; ids != NULL && i < ids->len; i++) {
        RunRecord *run =
            results_load(loader->results, g_array_index(ids, int64_t, i), KEEP_VERDICTS, error);
        if (run == NULL)
            return false;
        const LatestResult result = {.path = run->path, .run = run};
        if (run_record_is_history(run)) {
            put(loader, OF_HISTORIES, result, g_strdup_printf("%" PRId64, run->origin));
        } else if (of_cases) {
            FileState *state = state_of(loader, run->path);
            g_free(state->text);
            state->text = g_strdup(run->text);
            put(loader, OF_RUNS, result, g_strjoin("\n", run->case_name, run->policy, NULL));
        } else {
            note_file(loader, run->path, true);
            run_record_free(run);
        }
    }
    return ids != NULL;
}

static bool load_bad_files(const Loader *loader, GError **error) {
    g_autoptr(GArray) rows =
        results_rows(loader->results, &bad_file_layout, loader->invocation->id, error);
    for (guint i = 0; rows != NULL && i < rows->len; i++) {
        const BadFile *file = g_memdup2(&g_array_index(rows, BadFile, i), sizeof(BadFile));
        put(loader, OF_BAD_FILES, (LatestResult){.path = file->path, .bad_file = file},
            g_strdup(""));
    }
    return rows != NULL;
}

static bool load_searches(const Loader *loader, GError **error) {
    g_autoptr(GPtrArray) searches =
        results_load_searches(loader->results, loader->invocation->id, KEEP_TRACE, error);
    for (guint i = 0; searches != NULL && i < searches->len; i++) {
        SearchRecord *search = searches->pdata[i];
        put(loader, OF_SEARCHES, (LatestResult){.path = search->path, .search = search},
            g_strdup_printf("%s\n%s\n%" PRIu64 " %u %d %u/%u", search->case_name, search->profiles,
                            search->seed, search->depth, search->invented, search->shard,
                            search->shards));
    }
    if (searches != NULL)
        g_ptr_array_set_free_func(searches, NULL);
    return searches != NULL;
}

static bool load_sweeps(const Loader *loader, GError **error) {
    g_autoptr(GPtrArray) sweeps =
        results_load_sweeps(loader->results, loader->invocation->id, error);
    for (guint i = 0; sweeps != NULL && i < sweeps->len; i++) {
        SweepRecord *sweep = sweeps->pdata[i];
        put(loader, OF_SWEEPS, (LatestResult){.path = sweep->path, .sweep = sweep},
            g_strjoin("\n", sweep->case_name, sweep->profiles, sweep->axes[0].name,
                      sweep->axis_count > 1 ? sweep->axes[1].name : "", NULL));
    }
    if (sweeps != NULL)
        g_ptr_array_set_free_func(sweeps, NULL);
    return sweeps != NULL;
}

// Whether it ran every case of a folder that would hold the file.
static bool covers(const Invocation *invocation, const char *path) {
    g_auto(GStrv) words = NULL;
    if (!g_str_equal(invocation->command, "run") ||
        !g_shell_parse_argv(invocation->command_line, NULL, &words, NULL))
        return false;
    g_autofree char *file = plain_path(path);
    bool covered = false;
    for (GStrv word = words + MIN(g_strv_length(words), 2); *word != NULL; word++) {
        if (g_str_has_prefix(*word, "--case"))
            return false;
        g_autofree char *folder = plain_path(*word);
        covered |=
            g_str_has_prefix(file, folder) && (folder[1] == '\0' || file[strlen(folder)] == '/');
    }
    return covered;
}

// Where the command ran on another machine, only a later run of the file's folder can tell.
static bool is_gone(const GArray *invocations, const Invocation *last_seen, const char *path) {
    if (g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/") ||
        g_str_equal(path, "-"))
        return false;
    if (g_path_is_absolute(last_seen->folder) &&
        g_file_test(last_seen->folder, G_FILE_TEST_IS_DIR)) {
        g_autofree char *file = g_canonicalize_filename(path, last_seen->folder);
        return !g_file_test(file, G_FILE_TEST_EXISTS);
    }
    for (const Invocation *later = &g_array_index(invocations, Invocation, invocations->len - 1);
         later > last_seen; later--)
        if (covers(later, path))
            return true;
    return false;
}

static void judge_standings(const Loader *loader, const GArray *invocations, Sort sort) {
    GArray *array = loader->arrays[sort];
    for (guint i = array->len; i-- > 0;) {
        LatestResult *result = &g_array_index(array, LatestResult, i);
        const FileState *state = state_of(loader, result->path);
        const bool is_latest =
            result->invocation == &g_array_index(invocations, Invocation, invocations->len - 1);
        // A file that the latest command failed to find is news.
        if (!(sort == OF_BAD_FILES && is_latest) &&
            is_gone(invocations, state->invocation, result->path))
            result->standing = STANDING_FILE_GONE;
        else if (sort != OF_BAD_FILES && !state->loaded)
            result->standing = STANDING_FILE_BROKEN;
        if (sort == OF_BAD_FILES ? state->loaded
                                 : sort == OF_RUNS && !g_str_equal(result->run->text, state->text))
            g_array_remove_index(array, i);
    }
}

static bool load_comparisons(Latest *latest, Results *results, GError **error) {
    for (guint i = latest->invocations->len; i-- > 0 && latest->comparisons->len == 0;) {
        latest->compared_by = &g_array_index(latest->invocations, Invocation, i);
        GPtrArray *comparisons = results_load_comparisons(results, latest->compared_by->id, error);
        if (comparisons == NULL)
            return false;
        g_ptr_array_unref(latest->comparisons);
        latest->comparisons = comparisons;
    }
    return true;
}

Latest *latest_load(Results *results, GError **error) {
    GArray *invocations = results_invocations(results, error);
    if (invocations == NULL)
        return NULL;
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file_state);
    Loader loader = {.results = results, .places = places, .files = files};
    GArray **arrays = loader.arrays;
    for (Sort sort = 0; sort < SORTS; sort++) {
        arrays[sort] = g_array_new(FALSE, FALSE, sizeof(LatestResult));
        g_array_set_clear_func(arrays[sort], clears[sort]);
    }
    g_autoptr(Latest) latest = g_new(Latest, 1);
    *latest = (Latest){arrays[OF_RUNS],
                       arrays[OF_HISTORIES],
                       arrays[OF_BAD_FILES],
                       arrays[OF_SEARCHES],
                       arrays[OF_SWEEPS],
                       comparisons_new(),
                       NULL,
                       invocations};
    for (guint i = 0; i < invocations->len; i++) {
        loader.invocation = &g_array_index(invocations, Invocation, i);
        if (!load_runs(&loader, error) || !load_searches(&loader, error) ||
            !load_sweeps(&loader, error) || !load_bad_files(&loader, error))
            return NULL;
    }
    for (Sort sort = 0; sort < SORTS; sort++)
        if (sort != OF_HISTORIES)
            judge_standings(&loader, invocations, sort);
    return load_comparisons(latest, results, error) ? g_steal_pointer(&latest) : NULL;
}

void latest_free(Latest *latest) {
    GArray *arrays[] = {latest->runs,     latest->histories, latest->bad_files,
                        latest->searches, latest->sweeps,    latest->invocations};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(latest->comparisons);
    g_free(latest);
}

GArray *latest_runs(Results *results, GError **error) {
    g_autoptr(Latest) latest = latest_load(results, error);
    GArray *runs = latest != NULL ? g_array_new(FALSE, FALSE, sizeof(LatestRun)) : NULL;
    for (guint i = 0; runs != NULL && i < latest->runs->len; i++)
        g_array_append_vals(runs,
                            &(LatestRun){g_array_index(latest->runs, LatestResult, i).run->id}, 1);
    return runs;
}

GPtrArray *latest_searches(Results *results, GError **error) {
    g_autoptr(Latest) latest = latest_load(results, error);
    GPtrArray *searches = latest != NULL ? search_records_new() : NULL;
    for (guint i = 0; searches != NULL && i < latest->searches->len; i++)
        g_ptr_array_add(searches,
                        g_steal_pointer(&g_array_index(latest->searches, LatestResult, i).search));
    return searches;
}
