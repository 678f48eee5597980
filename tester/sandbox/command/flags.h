/* The command line: Judger's flags, and two of our own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FLAG_UNLIMITED (-1)
#define FLAG_MAX_REPEATS 255

typedef struct {
    const char *items[FLAG_MAX_REPEATS + 1]; /* Ends with NULL. */
    size_t count;
} FlagList;

/* Named as the flags are. Times are in milliseconds and sizes in bytes; an absent text is NULL. */
typedef struct {
    int64_t max_cpu_time, max_real_time;
    int64_t max_memory, max_stack, max_output_size;
    int64_t max_process_number;
    int64_t memory_limit_check_only;
    int64_t uid, gid;
    const char *exe_path, *input_path, *output_path, *error_path, *log_path, *work_path;
    const char *seccomp_rule_name;
    FlagList args, env, read_path;
} Flags;

typedef enum {
    FLAGS_RUN,
    FLAGS_ANSWERED, /* Help or the version was printed. */
    FLAGS_WRONG,    /* The mistake was printed. */
} FlagsOutcome;

FlagsOutcome flags_parse(Flags *flags, int argc, char **argv);
