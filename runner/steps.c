#include "runner/steps.h"

#include "lang/demand.h"
#include "runner/perform.h"

typedef enum { AWAITS_TRIGGER, AWAITS_TIME, PERFORMED } StepState;

typedef struct PendingStep {
    Steps *steps;
    const Step *step;
    StepState state;
    Timer timer;
    ObjectName matched;
    const RequestFault *fault; // that it ordered, or NULL
    struct Trigger *trigger;
    struct PendingStep *next_fired;
} PendingStep;

typedef struct Trigger {
    PendingStep *pending;
    Tracker tracker;
} Trigger;

struct Steps {
    RunState *run;
    Expectations *expectations;
    PendingStep items[];
};

void steps_apply_initial(RunState *run) {
    for (const Step *step = run->c->initial;
         step != NULL && step < run->c->initial + run->c->initial_count; step++)
        step_perform(run, step, (ObjectName){.kind = KIND_COUNT});
}

static void note_disturbance(RunState *run, Duration length) {
    checks_note_step(run->actions.checks, length);
    run->last_step = run->sim->now;
}

static void perform(Sim *sim, Timer *timer) {
    PendingStep *pending = CONTAINER_OF(timer, PendingStep, timer);
    RunState *run = pending->steps->run;
    const Step *step = pending->step;
    pending->state = PERFORMED;
    if (run->recorder != NULL)
        recorder_begin_step(run->recorder, step);
    expectations_note_step(pending->steps->expectations, step);
    bool acted = step_perform(run, step, pending->matched);
    pending->fault = g_steal_pointer(&run->actions.ordered_fault);
    if (run->recorder != NULL)
        recorder_end_step(run->recorder, acted);
    if (acted)
        note_disturbance(run, step->arguments->length +
                                  (step->arguments->length > 0 ? step->arguments->by : 0));
}

static void open_window(Sim *sim, Timer *timer) {
    PendingStep *pending = CONTAINER_OF(timer, PendingStep, timer);
    const Deviation *delay =
        sim_choose(sim, step_site((size_t)(pending - pending->steps->items)), MAY(DELAY));
    if (delay == NULL)
        perform(sim, timer);
    else
        timer_start(sim, timer, sim->now + LESSER(delay->amount, pending->step->at.length),
                    TURN_STEP, perform);
}

static void arm(PendingStep *pending) {
    Sim *sim = pending->steps->run->sim;
    pending->state = AWAITS_TIME;
    timer_start(sim, &pending->timer, sim->now + pending->step->at.start, TURN_STEP,
                pending->step->at.length > 0 ? open_window : perform);
}

// Steps that one change sets off run in the file's order, whichever tracker heard first.
static void arm_fired(Trackers *trackers) {
    RunState *run = CONTAINER_OF(trackers, RunState, trackers);
    for (; run->fired != NULL; run->fired = run->fired->next_fired)
        arm(run->fired);
}

static void test_trigger(Tracker *tracker, const TrackedObject *moved) {
    PendingStep *pending = CONTAINER_OF(tracker, Trigger, tracker)->pending;
    RunState *run = pending->steps->run;
    if (!tracker_holds(tracker))
        return;
    pending->matched = tracker->matches->latest.object;
    tracker_stop(tracker);
    PendingStep **place = &run->fired;
    while (*place != NULL && *place < pending)
        place = &(*place)->next_fired;
    pending->next_fired = *place;
    *place = pending;
    run->trackers.all_told = arm_fired;
}

static ObjectName first_match(const Tracker *tracker) {
    const TrackedObject *tracked = NULL;
    FOR_EACH_ENTRY (name, tracked, &tracker->matches->view->objects)
        if (matches_include(tracker->matches, tracked))
            return tracked->blame.object;
    return (ObjectName){.kind = KIND_COUNT};
}

static void await_trigger(RunState *run, PendingStep *pending) {
    Trigger *trigger = ARENA_NEW(&run->sim->arena, Trigger);
    *trigger = (Trigger){pending, {.condition = pending->step->when, .moved = test_trigger}};
    pending->state = AWAITS_TRIGGER;
    pending->trigger = trigger;
    tracker_start(&run->trackers, &trigger->tracker);
    if (!tracker_holds(&trigger->tracker))
        return;
    pending->matched = first_match(&trigger->tracker);
    tracker_stop(&trigger->tracker);
    arm(pending);
}

