// Rules: changes to what a controller does, made at a hook.
//
// A rule of YAML gives a fixed answer, and the first that matches stands. A rule of a script's
// calls a Lua function, before or after upstream's or in its place. Either sees the deciding
// process's cache and never the truth, or a fix would pass here by knowing what no controller can
// know.
#ifndef MODEL_POLICY_RULES_H
#define MODEL_POLICY_RULES_H

#include "model/objects/predicate.h"

typedef enum {
#define HOOK(id, ...) HOOK_##id,
#include "model/policy/hooks.def"
#undef HOOK
    HOOK_COUNT
} Hook;

// How to read an Answer.
typedef enum {
    ANSWER_NOTHING,
    ANSWER_BOOLEAN,
    ANSWER_COUNT,
    ANSWER_DURATION,
    ANSWER_WORD,  // the index of one of the hook's `words`
    ANSWER_ERROR, // an ApiError
    ANSWER_RETRY, // a Duration after which to look again, or -1 to let the pass go on
    ANSWER_PODS,  // an ApiError, and the pods beside it
} AnswerType;

typedef int64_t Answer;

typedef struct {
    const char *name;   // upstream's
    uint32_t processes; // a bit for each that comes to it
    Kind subject;       // KIND_COUNT for none
    AnswerType answer;
    const char *meaning;
    const char *decision; // its name in a rule of YAML; NULL if only scripts reach it
    const char *words;    // separated by `|`
    Kinds with;           // the kind of a second object, if it has one
    const char *number;   // the name of a count that it is given, or NULL
    bool edits;           // changes to the subject are kept
} HookInfo;

extern const HookInfo hook_info[HOOK_COUNT];

// A Hook, or one of the points that model/kube/hook.h numbers after them.
typedef unsigned HookPoint;

typedef enum { RUNS_AFTER, RUNS_BEFORE, RUNS_INSTEAD } Timing;

typedef struct {
    const char *name;
    int line;
    bool optional;         // it may name what the scenario lacks
    const char *complaint; // about such a name; otherwise NULL
    HookPoint point;
    Timing timing;
    const Predicate *predicate; // about the subject; NULL matches always
    Answer answer;              // of a rule of YAML

    // Of a script's.
    const char *script; // its file; NULL for a rule of YAML
    int function;       // which of the scripts' functions it calls
    const char *within; // the upstream function that must be in progress, or NULL
    ProcessId process;  // of an event handler or a periodic task
    Duration period;
} Rule;

typedef struct Process Process;
typedef struct HookCall HookCall;

// What runs scripts. It lies above the model, with the rest of what reads a user's files.
typedef struct {
    void (*begin_life)(Process *process);
    void (*notify)(Process *process, const Object *before, const Object *after);
    bool (*run_hook)(Process *process, const Rule *rule, HookCall *call); // whether it answered
} ScriptEngine;

typedef struct {
    const Rule *items; // those of YAML, those of the user's scripts, those of built-in scripts
    size_t count;      // without the built-in ones, which no report names
    size_t total;
    const Rule *const *const *at; // by point: NULL, or the rules in order of running and a NULL
    Kinds watched[PROCESS_COUNT]; // the informers that they add, as a real change would
    const ScriptEngine *engine;   // NULL without scripts
} Rules;

static inline const Rule *const *rules_at(const Rules *rules, HookPoint point) {
    return rules->at != NULL ? rules->at[point] : NULL;
}

// Whether the user's rules run at one of the process's hooks, so that none of its passes is idle.
bool rules_have_script_in(const Rules *rules, ProcessId process);

// Whether a rule at this hook could match a machine that is Running, undeleted, unpreserved and of
// the default priority.
bool rules_reach_ordinary_machines(const Rules *rules, Hook hook);

// The kinds besides its subject that a predicate, which may be NULL, looks at.
Kinds predicate_kinds(const Predicate *predicate);

#endif
