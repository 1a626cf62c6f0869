#include "analysis/search/case_subject.h"

#include "analysis/search/features.h"

Mishap mishap_of(const Deviation *deviation) {
    static const Mishap mishaps[DEVIATION_KINDS] = {[DEVIATION_DELAY] = MISHAP_SLOW,
                                                    [DEVIATION_PICK] = MISHAP_SLOW,
                                                    [DEVIATION_FAIL_BEFORE] = MISHAP_FAILED,
                                                    [DEVIATION_FAIL_AFTER] = MISHAP_UNANSWERED,
                                                    [DEVIATION_KILL] = MISHAP_KILLED};
    return mishaps[deviation->kind];
}

// A step's time; a process, and either the kind that it sees late or what befalls it; or a move.
static Mechanism mechanism(const Subject *subject, const Deviation *deviation) {
    enum { OF_A_PROCESS = MISHAP_COUNT + KIND_COUNT, FIRST_MOVE = 1 << 16 };
    Site site = deviation->site;
    if (deviation->kind == DEVIATION_INVENTED)
        return (Mechanism)(FIRST_MOVE + site.actor);
    if (site.verb == VERB_STEP)
        return 0;
    int what = site.verb == VERB_WATCH ? MISHAP_COUNT + site.kind : (int)mishap_of(deviation);
    return (Mechanism)(1 + actor_info[site.actor].process * OF_A_PROCESS + what);
}

DeviationKinds bounds_allow(const ExploreBounds *bounds) {
    uint32_t named = bounds->deviations;
    return ((named & EXPLORE_DELAY) != 0 && bounds->max_delay > 0 ? MAY(DELAY) : 0) |
           ((named & EXPLORE_FAIL) != 0 ? MAY(FAIL_BEFORE) | MAY(FAIL_AFTER) : 0) |
           ((named & EXPLORE_KILL) != 0 ? MAY(KILL) : 0) |
           ((named & EXPLORE_PICK) != 0 ? MAY(PICK) : 0);
}

// A race needs a write. Reads matter less, and most of them are a periodic loop's.
static uint8_t interest_in(Verb verb) {
    if (verb == VERB_WATCH)
        return 8;
    if (verb_is_write(verb) || verb == VERB_CLOUD_CREATE || verb == VERB_CLOUD_DELETE)
        return 6;
    return verb == VERB_RECONCILE ? 4 : 1;
}

static SiteTraits traits(const Subject *base, Site site) {
    const CaseSubject *subject = CONTAINER_OF(base, const CaseSubject, subject);
    if (site.verb == VERB_STEP)
        return (SiteTraits){.allowed = subject->moves_steps ? MAY(DELAY) : 0,
                            .window = true,
                            .longest_delay = subject->plan.c->steps[site.owner].at.length};
    const ExploreBounds *bounds = &subject->bounds;
    return (SiteTraits){.allowed = bounds_allow(bounds),
                        .interest = interest_in((Verb)site.verb),
                        .eventful = site.verb == VERB_WATCH,
                        .longest_delay = bounds->max_delay,
                        .longest_down = bounds->max_down};
}

static bool story_is(const Story *story, const Schedule *inventions) {
    for (size_t i = 0; i < inventions->count; i++)
        if (schedule_find(&story->inventions, &inventions->deviations[i]) != i)
            return false;
    return story->inventions.count == inventions->count;
}

static void story_write(Story *story, const Case *c, const Schedule *inventions) {
    g_clear_pointer(&story->scenario, scenario_free);
    schedule_copy(&story->inventions, inventions);
    if (inventions->count == 0)
        return;
    g_autoptr(Doc) document = story_document(c, inventions, &story->origins);
    story->scenario = scenario_from_document(document, c->scenario->path, NULL, NULL);
}

// The parent's story lasts as long as its trunk.
static const Story *story_for(CaseSubject *subject, const Schedule *inventions, bool as_parent) {
    if (story_is(&subject->parent_story, inventions))
        return &subject->parent_story;
    Story *story = as_parent ? &subject->parent_story : &subject->last_story;
    if (as_parent && subject->parent != NULL)
        trunk_fell(subject->parent);
    if (!story_is(story, inventions))
        story_write(story, subject->plan.c, inventions);
    return story;
}

// Its locals are a part of the run's state, which a branch takes over.
static void play(void *context, const Schedule *schedule, ChoiceListener *listener) {
    CaseSubject *subject = context;
    FeatureWatch watch = feature_watch(&subject->novelty);
    RunPlan plan = subject->plan;
    plan.c = subject->last_case;
    plan.schedule = schedule;
    plan.listener = listener;
    plan.may_rest = &subject->may_rest;
    plan.observer = subject->novelty != NULL ? &watch.observer : NULL;
    subject->trial = runner_try(subject->runner, &plan);
}

static void grow(CaseSubject *subject, const Attempt *attempt, const Schedule *deviations) {
    Trunk **trunk = attempt->schedule->count == 0 ? &subject->plain : &subject->parent;
    if (*trunk == NULL)
        *trunk = trunk_new(runner_sim(subject->runner), play, subject);
    if (trunk == &subject->parent)
        subject->parent_batch = attempt->novelty != NULL ? attempt->novelty->batch : 0;
    bool follows_plain = trunk == &subject->parent && deviations->count == attempt->schedule->count;
    trunk_grow(*trunk, follows_plain ? subject->plain : NULL, deviations, attempt->listener);
}

