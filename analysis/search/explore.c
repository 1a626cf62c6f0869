#include "config.h"

#include "analysis/search/explore.h"

#include <sys/resource.h>

#include "analysis/search/defects.h"
#include "analysis/search/inventor.h"

enum {
    MOST_ROUTES = 8,       // of a finding
    ROUTE_EVENTS = 200000, // over a run's events, gives how many a long case gets
    CURE_EVENTS = 10000,   // of a finding that is cheap enough to try under every switch
    RUNS_TO_CONFIRM = 12,  // what a finding that is not shrunk at all costs, in plain runs
    SHARE_TO_SHRINK = 4,   // a part of the time
};
#define MOST_TIME_TO_SHRINK MINUTE

// Of this process and its finished children.
static double cpu_seconds(void) {
    const int parts[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct rusage usage = {0};
        getrusage(parts[i], &usage);
        seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
    }
    return seconds;
}

Tally *case_search(CaseSubject *subject, const SearchPlan *plan, Coverage *coverage,
                   GError **error) {
    Schedule fatal;
    Tally *tally = search_run(&subject->subject, plan, coverage, &fatal, error);
    if (tally != NULL || error == NULL ||
        g_error_matches(*error, SEARCH_ERROR, SEARCH_ERROR_FAILURE))
        return tally;
    const Case *c = subject->plan.c;
    if (fatal.count > 0) {
        g_autoptr(Doc) story = story_with_schedule(c, &fatal);
        uint32_t invented = schedule_select(&fatal, DEVIATION_INVENTED);
        g_autofree char *line = doc_to_line(invented != 0 ? story : doc_get(story, "schedule"));
        g_prefix_error(error, "with `%s%s`, ", invented != 0 ? "" : "schedule: ", line);
    }
    g_prefix_error(error, "%s: ", c->scenario->path);
    return NULL;
}

static void add_cause(Exploration *exploration, CaseSubject *subject, const CauseTally *tally) {
    KnownCauses *known = exploration->plan.known;
    uint64_t affordable = ROUTE_EVENTS / MAX(exploration->own_run->events_simulated, 1);
    DefectBounds most = {CLAMP(affordable, 1, MOST_ROUTES),
                         exploration->plan.tries_every_fix ? UINT64_MAX : CURE_EVENTS};
    g_autoptr(GPtrArray) findings = defects_of_cause(subject, tally, most);
    for (guint i = 0; known != NULL && i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (known_causes_find(known, subject, &finding->info, &finding->cures) != NULL)
            finding->status = FINDING_KNOWN;
        known_causes_in_library(known, subject, finding);
    }
    exploration->cut_short |= subject_is_out_of_time(&subject->subject);
    g_ptr_array_extend(exploration->findings, findings, NULL, NULL);
}

// Each cause gets an equal share of what is left until `end_us`, which may be 0 for no end.
static void add_findings(Exploration *exploration, CaseSubject *subject, const Tally *tally,
                         gint64 end_us, gint64 run_us) {
    for (size_t i = 0; i < tally_count(tally); i++) {
        gint64 now_us = g_get_monotonic_time(), left = (gint64)(tally_count(tally) - i);
        if (end_us != 0)
            subject->subject.deadline_us =
                GREATER(now_us + (end_us - now_us) / left - RUNS_TO_CONFIRM * run_us, 1);
        add_cause(exploration, subject, tally_at(tally, i));
    }
    defects_sort(exploration->findings);
}

Exploration *explore_case(Runner *runner, const Case *c, const ExplorePlan *plan, GError **error) {
    gint64 began_us = g_get_monotonic_time();
    double cpu_before = cpu_seconds();
    g_autoptr(Exploration) exploration = g_new(Exploration, 1);
    *exploration =
        (Exploration){.c = c,
                      .plan = *plan,
                      .own_run = runner_record(runner, &(RunPlan){.c = c}, KEEP_VERDICTS),
                      .findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free)};
    gint64 run_us = g_get_monotonic_time() - began_us;
    g_autoptr(CaseSubject) subject = case_subject_new(runner, c);
    subject->subject.inventor = exploration->inventor = plan->invents ? inventor_new(c) : NULL;

    SearchPlan search = plan->search;
    gint64 end_us = search.time > 0 ? began_us + search.time * 1000 : 0;
    if (search.time > 0) {
        search.time = GREATER(search.time - run_us / 1000, MILLISECOND);
        search.time_kept = LESSER(search.time / SHARE_TO_SHRINK, MOST_TIME_TO_SHRINK) +
                           RUNS_TO_CONFIRM * run_us / 1000;
    }
    g_autoptr(Tally) tally = case_search(subject, &search, &exploration->coverage, error);
    if (tally == NULL)
        return NULL;
    add_findings(exploration, subject, tally, end_us, run_us);
    exploration->seconds = (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC;
    exploration->cpu_seconds = cpu_seconds() - cpu_before;
    return g_steal_pointer(&exploration);
}

void exploration_free(Exploration *exploration) {
    g_ptr_array_unref(exploration->findings);
    run_record_free(exploration->own_run);
    g_free(exploration->inventor);
    g_free(exploration);
}
