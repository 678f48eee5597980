/* The one model of a problem. Every package format ends here, and all judging starts here. */
#pragma once

#include "shared/contest/verdict.h"
#include "shared/problem/asset.h"
#include "shared/problem/booklet.h"
#include "shared/problem/group.h"
#include "shared/problem/pending.h"

/* Source files that are built and run together. */
typedef struct {
    char *name;       /* For messages, as in "submissions/accepted/fast.cpp". */
    char *language;   /* An id; NULL until it is chosen, or when no language fits the files. */
    GPtrArray *files; /* Asset */
} Program;

Program *program_new(const char *name);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

typedef struct {
    char *name; /* As in "secret/07". */
    Asset *input;
    Asset *answer;
    bool is_sample;
    GStrv checker_arguments; /* For the validators, or without any for comparison_parse. */
} Test;

/* With no checker arguments, as an empty list. */
Test *test_new(const char *name, const char *input_path, const char *answer_path);
void test_free(Test *test);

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
} Limits;

/* The most that a problem may allow for the sources of one run. */
#define MOST_SOURCE_BYTES (INT64_C(1024) * 1024)
#define MOST_SOURCE_FILES 64

typedef struct {
    char *id; /* Its folder's name. Runs belong to the id, whatever the label is. */
    char *label;
    char *name;
    char *color; /* Or NULL. */
    Booklet booklet;
    Pending *pending; /* NULL once the problem is ready to judge. */
    Limits limits;
    GPtrArray *tests;      /* Test, in judging order, samples first. */
    Group *root;           /* NULL: all tests, in order, until one fails. */
    bool is_scored;        /* Needs a root, whose `points` are the full score. */
    Program *grader;       /* For groups with AGGREGATION_GRADER, or NULL. */
    GPtrArray *validators; /* Program: ICPC output validators, which must all accept. */
    GPtrArray *solutions;  /* Solution */
} Problem;

/* Named and labelled after its id, with the default limits but for time, and no tests. */
Problem *problem_new(const char *id);
void problem_free(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

/* Makes a pass-fail problem a scored one: its secret tests share the points, and all are run. */
void problem_score_by_tests(Problem *problem, Score points);

/* The jury's programs that judging runs, on loan. */
GPtrArray *problem_programs(const Problem *problem);

/* Every file that judging needs, on loan. */
GPtrArray *problem_assets(const Problem *problem);

/* How long a test may take by the wall clock, given its limit of processor time. */
int64_t wall_limit_ms(int64_t cpu_limit_ms);
