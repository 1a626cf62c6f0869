#include "sim/checkpoint.h"

#include <glib.h>

#include "sim/sanitizer.h"
#include "sim/stacks.h"

// A span's bytes follow its header.
typedef struct {
    void *start;
    size_t size;
} SpanHeader;

struct Checkpoint {
    SpanVisitor saver;
    char *bytes;
    size_t size, capacity;
};

Checkpoint *checkpoint_new(void) {
    return g_new0(Checkpoint, 1);
}

void checkpoint_free(Checkpoint *checkpoint) {
    g_free(checkpoint->bytes);
    g_free(checkpoint);
}

size_t checkpoint_size(const Checkpoint *checkpoint) {
    return checkpoint->size;
}

static void save_span(SpanVisitor *visitor, void *start, size_t size) {
    Checkpoint *checkpoint = CONTAINER_OF(visitor, Checkpoint, saver);
    size_t end = checkpoint->size + sizeof(SpanHeader) + size;
    if (end > checkpoint->capacity) {
        checkpoint->capacity = end + end / 2;
        checkpoint->bytes = g_realloc(checkpoint->bytes, checkpoint->capacity);
    }
    memcpy(checkpoint->bytes + checkpoint->size, &(SpanHeader){start, size}, sizeof(SpanHeader));
    memcpy(checkpoint->bytes + end - size, start, size);
    checkpoint->size = end;
}

static void save(Checkpoint *checkpoint, Sim *sim) {
    SpanVisitor *saver = &checkpoint->saver;
    Stacks *stacks = sim->stacks;
    saver->visit = save_span;
    checkpoint->size = 0;
    save_span(saver, sim, offsetof(Sim, arena));
    arena_visit(&sim->arena, saver);
    agenda_visit(&sim->agenda, saver);
    for (size_t i = 0; i < sim->attachment_count; i++)
        save_span(saver, sim->attachments[i], *(const size_t *)sim->attachments[i]);
    save_span(saver, &stacks->current, sizeof(Stack *));
    fiber_visit(stacks->host.fiber, saver);
    for (Stack *stack = stacks->made; stack != NULL; stack = stack->next_made) {
        if (stack->task == NULL && stack != stacks->current)
            continue;
        save_span(saver, &stack->task, sizeof(Task *));
        fiber_visit(stack->fiber, saver);
    }
}

// While a body runs, the host is a fiber of ours, and the spare one stands for the caller.
static void swap_hosts(Stacks *stacks) {
    Fiber *host = stacks->host.fiber;
    stacks->host.fiber = stacks->spare_host;
    stacks->spare_host = host;
}

// A stack can be copied only while nobody stands on it. So the body comes back here to be saved.
void checkpoint_resume(Sim *sim) {
    Stacks *stacks = sim->stacks;
    swap_hosts(stacks);
    for (;;) {
        fiber_switch(stacks->spare_host, stacks->current->fiber);
        Checkpoint *wanted = g_steal_pointer(&stacks->wanted);
        if (wanted == NULL)
            break;
        save(wanted, sim);
    }
    swap_hosts(stacks);
}

static void run_body(Sim *sim) {
    Stacks *stacks = sim->stacks;
    stacks->body(stacks->context);
    fiber_switch(stacks->host.fiber, stacks->spare_host);
    g_assert_not_reached();
}

bool checkpoints_host(Sim *sim, void (*body)(void *context), void *context) {
    Stacks *stacks = sim->stacks;
    assert(stacks->current == &stacks->host);
    if (stacks->spare_host == NULL && !IS_SANITIZED)
        stacks->spare_host = fiber_new(NULL);
    if (stacks->spare_host == NULL)
        return false;
    stacks->body = body;
    stacks->context = context;
    fiber_restart(stacks->spare_host, run_body, sim);
    checkpoint_resume(sim);
    return true;
}

void checkpoint_take(Checkpoint *checkpoint, Sim *sim) {
    sim->stacks->wanted = checkpoint;
    fiber_switch(sim->stacks->current->fiber, sim->stacks->spare_host);
}

void checkpoint_restore(const Checkpoint *checkpoint, Sim *sim) {
    Stacks *stacks = sim->stacks;
    assert(stacks->current == &stacks->host && checkpoint->size > 0);
    for (Stack *stack = stacks->made; stack != NULL; stack = stack->next_made)
        stack->task = NULL;
    for (const char *at = checkpoint->bytes; at < checkpoint->bytes + checkpoint->size;) {
        SpanHeader span;
        memcpy(&span, at, sizeof span);
        memcpy(span.start, at + sizeof span, span.size);
        at += sizeof span + span.size;
    }
    stacks->idle = NULL;
    for (Stack *stack = stacks->made; stack != NULL; stack = stack->next_made)
        if (stack->task == NULL && stack != stacks->current)
            stack_make_idle(stacks, stack);
}
