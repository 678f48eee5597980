#include "shared/package/zip_file.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"
#include "shared/problem/asset.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_UNPACKED_BYTES (8 * GIB)
#define MAX_ENTRIES 200000
#define BLOCK_BYTES (64 * KIB)
#define ENDING "\\.(zip|kpp)$"
#define NAME_FLAGS (G_REGEX_RAW | G_REGEX_CASELESS)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
    Archive *archive;
    struct archive_entry *entry;
    const char *name; /* The entry's, with no slash at its end. */
    const char *folder;
    int64_t total_bytes;
    unsigned count;
    bool has_package_file;
} ZipWalk;

typedef bool Visitor(ZipWalk *walk, GError **error);

static bool report_damage(Archive *archive, GError **error)
{
    const char *cause = archive_error_string(archive) ? archive_error_string(archive) : "damaged";
    return error_set(error, ERROR_INPUT, "this zip cannot be read (%.*s); copy or make it again",
                     (int)strcspn(cause, "\n"), cause);
}

/* Some systems add a folder of their own, which is passed over. */
static bool visit_entry(ZipWalk *walk, Visitor *visit, GError **error)
{
    const char *given = archive_entry_pathname(walk->entry);
    if (!given)
        return report_damage(walk->archive, error);
    if (++walk->count > MAX_ENTRIES)
        return error_set(error, ERROR_INPUT, "it has more than %d files; remove some", MAX_ENTRIES);
    given += g_str_has_prefix(given, "./") ? 2 : 0;
    g_autofree char *name = g_strndup(given, strlen(given) - g_str_has_suffix(given, "/"));
    walk->name = name;
    return !*name || g_str_has_prefix(name, "__MACOSX") || visit(walk, error);
}

static bool visit_entries(const char *path, ZipWalk *walk, Visitor *visit, GError **error)
{
    g_autoptr(Archive) archive = walk->archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK)
        return report_damage(archive, error);
    for (int status; (status = archive_read_next_header(archive, &walk->entry)) != ARCHIVE_EOF;)
        if (status < ARCHIVE_WARN ? !report_damage(archive, error)
                                  : !visit_entry(walk, visit, error))
            return false;
    return true;
}

/* libarchive gives names in the locale's encoding, which has to hold any of them. */
static bool walk_zip(const char *path, ZipWalk *walk, Visitor *visit, GError **error)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t earlier = uselocale(utf8);
    bool is_done = visit_entries(path, walk, visit, error);
    uselocale(earlier);
    if (utf8)
        freelocale(utf8);
    return is_done;
}

static bool look_for_package(ZipWalk *walk, GError **error)
{
    walk->has_package_file |=
        g_regex_match_simple("(^|/)problem\\.(yaml|xml|info)$", walk->name, NAME_FLAGS, 0);
    return !walk->has_package_file;
}

bool zip_file_is_package(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    ZipWalk walk = {.has_package_file = g_regex_match_simple(ENDING, path, NAME_FLAGS, 0)};
    if (!walk.has_package_file)
        walk_zip(path, &walk, look_for_package, NULL);
    return walk.has_package_file;
}

char *zip_file_stem(const char *name)
{
    bool has_ending = g_regex_match_simple("." ENDING, name, NAME_FLAGS, 0);
    return g_strndup(name, has_ending ? (size_t)(strrchr(name, '.') - name) : strlen(name));
}

/* By its words alone; the reader follows it for real. */
static bool link_stays_inside(const char *name, const char *target)
{
    g_autofree char *link = g_strconcat("/package/", name, NULL);
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *end = g_canonicalize_filename(target, folder);
    return *target != '/' && g_str_has_prefix(end, "/package");
}

