// What of a scenario a real cluster can be made to do, and what can be seen of it.
#ifndef CLUSTER_PLAY_PLAYABLE_H
#define CLUSTER_PLAY_PLAYABLE_H

#include "cluster/play/orders.h"
#include "lang/actions.h"

typedef enum { BY_KUBECTL, BY_PROXY, BY_HOOK, BY_NOTHING } Means;

Means means_of(const Action *action);

// The step's `ACTION: ARGUMENTS` in the case's document.
const Doc *step_entry(const Case *c, const Step *step);

// Why neither the watches nor the proxy show it; NULL if they do.
const char *condition_why_unseen(const Condition *condition);

// Sets an INPUT_ERROR for the first thing that cannot be played.
bool case_check_playable(const Case *c, const Venue *venue, GError **error);

#endif