static bool branch(const CaseSubject *subject, const Attempt *attempt, const Story *story,
                   const Schedule *deviations) {
    if (attempt->listener != NULL)
        return false;
    bool parent_serves =
        subject->parent != NULL && story == &subject->parent_story &&
        (attempt->novelty == NULL || attempt->novelty->batch == subject->parent_batch);
    return (parent_serves && trunk_branch(subject->parent, deviations)) ||
           (subject->plain != NULL && story->inventions.count == 0 &&
            trunk_branch(subject->plain, deviations));
}

// A spoilt run has to be made again, so each holds off further tries until others have paid for it.
static void follow(CaseSubject *subject, const Attempt *attempt, const Story *story,
                   const Schedule *deviations) {
    enum { SPOILT_COST = 32, PROVED_GAIN = 8 };
    subject->may_rest = attempt->is_sample && !subject->replays_in_full && ++subject->credit > 0;
    do {
        if (!branch(subject, attempt, story, deviations))
            play(subject, deviations, attempt->listener);
        subject->may_rest = false;
        subject->credit += PROVED_GAIN * (subject->trial->rest == REST_PROVED) -
                           SPOILT_COST * (subject->trial->rest == REST_SPOILT);
    } while (subject->trial->rest == REST_SPOILT);
}

static void add_causes(CaseSubject *subject, bool invented, Outcome *outcome) {
    const Trial *trial = subject->trial;
    for (size_t i = 0; i < trial->violation_count; i++)
        if (!invented || !trial->violations[i].unavoidable)
            outcome_add(outcome, subject->causes,
                        violation_cause(subject->last_case, &trial->violations[i]));
    if (trial->status != SIM_OK)
        outcome_add(outcome, subject->causes, CAUSE_ABORTED);
    outcome->failure = trial->status == SIM_SCRIPT_FAILED ? trial->failure : NULL;
}

static uint32_t idle_inventions(const CaseSubject *subject, const Story *story) {
    uint32_t idle = 0;
    for (const Vacuity *each = subject->trial->vacuities; each != NULL; each = each->next) {
        size_t step = each->step != NULL ? (size_t)(each->step - subject->last_case->steps) : 0;
        if (each->step != NULL && !each->step->optional && each->mention == NULL &&
            step >= subject->plan.c->step_count && step < subject->last_case->step_count)
            idle |= 1U << story->origins.of[step - subject->plan.c->step_count];
    }
    return idle;
}

// Moves the nth bit to the place of the nth one in `places`.
static uint32_t spread(uint32_t bits, uint32_t places) {
    uint32_t spread = 0;
    for (; bits != 0; bits >>= 1, places &= places - 1)
        spread |= (bits & 1) != 0 ? places & -places : 0;
    return spread;
}

static void run(Subject *base, const Attempt *attempt, Outcome *outcome) {
    CaseSubject *subject = CONTAINER_OF(base, CaseSubject, subject);
    uint32_t invented = schedule_select(attempt->schedule, DEVIATION_INVENTED);
    Schedule inventions, deviations;
    schedule_copy(&inventions, attempt->schedule);
    schedule_filter(&inventions, invented);
    schedule_copy(&deviations, attempt->schedule);
    schedule_filter(&deviations, ~invented);
    bool grows = attempt->will_branch && !subject->replays_in_full;
    const Story *story = story_for(subject, &inventions, grows && attempt->schedule->count > 0);
    static const ProbeSet no_probes;
    *outcome = (Outcome){.probes = &no_probes};
    if (invented != 0 && story->scenario == NULL)
        return;

    subject->last_case = invented != 0 ? story->scenario->cases : subject->plan.c;
    subject->novelty = attempt->novelty;
    if (grows)
        grow(subject, attempt, &deviations);
    else
        follow(subject, attempt, story, &deviations);
    subject->events += subject->trial->events;
    outcome->probes = &runner_sim(subject->runner)->probes;
    outcome->hit = invented | spread(subject->trial->hit, ~invented);
    outcome->idle = invented != 0 ? spread(idle_inventions(subject, story), invented) : 0;
    add_causes(subject, invented != 0, outcome);
}

CaseSubject *case_subject_new(Runner *runner, const Case *c) {
    CaseSubject *subject = g_new(CaseSubject, 1);
    *subject = (CaseSubject){.subject = {.run = run,
                                         .traits = traits,
                                         .mechanism = mechanism,
                                         .max_deviations = (size_t)c->explore.max_deviations},
                             .runner = runner,
                             .plan = {.c = c},
                             .bounds = c->explore,
                             .moves_steps = true,
                             .causes = g_array_new(FALSE, FALSE, sizeof(Cause))};
    return subject;
}

void case_subject_free(CaseSubject *subject) {
    g_clear_pointer(&subject->plain, trunk_free);
    g_clear_pointer(&subject->parent, trunk_free);
    scenario_free(subject->parent_story.scenario);
    scenario_free(subject->last_story.scenario);
    g_array_unref(subject->causes);
    g_free(subject);
}

const Violation *case_subject_violation(CaseSubject *subject, const Schedule *schedule,
                                        Cause cause) {
    Outcome outcome;
    subject_try(&subject->subject, schedule, &outcome);
    if (!outcome_shows(&outcome, cause))
        g_error("a schedule did not repeat its violation: the model is not deterministic");
    return trial_find_cause(subject->trial, subject->last_case, cause);
}
