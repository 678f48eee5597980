/* What came of judging one program on one problem. */
#pragma once

#include "shared/contest/score.h"
#include "shared/contest/verdict.h"

#include <glib.h>

/* How much is kept of a failed test's streams, of a checker's message, and of a compiler's. */
#define MAX_EXCERPT_BYTES (4 * KIB)
#define MAX_MESSAGE_BYTES (1 * KIB)
#define MAX_COMPILER_OUTPUT_BYTES (64 * KIB)

/* The longest that a compiler or a checker may take. */
#define MAX_TOOL_WALL_MS (90 * MS_PER_S)

typedef struct {
    GBytes *head; /* NULL: nothing was kept. */
    int64_t size_bytes;
    int64_t skipped_bytes; /* Before the head: 0 unless it is from around a far difference. */
    int64_t skipped_lines;
} Excerpt;

/* What a checker says that a test earned. The numbers travel in messages: add at the end. */
typedef enum {
    CREDIT_BY_VERDICT, /* It said nothing: all of the test's points or none. */
    CREDIT_FRACTION,   /* Of the test's points; see score_scale. */
    CREDIT_POINTS,
} CreditKind;

typedef struct {
    CreditKind kind;
    Score value;
} Credit;

typedef struct {
    uint32_t test; /* From 0. */
    Verdict verdict;
    Credit credit;
    int64_t cpu_ms;
    int64_t wall_ms;
    int64_t memory_kib;
    /* For the jury alone, since they may show a secret test. */
    char *message; /* Or NULL. */
    Excerpt output;
    Excerpt errors;
    Excerpt answer; /* Only if the output's excerpt skips its start. */
} TestResult;

TestResult *test_result_new(uint32_t test, Verdict verdict);
void test_result_free(TestResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestResult, test_result_free)

/* Replaces the message, which may be among the arguments. An empty one becomes NULL. */
void test_result_say(TestResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The gist of a judging, finished or not. */
typedef struct {
    Verdict verdict;
    bool has_score; /* Only a finished judging of a scored problem has one. */
    Score score;
    uint32_t test_count;
    uint32_t tests_passed;
    uint32_t failed_test; /* The first, from 1; 0 for none. */
    int64_t cpu_ms;       /* The most that a test took. */
    int64_t memory_kib;
} Outcome;

typedef struct {
    Outcome outcome;
    char *compiler_output; /* NULL until the program has been compiled. */
    char *fault;           /* The cause of a judge error, or NULL. */
    GPtrArray *results;    /* TestResult, in judging order. */
    GArray
        *subtask_scores; /* Score, as group_subtasks lists them; empty unless tests were scored. */
} Judging;

Judging *judging_new(void);
void judging_free(Judging *judging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judging, judging_free)

/* The result of outcome.failed_test, or NULL. */
const TestResult *judging_failure(const Judging *judging);
