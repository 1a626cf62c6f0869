// `scalerace explore`: searching each case's schedules, and saving the findings.
#include "analysis/search/explore.h"

#include "analysis/search/diagnosis.h"
#include "cli/cases.h"
#include "cli/files.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/session.h"
#include "lang/yaml/syntax.h"
#include "reports/explore.h"
#include "reports/output.h"
#include "reports/store/searches.h"

// Without any budget: this many runs of each case, unless they take longer than this.
enum { DEFAULT_RUNS = 20000 };
#define DEFAULT_TIME MINUTE

static struct {
    char *runs, *time, *depth, *shard, *save;
    char **known;
} given;

static const GOptionEntry own_options[] = {
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given.runs,
     "Run this many schedules of each case (default: 20000, for at most 1m)", "N"},
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &given.time,
     "Search for this long, shared among the cases", "DURATION"},
    {"depth", 0, 0, G_OPTION_ARG_FILENAME, &given.depth,
     "Run every combination of up to K deviations from a menu", "K"},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &given.shard,
     "Do part I of N of the search, counting from 1", "I/N"},
    {"save", 0, 0, G_OPTION_ARG_FILENAME, &given.save, "Save each finding there as a scenario",
     "DIR"},
    {"known", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.known,
     "Do not fail on causes that the scenarios there show", "DIR"},
    {0},
};

typedef struct {
    Session *session;
    SearchPlan plan;
    Runner *runner;
    GHashTable *known;   // causes
    GPtrArray *searches; // of SearchRecord
} Exploration;

static bool read_shard(SearchPlan *plan, GError **error) {
    if (given.shard == NULL)
        return true;
    g_auto(GStrv) parts = g_strsplit(given.shard, "/", 2);
    guint64 shard = 0, shards = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, UINT16_MAX, &shards, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, shards, &shard, NULL))
        return fail_input(error, "--shard %s: give I/N with I from 1 to N, as in 1/4", given.shard);
    plan->shard = (uint32_t)shard;
    plan->shards = (uint32_t)shards;
    return true;
}

static bool read_time(SearchPlan *plan, GError **error) {
    if (given.time == NULL)
        return true;
    const char *problem = parse_duration(given.time, &plan->time);
    if (problem == NULL && (plan->time <= 0 || plan->time > MAX_DURATION))
        problem = "give a time such as 30s or 2h";
    return problem == NULL || fail_input(error, "--time %s: %s", given.time, problem);
}

static bool read_plan(const Options *options, SearchPlan *plan, GError **error) {
    uint64_t depth = 0;
    *plan = (SearchPlan){.seed = options->seed, .jobs = options->jobs};
    if (!option_number("--runs", given.runs, 1, MAX_SEARCHED_RUNS, &plan->runs, error) ||
        !option_number("--depth", given.depth, 1, MAX_SEARCH_DEPTH, &depth, error) ||
        !read_shard(plan, error) || !read_time(plan, error))
        return false;
    plan->depth = (uint32_t)depth;
    if (given.runs != NULL && given.depth != NULL)
        return fail_input(
            error, "--depth sets the number of runs itself; limit it with --time, not --runs");
    if (given.runs == NULL && given.depth == NULL && given.time == NULL) {
        plan->runs = DEFAULT_RUNS;
        plan->time = DEFAULT_TIME;
    }
    return true;
}

static bool learn_known_file(Exploration *exploration, const char *path, GError **error) {
    if (cases_is_policy_file(path))
        return true;
    g_autoptr(Scenario) scenario = scenario_load(path, NULL, error);
    for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++)
        diagnose_all(exploration->runner, &scenario->cases[i], exploration->known);
    return scenario != NULL;
}

// A folder without scenarios is no error: that is how a list of known findings starts.
static bool learn_known(Exploration *exploration, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (char **path = given.known; path != NULL && *path != NULL; path++)
        files_find(paths, *path, NULL);
    for (guint i = 0; i < paths->len; i++)
        if (!learn_known_file(exploration, paths->pdata[i], error))
            return false;
    return true;
}

static bool save_file(SearchRecord *search, const char *name, const char *ending, const char *text,
                      const char **file, GError **error) {
    g_autofree char *base = g_strconcat(name, ending, NULL);
    g_autofree char *path = g_build_filename(given.save, base, NULL);
    *file = search_record_intern(search, path);
    return output_write(path, text, -1, error);
}

