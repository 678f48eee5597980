/* One run of a checker or an interactor: the job to start, and then what it said. */
#pragma once

#include "shared/base/files.h"
#include "shared/problem/judging.h"
#include "tester/build.h"

/* What is being judged. */
typedef struct {
    const Problem *problem;
    const Program *submission; /* NULL if the output is the jury's. */
    uint32_t test;
    uint32_t pass;          /* From 1. */
    const char *input_path; /* Of this pass. */
    const char *notes_dir;  /* NULL, or what the checker left in the pass before. */
} Matter;

typedef struct {
    Matter matter;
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
} Hearing;

Hearing *hearing_of_checker(Slot *slot, const Build *checker, Matter matter, int output_fd,
                            GError **error);
/* The caller gives the job its standard input and output. */
Hearing *hearing_of_interactor(Slot *slot, const Build *interactor, Matter matter, GError **error);
void hearing_free(Hearing *hearing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hearing, hearing_free)

/* Sets the verdict, the credit and the message. A job that broke its protocol gives JE. */
void hearing_conclude(Hearing *hearing, const SandboxResult *ending, TestResult *result);

/* Whether the test is worth nothing, whatever a checker would give for it. */
bool hearing_is_of_free_sample(const Hearing *hearing);

/* The path of a regular file that the job left in its feedback folder, or NULL. Caller frees. */
char *hearing_note(const Hearing *hearing, const char *name);
