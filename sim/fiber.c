#include "config.h"

#include "sim/fiber.h"

#include <glib.h>
#include <sys/mman.h>

#include "sim/sanitizer.h"

#ifdef HAVE_FCONTEXT
// Boost.Context's assembly has C linkage but only C++ headers.
typedef struct {
    void *context;
    void *data;
} Transfer;
Transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t size, void (*entry)(Transfer));
#else
#include <ucontext.h>
#endif

// Only touched pages cost memory. The guard is a whole page on every platform.
enum { STACK_SIZE = 256 * 1024, GUARD_SIZE = 64 * 1024, MAPPING_SIZE = STACK_SIZE + GUARD_SIZE };
enum { CACHE_LINE = 64, STAGGER_LINES = 16 };

struct Fiber {
#ifdef HAVE_FCONTEXT
    void *context;
#else
    ucontext_t context;
#endif
    Fiber *resumed_by;
    FiberEntry entry;
    Sim *sim;
    char *mapping; // NULL for the host
    const void *stack;
    size_t stack_size;
    void *fake_stack; // AddressSanitizer's
};

static inline void leave(Fiber *from, Fiber *to) {
    to->resumed_by = from;
#ifdef SANITIZED
    __sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_size);
#endif
}

static inline void arrive(Fiber *self) {
#ifdef SANITIZED
    __sanitizer_finish_switch_fiber(self->fake_stack, &self->resumed_by->stack,
                                    &self->resumed_by->stack_size);
#else
    (void)self;
#endif
}

#ifdef HAVE_FCONTEXT

static void begin(Transfer transfer) {
    Fiber *self = transfer.data;
    self->resumed_by->context = transfer.context;
    arrive(self);
    self->entry(self->sim);
}

static void make_context(Fiber *fiber) {
    fiber->context =
        make_fcontext(fiber->mapping + GUARD_SIZE + fiber->stack_size, fiber->stack_size, begin);
}

void fiber_switch(Fiber *from, Fiber *to) {
    leave(from, to);
    Transfer transfer = jump_fcontext(to->context, to);
    from->resumed_by->context = transfer.context;
    arrive(from);
}

#else

// makecontext passes only ints.
static void begin(unsigned high, unsigned low) {
    Fiber *self =
        (Fiber *)(uintptr_t)((uint64_t)high << 32 | low); // NOLINT(performance-no-int-to-ptr)
    arrive(self);
    self->entry(self->sim);
}

static void make_context(Fiber *fiber) {
    uint64_t address = (uintptr_t)fiber;
    getcontext(&fiber->context);
    fiber->context.uc_stack =
        (stack_t){.ss_sp = fiber->mapping + GUARD_SIZE, .ss_size = fiber->stack_size};
    makecontext(&fiber->context, (void (*)(void))begin, 2, (unsigned)(address >> 32),
                (unsigned)address);
}

void fiber_switch(Fiber *from, Fiber *to) {
    leave(from, to);
    swapcontext(&from->context, &to->context);
    arrive(from);
}

#endif

Fiber *fiber_new_host(void) {
    return g_new0(Fiber, 1);
}

Fiber *fiber_new(size_t ordinal) {
    char *mapping =
        mmap(NULL, MAPPING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    if (mprotect(mapping, GUARD_SIZE, PROT_NONE) != 0) {
        munmap(mapping, MAPPING_SIZE);
        return NULL;
    }
    Fiber *fiber = g_new0(Fiber, 1);
    fiber->mapping = mapping;
    fiber->stack = mapping + GUARD_SIZE;
    // Staggered tops keep the stacks from competing for the same cache sets.
    fiber->stack_size = STACK_SIZE - ordinal % STAGGER_LINES * 3 * CACHE_LINE;
    return fiber;
}

void fiber_free(Fiber *fiber) {
    if (fiber->mapping != NULL) {
        sanitizer_allow(fiber->stack, fiber->stack_size);
        munmap(fiber->mapping, MAPPING_SIZE);
    }
    g_free(fiber);
}

void fiber_restart(Fiber *fiber, FiberEntry entry, Sim *sim) {
    sanitizer_allow(fiber->stack, fiber->stack_size);
    fiber->entry = entry;
    fiber->sim = sim;
    make_context(fiber);
}
