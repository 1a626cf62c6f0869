// A scenario, loaded and checked. Immutable, so any number of runs may share it.
//
// A case is the scenario's document with the case's own keys laid over it, compiled in full: two
// cases share nothing. A scenario without `cases` has one, whose name is "".
#ifndef LANG_CASE_H
#define LANG_CASE_H

#include "lang/conditions.h"
#include "lang/plot_settings.h"
#include "model/checks/checks.h"

typedef struct Action Action;
typedef struct Arguments Arguments;
typedef struct Demand Demand;

// A step may come up to `length` later than `start`. The plain run takes the start.
typedef struct {
    Duration start, length;
} Window;

typedef struct {
    const char *id;   // "" if it has none
    const char *text; // its action, on one line
    int line;
    Window at;             // `at`; or with a trigger, `after`
    const Condition *when; // NULL for a step with `at`
    bool optional;
    Actor actor;
    const Action *action;
    const Arguments *arguments;
} Step;

// A step with a window offers a DEVIATION_DELAY here, at the window's start. A longer delay than
// the window's counts as its end.
static inline Site step_site(size_t index) {
    return site_of(ACTOR_USER, VERB_STEP, KIND_COUNT, (Name){(uint32_t)index, 0});
}

// What a case says of a check or an expectation.
typedef enum { MUST_HOLD, MAY_BE_VIOLATED, MUST_BE_VIOLATED } Tolerance;

typedef enum { EXPECT_AT_END, EXPECT_ALWAYS, EXPECT_NEVER, EXPECT_EVENTUALLY } ExpectationType;

typedef struct {
    // Unique in its case: the given name or else the keyword, with #1, #2 where several share it.
    const char *name;
    const char *text; // what it asks, on one line; the same in any file that asks the same
    int line;
    ExpectationType type;
    const Condition *condition;
    const Step *after_step; // from which it counts; NULL for `after_time`
    Time after_time;
    Duration within;  // FOREVER for the rest of the run
    Duration lasting; // `for`
    bool optional;
    Tolerance tolerance;
} Expectation;

typedef enum {
    EXPLORE_DELAY = 1 << 0,
    EXPLORE_FAIL = 1 << 1,
    EXPLORE_KILL = 1 << 2,
    EXPLORE_PICK = 1 << 3
} ExploredDeviation;

// What `explore:` allows a search.
typedef struct {
    uint32_t deviations; // a set of ExploredDeviation
    int32_t max_deviations;
    Duration max_delay, max_down;
    const Doc *actions; // the names of those that a search may invent; NULL for all
    int32_t max_steps;
} ExploreBounds;

typedef struct Scenario Scenario;

typedef struct {
    const Scenario *scenario;
    const char *name;
    int line;
    const Doc *document; // a whole scenario without `cases`, with all overrides in it
    Duration duration;
    ClusterSpec spec;
    Policy policy;
    const Step *initial;
    size_t initial_count;
    const Demand *demands; // a list
    const Step *steps;     // in the order of the document's `steps`
    size_t step_count;
    const Expectation *expectations;
    size_t expectation_count;
    uint32_t view_count, match_count; // of the conditions of both
    CheckSettings checks;
    Tolerance tolerances[CHECK_COUNT];
    Schedule schedule;
    ExploreBounds explore;
    PlotSettings plot;
    int64_t seed;      // the scenario's own; UNSET if it has none
    int32_t schedules; // how many to run; 1 by default
} Case;

struct Scenario {
    const char *path;
    const char *name, *description;
    // Enough to load it again without any other file: the file's own text, unless it names other
    // files.
    // Policy overrides are not in it.
    const char *text;
    Doc *document; // likewise
    Case *cases;
    size_t case_count;
    Arena arena;
};

#endif
