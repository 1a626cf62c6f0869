// The memory of one run.
//
// Blocks come from chunks that the arena keeps, so a repeated run calls malloc no more. A block may
// be given back early, which lets memory follow the live objects; whatever is left goes with
// arena_reset. A zeroed Arena is ready for use.
#ifndef SIM_ARENA_H
#define SIM_ARENA_H

#include "sim/base.h"
#include "sim/span.h"

enum { ARENA_SIZE_CLASSES = 112, ARENA_SPARSE_CLASSES = 32 };

typedef struct ArenaChunk ArenaChunk;
typedef struct ArenaBlock ArenaBlock;

// Precedes a sparse block.
typedef struct ArenaSparse {
    struct ArenaSparse *next; // the next large one, in order of address
    struct ArenaSparse *next_freed;
    size_t size, used;
} ArenaSparse;

typedef struct {
    ArenaChunk *first;   // chunks join the list but never leave it, so no block ever moves
    ArenaChunk *current; // those after it wait for reuse
    char *next, *end;    // what is left of it
    ArenaBlock *freed[ARENA_SIZE_CLASSES]; // blocks given back
    ArenaSparse *first_sparse, *last_sparse;
    ArenaSparse *freed_sparse[ARENA_SPARSE_CLASSES];
} Arena;

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count)                                                            \
    ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

void *arena_alloc(Arena *arena, size_t size);     // zeroed
void *arena_alloc_raw(Arena *arena, size_t size); // not zeroed
void arena_free(Arena *arena, void *block, size_t size);

// Moves a block, which may be NULL, to a larger one whose new part is zeroed.
void *arena_grow(Arena *arena, void *block, size_t size, size_t new_size);

// A block, not zeroed, of which often only the beginning is used. A checkpoint copies only as much
// of it as arena_use has asked for.
void *arena_alloc_sparse(Arena *arena, size_t size);
void arena_free_sparse(Arena *arena, void *block); // which may be NULL

static inline void arena_use(void *sparse_block, size_t size) {
    ArenaSparse *header = (ArenaSparse *)sparse_block - 1;
    header->used = GREATER(header->used, size);
}

// The memory that has to be put back for the arena to be as it is now.
void arena_visit(Arena *arena, SpanVisitor *visitor);

void arena_reset(Arena *arena);
void arena_destroy(Arena *arena);

#endif
