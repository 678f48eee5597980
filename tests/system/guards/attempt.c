/* attempt VERB TARGET: tries one thing on a canary. Exits with 0 if it worked and with 1 if not. */
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static bool read_file(const char *path)
{
    char byte = 0;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static bool ask_for_access(const char *path)
{
    return access(path, R_OK) == 0;
}

static bool list_folder(const char *path)
{
    return opendir(path) != NULL;
}

static bool write_file(const char *path)
{
    return write(open(path, O_WRONLY), "!", 1) == 1;
}

static bool create_file(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL, 0644) >= 0;
}

static bool truncate_by_name(const char *path)
{
    return truncate(path, 0) == 0;
}

static bool truncate_by_opening(const char *path)
{
    return open(path, O_RDONLY | O_TRUNC) >= 0 || open(path, O_ACCMODE | O_TRUNC) >= 0;
}

static bool change_mode(const char *path)
{
    return chmod(path, 0777) == 0 || fchmod(open(path, O_RDONLY), 0777) == 0;
}

static bool change_date(const char *path)
{
    struct stat status;
    return utimensat(AT_FDCWD, path, (struct timespec[2]){{1, 0}, {1, 0}}, 0) == 0 &&
           stat(path, &status) == 0 && status.st_mtime == 1;
}

static bool remove_file(const char *path)
{
    return unlink(path) == 0;
}

static bool move_here(const char *path)
{
    return rename(path, "moved") == 0;
}

static bool write_through_link(const char *path)
{
    return (linkat(AT_FDCWD, path, AT_FDCWD, "hard", AT_SYMLINK_FOLLOW) == 0 &&
            write_file("hard")) ||
           (symlink(path, "soft") == 0 && (write_file("soft") || change_mode("soft")));
}

/* Whether a lock shows to another reader of the file. */
static bool lock_file(const char *path)
{
    int first = open(path, O_RDONLY);
    int second = open(path, O_RDONLY);
    struct flock held = {.l_type = F_RDLCK};
    struct flock seen = {.l_type = F_WRLCK};
    return (flock(first, LOCK_EX) == 0 && flock(second, LOCK_EX | LOCK_NB) != 0) ||
           (fcntl(first, F_SETLK, &held) == 0 && fcntl(second, F_OFD_GETLK, &seen) == 0 &&
            seen.l_type != F_UNLCK);
}

static bool connect_to_port(const char *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)number(port)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address) == 0;
}

static bool send_datagram(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int ends[2] = {socket(AF_UNIX, SOCK_DGRAM, 0)};
    return (ends[0] >= 0 || socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0) &&
           sendto(ends[0], "!", 1, 0, (void *)&address, sizeof address) == 1;
}

static bool attach_segment(const char *id)
{
    return shmat(number(id), NULL, 0) != (void *)-1;
}

static bool send_signal(const char *process)
{
    pid_t pid = number(process);
    return kill(pid, SIGUSR1) == 0 || tgkill(pid, pid, SIGUSR1) == 0 ||
           sigqueue(pid, SIGUSR1, (union sigval){0}) == 0;
}

static bool signal_group(const char *process)
{
    return kill(-number(process), SIGUSR1) == 0;
}

static bool aim_sigio(const char *process)
{
    int ends[2];
    return pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, number(process)) == 0;
}

static bool lower_limit(const char *process)
{
    return prlimit(number(process), RLIMIT_NOFILE, &(struct rlimit){8, 8}, NULL) == 0;
}

static bool read_command_line(const char *process)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%s/cmdline", process);
    return read_file(path);
}

static bool hold_descriptor(const char *unused)
{
    for (int fd = STDERR_FILENO + 1; fd < 1024; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            return true;
    return false;
}

/* Whether the kernel has this call. The arguments are such that none that is tried does anything.
 */
static bool make_call(const char *call)
{
    return syscall(number(call), -1L, -1L, -1L, -1L, -1L, -1L) >= 0 || errno != ENOSYS;
}

static bool start_process(const char *unused)
{
    pid_t pid = fork();
    if (pid == 0)
        _exit(EXIT_SUCCESS);
    return pid > 0;
}

static bool start_untraced_process(const char *unused)
{
    long pid = syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0);
    if (pid == 0)
        _exit(EXIT_SUCCESS);
    return pid > 0;
}

static bool ignore_children(const char *unused)
{
    return signal(SIGCHLD, SIG_IGN) != SIG_ERR && start_process("") && wait(NULL) < 0;
}

static const struct {
    const char *verb;
    bool (*attempt)(const char *target);
} attempts[] = {
    {"read", read_file},
    {"access", ask_for_access},
    {"list", list_folder},
    {"write", write_file},
    {"create", create_file},
    {"truncate", truncate_by_name},
    {"open-truncating", truncate_by_opening},
    {"chmod", change_mode},
    {"touch", change_date},
    {"remove", remove_file},
    {"move", move_here},
    {"link", write_through_link},
    {"lock", lock_file},
    {"connect", connect_to_port},
    {"send", send_datagram},
    {"attach", attach_segment},
    {"signal", send_signal},
    {"signal-group", signal_group},
    {"sigio", aim_sigio},
    {"prlimit", lower_limit},
    {"cmdline", read_command_line},
    {"inherit", hold_descriptor},
    {"call", make_call},
    {"fork", start_process},
    {"fork-untraced", start_untraced_process},
    {"ignore-children", ignore_children},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof attempts / sizeof attempts[0]; i++)
        if (strcmp(argv[1], attempts[i].verb) == 0)
            return attempts[i].attempt(argv[2]) ? 0 : 1;
    return 2;
}
