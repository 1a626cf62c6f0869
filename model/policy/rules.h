// Rules: changes to a controller's decisions, written as data.
//
// At a decision point the first rule that matches answers; if none does, upstream's logic decides.
// A rule sees the deciding process's cache and never the truth, or a fix would pass here by knowing
// what no controller can know.
#ifndef MODEL_POLICY_RULES_H
#define MODEL_POLICY_RULES_H

#include "model/objects/predicate.h"

typedef enum {
    DECIDE_VICTIM,
    DECIDE_COUNTS_AS_REPLICA,
    DECIDE_DELETE_MARKED,
    DECIDE_TERMINATE_FAILED,
    DECIDE_MARK_FAILED,
    DECIDE_CLOSE_NODE,
    DECIDE_UNCORDON,
    DECIDE_DRAIN_COMPLETE,
    DECIDE_CANDIDATE,
    DECISION_COUNT
} Decision;

typedef enum {
    ANSWER_NONE, // no rule matched
    ANSWER_YES,
    ANSWER_NO,
    ANSWER_FIRST,
    ANSWER_LAST,
    ANSWER_SKIP,
    ANSWER_CORDON,
    ANSWER_TAINT,
    ANSWER_COUNT
} Answer;

typedef struct {
    const char *name;
    Kind subject;
    Answer first_answer, last_answer;
    uint8_t processes; // a bit for each that decides it
    const char *meaning;
} DecisionInfo;

extern const DecisionInfo decision_info[DECISION_COUNT];
extern const char *const answer_words[ANSWER_COUNT];

typedef struct {
    const char *name;
    int line;
    bool optional;         // it may name what the scenario lacks
    const char *complaint; // about such a name; otherwise NULL
    Decision decision;
    const Predicate *predicate; // about the decision's subject; NULL matches always
    Answer answer;
} Rule;

typedef struct {
    const Rule *items;
    size_t count;
} Rules;

// Separated by `|`, for the caller to free.
char *decision_answers(Decision decision);

bool rules_cover(Rules rules, Decision decision);

// The kinds that the process must watch for its rules, as a real change would add informers.
Kinds rules_watched_kinds(Rules rules, ProcessId process);

// NULL if none matches.
const Rule *rules_match(Rules rules, Decision decision, const Store *cache, const Object *subject);

#endif
