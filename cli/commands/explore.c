// `scalerace explore`: searching each case's schedules, and saving the findings.
#include "analysis/search/explore.h"

#include "cli/cases.h"
#include "cli/known.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/session.h"
#include "lang/policy_text.h"
#include "lang/yaml/syntax.h"
#include "reports/explore.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/output.h"
#include "reports/search_record.h"
#include "reports/store/searches.h"

// Without any budget: this many runs of each case, unless they take longer than this.
enum { DEFAULT_RUNS = 20000 };
#define DEFAULT_TIME MINUTE

static struct {
    char *runs, *time, *depth, *shard, *save;
    char **known;
    gboolean invent, verbose;
} given;

static const GOptionEntry own_options[] = {
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given.runs,
     "Run this many schedules of each case (default: 20000, for at most 1m)", "N"},
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &given.time,
     "Take this long in all, shared among the cases", "DURATION"},
    {"depth", 0, 0, G_OPTION_ARG_FILENAME, &given.depth,
     "Run every combination of up to K deviations from a menu", "K"},
    {"invent", 0, 0, G_OPTION_ARG_NONE, &given.invent, "Also make up steps and settings", NULL},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &given.shard,
     "Do part I of N of the search, counting from 1", "I/N"},
    {"save", 0, 0, G_OPTION_ARG_FILENAME, &given.save, "Save each finding there as a scenario",
     "DIR"},
    {"known", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.known,
     "Do not fail on defects that the scenarios there show", "DIR"},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &given.verbose, "Name the probes that were reached",
     NULL},
    {0},
};

typedef struct {
    Session *session;
    ExplorePlan plan;
    gint64 began_us;
    Runner *runner;
    GPtrArray *searches;     // of SearchRecord
    GPtrArray *not_searched; // the titles of the cases that an interruption cut short or left out
} Explorer;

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
    if (given.invent && given.depth != NULL)
        return fail_input(
            error, "--invent draws stories at random; give it --runs or --time, not --depth");
    if (given.runs == NULL && given.depth == NULL && given.time == NULL) {
        plan->runs = DEFAULT_RUNS;
        plan->time = DEFAULT_TIME;
    }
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
        const char *name = finding->run->scenario;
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

static void note_not_searched(Explorer *explorer, const Case *c) {
    g_autofree char *profiles = policy_summary(c);
    g_autofree char *title = case_title_with_policy(c->scenario->name, c->name, profiles);
    g_autofree char *name = g_strconcat(title, ": finishes", NULL);
    ci_report_add(explorer->session->ci, (CiCase){.path = c->scenario->path,
                                                  .line = c->line,
                                                  .name = name,
                                                  .result = CI_ERROR,
                                                  .message = "the search was interrupted"});
    g_ptr_array_add(explorer->not_searched, case_title(c->scenario->name, c->name));
}

// What was found is shown even if it cannot be kept.
static bool explore_one(Explorer *explorer, const Case *c, ExplorePlan plan, GError **error) {
    const Session *session = explorer->session;
    ProgressLine progress = progress_start();
    plan.search.watcher = &progress.watcher;
    g_autoptr(Exploration) exploration = explore_case(explorer->runner, c, &plan, error);
    progress_erase(&progress);
    if (exploration == NULL)
        return false;
    SearchRecord *search = search_record_of(exploration);
    g_ptr_array_add(explorer->searches, search);
    bool kept = save_findings(search, error) &&
                (session->results == NULL || results_save_search(session->results, search, error));
    search_add_to_ci(session->ci, search);
    if (exploration->coverage.end == SEARCH_INTERRUPTED)
        note_not_searched(explorer, c);
    if (!session->options->json) {
        g_autoptr(GString) text = g_string_new(NULL);
        search_append_text(text, palette_for(stdout), search);
        puts(text->str);
        fflush(stdout);
    }
    return kept;
}

static bool explore_all(Explorer *explorer, const GPtrArray *cases, GError **error) {
    for (guint i = 0; i < cases->len; i++) {
        ExplorePlan plan = explorer->plan;
        Duration left = plan.search.time - (g_get_monotonic_time() - explorer->began_us) / 1000;
        if (given.time != NULL)
            plan.search.time = GREATER(left / (cases->len - i), MILLISECOND);
        if (progress_interruption() != 0)
            note_not_searched(explorer, cases->pdata[i]);
        else if (!explore_one(explorer, cases->pdata[i], plan, error))
            return false;
    }
    return true;
}

static void append_summary(GString *out, const Explorer *explorer) {
    searches_append_probes(out, explorer->searches, given.verbose || given.invent);
    for (guint i = 0; i < explorer->not_searched->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "interrupted, so not searched in full: {}\n",
                    explorer->not_searched->pdata[i]);
    searches_append_totals(out, palette_for(stdout), explorer->searches);
    session_append_bad_files(out, explorer->session);
    g_string_append_c(out, '\n');
    if (searches_count_findings(explorer->searches, FINDING_NEW) > 0)
        g_string_append(out, given.save != NULL
                                 ? "`scalerace explain FILE` shows how a finding comes about.\n"
                                 : "Add `--save DIR` to keep each finding as a scenario.\n");
}

static void print_summary(const Explorer *explorer) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (explorer->session->options->json) {
        Json json = {.out = text};
        json_open_object(&json, NULL);
        searches_write_json(&json, explorer->searches);
        json_strings(&json, "not_searched", explorer->not_searched);
        json_strings(&json, "errors", explorer->session->bad_files);
        json_close_object(&json);
    } else if (explorer->searches->len + explorer->not_searched->len > 0) {
        append_summary(text, explorer);
    }
    fputs(text->str, stdout);
}

static Status explore(const Options *options, GError **error) {
    gint64 began_us = g_get_monotonic_time();
    ExplorePlan plan = {.invents = given.invent,
                        .tries_every_fix = given.save != NULL || given.known != NULL};
    g_autoptr(Overrides) overrides =
        read_plan(options, &plan.search, error) ? cases_overrides(options, error) : NULL;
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
    g_autoptr(KnownCauses) known = plan.known = known_load(runner, given.known, error);
    progress_catch_signals();
    if (known == NULL || !output_check_folder(given.save, error) ||
        !session_open_outputs(&session, error))
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) searches = search_records_new();
    g_autoptr(GPtrArray) not_searched = g_ptr_array_new_with_free_func(g_free);
    Explorer explorer = {&session, plan, began_us, runner, searches, not_searched};
    bool explored = explore_all(&explorer, list.cases, error);
    print_summary(&explorer);
    if (!explored || !session_publish(&session, error))
        return STATUS_ENVIRONMENT;
    if (searches_count_findings(searches, FINDING_NEW) + searches_count_vacuous(searches) > 0)
        status_raise(&session.status, STATUS_VIOLATED);
    return session.status == STATUS_OK && not_searched->len > 0 ? progress_interruption()
                                                                : session.status;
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
        "cause is shrunk to a small scenario. With --invent it also makes up the steps.\n"
        "Ctrl-C keeps what was found.",
    .examples = "scalerace explore my.yaml --time 30s --save found/\n"
                "scalerace explore cluster.yaml --invent --runs 200000\n"
                "scalerace explore my.yaml --depth 2\n"
                "scalerace explore scenarios/ --runs 1000000 --shard 1/4 --known known/ --junit "
                "junit.xml\n",
    .shared = OPTION_DB | OPTION_NO_DB | OPTION_POLICY | OPTION_CASE | OPTION_SEED | OPTION_JOBS |
              OPTION_JSON | OPTION_JUNIT,
    .options = own_options,
    .run = explore,
};
