/* Tests that may be wrong: at least three teams fail one with the same output, and more than have
 * solved the problem. Only runs judged on the problem's present version are counted. */
#pragma once

#include "broker/ledger/runs.h"

typedef struct {
    const Run *run; /* The first to fail so. */
    uint32_t team_count;
} Suspect;

void suspects_free(Suspects *suspects);

/* Counts a run's first result. After any other change of results or versions, count anew. */
void suspects_count(Ledger *ledger, const Run *run);
void suspects_count_anew(Ledger *ledger);

GArray *suspects_list(const Ledger *ledger); /* Suspect */
