// The upstream functions that the model stands for.
//
// Each is named where it is modelled, and the linker gathers the names, as it does probes. A
// scenario's `function:`, a script's `within` and `drift` all go by them.
#ifndef MODEL_OBJECTS_UPSTREAM_H
#define MODEL_OBJECTS_UPSTREAM_H

#include "sim/base.h"
#include "sim/section.h"

typedef struct {
    _Alignas(32) const char *name; // a method's is without its receiver
    const char *file;              // ours, whose folder tells the component
    bool traced;                   // requests carry the name
    bool reached;                  // since `drift` last cleared it; nothing else reads it
} UpstreamFunction;

SECTION_ARRAY(UpstreamFunction, upstream);

#define UPSTREAM_NOTE(text, is_traced)                                                             \
    do {                                                                                           \
        static UpstreamFunction function_here IN_SECTION(upstream) = {text, __FILE__, is_traced,   \
                                                                      false};                      \
        function_here.reached = true;                                                              \
    } while (0)

// A statement: the code here stands for upstream's function of this name. Where requests should
// carry the name, use UPSTREAM instead.
#define MODELS(text) UPSTREAM_NOTE(text, false)

// A name may come more than once, and the order depends on the link.
static inline size_t upstream_count(void) {
    return ((uintptr_t)upstream_end - (uintptr_t)upstream_begin) / sizeof(UpstreamFunction);
}

// The names that requests can carry, sorted and separated by `|`, for the caller to free.
char *upstream_traced_words(void);

#endif
