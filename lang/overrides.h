// What a command line lays over every case of a scenario, in the order in which it was added.
#ifndef LANG_OVERRIDES_H
#define LANG_OVERRIDES_H

#include "lang/yaml/document.h"

typedef struct Overrides Overrides;

Overrides *overrides_new(void);
Overrides *overrides_copy(const Overrides *overrides); // of NULL, an empty one
void overrides_free(Overrides *overrides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overrides, overrides_free)

// The argument of --policy: a file, or KEY=VALUE for a component's profile, a switch or a flag. A
// profile replaces the switches that the scenario set for its component.
bool overrides_add_policy(Overrides *overrides, const char *argument, GError **error);

// The same from the text of a policy file, such as a record's `policy`.
bool overrides_add_policy_text(Overrides *overrides, const char *text, const char *file,
                               GError **error);

// Copies of all of its policies.
void overrides_append(Overrides *overrides, const Overrides *other);

// The profiles that `other` names, without its switches, flags and rules.
void overrides_add_profiles(Overrides *overrides, const Overrides *other);

// Replaces the `schedule:`, from a record's `schedule`.
bool overrides_set_schedule(Overrides *overrides, const char *text, GError **error);

// For the loader: applies the policies and the schedule to one case's whole document. `overrides`
// may be NULL.
void overrides_lay_over(const Overrides *overrides, Doc *whole_case);

#endif
