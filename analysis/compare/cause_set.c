#include "analysis/compare/cause_set.h"

#include "analysis/search/explore.h"
#include "sim/search/aim.h"
#include "sim/search/shrink.h"

// With the same chance on both sides, so many on one before any on the other is a chance of 1/4096.
enum { CONVINCING_HITS = 12, ROUTES_COMPARED = 8 };

static void free_seen(gpointer pointer) {
    SeenCause *seen = pointer;
    cause_info_clear(&seen->info);
    g_free(seen->tally);
    g_free(seen);
}

static CauseSet *empty_set(void) {
    CauseSet *set = g_new0(CauseSet, 1);
    set->items = g_ptr_array_new_with_free_func(free_seen);
    return set;
}

void cause_set_free(CauseSet *set) {
    g_clear_pointer(&set->subject, case_subject_free);
    g_ptr_array_unref(set->items);
    g_free(set);
}

static CauseInfo stored_cause_info(const RecordedViolation *violation) {
    Check check = (Check)FIND_ROW(violation->check, check_info, CHECK_COUNT);
    const char *function = check_has_culprit(check) ? violation->function : NULL;
    return (CauseInfo){.name = g_strconcat(violation->check, *violation->reason != '\0' ? "/" : "",
                                           violation->reason,
                                           function != NULL && *function != '\0' ? " in " : NULL,
                                           function, NULL),
                       .check = g_strdup(violation->check),
                       .reason = violation->reason,
                       .function = g_strdup(function)};
}

// Stored results may lack the reason, and know an expectation by its name alone.
static bool is_stored_as(const CauseInfo *info, const CauseInfo *stored) {
    return g_str_equal(info->check, stored->check) &&
           g_strcmp0(info->function, stored->function) == 0 &&
           (*stored->reason == '\0' || g_str_equal(info->reason, stored->reason));
}

SeenCause *cause_set_find(const CauseSet *set, const SeenCause *seen) {
    for (guint i = 0; i < set->items->len; i++) {
        SeenCause *own = set->items->pdata[i];
        if (own->stored != NULL    ? is_stored_as(&seen->info, &own->info)
            : seen->stored != NULL ? is_stored_as(&own->info, &seen->info)
                                   : own->info.cause == seen->info.cause)
            return own;
    }
    return NULL;
}

// The schedule must show the cause.
static SeenCause *enter(CauseSet *set, Cause cause, const Schedule *schedule) {
    for (guint i = 0; i < set->items->len; i++)
        if (((SeenCause *)set->items->pdata[i])->info.cause == cause)
            return set->items->pdata[i];
    SeenCause *seen = g_new(SeenCause, 1);
    *seen = (SeenCause){.info = cause_info(set->subject, schedule, cause), .schedule = *schedule};
    g_ptr_array_add(set->items, seen);
    return seen;
}

CauseSet *cause_set_new(Runner *runner, const Case *c, uint64_t seed) {
    CauseSet *set = empty_set();
    set->subject = case_subject_new(runner, c);
    set->subject->plan.seed = seed;
    Schedule schedule = c->schedule;
    Outcome outcome;
    subject_try(&set->subject->subject, &schedule, &outcome);
    schedule_filter(&schedule, outcome.hit);
    g_autofree Cause *causes = g_memdup2(outcome.causes, outcome.cause_count * sizeof(Cause));
    for (size_t i = 0; i < outcome.cause_count; i++)
        enter(set, causes[i], &schedule)->plain = true;
    return set;
}

static SeenCause *enter_stored(CauseSet *set, const RecordedViolation *violation) {
    SeenCause added = {.info = stored_cause_info(violation), .stored = violation};
    SeenCause *seen = cause_set_find(set, &added);
    if (seen != NULL)
        cause_info_clear(&added.info);
    else
        g_ptr_array_add(set->items, seen = g_memdup2(&added, sizeof added));
    return seen;
}

CauseSet *cause_set_restore(const RunRecord *run, const SearchRecord *search) {
    static const RecordedViolation aborted = {
        .check = ABORTED_CHECK, .reason = "", .function = "", .message = ""};
    CauseSet *set = empty_set();
    for (guint i = 0; i < run->violations->len; i++)
        enter_stored(set, &g_array_index(run->violations, RecordedViolation, i))->plain = true;
    for (guint i = 0; i < run->remarks->len; i++)
        if (g_array_index(run->remarks, RecordedRemark, i).type == REMARK_ABORTED)
            enter_stored(set, &aborted)->plain = true;
    for (guint i = 0; search != NULL && i < search->findings->len; i++) {
        const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, i);
        RecordedViolation *violation =
            &g_array_index(finding->run->violations, RecordedViolation, finding->violation);
        violation->check = finding->check; // alone in its finding, an expectation has no number
        enter_stored(set, violation)->runs = finding->runs;
    }
    return set;
}

