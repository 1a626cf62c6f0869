#include "runner/expectations.h"

typedef struct Watcher Watcher;

// A stretch of time in which one object, or the condition as a whole, is in the state that its
// expectation waits for: the wrong one, or for `eventually` the right one.
typedef struct {
    Watcher *watcher;
    Name name; // unless it is the whole
    Link unjudged;
    Timer lasted;
    Blame began;
    bool open;
} Episode;

typedef enum {
    WAITING,
    STARTING,
    WATCHING,
    SETTLING, // in overtime, it only follows the episodes that were open
    DONE
} WatcherState;

struct Watcher {
    Expectations *expectations;
    const Expectation *expectation;
    Tracker tracker;
    WatcherState state;
    bool never_began;
    bool held_before; // just before it began to count
    Episode whole;
    Table episodes; // of single objects
    Link unjudged;  // of episodes
    Timer bound;    // its start, and then its end
    Timer instant_over;
    int64_t clocks; // how many of its episodes' timers are running
    int violation_count;
    Violation *latest;
    Watcher *same_start; // the next that counts from the same step
};

struct Expectations {
    RunState *run;
    Watcher *watchers;
    Watcher **by_step; // the first that counts from each; NULL if none counts from any
    size_t open;       // how many are not DONE
    Violation *first, **last;
};

static bool judges_whole(const Watcher *watcher) {
    return condition_counts(watcher->expectation->condition);
}

static bool wants_match(const Watcher *watcher) {
    return watcher->expectation->type == EXPECT_NEVER ||
           watcher->expectation->type == EXPECT_EVENTUALLY;
}

static bool whole_is_awaited(const Watcher *watcher) {
    return tracker_holds(&watcher->tracker) == wants_match(watcher);
}

// NULL is an object that has left the view.
static bool is_awaited(const Watcher *watcher, const TrackedObject *tracked) {
    ExpectationType type = watcher->expectation->type;
    if (tracked == NULL || (!tracked->existed && (type == EXPECT_ALWAYS || type == EXPECT_NEVER)))
        return false;
    return tracked->counts &&
           matches_include(watcher->tracker.matches, tracked) == wants_match(watcher);
}

// Who brought the episode's subject into the awaited state; NULL if it is not in that state.
static const Blame *awaited_since(const Episode *episode) {
    const Watcher *watcher = episode->watcher;
    if (episode == &watcher->whole)
        return whole_is_awaited(watcher) ? &watcher->tracker.matches->latest : NULL;
    const TrackedObject *tracked =
        table_find(&watcher->tracker.matches->view->objects, episode->name);
    return is_awaited(watcher, tracked) ? &tracked->blame : NULL;
}

static const Value *term_values(const Watcher *watcher, ObjectName name) {
    RunState *run = watcher->expectations->run;
    const Predicate *predicate = &watcher->expectation->condition->predicate;
    const Store *truth = &run->cluster->api.truth;
    const Object *object = judges_whole(watcher) || name.kind == KIND_COUNT
                               ? NULL
                               : store_find(truth, name.kind, name.name);
    if (object == NULL)
        return NULL;
    Value *values = ARENA_ARRAY(&run->sim->arena, Value, predicate->term_count + 1);
    for (size_t i = 0; i < predicate->term_count; i++)
        values[i] = term_value(&predicate->terms[i], truth, object);
    return values;
}

static void fail(Watcher *watcher, Blame blame) {
    Expectations *expectations = watcher->expectations;
    Sim *sim = expectations->run->sim;
    if (watcher->violation_count == MAX_VIOLATIONS_OF_EXPECTATION) {
        watcher->latest->bound++;
        return;
    }
    watcher->violation_count++;
    watcher->latest = ARENA_NEW(&sim->arena, Violation);
    *watcher->latest = (Violation){.time = sim->now,
                                   .check = CHECK_COUNT,
                                   .expectation = (uint32_t)(watcher - expectations->watchers),
                                   .kind = blame.object.kind,
                                   .name = blame.object.name,
                                   .actor = blame.actor,
                                   .function = blame.function,
                                   .cause = blame.cause,
                                   .amount = tracker_count(&watcher->tracker),
                                   .values = term_values(watcher, blame.object)};
    *expectations->last = watcher->latest;
    expectations->last = &watcher->latest->next;
}

static void note_vacuous(Watcher *watcher, Vacuity vacuity) {
    vacuity.expectation = watcher->expectation;
    run_note_vacuous(watcher->expectations->run, vacuity);
}

static void retire(Watcher *watcher) {
    watcher->state = DONE;
    watcher->expectations->open--;
    tracker_stop(&watcher->tracker);
}

// The object to show when none came to match.
static Blame nearest_miss(const Watcher *watcher) {
    const TrackedObject *tracked = NULL;
    if (!judges_whole(watcher))
        FOR_EACH_ENTRY (name, tracked, &watcher->tracker.matches->view->objects)
            return tracked->blame;
    return watcher->tracker.matches->latest;
}

