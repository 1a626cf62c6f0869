// The kernel: a clock, timers, and the loop that fires them.
//
// One Sim serves any number of runs: sim_reset, build a model in its arena, sim_run. Nothing of a
// run survives the next reset, so a model needs no teardown.
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "sim/agenda.h"
#include "sim/arena.h"
#include "sim/choice.h"
#include "sim/clock.h"
#include "sim/probe.h"
#include "sim/rng.h"

typedef struct Sim Sim;
typedef struct Task Task;
typedef struct Timer Timer;
typedef struct Stacks Stacks;

// The order within one instant; within a turn, first come first served. What is due in a turn that
// has passed joins the current one. Changing this order changes results.
typedef enum {
    TURN_STEP,
    TURN_WORLD,
    TURN_REQUEST,
    TURN_WATCH,
    TURN_WORKER,
    TURN_LAST, // for the loser of a tie, and for whoever judges the instant
    TURN_BITS = 3
} Turn;

// Names the recorded event that led to what is happening now. Whoever records a run hands these
// out; the kernel carries them from the code that starts a timer to the code that it wakes.
typedef uint32_t EventId;
#define NO_EVENT ((EventId)0)

typedef void (*TimerCallback)(Sim *sim, Timer *timer);

// Embedded in its owner, which the callback finds with CONTAINER_OF. Zeroed, it is stopped.
struct Timer {
    AgendaEntry entry;
    TimerCallback fire; // may not block; NULL wakes the task that this timer is part of
    EventId cause;
};

// `index` tells the tasks of one task_each apart.
typedef void (*TaskBody)(void *context, size_t index);

// Tasks that die together.
typedef struct {
    Link tasks;
} TaskGroup;

// What a task's children inherit.
typedef struct {
    TaskGroup *group;
    const char *function; // the modelled function in progress, for explanations
    Time deadline;        // as of a Go context; the kernel itself does not act on it
    uint16_t actor;
} TaskScope;

// What the loop switches between. task.h has the operations.
struct Task {
    Timer wake;
    TaskScope scope;
    Link member;  // of its group
    Link waiting; // for a signal
    struct Stack *stack;
    TaskBody body;
    void *context;
    size_t index;
    Task *parent;    // waits in task_each
    size_t children; // that it waits for
    struct Scratch *scratch;
};

typedef enum {
    SIM_OK,
    SIM_LIVELOCK, // millions of events in one instant
    SIM_TOO_MANY_EVENTS,
    SIM_TOO_MANY_TASKS,
    SIM_TOO_MANY_OBJECTS,
    SIM_SCRIPT_FAILED, // the fault lies with the input, and `failure` says where
} SimStatus;

enum { MAX_ATTACHMENTS = 16 };

struct Sim {
    Time now;
    AgendaKey key;   // now and the current turn
    AgendaKey limit; // where sim_run stops
    Task *task;      // the running one; NULL in a timer's callback
    EventId cause;
    SimStatus status;
    const char *failure; // with SIM_SCRIPT_FAILED; in the arena
    uint64_t events;
    uint64_t max_events;
    uint64_t next_audit; // the number of events at which to look for runaways
    Time last_audit;
    Rng rng; // for what is random by design; chance in a schedule goes through sim_choose
    Stacks *stacks;
    void *attachments[MAX_ATTACHMENTS];
    size_t attachment_count;
    Choices choices;
    ProbeSet probes; // that this run has reached
    Arena arena;     // a checkpoint copies what comes before this as it is
    Agenda agenda;
};

typedef struct {
    uint64_t seed;
    const Schedule *schedule;
    ChoiceListener *listener;
    uint64_t max_events; // 0 for no limit
} SimOptions;

Sim *sim_new(void);
void sim_free(Sim *sim);
void sim_reset(Sim *sim, SimOptions options);

// Runs everything that is due before `end`, which then is the time. May be called again.
SimStatus sim_run(Sim *sim, Time end);

// Ends sim_run once the current callback returns or the current task blocks.
void sim_stop(Sim *sim, SimStatus status);

// Makes every running timer due now, in about the order in which they would have fired.
void sim_hasten_timers(Sim *sim);

// Forgets them all. Their owners are not told, and may not touch them again.
static inline void sim_drop_timers(Sim *sim) {
    agenda_reset(&sim->agenda);
}

// Goes through the running timers from NULL to NULL, in no particular order.
static inline const Timer *sim_next_timer(const Sim *sim, const Timer *timer) {
    const AgendaEntry *next = agenda_next(&sim->agenda, timer != NULL ? &timer->entry : NULL);
    return next != NULL ? CONTAINER_OF(next, const Timer, entry) : NULL;
}

// Makes memory outside the arena a part of this run, so that checkpoints cover it. Its first size_t
// says how many of its bytes are in use, that one included. It must outlive the Sim's checkpoints.
void sim_attach(Sim *sim, void *region);

// Returns the deviation that the schedule has for this visit to the site, or NULL.
static inline const Deviation *sim_choose(Sim *sim, Site site, DeviationKinds possible) {
    if (!UNLIKELY(sim->choices.wanted != 0) || (sim->choices.wanted & site_bit(site)) == 0)
        return NULL;
    return choices_offer(&sim->choices, &(ChoicePoint){site, possible, sim->now, 0});
}

static inline AgendaKey sim_key(const Sim *sim, Time time, Turn turn) {
    AgendaKey key = (AgendaKey)GREATER(time, 0) << TURN_BITS | turn;
    return GREATER(key, sim->key);
}

static inline bool timer_is_running(const Timer *timer) {
    return link_is_listed(&timer->entry.link);
}

static inline Time timer_due(const Timer *timer) {
    return (Time)(timer->entry.key >> TURN_BITS);
}

static inline void timer_stop(Sim *sim, Timer *timer) {
    if (timer_is_running(timer))
        agenda_remove(&sim->agenda, &timer->entry);
}

// Moves the timer if it is running already.
static inline void timer_start(Sim *sim, Timer *timer, Time due, Turn turn, TimerCallback fire) {
    timer_stop(sim, timer);
    timer->fire = fire;
    timer->cause = sim->cause;
    agenda_add(&sim->agenda, &timer->entry, sim_key(sim, due, turn));
}

#endif
