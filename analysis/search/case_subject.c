#include "analysis/search/case_subject.h"

typedef enum { WAY_SLOW, WAY_FAILED, WAY_UNANSWERED, WAY_KILLED, WAY_COUNT } Way;

static const Way way_of[DEVIATION_KINDS] = {[DEVIATION_DELAY] = WAY_SLOW,
                                            [DEVIATION_PICK] = WAY_SLOW,
                                            [DEVIATION_FAIL_BEFORE] = WAY_FAILED,
                                            [DEVIATION_FAIL_AFTER] = WAY_UNANSWERED,
                                            [DEVIATION_KILL] = WAY_KILLED};

// A step's time; or a process, and either the kind that it sees late or what befalls it.
static Mechanism mechanism(const Subject *subject, const Deviation *deviation) {
    Site site = deviation->site;
    if (site.verb == VERB_STEP)
        return 0;
    int what = site.verb == VERB_WATCH ? WAY_COUNT + site.kind : (int)way_of[deviation->kind];
    return (Mechanism)(1 + actor_info[site.actor].process * (WAY_COUNT + KIND_COUNT) + what);
}

char *mechanism_describe(const Deviation *deviation) {
    static const char *const ways[WAY_COUNT] = {[WAY_SLOW] = "a slow controller",
                                                [WAY_FAILED] = "a failed request",
                                                [WAY_UNANSWERED] = "a lost answer",
                                                [WAY_KILLED] = "a crash"};
    Site site = deviation->site;
    if (site.verb == VERB_STEP)
        return g_strdup("the time of a step");
    if (site.verb == VERB_WATCH)
        return g_strdup_printf("a late %s cache", kind_info[site.kind].name);
    return g_strdup(site.verb == VERB_ORDER ? "a tie" : ways[way_of[deviation->kind]]);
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

static uint64_t state_of(const Object *object) {
    if (object == NULL)
        return 0;
    uint64_t state = object->deleted != NO_STAMP ? 2 : 1;
    if (object->kind == KIND_MACHINE)
        state |= (uint64_t)as_machine(object)->status.phase << 2;
    return state;
}

// Behaviour is new if somebody makes a change of a new sort, or two sorts meet in a new order. An
// object's number counts only while it is small, or every run of a large cluster would be new.
static void note_change(Observer *observer, const Change *change) {
    enum { NUMBERS = 16 };
    CaseSubject *subject = CONTAINER_OF(observer, CaseSubject, observer);
    uint64_t sort = (uint64_t)change->kind << 24 | (uint64_t)change->actor << 16 |
                    state_of(change->before) << 8 | state_of(change->after);
    novelty_note(subject->novelty, sort << 8 | LESSER(change->name.number, NUMBERS));
    novelty_note(subject->novelty, ~(sort << 32 | subject->last_change));
    subject->last_change = sort;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return rng_mix(hash + g_str_hash(text != NULL ? text : ""));
}

// Who last touched an expectation's object says little of why it failed.
Symptom breach_symptom(const Breach *breach) {
    Symptom symptom = mix_text(mix_text(0, breach->check), breach->reason);
    return breach->expectation != NULL ? symptom
                                       : mix_text(symptom + breach->actor, breach->function);
}

static void run(Subject *base, const Attempt *attempt, Outcome *outcome) {
    CaseSubject *subject = CONTAINER_OF(base, CaseSubject, subject);
    RunPlan plan = subject->plan;
    plan.schedule = attempt->schedule;
    plan.listener = attempt->listener;
    plan.observer = attempt->novelty != NULL ? &subject->observer : NULL;
    subject->novelty = attempt->novelty;
    subject->last_change = 0;
    const Trial *trial = subject->trial = runner_try(subject->runner, &plan);
    subject->events += trial->events;
    outcome->hit = trial->hit;
    outcome->symptom_count = 0;
    for (size_t i = 0; i < trial->breach_count; i++)
        outcome_add(outcome, breach_symptom(&trial->breaches[i]));
    if (trial->status != SIM_OK)
        outcome_add(outcome, SYMPTOM_ABORTED);
}

void case_subject_init(CaseSubject *subject, Runner *runner, const Case *c) {
    *subject = (CaseSubject){.subject = {run, traits, mechanism, (size_t)c->explore.max_deviations},
                             .runner = runner,
                             .plan = {.c = c},
                             .bounds = c->explore,
                             .moves_steps = true,
                             .observer = {.kinds = ALL_KINDS, .changed = note_change}};
}
