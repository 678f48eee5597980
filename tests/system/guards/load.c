/* load VERB AMOUNT...: uses up resources, one pair of words after the other. Every load is bounded,
 * and the program ends by itself within a minute whatever the sandbox does. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define LIFETIME_S 60

static _Thread_local char **words; /* Those not yet done. */
static char block[1 << 16];

static void *do_the_rest(void *rest);

static void spin_ms(long ms)
{
    struct timespec used = {0};
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < ms)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
}

static void sleep_ms(long ms)
{
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

static char *map(long bytes, int sharing)
{
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        exit(EXIT_FAILURE);
    return memory;
}

static void reserve_mib(long mib)
{
    map(mib * MIB, MAP_PRIVATE);
}

static void touch_mib(long mib)
{
    memset(map(mib * MIB, MAP_PRIVATE), 1, mib * MIB);
}

/* The pages stay, but are no longer resident in this process. */
static void hide_mib(long mib)
{
    for (long i = 0; i < mib; i++)
        madvise(memset(map(MIB, MAP_SHARED), 1, MIB), MIB, MADV_DONTNEED);
}

static void recurse_kib(long kib)
{
    volatile char frame[1024] = {1};
    if (kib > 0)
        recurse_kib(kib - frame[0]);
    frame[1] = 1;
}

/* One large frame, of which a single byte is touched. */
static void leap_mib(long mib)
{
    volatile char frame[32 * MIB];
    frame[sizeof frame - mib * MIB] = 1;
}

static void write_at(long address)
{
    *(volatile char *)address = 1; // NOLINT(performance-no-int-to-ptr)
}

/* A wild pointer into the gap below the stack. */
static void write_below_stack_mib(long mib)
{
    write_at((long)&mib - mib * MIB);
}

static void read_input(long unused)
{
    while (read(STDIN_FILENO, block, sizeof block) > 0)
        continue;
}

static void fill(int fd, long bytes)
{
    for (ssize_t done = 1; bytes > 0 && done > 0; bytes -= done)
        done = write(fd, block, bytes < (long)sizeof block ? (size_t)bytes : sizeof block);
}

static void print_bytes(long bytes)
{
    fill(STDOUT_FILENO, bytes);
}

static void complain_bytes(long bytes)
{
    fill(STDERR_FILENO, bytes);
}

static void write_file(long bytes)
{
    char name[] = "fileXXXXXX";
    fill(mkstemp(name), bytes);
}

static int open_unlinked_file(long bytes)
{
    char name[] = "fileXXXXXX";
    int fd = mkstemp(name);
    unlink(name);
    fill(fd, bytes);
    return fd;
}

static void write_unlinked_file(long bytes)
{
    if (dup(open_unlinked_file(bytes)) < 0)
        exit(EXIT_FAILURE);
}

static void write_temporary_file(long bytes)
{
    int fd = open(".", O_TMPFILE | O_RDWR, 0600);
    fill(fd >= 0 ? fd : open_unlinked_file(0), bytes);
}

/* A mapping of one page keeps all of it. */
static void write_mapped_file(long bytes)
{
    int fd = open_unlinked_file(bytes);
    if (mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0) == MAP_FAILED)
        exit(EXIT_FAILURE);
    close(fd);
}

static void make_files(long count)
{
    for (long i = 0; i < count; i++) {
        char name[] = "fileXXXXXX";
        close(mkstemp(name));
    }
}

/* Their owner may not list them. */
static void nest_folders(long depth)
{
    while (depth-- > 0 && mkdir("deeper", 0300) == 0 && chdir("deeper") == 0)
        continue;
}

static void ignore_signal(long number)
{
    signal((int)number, SIG_IGN);
}

static void disown_children(long unused)
{
    sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, NULL);
}

/* That many children do the rest and are waited for, each after it has been stopped for a while. */
static void start_children_in_turn(long count)
{
    for (int status = 0; count > 0; count--) {
        pid_t pid = fork();
        if (pid == 0) {
            raise(SIGSTOP);
            do_the_rest(words);
            _exit(EXIT_SUCCESS);
        }
        if (waitpid(pid, &status, WUNTRACED) != pid || !WIFSTOPPED(status))
            exit(EXIT_FAILURE);
        sleep_ms(2);
        if (waitpid(pid, &status, WNOHANG) != 0 || kill(pid, SIGCONT) != 0)
            exit(EXIT_FAILURE);
        waitpid(pid, &status, 0);
    }
    exit(EXIT_SUCCESS);
}

static void raise_signal(long number)
{
    raise((int)number);
}

static void exit_with(long code)
{
    exit((int)code);
}

/* That many threads, alive at once, do the rest. */
static void start_threads(long count)
{
    pthread_t threads[256];
    long started = 0;
    while (started < count && started < 256 &&
           pthread_create(&threads[started], NULL, do_the_rest, words) == 0)
        started++;
    for (long i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    exit(started < count);
}

static void *do_nothing(void *unused)
{
    return NULL;
}

static void start_threads_in_turn(long count)
{
    for (pthread_t thread; count > 0; count--)
        if (pthread_create(&thread, NULL, do_nothing, NULL) != 0 || pthread_join(thread, NULL) != 0)
            exit(EXIT_FAILURE);
}

static void end_main_thread(long unused)
{
    pthread_t thread;
    pthread_create(&thread, NULL, do_the_rest, words);
    pthread_exit(NULL);
}

static void fork_children(long count)
{
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            alarm(LIFETIME_S);
            setsid();
            do_the_rest(words);
            _exit(EXIT_SUCCESS);
        }
    }
}

/* That many children do the rest. The parent stays until they have ended, but reaps none. */
static void start_children(long count)
{
    int ends[2];
    if (pipe(ends) != 0)
        exit(EXIT_FAILURE);
    fork_children(count);
    close(ends[1]);
    exit(read(ends[0], block, 1) != 0);
}

static void leave_children(long count)
{
    fork_children(count);
    exit(EXIT_SUCCESS);
}

static const struct {
    const char *verb;
    void (*load)(long amount);
} loads[] = {
    {"spin", spin_ms},
    {"sleep", sleep_ms},
    {"reserve", reserve_mib},
    {"touch", touch_mib},
    {"hide", hide_mib},
    {"recurse", recurse_kib},
    {"leap", leap_mib},
    {"poke", write_at},
    {"poke-below-stack", write_below_stack_mib},
    {"read", read_input},
    {"print", print_bytes},
    {"complain", complain_bytes},
    {"file", write_file},
    {"unlinked-file", write_unlinked_file},
    {"temporary-file", write_temporary_file},
    {"mapped-file", write_mapped_file},
    {"files", make_files},
    {"nest", nest_folders},
    {"ignore", ignore_signal},
    {"disown", disown_children},
    {"children-in-turn", start_children_in_turn},
    {"raise", raise_signal},
    {"exit", exit_with},
    {"threads", start_threads},
    {"threads-in-turn", start_threads_in_turn},
    {"end-main-thread", end_main_thread},
    {"children", start_children},
    {"strays", leave_children},
};

static void do_one(const char *verb, const char *amount)
{
    for (size_t i = 0; i < sizeof loads / sizeof loads[0]; i++) {
        if (strcmp(verb, loads[i].verb) == 0) {
            loads[i].load(strtol(amount, NULL, 10));
            return;
        }
    }
    exit(2);
}

static void *do_the_rest(void *rest)
{
    for (char **word = rest; word[0] && word[1]; word += 2) {
        words = word + 2;
        do_one(word[0], word[1]);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    alarm(LIFETIME_S);
    do_the_rest(argv + 1);
    return EXIT_SUCCESS;
}
