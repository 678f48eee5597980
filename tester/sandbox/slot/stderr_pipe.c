/* A file cannot be longer than the job's output limit, so the job gets a pipe. The slot shares the
 * job's processor, and to wake it for every line would cost the job time. So the pipe is made large
 * and is read at each sample; only in a flood does the slot wait on it. */
#include "tester/sandbox/slot/stderr_pipe.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "tester/sandbox/failure.h"

#define TAIL_BYTES 65536
#define PIPE_BYTES (1 << 20) /* The most that an ordinary user may ask for. */

/* The last bytes that were read, each at its position modulo the size. */
static char tail[TAIL_BYTES];

bool stderr_pipe_open(StderrPipe *errors, const SandboxJob *job)
{
    if (job->output_rule != SANDBOX_OUTPUT_CUT_ERRORS || job->stderr_fd < 0)
        return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *errors = (StderrPipe){.read_fd = ends[0],
                           .write_fd = ends[1],
                           .file_fd = job->stderr_fd,
                           .head_bytes = job->limits.output_bytes};
    return fcntl(errors->read_fd, F_SETFL, O_NONBLOCK) == 0;
}

void stderr_pipe_close(StderrPipe *errors)
{
    sandbox_close_fd(&errors->read_fd);
    sandbox_close_fd(&errors->write_fd);
}

/* Text that cannot be kept is no reason to fail the job. */
static void keep(const StderrPipe *errors, const char *bytes, int64_t count)
{
    for (ssize_t done; count > 0 && (done = write(errors->file_fd, bytes, count)) > 0;) {
        bytes += done;
        count -= done;
    }
}

void stderr_pipe_drain(StderrPipe *errors)
{
    /* A job on another processor could keep the pipe from ever being empty. */
    int64_t end_bytes = errors->total_bytes + PIPE_BYTES;
    while (errors->read_fd >= 0 && errors->total_bytes < end_bytes) {
        int64_t offset = errors->total_bytes % TAIL_BYTES;
        ssize_t count = read(errors->read_fd, tail + offset, TAIL_BYTES - offset);
        if (count <= 0)
            return;
        keep(errors, tail + offset, MIN(count, errors->head_bytes - errors->total_bytes));
        errors->total_bytes += count;
    }
}

void stderr_pipe_sample(StderrPipe *errors)
{
    stderr_pipe_drain(errors);
    if (errors->total_bytes > 0 && errors->capacity_bytes == 0) {
        errors->capacity_bytes = fcntl(errors->read_fd, F_SETPIPE_SZ, PIPE_BYTES);
        if (errors->capacity_bytes < 0)
            errors->capacity_bytes = fcntl(errors->read_fd, F_GETPIPE_SZ);
    }
    errors->is_flooded = errors->total_bytes - errors->sampled_bytes > errors->capacity_bytes / 4;
    errors->sampled_bytes = errors->total_bytes;
}

void stderr_pipe_finish(StderrPipe *errors)
{
    stderr_pipe_drain(errors);
    int64_t start_bytes = MAX(errors->head_bytes, errors->total_bytes - TAIL_BYTES);
    if (start_bytes > errors->head_bytes)
        dprintf(errors->file_fd, "\n[%" PRId64 " bytes left out]\n",
                start_bytes - errors->head_bytes);
    int64_t offset = start_bytes % TAIL_BYTES;
    int64_t count = errors->total_bytes - start_bytes;
    keep(errors, tail + offset, MIN(count, TAIL_BYTES - offset));
    keep(errors, tail, count - (TAIL_BYTES - offset));
}
