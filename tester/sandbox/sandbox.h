/* Runs untrusted programs, one at a time, in a long-lived slot.
 *
 * A slot is an agon-sandbox process; this header is the other end of its socket. A job sees the
 * toolchain and three folders. Their absolute paths depend on the layers, so name them relatively:
 *
 *     .            the work folder: empty but for `seed_files`, and the only place to write
 *     ../program   the job's `program_dir`, read-only
 *     ../input     the job's `input_files`, read-only
 *
 * One thread at a time may use a slot; different slots are independent. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SANDBOX_PROGRAM_DIR "../program"
#define SANDBOX_INPUT_DIR "../input"
#define SANDBOX_LIMIT_MAX (INT64_C(1) << 48) /* For a 64-bit limit, as good as none. */

/* Why the sandbox itself failed. That is never the fault of the program inside. */
typedef struct {
    char message[512];
} SandboxError;

/* With the system call filter, which is always on, either layer is enough. */
typedef enum {
    SANDBOX_LAYER_NAMESPACES = 1 << 0,
    SANDBOX_LAYER_LANDLOCK = 1 << 1,
    SANDBOX_LAYERS_ALL = SANDBOX_LAYER_NAMESPACES | SANDBOX_LAYER_LANDLOCK,
} SandboxLayers;

typedef struct {
    const char *helper_path; /* The agon-sandbox program. */
    /* Both lists end with NULL, or are NULL. Paths that do not exist are passed over. */
    const char *const *toolchain_paths; /* Readable, beside /usr and the system's libraries. */
    const char *const *hidden_paths;    /* Never readable, even under a toolchain path. */
    SandboxLayers layers;               /* Those to use where the machine allows them. */
    int cpu;                            /* The processor to stay on, or -1 for any. */
    uint32_t uid, gid;                  /* Whom jobs run as if the caller is root. 0 is 65534. */
} SandboxConfig;

typedef enum {
    SANDBOX_PROFILE_SOLUTION, /* Threads, but no further process. */
    SANDBOX_PROFILE_PARALLEL, /* A solution that may start processes. */
    SANDBOX_PROFILE_TOOL,     /* A compiler, checker, generator or converter. */
} SandboxProfile;

typedef struct {
    int64_t cpu_ms; /* User and system time of all threads and processes. */
    int64_t wall_ms;
    int64_t memory_kib;   /* Resident. */
    int64_t stack_kib;    /* 0: as much as memory_kib. */
    int64_t output_bytes; /* Of any one file, the standard streams too. */
    int64_t folder_bytes; /* Of all that is written in the work folder. */
    int32_t files;        /* In the work folder. */
    int32_t tasks;        /* Threads and processes at one time. */
} SandboxLimits;

/* What output_bytes applies to. */
typedef enum {
    SANDBOX_OUTPUT_EACH,       /* Each file and stream by itself. */
    SANDBOX_OUTPUT_CUT_ERRORS, /* Likewise, but a longer standard error only loses its middle. */
    SANDBOX_OUTPUT_TOGETHER,   /* The sum of both streams and all files. */
} SandboxOutputRule;

typedef struct {
    const char *name; /* Inside the sandbox; it may have folders before it. */
    const char *path; /* On this machine. */
} SandboxFile;

typedef struct {
    SandboxProfile profile;
    SandboxOutputRule output_rule;
    SandboxLimits limits;
    const char *const *argv; /* An argv[0] without a slash is looked for on the job's PATH. */
    const char *const *envp; /* NULL, or additions to the fixed PATH, HOME, TMPDIR and LANG. */

    const char *program_dir;        /* NULL, or a folder whose contents never change. */
    const SandboxFile *input_files; /* Ended by a NULL name, or NULL. They are not copied. */
    const SandboxFile *seed_files;  /* Likewise, but copied into the work folder. */
    /* NULL, or a folder that receives the work folder's folders and regular files afterwards. */
    const char *collect_dir;

    const char *stdin_path; /* A file that the job cannot alter. NULL: use stdin_fd. */
    int stdin_fd;           /* Descriptors stay the caller's. -1 is /dev/null. */
    int stdout_fd;
    int stderr_fd;
    bool may_close_stdout; /* The slot keeps no copy, so a reader sees when the job closes it. */

    /* Jobs that wait for each other are held up by each other's delays. Give them one delay_fd: any
     * regular file, of which only the position is used. */
    bool shares_delay;
    int delay_fd;
    /* Up to this much of the time that other programs take does not count against wall_ms. */
    int64_t max_delay_ms;
} SandboxJob;

/* How a job ended. A limit that was passed comes before the exit status. */
typedef enum {
    SANDBOX_EXITED,
    SANDBOX_SIGNALED,
    SANDBOX_CPU_LIMIT,
    SANDBOX_WALL_LIMIT,
    SANDBOX_MEMORY_LIMIT,
    SANDBOX_STACK_LIMIT, /* Only if stack_kib is below memory_kib. */
    SANDBOX_OUTPUT_LIMIT,
    SANDBOX_FOLDER_LIMIT, /* folder_bytes or files. */
    SANDBOX_TASK_LIMIT,
    SANDBOX_VIOLATION,
    SANDBOX_STOPPED, /* By sandbox_stop. */
    SANDBOX_DELAYED, /* Its wall time ran out only because others took more than max_delay_ms. */
} SandboxEnding;

typedef struct {
    SandboxEnding ending;
    int exit_code; /* With SANDBOX_EXITED. */
    int signal;    /* With SANDBOX_SIGNALED. */
    int64_t cpu_us;
    int64_t wall_us;
    int64_t delay_us;   /* The part of wall_us that it waited for others, if max_delay_ms is set. */
    int64_t memory_kib; /* The peak. */
    char forbidden_call[32]; /* With SANDBOX_VIOLATION. */
} SandboxResult;

typedef struct SandboxSlot SandboxSlot;

/* NULL, with the cause and the cure, when this machine allows none of the layers. The slot ends,
 * with all that runs in it, when it is closed or the caller's process ends. */
SandboxSlot *sandbox_open(const SandboxConfig *config, SandboxError *error);
void sandbox_close(SandboxSlot *slot);
SandboxLayers sandbox_layers(const SandboxSlot *slot);

/* Whether jobs can learn the sizes of files that they may not read. That is so only with Landlock
 * alone, on a machine that keeps the slot out of its jobs' memory. */
bool sandbox_shows_sizes(const SandboxSlot *slot);

/* Starts a job and waits for it. False if the slot broke or the program could not be started; after
 * any failure, close the slot. */
bool sandbox_run(SandboxSlot *slot, const SandboxJob *job, SandboxResult *result,
                 SandboxError *error);

/* The two halves of sandbox_run, for jobs in two slots that talk to each other. The slot holds the
 * job's descriptors until it has sent the result, so no peer sees their end before then. */
bool sandbox_start(SandboxSlot *slot, const SandboxJob *job, SandboxError *error);
bool sandbox_wait(SandboxSlot *slot, SandboxResult *result, SandboxError *error);
int sandbox_fd(const SandboxSlot *slot); /* Readable once sandbox_wait would not block. */
void sandbox_stop(SandboxSlot *slot);    /* Ends the job early, if it still runs. Wait as usual. */

/* Whoever waits on sandbox_fd calls this about once a second. It ends a slot that has been stopped,
 * or that has made no progress for five seconds; sandbox_wait then fails at once. */
void sandbox_rouse(SandboxSlot *slot);
