/* Problems and the results of tests as messages, and back. Reading checks what it is given. */
#pragma once

#include "shared/problem/judging.h"
#include "shared/problem/problem.h"
#include "shared/wire/message.h"

#include <configuration.pb-c.h>

Wire__Limits *limits_to_wire(Arena *arena, const Limits *limits);
Wire__Asset *asset_to_wire(Arena *arena, const Asset *asset);
Asset *asset_from_wire(const Wire__Asset *message, const char *files_dir); /* Or NULL. */

/* Only what judging needs. Assets travel as digests; reading puts their paths in files_dir. */
Wire__Problem *problem_to_wire(Arena *arena, const Problem *problem);
Problem *problem_from_wire(const Wire__Problem *message, const char *files_dir); /* Or NULL. */
Wire__Program *program_to_wire(Arena *arena, const Program *program);
Program *program_from_wire(const Wire__Program *message, const char *files_dir); /* Or NULL. */

/* For a Problem's `proof`. One that is read with it has its solutions, and the proof pending. */
Wire__Proof *proof_to_wire(Arena *arena, const Problem *problem);

/* Also what teams are shown of it, but not its label, name and colour. */
Wire__StoredProblem *problem_to_stored(Arena *arena, const Problem *problem);
Problem *problem_from_stored(const Wire__StoredProblem *message,
                             const char *files_dir); /* Or NULL. */

/* Changes whenever anything that judging needs does. Every asset must have its digest. */
Digest problem_version(const Problem *problem);

Wire__Excerpt *excerpt_to_wire(Arena *arena, Excerpt excerpt); /* NULL if nothing was kept. */
Wire__TestResult *test_result_to_wire(Arena *arena, const TestResult *result);
TestResult *test_result_from_wire(const Wire__TestResult *message); /* Or NULL. */
