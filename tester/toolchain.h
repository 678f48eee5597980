/* A language's commands on this machine. */
#pragma once

#include "tester/workshop.h"

/* What the placeholders in a command stand for. */
typedef struct {
    char *const *sources; /* {sources}, which becomes one word for each; or NULL. */
    const char *entry;    /* {entry}, or NULL. */
    int64_t memory_kib;   /* {memory_mib} */
} Placeholders;

/* The command with its placeholders filled in, and then the arguments, which may be NULL. */
GStrv toolchain_command(char *const *command, Placeholders placeholders, char *const *arguments);

/* The first line that the language's version command prints; a loan. NULL if it is not installed.
 */
const char *toolchain_version(Slot *slot, const Language *language, GError **error);
