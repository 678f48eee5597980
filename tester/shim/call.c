/* The real program sees none of the runner's files. It gets a copy of each one that an argument
 * names, and the runner gets back those of them that were absent or empty: its outputs. */
#include "tester/shim/record.h"
#include "tester/shim/shim.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_path(const char *argument)
{
    const char *slash = strrchr(argument, '/');
    ShimPath folder;
    snprintf(folder.text, sizeof folder.text, "%.*s/", slash ? (int)(slash - argument) : 0,
             argument);
    return slash && slash[1] && access(folder.text, X_OK) == 0;
}

/* A path becomes a plain name with the same ending. */
static bool write_argument(int call, int number, const char *argument)
{
    ShimPath name;
    if (is_path(argument))
        snprintf(name.text, sizeof name.text, "%d-%s", number + 1, strrchr(argument, '/') + 1);
    if (!record_write_text(call, RECORD_ARGUMENT, number, is_path(argument) ? name.text : argument))
        return false;
    struct stat status;
    if (stat(argument, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    int file = open(argument, O_RDONLY);
    return record_write_file(call, RECORD_FILE, number, file) && close(file) == 0;
}

/* Through a file, since a record starts with its size and a pipe has none. */
static bool write_input(int call, const char *folder)
{
    ShimPath path = shim_path(folder, "input", getpid());
    int input = open(path.text, O_RDWR | O_CREAT, 0600);
    return unlink(path.text) == 0 && record_copy_bytes(STDIN_FILENO, input, -1) &&
           record_write_file(call, RECORD_STREAM, STDIN_FILENO, input) && close(input) == 0;
}

static bool write_call(const char *folder, char *const *arguments)
{
    int call = open(shim_path(folder, "call", getpid()).text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    bool is_fine = write_input(call, folder);
    for (int i = 0; is_fine && arguments[i]; i++)
        is_fine = write_argument(call, i, arguments[i]);
    for (int i = 0; is_fine && environ[i]; i++)
        is_fine = record_write_text(call, RECORD_VARIABLE, i, environ[i]);
    return is_fine && record_write_text(call, RECORD_END, 0, "") && close(call) == 0;
}

static bool ring_and_wait(const char *folder)
{
    ShimRecord address;
    sigset_t ring;
    sigemptyset(&ring);
    sigaddset(&ring, SHIM_RING);
    int signal = 0;
    return record_read(open(shim_path(folder, "host", 0).text, O_RDONLY), &address) &&
           sigprocmask(SIG_BLOCK, &ring, NULL) == 0 && kill(address.number, SHIM_RING) == 0 &&
           sigwait(&ring, &signal) == 0;
}

/* An output that has no place in the runner's folder is dropped. */
static int open_output(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    return fd >= 0 ? fd : open("/dev/null", O_WRONLY);
}

/* Gives the RECORD_END's number. */
static int read_outcome(const char *folder, char *const *arguments)
{
    ShimPath path = shim_path(folder, "outcome", getpid());
    int outcome = open(path.text, O_RDONLY);
    unlink(path.text);
    for (ShimRecord record; record_read(outcome, &record);) {
        if (record.kind == RECORD_END)
            return record.number;
        int to = record.kind == RECORD_FILE ? open_output(arguments[record.number]) : record.number;
        if (!record_copy_bytes(outcome, to, record.size_bytes))
            break;
    }
    shim_fail("delivering the program's output");
}

int shim_call(int argc, char **argv)
{
    const char *folder = dirname(strdup((const char *)getauxval(AT_EXECFN)));
    if (!write_call(folder, argv + 1) || !ring_and_wait(folder))
        shim_fail("calling the program");
    int status = read_outcome(folder, argv + 1);
    if (status >= 0)
        return status;
    signal(-status, SIG_DFL);
    raise(-status);
    return 128 - status;
}
