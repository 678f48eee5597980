/* A language's programs on this machine: where they are, and what a job must see to run them. */
#pragma once

#include "tester/slots/slot_pool.h"

typedef struct {
    char *search_path; /* Folders, as in PATH. */
    char *home;        /* The folder that it is installed in; empty if it was not found. */
    GStrv paths;       /* To be readable in the sandbox. */
    char *version;     /* NULL until toolchain_version has asked. */
} Toolchain;

/* Looks for the programs that start the language's commands: in its look_in folders, then in the
 * system's, then on our own PATH. It runs none of them. */
Toolchain *toolchain_find(const Language *language);
void toolchain_free(Toolchain *toolchain);

Toolchain *toolchain_of(const SlotPool *pool, const Language *language); /* A loan. */

/* The first line that the language's version command prints, on loan. NULL if it is not here. */
const char *toolchain_version(Slot *slot, const Language *language, GError **error);

/* What the placeholders in a command stand for. */
typedef struct {
    char *const *sources; /* {sources}, which becomes one word for each; or NULL. */
    const char *entry;    /* {entry}, or NULL. */
    int64_t memory_kib;   /* {memory_mib} */
} Placeholders;

/* The command with its program's full path and its placeholders filled in, and then the arguments,
 * which may be NULL. */
GStrv toolchain_command(const Toolchain *toolchain, char *const *command, Placeholders placeholders,
                        char *const *arguments);

/* Runs a job with the toolchain on its PATH and no input. Gives what it printed, or NULL for a
 * fault of ours. */
char *toolchain_run(Slot *slot, const Toolchain *toolchain, SandboxJob job, SandboxResult *result,
                    GError **error);
