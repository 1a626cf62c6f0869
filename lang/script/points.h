// Every place at which a script can hook: the table's functions, and each request by client-go's
// name.
#ifndef LANG_SCRIPT_POINTS_H
#define LANG_SCRIPT_POINTS_H

#include "model/kube/hook.h"

HookInfo point_info(HookPoint point);

typedef struct {
    char text[64]; // "" where no script can hook
} PointName;

PointName point_name(HookPoint point); // below PERIODIC_POINT

// All the names, in order of point and separated by `|`, so that some are empty.
const char *point_words(void);

#endif
