/* The slot keeps a view of the whole machine, since each job names new files, but first makes that
 * view read-only. Whatever it opens or binds from there is read-only too, whoever owns it and by
 * whatever name it is reached again, /proc/self/fd included. The jobs' root is a small tmpfs of
 * such binds. Jobs do not own it if root started the slot, and get it read-only in any case. */
#include "tester/sandbox/slot/root.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/proc.h"
#include "tester/sandbox/slot/tree.h"

#define HOST_NAME "sandbox"

typedef struct {
    const char *path;
    const char *source;
} RootEntry;

/* A shared mapping of the real /dev/zero is memory that nothing counts. /dev/full reads alike. */
static const RootEntry devices[] = {
    {ROOT_PATH "/dev/null", "/dev/null"},
    {ROOT_PATH "/dev/zero", "/dev/full"},
    {ROOT_PATH "/dev/urandom", "/dev/urandom"},
};

static const RootEntry links[] = {
    {ROOT_PATH "/dev/random", "urandom"},         {ROOT_PATH "/dev/fd", "/proc/self/fd"},
    {ROOT_PATH "/dev/stdin", "/proc/self/fd/0"},  {ROOT_PATH "/dev/stdout", "/proc/self/fd/1"},
    {ROOT_PATH "/dev/stderr", "/proc/self/fd/2"},
};

bool root_bind(const char *source, const char *target, bool is_folder)
{
    if ((is_folder ? mkdir(target, 0755) : mknod(target, S_IFREG | 0444, 0)) != 0 &&
        errno != EEXIST)
        return false;
    return mount(source, target, NULL, MS_BIND | MS_REC, NULL) == 0;
}

static bool seal_machine(SandboxError *error)
{
    struct mount_attr sealed = {.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID,
                                .propagation = MS_PRIVATE};
    if (mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &sealed, sizeof sealed) != 0)
        return sandbox_fail(error, "cannot change mounts: %m");
    if (mount("proc", "/proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC,
              "subset=pid,hidepid=ptraceable") != 0)
        return sandbox_fail(error, "cannot mount /proc: %m");
    return true;
}

static bool add_system(SandboxError *error)
{
    bool is_added = mount("root", ROOT_PATH, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755") == 0 &&
                    mkdir(ROOT_PATH "/dev", 0755) == 0 &&
                    root_bind("/proc", ROOT_PATH "/proc", true);
    for (size_t i = 0; is_added && i < COUNT_OF(devices); i++)
        is_added = root_bind(devices[i].source, devices[i].path, false);
    for (size_t i = 0; is_added && i < COUNT_OF(links); i++)
        is_added = symlink(links[i].source, links[i].path) == 0;
    return is_added || sandbox_fail(error, "cannot make the sandbox's root: %m");
}

static bool add_entry(const PathListEntry *entry)
{
    Path path = path_format(ROOT_PATH "%s", entry->path);
    if (!tree_make_parents(path.text, NULL))
        return false;
    if (entry->target)
        return symlink(entry->target, path.text) == 0 || errno == EEXIST;
    return root_bind(entry->path, path.text, entry->is_folder);
}

bool root_build(const PathList *toolchain, SandboxError *error)
{
    if (!seal_machine(error) || !add_system(error))
        return false;
    for (size_t i = 0; i < toolchain->count; i++)
        if (!add_entry(&toolchain->entries[i]))
            return sandbox_fail(error, "cannot mount %s: %m", toolchain->entries[i].path);

    static const char *const mount_points[] = {"", "/work", "/program", "/input"};
    for (size_t i = 0; i < COUNT_OF(mount_points); i++)
        if (mkdir(path_format(ROOT_PATH ROOT_STAGE "%s", mount_points[i]).text, 0755) != 0)
            return sandbox_fail(error, "cannot make " ROOT_STAGE " in the sandbox: %m");
    return (root_seal(ROOT_PATH) && sethostname(HOST_NAME, sizeof HOST_NAME - 1) == 0) ||
           sandbox_fail(error, "cannot seal the sandbox's root: %m");
}

bool root_seal(const char *path)
{
    struct mount_attr sealed = {.attr_set = MOUNT_ATTR_RDONLY};
    return mount_setattr(AT_FDCWD, path, 0, &sealed, sizeof sealed) == 0;
}

bool root_enter(void)
{
    return chroot(ROOT_PATH) == 0;
}
