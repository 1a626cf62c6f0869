// Statements about objects, such as `{machine: "*", priority: "!= 1", node.pods: "> 0"}`, and their
// one evaluator. It judges any Store, the truth or a cache, and allocates nothing.
#ifndef MODEL_OBJECTS_PREDICATE_H
#define MODEL_OBJECTS_PREDICATE_H

#include "model/objects/field.h"

typedef enum {
    COMPARE_EQUAL,
    COMPARE_NOT_EQUAL,
    COMPARE_LESS,
    COMPARE_AT_MOST,
    COMPARE_GREATER,
    COMPARE_AT_LEAST,
    COMPARE_HAS, // of a set or a list
    COMPARE_LACKS
} Comparison;

// For VALUE_DELETIONS, `has` and `lacks` take a machine's name (value_of_name).
typedef struct {
    Comparison comparison;
    Value operand;
} Test;

// Holds if one of its `=` tests does, where it has any, and all of the others do. So
// `[Running, Pending]` is either, and `[">= 2", "< 5"]` is a range.
typedef struct {
    const Test *items;
    size_t count;
} Tests;

typedef struct {
    Kind kind; // of the field: the predicate's own, or a related one
    const Field *field;
    Tests tests;
} Term;

// Each name may have NAME_ANY for its number, or for both parts.
typedef struct {
    const Name *items;
    size_t count;
} Names;

typedef struct {
    Kind kind;
    Names names;
    const Term *terms;
    size_t term_count;
} Predicate;

bool names_cover(Names names, Name name);
bool names_include(Names names, Name name); // as it is, not by a pattern
bool names_have_wildcard(Names names);

// For plain numbers, such as a count of matches.
bool tests_pass(Tests tests, int64_t number);

bool term_passes(const Term *term, Value value);

// The value that a term tests. `object` may be NULL.
Value term_value(const Term *term, const Store *store, const Object *object);

// Whether the predicate names this object and all of its terms hold. The object is of the
// predicate's kind and need not be in the store, which supplies the related ones.
bool predicate_matches(const Predicate *predicate, const Store *store, const Object *object);

#endif
