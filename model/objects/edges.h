// The values at which the tests of many conditions change their outcome, for one field. When the
// field changes, they tell in logarithmic time which conditions need to look again.
#ifndef MODEL_OBJECTS_EDGES_H
#define MODEL_OBJECTS_EDGES_H

#include "model/objects/predicate.h"

typedef struct Edge Edge;

// Zeroed, it has none.
typedef struct {
    Edge *items; // in order of value
    size_t count, capacity;
    Series always; // the conditions whose tests do not go by the order of values
} Edges;

// `condition` is any number by which the caller knows the term's condition.
void edges_add(Edges *edges, Arena *arena, const Term *term, uint32_t condition);

// Adds to a set the conditions whose term may pass for one of the values but not for the other.
void edges_between(const Edges *edges, Value one, Value other, Series *conditions, Arena *arena);

#endif
