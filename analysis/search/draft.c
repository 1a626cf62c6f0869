#include "analysis/search/draft.h"

#include "sim/search/shrink.h"
#include "sim/search/survey.h"

// A fraction of a second. It is counted in events so that every machine stops at the same point.
enum { SHRINKING_EVENTS = 2000000, EVENTS_TO_READ_A_VALUE = 20 };
enum { LARGE_POOL = 12, MUCH_SHORTER = 32, MOST_TRIES = 128 };

Draft *draft_open(const CaseSubject *origin, const Doc *document, Cause cause) {
    Scenario *scenario =
        scenario_from_document(document, origin->plan.c->scenario->path, NULL, NULL);
    if (scenario == NULL)
        return NULL;
    Draft *draft = g_new0(Draft, 1);
    draft->scenario = scenario;
    draft->cause = cause;
    draft->subject = case_subject_new(origin->runner, scenario->cases);
    draft->subject->plan.seed = origin->plan.seed;
    draft->subject->subject.inventor = origin->subject.inventor;
    draft->subject->subject.deadline_us = origin->subject.deadline_us;
    return draft;
}

void draft_free(Draft *draft) {
    case_subject_free(draft->subject);
    scenario_free(draft->scenario);
    g_free(draft);
}

static void drop_other_expectations(Doc *document, const Case *c, Cause cause) {
    Doc *list = doc_get(document, "expect");
    bool any = false;
    for (size_t i = c->expectation_count; i-- > 0;) {
        if (expectation_cause(&c->expectations[i]) == cause)
            any = true;
        else if (list->type == DOC_LIST)
            doc_remove_at(list, (guint)i);
    }
    if (!any)
        doc_remove(document, "expect");
}

bool schedule_shows(Subject *subject, const Schedule *schedule, Cause cause) {
    Outcome outcome;
    subject_try(subject, schedule, &outcome);
    return outcome_shows(&outcome, cause);
}

void draft_date(Draft *draft) {
    schedule_date(&draft->subject->subject, &draft->schedule, draft->times);
    draft->vacuous = draft->subject->trial->vacuous;
    draft->events = draft->subject->trial->events;
    const Violation *violation =
        trial_find_cause(draft->subject->trial, draft->subject->last_case, draft->cause);
    draft->reason =
        violation != NULL && violation_is_of_check(violation) ? violation->reason : REASON_COUNT;
}

Draft *draft_new(const CaseSubject *origin, const Schedule *schedule, Cause cause) {
    static const char *const dropped[] = {"violates", "may-violate", "schedules", "schedule",
                                          "plot"};
    const Case *c = origin->plan.c;
    g_autoptr(Doc) document = doc_copy(c->document);
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        doc_remove(document, dropped[i]);
    if (c->seed == UNSET && origin->plan.seed != 0)
        doc_set(document, "seed", doc_new_printf("%" G_GUINT64_FORMAT, (guint64)origin->plan.seed));
    g_autoptr(Doc) whole = doc_copy(document);
    drop_other_expectations(document, c, cause);
    Draft *draft = draft_open(origin, document, cause);
    // Another expectation may have been what kept the run going into overtime.
    if (draft == NULL || !schedule_reproduces(&draft->subject->subject, schedule, cause)) {
        g_clear_pointer(&draft, draft_free);
        draft = draft_open(origin, whole, cause);
    }
    assert(draft != NULL);
    draft->schedule = *schedule;
    draft_date(draft);
    return draft;
}

// A story may not be cut until it fails by itself, as an expectation does that has lost its step;
// nor until a step has lost its target.
static bool tells_the_same_story(Draft *candidate, const Draft *draft) {
    Subject *subject = &candidate->subject->subject;
    if (draft->schedule.count > 0 && schedule_reproduces(subject, &(Schedule){0}, candidate->cause))
        return false;
    // A deviation's time says little about a much shorter run, in which tries are cheap.
    uint64_t ratio = draft->events / GREATER(candidate->subject->events, 1);
    size_t tries = draft->schedule.count == 1 ? CLAMP(4 * ratio, TRANSPLANT_TRIES, MOST_TRIES)
                                              : TRANSPLANT_TRIES;
    while (!schedule_transplant_widely(subject, &candidate->schedule, candidate->times,
                                       candidate->cause, tries))
        if (ratio < MUCH_SHORTER || !schedule_lengthen(subject, &candidate->schedule))
            return false;
    return draft->vacuous || !candidate->subject->trial->vacuous;
}

static bool may_go_on(const Draft *draft) {
    return draft->subject->events < SHRINKING_EVENTS &&
           !subject_is_out_of_time(&draft->subject->subject);
}

