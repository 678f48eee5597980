/* Built programs. One that compiled is kept in the cache under a digest of all that affects it. */
#pragma once

#include "shared/problem/problem.h"
#include "tester/compile/opening.h"
#include "tester/compile/toolchain.h"

typedef struct {
    bool has_succeeded;
    char *output;      /* What the compiler said. */
    char *team_output; /* The same, without what the jury's files must keep secret. */
    const Language *language;
    const Toolchain *toolchain;
    char *folder; /* These two only if it succeeded. */
    char *entry;
} Build;

/* A compile error is a Build too. NULL is a fault of ours. The program's files must be here. */
Build *build_program(Slot *slot, const Program *program, GError **error);
/* The same for a solution, which is also held to the language's rule on assembly. `include`
 * is NULL, or the jury's files among its own. */
Build *build_solution(Slot *slot, const Program *program, const Program *include, GError **error);

/* Keeps the cases beside the program, and does not compile them. */
Build *build_runner(Slot *slot, const Program *program, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* The command that runs it; the arguments may be NULL. */
GStrv build_command(const Build *build, int64_t memory_kib, char *const *arguments);

/* Makes the language's speed-up, unless it has none or the cache holds it. Builds use it from then
 * on, in any process. It takes seconds. From the first call on, the slot pool also makes speed-ups
 * of the openings that it meets. For one thread only. */
bool build_speed_up(Slot *slot, const Language *language, GError **error);

/* The same for sources with one opening, or with NULL for all. For any thread. */
bool build_speed_up_of(Slot *slot, const Language *language, const Opening *opening,
                       GError **error);
