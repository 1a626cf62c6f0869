// What a script can do inside a hook: read its cache, send requests, queue and wait. Private to
// this folder.
#ifndef LANG_SCRIPT_ACTIONS_H
#define LANG_SCRIPT_ACTIONS_H

#include "lang/script/host.h"

extern const Builtin action_builtins[]; // ends with a zeroed row

#endif
