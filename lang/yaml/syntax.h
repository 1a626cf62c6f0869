// The syntax of single values. Each parser returns NULL, or else what is wrong with the text.
#ifndef LANG_YAML_SYNTAX_H
#define LANG_YAML_SYNTAX_H

#include "sim/base.h"
#include "sim/clock.h"

// Go's syntax, with `d` for days as well, and in whole milliseconds. May be negative.
const char *parse_duration(const char *text, Duration *duration);

// A Kubernetes quantity, such as 500m, 1.5 or 16Gi, times `scale`, a power of ten, and rounded up.
const char *parse_quantity(const char *text, int64_t scale, int64_t *amount);

#endif
