// A simulated run of the form that is to be played. It gives the commands of a dry run, and tells
// the proxy which request or event each deviation of the schedule means.
#ifndef CLUSTER_PLAY_REHEARSAL_H
#define CLUSTER_PLAY_REHEARSAL_H

#include "cluster/play/form.h"

// A deviation, in terms that survive the move to a cluster. Its site has the process for the
// controller, and its occurrence counts from the step before it, since real controllers have been
// at work before time 0.
typedef struct {
    Deviation deviation;
    int32_t after_step; // an index; UNSET to count from time 0
    char *text;
} Cue;

typedef struct {
    Time time;
    char *what; // a step or a deviation
    bool is_proxys;
    GPtrArray *commands; // texts
} ScriptLine;

typedef struct {
    const char *path, *case_name;
    const Overrides *overrides; // for the run in the cluster
    const Venue *venue;
    Form *form;
    GArray *cues;
    GArray *lines;              // of ScriptLine; the first is the preparation
    GPtrArray *reads, *endings; // the texts of the commands before and after those
    Duration length;            // of a round
} Rehearsal;

// If `c` violates nothing, as under the policy of a fix, the finding is taken from `unfixed`. That
// is the same case without `overrides`, or NULL. All must outlive the result.
Rehearsal *rehearse(const Case *c, const Case *unfixed, const Overrides *overrides,
                    const Venue *venue, bool may_move, GError **error);
void rehearsal_free(Rehearsal *rehearsal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rehearsal, rehearsal_free)

// As the proxy knows it.
Site site_at_proxy(Site site);

#endif
