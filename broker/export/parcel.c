#include "broker/export/parcel.h"

#include "broker/folder_tree.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>

struct Parcel {
    struct archive *archive;
    const char *path;
    char *folder;
    GError *failure;
    locale_t utf8; /* libarchive takes names to be in the locale's encoding. */
    locale_t earlier_locale;
};

static void check(Parcel *parcel, int64_t status)
{
    if (status < 0 && status != ARCHIVE_WARN && !parcel->failure)
        error_set(&parcel->failure, ERROR_UNAVAILABLE, "%s: %s", parcel->path,
                  archive_errno(parcel->archive) > 0 ? g_strerror(archive_errno(parcel->archive))
                                                     : archive_error_string(parcel->archive));
}

static char *folder_for(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts =
        g_regex_split_simple("\\.(zip|tgz|tar|tar\\.gz)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    /* Unpacked beside the output, it must not need the output's own name. */
    bool has_stem = parts[1] && *parts[0] && *parts[0] != '.';
    return g_strdup(has_stem ? parts[0] : "agon-export");
}

Parcel *parcel_new(Output *output)
{
    Parcel *parcel = g_new(Parcel, 1);
    *parcel = (Parcel){.archive = archive_write_new(),
                       .path = output->path,
                       .folder = folder_for(output->path),
                       .utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)};
    parcel->earlier_locale = uselocale(parcel->utf8);
    g_autofree char *name = g_ascii_strdown(output->path, -1);
    bool is_zip = g_str_has_suffix(name, ".zip");
    check(parcel, is_zip ? archive_write_set_format_zip(parcel->archive)
                         : archive_write_set_format_pax_restricted(parcel->archive));
    if (!is_zip && !g_str_has_suffix(name, ".tar"))
        check(parcel, archive_write_add_filter_gzip(parcel->archive));
    check(parcel, archive_write_set_bytes_in_last_block(parcel->archive, 1));
    check(parcel, archive_write_open_FILE(parcel->archive, output->stream));
    return parcel;
}

void parcel_free(Parcel *parcel)
{
    archive_write_free(parcel->archive);
    uselocale(parcel->earlier_locale);
    if (parcel->utf8)
        freelocale(parcel->utf8);
    g_clear_error(&parcel->failure);
    g_free(parcel->folder);
    g_free(parcel);
}

static void start_entry(Parcel *parcel, const char *name, int64_t size_bytes, mode_t mode,
                        const char *link_target)
{
    g_autofree char *path = g_build_filename(parcel->folder, name, NULL);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, path);
    archive_entry_set_mode(entry, (link_target ? S_IFLNK : S_IFREG) | mode);
    archive_entry_copy_symlink(entry, link_target);
    archive_entry_set_size(entry, size_bytes);
    archive_entry_set_mtime(entry, time(NULL), 0);
    check(parcel, archive_write_header(parcel->archive, entry));
    archive_entry_free(entry);
}

void parcel_add(Parcel *parcel, const char *name, const void *data, size_t size_bytes)
{
    start_entry(parcel, name, (int64_t)size_bytes, 0644, NULL);
    if (size_bytes > 0)
        check(parcel, archive_write_data(parcel->archive, data, size_bytes));
}

static void add_file(Parcel *parcel, const char *name, const char *path, const struct stat *status)
{
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    start_entry(parcel, name, status->st_size, status->st_mode & S_IXUSR ? 0755 : 0644, NULL);
    for (int64_t offset = 0; offset < status->st_size && !parcel->failure; offset += MIB) {
        g_autoptr(GBytes) part =
            fd < 0 ? NULL : file_read_part(fd, offset, MIN(MIB, status->st_size - offset));
        if (part)
            check(parcel, archive_write_data(parcel->archive, g_bytes_get_data(part, NULL),
                                             g_bytes_get_size(part)));
        else
            error_from_errno(&parcel->failure, ERROR_INPUT, path);
    }
}

static bool is_git(const char *base_name, bool is_folder)
{
    return g_str_equal(base_name, ".git");
}

void parcel_add_path(Parcel *parcel, const char *name, const char *path)
{
    g_autoptr(GPtrArray) entries = folder_tree_list(path, is_git, NULL);
    for (guint i = 0; i < entries->len && !parcel->failure; i++) {
        const TreeEntry *entry = entries->pdata[i];
        g_autofree char *inner_name = g_build_filename(name, entry->name, NULL);
        if (entry->link_target)
            start_entry(parcel, inner_name, 0, 0777, entry->link_target);
        else if (S_ISREG(entry->status.st_mode))
            add_file(parcel, inner_name, entry->path, &entry->status);
        else if (access(entry->path, R_OK | X_OK) != 0)
            error_from_errno(&parcel->failure, ERROR_INPUT, entry->path);
    }
}

bool parcel_finish(Parcel *parcel, GError **error)
{
    check(parcel, archive_write_close(parcel->archive));
    if (!parcel->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&parcel->failure));
    return false;
}
