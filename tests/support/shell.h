/* Shell commands, for tests that do what a manual tells a person to type. */
#pragma once

#include "tests/support/contest_rig.h"

/* Runs `sh -e` in the folder, with the built agon on its PATH, no AGON_ variable, and the folder
 * for a home. The result has no `json`. */
Ran shell_try(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, but fails unless it succeeds, and gives its standard output. */
#define shell(folder, ...) shell_output(shell_try(folder, __VA_ARGS__), __FILE__, __LINE__)
const char *shell_output(Ran ran, const char *file, int line);

/* That environment, for tmux_open. Caller frees. */
GStrv shell_environment(const char *home);
