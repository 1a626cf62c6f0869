#include "model/objects/shape.h"

#include <glib.h>
#include <string.h>

NodeShape node_shape_labelled(Arena *arena, NodeShape shape, const char *key, const char *value) {
    NodeLabel *labels = ARENA_ARRAY(arena, NodeLabel, shape.label_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < shape.label_count; i++)
        if (strcmp(shape.labels[i].key, key) != 0)
            labels[count++] = shape.labels[i];
    if (value != NULL)
        labels[count++] = (NodeLabel){key, value};
    shape.labels = labels;
    shape.label_count = count;
    return shape;
}

const char *node_shape_label(const NodeShape *shape, const char *key) {
    for (size_t i = 0; i < shape->label_count; i++)
        if (strcmp(shape->labels[i].key, key) == 0)
            return shape->labels[i].value;
    return NULL;
}

bool node_shapes_equal(const NodeShape *a, const NodeShape *b) {
    if (a->pool != b->pool || a->zone != b->zone || a->max_pods != b->max_pods ||
        a->capacity.millicores != b->capacity.millicores ||
        a->capacity.bytes != b->capacity.bytes || a->label_count != b->label_count)
        return false;
    for (size_t i = 0; a->labels != b->labels && i < a->label_count; i++) {
        const char *value = node_shape_label(b, a->labels[i].key);
        if (value == NULL || strcmp(value, a->labels[i].value) != 0)
            return false;
    }
    return true;
}

static bool is_ordered(const char *lesser, const char *greater) {
    gint64 a = 0, b = 0;
    return g_ascii_string_to_signed(lesser, 10, G_MININT64, G_MAXINT64, &a, NULL) &&
           g_ascii_string_to_signed(greater, 10, G_MININT64, G_MAXINT64, &b, NULL) && a < b;
}

// labels.Requirement.Matches
bool requirement_holds(const Requirement *requirement, const char *value) {
    bool listed = false;
    for (size_t i = 0; value != NULL && i < requirement->value_count; i++)
        listed |= strcmp(requirement->values[i], value) == 0;
    switch (requirement->test) {
    case SELECT_IN:
        return listed;
    case SELECT_NOT_IN:
        return !listed;
    case SELECT_EXISTS:
        return value != NULL;
    case SELECT_DOES_NOT_EXIST:
        return value == NULL;
    case SELECT_GREATER:
        return value != NULL && is_ordered(requirement->values[0], value);
    case SELECT_LESS:
        return value != NULL && is_ordered(value, requirement->values[0]);
    }
    return false;
}
