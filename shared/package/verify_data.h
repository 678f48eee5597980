/* What a package says of itself that only `agon verify` looks at. */
#pragma once

#include "shared/problem/pending_steps.h"

typedef struct {
    Program *program;
    int valid_status;     /* The exit status for a valid input. */
    GPtrArray *arguments; /* GStrv, for each of the problem's tests and then each ValidatorTest. */
} InputValidator;

typedef enum {
    VALIDATOR_TEST_INVALID_INPUT,  /* Some input validator must reject it. */
    VALIDATOR_TEST_INVALID_OUTPUT, /* The input is valid, and the checker must reject the output. */
    VALIDATOR_TEST_VALID_OUTPUT,   /* Likewise, but it must accept it. */
} ValidatorTestKind;

/* A test of the problem's validators, on which no submission runs. */
typedef struct {
    Test *test;
    ValidatorTestKind kind;
    Asset *output; /* NULL for an invalid input. */
} ValidatorTest;

/* Demanded scores are written with two decimals, so they are met within this much. */
#define SCORE_ROUNDING (SCORE_PER_POINT / 200)

/* A demand on a solution, beyond the verdict that it gets. */
typedef struct {
    char *source;         /* Where it is written, as in "submissions.yaml:7". */
    GRegex *scope;        /* Of the names of tests and groups; NULL for the whole problem. */
    VerdictSet permitted; /* Every test has one of these; 0 if that is not demanded. */
    VerdictSet required;  /* Some test has one of these; likewise. */
    char *message;        /* The checker says this of some test; or NULL. */
    bool has_score;
    Score least_score;
    Score most_score;
} Demand;

Demand *demand_new(const char *source);
void demand_free(Demand *demand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Demand, demand_free)

typedef struct {
    GPtrArray *validators;      /* InputValidator */
    GPtrArray *validator_tests; /* ValidatorTest */
    GHashTable *demands;        /* An array of Demand, by Solution. */
    TimingRule timing;
} VerifyData;

VerifyData *verify_data_new(void);
void verify_data_free(VerifyData *verify_data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VerifyData, verify_data_free)

/* Each takes what it is given, and lends what it returns. The validator has no arguments yet. */
ValidatorTest *verify_data_add_validator_test(VerifyData *verify_data, Test *test,
                                              ValidatorTestKind kind);
InputValidator *verify_data_add_validator(VerifyData *verify_data, Program *program,
                                          int valid_status);
void verify_data_add_demand(VerifyData *verify_data, const Solution *solution, Demand *demand);

/* The tests whose inputs the validators read, on loan: the problem's, then the validators' own. */
GPtrArray *verify_data_input_tests(const VerifyData *verify_data, const Problem *problem);
