#include "broker/export/archive_writer.h"

#include "broker/folder/folder_tree.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>

struct ArchiveWriter {
    struct archive *archive;
    const char *path;
    char *folder;
    GError *failure;
    locale_t utf8; /* libarchive takes names to be in the locale's encoding. */
    locale_t earlier_locale;
};

static void check(ArchiveWriter *writer, int64_t status)
{
    if (status < 0 && status != ARCHIVE_WARN && !writer->failure)
        error_set(&writer->failure, ERROR_UNAVAILABLE, "%s: %s", writer->path,
                  archive_errno(writer->archive) > 0 ? g_strerror(archive_errno(writer->archive))
                                                     : archive_error_string(writer->archive));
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

ArchiveWriter *archive_writer_new(Output *output)
{
    ArchiveWriter *writer = g_new(ArchiveWriter, 1);
    *writer = (ArchiveWriter){.archive = archive_write_new(),
                              .path = output->path,
                              .folder = folder_for(output->path),
                              .utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)};
    writer->earlier_locale = uselocale(writer->utf8);
    g_autofree char *name = g_ascii_strdown(output->path, -1);
    bool is_zip = g_str_has_suffix(name, ".zip");
    check(writer, is_zip ? archive_write_set_format_zip(writer->archive)
                         : archive_write_set_format_pax_restricted(writer->archive));
    if (!is_zip && !g_str_has_suffix(name, ".tar"))
        check(writer, archive_write_add_filter_gzip(writer->archive));
    check(writer, archive_write_set_bytes_in_last_block(writer->archive, 1));
    check(writer, archive_write_open_FILE(writer->archive, output->stream));
    return writer;
}

void archive_writer_free(ArchiveWriter *writer)
{
    archive_write_free(writer->archive);
    uselocale(writer->earlier_locale);
    if (writer->utf8)
        freelocale(writer->utf8);
    g_clear_error(&writer->failure);
    g_free(writer->folder);
    g_free(writer);
}

static void start_entry(ArchiveWriter *writer, const char *name, int64_t size_bytes, mode_t mode,
                        const char *link_target)
{
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, path);
    archive_entry_set_mode(entry, (link_target ? S_IFLNK : S_IFREG) | mode);
    archive_entry_copy_symlink(entry, link_target);
    archive_entry_set_size(entry, size_bytes);
    archive_entry_set_mtime(entry, time(NULL), 0);
    check(writer, archive_write_header(writer->archive, entry));
    archive_entry_free(entry);
}

void archive_writer_add(ArchiveWriter *writer, const char *name, const void *data,
                        size_t size_bytes)
{
    start_entry(writer, name, (int64_t)size_bytes, 0644, NULL);
    if (size_bytes > 0)
        check(writer, archive_write_data(writer->archive, data, size_bytes));
}

static void add_file(ArchiveWriter *writer, const char *name, const char *path,
                     const struct stat *status)
{
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    start_entry(writer, name, status->st_size, status->st_mode & S_IXUSR ? 0755 : 0644, NULL);
    for (int64_t offset = 0; offset < status->st_size && !writer->failure; offset += MIB) {
        g_autoptr(GBytes) part =
            fd < 0 ? NULL : file_read_part(fd, offset, MIN(MIB, status->st_size - offset));
        if (part)
            check(writer, archive_write_data(writer->archive, g_bytes_get_data(part, NULL),
                                             g_bytes_get_size(part)));
        else
            error_from_errno(&writer->failure, ERROR_INPUT, path);
    }
}

static bool is_git(const char *base_name, bool is_folder)
{
    return g_str_equal(base_name, ".git");
}

void archive_writer_add_path(ArchiveWriter *writer, const char *name, const char *path)
{
    g_autoptr(GPtrArray) entries = folder_tree_list(path, is_git, NULL);
    for (guint i = 0; i < entries->len && !writer->failure; i++) {
        const TreeEntry *entry = entries->pdata[i];
        g_autofree char *inner_name = g_build_filename(name, entry->name, NULL);
        if (entry->link_target)
            start_entry(writer, inner_name, 0, 0777, entry->link_target);
        else if (S_ISREG(entry->status.st_mode))
            add_file(writer, inner_name, entry->path, &entry->status);
        else if (access(entry->path, R_OK | X_OK) != 0)
            error_from_errno(&writer->failure, ERROR_INPUT, entry->path);
    }
}

bool archive_writer_finish(ArchiveWriter *writer, GError **error)
{
    check(writer, archive_write_close(writer->archive));
    if (!writer->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&writer->failure));
    return false;
}
