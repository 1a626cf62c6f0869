// Writes a policy out: in short, and as a file.
#ifndef LANG_POLICY_TEXT_H
#define LANG_POLICY_TEXT_H

#include "lang/case.h"

// "mcm=v0.61.2 +on-node-error=retry": the profiles that matter here, and what departs from them.
char *policy_summary(const Case *c);

// A policy file with every switch and flag.
Doc *policy_to_document(const Case *c);

// A flag's value as a scenario would give it, for the caller to free; NULL for one that is unset.
char *flag_text(const ClusterSpec *spec, Flag flag, int64_t value);

#endif
