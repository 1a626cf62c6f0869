// Plays a scenario on real controllers.
//
//     Rehearsal *rehearsal = rehearse(c, ...);             // in simulation; refuses what it cannot
//     Playground *playground = playground_open(...);       // refuses any other cluster
//     Round *round = play_round(playground, rehearsal, error);   // as often as wanted
//
// A round prepares the pool, performs the form, and hands what happened to `observe`.
#ifndef CLUSTER_PLAY_ROUND_H
#define CLUSTER_PLAY_ROUND_H

#include "cluster/observe/observe.h"
#include "cluster/play/playground.h"
#include "cluster/play/rehearsal.h"
#include "runner/parting.h"

typedef enum {
    CONFIRMED,      // the cluster violated what the model does
    NOT_REPRODUCED, // all was played, and that held
    NOT_REACHED,    // a step or a fault did not come about, or the evidence is lacking
    PLAY_VERDICT_COUNT
} PlayVerdict;

extern const char *const play_verdict_words[PLAY_VERDICT_COUNT];

typedef struct {
    PlayVerdict verdict;
    GPtrArray *misses;        // sentences: why it was not reached
    Observation *observation; // whose history has the expectations' violations too
    RunRecord *simulated;     // the form, under the cluster's names
    bool parts;
    Parting parting; // if they do; the history is the first run
    Duration lateness;
    Overrides *policy;
} Round;

Round *play_round(Playground *playground, const Rehearsal *rehearsal, GError **error);
void round_free(Round *round);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Round, round_free)

#endif