/* All is checked before anything is written, from the sizes that the zip states. */
static bool check_entry(ZipWalk *walk, GError **error)
{
    const char *target = archive_entry_symlink(walk->entry);
    if (!asset_name_is_safe(walk->name) || (target && !link_stays_inside(walk->name, target)))
        return error_set(error, ERROR_INPUT,
                         "%s points outside the package, or its name is too long; make the zip "
                         "again without it",
                         walk->name);
    if (archive_entry_is_encrypted(walk->entry))
        return error_set(error, ERROR_INPUT, "it has a password; unpack it into a folder");
    int64_t size_bytes = archive_entry_size(walk->entry);
    if (size_bytes < 0 || size_bytes > MAX_UNPACKED_BYTES - walk->total_bytes)
        return error_set(error, ERROR_INPUT,
                         "it expands past the limit of %d GiB; if that is meant, unpack it into a "
                         "folder",
                         (int)(MAX_UNPACKED_BYTES / GIB));
    walk->total_bytes += size_bytes;
    return true;
}

static bool copy_data(ZipWalk *walk, int fd, GError **error)
{
    char block[BLOCK_BYTES];
    int64_t left_bytes = archive_entry_size(walk->entry);
    for (ssize_t count; (count = archive_read_data(walk->archive, block, sizeof block)) != 0;) {
        if (count < 0)
            return report_damage(walk->archive, error);
        left_bytes -= count;
        if (left_bytes < 0)
            return error_set(error, ERROR_INPUT,
                             "%s expands past its stated size; make the zip again", walk->name);
        if (!file_write_all(fd, block, (size_t)count))
            return error_from_errno(error, ERROR_UNAVAILABLE, walk->folder);
    }
    return true;
}

/* No link exists yet, so nothing is written through one; and the folders of the links do. */
static bool write_entry(ZipWalk *walk, GError **error)
{
    g_autofree char *path = g_build_filename(walk->folder, walk->name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    mode_t type = archive_entry_filetype(walk->entry);
    if (!folder_make(type == AE_IFDIR ? path : parent, error))
        return false;
    if (type != AE_IFREG)
        return true;
    g_auto(Descriptor) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    /* Jobs may run as another user; the folders above keep everyone else out. */
    if (fd < 0 || fchmod(fd, 0644) != 0)
        return error_from_errno(error, ERROR_INPUT, walk->name);
    return copy_data(walk, fd, error);
}

static bool write_link(ZipWalk *walk, GError **error)
{
    const char *target = archive_entry_symlink(walk->entry);
    g_autofree char *path = g_build_filename(walk->folder, walk->name, NULL);
    return !target || symlink(target, path) == 0 ||
           error_from_errno(error, ERROR_INPUT, walk->name);
}

static bool unpack(const char *path, const char *home, const char *folder, GError **error)
{
    if (!walk_zip(path, &(ZipWalk){0}, check_entry, error) || !folder_make(home, error))
        return false;
    g_autoptr(TemporaryFolder) draft = temporary_folder_new(home, error);
    if (!draft || !walk_zip(path, &(ZipWalk){.folder = draft}, write_entry, error) ||
        !walk_zip(path, &(ZipWalk){.folder = draft}, write_link, error))
        return false;
    /* A power cut must not leave empty tests in a folder that looks finished. If the folder is
     * there by now, another process has unpacked the same zip. */
    g_auto(Descriptor) fd = open(draft, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (syncfs(fd) == 0 && rename(draft, folder) == 0) ||
           g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           error_from_errno(error, ERROR_UNAVAILABLE, folder);
}

static char *pass_wrappers(const char *folder)
{
    g_auto(GStrv) names = folder_list(folder, NULL);
    g_autofree char *only =
        names && g_strv_length(names) == 1 ? g_build_filename(folder, names[0], NULL) : NULL;
    bool is_wrapper = only && !g_file_test(only, G_FILE_TEST_IS_SYMLINK) &&
                      g_file_test(only, G_FILE_TEST_IS_DIR) && strcmp(names[0], "data") != 0;
    return is_wrapper ? pass_wrappers(only) : g_strdup(folder);
}

char *zip_file_unpack(const char *path, GError **error)
{
    Digest digest;
    if (!digest_of_file(path, &digest, error))
        return NULL;
    g_autofree char *home = g_build_filename(g_get_user_cache_dir(), "agon", "packages", NULL);
    g_autofree char *folder = g_build_filename(home, digest.hex, NULL);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR) && !unpack(path, home, folder, error))
        return NULL;
    return pass_wrappers(folder);
}
