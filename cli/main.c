// Finding the command, running it, and turning its error into the exit status.
#include "config.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "cli/help.h"
#include "cli/options.h"
#include "lang/reference.h"
#include "reports/format/escape.h"

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL};

Status complain(const GError *error) {
    g_autofree char *message = escape_text(ESCAPE_TERMINAL_LINES, error->message);
    bool is_own = error->domain == REPORT_ERROR || error->domain == G_OPTION_ERROR ||
                  error->domain == G_SPAWN_ERROR;
    fflush(stdout);
    // Other messages start with a file's name and line, which editors look for.
    fprintf(stderr, "%s%s\n", is_own ? "scalerace: " : "", message);
    return g_error_matches(error, REPORT_ERROR, REPORT_ERROR_ENVIRONMENT) ||
                   error->domain == G_SPAWN_ERROR
               ? STATUS_ENVIRONMENT
               : STATUS_BAD_INPUT;
}

static const Command *find_command(const char *name, GError **error) {
    const char *names[COUNT_OF(commands) - 1];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = commands[i]->name;
    size_t index = 0;
    return option_word("command", name, names, COUNT_OF(names), &index, error) ? commands[index]
                                                                               : NULL;
}

static void print_schema(void) {
    g_autofree char *schema = scenario_schema();
    fputs(schema, stdout);
}

// Returns whether the word was one of the program's own options.
static bool answer_option(const char *word) {
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        help_print_program(stdout);
    else if (strcmp(word, "--version") == 0)
        puts(PACKAGE_STRING);
    else if (strcmp(word, "--man-page") == 0)
        help_print_manual();
    else if (strcmp(word, "--bash-completion") == 0)
        help_print_completion();
    else if (strcmp(word, "--schema") == 0)
        print_schema();
    else
        return false;
    return true;
}

static Status dispatch(char **argv, GError **error) {
    if (argv[0] == NULL) {
        help_print_program(stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(argv[0], "help") == 0 && argv[1] != NULL) {
        argv[0] = argv[1];
        argv[1] = "--help";
    }
    if (answer_option(argv[0]))
        return STATUS_OK;
    const Command *command = find_command(argv[0], error);
    if (command == NULL)
        return STATUS_BAD_INPUT;

    g_autoptr(GError) misuse = NULL;
    const Options *options = options_parse(command, argv, &misuse);
    if (options == NULL) {
        fail_input(error, "%s\nSee `scalerace %s --help`.", misuse->message, command->name);
        return STATUS_BAD_INPUT;
    }
    if (!options->help)
        return command->run(options, error);
    help_print_command(command);
    return STATUS_OK;
}

// The locale stays "C", so that numbers are written alike everywhere.
int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error like a full disk
    g_autoptr(GError) error = NULL;
    Status status = dispatch(argv + MIN(argc, 1), &error);
    if (error == NULL && (fflush(stdout) != 0 || ferror(stdout)))
        fail_environment(&error, "cannot write to standard output: %s", g_strerror(errno));
    return (int)(error != NULL ? complain(error) : status);
}
