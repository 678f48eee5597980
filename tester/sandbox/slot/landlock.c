/* Every guard here rests on Landlock's first version (Linux 5.13), and newer kernels are asked for
 * no further guard, so that all of them behave like the oldest. What that version leaves open
 * (truncating, modes, dates, signals, sockets) is the filter's business. Rules hold on to inodes,
 * so they are made anew for each job. */
#include "tester/sandbox/slot/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/root.h"

#define READ LANDLOCK_ACCESS_FS_READ_FILE
#define WRITE LANDLOCK_ACCESS_FS_WRITE_FILE
#define USE_FILE (READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define USE_FOLDER (USE_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define FIRST_VERSION ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)
/* From the second version on, this permits moving a file between folders, which the first forbids.
 */
#define MOVE (1 << 13)

static long version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool landlock_is_available(SandboxError *error)
{
    return version() >= 1 || sandbox_fail(error, "%m");
}

typedef struct {
    int fd;
    PathList *own_paths; /* Or NULL. */
} LandlockRules;

static bool add_rule(int rules, int fd, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {.allowed_access = access, .parent_fd = fd};
    return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

static bool allow(const LandlockRules *rules, int fd, uint64_t access)
{
    return add_rule(rules->fd, fd, access) &&
           (!rules->own_paths || toolchain_add_open_file(rules->own_paths, fd));
}

/* A path that does not exist needs no rule. */
static bool allow_path(const LandlockRules *rules, const char *path, uint64_t access)
{
    AUTO_CLOSE int fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT;
    /* The kernel refuses a folder's rights on a file. */
    return allow(rules, fd, access) || (errno == EINVAL && allow(rules, fd, access & USE_FILE));
}

static bool allow_toolchain(int rules, const PathList *toolchain)
{
    for (size_t i = 0; i < toolchain->count; i++) {
        const PathListEntry *entry = &toolchain->entries[i];
        if (!entry->target && !add_rule(rules, entry->fd, entry->is_folder ? USE_FOLDER : USE_FILE))
            return false;
    }
    return true;
}

static bool allow_system(const LandlockRules *rules, const SlotProcess *slot)
{
    if (!allow(rules, slot->null_fd, READ | WRITE))
        return false;
    /* These are the job's own in its root. Outside, it is given its own entry of /proc at launch.
     */
    if (slot->stage.is_mounted)
        return allow_path(rules, ROOT_PATH "/dev", READ) && allow_path(rules, "/proc", USE_FOLDER);
    return allow_path(rules, "/dev/zero", READ) && allow_path(rules, "/dev/urandom", READ) &&
           allow_path(rules, "/dev/random", READ);
}

static bool allow_stage(const LandlockRules *rules, const Stage *stage, const SandboxJob *job,
                        uint64_t everything)
{
    if (!allow_path(rules, stage->work, everything) || !allow_path(rules, stage->path, USE_FOLDER))
        return false;
    if (stage->is_mounted)
        return true;
    /* A rule on a folder does not reach through the symbolic links in it. */
    for (const SandboxFile *file = job->input_files; file && file->name; file++)
        if (!allow_path(rules, path_format("%s/input/%s", stage->path, file->name).text,
                        USE_FOLDER))
            return false;
    return allow_path(rules, path_format("%s/program", stage->path).text, USE_FOLDER);
}

/* For /dev/stdin and its like. Pipes and memory files take no rule, and need none. */
static bool allow_streams(const LandlockRules *rules, const Streams *streams)
{
    for (int i = 0; i < 3; i++)
        if (!allow(rules, streams->fds[i], i == STDIN_FILENO ? READ : WRITE) && errno != EBADFD)
            return false;
    return true;
}

int landlock_rules(const SlotProcess *slot, const SandboxJob *job, const Streams *streams,
                   PathList *own_paths)
{
    uint64_t everything = FIRST_VERSION | (version() >= 2 ? MOVE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = everything};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    LandlockRules own = {rules, own_paths};
    if (rules >= 0 &&
        !(allow_toolchain(rules, &slot->toolchain) && allow_system(&own, slot) &&
          allow_stage(&own, &slot->stage, job, everything) && allow_streams(&own, streams)))
        sandbox_close_fd(&rules);
    return rules;
}

bool landlock_allow_reading(int rules, int folder_fd)
{
    return add_rule(rules, folder_fd, USE_FOLDER);
}

bool landlock_enter(int rules)
{
    return syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
