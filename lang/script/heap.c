#include "lang/script/heap.h"

#include <glib.h>
#include <lua.h>
#include <string.h>

struct HeapBlock {
    HeapBlock *next;
};

// Sizes go in steps up to a point, and double from there.
enum { STEP = 16, STEPS = 32 };

static unsigned class_of(size_t size) {
    size_t step = (size - 1) / STEP;
    return (unsigned)(step < STEPS ? step : STEPS - 1 + g_bit_storage(step / STEPS));
}

static size_t size_of_class(unsigned size_class) {
    return size_class < STEPS ? (size_t)(size_class + 1) * STEP
                              : (size_t)STEPS * STEP << (size_class - STEPS + 1);
}

Heap *heap_new(void) {
    Heap *heap = g_malloc(HEAP_BYTES); // pages that nothing touches cost nothing
    *heap = (Heap){.used = size_of_class(class_of(sizeof *heap))};
    return heap;
}

void heap_free(Heap *heap) {
    g_free(heap);
}

static void *take(Heap *heap, unsigned size_class) {
    HeapBlock *block = heap->freed[size_class];
    if (block != NULL) {
        heap->freed[size_class] = block->next;
        return block;
    }
    if (size_of_class(size_class) > HEAP_BYTES - heap->used)
        return NULL;
    heap->used += size_of_class(size_class);
    return (char *)heap + heap->used - size_of_class(size_class);
}

// For a new block, `old_size` is the type of what it will hold. Short strings bound the time that
// one comparison can take.
void *heap_allocate(void *heap, void *block, size_t old_size, size_t size) {
    if (size > (block == NULL && old_size == LUA_TSTRING ? HEAP_LONGEST_STRING : HEAP_BYTES))
        return NULL;
    if (block != NULL && size > 0 && class_of(size) == class_of(old_size))
        return block;
    void *moved = size > 0 ? take(heap, class_of(size)) : NULL;
    if (block == NULL || (moved == NULL && size > 0))
        return moved;
    if (moved != NULL)
        memcpy(moved, block, LESSER(old_size, size));
    HeapBlock **freed = &((Heap *)heap)->freed[class_of(old_size)];
    ((HeapBlock *)block)->next = *freed;
    *freed = block;
    return moved;
}

Heap *heap_save(const Heap *heap) {
    return g_memdup2(heap, heap->used);
}

void heap_restore(Heap *heap, const Heap *image) {
    memcpy(heap, image, image->used);
}
