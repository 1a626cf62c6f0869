// A guarded stack and the means to switch to it.
#ifndef SIM_FIBER_H
#define SIM_FIBER_H

#include "sim/base.h"
#include "sim/span.h"

typedef struct Fiber Fiber;
typedef struct Sim Sim;

// Must never return.
typedef void (*FiberEntry)(Sim *sim);

// Stands for the caller's own stack.
Fiber *fiber_new_host(void);

// Returns NULL when the system maps no more stacks. `previous` is the one made last, or NULL.
Fiber *fiber_new(const Fiber *previous);

// Fibers share mappings, so free them all, the latest first.
void fiber_free(Fiber *fiber);

// Drops whatever is on the stack. The next switch to the fiber calls `entry`.
void fiber_restart(Fiber *fiber, FiberEntry entry, Sim *sim);

void fiber_switch(Fiber *from, Fiber *to);

// The memory of a fiber that has been switched away from, and is not the host.
void fiber_visit(Fiber *fiber, SpanVisitor *visitor);

#endif
