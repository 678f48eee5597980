/* Files and folders. Every error names the path. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

/* `g_auto(Descriptor) fd = open(...)` closes itself. */
typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)

/* The whole file, refused if it is longer than the limit. A NUL follows the bytes. */
GBytes *file_read(const char *path, int64_t limit_bytes, GError **error);

/* At most limit_bytes from an offset on. A NUL follows the bytes. NULL sets errno. */
GBytes *file_read_part(int fd, int64_t offset_bytes, int64_t limit_bytes);

/* Replaces the file in one step, durably. */
bool file_write(const char *path, const void *data, size_t size_bytes, int mode, GError **error);

bool file_write_all(int fd, const void *data, size_t size_bytes); /* False sets errno. */
bool file_copy(const char *from, const char *to, GError **error);

/* The absolute path with its links resolved, as far as it exists. Caller frees. */
char *path_resolve(const char *path);
bool path_lies_in(const char *path, const char *folder); /* Or is it. Both are resolved already. */

/* The names in a folder, in natural order, without those that start with a dot. */
GStrv folder_list(const char *path, GError **error);

bool folder_make(const char *path, GError **error); /* With its parents, for the owner alone. */
bool folder_copy(const char *from, const char *to, GError **error); /* Leaves out dot files. */
void folder_remove(const char *path); /* With all that is in it; links are not followed. */

/* A folder that is removed, with its contents, when its name is freed. */
typedef char TemporaryFolder;
TemporaryFolder *temporary_folder_new(const char *parent, GError **error);
void temporary_folder_free(TemporaryFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporaryFolder, temporary_folder_free)

/* Another of Agon's programs, and a file of Agon's own data: found from this program's path. */
char *installed_program(const char *name);
char *installed_data(const char *name);
