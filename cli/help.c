#include "config.h"

#include "cli/help.h"

#include <string.h>

#include "cli/options.h"
#include "reports/format/terminal.h"
#include "sim/base.h"

static const char tagline[] = "simulate cluster scaling and find its races";

static const char introduction[] =
    "scalerace runs YAML scenarios against a deterministic model of Gardener's\n"
    "machine-controller-manager, its cluster autoscaler and OpenShift's\n"
    "machine-config-operator. A folder stands for every .yaml and .yml under it.\n";

static const char *const status_meanings[] = {
    [STATUS_OK] = "All was as expected.",
    [STATUS_VIOLATED] = "A check or an expectation did not hold, or a policy regressed.",
    [STATUS_BAD_INPUT] = "The usage or an input was wrong.",
    [STATUS_ENVIRONMENT] = "The environment failed, as with a full disk or without gnuplot.",
};

// What a reader comes to do, and the commands for it.
typedef struct {
    const char *title;
    const Command *commands[5]; // ends with NULL
} Purpose;

static const Purpose purposes[] = {
    {"Guard a race in CI", {&init_command, &run_command, &validate_command, &list_command}},
    {"Review a policy change", {&compare_command, &drift_command}},
    {"Make a picture", {&plot_command, &report_command}},
    {"Look into an incident", {&observe_command, &import_command}},
    {"Choose settings", {&sweep_command}},
    {"Find new races", {&explore_command, &explain_command, &play_command, &merge_command}},
    {"Measure scalerace", {&bench_command}},
};

static char *option_label(const GOptionEntry *option) {
    GString *label = g_string_new(NULL);
    if (option->short_name != '\0')
        g_string_append_printf(label, "-%c, ", option->short_name);
    g_string_append_printf(label, "--%s", option->long_name);
    if (option->arg_description != NULL)
        g_string_append_printf(label, " %s", option->arg_description);
    return g_string_free(label, FALSE);
}

void help_print_program(FILE *out) {
    fprintf(out, "Usage: scalerace COMMAND [ARGUMENT...] [OPTION...]\n\n%s", introduction);
    for (size_t i = 0; i < COUNT_OF(purposes); i++) {
        fprintf(out, "\n%s:\n", purposes[i].title);
        for (const Command *const *command = purposes[i].commands; *command != NULL; command++)
            fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nExit status:\n", out);
    for (size_t i = 0; i < COUNT_OF(status_meanings); i++)
        fprintf(out, "  %zu  %s\n", i, status_meanings[i]);
    fputs("\n`scalerace COMMAND --help` gives a command's options and examples. In place of a\n"
          "command, --version, --schema (of scenarios, for editors), --man-page and\n"
          "--bash-completion print what they say.\n",
          out);
}

void help_print_command(const Command *command) {
    g_autofree char *description = g_strchomp(g_strdup(command->description));
    printf("Usage: scalerace %s %s%s[OPTION...]\n\n%s.\n\n%s\n\nOptions:\n", command->name,
           command->arguments, *command->arguments != '\0' ? " " : "", command->summary,
           description);
    g_autoptr(GArray) options = options_of(command);
    for (guint i = 0; i < options->len; i++) {
        const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);
        g_autofree char *label = option_label(option);
        printf("  %-24s %s\n", label, option->description);
    }
    g_autoptr(GString) examples = g_string_new("\nExamples:\n");
    terminal_append_block(examples, "  ", command->examples);
    fputs(examples->str, stdout);
}

// Prints the text and ends its line.
static void print_troff(const char *text) {
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (strchr("-\\'`", *at) == NULL)
            putchar(*at);
        else
            fputs(*at == '-'    ? "\\-"
                  : *at == '\\' ? "\\e"
                  : *at == '`'  ? "\\(ga"
                                : "\\(aq",
                  stdout);
    }
    if (!g_str_has_suffix(text, "\n"))
        putchar('\n');
}

static void print_manual_entry(const Command *command) {
    printf(".SS \"%s %s\"\n", command->name, command->arguments);
    g_autofree char *text = g_strconcat(command->summary, ".\n", command->description, NULL);
    print_troff(text);
    g_autoptr(GArray) options = options_of(command);
    for (guint i = 0; i < options->len; i++) {
        const GOptionEntry *option = &g_array_index(options, GOptionEntry, i);
        g_autofree char *label = option_label(option);
        fputs(".TP\n.B ", stdout);
        print_troff(label);
        print_troff(option->description);
    }
    puts(".PP\n.EX");
    print_troff(command->examples);
    puts(".EE");
}

void help_print_manual(void) {
    printf(".TH SCALERACE 1 \"\" \"" PACKAGE_STRING "\"\n.SH NAME\nscalerace \\- %s\n", tagline);
    puts(".SH SYNOPSIS\n.B scalerace\n.I COMMAND\n.RI [ ARGUMENT ...]\n.RI [ OPTION ...]\n.SH "
         "DESCRIPTION");
    print_troff(introduction);
    puts(".SH COMMANDS");
    for (const Command *const *command = commands; *command != NULL; command++)
        print_manual_entry(*command);
    puts(".SH EXIT STATUS");
    for (size_t i = 0; i < COUNT_OF(status_meanings); i++)
        printf(".TP\n.B %zu\n%s\n", i, status_meanings[i]);
    puts(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
         ".TP\n.B GITHUB_ACTIONS\nIf true, failures become annotations, and a summary is added to "
         "the file\n"
         ".BR GITHUB_STEP_SUMMARY .\n"
         ".SH SEE ALSO\nThe manual, in\n.IR " DOCDIR " .");
}

void help_print_completion(void) {
    puts("# bash completion for scalerace\n_scalerace() {\n    local "
         "word=${COMP_WORDS[COMP_CWORD]} choices=\n"
         "    if ((COMP_CWORD == 1)); then");
    fputs("        choices='--help --version", stdout);
    for (const Command *const *command = commands; *command != NULL; command++)
        printf(" %s", (*command)->name);
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (const Command *const *command = commands; *command != NULL; command++) {
        g_autoptr(GArray) options = options_of(*command);
        printf("        %s) choices='", (*command)->name);
        for (guint i = 0; i < options->len; i++)
            printf("%s--%s", i > 0 ? " " : "", g_array_index(options, GOptionEntry, i).long_name);
        puts("' ;;");
    }
    // Not mapfile, which macOS's bash 3.2 lacks.
    puts("        esac\n    fi\n    COMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n}\n"
         "complete -o default -F _scalerace scalerace");
}
