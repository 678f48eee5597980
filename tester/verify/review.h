/* What `agon verify` finds out about one problem. */
#pragma once

#include "shared/package/contest_files.h"
#include "shared/problem/judging.h"
#include "tester/slots/slot_pool.h"

/* What became of one of the jury's solutions. */
typedef struct {
    const Solution *solution;
    char *skip_reason; /* NULL if it was judged. */
    int64_t limit_ms;  /* For its language. */
    Outcome outcome;
    uint32_t failed_test; /* Of the problem's, from 0, if the outcome has one. */
    char *complaint;      /* How it differs from its label; NULL if it does not. */
} Check;

/* What became of one of the validators' own tests. */
typedef struct {
    const ValidatorTest *test;
    const char *skip_reason; /* NULL if it was run. */
    char *complaint;         /* How it differs from its label; NULL if it does not. */
} ValidatorCheck;

typedef struct {
    const ProblemEntry *entry;
    Problem *problem; /* NULL if it cannot be judged; then `error` says why. */
    GError *error;
    VerifyData *verify_data;
    bool has_derived_limit;
    unsigned validators_run;
    GPtrArray *invalid_inputs; /* A text for each. */
    GPtrArray *warnings;       /* Texts. */
    GArray *checks;            /* Check, for each solution. */
    GArray *validator_checks;  /* ValidatorCheck, for each ValidatorTest. */
} Review;

/* Loads and prepares the problem, validates its tests and judges its solutions. Prints the mistakes
 * in its package. */
Review *review_problem(SlotPool *pool, const ProblemEntry *entry);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

#define review_warn(review, ...) g_ptr_array_add((review)->warnings, g_strdup_printf(__VA_ARGS__))

/* The stages, each in a file of its own. False is a fault of this machine. */
bool review_inputs(Review *review, SlotPool *pool, GError **error);
bool review_outputs(Review *review, SlotPool *pool, GError **error); /* After the inputs. */
bool review_timing(Review *review, SlotPool *pool, GError **error);
/* Sets the complaint unless the package's demands on the solution are met. */
bool review_demands(const Review *review, SlotPool *pool, Check *check,
                    const GArray *subtask_scores, GError **error);

/* As in "WA or TLE", where a label's family of verdicts goes by one name. Caller frees. */
char *verdicts_describe(VerdictSet verdicts);
