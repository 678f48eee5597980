/* The demo's contest: a copy in a temporary folder, served on loopback, with a tester. */
#pragma once

#include "console/client/client.h"
#include "shared/base/files.h"

typedef struct {
    TemporaryFolder *root;
    char *contest_dir;
    GPid broker;
    GPtrArray *accounts; /* Account, with passwords. */
    Client *jury;
} DemoContest;

/* Returns once the contest has started and a tester is at work. */
DemoContest *stage_open(GError **error);
void stage_free(DemoContest *stage); /* Leaves no process and no file. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DemoContest, stage_free)

Identity *stage_identity(const DemoContest *stage, const char *login, GError **error);

typedef enum { SOLUTIONS_RIGHT, SOLUTIONS_WRONG } SolutionKind;

/* The paths of the jury's solutions of a problem, in the languages that every machine has. */
GPtrArray *stage_solutions(const DemoContest *stage, const Wire__ProblemSummary *problem,
                           SolutionKind kind);
