/* Command lines. A command is one row; parsing, --help, completion and failures are handled
 * here, and its man page comes from the same row. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define ANY_NUMBER UINT32_MAX

typedef struct {
    const char *name;
    const char *value; /* What follows it, for the help text; NULL for a flag. */
    const char *help;
} Option;

typedef struct {
    const char *name; /* The command's. */
    char **argv;      /* The whole command line. */
    GStrv arguments;
    GArray *options; /* In the order given. */
    /* With --json, an object for the command to fill. It is printed when the command returns, with
     * `error` added if it failed. Else NULL. */
    json_t *json;
    int exit_status; /* For an answer of "no" that is no error, such as a rejected solution. */
} Invocation;

typedef struct {
    const char *name;    /* One word, two ("jury start"), or none for the bare program. */
    const char *usage;   /* The arguments, as in "PROBLEM FILE…". */
    const char *summary; /* One line, for the list of commands. */
    const char *about;   /* For its own --help; NULL repeats the summary. */
    const char *example;
    const Option *options; /* Ended by a NULL name, or NULL. */
    uint32_t least_arguments;
    uint32_t most_arguments;
    bool has_json;
    bool (*run)(Invocation *invocation, GError **error);
    const char *program; /* Instead of `run`: the sibling program that owns the command. */
} Command;

/* The whole of a main function. The list ends with NULL. */
int command_main(const Command *const *commands, int argc, char **argv);

/* The command whose name takes the most of these words, or NULL. */
const Command *command_find(const Command *const *commands, char *const *words);
char *command_full_name(const Command *command);    /* As in "agon jury start". Caller frees. */
GPtrArray *command_options(const Command *command); /* Option, on loan, with --json if it has it. */

/* Becomes the sibling program, with the same command line. Returns only if that fails. */
bool invocation_hand_over(const Invocation *invocation, const char *program, GError **error);

/* The last value given, or NULL. */
const char *invocation_option(const Invocation *invocation, const char *name);
GPtrArray *invocation_values(const Invocation *invocation, const char *name); /* All, on loan. */
bool invocation_has(const Invocation *invocation, const char *name);

/* Leaves *out as it is when the option is absent. */
bool invocation_count(const Invocation *invocation, const char *name, uint32_t least, uint32_t most,
                      uint32_t *out, GError **error);
