/* The one model of a problem. Every package format ends here, and all judging starts here. */
#pragma once

#include "shared/contest/verdict.h"
#include "shared/problem/asset.h"
#include "shared/problem/booklet.h"
#include "shared/problem/group.h"
#include "shared/problem/language.h"
#include "shared/problem/pending.h"

/* Source files that are built and run together. */
typedef struct {
    char *name;       /* For messages, as in "submissions/accepted/fast.cpp". */
    char *language;   /* An id; NULL until it is chosen, or when no language fits the files. */
    GPtrArray *files; /* Asset */
} Program;

Program *program_new(const char *name);
Program *program_copy(const Program *program);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

typedef struct {
    char *name; /* As in "secret/07". */
    Asset *input;
    Asset *answer;
    bool is_sample;
    bool needs_score;        /* A checker that accepts it must say what it earned. */
    GStrv checker_arguments; /* For the validators, or without any for comparison_parse. */
    GStrv arguments;         /* For the submission's command line. */
    GPtrArray *files;        /* Asset: copied into the submission's folder. */
} Test;

/* Its lists are empty. */
Test *test_new(const char *name, const char *input_path, const char *answer_path);
void test_free(Test *test);

/* Replaces its input or answer with the asset, which it takes. NULL changes nothing. */
void test_set_file(Asset **field, Asset *asset);

/* What a team calls the test's files in an output-only problem, but their endings. Caller frees. */
char *test_file_stem(const Test *test);

/* A solution by the jury, with the verdicts that its label allows; none if the label is unknown. */
typedef struct {
    Program *program;
    VerdictSet expected;
} Solution;

Solution *solution_new(Program *program, VerdictSet expected); /* Takes the program. */

typedef struct {
    int64_t time_ms; /* 0: the package gives none. */
    int64_t memory_kib;
    int64_t output_bytes;
    int64_t source_bytes;
    uint32_t processes; /* Up to 1: a submission may start threads, but no process. */
    uint32_t cores;     /* Up to 1: it stays on one. */
} Limits;

/* For one language, in place of the problem's limits and of the language's factor on time. */
typedef struct {
    char *language; /* Owned. */
    Limits limits;
} LanguageLimits;

/* For a checker, an interactor or a runner. */
typedef struct {
    int64_t time_ms;
    int64_t memory_kib;
    int64_t output_bytes;
} CheckerLimits;

/* The numbers of these enums travel in messages: add at the end. */
typedef enum {
    KIND_BATCH,       /* Reads a test, writes an output. */
    KIND_INTERACTIVE, /* Talks to the problem's interactor. */
    KIND_OUTPUT_ONLY, /* The submission is the outputs, one file for each test. */
    KIND_RUNNER,      /* The problem's runner runs and judges each test, called a case. */
    KIND_COUNT,
} Kind;

/* How validators and the interactor are called, and how they answer. */
typedef enum { PROTOCOL_ICPC, PROTOCOL_TESTLIB, PROTOCOL_BOCA, PROTOCOL_COUNT } Protocol;

#define CASES_FOLDER "cases"

/* The submission is a small project, of which ninja or make builds the target. */
typedef struct {
    Program *program; /* With the cases' data among its files, in CASES_FOLDER. */
    char *target;
    GStrv required_files;
    GPtrArray *default_files; /* Asset: for those that a submission may leave out. */
    int64_t failed_case_ms;   /* What a failed case adds to a run's time. */
} Runner;

Runner *runner_new(void); /* With empty lists, and neither program nor target. */

/* The most that a problem may allow for the sources of one run. */
#define MAX_SOURCE_BYTES (INT64_C(1024) * 1024)
#define MAX_SOURCE_FILES 64

