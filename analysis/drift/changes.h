// Which Go functions of a checkout have changed, as git tells it.
#ifndef ANALYSIS_DRIFT_CHANGES_H
#define ANALYSIS_DRIFT_CHANGES_H

#include <glib.h>

// Tests, vendored and generated code, comments and white space do not count.
typedef struct {
    char *file;
    char *receiver; // "" for a plain function
    char *name;     // "" for the file's constants, variables and types
} ChangedFunction;

// The module that the checkout's go.mod names, or "", for the caller to free. NULL if it is no
// checkout.
char *checkout_module(const char *checkout, GError **error);

// Of ChangedFunction: from `base` to the work tree, or over a range such as A..B.
GArray *checkout_changes(const char *checkout, const char *base, GError **error);

#endif
