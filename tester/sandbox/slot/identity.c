/* A job is never root: root's files would be its own, and RLIMIT_NPROC would not bind it. A slot
 * that root started takes the job's ids as its real ones. It is raised, with root as its effective
 * id, only while no job runs: to reach the caller's files and to set them out. While a job runs it
 * is lowered to the job's ids, which is also what lets it inspect the job in a container that has
 * no CAP_SYS_PTRACE. Every id keeps its number inside the user namespace. */
#include "tester/sandbox/slot/identity.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"
#include "tester/sandbox/slot/proc.h"

#define NOBODY 65534

JobUser identity_choose(const SandboxConfig *config)
{
    if (geteuid() != 0)
        return (JobUser){.uid = geteuid(), .gid = getegid()};
    return (JobUser){.uid = config->uid ? config->uid : NOBODY,
                     .gid = config->gid ? config->gid : NOBODY,
                     .is_from_root = true};
}

/* In a container, "every id" is those that our own map lists. */
static bool map_every_id(pid_t child, const char *map_name)
{
    char own[1024];
    char map[2 * sizeof own] = "";
    proc_read(PROC_SELF, map_name, own, sizeof own);
    size_t length = 0;
    for (char *next = own;;) {
        unsigned long first = strtoul(next, &next, 10);
        strtoul(next, &next, 10);
        unsigned long count = strtoul(next, &next, 10);
        if (count == 0)
            return proc_write(child, map_name, map);
        length += snprintf(map + length, sizeof map - length, "%lu %lu %lu\n", first, first, count);
    }
}

static bool map_one_id(pid_t child, const char *map_name, unsigned id)
{
    char map[32];
    snprintf(map, sizeof map, "%u %u 1", id, id);
    return proc_write(child, map_name, map);
}

bool identity_map(const JobUser *identity, pid_t child, SandboxError *error)
{
    bool is_mapped = identity->is_from_root
                         ? map_every_id(child, "uid_map") && map_every_id(child, "gid_map")
                         : proc_write(child, "setgroups", "deny") &&
                               map_one_id(child, "uid_map", identity->uid) &&
                               map_one_id(child, "gid_map", identity->gid);
    return is_mapped || sandbox_fail(error, "cannot map user ids: %m");
}

bool identity_adopt(const JobUser *identity, SandboxError *error)
{
    if (!identity->is_from_root ||
        (setgroups(0, NULL) == 0 && setresgid(identity->gid, 0, 0) == 0 &&
         setresuid(identity->uid, 0, 0) == 0))
        return true;
    return sandbox_fail(error, "cannot change from root to user %u and group %u: %m", identity->uid,
                        identity->gid);
}

typedef struct {
    struct __user_cap_header_struct header;
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
} Capabilities;

static Capabilities own_capabilities(void)
{
    Capabilities own = {.header.version = _LINUX_CAPABILITY_VERSION_3};
    syscall(SYS_capget, &own.header, own.sets);
    return own;
}

static bool set_capabilities(Capabilities wanted)
{
    return syscall(SYS_capset, &wanted.header, wanted.sets) == 0;
}

/* A default Docker container has only the wider of the two. */
void identity_grant_passage(JobUser *identity)
{
    uint32_t permitted = own_capabilities().sets[0].permitted;
    if (!identity->is_from_root || !(permitted & CAP_TO_MASK(CAP_SETPCAP)))
        return;
    if (permitted & CAP_TO_MASK(CAP_DAC_READ_SEARCH))
        identity->pass_key = CAP_DAC_READ_SEARCH;
    else if (permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE))
        identity->pass_key = CAP_DAC_OVERRIDE;
}

/* Only a process with all of another's capabilities may inspect it. */
static void hold_pass_key(const JobUser *identity)
{
    Capabilities own = own_capabilities();
    own.sets[0].effective = CAP_TO_MASK(identity->pass_key);
    set_capabilities(own);
}

/* The secure bit, which is set by now, has let it outlive the change of ids, and lets it count in
 * access(2). */
static bool keep_only_pass_key(const JobUser *identity)
{
    uint32_t key = CAP_TO_MASK(identity->pass_key);
    return set_capabilities((Capabilities){.header.version = _LINUX_CAPABILITY_VERSION_3,
                                           .sets = {{key, key, key}}}) &&
           prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, identity->pass_key, 0, 0) == 0;
}

/* Moving between ids that a process already holds needs no privilege, so it cannot be refused. */
static void act_as(uid_t uid, gid_t gid)
{
    if (setegid(gid) != 0 || seteuid(uid) != 0)
        abort();
}

void identity_raise(const JobUser *identity)
{
    if (identity->is_from_root)
        act_as(0, 0);
}

void identity_lower(const JobUser *identity)
{
    if (identity->is_from_root)
        act_as(identity->uid, identity->gid);
    if (identity->pass_key)
        hold_pass_key(identity);
}

bool identity_drop(const JobUser *identity)
{
    if (!identity->is_from_root)
        return true;
    if (identity->pass_key && prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP, 0, 0, 0) != 0)
        return false;
    return setresgid(identity->gid, identity->gid, identity->gid) == 0 &&
           setresuid(identity->uid, identity->uid, identity->uid) == 0 &&
           (!identity->pass_key || keep_only_pass_key(identity));
}

bool identity_may_read(const JobUser *identity, const struct stat *status)
{
    mode_t needed = S_ISDIR(status->st_mode) ? S_IROTH | S_IXOTH : S_IROTH;
    return !identity->is_from_root || (status->st_mode & needed) == needed;
}
