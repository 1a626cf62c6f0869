// The loop has no stack of its own: a task that blocks runs it, firing timers until some task is
// due. That takes one switch for a wake-up, and none if the same task is next.
#include "sim/sim.h"

#include <glib.h>

#include "sim/loop.h"
#include "sim/stacks.h"

// Linux maps about 65,000 regions, and a guarded stack takes two.
enum { MAX_STACKS = 30000, AUDIT_EVERY_EVENTS = 1 << 22 };

COLD static void audit(Sim *sim) {
    if (sim->events >= sim->max_events)
        sim_stop(sim, SIM_TOO_MANY_EVENTS);
    else if (sim->now == sim->last_audit)
        sim_stop(sim, SIM_LIVELOCK);
    sim->last_audit = sim->now;
    sim->next_audit = LESSER(sim->events + AUDIT_EVERY_EVENTS, sim->max_events);
}

// Fires timers until a task is due. Returns NULL when the run is over.
static inline Task *next_task(Sim *sim) {
    sim->task = NULL;
    for (;;) {
        if (UNLIKELY(sim->events >= sim->next_audit))
            audit(sim);
        AgendaEntry *entry = agenda_take(&sim->agenda, sim->limit);
        if (entry == NULL)
            return NULL;
        Timer *timer = CONTAINER_OF(entry, Timer, entry);
        assert(entry->key >= sim->key); // time never runs backwards
        sim->events++;
        sim->key = entry->key;
        sim->now = timer_due(timer);
        sim->cause = timer->cause;
        if (timer->fire == NULL)
            return sim->task = CONTAINER_OF(timer, Task, wake);
        timer->fire(sim, timer);
    }
}

COLD static Stack *make_stack(Stacks *stacks) {
    const Fiber *previous = stacks->made != NULL ? stacks->made->fiber : NULL;
    Fiber *fiber = stacks->count < MAX_STACKS ? fiber_new(previous) : NULL;
    if (fiber == NULL)
        return NULL;
    Stack *stack = g_new(Stack, 1);
    *stack = (Stack){.fiber = fiber, .next_made = stacks->made};
    stacks->made = stack;
    stacks->count++;
    return stack;
}

static Stack *take_stack(Stacks *stacks) {
    Stack *stack = stacks->idle;
    if (stack == NULL)
        return make_stack(stacks);
    assert(stack->task == NULL && stack != stacks->current);
    stacks->idle = stack->next_idle;
    return stack;
}

static void run_tasks(Sim *sim);

static Stack *stack_for(Sim *sim, Task *task) {
    if (task == NULL)
        return &sim->stacks->host;
    if (task->stack == NULL) {
        task->stack = take_stack(sim->stacks);
        if (task->stack == NULL) {
            sim_stop(sim, SIM_TOO_MANY_TASKS);
            sim->task = NULL;
            return &sim->stacks->host;
        }
        task->stack->task = task;
        fiber_restart(task->stack->fiber, run_tasks, sim);
    }
    return task->stack;
}

static inline void switch_to(Sim *sim, Task *task) {
    Stacks *stacks = sim->stacks;
    Stack *from = stacks->current;
    Stack *to = stack_for(sim, task);
    if (to == from)
        return;
    if (from->task == NULL && from != &stacks->host)
        stack_make_idle(stacks, from);
    stacks->current = to;
    fiber_switch(from->fiber, to->fiber);
}

// The bottom of every stack. A task that is about to start takes over from one that has ended.
static void run_tasks(Sim *sim) {
    Stack *stack = sim->stacks->current;
    Task *task = sim->task;
    do {
        task->stack = stack;
        stack->task = task;
        task->body(task->context, task->index);
        task_end(sim, task);
        task = next_task(sim);
    } while (task != NULL && task->stack == NULL);
    switch_to(sim, task);
    g_assert_not_reached();
}

void loop_block(Sim *sim) {
    // A timer's callback may not block, and only the host has no task.
    assert(sim->task != NULL || sim->stacks->current == &sim->stacks->host);
    switch_to(sim, next_task(sim));
}

void loop_release_stack(Sim *sim, Task *task) {
    if (task->stack == sim->stacks->current)
        task->stack->task = NULL; // switch_to frees it on the way out
    else if (task->stack != NULL)
        stack_make_idle(sim->stacks, task->stack);
}

Sim *sim_new(void) {
    assert(probe_count() <= MAX_PROBES);
    Sim *sim = g_new0(Sim, 1);
    sim->stacks = g_new0(Stacks, 1);
    sim->stacks->host.fiber = fiber_new_host();
    sim->stacks->current = &sim->stacks->host;
    sim_reset(sim, (SimOptions){0});
    return sim;
}

void sim_free(Sim *sim) {
    for (Stack *stack = sim->stacks->made, *next = NULL; stack != NULL; stack = next) {
        next = stack->next_made;
        fiber_free(stack->fiber);
        g_free(stack);
    }
    fiber_free(sim->stacks->host.fiber);
    g_clear_pointer(&sim->stacks->spare_host, fiber_free);
    g_free(sim->stacks);
    arena_destroy(&sim->arena);
    g_free(sim);
}

void sim_reset(Sim *sim, SimOptions options) {
    assert(sim->stacks->current == &sim->stacks->host);
    sim->now = 0;
    sim->key = 0;
    sim->cause = NO_EVENT;
    sim->status = SIM_OK;
    sim->failure = NULL;
    sim->attachment_count = 0;
    sim->events = 0;
    sim->max_events = options.max_events != 0 ? options.max_events : UINT64_MAX;
    sim->next_audit = 0;
    sim->last_audit = -1;
    sim->rng = (Rng){options.seed};
    sim->probes = (ProbeSet){0};
    choices_reset(&sim->choices, options.schedule, options.listener);
    arena_reset(&sim->arena);
    agenda_reset(&sim->agenda);
    sim->stacks->idle = NULL;
    for (Stack *stack = sim->stacks->made; stack != NULL; stack = stack->next_made)
        stack_make_idle(sim->stacks, stack);
}

SimStatus sim_run(Sim *sim, Time end) {
    assert(sim->stacks->current == &sim->stacks->host);
    check_slowly(agenda_is_sound(&sim->agenda));
    sim->limit = sim->status == SIM_OK ? sim_key(sim, end, TURN_STEP) : 0;
    loop_block(sim);
    check_slowly(agenda_is_sound(&sim->agenda));
    if (sim->status == SIM_OK) {
        sim->key = sim->limit;
        sim->now = GREATER(sim->now, end);
    }
    return sim->status;
}

void sim_stop(Sim *sim, SimStatus status) {
    sim->status = status;
    sim->limit = 0;
}

void sim_hasten_timers(Sim *sim) {
    Link all;
    list_init(&all);
    for (AgendaEntry *entry; (entry = agenda_next(&sim->agenda, NULL)) != NULL;) {
        agenda_remove(&sim->agenda, entry);
        list_append(&all, &entry->link);
    }
    while (!list_is_empty(&all)) {
        AgendaEntry *entry = CONTAINER_OF(all.next, AgendaEntry, link);
        link_remove(&entry->link);
        agenda_add(&sim->agenda, entry, sim_key(sim, sim->now, TURN_WORKER));
    }
}

void sim_attach(Sim *sim, void *region) {
    for (size_t i = 0; i < sim->attachment_count; i++)
        if (sim->attachments[i] == region)
            return;
    assert(sim->attachment_count < MAX_ATTACHMENTS);
    sim->attachments[sim->attachment_count++] = region;
}
