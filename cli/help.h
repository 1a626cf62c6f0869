// Everything that describes the commands, made from their table.
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

void help_print_program(FILE *out);
void help_print_command(const Command *command);
void help_print_manual(void);     // in troff
void help_print_completion(void); // for bash

#endif
