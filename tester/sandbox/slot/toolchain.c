/* Landlock can allow a folder but cannot take part of it back. So a folder that has a hidden path
 * somewhere below is not listed itself: its entries are, each by the same rule. What remains is a
 * list of whole trees, and neither layer needs to know that anything was hidden. */
#include "tester/sandbox/slot/toolchain.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/proc.h"
#include "tester/sandbox/slot/tree.h"

/* Node.js starts without the settings of OpenSSL, but not if it finds them and may not read them.
 */
static const char *const system_paths[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ssl/openssl.cnf",
    NULL,
};

/* Jobs get their own, or a chosen few, of what lies here. */
static const char *const reserved_paths[] = {"/proc", "/sys", "/dev", NULL};

typedef struct {
    PathList *toolchain;
    const PathList *hidden;
    const char *folder; /* The one that is being split. */
} PathListing;

static bool append(PathList *list, const char *path, const char *target)
{
    PathListEntry *entries = reallocarray(list->entries, list->count + 1, sizeof *entries);
    if (!entries)
        return false;
    list->entries = entries;
    PathListEntry *entry = &entries[list->count++];
    *entry = (PathListEntry){.path = strdup(path), .target = target ? strdup(target) : NULL};
    entry->fd = target ? -1 : open(path, O_PATH | O_CLOEXEC);
    struct stat status;
    entry->is_folder = entry->fd >= 0 && fstat(entry->fd, &status) == 0 && S_ISDIR(status.st_mode);
    return entry->path && (entry->target || entry->fd >= 0);
}

void toolchain_clear(PathList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].path);
        free(list->entries[i].target);
        sandbox_close_fd(&list->entries[i].fd);
    }
    free(list->entries);
}

static bool covers(const PathList *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++)
        if (path_is_within(path, list->entries[i].path))
            return true;
    return false;
}

static bool has_entry_below(const PathList *list, const char *folder)
{
    for (size_t i = 0; i < list->count; i++)
        if (path_is_within(list->entries[i].path, folder))
            return true;
    return false;
}

bool toolchain_add_open_file(PathList *list, int fd)
{
    Path path = path_behind_fd(fd);
    return path.text[0] && append(list, path.text, "");
}

bool toolchain_shows(const PathList *list, const char *path)
{
    return covers(list, path) || has_entry_below(list, path);
}

static bool add_tree(const PathListing *listing, const char *path);

static bool add_part(int folder, const char *name, const struct stat *status, void *context)
{
    const PathListing *listing = context;
    Path path = path_format("%s/%s", listing->folder[1] ? listing->folder : "", name);
    if (S_ISDIR(status->st_mode) || S_ISREG(status->st_mode))
        return add_tree(listing, path.text);
    Path target = {""};
    return readlinkat(folder, name, target.text, sizeof target.text - 1) < 0 ||
           append(listing->toolchain, path.text, target.text);
}

static bool add_tree(const PathListing *listing, const char *path)
{
    if (covers(listing->hidden, path) || covers(listing->toolchain, path))
        return true;
    if (!has_entry_below(listing->hidden, path))
        return append(listing->toolchain, path, NULL);
    PathListing parts = {listing->toolchain, listing->hidden, path};
    return tree_each(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), add_part, &parts);
}

/* A path that goes through links is listed where it really is, with a link under the given name. */
static bool add_alias(PathList *toolchain, const char *given, const char *real)
{
    Path alias = path_format("%s", given);
    for (size_t end = strlen(alias.text); end > 1 && alias.text[end - 1] == '/'; end--)
        alias.text[end - 1] = '\0';
    return alias.text[0] != '/' || path_climbs(alias.text) || strcmp(alias.text, real) == 0 ||
           covers(toolchain, alias.text) || append(toolchain, alias.text, real);
}

static bool add_paths(const PathListing *listing, const char *const *paths, SandboxError *error)
{
    for (; paths && *paths; paths++) {
        Path real;
        if (realpath(*paths, real.text) &&
            !(add_tree(listing, real.text) && add_alias(listing->toolchain, *paths, real.text)))
            return sandbox_fail(error, "cannot list the toolchain path %s: %m", *paths);
    }
    return true;
}

static bool hide_paths(PathList *hidden, const char *const *paths, SandboxError *error)
{
    for (Path real; paths && *paths; paths++)
        if (realpath(*paths, real.text) && !append(hidden, real.text, ""))
            return sandbox_fail(error, "cannot hide %s: %m", *paths);
    return true;
}

bool toolchain_list(PathList *toolchain, const SandboxConfig *config, SandboxError *error)
{
    PathList hidden = {0};
    PathListing listing = {.toolchain = toolchain, .hidden = &hidden};
    bool is_listed = hide_paths(&hidden, reserved_paths, error) &&
                     hide_paths(&hidden, config->hidden_paths, error) &&
                     add_paths(&listing, system_paths, error) &&
                     add_paths(&listing, config->toolchain_paths, error);
    toolchain_clear(&hidden);
    return is_listed;
}

typedef struct {
    PathList *hidden;
    const JobUser *identity;
    const char *folder; /* NULL where names are whole paths. */
} HiddenSearch;

static bool hide_if_private(int folder, const char *name, const struct stat *status, void *context)
{
    const HiddenSearch *search = context;
    bool is_private = !identity_may_read(search->identity, status);
    if (!is_private && !S_ISDIR(status->st_mode))
        return true;
    Path path =
        search->folder ? path_format("%s/%s", search->folder, name) : path_format("%s", name);
    if (is_private)
        return append(search->hidden, path.text, "");
    return tree_each(openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
                     hide_if_private, &(HiddenSearch){search->hidden, search->identity, path.text});
}

static bool add_public_part(const PathListing *listing, HiddenSearch *search,
                            const PathListEntry *entry)
{
    struct stat status;
    if (entry->target)
        return append(listing->toolchain, entry->path, entry->target);
    return fstat(entry->fd, &status) == 0 &&
           hide_if_private(AT_FDCWD, entry->path, &status, search) &&
           add_tree(listing, entry->path);
}

bool toolchain_hide_private(PathList *toolchain, const JobUser *identity, SandboxError *error)
{
    PathList whole = *toolchain;
    PathList hidden = {0};
    *toolchain = (PathList){0};
    PathListing listing = {.toolchain = toolchain, .hidden = &hidden};
    HiddenSearch search = {.hidden = &hidden, .identity = identity};
    bool is_listed = true;
    for (size_t i = 0; is_listed && i < whole.count; i++)
        is_listed = add_public_part(&listing, &search, &whole.entries[i]) ||
                    sandbox_fail(error, "cannot search %s: %m", whole.entries[i].path);
    toolchain_clear(&hidden);
    toolchain_clear(&whole);
    return is_listed;
}

bool toolchain_is_reachable(const PathList *toolchain)
{
    for (size_t i = 0; i < toolchain->count; i++)
        if (!toolchain->entries[i].target && access(toolchain->entries[i].path, F_OK) != 0)
            return false;
    return true;
}
