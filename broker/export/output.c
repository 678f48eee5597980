#include "broker/export/output.h"

#include "shared/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

Output *output_open(const char *path, int mode, GError **error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, ERROR_INPUT, "%s is not a plain file; name one to write", path);
        return NULL;
    }
    g_autofree char *draft_path = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(draft_path, O_WRONLY | O_CLOEXEC, mode);
    if (fd < 0) {
        error_from_errno(error, ERROR_INPUT, path);
        return NULL;
    }
    Output *output = g_new(Output, 1);
    *output = (Output){g_strdup(path), g_steal_pointer(&draft_path), fdopen(fd, "w")};
    return output;
}

void output_free(Output *output)
{
    fclose(output->stream);
    if (output->draft_path)
        unlink(output->draft_path);
    g_free(output->draft_path);
    g_free(output->path);
    g_free(output);
}

bool output_commit(Output *output, Durability durability, GError **error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (durability == OUTPUT_DURABLE && fsync(fileno(output->stream)) != 0) ||
        rename(output->draft_path, output->path) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, output->path);
    g_clear_pointer(&output->draft_path, g_free);
    return true;
}
