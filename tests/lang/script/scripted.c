#include "tests/lang/script/scripted.h"

#include "lang/scenario.h"

char *scripted_story(const char *lua, const char *keys) {
    g_autofree char *quoted = g_strescape(lua, NULL);
    return g_strdup_printf(
        "{duration: 30m, policy: {scripts: [{file: fix.lua, text: \"%s\"}]}, %s}", quoted, keys);
}

RunRecord *scripted_run(const char *lua, const char *keys) {
    g_autofree char *text = scripted_story(lua, keys);
    return story_run(text);
}

const char *scripted_failure(const char *lua, const char *keys) {
    static char message[2000];
    g_autofree char *text = scripted_story(lua, keys);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_parse(text, "story.yaml", NULL, &error);
    g_autoptr(Runner) runner = runner_new();
    const char *failure = scenario != NULL
                              ? runner_try(runner, &(RunPlan){.c = scenario->cases})->failure
                              : error->message;
    g_strlcpy(message, failure != NULL ? failure : "", sizeof message);
    return message;
}
