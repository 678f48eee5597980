/* problem.yaml, which plain folders and every version of the ICPC format share. */
#pragma once

#include "shared/base/keys.h"
#include "shared/base/units.h"
#include "shared/package/reader.h"

/* The rest of a key's row, wherever an organiser may write a limit. */
#define TIME_LIMIT_RANGE .unit = MS_PER_S, .least = 1, .most = 10 * MS_PER_MIN
#define MEMORY_LIMIT_RANGE .unit = MIB, .least = MIB, .most = 64 * GIB
#define OUTPUT_LIMIT_RANGE .unit = MIB, .least = KIB, .most = 4 * GIB
#define SOURCE_LIMIT_RANGE .unit = KIB, .least = 1, .most = MAX_SOURCE_BYTES
#define KEY_POINTS(S, member) KEY_FIELD(problem_yaml_read_points, S, member, Score)

typedef enum { VALIDATION_UNSTATED, VALIDATION_DEFAULT, VALIDATION_CUSTOM } Validation;

/* What `type` and `validation` say. */
typedef enum {
    TYPE_SCORING = 1 << 0,
    TYPE_INTERACTIVE = 1 << 1,
    TYPE_MULTI_PASS = 1 << 2,
    TYPE_OUTPUT_ONLY = 1 << 3,
    TYPE_CHECKER_SCORES = 1 << 4,
} Type;

typedef struct {
    const Value *program;
    const Value *target;
    const Value *files;
    const Value *cases;
    int64_t failed_case_ms;
} RunnerKeys;

/* What the oldest ICPC packages say under `grading`, for all folders of data/ at once. */
typedef struct {
    const Value *accept_score;
    const Value *reject_score;
    const Value *range;
    const Value *on_reject;
} GradingKeys;

/* What is absent is NULL or 0. */
typedef struct {
    Document *document;
    bool is_legacy;
    bool is_draft; /* Of a version between the legacy one and 2025-09. */
    bool is_plain;
    char *name;
    Limits limits;
    CheckerLimits checker_limits;
    unsigned types; /* Type */
    uint32_t passes;
    const Value *input_file;
    const Value *output_file;
    const Value *solution_file;
    const Value *languages;
    Validation validation;
    const Value *validator_flags;
    const Value *checker;
    const Value *interactor;
    unsigned protocol; /* Protocol; PROTOCOL_COUNT if it is absent. */
    Score checker_full_points;
    Score points;
    const Value *subtasks;
    RunnerKeys runner;
    GradingKeys grading;
} ProblemYaml;

/* Never NULL. */
ProblemYaml *problem_yaml_read(Reader *reader);
/* The same from a document, which it takes. That is NULL if the file is absent or has mistakes. */
ProblemYaml *problem_yaml_read_document(Reader *reader, Document *document);
void problem_yaml_free(ProblemYaml *yaml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProblemYaml, problem_yaml_free)

/* Gives the problem all but its tests, scoring and solutions. Returns the arguments for checking
 * every test. A time limit that is still missing is taken from .timelimit. Caller frees. */
GStrv problem_yaml_apply(const ProblemYaml *yaml, Reader *reader);

/* As score_parse, for a number in any of YAML's spellings. */
bool problem_yaml_parse_score(const char *text, Score *out);

/* Reads one name, or the English among those for several languages, into a char *. */
KeyReader problem_yaml_read_name;
/* Reads a number of 0 or more into a Score. */
KeyReader problem_yaml_read_points;
/* As key_read_words, but a comma within brackets parts nothing. */
KeyReader problem_yaml_read_patterns;