static bool save_findings(SearchRecord *search, GError **error) {
    for (guint i = 0; given.save != NULL && i < search->findings->len; i++) {
        FindingRecord *finding = &g_array_index(search->findings, FindingRecord, i);
        g_autofree char *name = finding_name(search, finding);
        if (finding->status == FINDING_KNOWN)
            continue;
        if (!save_file(search, name, ".yaml", finding->run->text, &finding->file, error) ||
            (*finding->steps_text != '\0' &&
             !save_file(search, name, ".steps.yaml", finding->steps_text, &finding->steps_file,
                        error)))
            return false;
    }
    return true;
}

// What was found is shown even if it cannot be kept.
static bool explore_one(Exploration *exploration, const Case *c, SearchPlan plan, GError **error) {
    const Session *session = exploration->session;
    ProgressLine progress = progress_start();
    plan.watcher = &progress.watcher;
    g_autoptr(GError) problem = NULL;
    SearchRecord *search =
        explore_case(exploration->runner, c, &plan, exploration->known, &problem);
    progress_erase(&progress);
    if (search == NULL)
        return fail_environment(error, "%s", problem->message);
    g_ptr_array_add(exploration->searches, search);
    bool kept = save_findings(search, error) &&
                (session->results == NULL || results_save_search(session->results, search, error));
    search_add_to_ci(session->ci, search);
    if (!session->options->json) {
        g_autoptr(GString) text = g_string_new(NULL);
        search_append_text(text, palette_for(stdout), search);
        puts(text->str);
        fflush(stdout);
    }
    return kept;
}

static bool explore_all(Exploration *exploration, const GPtrArray *cases, GError **error) {
    gint64 began_us = g_get_monotonic_time();
    progress_catch_signals();
    for (guint i = 0; i < cases->len && !progress_was_interrupted(); i++) {
        SearchPlan plan = exploration->plan;
        Duration left = plan.time - (g_get_monotonic_time() - began_us) / 1000;
        if (given.time != NULL)
            plan.time = GREATER(left / (cases->len - i), MILLISECOND);
        if (!explore_one(exploration, cases->pdata[i], plan, error))
            return false;
    }
    return true;
}

static void print_summary(const Exploration *exploration) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool found = searches_count_findings(exploration->searches, FINDING_NEW) > 0;
    if (exploration->session->options->json) {
        searches_write_json(&(Json){.out = text}, exploration->searches);
    } else if (exploration->searches->len > 0) {
        searches_append_totals(text, palette_for(stdout), exploration->searches);
        if (found)
            g_string_append(text,
                            given.save != NULL
                                ? "`scalerace explain FILE` shows how a finding comes about.\n"
                                : "Add `--save DIR` to keep each finding as a scenario.\n");
    }
    fputs(text->str, stdout);
}

static Status explore(const Options *options, GError **error) {
    SearchPlan plan;
    g_autoptr(Overrides) overrides =
        read_plan(options, &plan, error) ? cases_overrides(options, error) : NULL;
    if (overrides == NULL)
        return STATUS_BAD_INPUT;
    g_auto(Session) session = session_new(options);
    g_autoptr(GPtrArray) paths = cases_find_files(&session);
    g_auto(CaseList) list = case_list_load(&session, (char **)paths->pdata, paths->len, overrides);
    if (list.cases->len == 0 && session.status == STATUS_OK) {
        cases_fail_for_none(options, error);
        return STATUS_BAD_INPUT;
    }

    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) searches = search_records_new();
    Exploration exploration = {&session, plan, runner, known, searches};
    if (!learn_known(&exploration, error) || !output_check_folder(given.save, error) ||
        !session_open_outputs(&session, error))
        return STATUS_BAD_INPUT;
    bool explored = explore_all(&exploration, list.cases, error);
    print_summary(&exploration);
    if (!explored || !session_publish(&session, error))
        return STATUS_ENVIRONMENT;
    if (searches_count_findings(searches, FINDING_NEW) > 0)
        status_raise(&session.status, STATUS_VIOLATED);
    return session.status;
}

const Command explore_command = {
    .name = "explore",
    .arguments = "PATH...",
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .summary = "Search a scenario's schedules for races",
    .description =
        "Runs each case under many schedules: late watch events, stalled controllers, failed\n"
        "requests, crashes, ties and step times. Violations are grouped by cause, and each\n"
        "cause is shrunk to a small scenario. Ctrl-C keeps what was found.",
    .examples = "scalerace explore my.yaml --time 30s --save found/\n"
                "scalerace explore my.yaml --depth 2\n"
                "scalerace explore scenarios/ --runs 1000000 --shard 1/4 --known known/ --junit "
                "junit.xml\n",
    .shared = OPTION_DB | OPTION_NO_DB | OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS |
              OPTION_JSON | OPTION_JUNIT,
    .options = own_options,
    .run = explore,
};
