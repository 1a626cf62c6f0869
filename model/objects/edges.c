#include "model/objects/edges.h"

#include <string.h>

struct Edge {
    int64_t at;
    uint32_t condition;
};

// The index of the first that is not below the value.
static size_t seek(const Edges *edges, int64_t value) {
    size_t low = 0;
    for (size_t high = edges->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (edges->items[middle].at < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(Edges *edges, Arena *arena, Edge edge) {
    if (edges->count == edges->capacity) {
        edges->capacity = 2 * edges->count + 1;
        edges->items = arena_grow(arena, edges->items, edges->count * sizeof edge,
                                  edges->capacity * sizeof edge);
    }
    size_t at = seek(edges, edge.at);
    memmove(edges->items + at + 1, edges->items + at, (edges->count++ - at) * sizeof edge);
    edges->items[at] = edge;
}

// A time that is unset has no place among the others.
void edges_add(Edges *edges, Arena *arena, const Term *term, uint32_t condition) {
    for (size_t i = 0; i < term->tests.count; i++) {
        const Test *test = &term->tests.items[i];
        if (test->comparison == COMPARE_HAS || test->comparison == COMPARE_LACKS ||
            term->field->type == VALUE_STAMP)
            series_mark(&edges->always, arena, condition, true);
        else
            insert(edges, arena, (Edge){test->operand.number, condition});
    }
}

void edges_between(const Edges *edges, Value one, Value other, Series *conditions, Arena *arena) {
    if (one.number == other.number)
        return;
    FOR_EACH_NUMBER (condition, &edges->always)
        series_mark(conditions, arena, condition, true);
    for (size_t i = seek(edges, LESSER(one.number, other.number));
         i < edges->count && edges->items[i].at <= GREATER(one.number, other.number); i++)
        series_mark(conditions, arena, edges->items[i].condition, true);
}
