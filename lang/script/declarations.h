// What scripts say at their top level: hooks, handlers, tasks, informers, flags and taints. Private
// to this folder.
#ifndef LANG_SCRIPT_DECLARATIONS_H
#define LANG_SCRIPT_DECLARATIONS_H

#include "lang/script/host.h"
#include "lang/yaml/document.h"

typedef struct {
    Rule rule;   // without its name and its predicate, which are each case's own
    Doc *filter; // the condition, or NULL
    bool built_in;
} DeclaredRule;

struct Declarations {
    // Given.
    const Doc *given_flags; // a map
    const int64_t *upstream_flags;
    bool built_in; // of the script that is loading

    GArray *rules; // of DeclaredRule, in the order of their functions
    Doc *flags;    // a map: the value of each that they declare
    Doc *taints;   // a list of keys
    Kinds watched[PROCESS_COUNT];
};

Declarations declarations_new(const Doc *given_flags, const int64_t *upstream_flags);
void declarations_clear(Declarations *declarations);

extern const Builtin declaration_builtins[]; // ends with a zeroed row

#endif
