// How the loader applies Overrides. Private to this folder.
#ifndef LANG_OVERRIDES_H
#define LANG_OVERRIDES_H

#include "lang/scenario.h"

// The policies and the schedule, to one case's whole document. `overrides` may be NULL.
void overrides_lay_over(const Overrides *overrides, Doc *whole_case);

#endif
