/* The kinds of problem, each in a file of its own. */
#pragma once

#include "tester/kinds/attempt.h"

typedef struct {
    /* As build_program. */
    Build *(*build)(Slot *slot, const Problem *problem, const Program *submission, GError **error);
    /* One pass. It sets the result's verdict, and awaits_check if an AC still depends on the
     * output. False is a fault of this machine. */
    bool (*run)(TestAttempt *attempt, GError **error);
} KindOps;

extern const KindOps batch_kind, interactive_kind, output_only_kind, runner_kind;

/* False unless the file holds the JSON that a runner must print. */
bool runner_read_report(int fd, TestResult *result);
