// Runs a case's steps and its workloads' demand, each at its time. Private to this folder.
#ifndef SCENARIOS_LANG_DIRECTOR_H
#define SCENARIOS_LANG_DIRECTOR_H

#include "scenarios/lang/jury.h"

typedef struct Director Director;

// Carries out `initial`, before anything watches.
void director_unsettle(Stage *stage);

// `left_out` may be NULL.
Director *director_start(Stage *stage, Jury *jury, const bool *left_out);

// Reports the steps that never ran.
void director_finish(Director *director);

#endif
