#include "runner/expectations.h"

enum { MAX_FAILURES_OF_EXPECTATION = 100 };

typedef struct Watcher Watcher;

// A stretch of time in which one object, or the condition as a whole, is in the state that its
// expectation waits for: the wrong one, or for `eventually` the right one.
typedef struct Episode {
    Watcher *watcher;
    TrackedObject *tracked; // NULL for the whole
    Link unjudged;
    Timer lasted;
    Blame began;
    bool open;
} Episode;

typedef enum { WAITING, STARTING, WATCHING, DONE } WatcherState;

struct Watcher {
    Expectations *expectations;
    const Expectation *expectation;
    Tracker tracker;
    WatcherState state;
    bool held_before; // just before it began to count
    Episode whole;
    Link unjudged; // of episodes
    Timer bound;   // its start, and then its end
    Timer instant_over;
    int failures;
};

struct Expectations {
    RunState *run;
    Watcher *watchers;
    const Failure *first;
    const Failure **last;
};

static bool judges_whole(const Watcher *watcher) {
    return condition_counts(watcher->expectation->condition);
}

static bool is_awaited(const Watcher *watcher, const TrackedObject *tracked) {
    ExpectationType type = watcher->expectation->type;
    bool wants_match = type == EXPECT_NEVER || type == EXPECT_EVENTUALLY;
    if (tracked == NULL)
        return tracker_holds(&watcher->tracker) == wants_match;
    if (!tracked->existed && (type == EXPECT_ALWAYS || type == EXPECT_NEVER))
        return false;
    return tracked->counts && tracked->matches == wants_match;
}

static void fail(Watcher *watcher, Blame blame) {
    RunState *run = watcher->expectations->run;
    const Predicate *predicate = &watcher->expectation->condition->predicate;
    const Store *truth = &run->cluster->api.truth;
    if (watcher->failures++ >= MAX_FAILURES_OF_EXPECTATION)
        return;
    Failure *failure = ARENA_NEW(&run->sim->arena, Failure);
    *failure = (Failure){.expectation = watcher->expectation,
                         .time = run->sim->now,
                         .blame = blame,
                         .matched = watcher->tracker.matched};
    const Object *object = judges_whole(watcher) || blame.object.kind == KIND_COUNT
                               ? NULL
                               : store_find(truth, blame.object.kind, blame.object.name);
    if (object != NULL) {
        Value *values = ARENA_ARRAY(&run->sim->arena, Value, predicate->term_count + 1);
        for (size_t i = 0; i < predicate->term_count; i++)
            values[i] = term_value(&predicate->terms[i], truth, object);
        failure->values = values;
    }
    *watcher->expectations->last = failure;
    watcher->expectations->last = &failure->next;
}

static void conclude(Episode *episode) {
    Watcher *watcher = episode->watcher;
    if (watcher->state == DONE)
        return;
    if (watcher->expectation->type == EXPECT_EVENTUALLY)
        watcher->state = DONE;
    else
        fail(watcher, episode->began);
}

// What moved in this very instant still counts.
static void has_lasted(Sim *sim, Timer *timer) {
    Episode *episode = CONTAINER_OF(timer, Episode, lasted);
    if (is_awaited(episode->watcher, episode->tracked))
        conclude(episode);
}

static void judge_episode(Sim *sim, Episode *episode) {
    Watcher *watcher = episode->watcher;
    bool awaited = is_awaited(watcher, episode->tracked);
    if (awaited == episode->open)
        return;
    episode->open = awaited;
    episode->began = episode->tracked != NULL ? episode->tracked->blame : watcher->tracker.latest;
    if (!awaited)
        timer_stop(sim, &episode->lasted);
    else if (watcher->expectation->lasting > 0)
        timer_start(sim, &episode->lasted, sim->now + watcher->expectation->lasting, TURN_LAST,
                    has_lasted);
    else
        conclude(episode);
}

static void note_holds_from_start(Watcher *watcher) {
    const Expectation *expectation = watcher->expectation;
    run_note_vacuous(
        watcher->expectations->run, expectation->name, expectation->line, expectation->optional,
        "%s holds from the start, so 'eventually' tests nothing; count from a later step "
        "or time with 'after'",
        expectation->condition->text);
}

static void end_instant(Sim *sim, Timer *timer) {
    Watcher *watcher = CONTAINER_OF(timer, Watcher, instant_over);
    const Expectation *expectation = watcher->expectation;
    if (watcher->state == STARTING) {
        watcher->state = WATCHING;
        if (expectation->type == EXPECT_EVENTUALLY && expectation->lasting == 0 &&
            watcher->held_before && tracker_holds(&watcher->tracker))
            note_holds_from_start(watcher);
    }
    for (Link *link = watcher->unjudged.next, *next = NULL; link != &watcher->unjudged;
         link = next) {
        Episode *episode = CONTAINER_OF(link, Episode, unjudged);
        next = link->next;
        link_remove(&episode->unjudged);
        judge_episode(sim, episode);
        if (!episode->open && episode->tracked != NULL) {
            episode->tracked->episode = NULL;
            arena_free(&sim->arena, episode, sizeof *episode);
        }
    }
}

