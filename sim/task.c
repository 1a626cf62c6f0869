#include "sim/task.h"

#include "sim/loop.h"

typedef struct Scratch Scratch;

struct Scratch {
    Scratch *next;
    size_t size;
    char bytes[];
};

static void wake(Sim *sim, Task *task) {
    timer_start(sim, &task->wake, sim->now, TURN_WORKER, NULL);
}

// The caller sets the rest of its scope.
static Task *spawn(Sim *sim, TaskGroup *group, TaskBody body, void *context) {
    Task *task = arena_alloc_raw(&sim->arena, sizeof *task);
    // Field by field, because zeroing the whole task first shows in profiles.
    task->wake.entry.link.next = NULL;
    task->scope.group = group;
    task->waiting.next = NULL;
    task->stack = NULL;
    task->body = body;
    task->context = context;
    task->index = 0;
    task->parent = NULL;
    task->scratch = NULL;
    list_append(&group->tasks, &task->member);
    wake(sim, task);
    return task;
}

static void free_scratch(Sim *sim, Task *task) {
    while (task->scratch != NULL) {
        Scratch *scratch = task->scratch;
        task->scratch = scratch->next;
        arena_free(&sim->arena, scratch, scratch->size);
    }
}

static void discard(Sim *sim, Task *task) {
    link_remove(&task->member);
    loop_release_stack(sim, task);
    free_scratch(sim, task);
    arena_free(&sim->arena, task, sizeof *task);
}

void task_end(Sim *sim, Task *task) {
    assert(!timer_is_running(&task->wake) && !link_is_listed(&task->waiting));
    if (task->parent != NULL && --task->parent->children == 0)
        wake(sim, task->parent);
    discard(sim, task);
}

void task_group_init(TaskGroup *group) {
    list_init(&group->tasks);
}

void task_group_kill(Sim *sim, TaskGroup *group) {
    assert(sim->task == NULL);
    // Signals may live on the stacks and in the scratch of the dying, so unlink before any goes.
    FOR_EACH_LINK (link, &group->tasks) {
        Task *task = CONTAINER_OF(link, Task, member);
        timer_stop(sim, &task->wake);
        if (link_is_listed(&task->waiting))
            link_remove(&task->waiting);
    }
    while (!list_is_empty(&group->tasks))
        discard(sim, CONTAINER_OF(group->tasks.next, Task, member));
}

Task *task_spawn(Sim *sim, TaskGroup *group, uint16_t actor, TaskBody body, void *context) {
    Task *task = spawn(sim, group, body, context);
    task->scope.function = NULL;
    task->scope.deadline = FOREVER;
    task->scope.actor = actor;
    return task;
}

void task_each(Sim *sim, size_t count, TaskBody body, void *context) {
    Task *self = sim->task;
    if (count == 1) { // for speed: one child needs no stack of its own
        TaskScope scope = self->scope;
        body(context, 0);
        self->scope = scope;
        return;
    }
    self->children = count;
    for (size_t i = 0; i < count; i++) {
        Task *child = spawn(sim, self->scope.group, body, context);
        child->scope = self->scope;
        child->index = i;
        child->parent = self;
    }
    if (count > 0)
        loop_block(sim);
    assert(self->children == 0);
}

void task_sleep_until(Sim *sim, Time time, Turn turn) {
    assert(sim->task != NULL && time < (Time)1 << 50); // as far as the agenda's keys go
    AgendaKey key = sim_key(sim, time, turn);
    // For speed: when nothing comes between, moving the clock is all that there is to do.
    if (agenda_is_clear_through(&sim->agenda, key) && key < sim->limit &&
        sim->events < sim->next_audit) {
        sim->events++;
        sim->key = key;
        sim->now = (Time)(key >> TURN_BITS);
        return;
    }
    timer_start(sim, &sim->task->wake, time, turn, NULL);
    loop_block(sim);
}

bool signal_wait(Sim *sim, Signal *signal, Duration timeout) {
    Task *self = sim->task;
    if (!link_is_listed(&signal->waiters))
        list_init(&signal->waiters);
    list_append(&signal->waiters, &self->waiting);
    if (timeout < FOREVER)
        timer_start(sim, &self->wake, sim->now + timeout, TURN_WORKER, NULL);
    loop_block(sim);
    if (!link_is_listed(&self->waiting))
        return true;
    link_remove(&self->waiting);
    return false;
}

static bool signal_first(Sim *sim, Signal *signal) {
    if (!link_is_listed(&signal->waiters) || list_is_empty(&signal->waiters))
        return false;
    Task *task = CONTAINER_OF(signal->waiters.next, Task, waiting);
    link_remove(&task->waiting);
    wake(sim, task);
    return true;
}

void signal_all(Sim *sim, Signal *signal) {
    while (signal_first(sim, signal)) {
    }
}

bool mutex_lock(Sim *sim, Mutex *mutex, Duration timeout) {
    if (mutex->held)
        return signal_wait(sim, &mutex->released, timeout);
    mutex->held = true;
    return true;
}

void mutex_unlock(Sim *sim, Mutex *mutex) {
    assert(mutex->held);
    mutex->held = signal_first(sim, &mutex->released);
}

void *task_scratch(Sim *sim, size_t size) {
    Scratch *scratch = arena_alloc_raw(&sim->arena, sizeof *scratch + size);
    scratch->next = sim->task->scratch;
    scratch->size = sizeof *scratch + size;
    sim->task->scratch = scratch;
    return scratch->bytes;
}

void task_free_scratch(Sim *sim) {
    free_scratch(sim, sim->task);
}
