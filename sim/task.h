// Tasks: straight-line code that can block, as goroutines do.
//
// A task takes a stack when it first runs and returns it when it ends. Killing a task drops its
// stack without unwinding, so a task owns nothing but its locals and its scratch memory.
#ifndef SIM_TASK_H
#define SIM_TASK_H

#include "sim/sim.h"

// Somewhere for tasks to wait. Zeroed, it is ready for use.
typedef struct {
    Link waiters;
} Signal;

// Hands over in order of arrival. Zeroed, it is unlocked.
typedef struct {
    Signal released;
    bool held;
} Mutex;

void task_group_init(TaskGroup *group);

// Only from a timer's callback, because a task cannot drop the stack that it stands on.
void task_group_kill(Sim *sim, TaskGroup *group);

// The task starts in this instant, once the caller has blocked or returned.
Task *task_spawn(Sim *sim, TaskGroup *group, uint16_t actor, TaskBody body, void *context);

// Runs `count` tasks side by side and waits for them all.
void task_each(Sim *sim, size_t count, TaskBody body, void *context);

void task_sleep_until(Sim *sim, Time time, Turn turn);

static inline void task_sleep(Sim *sim, Duration duration) {
    task_sleep_until(sim, sim->now + duration, TURN_WORKER);
}

// Returns false if `timeout`, which may be FOREVER, passed first.
bool signal_wait(Sim *sim, Signal *signal, Duration timeout);
void signal_all(Sim *sim, Signal *signal);

// Returns false if `timeout` passed first.
bool mutex_lock(Sim *sim, Mutex *mutex, Duration timeout);
void mutex_unlock(Sim *sim, Mutex *mutex);

// Memory, not zeroed, that lasts until the task ends, dies or calls task_free_scratch.
void *task_scratch(Sim *sim, size_t size);
void task_free_scratch(Sim *sim);
#define SCRATCH_ARRAY(sim, Type, count)                                                            \
    ((Type *)task_scratch((sim), sizeof(Type) * (size_t)(count)))

#endif