static void moved(Tracker *tracker, TrackedObject *tracked) {
    Watcher *watcher = CONTAINER_OF(tracker, Watcher, tracker);
    Sim *sim = watcher->expectations->run->sim;
    if (watcher->state == WAITING || watcher->state == DONE ||
        watcher->expectation->type == EXPECT_AT_END)
        return;
    Episode *episode = &watcher->whole;
    if (tracked != NULL && !judges_whole(watcher)) {
        if (tracked->episode == NULL && !is_awaited(watcher, tracked))
            return;
        if (tracked->episode == NULL) {
            tracked->episode = ARENA_NEW(&sim->arena, Episode);
            *tracked->episode = (Episode){.watcher = watcher, .tracked = tracked};
        }
        episode = tracked->episode;
    }
    if (!link_is_listed(&episode->unjudged))
        list_append(&watcher->unjudged, &episode->unjudged);
    if (!timer_is_running(&watcher->instant_over))
        timer_start(sim, &watcher->instant_over, sim->now, TURN_LAST, end_instant);
}

// The object to show when none came to match.
static Blame nearest_miss(const Watcher *watcher) {
    const TrackedObject *tracked = NULL;
    if (!judges_whole(watcher))
        FOR_EACH_ENTRY (name, tracked, &watcher->tracker.objects)
            if (tracked->counts)
                return tracked->blame;
    return watcher->tracker.latest;
}

static void end(Sim *sim, Timer *timer) {
    Watcher *watcher = CONTAINER_OF(timer, Watcher, bound);
    timer_stop(sim, &watcher->instant_over);
    end_instant(sim, &watcher->instant_over);
    if (watcher->state != DONE && watcher->expectation->type == EXPECT_EVENTUALLY)
        fail(watcher, nearest_miss(watcher));
    watcher->state = DONE;
}

static void begin(Sim *sim, Timer *timer) {
    Watcher *watcher = CONTAINER_OF(timer, Watcher, bound);
    TrackedObject *tracked = NULL;
    watcher->state = STARTING;
    if (watcher->expectation->condition->request != NULL)
        watcher->tracker.matched = 0;
    watcher->held_before = tracker_holds(&watcher->tracker);
    if (judges_whole(watcher))
        moved(&watcher->tracker, NULL);
    else
        FOR_EACH_ENTRY (name, tracked, &watcher->tracker.objects)
            moved(&watcher->tracker, tracked);
    timer_start(sim, &watcher->instant_over, sim->now, TURN_LAST, end_instant);
    if (watcher->expectation->within != FOREVER)
        timer_start(sim, &watcher->bound, sim->now + watcher->expectation->within, TURN_LAST, end);
}

Expectations *expectations_start(RunState *run) {
    Expectations *expectations = ARENA_NEW(&run->sim->arena, Expectations);
    *expectations = (Expectations){.run = run, .last = &expectations->first};
    if (run->c->expectation_count > 0)
        expectations->watchers = ARENA_ARRAY(&run->sim->arena, Watcher, run->c->expectation_count);
    for (size_t i = 0; i < run->c->expectation_count; i++) {
        const Expectation *expectation = &run->c->expectations[i];
        Watcher *watcher = &expectations->watchers[i];
        *watcher = (Watcher){.expectations = expectations,
                             .expectation = expectation,
                             .tracker = {.condition = expectation->condition, .moved = moved},
                             .whole = {.watcher = watcher}};
        list_init(&watcher->unjudged);
        tracker_start(&run->trackers, &watcher->tracker);
        if (expectation->after_step == NULL)
            timer_start(run->sim, &watcher->bound, expectation->after_time, TURN_STEP, begin);
    }
    return expectations;
}

void expectations_note_step(Expectations *expectations, const Step *step) {
    for (size_t i = 0; i < expectations->run->c->expectation_count; i++)
        if (expectations->watchers[i].expectation->after_step == step)
            begin(expectations->run->sim, &expectations->watchers[i].bound);
}

static void judge_end(Watcher *watcher) {
    const TrackedObject *tracked = NULL;
    if (!judges_whole(watcher)) {
        FOR_EACH_ENTRY (name, tracked, &watcher->tracker.objects)
            if (is_awaited(watcher, tracked))
                fail(watcher, tracked->blame);
    } else if (is_awaited(watcher, NULL)) {
        fail(watcher, watcher->tracker.latest);
    }
}

static void finish_watcher(RunState *run, Watcher *watcher) {
    const Expectation *expectation = watcher->expectation;
    const char *text = expectation->condition->text;
    if (watcher->state == WAITING) {
        run_note_vacuous(run, expectation->name, expectation->line,
                         expectation->optional || expectation->after_step->optional,
                         "%s was never judged, since the step that it counts from did not run",
                         text);
        return;
    }
    if (expectation->type == EXPECT_AT_END)
        judge_end(watcher);
    end(run->sim, &watcher->bound);
    if (watcher->failures > 0)
        return;
    if (!watcher->tracker.existed)
        run_note_vacuous(
            run, expectation->name, expectation->line, expectation->optional,
            "%s is about an object that never existed; check the name, or add 'optional: true'",
            text);
    else if (expectation->type == EXPECT_AT_END && !judges_whole(watcher) &&
             watcher->tracker.population == 0)
        run_note_vacuous(run, expectation->name, expectation->line, expectation->optional,
                         "%s tests nothing, since no such object was left at the end", text);
}

const Failure *expectations_finish(Expectations *expectations) {
    for (size_t i = 0;
         i < expectations->run->c->expectation_count && expectations->run->sim->status == SIM_OK;
         i++)
        finish_watcher(expectations->run, &expectations->watchers[i]);
    return expectations->first;
}
