// `scalerace import`: from dumps of a cluster to a scenario.
#include "cluster/import/import.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/files.h"
#include "reports/output.h"

static struct { char *output; } given;

static bool read_file(Inventory *inventory, const char *path, GError **error) {
    if (strcmp(path, "-") == 0)
        return inventory_read(inventory, stdin, "standard input", error);
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return fail_input(error, "%s: %s", path, g_strerror(errno));
    bool read = inventory_read(inventory, file, path, error);
    (void)fclose(file);
    return read;
}

static bool find_inputs(const Options *options, GPtrArray *paths, GError **error) {
    if (options->argument_count == 0 && isatty(STDIN_FILENO))
        return fail_input(error, "name a dump, or pipe one in: kubectl get nodes,pods,pdb -A -o "
                                 "yaml | scalerace import");
    if (options->argument_count == 0)
        g_ptr_array_add(paths, g_strdup("-"));
    for (char **path = options->arguments; *path != NULL; path++)
        if (!files_find_dumps(paths, *path, error))
            return false;
    if (g_ptr_array_find_with_equal_func(paths, "-", g_str_equal, NULL))
        output_protect("/dev/stdin");
    return true;
}

static Status import(const Options *options, GError **error) {
    const char *target = given.output != NULL ? given.output : "-";
    if (options->json && strcmp(target, "-") == 0) {
        fail_input(error, "the scenario is YAML; with --json, name its file with -o");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Inventory) inventory = inventory_new();
    if (!find_inputs(options, paths, error) || !output_check(target, error))
        return STATUS_BAD_INPUT;
    for (guint i = 0; i < paths->len; i++)
        if (!read_file(inventory, paths->pdata[i], error))
            return STATUS_BAD_INPUT;
    g_autofree char *text = import_scenario(inventory, error);
    if (text == NULL || !output_write(target, text, -1, error))
        return STATUS_BAD_INPUT;
    if (options->json)
        files_print_json((const char *[]){target, NULL});
    return STATUS_OK;
}

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output,
     "The scenario (default: standard output)", "FILE"},
    {0},
};

const Command import_command = {
    .name = "import",
    .arguments = "[PATH...]",
    .most_arguments = ANY_NUMBER,
    .summary = "Write a scenario from a real cluster's objects",
    .description = "Reads kubectl's YAML or JSON of MCM's objects, nodes, pods and disruption\n"
                   "budgets, a Gardener Shoot, or MachineConfigPools: any of them, in any order.\n"
                   "Without a path, or for -, it reads standard input. The scenario says what was\n"
                   "left out, and holds nothing from Secrets or provider settings.",
    .examples = "scalerace import shoot.yaml -o cluster.yaml\n"
                "scalerace import machines.yaml nodes-and-pods.json > cluster.yaml\n",
    .shared = OPTION_JSON,
    .options = own_options,
    .run = import,
};
