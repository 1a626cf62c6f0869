#include "sim/arena.h"

#include <glib.h>

#include "sim/sanitizer.h"
#include "tests/test.h"

typedef struct {
    SpanVisitor visitor;
    size_t count, total;
    struct {
        void *start;
        GBytes *bytes;
    } spans[16];
} Copy;

static void copy_span(SpanVisitor *visitor, void *start, size_t size) {
    Copy *copy = CONTAINER_OF(visitor, Copy, visitor);
    g_assert(copy->count < COUNT_OF(copy->spans));
    copy->spans[copy->count].start = start;
    copy->spans[copy->count++].bytes = g_bytes_new(start, size);
    copy->total += size;
}

static void put_back(Copy *copy) {
    for (size_t i = 0; i < copy->count; i++) {
        g_autoptr(GBytes) bytes = copy->spans[i].bytes;
        memcpy(copy->spans[i].start, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
}

static void fill(Arena *arena, size_t small_blocks) {
    arena_reset(arena);
    for (size_t i = 0; i < small_blocks; i++)
        arena_alloc(arena, 1024);
    arena_alloc(arena, 1 << 20);
}

TEST(an_arena_that_was_put_back_can_be_copied_again) {
    Arena arena = {0};
    Copy first = {.visitor = {copy_span}}, second = first;
    fill(&arena, 900);
    arena_visit(&arena, &first.visitor);
    if (!IS_SANITIZED)
        fill(&arena, 1);
    put_back(&first);
    arena_visit(&arena, &second.visitor);
    CHECK_INT(second.total, first.total);
    put_back(&second);
    arena_destroy(&arena);
}
