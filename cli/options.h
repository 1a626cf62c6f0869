// Parsing a command's options.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

#define MAX_SEARCHED_RUNS ((uint64_t)1 << 40)

// The command's own options, then its shared ones: GOptionEntry, ending with an empty one.
GArray *options_of(const Command *command);

// `argv` starts with the command's name. The result lasts as long as the process.
const Options *options_parse(const Command *command, char **argv, GError **error);

// Reads an option's value as a whole number in a range. Leaves `value` alone if `text` is NULL.
bool option_number(const char *option, const char *text, uint64_t least, uint64_t most,
                   uint64_t *value, GError **error);

// Reads a word as one of the known ones, or fails with the nearest. Leaves `index`, which may be
// NULL, alone if `word` is NULL.
bool option_word(const char *what, const char *word, const char *const *known, size_t count,
                 size_t *index, GError **error);

#endif
