#include "config.h"

// It changes the size of macOS's ucontext_t, so it must come before every system header.
#if defined(__APPLE__) && !defined(_XOPEN_SOURCE)
#define _XOPEN_SOURCE 700
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif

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
Transfer ontop_fcontext(void *to, void *data, Transfer (*first)(Transfer));
void *make_fcontext(void *top, size_t size, void (*entry)(Transfer));
#else
#include <ucontext.h>
#endif

// Only touched pages cost memory. The guard is a whole page on every platform.
enum { STACK_SIZE = 384 * 1024, GUARD_SIZE = 64 * 1024, MAPPING_SIZE = STACK_SIZE + GUARD_SIZE };
// Stacks are mapped many at a time, since a short run spends much of its time in system calls.
enum { SLAB_STACKS = 64, SLAB_SIZE = SLAB_STACKS * MAPPING_SIZE };
enum { CACHE_LINE = 64, SMALL_PAGE = 4096, STAGGERS = 16 };

struct Fiber {
#ifdef HAVE_FCONTEXT
    void *context; // NULL until it has begun
#else
    ucontext_t context;
    char *frame; // of fiber_switch
#endif
    Fiber *resumed_by;
    FiberEntry entry;
    Sim *sim;
    size_t ordinal;
    char *mapping; // its guard and stack; NULL for the host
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

static Transfer note_context(Transfer transfer) {
    ((Fiber *)transfer.data)->resumed_by->context = transfer.context;
    return transfer;
}

static void begin(Transfer transfer) {
    Fiber *self = note_context(transfer).data;
    arrive(self);
    self->entry(self->sim);
}

static void make_context(Fiber *fiber) {
    fiber->context = NULL;
}

// jump_fcontext is called but never returns, after which the processor mispredicts every return.
// ontop_fcontext ends in one, but cannot begin a fiber.
void fiber_switch(Fiber *from, Fiber *to) {
    leave(from, to);
    if (to->context != NULL)
        ontop_fcontext(to->context, to, note_context);
    else
        jump_fcontext(
            make_fcontext(to->mapping + GUARD_SIZE + to->stack_size, to->stack_size, begin), to);
    arrive(from);
}

static char *lowest_in_use(const Fiber *fiber) {
    return fiber->context;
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
    from->frame = __builtin_frame_address(0);
    swapcontext(&from->context, &to->context);
    arrive(from);
}

// No portable member of a ucontext_t has the stack pointer.
static char *lowest_in_use(const Fiber *fiber) {
    enum { LARGEST_FRAME = 512 };
    return fiber->frame - LARGEST_FRAME;
}

#endif

Fiber *fiber_new_host(void) {
    return g_new0(Fiber, 1);
}

Fiber *fiber_new(const Fiber *previous) {
    size_t ordinal = previous != NULL ? previous->ordinal + 1 : 0;
    bool opens_slab = ordinal % SLAB_STACKS == 0;
    char *mapping = opens_slab
                        ? mmap(NULL, SLAB_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                        : previous->mapping + MAPPING_SIZE;
    if (mapping == MAP_FAILED)
        return NULL;
    if (mprotect(mapping + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE) != 0) {
        if (opens_slab)
            munmap(mapping, SLAB_SIZE);
        return NULL;
    }
    Fiber *fiber = g_new0(Fiber, 1);
    fiber->ordinal = ordinal;
    fiber->mapping = mapping;
    fiber->stack = mapping + GUARD_SIZE;
    // Staggered tops keep the stacks from competing for the same sets of the cache and the TLB.
    fiber->stack_size =
        STACK_SIZE - ordinal % STAGGERS * CACHE_LINE - ordinal / STAGGERS % STAGGERS * SMALL_PAGE;
    return fiber;
}

void fiber_free(Fiber *fiber) {
    if (fiber->mapping != NULL)
        sanitizer_allow(fiber->stack, fiber->stack_size);
    if (fiber->mapping != NULL && fiber->ordinal % SLAB_STACKS == 0)
        munmap(fiber->mapping, SLAB_SIZE);
    g_free(fiber);
}

void fiber_restart(Fiber *fiber, FiberEntry entry, Sim *sim) {
    sanitizer_allow(fiber->stack, fiber->stack_size);
    fiber->entry = entry;
    fiber->sim = sim;
    make_context(fiber);
}

void fiber_visit(Fiber *fiber, SpanVisitor *visitor) {
    char *lowest = lowest_in_use(fiber), *top = fiber->mapping + GUARD_SIZE + fiber->stack_size;
    assert(lowest >= fiber->mapping + GUARD_SIZE && lowest < top);
    visitor->visit(visitor, &fiber->context, sizeof fiber->context);
    visitor->visit(visitor, lowest, (size_t)(top - lowest));
}
