// What readers of libyaml's events share.
#ifndef LANG_YAML_EVENT_H
#define LANG_YAML_EVENT_H

#include <yaml.h>

// Of an event that starts a value; NULL if it has none.
static inline const char *event_anchor(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

#endif
