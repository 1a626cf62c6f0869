#include "sim/arena.h"

#include <glib.h>
#include <string.h>

#include "sim/sanitizer.h"

enum { GRAIN = 16, SMALL_LIMIT = 1024, SMALL_CLASSES = SMALL_LIMIT / GRAIN, CHUNK_SIZE = 1 << 20 };
enum { LEAST_GAP = 256 }; // that is worth leaving out of a copy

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

COLD static void enter_next_chunk(Arena *arena, size_t size) {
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

static void *take_fresh(Arena *arena, size_t size) {
    if (UNLIKELY(arena->current == NULL || size > (size_t)(arena->end - arena->next)))
        enter_next_chunk(arena, size);
    char *bytes = arena->next;
    arena->next += size;
    return bytes;
}

INLINE_HINT void *arena_alloc_raw(Arena *arena, size_t size) {
    size_t index = size_class(size);
    ArenaBlock *block = arena->freed[index];
    if (block != NULL) {
        sanitizer_allow(block, GREATER(size, sizeof *block));
        arena->freed[index] = block->next;
        return block;
    }
    char *bytes = take_fresh(arena, class_size(index));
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

// Sizes round up to a power of two.
static size_t sparse_class(size_t size) {
    return (size_t)(64 - __builtin_clzll(GREATER(size, GRAIN) - 1));
}

void *arena_alloc_sparse(Arena *arena, size_t size) {
    size_t index = sparse_class(size);
    assert(index < ARENA_SPARSE_CLASSES);
    ArenaSparse *header = arena->freed_sparse[index];
    if (header != NULL) {
        arena->freed_sparse[index] = header->next_freed;
    } else {
        header = take_fresh(arena, sizeof *header + ((size_t)1 << index));
        sanitizer_allow(header, sizeof *header);
        *header = (ArenaSparse){.size = (size_t)1 << index};
        if (header->size >= LEAST_GAP) {
            *(arena->last_sparse != NULL ? &arena->last_sparse->next : &arena->first_sparse) =
                header;
            arena->last_sparse = header;
        }
    }
    sanitizer_allow(header + 1, size);
    return header + 1;
}

void arena_free_sparse(Arena *arena, void *block) {
    if (block == NULL)
        return;
    ArenaSparse *header = (ArenaSparse *)block - 1;
    header->used = 0;
    header->next_freed = arena->freed_sparse[sparse_class(header->size)];
    arena->freed_sparse[sparse_class(header->size)] = header;
    sanitizer_forbid(block, header->size);
}

// Leaves out what its sparse blocks do not use, and returns the first of those beyond it.
static ArenaSparse *visit_chunk(char *start, size_t size, ArenaSparse *sparse,
                                SpanVisitor *visitor) {
    char *from = start;
    for (; sparse != NULL && (uintptr_t)sparse - (uintptr_t)start < size; sparse = sparse->next) {
        char *block = (char *)(sparse + 1);
        if (sparse->size - sparse->used < LEAST_GAP)
            continue;
        visitor->visit(visitor, from, (size_t)(block - from) + sparse->used);
        from = block + sparse->size;
    }
    visitor->visit(visitor, from, (size_t)(start + size - from));
    return sparse;
}

void arena_visit(Arena *arena, SpanVisitor *visitor) {
    visitor->visit(visitor, &arena->current, sizeof *arena - offsetof(Arena, current));
    if (arena->current == NULL)
        return;
    ArenaSparse *sparse = arena->first_sparse;
    for (ArenaChunk *chunk = arena->first; chunk != arena->current; chunk = chunk->next) {
        visitor->visit(visitor, &chunk->used, sizeof chunk->used);
        sparse = visit_chunk(chunk->bytes, chunk->used, sparse, visitor);
    }
    visit_chunk(arena->current->bytes, (size_t)(arena->next - arena->current->bytes), sparse,
                visitor);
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
