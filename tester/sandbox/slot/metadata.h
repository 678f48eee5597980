/* With Landlock alone, the calls that tell about a file without opening it. */
#pragma once

#include "tester/sandbox/slot/call.h"

/* Whether this machine lets the slot into a job's memory, which it needs in order to answer. */
bool metadata_can_be_guarded(const JobUser *identity);

/* Carries out the call, and gives what it returns or a negative errno. False if the name is not
 * that of such a call. */
bool metadata_answer(Syscall *call, const char *name, int64_t *out_value);

/* 0 if the job may know of the file, or else a negative errno. */
int metadata_check_path(Syscall *call, int folder_fd, uint64_t path_address, int flags);
