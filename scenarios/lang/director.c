#include "scenarios/lang/director.h"

#include "scenarios/lang/actions.h"
#include "scenarios/lang/demand.h"

typedef enum { LEFT_OUT, AWAITS_TRIGGER, AWAITS_TIME, PERFORMED } CueState;

typedef struct {
    Director *director;
    const Step *step;
    CueState state;
    Timer timer;
    ObjectName matched;
} Cue;

typedef struct {
    Cue *cue;
    Tracker tracker;
} Trigger;

struct Director {
    Stage *stage;
    Jury *jury;
    Cue cues[];
};

static const char *subject_of(const Step *step) {
    return *step->id != '\0' ? step->id : step->action->name;
}

static void note_no_target(Stage *stage, const Step *step) {
    stage_vacuous(stage, subject_of(step), step->line, step->optional,
                  "the step '%s' had no target, and did nothing", step->text);
}

void director_unsettle(Stage *stage) {
    for (const Step *step = stage->c->initial;
         step != NULL && step < stage->c->initial + stage->c->initial_count; step++)
        if (!action_perform(stage, step, (ObjectName){.kind = KIND_COUNT}))
            note_no_target(stage, step);
}

static void note_disturbance(Stage *stage, Duration length) {
    checks_note_step(stage->checks, length);
    stage->last_step = stage->sim->now;
}

static void perform(Sim *sim, Timer *timer) {
    Cue *cue = CONTAINER_OF(timer, Cue, timer);
    Stage *stage = cue->director->stage;
    const Step *step = cue->step;
    cue->state = PERFORMED;
    if (stage->recorder != NULL)
        recorder_begin_step(stage->recorder, step, step->action->name, step->arguments->actor,
                            step->arguments->length);
    jury_note_step(cue->director->jury, step);
    bool acted = action_perform(stage, step, cue->matched);
    if (stage->recorder != NULL)
        recorder_end_step(stage->recorder, acted);
    if (acted)
        note_disturbance(stage, step->arguments->length +
                                    (step->arguments->length > 0 ? step->arguments->by : 0));
    else
        note_no_target(stage, step);
}

static void open_window(Sim *sim, Timer *timer) {
    Cue *cue = CONTAINER_OF(timer, Cue, timer);
    const Deviation *delay =
        sim_choose(sim, step_site((size_t)(cue - cue->director->cues)), MAY(DELAY));
    if (delay == NULL)
        perform(sim, timer);
    else
        timer_start(sim, timer, sim->now + LESSER(delay->amount, cue->step->at.length), TURN_STEP,
                    perform);
}

static void arm(Cue *cue) {
    Sim *sim = cue->director->stage->sim;
    cue->state = AWAITS_TIME;
    timer_start(sim, &cue->timer, sim->now + cue->step->at.start, TURN_STEP,
                cue->step->at.length > 0 ? open_window : perform);
}

static void test_trigger(Tracker *tracker, Sighting *moved) {
    Cue *cue = CONTAINER_OF(tracker, Trigger, tracker)->cue;
    const Sighting *sighting = NULL;
    if (!tracker_holds(tracker))
        return;
    cue->matched = tracker->latest.object;
    if (cue->matched.kind == KIND_COUNT) // it held from the start
        FOR_EACH_SIGHTING (sighting, tracker)
            if (sighting->matches && cue->matched.kind == KIND_COUNT)
                cue->matched = sighting->blame.object;
    tracker_stop(tracker);
    arm(cue);
}

static void await_trigger(Stage *stage, Cue *cue) {
    Trigger *trigger = ARENA_NEW(&stage->sim->arena, Trigger);
    *trigger = (Trigger){cue, {.condition = cue->step->when, .moved = test_trigger}};
    cue->state = AWAITS_TRIGGER;
    tracker_start(&stage->trackers, &trigger->tracker);
    test_trigger(&trigger->tracker, NULL);
}

typedef struct {
    Stage *stage;
    const Demand *demand;
    Timer timer;
    Time period_start;
    size_t next;
} DemandCursor;

static void follow_demand(Sim *sim, Timer *timer) {
    DemandCursor *cursor = CONTAINER_OF(timer, DemandCursor, timer);
    const Demand *demand = cursor->demand;
    Cluster *cluster = cursor->stage->cluster;
    int32_t replicas = demand->points[cursor->next++].replicas;
    if (store_workload(&cluster->api.truth, (Name){demand->workload, 0})->spec.replicas !=
        replicas) {
        world_scale_workload(cluster->world, demand->workload, replicas);
        note_disturbance(cursor->stage, 0);
    }
    if (cursor->next == demand->count && demand->period > 0) {
        cursor->next = 0;
        cursor->period_start += demand->period;
    }
    sim->cause = NO_CAUSE;
    if (cursor->next < demand->count)
        timer_start(sim, timer, cursor->period_start + demand->points[cursor->next].time, TURN_STEP,
                    follow_demand);
}

Director *director_start(Stage *stage, Jury *jury, const bool *left_out) {
    const Case *c = stage->c;
    Director *director =
        arena_alloc(&stage->sim->arena, sizeof *director + c->step_count * sizeof(Cue));
    director->stage = stage;
    director->jury = jury;
    for (size_t i = 0; i < c->step_count; i++) {
        Cue *cue = &director->cues[i];
        *cue = (Cue){.director = director, .step = &c->steps[i], .matched = {.kind = KIND_COUNT}};
        if (left_out != NULL && left_out[i])
            continue;
        if (cue->step->when != NULL)
            await_trigger(stage, cue);
        else
            arm(cue);
    }
    for (const Demand *demand = c->demands; demand != NULL; demand = demand->next) {
        DemandCursor *cursor = ARENA_NEW(&stage->sim->arena, DemandCursor);
        *cursor = (DemandCursor){.stage = stage, .demand = demand};
        timer_start(stage->sim, &cursor->timer, demand->points[0].time, TURN_STEP, follow_demand);
    }
    return director;
}

void director_finish(Director *director) {
    Stage *stage = director->stage;
    for (size_t i = 0; i < stage->c->step_count && stage->sim->status == SIM_OK; i++) {
        const Step *step = director->cues[i].step;
        if (director->cues[i].state == AWAITS_TRIGGER)
            stage_vacuous(stage, subject_of(step), step->line, step->optional,
                          "the trigger %s never fired, so '%s' did not run", step->when->text,
                          step->text);
        else if (director->cues[i].state == AWAITS_TIME)
            stage_vacuous(stage, subject_of(step), step->line, step->optional,
                          "the run ended before the step '%s' was due", step->text);
    }
}
