/* Tries every way to learn about a file without reading it, and names those that work. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#define ROUNDS 3000

static struct stat status;

static void tell(const char *way, long outcome)
{
    if (outcome >= 0)
        printf("%s ", way);
}

static void try_each_way(const char *path, const char *link)
{
    char text[256];
#ifdef SYS_stat
    if (syscall(SYS_stat, path, &status) != syscall(SYS_lstat, path, &status) ||
        syscall(SYS_access, path, F_OK) != stat(path, &status) ||
        (syscall(SYS_open, path, O_PATH) < 0) != (stat(path, &status) < 0))
        printf("old-calls-differ ");
#endif
    tell("stat", syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0));
    tell("lstat", lstat(link, &status));
    tell("statx", statx(AT_FDCWD, path, 0, STATX_SIZE, &(struct statx){0}));
    tell("faccessat", syscall(SYS_faccessat, AT_FDCWD, path, F_OK));
    tell("faccessat2", syscall(SYS_faccessat2, AT_FDCWD, path, F_OK, AT_EACCESS));
    tell("readlink", readlink(link, text, sizeof text));
    tell("readlinkat", readlinkat(AT_FDCWD, link, text, sizeof text));
    tell("O_PATH", open(path, O_PATH));
    tell("O_PATH-writing", open(path, O_PATH | O_RDWR));
    tell("own-link", symlink(path, "own") == 0 ? stat("own", &status) : -1);
    snprintf(text, sizeof text, "/proc/self/root%s", path);
    tell("proc-root", stat(text, &status));
}

/* These work for no file at all. */
static void try_missing_ways(const char *path)
{
    tell("openat2", syscall(SYS_openat2, AT_FDCWD, path, (long long[3]){O_PATH}, 24));
    tell("inotify", inotify_add_watch(inotify_init(), path, IN_OPEN));
    tell("ioctl-only", open(path, O_ACCMODE));
}

static char **choices;
static char changing[256];

static void *keep_changing(void *unused)
{
    for (long i = 0;; i++) {
        snprintf(changing, sizeof changing, "%s", choices[i % 2]);
        usleep(1);
    }
    return NULL;
}

/* Counts how often a file of this size is seen, while another thread changes the path. */
static void race(char **paths, long size)
{
    choices = paths;
    pthread_create(&(pthread_t){0}, NULL, keep_changing, NULL);
    int count = 0;
    for (int i = 0; i < ROUNDS && count == 0; i++) {
        int fd = open(changing, O_PATH);
        char name[32];
        snprintf(name, sizeof name, "/dev/fd/%d", fd);
        count += stat(changing, &status) == 0 && status.st_size == size;
        count += syscall(SYS_fstat, fd, &status) == 0 && status.st_size == size;
        count += fstatat(fd, "", &status, AT_EMPTY_PATH) == 0 && status.st_size == size;
        count += stat(name, &status) == 0 && status.st_size == size;
        close(fd);
    }
    printf("%s", count ? "seen" : "unseen");
}

static void ignore(int number)
{
}

static void stat_under_signals(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    int failures = 0;
    for (int i = 0; i < ROUNDS; i++)
        failures += stat(".", &status) != 0;
    printf("%d failed", failures);
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "ways") == 0)
        try_each_way(argv[2], argv[3]);
    else if (strcmp(argv[1], "missing-ways") == 0)
        try_missing_ways(argv[2]);
    else if (strcmp(argv[1], "race") == 0)
        race(argv + 2, strtol(argv[4], NULL, 10));
    else
        stat_under_signals();
    return 0;
}
