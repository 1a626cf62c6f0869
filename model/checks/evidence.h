// What a stream of changes can show. A simulation shows everything; a real cluster's history does
// not.
#ifndef MODEL_CHECKS_EVIDENCE_H
#define MODEL_CHECKS_EVIDENCE_H

#include "sim/base.h"

// X(identifier, name). The first five mean every change of that kind, with none missing or merged.
#define EVIDENCE_TYPES(X)                                                                          \
    X(POOLS, "pools")       /* with their sets */                                                  \
    X(MACHINES, "machines") /* with the deletion of their VMs, which their status tells */         \
    X(NODES, "nodes")                                                                              \
    X(PODS, "pods")                                                                                \
    X(BUDGETS, "budgets")                                                                          \
    X(AUTHORS, "authors")       /* goes by each change: its actor is not ACTOR_NOBODY */           \
    X(REQUESTS, "requests")     /* each write has its Request, and refused ones are told too */    \
    X(FLAGS, "flags")           /* the Policy has the controllers' true flags */                   \
    X(CLOUD, "cloud")           /* every VM, with or without a Machine */                          \
    X(AUTOSCALER, "autoscaler") /* the spec says whether it runs, and has its limits */

typedef enum {
#define X(id, name) EVIDENCE_INDEX_##id,
    EVIDENCE_TYPES(X)
#undef X
        EVIDENCE_COUNT
} EvidenceIndex;

// A set.
typedef uint16_t Evidence;

enum {
#define X(id, name) EVIDENCE_##id = 1 << EVIDENCE_INDEX_##id,
    EVIDENCE_TYPES(X)
#undef X
        ALL_EVIDENCE = (1 << EVIDENCE_COUNT) - 1
};

extern const char *const evidence_words[EVIDENCE_COUNT];

#endif
