// Takes over a case's steps, in a simulation and in a cluster alike.
//
// The runner still decides when a step is due and what it names. A step of kubectl's acts on the
// run's objects as usual, and what it changed becomes commands. A fault is noted in the run's
// Faults, which the proxy goes by; since that cannot tell a process's controllers apart, the fault
// is widened to the process.
#ifndef CLUSTER_PLAY_DIRECTOR_H
#define CLUSTER_PLAY_DIRECTOR_H

#include "cluster/play/playable.h"
#include "lang/scenario.h"

typedef struct DirectedStep DirectedStep;
typedef struct Director Director;

// Embedded in its owner, who sets the callbacks, and gives the run `observer`.
struct Director {
    Observer observer;
    void (*begins)(Director *director, const Step *step, Time now); // may be NULL
    // Once `orders` has grown; if NULL, none are made.
    void (*ordered)(Director *director);
    bool is_live; // the run has no world
    Translation translation;
    GPtrArray *orders;
    Scenario *scenario;
    Case *c;
    DirectedStep *steps;
    const Step *current;
    Time current_time;
};

// Loads the document, whose pools take the venue's names.
bool director_load(Director *director, const Doc *document, const char *path,
                   const Overrides *overrides, const Venue *venue, GError **error);
void director_clear(Director *director);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Director, director_clear)

// Whether the step has ordered requests to fail, and none has. Until the runner's next run.
bool director_fault_missed(const Director *director, const Step *step);

#endif
