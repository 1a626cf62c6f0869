// `scalerace init`: copying the built-in library to a folder.
#include <stdio.h>

#include "cli/command.h"
#include "cli/files.h"
#include "lang/library.h"
#include "lang/reference.h"
#include "lang/script/definitions.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"
#include "reports/output.h"

#define SCHEMA_FILE "scenario.schema.json"
#define DEFINITIONS_FILE "scalerace.d.lua"

typedef struct {
    unsigned written, kept;
} Counts;

static bool write_if_absent(const char *folder, const char *name, const char *text, gssize length,
                            Counts *counts, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        counts->kept++;
        return true;
    }
    counts->written++;
    return output_write(path, text, length, error);
}

static bool write_all(const char *folder, const LibraryFile *file, Counts *counts, GError **error) {
    for (; file->path != NULL; file++)
        if (!write_if_absent(folder, file->path, (const char *)file->text, (gssize)file->length,
                             counts, error))
            return false;
    return true;
}

static bool copy_library(const char *folder, Counts *counts, GError **error) {
    if (*folder == '\0' ||
        (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR)))
        return fail_input(error, "'%s' is not a folder", folder);
    g_autofree char *schema = scenario_schema();
    g_autofree char *definitions = script_definitions();
    return write_all(folder, library_files, counts, error) &&
           write_all(folder, library_examples, counts, error) &&
           write_if_absent(folder, SCHEMA_FILE, schema, -1, counts, error) &&
           write_if_absent(folder, DEFINITIONS_FILE, definitions, -1, counts, error);
}

static Status init(const Options *options, GError **error) {
    const char *folder = options->arguments[0];
    Counts counts = {0};
    if (!copy_library(folder, &counts, error))
        return STATUS_ENVIRONMENT;
    g_autofree char *library = g_build_filename(folder, "scenarios", NULL);
    if (options->json) {
        g_autofree char *schema = g_build_filename(folder, SCHEMA_FILE, NULL);
        g_autofree char *definitions = g_build_filename(folder, DEFINITIONS_FILE, NULL);
        files_print_json((const char *[]){library, schema, definitions, NULL});
        return STATUS_OK;
    }
    g_autofree char *word = escape_shell_word(library);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Wrote %u file%s", counts.written, plural(counts.written));
    if (counts.kept > 0)
        g_string_append_printf(text, ", and left alone %u that existed", counts.kept);
    ESCAPE_FILL(text, ESCAPE_TERMINAL, ". Try:\n  scalerace run {}\n", word);
    g_string_append(
        text, "For completion in an editor, start a scenario that lies beside the schema with:\n"
              "  # yaml-language-server: $schema=" SCHEMA_FILE "\n");
    fputs(text->str, stdout);
    return STATUS_OK;
}

const Command init_command = {
    .name = "init",
    .arguments = "DIR",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Copy the scenario library and an editor's definitions to a folder",
    .description =
        "It writes DIR/scenarios/, a capture for `observe` in DIR/examples/, DIR/" SCHEMA_FILE
        "\nand, for the Lua language server, DIR/" DEFINITIONS_FILE ". It overwrites nothing.",
    .examples = "scalerace init races\n",
    .shared = OPTION_JSON,
    .run = init,
};
