/* Questions, answers and announcements. An announcement is an answer to no question. */
#pragma once

#include "broker/ledger/runs.h"

typedef struct {
    uint32_t id;
    int problem; /* -1: it is general, or its problem has left the contest. */
    bool is_general;
    const Member *team; /* That asked, or that an announcement is for; or NULL. */
    char *question;     /* NULL for an announcement. */
    char *category;     /* Or NULL. */
    int64_t asked_unix_ms;

    char *answer; /* The latest; NULL while the question waits. */
    char *answered_by;
    int64_t answered_unix_ms;
    bool is_public; /* What all have read stays public, and so do its corrections. */
    char *room;     /* That reads it too, likewise; or NULL. */
} Clarification;

void clarification_free(Clarification *clarification);

void clarifications_load(Ledger *ledger);
Clarification *clarifications_find(const Ledger *ledger, uint32_t id); /* Or NULL. */

/* Texts may be NULL. */
Clarification *clarifications_add(Ledger *ledger, int problem, const Member *team,
                                  const char *question, const char *category);
void clarifications_answer(Ledger *ledger, Clarification *clarification, const Member *author,
                           const char *answer, bool is_public, const char *room);

/* Tells the run's team if its verdict or score is no longer the one that it has seen. */
void clarifications_tell_change(Ledger *ledger, const Run *run, Attempt before,
                                const Member *author);
