// Runs a story under one script, which is named fix.lua.
#ifndef TESTS_LANG_SCRIPT_SCRIPTED_H
#define TESTS_LANG_SCRIPT_SCRIPTED_H

#include "tests/lang/story.h"

#define THREE "pools: [{name: worker, replicas: 3}], workloads: [{name: web, replicas: 3}]"

// `keys` are the scenario's, in flow style and without `duration` and `policy`.
char *scripted_story(const char *lua, const char *keys);
RunRecord *scripted_run(const char *lua, const char *keys);

// Why it does not load or its run fails, or "". Lasts until the next call.
const char *scripted_failure(const char *lua, const char *keys);

#endif