typedef struct {
    RunState *run;
    const Demand *demand;
    Timer timer;
    Time period_start;
    size_t next;
} DemandCursor;

static void follow_demand(Sim *sim, Timer *timer) {
    DemandCursor *cursor = CONTAINER_OF(timer, DemandCursor, timer);
    const Demand *demand = cursor->demand;
    Cluster *cluster = cursor->run->cluster;
    if (sim->now >= cursor->run->c->duration)
        return;
    int32_t replicas = demand->points[cursor->next++].replicas;
    if (store_workload(&cluster->api.truth, (Name){demand->workload, 0})->spec.replicas !=
        replicas) {
        world_scale_workload(cluster->world, demand->workload, replicas);
        note_disturbance(cursor->run, 0);
    }
    if (cursor->next == demand->count && demand->period > 0) {
        cursor->next = 0;
        cursor->period_start += demand->period;
    }
    sim->cause = NO_EVENT;
    if (cursor->next < demand->count)
        timer_start(sim, timer, cursor->period_start + demand->points[cursor->next].time, TURN_STEP,
                    follow_demand);
}

Steps *steps_start(RunState *run, Expectations *expectations) {
    const Case *c = run->c;
    Steps *steps =
        arena_alloc(&run->sim->arena, sizeof *steps + c->step_count * sizeof(PendingStep));
    steps->run = run;
    steps->expectations = expectations;
    for (size_t i = 0; i < c->step_count; i++) {
        PendingStep *pending = &steps->items[i];
        *pending =
            (PendingStep){.steps = steps, .step = &c->steps[i], .matched = {.kind = KIND_COUNT}};
        if (pending->step->action->names_future)
            trackers_remember(&run->trackers, pending->step->arguments->target.mentions);
        if (pending->step->when != NULL)
            await_trigger(run, pending);
        else
            arm(pending);
    }
    for (const Demand *demand = c->demands; demand != NULL; demand = demand->next) {
        DemandCursor *cursor = ARENA_NEW(&run->sim->arena, DemandCursor);
        *cursor = (DemandCursor){.run = run, .demand = demand};
        timer_start(run->sim, &cursor->timer, demand->points[0].time, TURN_STEP, follow_demand);
    }
    return steps;
}

static void note_step(RunState *run, const Step *step, VacuityType type, bool excused) {
    run_note_vacuous(run, (Vacuity){.type = type, .step = step, .excused = excused});
}

// Whether all that they name has existed.
static bool check_mentions(RunState *run, const Step *step, Mentions mentions) {
    const Mention *unmet = trackers_first_unmet(&run->trackers, mentions);
    if (unmet != NULL)
        run_note_vacuous(run,
                         (Vacuity){.type = VACUOUS_NEVER_EXISTED, .step = step, .mention = unmet});
    return unmet == NULL;
}

static void end_step(RunState *run, PendingStep *pending) {
    const Step *step = pending->step;
    if (pending->state == AWAITS_TRIGGER) {
        tracker_stop(&pending->trigger->tracker);
        note_step(run, step, VACUOUS_NEVER_FIRED, false);
    } else if (pending->state == AWAITS_TIME) {
        timer_stop(run->sim, &pending->timer);
        note_step(run, step, VACUOUS_NEVER_DUE, false);
    } else if (step->when != NULL &&
               (step->when->mentions.count > 1 || step->when->request == NULL)) {
        check_mentions(run, step, step->when->mentions);
    }
    // Excused, since a fix may be that the request is no longer made.
    if (pending->fault != NULL && !pending->fault->has_struck &&
        check_mentions(run, step, step->arguments->target.mentions))
        note_step(run, step, VACUOUS_NEVER_STRUCK, true);
}

void steps_end(Steps *steps) {
    for (size_t i = 0; i < steps->run->c->step_count; i++)
        end_step(steps->run, &steps->items[i]);
}
