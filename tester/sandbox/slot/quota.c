/* The folder is walked, while the job runs and once more after it. A file that was unlinked but is
 * still in use takes room as well. A tmpfs knows of it. On a plain folder it is looked for among
 * the job's descriptors, and then among its mappings, where nothing tells its length: such a file
 * counts as the longest that the job could have written. */
#include "tester/sandbox/slot/quota.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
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
    uint64_t *unlinked; /* The inodes of those that were counted. */
    size_t unlinked_count;
} UsageWalk;

static void count(UsageWalk *walk, const struct stat *status)
{
    walk->usage.files++;
    if (!S_ISREG(status->st_mode))
        return;
    int64_t bytes = MIN(status->st_size, SANDBOX_LIMIT_MAX);
    walk->usage.bytes = MIN(walk->usage.bytes + roundup(bytes, QUOTA_PAGE_BYTES), INT64_MAX / 2);
    walk->usage.exact_bytes = MIN(walk->usage.exact_bytes + bytes, INT64_MAX / 2);
    /* A job cannot write past this length, so a longer file is a seed. */
    if (bytes <= walk->stage->limits.output_bytes + 1)
        walk->usage.largest_bytes = MAX(walk->usage.largest_bytes, bytes);
}

static bool count_entry(int folder, const char *name, const struct stat *status, void *context)
{
    UsageWalk *walk = context;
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

static void count_folder(UsageWalk *walk)
{
    struct stat status;
    if (stage_is_touched(walk->stage) && stat(walk->stage->work, &status) == 0)
        tree_each(tree_open(AT_FDCWD, walk->stage->work, &status), count_entry, walk);
}

/* Once, however many descriptors and mappings it has. False when there are too many files. */
static bool count_unlinked_file(UsageWalk *walk, const struct stat *status)
{
    for (size_t i = 0; i < walk->unlinked_count; i++)
        if (walk->unlinked[i] == status->st_ino)
            return true;
    walk->unlinked = reallocarray(walk->unlinked, walk->unlinked_count + 1, sizeof(uint64_t));
    if (!walk->unlinked)
        abort();
    walk->unlinked[walk->unlinked_count++] = status->st_ino;
    count(walk, status);
    return walk->usage.files <= walk->max_files;
}

static bool count_descriptor(int folder, const char *name, const struct stat *link, void *context)
{
    UsageWalk *walk = context;
    struct stat status;
    Path path = {""};
    if (fstatat(folder, name, &status, 0) != 0 || status.st_nlink > 0)
        return true;
    /* A path that is too long to be told is none that the job was given. */
    bool is_own = readlinkat(folder, name, path.text, sizeof path.text - 1) > 0
                      ? path_is_within(path.text, walk->stage->work)
                      : errno == ENAMETOOLONG;
    return !is_own || count_unlinked_file(walk, &status);
}

static bool count_mapping(const ProcMapping *mapping, void *context)
{
    UsageWalk *walk = context;
    if (!path_is_within(mapping->name, walk->stage->work) || !strstr(mapping->name, PROC_DELETED))
        return true;
    struct stat longest = {
        .st_mode = S_IFREG, .st_ino = mapping->inode, .st_size = walk->stage->limits.output_bytes};
    return count_unlinked_file(walk, &longest);
}

/* A thread may have descriptors of its own. */
static bool count_thread(int tasks, const char *name, const struct stat *status, void *context)
{
    UsageWalk *walk = context;
    pid_t task = (pid_t)strtol(name, NULL, 10);
    int folder = proc_open(task, "fd", O_RDONLY);
    /* A program that may be executed but not read could hold anything unseen. */
    if (folder < 0 && errno == EACCES && census_is_alive(task))
        walk->usage.files = walk->max_files + 1;
    tree_each(folder, count_descriptor, walk);
    return walk->usage.files <= walk->max_files;
}

static void count_unlinked(UsageWalk *walk, const Census *census)
{
    struct statfs tmpfs;
    if (walk->stage->is_mounted && statfs(walk->stage->work, &tmpfs) == 0) {
        int64_t bytes = (int64_t)(tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_bsize;
        walk->usage.bytes = MAX(walk->usage.bytes, bytes);
    } else if (stage_is_touched(walk->stage)) {
        for (size_t i = 0; i < census->count; i++)
            tree_each(proc_open(census->processes[i].pid, "task", O_RDONLY), count_thread, walk);
        for (size_t i = 0; i < census->count; i++)
            proc_each_mapping(census->processes[i].live_task, count_mapping, walk);
        free(walk->unlinked);
    }
}

StageUsage quota_measure_seeds(const Stage *stage)
{
    UsageWalk walk = {.stage = stage, .max_files = INT32_MAX};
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
    UsageWalk walk = {.stage = stage, .max_files = stage->seeded.files + limits->files};
    count_folder(&walk);
    stage->written_bytes = MAX(walk.usage.exact_bytes - stage->seeded.exact_bytes, 0);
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
