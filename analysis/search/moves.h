// What `--invent` may add to a story: steps, and settings that the scenario leaves open.
//
// An invention is a DEVIATION_INVENTED. Its site's `actor` is the index of a move, its `owner` and
// `number` name the move's object, its `occurrence` picks among the move's options, and its
// `amount` is the time.
#ifndef ANALYSIS_SEARCH_MOVES_H
#define ANALYSIS_SEARCH_MOVES_H

#include "lang/scenario.h"

typedef enum {
    ON_NOTHING,
    ON_POOL,
    ON_MACHINE, // or its node or VM
    ON_WORKLOAD,
    SETS_POOL, // these three are settings; the `owner` is a position in the document's list
    SETS_WORKLOAD,
    SETS_SCENARIO,
} MoveObject;

typedef enum {
    NEEDS_MCM = 1 << 0, // the object's pool or, without one, any
    NEEDS_MCO = 1 << 1,
    NEEDS_AUTOSCALER = 1 << 2,
    NEEDS_NO_AUTOSCALER = 1 << 3, // the move stands for it
    NEEDS_ZONE = 1 << 4,
    NEEDS_GARDENER = 1 << 5,
    NEEDS_ABSENT = 1 << 6, // the pool is yet to be added
    NEEDS_MANUAL = 1 << 7, // its users select the nodes to update
} MoveNeed;

// Its texts are YAML, in which <a|b|c> is an option, the plainest first, and `$` begins the name of
// the object or of something of it: $pool, $machine, $node, $next (the node after it), $workload,
// $zone, and $size+N for the replicas that it started with.
typedef struct {
    const char *text; // ACTION: ARGUMENTS, or the keys of a setting
    MoveObject object;
    uint8_t weight;
    unsigned needs;   // of MoveNeed
    bool is_fault;    // a healthy cluster does not have it
    const char *undo; // optional: the step that ends it, with its `at` counted from this one's
} Move;

extern const Move moves[];
size_t move_count(void);

static inline const Move *move_of(const Deviation *invention) {
    return &moves[invention->site.actor];
}

static inline bool move_is_setting(const Move *move) {
    return move->object >= SETS_POOL;
}

// As `explore.actions` has it: the action, or "settings". For the caller to free.
char *move_name(const Move *move);

#endif
