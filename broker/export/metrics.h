/* How the judging keeps up, in Prometheus's text format. It names no team and no verdict. */
#pragma once

#include "broker/ledger/runs.h"

#define WAIT_BUCKET_COUNT 10

typedef struct {
    uint64_t by_stage[WIRE__STAGE__IN_REVIEW + 1];
    uint64_t judge_error_count;
    int64_t oldest_wait_ms; /* Of a run that is still with the testers. */
    uint64_t waits[WAIT_BUCKET_COUNT];
    int64_t waits_ms;
} RunFigures;

void metrics_count_runs(RunFigures *figures, const Ledger *ledger, const Member *member);

/* Any thread may call it. Caller frees. */
GString *metrics_format(const Wire__Contest *contest, const Wire__Health *health,
                        const RunFigures *figures);