// Takes the document if it still shows the cause. `removed_step` is an index, or SIZE_MAX.
static bool adopt(Draft *draft, const Doc *document, size_t removed_step) {
    draft->subject->events += doc_size(document).nodes * EVENTS_TO_READ_A_VALUE;
    g_autoptr(Draft) candidate = draft_open(draft->subject, document, draft->cause);
    if (candidate == NULL)
        return false;
    for (size_t i = 0; i < draft->schedule.count; i++) {
        Deviation deviation = draft->schedule.deviations[i];
        if (deviation.site.verb == VERB_STEP && deviation.site.owner == removed_step)
            continue;
        if (deviation.site.verb == VERB_STEP && deviation.site.owner > removed_step)
            deviation.site.owner--;
        candidate->times[candidate->schedule.count] = draft->times[i];
        candidate->schedule.deviations[candidate->schedule.count++] = deviation;
    }
    bool same = tells_the_same_story(candidate, draft);
    candidate->subject->events = draft->subject->events += candidate->subject->events;
    if (!same)
        return false;
    Draft replaced = *draft;
    *draft = *candidate;
    *candidate = replaced;
    draft_date(draft);
    return true;
}

static bool drop_steps(Draft *draft) {
    bool dropped = false;
    for (size_t i = draft_case(draft)->step_count; i-- > 0 && may_go_on(draft);) {
        g_autoptr(Doc) document = doc_copy(draft_case(draft)->document);
        if (draft_case(draft)->step_count == 1)
            doc_remove(document, "steps");
        else
            doc_remove_at(doc_get(document, "steps"), (guint)i);
        dropped |= adopt(draft, document, i);
    }
    return dropped;
}

static int64_t replicas_of(const Doc *document, const char *list, guint index) {
    const Doc *given = doc_get(doc_item(doc_get(document, list), index), "replicas");
    return given != NULL ? g_ascii_strtoll(given->text, NULL, 10) : 0;
}

static void set_replicas(Doc *document, const char *list, guint index, int64_t replicas) {
    doc_set((Doc *)doc_item(doc_get(document, list), index), "replicas",
            doc_new_printf("%" G_GINT64_FORMAT, (gint64)replicas));
}

static int64_t next_size(int64_t size) {
    return size + GREATER(size / 2, 1);
}

// Rounds up, so that nothing goes altogether.
static void scale_replicas(Doc *document, const char *list, int64_t part, int64_t whole) {
    for (guint i = 0; i < doc_length(doc_get(document, list)); i++)
        if (replicas_of(document, list, i) > 0)
            set_replicas(document, list, i,
                         (replicas_of(document, list, i) * part + whole - 1) / whole);
}

// Cutting one thing at a time would make every try on a large cluster a long run.
static void make_miniature(Draft *draft) {
    int64_t largest = 0;
    for (guint i = 0; i < doc_length(doc_get(draft_case(draft)->document, "pools")); i++)
        largest = GREATER(largest, replicas_of(draft_case(draft)->document, "pools", i));
    for (int64_t size = 2; largest >= LARGE_POOL && size * 2 <= largest && may_go_on(draft);
         size = next_size(size)) {
        g_autoptr(Doc) document = doc_copy(draft_case(draft)->document);
        scale_replicas(document, "pools", size, largest);
        scale_replicas(document, "workloads", size, largest);
        if (adopt(draft, document, SIZE_MAX))
            return;
    }
}

// Tries the small sizes first, which also run fastest.
static void lower_replicas(Draft *draft, const char *list, guint index, int64_t least) {
    int64_t replicas = replicas_of(draft_case(draft)->document, list, index);
    for (int64_t fewer = least; fewer < replicas && may_go_on(draft); fewer = next_size(fewer)) {
        g_autoptr(Doc) document = doc_copy(draft_case(draft)->document);
        set_replicas(document, list, index, fewer);
        if (adopt(draft, document, SIZE_MAX))
            return;
    }
}

static void lower_all_replicas(Draft *draft) {
    for (guint i = 0; i < doc_length(doc_get(draft_case(draft)->document, "workloads")); i++)
        lower_replicas(draft, "workloads", i, 0);
    for (guint i = 0; i < doc_length(doc_get(draft_case(draft)->document, "pools")); i++)
        lower_replicas(draft, "pools", i, 1);
}

void draft_shrink(Draft *draft) {
    // Nothing tells a cut that leaves such an expectation's point from one that misses it.
    if ((draft->schedule.count == 0 && draft_case(draft)->expectation_count > 0) ||
        !may_go_on(draft))
        return;
    uint64_t events = draft->events;
    make_miniature(draft);
    lower_all_replicas(draft);
    if (drop_steps(draft)) // one may have named a machine
        lower_all_replicas(draft);
    if (draft->events == events && !may_go_on(draft)) // its route was shrunk on this very story
        return;
    schedule_shrink(&draft->subject->subject, &draft->schedule, draft->cause);
    draft_date(draft);
}

Doc *draft_document(const Draft *draft) {
    return story_with_schedule(draft_case(draft), &draft->schedule);
}
