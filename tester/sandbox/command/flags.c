#include "tester/sandbox/command/flags.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "tester/sandbox/failure.h"

typedef enum { KIND_NUMBER, KIND_TEXT, KIND_LIST, KIND_HELP, KIND_VERSION } FlagKind;

typedef struct {
    const char *name;
    size_t offset;
    FlagKind kind;
    const char *value; /* NULL if it takes none. */
    const char *help;
} FlagSpec;

#define FIELD(name) #name, offsetof(Flags, name)

static const FlagSpec table[] = {
    {FIELD(exe_path), KIND_TEXT, "FILE", "The program to run"},
    {FIELD(args), KIND_LIST, "TEXT", "One argument for it; may be repeated"},
    {FIELD(env), KIND_LIST, "NAME=VALUE", "One variable for it; may be repeated"},
    {FIELD(input_path), KIND_TEXT, "FILE", "Its standard input"},
    {FIELD(output_path), KIND_TEXT, "FILE", "Its standard output"},
    {FIELD(error_path), KIND_TEXT, "FILE", "Its standard error"},
    {FIELD(read_path), KIND_LIST, "PATH", "More that it may read; may be repeated"},
    {FIELD(work_path), KIND_TEXT, "FOLDER", "Copied to its work folder, and back"},
    {FIELD(max_cpu_time), KIND_NUMBER, "MS", "Limit on user and system time"},
    {FIELD(max_real_time), KIND_NUMBER, "MS", "Limit on wall time"},
    {FIELD(max_memory), KIND_NUMBER, "BYTES", "Limit on resident memory"},
    {FIELD(max_stack), KIND_NUMBER, "BYTES", "Limit on the stack (16 MiB)"},
    {FIELD(max_output_size), KIND_NUMBER, "BYTES", "Limit on each file written"},
    {FIELD(max_process_number), KIND_NUMBER, "N", "Limit on threads and processes"},
    {FIELD(memory_limit_check_only), KIND_NUMBER, "N", "Has no effect"},
    {FIELD(seccomp_rule_name), KIND_TEXT, "NAME", "c_cpp, c_cpp_file_io, general, golang, node"},
    {FIELD(uid), KIND_NUMBER, "N", "Its user, if you are root (65534)"},
    {FIELD(gid), KIND_NUMBER, "N", "Its group, if you are root (65534)"},
    {FIELD(log_path), KIND_TEXT, "FILE", "Where the cause of a failure is added"},
    {"help", 0, KIND_HELP, NULL, "Show this"},
    {"version", 0, KIND_VERSION, NULL, "Show the version"},
};

static void print_help(void)
{
    puts("Usage: agon-sandbox --exe_path=FILE [FLAG...]\n"
         "Runs a program in Agon's sandbox and prints how it ended, as JSON.\n");
    for (const FlagSpec *flag = table; flag < table + COUNT_OF(table); flag++) {
        char usage[64];
        snprintf(usage, sizeof usage, flag->value ? "%s=%s" : "%s", flag->name, flag->value);
        printf("  --%-27s %s\n", usage, flag->help);
    }
}

static FlagsOutcome set_number(int64_t *number, const FlagSpec *flag, const char *text)
{
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (errno == 0 && end != text && !*end)
        return FLAGS_RUN;
    warnx("--%s is \"%s\"; write a whole number", flag->name, text);
    return FLAGS_WRONG;
}

static FlagsOutcome add_item(FlagList *list, const FlagSpec *flag, const char *text)
{
    if (list->count == FLAG_MAX_REPEATS) {
        warnx("--%s may be given at most %d times", flag->name, FLAG_MAX_REPEATS);
        return FLAGS_WRONG;
    }
    list->items[list->count++] = text;
    return FLAGS_RUN;
}

static FlagsOutcome apply(Flags *flags, const FlagSpec *flag, const char *text)
{
    void *field = (char *)flags + flag->offset;
    switch (flag->kind) {
    case KIND_NUMBER:
        return set_number(field, flag, text);
    case KIND_TEXT:
        *(const char **)field = text;
        return FLAGS_RUN;
    case KIND_LIST:
        return add_item(field, flag, text);
    case KIND_HELP:
        print_help();
        break;
    case KIND_VERSION:
        puts("agon-sandbox " AGON_VERSION);
        break;
    }
    return FLAGS_ANSWERED;
}

/* getopt_long takes any unambiguous start of a name, which Judger's bindings rely on. */
static FlagsOutcome apply_all(Flags *flags, int argc, char **argv)
{
    enum { FIRST_CODE = 256 };
    struct option options[COUNT_OF(table) + 1] = {0};
    for (int i = 0; i < (int)COUNT_OF(table); i++)
        options[i] = (struct option){table[i].name, table[i].value != NULL, NULL, FIRST_CODE + i};

    FlagsOutcome outcome = FLAGS_RUN;
    for (int code;
         outcome == FLAGS_RUN && (code = getopt_long(argc, argv, "", options, NULL)) >= 0;)
        outcome = code < FIRST_CODE ? FLAGS_WRONG : apply(flags, &table[code - FIRST_CODE], optarg);
    return outcome;
}

FlagsOutcome flags_parse(Flags *flags, int argc, char **argv)
{
    *flags = (Flags){.max_cpu_time = FLAG_UNLIMITED,
                     .max_real_time = FLAG_UNLIMITED,
                     .max_memory = FLAG_UNLIMITED,
                     .max_stack = 16 << 20,
                     .max_output_size = FLAG_UNLIMITED,
                     .max_process_number = FLAG_UNLIMITED};
    FlagsOutcome outcome = apply_all(flags, argc, argv);
    if (outcome == FLAGS_RUN && optind < argc) {
        warnx("\"%s\" is not a flag; pass each argument as --args=TEXT", argv[optind]);
        outcome = FLAGS_WRONG;
    } else if (outcome == FLAGS_RUN && !flags->exe_path) {
        warnx("name the program with --exe_path=FILE");
        outcome = FLAGS_WRONG;
    }
    if (outcome == FLAGS_WRONG)
        warnx("see --help");
    return outcome;
}
