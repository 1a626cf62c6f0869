#include "scenarios/lang/jury.h"

#include <inttypes.h>

#include "model/objects/words.h"

enum { MAX_FAILURES_OF_EXPECTATION = 100 };

typedef struct Watcher Watcher;

// A stretch of time in which one object, or the condition as a whole, is in the state that its
// expectation waits for: the wrong one, or for `eventually` the right one.
typedef struct {
    Watcher *watcher;
    Sighting *sighting; // NULL for the whole
    Link unjudged;
    Timer lasted;
    Blame began;
    bool open;
} Episode;

typedef enum { WAITING, STARTING, WATCHING, DONE } WatcherState;

struct Watcher {
    Jury *jury;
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

struct Jury {
    Stage *stage;
    Watcher *watchers;
    const Failure *first;
    const Failure **last;
};

// Otherwise each object is judged by itself.
static bool judges_whole(const Watcher *watcher) {
    const Condition *condition = watcher->expectation->condition;
    return condition->request != NULL || condition->count.count > 0;
}

static bool is_awaited(const Watcher *watcher, const Sighting *sighting) {
    ExpectationType type = watcher->expectation->type;
    bool wants_match = type == EXPECT_NEVER || type == EXPECT_EVENTUALLY;
    if (sighting == NULL)
        return tracker_holds(&watcher->tracker) == wants_match;
    if (!sighting->existed && (type == EXPECT_ALWAYS || type == EXPECT_NEVER))
        return false;
    return sighting->counts && sighting->matches == wants_match;
}

static void fail(Watcher *watcher, Blame blame) {
    Stage *stage = watcher->jury->stage;
    const Predicate *predicate = &watcher->expectation->condition->predicate;
    const Store *truth = &stage->cluster->api.truth;
    if (watcher->failures++ >= MAX_FAILURES_OF_EXPECTATION)
        return;
    Failure *failure = ARENA_NEW(&stage->sim->arena, Failure);
    *failure = (Failure){.expectation = watcher->expectation,
                         .time = stage->sim->now,
                         .blame = blame,
                         .matched = watcher->tracker.matched};
    const Object *object = judges_whole(watcher) || blame.object.kind == KIND_COUNT
                               ? NULL
                               : store_find(truth, blame.object.kind, blame.object.name);
    if (object != NULL) {
        Value *values = ARENA_ARRAY(&stage->sim->arena, Value, predicate->term_count + 1);
        for (size_t i = 0; i < predicate->term_count; i++)
            values[i] = term_value(&predicate->terms[i], truth, object);
        failure->values = values;
    }
    *watcher->jury->last = failure;
    watcher->jury->last = &failure->next;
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
    if (is_awaited(episode->watcher, episode->sighting))
        conclude(episode);
}

static void judge_episode(Sim *sim, Episode *episode) {
    Watcher *watcher = episode->watcher;
    bool awaited = is_awaited(watcher, episode->sighting);
    if (awaited == episode->open)
        return;
    episode->open = awaited;
    episode->began = episode->sighting != NULL ? episode->sighting->blame : watcher->tracker.latest;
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
    stage_vacuous(watcher->jury->stage, expectation->name, expectation->line, expectation->optional,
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
        if (!episode->open && episode->sighting != NULL) {
            episode->sighting->note = NULL;
            arena_free(&sim->arena, episode, sizeof *episode);
        }
    }
}

static void moved(Tracker *tracker, Sighting *sighting) {
    Watcher *watcher = CONTAINER_OF(tracker, Watcher, tracker);
    Sim *sim = watcher->jury->stage->sim;
    if (watcher->state == WAITING || watcher->state == DONE ||
        watcher->expectation->type == EXPECT_AT_END)
        return;
    Episode *episode = &watcher->whole;
    if (sighting != NULL && !judges_whole(watcher)) {
        if (sighting->note == NULL && !is_awaited(watcher, sighting))
            return;
        if (sighting->note == NULL)
            *(Episode *)(sighting->note = ARENA_NEW(&sim->arena, Episode)) =
                (Episode){.watcher = watcher, .sighting = sighting};
        episode = sighting->note;
    }
    if (!link_is_listed(&episode->unjudged))
        list_append(&watcher->unjudged, &episode->unjudged);
    if (!timer_is_running(&watcher->instant_over))
        timer_start(sim, &watcher->instant_over, sim->now, TURN_LAST, end_instant);
}

// The object to show when none came to match.
static Blame nearest_miss(const Watcher *watcher) {
    const Sighting *sighting = NULL;
    if (!judges_whole(watcher))
        FOR_EACH_SIGHTING (sighting, &watcher->tracker)
            if (sighting->counts)
                return sighting->blame;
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
    Sighting *sighting = NULL;
    watcher->state = STARTING;
    if (watcher->expectation->condition->request != NULL)
        watcher->tracker.matched = 0;
    watcher->held_before = tracker_holds(&watcher->tracker);
    if (judges_whole(watcher))
        moved(&watcher->tracker, NULL);
    else
        FOR_EACH_SIGHTING (sighting, &watcher->tracker)
            moved(&watcher->tracker, sighting);
    timer_start(sim, &watcher->instant_over, sim->now, TURN_LAST, end_instant);
    if (watcher->expectation->within != FOREVER)
        timer_start(sim, &watcher->bound, sim->now + watcher->expectation->within, TURN_LAST, end);
}

Jury *jury_start(Stage *stage) {
    Jury *jury = ARENA_NEW(&stage->sim->arena, Jury);
    *jury = (Jury){.stage = stage, .last = &jury->first};
    if (stage->c->expectation_count > 0)
        jury->watchers = ARENA_ARRAY(&stage->sim->arena, Watcher, stage->c->expectation_count);
    for (size_t i = 0; i < stage->c->expectation_count; i++) {
        const Expectation *expectation = &stage->c->expectations[i];
        Watcher *watcher = &jury->watchers[i];
        *watcher = (Watcher){.jury = jury,
                             .expectation = expectation,
                             .tracker = {.condition = expectation->condition, .moved = moved},
                             .whole = {.watcher = watcher}};
        list_init(&watcher->unjudged);
        tracker_start(&stage->trackers, &watcher->tracker);
        if (expectation->after_step == NULL)
            timer_start(stage->sim, &watcher->bound, expectation->after_time, TURN_STEP, begin);
    }
    return jury;
}

void jury_note_step(Jury *jury, const Step *step) {
    for (size_t i = 0; i < jury->stage->c->expectation_count; i++)
        if (jury->watchers[i].expectation->after_step == step)
            begin(jury->stage->sim, &jury->watchers[i].bound);
}

static void judge_end(Watcher *watcher) {
    const Sighting *sighting = NULL;
    if (!judges_whole(watcher)) {
        FOR_EACH_SIGHTING (sighting, &watcher->tracker)
            if (is_awaited(watcher, sighting))
                fail(watcher, sighting->blame);
    } else if (is_awaited(watcher, NULL)) {
        fail(watcher, watcher->tracker.latest);
    }
}

static void finish_watcher(Stage *stage, Watcher *watcher) {
    const Expectation *expectation = watcher->expectation;
    const char *text = expectation->condition->text;
    if (watcher->state == WAITING) {
        stage_vacuous(stage, expectation->name, expectation->line,
                      expectation->optional || expectation->after_step->optional,
                      "%s was never judged, since the step that it counts from did not run", text);
        return;
    }
    if (expectation->type == EXPECT_AT_END)
        judge_end(watcher);
    end(stage->sim, &watcher->bound);
    if (watcher->failures > 0)
        return;
    if (!watcher->tracker.existed)
        stage_vacuous(
            stage, expectation->name, expectation->line, expectation->optional,
            "%s is about an object that never existed; check the name, or add 'optional: true'",
            text);
    else if (expectation->type == EXPECT_AT_END && !judges_whole(watcher) &&
             watcher->tracker.population == 0)
        stage_vacuous(stage, expectation->name, expectation->line, expectation->optional,
                      "%s tests nothing, since no such object was left at the end", text);
}

const Failure *jury_finish(Jury *jury) {
    for (size_t i = 0; i < jury->stage->c->expectation_count && jury->stage->sim->status == SIM_OK;
         i++)
        finish_watcher(jury->stage, &jury->watchers[i]);
    return jury->first;
}

static void append_state(GString *out, const Failure *failure, const ClusterSpec *spec) {
    const Predicate *predicate = &failure->expectation->condition->predicate;
    ObjectName object = failure->blame.object;
    if (object.kind == KIND_COUNT) {
        g_string_append(out, "there was no such object");
        return;
    }
    g_string_append_printf(out, "%s %s %s", kind_info[object.kind].name,
                           name_text(spec, object.kind, object.name).text,
                           failure->values == NULL      ? "did not exist"
                           : predicate->term_count == 0 ? "existed"
                                                        : "had");
    for (size_t i = 0; failure->values != NULL && i < predicate->term_count; i++) {
        const Term *term = &predicate->terms[i];
        g_string_append(out, i > 0 ? ", " : " ");
        if (term->kind != predicate->kind)
            g_string_append_printf(out, "%s.", kind_info[term->kind].name);
        g_string_append_printf(out, "%s: ", term->field->name);
        size_t before = out->len;
        value_append(out, spec, term->field, failure->values[i]);
        if (out->len == before)
            g_string_append(out, "\"\"");
    }
}

char *failure_message(const Failure *failure, const ClusterSpec *spec) {
    static const char *const manners[] = {"at the end", "always", "never", "eventually"};
    const Expectation *expectation = failure->expectation;
    const Condition *condition = expectation->condition;
    GString *out = g_string_new("");
    g_string_printf(out, "expected %s %s", manners[expectation->type], condition->text);
    if (expectation->lasting > 0 && expectation->type != EXPECT_ALWAYS)
        g_string_append_printf(out, " for %s", duration_text(expectation->lasting).text);
    if (expectation->within != FOREVER)
        g_string_append_printf(out, " within %s", duration_text(expectation->within).text);
    g_string_append(out, ", but ");
    if (condition->request != NULL || condition->count.count > 0)
        g_string_append_printf(
            out, "%" PRId64 " %s%s matched", failure->matched,
            condition->request != NULL ? "request" : kind_info[condition->predicate.kind].name,
            failure->matched == 1 ? "" : "s");
    else
        append_state(out, failure, spec);
    if (expectation->lasting > 0 && expectation->type == EXPECT_ALWAYS)
        g_string_append_printf(out, ", and it had not held for %s",
                               duration_text(expectation->lasting).text);
    return g_string_free(out, FALSE);
}
