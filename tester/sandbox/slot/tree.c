#include "tester/sandbox/slot/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/proc.h"

bool tree_each(int folder, TreeVisit *visit, void *context)
{
    DIR *stream = folder < 0 ? NULL : fdopendir(folder);
    if (!stream) {
        sandbox_close_fd(&folder);
        return false;
    }
    bool is_going = true;
    for (const struct dirent *entry; is_going && (entry = readdir(stream));) {
        struct stat status;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            is_going = visit(folder, entry->d_name, &status, context);
    }
    closedir(stream);
    return is_going;
}

int tree_open(int folder, const char *name, const struct stat *status)
{
    /* A running job may swap the entry for a link, so pin it before changing its mode. */
    int kind = S_ISDIR(status->st_mode) ? O_DIRECTORY : 0;
    AUTO_CLOSE int pinned = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC | kind);
    if (pinned < 0)
        return -1;
    Path path = path_of_fd(pinned);
    mode_t needed = kind ? S_IRWXU : S_IRUSR;
    if ((status->st_mode & needed) != needed && geteuid() != 0)
        chmod(path.text, status->st_mode | needed);
    return open(path.text, O_RDONLY | O_CLOEXEC);
}

static bool give(int folder, const char *name, const JobUser *owner)
{
    return !owner || fchownat(folder, name, owner->uid, owner->gid, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool make_folder(int folder, const char *name, const JobUser *owner)
{
    return mkdirat(folder, name, 0755) == 0 ? give(folder, name, owner) : errno == EEXIST;
}

bool tree_make_parents(const char *path, const JobUser *owner)
{
    Path parent = path_format("%s", path);
    char *slash = strrchr(parent.text, '/');
    if (!slash || slash == parent.text)
        return true;
    *slash = '\0';
    return make_folder(AT_FDCWD, parent.text, owner) ||
           (errno == ENOENT && tree_make_parents(parent.text, owner) &&
            make_folder(AT_FDCWD, parent.text, owner));
}

bool tree_copy_bytes(int from, int to)
{
    ssize_t sent;
    while ((sent = sendfile(to, from, NULL, 1 << 30)) > 0)
        continue;
    return sent == 0;
}

static bool copy_file(int from, const struct stat *status, const char *name, const TreeCopy *copy)
{
    unlinkat(copy->folder, name, 0);
    mode_t mode = status->st_mode & S_IXUSR ? 0755 : 0644;
    mode_t for_others = mode & S_IRWXO;
    if (copy->may_link && (status->st_mode & for_others) == for_others &&
        linkat(AT_FDCWD, path_of_fd(from).text, copy->folder, name, AT_SYMLINK_FOLLOW) == 0)
        return true;
    AUTO_CLOSE int to = openat(copy->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return to >= 0 && tree_copy_bytes(from, to) && give(copy->folder, name, copy->owner);
}

static TreeVisit copy_entry;

static bool copy_open(int from, const struct stat *status, const char *name, const TreeCopy *copy)
{
    if (!S_ISDIR(status->st_mode))
        return copy_file(from, status, name, copy);
    if (!make_folder(copy->folder, name, copy->owner))
        return false;
    AUTO_CLOSE int to = openat(copy->folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    TreeCopy inner = {to, copy->owner, copy->may_link};
    return to >= 0 && tree_each(fcntl(from, F_DUPFD_CLOEXEC, 0), copy_entry, &inner);
}

static bool copy_entry(int folder, const char *name, const struct stat *status, void *context)
{
    if (!S_ISDIR(status->st_mode) && !S_ISREG(status->st_mode))
        return true;
    AUTO_CLOSE int from = tree_open(folder, name, status);
    return from >= 0 && copy_open(from, status, name, context);
}

bool tree_copy(const char *source, const char *name, const TreeCopy *copy)
{
    AUTO_CLOSE int from = open(source, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    return from >= 0 && fstat(from, &status) == 0 && copy_open(from, &status, name, copy);
}

/* A tree can be deeper than any stack or path. So removal never descends more than one level: the
 * folders that it finds there are moved up to the top, to be taken in a later pass. */
static bool remove_or_lift(int folder, const char *name, const struct stat *status, void *context)
{
    if (!S_ISDIR(status->st_mode))
        return unlinkat(folder, name, 0) == 0;
    const int *top = context;
    AUTO_CLOSE int unlocked = tree_open(folder, name, status);
    Path lifted = path_format("%lx%lx", random(), (unsigned long)status->st_ino);
    return unlocked >= 0 && renameat(folder, name, *top, lifted.text) == 0;
}

static bool remove_entry(int folder, const char *name, const struct stat *status, void *context)
{
    if (!S_ISDIR(status->st_mode))
        return unlinkat(folder, name, 0) == 0;
    return tree_each(tree_open(folder, name, status), remove_or_lift, &folder) &&
           (unlinkat(folder, name, AT_REMOVEDIR) == 0 || errno == ENOTEMPTY);
}

bool tree_remove(const char *path)
{
    struct stat status;
    while (lstat(path, &status) == 0 && remove(path) != 0)
        if (errno != ENOTEMPTY ||
            !tree_each(tree_open(AT_FDCWD, path, &status), remove_entry, NULL))
            return false;
    return true;
}
