/* The namespace layer's root: all that a job can name. */
#pragma once

#include "tester/sandbox/slot/toolchain.h"

/* Where the slot sees that root. Every machine has this folder, and the slot needs nothing in it.
 */
#define ROOT_PATH "/sys"

/* Holds the empty folders work, program and input, as a job sees it. */
#define ROOT_STAGE "/.sandbox"

/* For a process that is alone in new namespaces. */
bool root_build(const PathList *toolchain, SandboxError *error);

/* Shows a file or folder, read-only, at `target`, which is made if it is missing. */
bool root_bind(const char *source, const char *target, bool is_folder);

/* Makes one mount read-only. */
bool root_seal(const char *path);

/* Moves a job's process in. It cannot come back, for it loses its capabilities at exec. */
bool root_enter(void);
