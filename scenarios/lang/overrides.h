// How the loader applies Overrides. Private to this folder.
#ifndef SCENARIOS_LANG_OVERRIDES_H
#define SCENARIOS_LANG_OVERRIDES_H

#include "scenarios/lang/scenario.h"

// Each takes NULL for no overrides.
bool overrides_have_edits(const Overrides *overrides);

// To a file's document, and to those of its cases that would hide the edit.
bool overrides_edit(const Overrides *overrides, Doc *scenario, GError **error);

// The policies and the schedule, to one case's whole document.
void overrides_lay_over(const Overrides *overrides, Doc *whole_case);

#endif
