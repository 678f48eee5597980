/* Files on their way to the broker, and the guesses that save a contestant from typing. */
#pragma once

#include "console/client/model.h"

typedef struct {
    Arena *arena;
    Wire__Request *request; /* A Submit. Its problem and language are empty until chosen. */
} Submission;

/* Reads the files, whose paths end with NULL. Refuses what no problem would take. */
Submission *submission_read(const char *const *paths, GError **error);
void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)

bool submission_has_binary(const Submission *submission);
bool submission_has_utf16(const Submission *submission);

void submission_choose(Submission *submission, const Wire__ProblemSummary *problem,
                       const char *language);

/* Other requests with the same files, which last as long as the submission. A try with no input
 * runs on the samples, and a printout is of the first file. */
#define MAX_TRY_INPUT_BYTES MIB
Wire__Request *submission_as_try(const Submission *submission, GBytes *input);
Wire__Request *submission_as_backup(const Submission *submission);
Wire__Request *submission_as_printout(const Submission *submission);

/* The problem that the file is named after (c.cpp, C_fast.py, orchard.cpp), or else its folder
 * (C/main.cpp). NULL unless exactly one fits. */
const Wire__ProblemSummary *submission_guess_problem(const Model *model, const char *path);

const Language *submission_guess_language(const Submission *submission, const Model *model);

/* The login's latest run with these very files, on the chosen problem and in the chosen language.
 */
const Wire__Run *submission_earlier_run(const Submission *submission, const Model *model,
                                        const char *login);
