// Reads what triggers, expectations and rules say of objects and requests.
#ifndef LANG_CONDITIONS_H
#define LANG_CONDITIONS_H

#include "lang/request_pattern.h"

typedef struct {
    const char *text;
    uint32_t number; // within the case; equal texts have equal numbers
} Shared;

// What a trigger or an expectation waits for.
typedef struct {
    const char *text;              // on one line
    const RequestPattern *request; // NULL if it is about objects
    Predicate predicate;
    Mentions mentions; // of the objects that it is about
    Tests count;       // on the number of matches; empty if the condition has no `count`
    // A run follows each of these once, for all conditions that share it.
    Shared view;  // the objects and which of their fields it reads, or the requests
    Shared match; // all but `count`
} Condition;

// Whether it is about a number of matches, rather than about each object by itself.
static inline bool condition_counts(const Condition *condition) {
    return condition->request != NULL || condition->count.count > 0;
}

#define CONDITION_SCHEMA "\"$ref\": \"#/definitions/condition\""
extern const KeyType key_condition; // const Condition *
extern const KeyType key_predicate; // Predicate, which has no `count` and is never of requests

#endif
