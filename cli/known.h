// From --known and --accept to the causes that their scenarios show.
#ifndef CLI_KNOWN_H
#define CLI_KNOWN_H

#include "analysis/search/known.h"

// `paths` is NULL, or files and folders that end with NULL. A folder without scenarios is no error:
// that is how a list of known findings starts.
KnownCauses *known_load(Runner *runner, char *const *paths, GError **error);

#endif
