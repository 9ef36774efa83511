// Prints the `--help` of a command from its tables of parameters, or of a group from its members.
#pragma once
#include "server/cli/command.h"

#include <stdio.h>

void command_print_help(const struct command *command, FILE *out);
