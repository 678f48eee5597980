/* The steps that make a problem ready. The tester does them (tester/prepare/), and a prepared
 * folder keeps their results and folds them into the problem (shared/package/prepared.h). */
#pragma once

#include "shared/base/findings.h"
#include "shared/problem/problem.h"

/* In the order in which they are done: a kind may need the results of those before it. */
typedef enum {
    PENDING_LIMITS, /* `program` is a BOCA limits script for `language`, or for any other. */
    PENDING_INPUT,  /* `program` with `arguments` prints it, or writes it to `file`. */
    PENDING_ANSWER, /* `program` is the main solution. */
    PENDING_PROOF,  /* See tester/prepare/proof.h. `program` computed the answers, if any did. */
    PENDING_TIME_LIMIT, /* From the timed solutions. */
    PENDING_STATEMENT,  /* `program` holds `file` and what it includes. The problem can do without.
                         */
    PENDING_KIND_COUNT,
} PendingKind;

typedef enum { MARKUP_LATEX, MARKUP_HTML, MARKUP_PDF } Markup;

typedef struct {
    PendingKind kind;
    uint32_t test;
    const Program *program; /* One of Pending.programs, or a solution's. */
    GStrv arguments;
    char *file;
    char *language;
    Markup markup;
    Digest key; /* Of all that the result depends on; empty until the step can be done. */
} PendingStep;

/* How a time limit relates to the jury's solutions, by the ICPC package format. */
typedef struct {
    uint32_t accepted_percent; /* The limit is at least this much of the slowest timed solution. */
    uint32_t too_slow_percent; /* A solution that must be too slow takes this much of the limit. */
    int64_t resolution_ms;
    bool expects_pypy; /* The tools that its jury is likely to have used run Python with PyPy. */
} TimingRule;

/* A solution that must not be too slow on some tests. */
typedef struct {
    const Solution *solution;
    GRegex *scope; /* Of the tests' names; NULL for all. */
} Timed;

struct Pending {
    GPtrArray *steps;    /* PendingStep */
    GPtrArray *programs; /* Program: those that only steps need. */
    GArray *timed;       /* Timed */
    TimingRule timing;
    char *contest_prepared_dir; /* Where the contest that the problem lies in keeps results, or
                                   NULL. */
};

Pending *pending_new(void);

/* Gives the new step, on loan, to fill in. */
PendingStep *pending_add(Pending *pending, PendingKind kind, const Program *program);
Program *pending_keep(Pending *pending, Program *program); /* Takes it, and lends it back. */

/* The file of its test that the step replaces. */
Asset *pending_file(const Problem *problem, const PendingStep *step);

void pending_time(Pending *pending, const Solution *solution, GRegex *scope);

/* Both take NULL for a problem that is ready. */
unsigned pending_count(const Pending *pending, PendingKind kind);

/* Removes the steps for which the function gives true. With the last goes problem->pending. */
typedef bool PendingFilter(Problem *problem, PendingStep *step, const void *data);
void pending_remove(Problem *problem, PendingFilter *filter, const void *data);

/* As in "12 tests, 14 answers, the time limit". Caller frees. */
char *pending_describe(const Pending *pending);

/* Whether there is anything to prove: a program of the jury's that takes part in judging. */
bool problem_needs_proof(const Problem *problem);
GArray *problem_proof_tests(const Problem *problem); /* The numbers of a few, as uint32_t. */
bool problem_proves_grader_with(const Problem *problem, const Solution *solution);
GPtrArray *problem_proof_assets(const Problem *problem); /* All that the proof may read, on loan. */

/* Lets a default output limit grow to fit the answers, and fails if a stated one is too small. It
 * does nothing while the limits or the answers are pending. */
bool problem_fit_output_limit(Problem *problem, GError **error);

int64_t timing_rule_limit_ms(TimingRule rule, int64_t slowest_ms);

/* The program that converts the markup, and whether jobs on this machine can run it. */
const char *markup_converter(Markup markup);
bool markup_is_convertible(Markup markup);

/* Warns of each statement that this machine cannot convert, and removes its step. */
void pending_give_up_statements(Problem *problem, Findings *findings);
