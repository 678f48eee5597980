#include "shared/base/files.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"
#include "shared/base/units.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

static GBytes *read_onwards(int fd, int64_t limit_bytes)
{
    g_autoptr(GString) data = g_string_new(NULL);
    char block[64 * KIB];
    while ((int64_t)data->len < limit_bytes) {
        ssize_t count = read(fd, block, MIN(sizeof block, (size_t)limit_bytes - data->len));
        if (count == 0)
            break;
        if (count > 0)
            g_string_append_len(data, block, count);
        else if (errno != EINTR)
            return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&data));
}

GBytes *file_read(const char *path, int64_t limit_bytes, GError **error)
{
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) data = fd < 0 ? NULL : read_onwards(fd, limit_bytes + 1);
    if (!data)
        error_from_errno(error, ERROR_INPUT, path);
    else if ((int64_t)g_bytes_get_size(data) > limit_bytes)
        error_set(error, ERROR_INPUT, _("%s: larger than the limit of %s"), path,
                  format_size(limit_bytes).text);
    else
        return g_steal_pointer(&data);
    return NULL;
}

GBytes *file_read_part(int fd, int64_t offset_bytes, int64_t limit_bytes)
{
    return lseek(fd, offset_bytes, SEEK_SET) < 0 ? NULL : read_onwards(fd, limit_bytes);
}

bool file_write(const char *path, const void *data, size_t size_bytes, int mode, GError **error)
{
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, data, (gssize)size_bytes, flags, mode, &cause) ||
           error_set(error, ERROR_UNAVAILABLE, "%s", cause->message);
}

bool file_write_all(int fd, const void *data, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count = write(fd, (const char *)data + done, size_bytes - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += MAX(count, 0);
    }
    return true;
}

bool file_copy(const char *from, const char *to, GError **error)
{
    g_auto(Descriptor) source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return error_from_errno(error, ERROR_INPUT, from);
    g_auto(Descriptor) target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    ssize_t count = target < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(target, source, NULL, GIB);
    return count == 0 || error_from_errno(error, ERROR_UNAVAILABLE, to);
}

static int compare_names(const void *a, const void *b)
{
    return text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

GStrv folder_list(const char *path, GError **error)
{
    DIR *folder = opendir(path);
    if (!folder) {
        error_from_errno(error, ERROR_INPUT, path);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(folder);
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

bool folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0700) == 0 ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

bool folder_copy(const char *from, const char *to, GError **error)
{
    g_auto(GStrv) names = folder_list(from, error);
    if (!names || !folder_make(to, error))
        return false;
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *source = g_build_filename(from, names[i], NULL);
        g_autofree char *target = g_build_filename(to, names[i], NULL);
        bool is_folder = g_file_test(source, G_FILE_TEST_IS_DIR);
        if (!(is_folder ? folder_copy : file_copy)(source, target, error))
            return false;
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *path_resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_str_equal(parent, path))
        return g_strdup(path);
    g_autofree char *real_parent = path_resolve(parent);
    /* Of "new/", the parent is "new" and there is no further name. */
    g_autofree char *name = g_str_has_suffix(path, "/") ? g_strdup(".") : g_path_get_basename(path);
    /* After a ".." the path may exist again. */
    g_autofree char *joined = g_canonicalize_filename(name, real_parent);
    real = realpath(joined, NULL);
    return real ? real : g_steal_pointer(&joined);
}

bool path_lies_in(const char *path, const char *folder)
{
    g_autofree char *inside = g_build_filename(folder, "/", NULL);
    return g_str_equal(path, folder) || g_str_has_prefix(path, inside);
}

TemporaryFolder *temporary_folder_new(const char *parent, GError **error)
{
    g_autofree char *path = g_build_filename(parent, "agon-XXXXXX", NULL);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    error_from_errno(error, ERROR_UNAVAILABLE, parent);
    return NULL;
}

void temporary_folder_free(TemporaryFolder *folder)
{
    folder_remove(folder);
    g_free(folder);
}

char *installed_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    return g_canonicalize_filename(name, self ? folder : NULL);
}

char *installed_data(const char *name)
{
    g_autofree char *relative = g_build_filename("../share/agon", name, NULL);
    return installed_program(relative);
}
