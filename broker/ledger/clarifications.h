/* Questions, answers and announcements. An announcement is an answer to no question. */
#pragma once

#include "broker/ledger/ledger.h"

typedef struct {
    uint32_t id;
    int problem;        /* -1: it is general. */
    const Member *team; /* With the question: NULL for an announcement. */
    char *question;
    int64_t asked_unix_ms;

    char *answer; /* The latest; NULL while the question waits. */
    char *answered_by;
    int64_t answered_unix_ms;
    bool is_public; /* What all have read stays public, and so do its corrections. */
} Clarification;

void clarification_free(Clarification *clarification);

void clarifications_load(Ledger *ledger);
Clarification *clarifications_find(const Ledger *ledger, uint32_t id); /* Or NULL. */

Clarification *clarifications_add(Ledger *ledger, int problem, const Member *team,
                                  const char *question);
void clarifications_answer(Ledger *ledger, Clarification *clarification, const Member *author,
                           const char *answer, bool is_public);
