#include "lang/library.h"
#include "lang/scenario.h"
#include "runner/run.h"
#include "tests/test.h"

// A probe that nothing reaches marks a branch that nothing tests. `explore --invent -v` helps to
// find a story for it.
TEST(the_library_reaches_every_probe) {
    g_autoptr(Runner) runner = runner_new();
    ProbeSet reached = {0};
    for (const LibraryFile *file = library_files; file->path != NULL; file++) {
        g_autofree char *path = g_strconcat(LIBRARY_PREFIX, file->path, NULL);
        g_autoptr(Scenario) scenario = scenario_parse((const char *)file->text, path, NULL, NULL);
        for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++) {
            runner_try(runner, &(RunPlan){.c = &scenario->cases[i]});
            probe_set_join(&reached, &runner_sim(runner)->probes);
        }
    }
    for (size_t i = 0; i < probe_count(); i++)
        if (!g_str_has_prefix(probe_name(i), "test/"))
            CHECK_TEXT(probe_set_has(&reached, i) ? probe_name(i) : "not reached", probe_name(i));
}
