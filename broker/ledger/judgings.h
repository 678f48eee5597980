/* Finished judgings in the store. One that is under way is not a fact, and is not stored. */
#pragma once

#include "broker/ledger/runs.h"

/* Stores it; that does not make it the run's current one. The rejudge may be 0. The result
 * comes with its tester, `is_in_full` and `is_in_review`, and is given back complete. */
Result judgings_add(Ledger *ledger, const Run *run, uint32_t rejudge, const Judging *judging,
                    Result result);

/* Gives each run its first result, and each rejudge those of its runs. */
void judgings_load_results(Ledger *ledger);

/* Makes the tester's advice the run's verdict, unless a ruling overrides it. */
void judgings_end_review(Ledger *ledger, Run *run, const Member *author);

/* Which test a result was for, when it was judged. The digests are kept only if it failed. */
typedef struct {
    char *name;
    Digest input;
    Digest answer;
} TestLabel;

/* The whole of a judging, and a TestLabel for each of its results. */
Judging *judgings_load(const Ledger *ledger, Result result, GArray **out_labels);

/* Every judging of the run, oldest first, with its rejudge's reason. */
void judgings_add_history(Arena *arena, const Ledger *ledger, const Run *run,
                          Wire__RunDetail *detail);