static void give_up(Watcher *watcher) {
    if (watcher->expectation->type == EXPECT_EVENTUALLY)
        fail(watcher, nearest_miss(watcher));
    retire(watcher);
}

static void note_clock_stopped(Watcher *watcher) {
    if (--watcher->clocks == 0 && watcher->state == SETTLING)
        give_up(watcher);
}

static void conclude(Episode *episode) {
    Watcher *watcher = episode->watcher;
    if (watcher->state == DONE)
        return;
    if (watcher->expectation->type == EXPECT_EVENTUALLY)
        retire(watcher);
    else
        fail(watcher, episode->began);
}

// What moved in this very instant still counts.
static void has_lasted(Sim *sim, Timer *timer) {
    Episode *episode = CONTAINER_OF(timer, Episode, lasted);
    if (awaited_since(episode) != NULL)
        conclude(episode);
    note_clock_stopped(episode->watcher);
}

static void judge_episode(Sim *sim, Episode *episode) {
    Watcher *watcher = episode->watcher;
    const Blame *blame = awaited_since(episode);
    bool awaited = blame != NULL;
    if (awaited == episode->open)
        return;
    episode->open = awaited;
    if (!awaited && timer_is_running(&episode->lasted)) {
        timer_stop(sim, &episode->lasted);
        note_clock_stopped(watcher);
    }
    if (!awaited || watcher->state != WATCHING)
        return;
    episode->began = *blame;
    if (watcher->expectation->lasting == 0) {
        conclude(episode);
        return;
    }
    watcher->clocks++;
    timer_start(sim, &episode->lasted, sim->now + watcher->expectation->lasting, TURN_LAST,
                has_lasted);
}

static void end_instant(Sim *sim, Timer *timer) {
    Watcher *watcher = CONTAINER_OF(timer, Watcher, instant_over);
    const Expectation *expectation = watcher->expectation;
    if (watcher->state == STARTING) {
        watcher->state = WATCHING;
        if (expectation->type == EXPECT_EVENTUALLY && expectation->lasting == 0 &&
            watcher->held_before && tracker_holds(&watcher->tracker))
            note_vacuous(watcher, (Vacuity){.type = VACUOUS_HELD_FROM_START});
    }
    for (Link *link = watcher->unjudged.next, *next = NULL; link != &watcher->unjudged;
         link = next) {
        Episode *episode = CONTAINER_OF(link, Episode, unjudged);
        next = link->next;
        link_remove(&episode->unjudged);
        judge_episode(sim, episode);
        if (!episode->open && episode != &watcher->whole)
            table_remove(&watcher->episodes, &sim->arena, episode->name);
    }
}

static void moved(Tracker *tracker, const TrackedObject *tracked) {
    Watcher *watcher = CONTAINER_OF(tracker, Watcher, tracker);
    Sim *sim = watcher->expectations->run->sim;
    if (watcher->state == WAITING || watcher->state == DONE ||
        watcher->expectation->type == EXPECT_AT_END)
        return;
    Episode *episode = &watcher->whole;
    if (tracked != NULL && !judges_whole(watcher)) {
        Name name = tracked->blame.object.name;
        if (!table_has(&watcher->episodes, name) && !is_awaited(watcher, tracked))
            return;
        episode = table_ensure(&watcher->episodes, &sim->arena, name);
        episode->watcher = watcher;
        episode->name = name;
    }
    if (!link_is_listed(&episode->unjudged))
        list_append(&watcher->unjudged, &episode->unjudged);
    if (!timer_is_running(&watcher->instant_over))
        timer_start(sim, &watcher->instant_over, sim->now, TURN_LAST, end_instant);
}

static void end(Sim *sim, Timer *timer) {
    Watcher *watcher = CONTAINER_OF(timer, Watcher, bound);
    timer_stop(sim, &watcher->instant_over);
    end_instant(sim, &watcher->instant_over);
    if (watcher->state != DONE)
        give_up(watcher);
}

static void begin(Sim *sim, Timer *timer) {
    Watcher *watcher = CONTAINER_OF(timer, Watcher, bound);
    const TrackedObject *tracked = NULL;
    watcher->state = STARTING;
    tracker_restart(&watcher->tracker);
    watcher->held_before = tracker_holds(&watcher->tracker);
    if (judges_whole(watcher))
        moved(&watcher->tracker, NULL);
    else if (tracker_count(&watcher->tracker) !=
             (wants_match(watcher) ? 0 : watcher->tracker.matches->view->population))
        FOR_EACH_ENTRY (name, tracked, &watcher->tracker.matches->view->objects)
            moved(&watcher->tracker, tracked);
    timer_start(sim, &watcher->instant_over, sim->now, TURN_LAST, end_instant);
    if (watcher->expectation->within != FOREVER)
        timer_start(sim, &watcher->bound, sim->now + watcher->expectation->within, TURN_LAST, end);
}

