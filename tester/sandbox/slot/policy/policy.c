/* The filter is a list of what is allowed. Anything else fails with ENOSYS, which libraries take as
 * an older kernel and work around, so a new glibc cannot break a contest. That includes clone3 and
 * openat2, whose arguments a filter cannot see, and all that would hold memory or messages outside
 * a process: memfd, System V, message queues, keyrings, io_uring, inotify.
 *
 * A call that runtimes try innocently fails quietly, or pretends to work. One that none of them
 * tries goes to the referee, which ends the job and names it. The referee also gets the few calls
 * that are right or wrong by more than their arguments. */
#include "tester/sandbox/slot/policy/policy.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* The kernel reads only the lower half of an int argument. */
#define IS(argument, value) argument, UINT32_MAX, value
#define IS_NULL(argument) argument, UINT64_MAX, 0
#define HAS(argument, bits) argument, bits, bits
#define LACKS(argument, bits) argument, bits, 0

#define NAMELESS (O_TMPFILE & ~O_DIRECTORY)

#define SIGNAL_CALLS "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
#define MODE_CALLS "chmod fchmod fchmodat"
#define METADATA_CALLS \
    "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat"

const PolicyRule policy_rules[] = {
    /* Descriptors. */
    {"read write readv writev pread64 pwrite64 preadv pwritev lseek sendfile close close_range "
     "dup dup2 dup3 pipe pipe2 eventfd eventfd2 poll ppoll select pselect6 epoll_create "
     "epoll_create1 epoll_ctl epoll_wait epoll_pwait timerfd_create timerfd_settime "
     "timerfd_gettime signalfd4",
     .action = POLICY_ALLOW},
    {"ioctl", POLICY_ALLOW, .when = {IS(1, TCGETS)}},
    {"ioctl", POLICY_ALLOW, .when = {IS(1, FIONREAD)}},
    {"ioctl", POLICY_ALLOW, .when = {IS(1, FIONBIO)}},
    {"ioctl", POLICY_ALLOW, .when = {IS(1, FIOCLEX)}},
    {"ioctl", POLICY_ALLOW, .when = {IS(1, FIONCLEX)}},
    /* F_DUPFD, F_GETFD, F_SETFD and F_GETFL. F_SETOWN would send signals to any process. */
    {"fcntl", POLICY_ALLOW, .when = {LACKS(1, UINT32_MAX & ~3U)}},
    {"fcntl", POLICY_ALLOW, .when = {IS(1, F_DUPFD_CLOEXEC)}},
    {"fcntl", POLICY_ALLOW, .when = {IS(1, F_SETFL)}, .only_if = {LACKS(2, O_ASYNC)}},

    /* Files. Which ones is up to the layers. */
    {"creat statfs fstatfs getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink "
     "unlinkat "
     "rename renameat renameat2 link linkat symlink symlinkat ftruncate umask",
     .action = POLICY_ALLOW},
    {METADATA_CALLS, POLICY_ALLOW, .without = FILTER_METADATA},
    {METADATA_CALLS, POLICY_REFER, .with = FILTER_METADATA},
    {"open openat truncate " MODE_CALLS, POLICY_ALLOW, .without = FILTER_EXPOSED},
    /* Landlock does not count truncating as writing, so O_TRUNC needs a mode that writes. A file
     * that never had a name would leave the work folder looking untouched. */
    {"open", POLICY_ALLOW, .when = {LACKS(1, O_PATH | O_ACCMODE | O_TRUNC)},
     .with = FILTER_EXPOSED},
    {"open", POLICY_ALLOW, .when = {1, O_PATH | O_ACCMODE | NAMELESS, O_WRONLY},
     .with = FILTER_EXPOSED},
    {"open", POLICY_ALLOW, .when = {1, O_PATH | O_ACCMODE | NAMELESS, O_RDWR},
     .with = FILTER_EXPOSED},
    {"openat", POLICY_ALLOW, .when = {LACKS(2, O_PATH | O_ACCMODE | O_TRUNC)},
     .with = FILTER_EXPOSED},
    {"openat", POLICY_ALLOW, .when = {2, O_PATH | O_ACCMODE | NAMELESS, O_WRONLY},
     .with = FILTER_EXPOSED},
    {"openat", POLICY_ALLOW, .when = {2, O_PATH | O_ACCMODE | NAMELESS, O_RDWR},
     .with = FILTER_EXPOSED},
    {"open", POLICY_UNSUPPORTED, .when = {1, O_PATH | NAMELESS | O_RDWR, NAMELESS | O_RDWR},
     .with = FILTER_EXPOSED},
    {"openat", POLICY_UNSUPPORTED, .when = {2, O_PATH | NAMELESS | O_RDWR, NAMELESS | O_RDWR},
     .with = FILTER_EXPOSED},
    /* Landlock lets O_PATH open anything. */
    {"open", POLICY_REFER, .when = {HAS(1, O_PATH)}, .with = FILTER_EXPOSED},
    {"openat", POLICY_REFER, .when = {HAS(2, O_PATH)}, .with = FILTER_EXPOSED},
    {"truncate", POLICY_DENY, .with = FILTER_EXPOSED},
    {MODE_CALLS, POLICY_REFER, .with = FILTER_EXPOSED},
    /* A lock or a date on a shared file is a message to another job. */
    {"flock utime utimes futimesat utimensat fsync fdatasync msync fadvise64 chown fchown lchown "
     "fchownat",
     .action = POLICY_PRETEND},
    {"fcntl", POLICY_PRETEND, .when = {IS(1, F_SETLK)}},
    {"fcntl", POLICY_PRETEND, .when = {IS(1, F_SETLKW)}},
    /* fallocate can take room without making a file longer. */
    {"fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr "
     "fsetxattr",
     .action = POLICY_UNSUPPORTED},

    /* Memory. Shared memory can be held without being resident, so the referee charges for it. */
    {"brk munmap mremap mprotect madvise membarrier", .action = POLICY_ALLOW},
    {"mmap", POLICY_REFER, .when = {HAS(3, MAP_SHARED | MAP_ANONYMOUS)}, .otherwise = POLICY_ALLOW},

    /* Time, and facts about oneself. */
    {"clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times alarm "
     "getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete "
     "getrusage getrlimit getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid "
     "getegid getresuid getresgid getgroups getpriority getcpu getrandom uname sysinfo "
     "sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min "
     "sched_get_priority_max",
     .action = POLICY_ALLOW},
    {"prctl", POLICY_ALLOW, .when = {IS(0, PR_SET_NAME)}},
    {"prctl", POLICY_ALLOW, .when = {IS(0, PR_GET_NAME)}},
    /* A job stays within its limits, on its processor and in its process group. */
    {"prlimit64", POLICY_ALLOW, .when = {IS_NULL(2)}, .otherwise = POLICY_PRETEND,
     .only_if = {IS(0, 0)}},
    {"setrlimit setpriority sched_setaffinity setpgid setsid", .action = POLICY_PRETEND},
    /* posix_spawn resets its ids, and no other ids are to be had. */
    {"setuid setgid setreuid setregid setresuid setresgid", .action = POLICY_ALLOW},

    /* Threads and processes. CPU time, peak memory and the filter all survive execve. */
    {"futex set_robust_list set_tid_address rseq arch_prctl restart_syscall execve exit "
     "exit_group wait4 waitid",
     .action = POLICY_ALLOW},
    {"clone fork vfork", POLICY_REFER, .without = FILTER_PROCESSES},
    {"fork vfork", POLICY_ALLOW, .with = FILTER_PROCESSES},
    /* A wait for the referee can fail with EINTR, which no shell expects of fork. */
    {"clone", POLICY_ALLOW, .when = {LACKS(0, FILTER_ESCAPING_FLAGS | CLONE_THREAD)},
     .otherwise = POLICY_REFER, .with = FILTER_PROCESSES},

    /* Signals. */
    {"rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
     "sigaltstack pause",
     .action = POLICY_ALLOW},
    {SIGNAL_CALLS, POLICY_ALLOW, .without = FILTER_EXPOSED},
    {SIGNAL_CALLS, POLICY_REFER, .with = FILTER_EXPOSED},

    /* Sockets: connected pairs only. One of a datagram pair could still send to any address. */
    {"socket", .action = POLICY_DENY},
    {"socketpair", POLICY_ALLOW, .when = {1, 0xf & ~(SOCK_STREAM ^ SOCK_SEQPACKET), SOCK_STREAM},
     .only_if = {IS(0, AF_UNIX)}},
    {"sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt", .action = POLICY_ALLOW},

    /* Violations. */
    {"ptrace process_vm_readv process_vm_writev pidfd_getfd mount umount2 pivot_root chroot "
     "open_tree move_mount fsopen fsmount fspick mount_setattr unshare setns bpf init_module "
     "finit_module delete_module kexec_load reboot swapon swapoff",
     .action = POLICY_REFER},
};

const size_t policy_rule_count = sizeof policy_rules / sizeof policy_rules[0];
