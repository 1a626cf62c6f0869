// What a trial holds, in words. The caller frees each.
#ifndef RUNNER_MESSAGES_H
#define RUNNER_MESSAGES_H

#include "runner/trial.h"

char *violation_text(const Violation *violation, const Case *c);
char *obstacle_message(const Violation *violation, const ClusterSpec *spec); // "" for none
char *vacuity_message(const Vacuity *vacuity);
char *unjudged_message(const Unjudged *unjudged, const Case *c);

#endif
