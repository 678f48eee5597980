/* Man pages, printed from the rows of commands. */
#pragma once

#include "shared/base/command.h"

/* The page of a command, with those under it; for the bare program, an index of the other pages. */
bool manual_print_page(const Command *command, const Command *const *commands, GError **error);

/* What a page says of one command. */
void manual_print_part(const Command *command);
