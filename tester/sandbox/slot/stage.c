/* With namespaces, the work folder is a tmpfs of the allowed size, and the program and inputs are
 * bound in. Without, all three lie in a private folder under /tmp, and the program and inputs are
 * symbolic links that Landlock's rules follow. A job that root started could not follow those into
 * root's folders, so it gets hard links. A file is copied only where nothing else can make it
 * readable.
 *
 * Most jobs write no file and run the same program as the one before, so both folders are kept
 * when they can be. A new work folder is dated 1970, and the filter lets no job set a date: if the
 * date stands, nothing was made there. */
#include "tester/sandbox/slot/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/quota.h"
#include "tester/sandbox/slot/root.h"
#include "tester/sandbox/slot/tree.h"

#define WORK_MODE 0700
#define TMPFS_FLAGS (MS_NOSUID | MS_NODEV | MS_NOATIME)

bool stage_open(Stage *stage, bool is_mounted, const JobUser *identity, SandboxError *error)
{
    *stage = (Stage){.is_mounted = is_mounted, .identity = identity};
    snprintf(stage->path, sizeof stage->path, "%s",
             is_mounted ? ROOT_PATH ROOT_STAGE : "/tmp/agon-slot-XXXXXX");
    if (!is_mounted && (!mkdtemp(stage->path) || chown(stage->path, -1, identity->gid) != 0 ||
                        chmod(stage->path, identity->is_from_root ? 0710 : 0700) != 0))
        return sandbox_fail(error, "cannot make a folder in /tmp: %m");
    snprintf(stage->work, sizeof stage->work, "%s/work", stage->path);
    stage->job_work = is_mounted ? ROOT_STAGE "/work" : stage->work;
    return true;
}

void stage_close(Stage *stage)
{
    if (!stage->is_mounted)
        tree_remove(stage->path);
}

static bool clear(const Stage *stage, const char *path)
{
    if (!stage->is_mounted)
        return tree_remove(path);
    return umount2(path, MNT_DETACH) == 0 || errno == EINVAL;
}

static bool make_empty(const Stage *stage, const char *path)
{
    if (!stage->is_mounted)
        return mkdir(path, 0755) == 0;
    /* A tmpfs can be given limits later only if it has some from the start. */
    return mount("job", path, "tmpfs", TMPFS_FLAGS, "mode=755,size=1p,nr_inodes=1g") == 0;
}

static bool share(const Stage *stage, const char *source, const char *target)
{
    struct stat status;
    Path real;
    if (stat(source, &status) != 0)
        return false;
    if (stage->is_mounted && identity_may_read(stage->identity, &status))
        return root_bind(source, target, S_ISDIR(status.st_mode));
    if (!stage->identity->is_from_root)
        return realpath(source, real.text) && symlink(real.text, target) == 0;
    if (stage->is_mounted && S_ISDIR(status.st_mode) && access(target, F_OK) == 0 &&
        !make_empty(stage, target))
        return false;
    return tree_copy(source, target, &(TreeCopy){.folder = AT_FDCWD, .may_link = true});
}

static bool is_same_program(const Stage *stage, const char *folder, const struct stat *status)
{
    /* A folder made anew may get the name and the inode number of one that was removed. */
    const struct stat *old = &stage->program_status;
    return strcmp(folder, stage->program_dir.text) == 0 && status->st_ino == old->st_ino &&
           status->st_ctim.tv_sec == old->st_ctim.tv_sec &&
           status->st_ctim.tv_nsec == old->st_ctim.tv_nsec;
}

static bool set_program(Stage *stage, const char *folder, SandboxError *error)
{
    struct stat status = {0};
    if (*folder && stat(folder, &status) != 0)
        return sandbox_fail(error, "cannot find the program folder %s: %m", folder);
    if (is_same_program(stage, folder, &status))
        return true;
    Path target = path_format("%s/program", stage->path);
    stage->program_status.st_ino = -1;
    if (!clear(stage, target.text) || (*folder && !share(stage, folder, target.text)))
        return sandbox_fail(error, "cannot set out the program folder %s: %m", folder);
    stage->program_dir = path_format("%s", folder);
    stage->program_status = status;
    return true;
}

