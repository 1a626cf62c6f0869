#include "sim/arena.h"

#include <glib.h>
#include <string.h>

#include "sim/sanitizer.h"

enum { GRAIN = 16, SMALL_LIMIT = 1024, SMALL_CLASSES = SMALL_LIMIT / GRAIN, CHUNK_SIZE = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    size_t used; // once it is no longer the current one
    _Alignas(GRAIN) char bytes[];
};

struct ArenaBlock {
    ArenaBlock *next;
};

// Small sizes round up to the grain and large ones to a power of two.
static size_t size_class(size_t size) {
    if (size <= SMALL_LIMIT)
        return size == 0 ? 0 : (size - 1) / GRAIN;
    return SMALL_CLASSES + (size_t)(63 - __builtin_clzll((size - 1) / SMALL_LIMIT));
}

static size_t class_size(size_t index) {
    return index < SMALL_CLASSES ? (index + 1) * GRAIN
                                 : (size_t)SMALL_LIMIT << (index - SMALL_CLASSES + 1);
}

static void enter_next_chunk(Arena *arena, size_t size) {
    if (arena->current != NULL)
        arena->current->used = (size_t)(arena->next - arena->current->bytes);
    ArenaChunk **place = arena->current != NULL ? &arena->current->next : &arena->first;
    if (*place == NULL || (*place)->size < size) {
        size = GREATER(size, CHUNK_SIZE);
        ArenaChunk *chunk = g_malloc(sizeof *chunk + size);
        chunk->next = *place;
        chunk->size = size;
        chunk->used = 0;
        *place = chunk;
    }
    arena->current = *place;
    arena->next = arena->current->bytes;
    arena->end = arena->next + arena->current->size;
    sanitizer_forbid(arena->next, arena->current->size);
}

void *arena_alloc_raw(Arena *arena, size_t size) {
    size_t index = size_class(size);
    ArenaBlock *block = arena->freed[index];
    if (block != NULL) {
        sanitizer_allow(block, GREATER(size, sizeof *block));
        arena->freed[index] = block->next;
        return block;
    }
    size_t rounded = class_size(index);
    if (UNLIKELY(arena->current == NULL || rounded > (size_t)(arena->end - arena->next)))
        enter_next_chunk(arena, rounded);
    char *bytes = arena->next;
    arena->next += rounded;
    sanitizer_allow(bytes, GREATER(size, sizeof *block));
    return bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_raw(arena, size), 0, size);
}

void arena_free(Arena *arena, void *block, size_t size) {
    if (block == NULL)
        return;
    size_t index = size_class(size);
    ArenaBlock *freed = block;
    assert(freed != arena->freed[index]); // given back twice
    freed->next = arena->freed[index];
    arena->freed[index] = freed;
    sanitizer_forbid(block, class_size(index));
}

void *arena_grow(Arena *arena, void *block, size_t size, size_t new_size) {
    void *grown = arena_alloc(arena, new_size);
    if (block != NULL)
        memcpy(grown, block, size);
    arena_free(arena, block, size);
    return grown;
}

void arena_visit(Arena *arena, SpanVisitor *visitor) {
    visitor->visit(visitor, &arena->current, sizeof *arena - offsetof(Arena, current));
    if (arena->current == NULL)
        return;
    for (ArenaChunk *chunk = arena->first; chunk != arena->current; chunk = chunk->next)
        visitor->visit(visitor, chunk->bytes, chunk->used);
    visitor->visit(visitor, arena->current->bytes, (size_t)(arena->next - arena->current->bytes));
}

void arena_reset(Arena *arena) {
    *arena = (Arena){.first = arena->first};
}

void arena_destroy(Arena *arena) {
    while (arena->first != NULL) {
        ArenaChunk *chunk = arena->first;
        arena->first = chunk->next;
        g_free(chunk);
    }
    arena_reset(arena);
}
