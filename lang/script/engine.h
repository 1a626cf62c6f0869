// Calls a script's functions as a run comes to their hooks. Private to this folder.
#ifndef LANG_SCRIPT_ENGINE_H
#define LANG_SCRIPT_ENGINE_H

#include "model/policy/rules.h"

extern const ScriptEngine lua_engine;

#endif
