// The memory of one Lua state, in one block at a fixed address.
//
// Loading scripts costs as much as ten small runs. So a state is set up once and saved, and each
// life of a process begins by copying that image back. This also undoes whatever a killed process
// left half done, and makes the collector's work the same in every run.
#ifndef LANG_SCRIPT_HEAP_H
#define LANG_SCRIPT_HEAP_H

#include "sim/base.h"

enum { HEAP_BYTES = 16 << 20, HEAP_LONGEST_STRING = 64 << 10, HEAP_SIZE_CLASSES = 48 };

typedef struct HeapBlock HeapBlock;

typedef struct {
    size_t used; // bytes from the start of this struct; first, as sim_attach wants it
    HeapBlock *freed[HEAP_SIZE_CLASSES];
} Heap;

Heap *heap_new(void);
void heap_free(Heap *heap);

// A lua_Alloc, whose user data is the Heap.
void *heap_allocate(void *heap, void *block, size_t old_size, size_t size);

// A copy of what is in use, for the caller to g_free; and back.
Heap *heap_save(const Heap *heap);
void heap_restore(Heap *heap, const Heap *image);

#endif
