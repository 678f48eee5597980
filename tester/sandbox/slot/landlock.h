/* The Landlock layer: which files a job may open. */
#pragma once

#include "tester/sandbox/slot/slot.h"
#include "tester/sandbox/slot/streams.h"

bool landlock_is_available(SandboxError *error);

/* The rules for one job whose stage is set, as a descriptor; or -1, with errno. What they allow
 * beside the toolchain is added to `own_paths`, unless that is NULL. */
int landlock_rules(const SlotProcess *slot, const SandboxJob *job, const Streams *streams,
                   PathList *own_paths);

/* Lets the rules' process read a folder. */
bool landlock_allow_reading(int rules, int folder_fd);

bool landlock_enter(int rules);
