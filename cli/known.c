#include "cli/known.h"

#include "cli/cases.h"
#include "cli/files.h"

KnownCauses *known_load(Runner *runner, char *const *paths, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; paths != NULL && *paths != NULL; paths++)
        files_find(files, *paths, NULL);
    g_autoptr(KnownCauses) known = known_causes_new();
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(Scenario) scenario = scenario_load(files->pdata[i], NULL, &problem);
        if (scenario != NULL) {
            known_causes_add(known, runner, scenario);
        } else if (!cases_is_policy_file(files->pdata[i])) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
    }
    return g_steal_pointer(&known);
}
