// The stacks of one Sim. Private to this folder.
#ifndef SIM_STACKS_H
#define SIM_STACKS_H

#include "sim/fiber.h"

typedef struct Stack Stack;
typedef struct Stacks Stacks;
typedef struct Task Task;

struct Stack {
    Fiber *fiber;
    Task *task;
    Stack *next_idle;
    Stack *next_made;
};

struct Stacks {
    Stack host;     // where sim_run was called
    Stack *current; // what we stand on
    Stack *idle;    // of those made, all but the current one that have no task
    Stack *made;
    size_t count;

    // For checkpoint.c.
    Fiber *spare_host; // NULL until it is needed
    void (*body)(void *context);
    void *context;
    struct Checkpoint *wanted; // by the body, which waits for it
};

static inline void stack_make_idle(Stacks *stacks, Stack *stack) {
    stack->task = NULL;
    stack->next_idle = stacks->idle;
    stacks->idle = stack;
}

#endif
