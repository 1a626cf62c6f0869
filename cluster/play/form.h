// The form of a finding that leaves real timing the most room.
//
// A schedule's late events and stalls become steps, where the finding survives that. Then each time
// and length is moved to the middle of the range in which the model still shows the finding.
#ifndef CLUSTER_PLAY_FORM_H
#define CLUSTER_PLAY_FORM_H

#include "cluster/play/director.h"

// A window of this width is wide enough, and no wider one is looked for.
#define AMPLE_WINDOW (10 * SECOND)

typedef struct {
    Doc *document;
    char *finding;        // the check or expectation that the model violates; NULL if none
    GPtrArray *predicted; // the names of all that it violates
    Time finding_time;
    Duration window, written_window; // the narrowest range of any time, now and as it was given
    char *narrowest;                 // which time that is; NULL if the window is ample
    GPtrArray *changes;              // sentences
} Form;

// Unless `may_move`, times stay as they are. Errors are INPUT_ERRORs, for what cannot be played.
Form *form_find(const Case *c, const Venue *venue, bool may_move, GError **error);
void form_free(Form *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Form, form_free)

#endif