const Schedule *cause_set_example(CauseSet *set, SeenCause *seen) {
    if (!seen->is_shrunk && !seen->plain && set->subject != NULL)
        schedule_shrink(&set->subject->subject, &seen->schedule, seen->info.cause);
    seen->is_shrunk = true;
    return &seen->schedule;
}

bool cause_set_search(CauseSet *set, const SearchPlan *plan, Counting counting, GError **error) {
    Coverage coverage;
    g_autoptr(Tally) tally = case_search(set->subject, plan, &coverage, error);
    for (size_t i = 0; tally != NULL && i < tally_count(tally); i++) {
        const CauseTally *found = tally_at(tally, i);
        SeenCause *seen = enter(set, found->cause, &found->routes[0].schedule);
        seen->runs += counting == SEARCH_COUNTED ? (int64_t)found->runs : 0;
        if (seen->tally == NULL)
            seen->tally = g_memdup2(found, sizeof *found);
    }
    return tally != NULL;
}

// Adds the same sort of deviation, at any one of the places where the run offers it.
static void add_similar(const Survey *survey, const Deviation *model, Rng *rng,
                        Schedule *schedule) {
    size_t chosen = 0, seen = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (target_suits(&survey->targets[i], model) && rng_below(rng, ++seen) == 0)
            chosen = i;
    if (seen > 0)
        schedule_put(schedule, survey_move(survey, chosen, model));
}

// Under another policy the same race may need other step times, and hit other objects. Counts the
// schedules like `model` that show the cause, up to `enough`.
static uint64_t try_similar(CauseSet *set, Cause cause, const Schedule *model, uint64_t attempts,
                            uint64_t enough) {
    Subject *subject = &set->subject->subject;
    Aim plain = {0};
    Survey survey = {0};
    Rng rng = {cause};
    uint64_t hits = 0;
    aim_prepare(&plain, subject, &(Schedule){0});
    for (; attempts > 0 && hits < enough; attempts--) {
        Schedule schedule = {0};
        aim_move_windows(&plain, &rng, &schedule);
        for (size_t i = 0; i < model->count; i++) {
            if (model->deviations[i].site.verb == VERB_STEP)
                continue;
            if (schedule.count > 0)
                survey_take(&survey, subject, (Attempt){.schedule = &schedule});
            add_similar(schedule.count > 0 ? &survey : &plain.survey, &model->deviations[i], &rng,
                        &schedule);
        }
        if (schedule_reproduces(subject, &schedule, cause)) {
            hits++;
            enter(set, cause, &schedule);
        }
    }
    survey_clear(&survey);
    aim_clear(&plain);
    return hits;
}

static bool replay(CauseSet *set, CauseSet *other, Cause cause, Schedule model, uint64_t attempts) {
    Time times[SCHEDULE_CAPACITY];
    schedule_date(&other->subject->subject, &model, times);
    if (!schedule_transplant(&set->subject->subject, &model, times, cause))
        return try_similar(set, cause, &model, attempts, 1) > 0;
    enter(set, cause, &model);
    return true;
}

void cause_set_replay(CauseSet *set, CauseSet *other, SeenCause *seen, uint64_t attempts) {
    if (set->subject != NULL && other->subject != NULL && cause_set_example(other, seen)->count > 0)
        replay(set, other, seen->info.cause, seen->schedule, attempts);
}

static bool has_route(const CauseTally *tally, const Route *route) {
    for (size_t i = 0; tally != NULL && i < tally->route_count; i++)
        if (mechanisms_include(&route->mechanisms, &tally->routes[i].mechanisms))
            return true;
    return false;
}

bool cause_set_has_own_route(CauseSet *set, CauseSet *other, SeenCause *seen, uint64_t attempts) {
    const SeenCause *theirs = cause_set_find(other, seen);
    if (seen->tally == NULL || other->subject == NULL || theirs == NULL || theirs->plain)
        return false;
    g_autofree CauseTally *open = g_memdup2(seen->tally, sizeof *open);
    open->route_count = 0;
    for (size_t i = 0; i < LESSER(seen->tally->route_count, ROUTES_COMPARED); i++)
        if (!has_route(theirs->tally, &seen->tally->routes[i]))
            open->routes[open->route_count++] = seen->tally->routes[i];
    g_autoptr(GArray) routes = routes_shrink(&set->subject->subject, open, ROUTES_COMPARED);
    for (guint i = 0; i < routes->len; i++) {
        const Route *route = &g_array_index(routes, Route, i);
        if (has_route(theirs->tally, route) ||
            try_similar(set, open->cause, &route->schedule, attempts, CONVINCING_HITS) <
                CONVINCING_HITS ||
            replay(other, set, open->cause, route->schedule, attempts))
            continue;
        seen->schedule = route->schedule;
        seen->is_shrunk = true;
        return true;
    }
    return false;
}
