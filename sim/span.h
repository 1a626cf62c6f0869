// A stretch of memory that belongs to a run's state.
#ifndef SIM_SPAN_H
#define SIM_SPAN_H

#include <stddef.h>

// Embedded in whoever wants to be told of each.
typedef struct SpanVisitor {
    void (*visit)(struct SpanVisitor *visitor, void *start, size_t size);
} SpanVisitor;

#endif