/* Finds a file's place in a folder, and makes the folders on the way. */
static bool place(Path *path, const char *folder, const char *name, const JobUser *owner)
{
    *path = path_format("%s/%s", folder, name);
    errno = EINVAL;
    return !path_climbs(name) && tree_make_parents(path->text, owner);
}

static bool set_inputs(Stage *stage, const SandboxFile *files, SandboxError *error)
{
    Path folder = path_format("%s/input", stage->path);
    if (stage->has_inputs && !clear(stage, folder.text))
        return sandbox_fail(error, "cannot clear the input folder: %m");
    stage->has_inputs = files && files->name;
    if (!stage->has_inputs)
        return true;
    if (!make_empty(stage, folder.text))
        return sandbox_fail(error, "cannot make the input folder: %m");
    for (Path target; files->name; files++)
        if (!place(&target, folder.text, files->name, NULL) ||
            !share(stage, files->path, target.text))
            return sandbox_fail(error, "cannot set out %s as %s: %m", files->path, files->name);
    return !stage->is_mounted || root_seal(folder.text) ||
           sandbox_fail(error, "cannot seal the input folder: %m");
}

static bool renew_work(const Stage *stage)
{
    const struct timespec long_ago[2] = {0};
    return clear(stage, stage->work) && make_empty(stage, stage->work) &&
           chown(stage->work, stage->identity->uid, stage->identity->gid) == 0 &&
           chmod(stage->work, WORK_MODE) == 0 && utimensat(AT_FDCWD, stage->work, long_ago, 0) == 0;
}

/* The tmpfs holds a little more than the limits, so that passing them can be seen. */
static bool cap_work(const Stage *stage)
{
    Path options = path_format("size=%" PRId64 ",nr_inodes=%" PRId64,
                               stage->seeded.bytes + stage->limits.folder_bytes + QUOTA_PAGE_BYTES,
                               stage->seeded.files + stage->limits.files + 2);
    return mount(NULL, stage->work, NULL, MS_REMOUNT | TMPFS_FLAGS, options.text) == 0;
}

static bool set_work(Stage *stage, const SandboxJob *job, SandboxError *error)
{
    const SandboxFile *seed = job->seed_files;
    bool is_reusable = !(seed && seed->name) && !stage_is_touched(stage) &&
                       stage->limits.folder_bytes == job->limits.folder_bytes &&
                       stage->limits.files == job->limits.files;
    stage->limits = job->limits;
    stage->is_overfull = stage->is_disk_full = false;
    if (is_reusable)
        return true;
    if (!renew_work(stage))
        return sandbox_fail(error, "cannot make the work folder: %m");
    TreeCopy copy = {.folder = AT_FDCWD, .owner = stage->identity};
    for (Path target; seed && seed->name; seed++)
        if (!place(&target, stage->work, seed->name, stage->identity) ||
            !tree_copy(seed->path, target.text, &copy))
            return sandbox_fail(error, "cannot copy %s as %s: %m", seed->path, seed->name);
    stage->seeded = quota_measure_seeds(stage);
    return !stage->is_mounted || cap_work(stage) ||
           sandbox_fail(error, "cannot limit the work folder: %m");
}

bool stage_set(Stage *stage, const SandboxJob *job, SandboxError *error)
{
    return set_program(stage, job->program_dir ? job->program_dir : "", error) &&
           set_inputs(stage, job->input_files, error) && set_work(stage, job, error);
}

bool stage_is_touched(const Stage *stage)
{
    struct stat status;
    return stat(stage->work, &status) != 0 || status.st_mtime != 0 ||
           status.st_mode != (S_IFDIR | WORK_MODE);
}

bool stage_collect(const Stage *stage, int folder, SandboxError *error)
{
    return stage->is_overfull || tree_copy(stage->work, ".", &(TreeCopy){.folder = folder}) ||
           sandbox_fail(error, "cannot collect the job's files: %m");
}
