// Keeps a run's objects like the cluster's, under the scenario's names, so that triggers,
// expectations and actions work on them as in a simulation. Machines are numbered by their age.
//
// A step acts on the mirror first, and on the cluster a moment later. Meanwhile the watch would put
// back what was there before, so the object is held until kubectl has answered.
#ifndef CLUSTER_PLAY_MIRROR_H
#define CLUSTER_PLAY_MIRROR_H

#include "cluster/play/director.h"
#include "cluster/play/roster.h"

typedef struct Mirror Mirror;

// Gives the director's case the real names, and puts the roster's objects into the Api.
Mirror *mirror_new(Director *director, Roster *roster, Api *api);
void mirror_free(Mirror *mirror);

void mirror_take(Mirror *mirror, const Listed *listed);

void mirror_hold(Mirror *mirror, const Order *order);
void mirror_release(Mirror *mirror, const Order *order, const Doc *answer); // or NULL

// False for an object that the scenario has no name for.
bool mirror_name(const Mirror *mirror, const Listed *listed, Name *name);

#endif
