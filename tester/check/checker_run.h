/* One run of a checker or an interactor: the job to start, and then what it said. */
#pragma once

#include "shared/base/files.h"
#include "shared/problem/judging.h"
#include "tester/compile/build.h"

/* What is being judged. */
typedef struct {
    const Problem *problem;
    const Program *submission; /* NULL if the output is the jury's. */
    uint32_t test;
    uint32_t pass;          /* From 1. */
    const char *input_path; /* Of this pass. */
    const char *notes_dir;  /* NULL, or what the checker left in the pass before. */
} CheckSubject;

typedef struct {
    CheckSubject subject;
    const Language *language; /* Of the checker or the interactor. */
    SandboxJob job;
    TemporaryFolder *folder;
    char *notes_dir;       /* Receives the files that the job leaves. */
    int streams_fd;        /* What it prints. */
    char *next_input_path; /* Once it is concluded, if there is to be another pass. */

    GStrv command;
    char *output_path;
    SandboxFile inputs[4];
    GPtrArray *seeds;     /* Asset */
    GPtrArray *own_files; /* Asset: more seeds, which the protocol adds. */
    SandboxFile *seed_files;
} CheckerRun;

CheckerRun *checker_run_of_checker(Slot *slot, const Build *checker, CheckSubject subject,
                                   int output_fd, GError **error);
/* The caller gives the job its standard input and output. */
CheckerRun *checker_run_of_interactor(Slot *slot, const Build *interactor, CheckSubject subject,
                                      GError **error);
void checker_run_free(CheckerRun *checker_run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckerRun, checker_run_free)

/* Sets the verdict, the credit and the message. A job that broke its protocol gives JE. */
void checker_run_conclude(CheckerRun *checker_run, const SandboxResult *ending, TestResult *result);

/* Whether the test is worth nothing, whatever a checker would give for it. */
bool checker_run_is_of_free_sample(const CheckerRun *checker_run);

/* The path of a regular file that the job left in its feedback folder, or NULL. Caller frees. */
char *checker_run_note(const CheckerRun *checker_run, const char *name);
