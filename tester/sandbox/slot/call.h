/* A system call that waits for the slot's answer, and the files and memory that it names. */
#pragma once

#include <linux/types.h>

#include "tester/sandbox/slot/launch.h"

typedef struct {
    pid_t task;
    uint64_t id;
    const __u64 *arguments;
    const Child *child;
    const SlotProcess *slot;
    int memory_fd; /* -1 until it is first needed. The referee closes it. */
} Syscall;

/* All of these report failure through errno. */
bool call_read_path(Syscall *call, uint64_t address, Path *out_path);
bool call_write(Syscall *call, uint64_t address, const void *bytes, size_t size);

/* Finds a file as the caller would, and opens it with O_PATH. `folder_fd` is the caller's own.
 * The flags are AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH. */
int call_open(const Syscall *call, int folder_fd, const char *path, int flags);

/* What an open symbolic link says to the caller. */
bool call_read_link(const Syscall *call, int link, Path *out_target);

/* Whether a canonical path lies in the /proc folder of one of the job's tasks. */
bool call_owns_proc_path(const Syscall *call, const char *path);
