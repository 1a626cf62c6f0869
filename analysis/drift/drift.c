#include "analysis/drift/drift.h"

#include <string.h>

#include "model/objects/upstream.h"

struct Repository {
    const char *module; // the end of its name, which forks keep
    const char *folder; // of its model
    Component component;
    const char *commit; // for one that has no profiles
};

static const Repository repositories[] = {
    {"/machine-controller-manager", "model/mcm/", COMPONENT_MCM, NULL},
    {"/machine-config-operator", "model/mco/", COMPONENT_MCO, NULL},
    {"/cluster-autoscaler", "model/autoscaler/", COMPONENT_AUTOSCALER, NULL},
    {"/dependency-watchdog", "model/gardener/", COMPONENT_COUNT, "33029cb0"},
    {"/gardener", "model/gardener/", COMPONENT_COUNT, "b312835d17"},
    {"", "model/", COMPONENT_COUNT, NULL},
};

// What MCM's controllers ask of an object is modelled beside the object.
static bool belongs_to(const Repository *repository, const UpstreamFunction *function) {
    return strstr(function->file, repository->folder) != NULL ||
           (repository->component == COMPONENT_MCM && strstr(function->file, "model/objects/"));
}

// The autoscaler's other providers have functions of the same names.
static bool is_of_other_cloud(const char *file) {
    const char *rest = strstr(file, "cloudprovider/");
    rest = rest != NULL ? rest + strlen("cloudprovider/") : "";
    return strchr(rest, '/') != NULL && !g_str_has_prefix(rest, "mcm/");
}

static const char *modelled_name(const Repository *repository, const ChangedFunction *change) {
    g_autofree char *method = g_strjoin(".", change->receiver, change->name, NULL);
    for (size_t i = 0; i < upstream_count() && !is_of_other_cloud(change->file); i++) {
        const UpstreamFunction *function = &upstream_begin[i];
        if (belongs_to(repository, function) &&
            (strcmp(function->name, change->name) == 0 || strcmp(function->name, method) == 0))
            return function->name;
    }
    return NULL;
}

static void clear_modelled(void *item) {
    g_ptr_array_unref(((ModelledChange *)item)->scenarios);
}

static void sort_changes(Drift *drift) {
    for (guint i = 0; i < drift->changes->len; i++) {
        ChangedFunction *change = &g_array_index(drift->changes, ChangedFunction, i);
        const char *name = modelled_name(drift->repository, change);
        if (name == NULL)
            g_ptr_array_add(drift->unmodelled, change);
        else
            g_array_append_vals(
                drift->modelled,
                &(ModelledChange){change, name, g_ptr_array_new_with_free_func(g_free)}, 1);
    }
}

Drift *drift_new(const char *checkout, const char *base, const Policy *policy, GError **error) {
    g_autofree char *module = checkout_module(checkout, error);
    if (module == NULL)
        return NULL;
    const Repository *repository = repositories;
    while (!g_str_has_suffix(module, repository->module))
        repository++;
    const char *commit = repository->component != COMPONENT_COUNT
                             ? profile_info[policy->profiles[repository->component]].commit
                             : repository->commit;
    if (base == NULL && commit == NULL) {
        input_error(error, INPUT_ERROR_INVALID, (Place){.file = checkout},
                    "no commit of this repository is known for the policy; name one with --base");
        return NULL;
    }
    g_autoptr(GError) problem = NULL;
    GArray *changes = checkout_changes(checkout, base != NULL ? base : commit, &problem);
    if (changes == NULL) {
        g_set_error(error, problem->domain, problem->code,
                    "%s; fetch that commit, or name another with --base", problem->message);
        return NULL;
    }
    Drift *drift = g_new(Drift, 1);
    *drift = (Drift){repository, g_strdup(base != NULL ? base : commit), changes,
                     g_array_new(FALSE, FALSE, sizeof(ModelledChange)), g_ptr_array_new()};
    g_array_set_clear_func(drift->modelled, clear_modelled);
    sort_changes(drift);
    return drift;
}

void drift_free(Drift *drift) {
    g_free(drift->base);
    g_array_unref(drift->changes);
    g_array_unref(drift->modelled);
    g_ptr_array_unref(drift->unmodelled);
    g_free(drift);
}

static bool was_reached(const Repository *repository, const char *name) {
    for (size_t i = 0; i < upstream_count(); i++)
        if (upstream_begin[i].reached && strcmp(upstream_begin[i].name, name) == 0 &&
            belongs_to(repository, &upstream_begin[i]))
            return true;
    return false;
}

void drift_try_scenario(Drift *drift, Runner *runner, const Scenario *scenario, const char *path) {
    for (size_t i = 0; i < upstream_count(); i++)
        upstream_begin[i].reached = false;
    for (size_t i = 0; i < scenario->case_count; i++)
        runner_try(runner, &(RunPlan){.c = &scenario->cases[i]});
    for (guint i = 0; i < drift->modelled->len; i++) {
        ModelledChange *change = &g_array_index(drift->modelled, ModelledChange, i);
        if (was_reached(drift->repository, change->function))
            g_ptr_array_add(change->scenarios, g_strdup(path));
    }
}
