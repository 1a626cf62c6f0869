// `scalerace import`: from dumps of a cluster to a scenario.
#include "cluster/import/import.h"

#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/files.h"
#include "reports/output.h"

static struct { char *output, *time; } given;

typedef struct {
    FileReader files;
    Inventory *inventory;
} Importer;

static bool read_dump(FileReader *files, FILE *file, const char *name, GError **error) {
    return inventory_read(CONTAINER_OF(files, Importer, files)->inventory, file, name, error);
}

// A must-gather folder has many.
static void pass_over(FileReader *files, const GError *why) {
    CONTAINER_OF(files, Importer, files)->inventory->foreign_files++;
}

static bool read_inputs(const Options *options, Inventory *inventory, GError **error) {
    WallTime time = given.time != NULL ? wall_time_of(given.time) : 0;
    if (given.time != NULL && time == 0)
        return fail_input(error, "--time: '%s' is no time such as 2026-03-01T08:30:00Z",
                          given.time);
    if (options->argument_count == 0 && isatty(STDIN_FILENO))
        return fail_input(error, "name a dump, or pipe one in: kubectl get nodes,pods,pdb -A -o "
                                 "yaml | scalerace import");
    Importer importer = {{read_dump, pass_over}, inventory};
    if (!files_read(&importer.files,
                    options->argument_count > 0 ? options->arguments : (char *[]){"-", NULL},
                    FILES_OF_DUMPS, error))
        return false;
    if (time != 0 && time < inventory->latest - MINUTE)
        return fail_input(error, "--time: the dump has later changes than %s", given.time);
    inventory->latest = MAX(inventory->latest, time);
    return true;
}

static Status import(const Options *options, GError **error) {
    const char *target = given.output != NULL ? given.output : "-";
    if (options->json && strcmp(target, "-") == 0) {
        fail_input(error, "the scenario is YAML; with --json, name its file with -o");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Inventory) inventory = inventory_new();
    if (!output_check(target, error) || !read_inputs(options, inventory, error))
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
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &given.time,
     "When the dump was made (default: the latest time in it)", "RFC3339"},
    {0},
};

const Command import_command = {
    .name = "import",
    .arguments = "[PATH...]",
    .most_arguments = ANY_NUMBER,
    .summary = "Write a scenario from a real cluster's objects",
    .description =
        "Reads kubectl's YAML or JSON of MCM's objects, nodes, pods, workloads, budgets,\n"
        "leases, the controllers' Deployments, a Gardener Shoot, or MachineConfigPools:\n"
        "any of them, in any order. Without a path, or for -, it reads standard input.\n"
        "The scenario says what was left out, and holds nothing from Secrets.",
    .examples = "scalerace import shoot.yaml -o cluster.yaml\n"
                "scalerace import machines.yaml nodes-and-pods.json > cluster.yaml\n",
    .shared = OPTION_JSON,
    .options = own_options,
    .run = import,
};
