/* Finished judgings in the store. One that is under way is not a fact, and is not stored. */
#pragma once

#include "broker/ledger/runs.h"

/* Stores it; that does not make it the run's current one. The rejudge may be 0. The result
 * comes with its tester and its `is_in_full`, and is given back complete. */
Result judgings_add(Ledger *ledger, const Run *run, uint32_t rejudge, const Judging *judging,
                    Result result);

#define RESULT_COLUMNS                                                                   \
    "run, id, rejudge, tester, verdict, test_count, tests_passed, failed_test, cpu_ms, " \
    "memory_kib,"                                                                        \
    " is_in_full, score, subtask_scores, cases_ms"
Result judgings_read_result(const Ledger *ledger, const Rows *rows, Run **out_run);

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
