/* problem.yaml, which plain folders and every version of the ICPC format share. */
#pragma once

#include "shared/base/keys.h"
#include "shared/base/units.h"
#include "shared/package/reader.h"

/* The rest of a key's row, wherever an organiser may write a limit. */
#define TIME_LIMIT_RANGE .unit = MS_PER_S, .least = 1, .most = 10 * MS_PER_MIN
#define MEMORY_LIMIT_RANGE .unit = MIB, .least = MIB, .most = 64 * GIB
#define OUTPUT_LIMIT_RANGE .unit = MIB, .least = KIB, .most = 4 * GIB
#define SOURCE_LIMIT_RANGE .unit = KIB, .least = 1, .most = MOST_SOURCE_BYTES

typedef enum { VALIDATION_UNSTATED, VALIDATION_DEFAULT, VALIDATION_CUSTOM } Validation;

typedef struct {
    Document *document; /* NULL if the file is absent or unreadable. */
    bool is_legacy;
    char *name; /* Or NULL. */
    Limits limits;
    Validation validation;
    const Value *validator_flags; /* Or NULL. */
} ProblemYaml;

/* Never NULL. */
ProblemYaml *problem_yaml_read(const Reader *reader);
void problem_yaml_free(ProblemYaml *yaml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProblemYaml, problem_yaml_free)

/* Gives the problem its limits, name, statement and validators. Returns the arguments for checking
 * every test. A time limit that is still missing is taken from .timelimit. Caller frees. */
GStrv problem_yaml_apply(const ProblemYaml *yaml, Reader *reader);

/* Reads one name, or the English among those for several languages, into a char *. */
KeyReader problem_yaml_read_name;