typedef struct {
    char *id; /* Its folder's name. Runs belong to the id, whatever the label is. */
    char *label;
    char *name;
    char *color; /* Or NULL. */
    Booklet booklet;
    Pending *pending; /* NULL once the problem is ready to judge. */
    char *defect;     /* NULL, or the first mistake that forbids judging on it. */
    Limits limits;
    bool is_output_limit_stated; /* Otherwise it grows to fit the answers. */
    GArray *language_limits;     /* LanguageLimits */
    GPtrArray *tests;            /* Test, in judging order, samples first. */
    GPtrArray *examples;         /* Test: shown in place of the samples, and never run. */
    GPtrArray *solutions;        /* Solution */

    /* How a submission is built. */
    GStrv languages;     /* The ids of those that it may be in; empty for all. */
    GPtrArray *includes; /* Program: files that join a submission in the Program's language, or,
                            for the one with no language, in any other. */
    char *source_stem;   /* NULL, or what a submission's only file is renamed to, but its ending. */

    /* How it is run. */
    Kind kind;
    uint32_t passes;         /* The most runs on one test. ICPC checkers ask for each further one; a
                                testlib interactor's output is its next input until all are done. */
    bool is_last_pass_batch; /* The interactor takes no part in it. */
    bool has_joint_output_limit; /* On the sum of all streams and files. */
    bool shows_submitted_files;  /* They lie in the folders of the run and of its ICPC checkers. */
    char *input_file;            /* NULL: standard input. */
    char *output_file;           /* NULL: standard output. */
    Program *interactor;         /* For KIND_INTERACTIVE. An ICPC one is its own validator. */
    Runner *runner;              /* For KIND_RUNNER. */

    /* How it is checked and scored. */
    GPtrArray *validators; /* Program: all must accept. They get a testlib interactor's output. */
    Protocol protocol;
    CheckerLimits checker_limits;
    Score checker_full_points; /* What a testlib checker gives for all of a test's points, such as
                                  100 or 1. With 0, what it gives are the points themselves.
                                  SCORE_UNBOUNDED lets an ICPC one exceed a test's points. */
    Group *root;               /* NULL: all tests, in order, until one fails. */
    bool is_scored;            /* Needs a root, whose `points` are the full score. */
    bool has_strict_scores; /* An ICPC checker may leave a score only where every group uses it. */
    bool checker_accepts_anything; /* The jury means it to, so the proof permits that. */
    Program *grader;               /* For groups with AGGREGATION_GRADER, or NULL. */
} Problem;

/* Named and labelled after its id, with the default limits but for time, and no tests. */
Problem *problem_new(const char *id);
void problem_free(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

/* Makes a pass-fail problem a scored one: its secret tests share the points, and all are run. */
void problem_score_by_tests(Problem *problem, Score points);

/* Puts something harmless in place of each part that a problem with a defect lacks. Its verdicts
 * and scores can then be stored and shown, though it cannot be judged. */
bool problem_fill_gaps(Problem *problem, GError **error);

/* What stands for the language of a submission that has none, as in "output"; else NULL. Such a
 * submission needs no toolchain of its own. */
const char *problem_fixed_language(const Problem *problem);

bool problem_allows_language(const Problem *problem, const char *language);

/* The language's own limits, or NULL. */
const Limits *problem_language_limits(const Problem *problem, const char *language);

/* Those, or else the problem's with the language's factor on time. */
Limits problem_limits_for(const Problem *problem, const Language *language);

/* The files that join a submission in the language, or NULL. */
const Program *problem_include(const Problem *problem, const char *language);

/* The tests that teams are shown, on loan: the examples, or else the samples unless those are an
 * interactor's secrets. An example with an empty answer is a dialogue: lines that start with < are
 * read, and those with > written. */
GPtrArray *problem_samples(const Problem *problem);

/* The jury's programs that judging runs, on loan. */
GPtrArray *problem_programs(const Problem *problem);

/* The files that every test needs, on loan: those of the jury's programs, and those that join a
 * submission. */
GPtrArray *problem_common_assets(const Problem *problem);
GPtrArray *test_assets(const Test *test);

/* Every file that judging or problem_samples needs, on loan. */
GPtrArray *problem_assets(const Problem *problem);

/* How long a test may take by the wall clock, given its limit of processor time. */
int64_t wall_limit_ms(int64_t cpu_limit_ms);

/* How much longer a job with this wall limit may take, if other programs keep it from running. */
int64_t delay_limit_ms(int64_t wall_ms);

/* The longest that a healthy tester takes for one step, given the language's limit of time. */
int64_t problem_longest_step_ms(const Problem *problem, int64_t cpu_limit_ms);
