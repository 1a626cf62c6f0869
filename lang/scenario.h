// A scenario, loaded and checked. Immutable, so any number of runs may share it.
//
// A case is the scenario's document with the case's own keys laid over it, compiled in full: two
// cases share nothing. A scenario without `cases` has one, whose name is "".
#ifndef LANG_SCENARIO_H
#define LANG_SCENARIO_H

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
    const char *name;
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
    CheckSettings checks;
    Tolerance tolerances[CHECK_COUNT];
    Schedule schedule;
    ExploreBounds explore;
    PlotSettings plot;
    int64_t seed;      // the scenario's own; UNSET if it has none
    int32_t schedules; // how many to run; 1 by default
    bool strict;       // it has `expect` or `cases`, so whatever tests nothing fails it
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

// What a command line lays over every case of a scenario, in the order in which it was added.
typedef struct Overrides Overrides;

Overrides *overrides_new(void);
Overrides *overrides_copy(const Overrides *overrides); // of NULL, an empty one
void overrides_free(Overrides *overrides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overrides, overrides_free)

// The argument of --policy: a file, or KEY=VALUE for a component's profile, a switch or a flag. A
// profile replaces the switches that the scenario set for its component.
bool overrides_add_policy(Overrides *overrides, const char *argument, GError **error);

// The same from the text of a policy file, such as a record's `policy`.
bool overrides_add_policy_text(Overrides *overrides, const char *text, const char *file,
                               GError **error);

// The profiles that `other` names, without its switches, flags and rules.
void overrides_add_profiles(Overrides *overrides, const Overrides *other);

// Replaces the `schedule:`, from a record's `schedule`.
bool overrides_set_schedule(Overrides *overrides, const char *text, GError **error);

// `overrides` may be NULL. `path` names the text in messages, and files that it mentions are beside
// it. Errors are INPUT_ERRORs.
Scenario *scenario_load(const char *path, const Overrides *overrides, GError **error);
Scenario *scenario_parse(const char *text, const char *path, const Overrides *overrides,
                         GError **error);

// From a copy of the document, such as an edited copy of a case's.
Scenario *scenario_from_document(const Doc *document, const char *path, const Overrides *overrides,
                                 GError **error);

void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)

const Case *scenario_find_case(const Scenario *scenario, const char *name); // or NULL

// Whether a document is a policy file rather than a scenario, as a folder may hold both.
bool document_is_policy(const Doc *document);

#endif
