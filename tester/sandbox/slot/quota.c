/* The folder is walked, while the job runs and once more after it. A file that was unlinked but is
 * still open takes room as well: a tmpfs knows of it, and on a plain folder it is looked for among
 * the job's descriptors. */
#include "tester/sandbox/slot/quota.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/tree.h"

/* Nesting beyond this passes the limit, so that walking and collecting stay shallow. */
#define MAX_DEPTH 64
/* With less room than this, a write may have failed and its file been removed since. */
#define MIN_FREE_MIB 32

typedef struct {
    const Stage *stage;
    StageUsage usage;
    int64_t max_files;
    int depth;
} Walk;

static void count(Walk *walk, const struct stat *status)
{
    walk->usage.files++;
    if (!S_ISREG(status->st_mode))
        return;
    int64_t bytes = MIN(status->st_size, SANDBOX_LIMIT_MAX);
    walk->usage.bytes = MIN(walk->usage.bytes + roundup(bytes, QUOTA_PAGE_BYTES), INT64_MAX / 2);
    /* A job cannot write past this length, so a longer file is a seed. */
    if (bytes <= walk->stage->limits.output_bytes + 1)
        walk->usage.largest_bytes = MAX(walk->usage.largest_bytes, bytes);
}

static bool count_entry(int folder, const char *name, const struct stat *status, void *context)
{
    Walk *walk = context;
    count(walk, status);
    if (S_ISDIR(status->st_mode)) {
        if (++walk->depth > MAX_DEPTH)
            walk->usage.files = walk->max_files + 1;
        else
            tree_each(tree_open(folder, name, status), count_entry, walk);
        walk->depth--;
    }
    return walk->usage.files <= walk->max_files;
}

static void count_folder(Walk *walk)
{
    struct stat status;
    if (stage_is_touched(walk->stage) && stat(walk->stage->work, &status) == 0)
        tree_each(tree_open(AT_FDCWD, walk->stage->work, &status), count_entry, walk);
}

static bool count_if_unlinked(int folder, const char *name, const struct stat *link, void *context)
{
    Walk *walk = context;
    struct stat status;
    Path path = {""};
    if (fstatat(folder, name, &status, 0) == 0 && status.st_nlink == 0 &&
        readlinkat(folder, name, path.text, sizeof path.text - 1) > 0 &&
        path_is_within(path.text, walk->stage->work))
        count(walk, &status);
    return true;
}

static void count_unlinked(Walk *walk, const Census *census)
{
    struct statfs tmpfs;
    if (!walk->stage->is_mounted) {
        for (size_t i = 0; i < census->count; i++)
            tree_each(proc_open(census->processes[i].live_task, "fd", O_RDONLY), count_if_unlinked,
                      walk);
    } else if (statfs(walk->stage->work, &tmpfs) == 0) {
        int64_t bytes = (int64_t)(tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_bsize;
        walk->usage.bytes = MAX(walk->usage.bytes, bytes);
    }
}

StageUsage quota_measure_seeds(const Stage *stage)
{
    Walk walk = {.stage = stage, .max_files = INT32_MAX};
    count_folder(&walk);
    return walk.usage;
}

static bool is_disk_full(const Stage *stage)
{
    struct statfs disk;
    return !stage->is_mounted && statfs(stage->path, &disk) == 0 &&
           disk.f_bavail * disk.f_bsize < MIN_FREE_MIB << 20;
}

SandboxEnding quota_check(Stage *stage, const Census *census)
{
    const SandboxLimits *limits = &stage->limits;
    Walk walk = {.stage = stage, .max_files = stage->seeded.files + limits->files};
    count_folder(&walk);
    if (census)
        count_unlinked(&walk, census);
    stage->is_disk_full |= is_disk_full(stage);
    stage->is_overfull |= walk.usage.files > walk.max_files ||
                          walk.usage.bytes > stage->seeded.bytes + limits->folder_bytes;
    if (walk.usage.largest_bytes > MAX(limits->output_bytes, stage->seeded.largest_bytes))
        return SANDBOX_OUTPUT_LIMIT;
    return stage->is_overfull || stage->is_disk_full ? SANDBOX_FOLDER_LIMIT : SANDBOX_EXITED;
}

bool quota_had_room(const Stage *stage, SandboxError *error)
{
    return !stage->is_disk_full || stage->is_overfull ||
           sandbox_fail(error, "/tmp has less than %d MiB free; make room there", MIN_FREE_MIB);
}
