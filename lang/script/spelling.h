// Finds misspelt values in a script's comparisons, which would just be false for ever.
#ifndef LANG_SCRIPT_SPELLING_H
#define LANG_SCRIPT_SPELLING_H

#include <glib.h>
#include <stdbool.h>

// `file` is interned.
bool check_spelling(const char *file, const char *text, GError **error);

#endif
