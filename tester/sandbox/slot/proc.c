#include "tester/sandbox/slot/proc.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"

Path path_format(const char *format, ...)
{
    Path path;
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.*): it overlooks va_start in all but its first file.
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

bool path_climbs(const char *path)
{
    return strstr(path_format("/%s/", path).text, "/../");
}

Path path_of_fd(int fd)
{
    return path_format("/proc/self/fd/%d", fd);
}

Path path_of_link(int folder, const char *name)
{
    Path path;
    ssize_t length = readlinkat(folder, name, path.text, sizeof path.text - 1);
    path.text[length > 0 ? length : 0] = '\0';
    return path;
}

Path path_behind_fd(int fd)
{
    return path_of_link(AT_FDCWD, path_of_fd(fd).text);
}

int64_t proc_own_cpu_us(void)
{
    return clock() * (1000000 / CLOCKS_PER_SEC);
}

int proc_open(pid_t pid, const char *name, int flags)
{
    Path path = pid == PROC_SELF ? path_format("/proc/self/%s", name)
                                 : path_format("/proc/%d/%s", pid, name);
    return open(path.text, flags | O_CLOEXEC);
}

bool proc_write(pid_t pid, const char *name, const char *text)
{
    AUTO_CLOSE int fd = proc_open(pid, name, O_WRONLY);
    return fd >= 0 && write(fd, text, strlen(text)) >= 0;
}

bool proc_read(pid_t pid, const char *name, char *text, size_t size)
{
    AUTO_CLOSE int fd = proc_open(pid, name, O_RDONLY);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

int64_t proc_value(const char *text, const char *key)
{
    const char *line = strstr(text, key);
    return line ? strtoll(line + strlen(key), NULL, 10) : 0;
}

/* START-END MODE OFFSET DEVICE INODE NAME */
static ProcMapping parse_mapping(char *line)
{
    ProcMapping mapping = {.start = strtoull(line, &line, 16)};
    mapping.end = strtoull(line + 1, &line, 16);
    for (int skipped = 0; skipped < 3; skipped++)
        line = strchrnul(line + 1, ' ');
    mapping.inode = strtoull(line, &line, 10);
    *strchrnul(line, '\n') = '\0';
    mapping.name = line + strspn(line, " ");
    return mapping;
}

void proc_each_mapping(pid_t task, bool (*visit)(const ProcMapping *mapping, void *context),
                       void *context)
{
    FILE *list = fopen(path_format("/proc/%d/maps", task).text, "re");
    if (!list)
        return;
    char *line = NULL;
    size_t size = 0;
    for (bool goes_on = true; goes_on && getline(&line, &size, list) > 0;) {
        ProcMapping mapping = parse_mapping(line);
        goes_on = visit(&mapping, context);
    }
    free(line);
    fclose(list);
}
