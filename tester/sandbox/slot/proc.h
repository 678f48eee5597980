/* The small text files under /proc/PID. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define PROC_SELF 0

/* A path as a value, so that it can be built where it is used. */
typedef struct {
    char text[PATH_MAX];
} Path;

/* One that would be too long is empty, which names no file. */
__attribute__((format(printf, 1, 2))) Path path_format(const char *format, ...);

/* Whether `path` is `folder` or lies under it. Both are canonical. */
bool path_is_within(const char *path, const char *folder);

/* Whether a path has a ".." in it. */
bool path_climbs(const char *path);

/* The name by which this process reaches an open file. */
Path path_of_fd(int fd);

/* What a symbolic link says; empty, with errno, if it is none. An empty name means `folder`. */
Path path_of_link(int folder, const char *name);

/* Where an open file lies, as a canonical path if it has one. Empty if that is too long. */
Path path_behind_fd(int fd);

int64_t proc_own_cpu_us(void);

int proc_open(pid_t pid, const char *name, int flags);
bool proc_write(pid_t pid, const char *name, const char *text);

/* Reads as much as fits, and ends it with a NUL. False if there is nothing. */
bool proc_read(pid_t pid, const char *name, char *text, size_t size);

/* The number after a key such as "\nVmRSS:", or 0. */
int64_t proc_value(const char *text, const char *key);

typedef struct {
    uint64_t start, end;
    uint64_t inode;
    const char *name; /* Ends with PROC_DELETED if its file was unlinked. */
} ProcMapping;

#define PROC_DELETED " (deleted)"

/* Visits a task's mappings from the lowest up, until a visit returns false. */
void proc_each_mapping(pid_t task, bool (*visit)(const ProcMapping *mapping, void *context),
                       void *context);
