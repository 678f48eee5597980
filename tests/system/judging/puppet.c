/* Does what a line of its input says, word by word.
 *
 * As a solution it reads that line from standard input. As an ICPC interactor it has arguments: it
 * sends the solution what its test has before a bar, and acts on what comes after. */
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long number;
static int is_interactor;

static void *burn(void *unused)
{
    struct timespec now = {0};
    while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < number)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return NULL;
}

static void burn_twice(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, burn, NULL);
    burn(NULL);
    pthread_join(thread, NULL);
}

static int toss(void)
{
    char byte = 0;
    getrandom(&byte, 1, 0);
    return byte & 1;
}

static void touch(void)
{
    volatile char *memory = malloc((number << 20) + 1);
    for (long i = 0; i < number << 20; i += 4096)
        memory[i] = 1;
}

static void flood(int fd)
{
    static char bytes[65536];
    memset(bytes, 'x', sizeof bytes);
    while (write(fd, bytes, sizeof bytes) > 0)
        continue;
    exit(1);
}

static void chatter(void)
{
    static char line[1024];
    memset(line, 'x', sizeof line);
    fputs("first words\n", stderr);
    for (long i = 0; i < number; i++)
        fwrite(line, 1, sizeof line, stderr);
}

/* Threads that wait for each other's turn on the processor. */
static void burn_in_many(void)
{
    for (int i = 0; i < 40; i++)
        pthread_create(&(pthread_t){0}, NULL, burn, NULL);
}

static void make_files(void)
{
    for (long i = 0; i < number; i++) {
        char name[32];
        sprintf(name, "%ld", i);
        close(creat(name, 0600));
    }
}

/* The children stay, so that their memory and number add up. */
static void make_processes(void)
{
    for (long i = 0; i < number; i++)
        while (fork() == 0)
            pause();
}

static void hear(void)
{
    char line[256];
    if (!fgets(line, sizeof line, stdin) && is_interactor)
        exit(43);
}

static void drain(void)
{
    static char bytes[65536];
    while (read(0, bytes, sizeof bytes) > 0)
        continue;
}

#define ON(name, action)         \
    if (strcmp(word, name) == 0) \
    action

static void act(const char *word)
{
    ON("say", puts("ok"));
    ON("hear", hear());
    ON("drain", drain());
    ON("close", close(STDOUT_FILENO));
    ON("flood", flood((int)number));
    ON("chatter", chatter());
    ON("exit", exit((int)number));
    ON("abort", assert(word == NULL));
    ON("nap", usleep((useconds_t)number * 1000));
    ON("sleep", pause());
    ON("spin", for (;;));
    ON("burn", burn(NULL));
    ON("burn-twice", burn_twice());
    ON("burn-in-many", burn_in_many());
    ON("maybe-burn", if (toss()) burn(NULL));
    ON("touch", touch());
    ON("fork", fork());
    ON("files", make_files());
    ON("processes", make_processes());
    ON("ignore-sigpipe", signal(SIGPIPE, SIG_IGN));
    ON("write-file", fputs("ok", fopen("output.txt", "w")));
    ON("link-file", symlink("input.txt", "output.txt"));
    ON("link-out", symlink("/dev/zero", "output.txt"));
    ON("fifo", mkfifo("output.txt", 0600));
    ON("folder", mkdir("output.txt", 0700));
}

int main(int argc, char **argv)
{
    char line[256] = "";
    is_interactor = argc > 1;
    FILE *file = fopen(is_interactor ? argv[1] : "input.txt", "r");
    fgets(line, sizeof line, file ? file : stdin);
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (is_interactor)
        puts(strtok(line, "|"));
    /* A word may have a number after a colon. */
    for (char *word = strtok(is_interactor ? NULL : line, " \n"); word;
         word = strtok(NULL, " \n")) {
        char *colon = word + strcspn(word, ":");
        number = *colon ? strtol(colon + 1, NULL, 10) : 0;
        *colon = '\0';
        act(word);
    }
    return 0;
}
