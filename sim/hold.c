#include "sim/hold.h"

#include "sim/task.h"

enum { PENDING = 1000 };

// Uniform from 1 to 2^24 ticks.
static Duration next_delay(Sim *sim) {
    return 1 + (Duration)(rng_next(&sim->rng) >> 40);
}

static void hold_timer(Sim *sim, Timer *timer) {
    timer_start(sim, timer, sim->now + next_delay(sim), TURN_WORKER, hold_timer);
}

static void hold_task(void *context, size_t index) {
    Sim *sim = context;
    for (;;)
        task_sleep(sim, next_delay(sim));
}

uint64_t hold_timers(Sim *sim, uint64_t wakeups) {
    sim_reset(sim, (SimOptions){.max_events = wakeups});
    Timer *timers = ARENA_ARRAY(&sim->arena, Timer, PENDING);
    for (size_t i = 0; i < PENDING; i++)
        hold_timer(sim, &timers[i]);
    sim_run(sim, FOREVER);
    return sim->events;
}

uint64_t hold_tasks(Sim *sim, uint64_t wakeups) {
    sim_reset(sim, (SimOptions){.max_events = wakeups});
    TaskGroup *group = ARENA_NEW(&sim->arena, TaskGroup);
    task_group_init(group);
    for (size_t i = 0; i < PENDING; i++)
        task_spawn(sim, group, 0, hold_task, sim);
    sim_run(sim, FOREVER);
    return sim->events;
}
