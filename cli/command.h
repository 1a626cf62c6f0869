// A command of the program. Help, the manual page and completion all come from these.
//
// To add one: define `const Command NAME_command` in cli/commands/NAME.c, and list it in
// commands.def and in Makefile.inc.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <limits.h>
#include <stdint.h>

#include "reports/error.h"

// The exit status. Of several, the greatest counts.
typedef enum {
    STATUS_OK,
    STATUS_VIOLATED,    // a check or an expectation did not hold, or a policy regressed
    STATUS_BAD_INPUT,   // or usage
    STATUS_ENVIRONMENT, // the disk, the system or another program failed
} Status;

static inline void status_raise(Status *status, Status least) {
    *status = MAX(*status, least);
}

// The options that commands share. Each command names those that it takes.
typedef enum {
    OPTION_DB = 1 << 0,
    OPTION_NO_DB = 1 << 1,
    OPTION_POLICY = 1 << 2,
    OPTION_CASE = 1 << 3,
    OPTION_SEED = 1 << 4,
    OPTION_JOBS = 1 << 5,
    OPTION_JSON = 1 << 6,
    OPTION_JUNIT = 1 << 7,
} SharedOption;

typedef struct Command Command;

// The parsed command line. A command's own options are in a struct `given` in its file.
typedef struct {
    const Command *command;
    const char *command_line; // quoted for a shell
    char **arguments;         // ends with NULL
    unsigned argument_count;
    const char *db;        // NULL with --no-db
    char **policies;       // each KEY=VALUE or a file, in order; ends with NULL
    const char *case_name; // or NULL
    bool has_seed;
    uint64_t seed;
    unsigned jobs; // by default the cores
    bool json;
    const char *junit; // or NULL
    bool help;
} Options;

#define ANY_NUMBER UINT_MAX

struct Command {
    const char *name;
    const char *arguments; // as in "PATH..."
    unsigned least_arguments, most_arguments;
    const char *summary;     // one line, without a full stop
    const char *description; // a paragraph, broken into lines of up to 80 columns
    const char *examples;    // whole commands, one a line, each ending in a newline
    unsigned shared;         // of SharedOption

    // Its own, or NULL. Take texts as G_OPTION_ARG_FILENAME, which no locale converts.
    const GOptionEntry *options;

    // If it sets the error, that is printed and decides the exit status.
    Status (*run)(const Options *options, GError **error);
};

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

extern const Command *const commands[]; // ends with NULL

// Prints an error that does not end the command, and returns its status: STATUS_ENVIRONMENT for
// REPORT_ERROR_ENVIRONMENT and G_SPAWN_ERROR, otherwise STATUS_BAD_INPUT.
Status complain(const GError *error);

#endif