static void await_step(Watcher *watcher) {
    Expectations *expectations = watcher->expectations;
    RunState *run = expectations->run;
    if (expectations->by_step == NULL)
        expectations->by_step = ARENA_ARRAY(&run->sim->arena, Watcher *, run->c->step_count);
    Watcher **place = &expectations->by_step[watcher->expectation->after_step - run->c->steps];
    while (*place != NULL)
        place = &(*place)->same_start;
    *place = watcher;
}

Expectations *expectations_start(RunState *run) {
    Expectations *expectations = ARENA_NEW(&run->sim->arena, Expectations);
    *expectations =
        (Expectations){.run = run, .open = run->c->expectation_count, .last = &expectations->first};
    if (run->c->expectation_count > 0)
        expectations->watchers = ARENA_ARRAY(&run->sim->arena, Watcher, run->c->expectation_count);
    for (size_t i = 0; i < run->c->expectation_count; i++) {
        const Expectation *expectation = &run->c->expectations[i];
        Watcher *watcher = &expectations->watchers[i];
        *watcher = (Watcher){.expectations = expectations,
                             .expectation = expectation,
                             .tracker = {.condition = expectation->condition, .moved = moved},
                             .whole = {.watcher = watcher},
                             .episodes = TABLE_OF(Episode)};
        list_init(&watcher->unjudged);
        tracker_start(&run->trackers, &watcher->tracker);
        if (expectation->after_step == NULL)
            timer_start(run->sim, &watcher->bound, expectation->after_time, TURN_STEP, begin);
        else
            await_step(watcher);
    }
    return expectations;
}

void expectations_note_step(Expectations *expectations, const Step *step) {
    const RunState *run = expectations->run;
    Watcher *watcher =
        expectations->by_step != NULL ? expectations->by_step[step - run->c->steps] : NULL;
    for (; watcher != NULL; watcher = watcher->same_start)
        begin(run->sim, &watcher->bound);
}

static void judge_end(Watcher *watcher) {
    const TrackedObject *tracked = NULL;
    if (!judges_whole(watcher)) {
        FOR_EACH_ENTRY (name, tracked, &watcher->tracker.matches->view->objects)
            if (is_awaited(watcher, tracked))
                fail(watcher, tracked->blame);
    } else if (whole_is_awaited(watcher)) {
        fail(watcher, watcher->tracker.matches->latest);
    }
}

static void end_watcher(RunState *run, Watcher *watcher) {
    const Expectation *expectation = watcher->expectation;
    if (watcher->state == WAITING) {
        watcher->never_began = true;
        note_vacuous(watcher, (Vacuity){.type = VACUOUS_NEVER_JUDGED,
                                        .excused = expectation->after_step->optional});
        retire(watcher);
        return;
    }
    if (expectation->type == EXPECT_AT_END) {
        judge_end(watcher);
        if (!judges_whole(watcher) && watcher->tracker.matches->view->population == 0 &&
            trackers_first_unmet(&run->trackers, expectation->condition->mentions) == NULL)
            note_vacuous(watcher, (Vacuity){.type = VACUOUS_NONE_LEFT});
    }
    if (watcher->state == DONE || timer_is_running(&watcher->bound))
        return;
    if (watcher->clocks > 0)
        watcher->state = SETTLING;
    else
        give_up(watcher);
}

void expectations_end(Expectations *expectations) {
    for (size_t i = 0; i < expectations->run->c->expectation_count; i++)
        end_watcher(expectations->run, &expectations->watchers[i]);
}

bool expectations_are_open(const Expectations *expectations) {
    return expectations->open > 0;
}

static bool has_sender(const Api *api, const RequestPattern *pattern) {
    for (Actor actor = 0; actor < ACTOR_COUNT; actor++) {
        ProcessId process = actor == ACTOR_DAEMON ? PROCESS_MCO : actor_info[actor].process;
        if ((pattern->actors >> actor & 1) != 0 && process != PROCESS_NONE &&
            api->processes[process] != NULL)
            return true;
    }
    return false;
}

// A violated expectation has tested something, but the other names of its list must exist too.
static void check_subjects(RunState *run, Watcher *watcher) {
    const Condition *condition = watcher->expectation->condition;
    bool tested = watcher->violation_count > 0 ||
                  (condition->request != NULL && tracker_count(&watcher->tracker) > 0);
    if (tested && condition->mentions.count <= 1)
        return;
    const Mention *unmet = trackers_first_unmet(&run->trackers, condition->mentions);
    if (unmet != NULL)
        note_vacuous(watcher, (Vacuity){.type = VACUOUS_NEVER_EXISTED, .mention = unmet});
    else if (!tested && condition->request != NULL && run->cluster->world != NULL &&
             !has_sender(&run->cluster->api, condition->request))
        note_vacuous(watcher, (Vacuity){.type = VACUOUS_NO_SENDER});
}

const Violation *expectations_finish(Expectations *expectations) {
    RunState *run = expectations->run;
    for (size_t i = 0; i < run->c->expectation_count && run->sim->status == SIM_OK; i++)
        if (!expectations->watchers[i].never_began)
            check_subjects(run, &expectations->watchers[i]);
    return expectations->first;
}
