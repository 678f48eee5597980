/* A tester's work with one list of languages: a thread for each slot, which proves the first
 * languages and then judges, one for the other languages and the compilers' speed-ups, and one that
 * prefetches the problems. */
#pragma once

#include "shared/wire/link.h"

typedef struct {
    uint32_t slot_count;
    const char *secret_path; /* Or NULL. */
} TesterSessionConfig;

typedef struct TesterSession TesterSession;

TesterSession *tester_session_start(Link *link, const Wire__Contest *contest,
                                    TesterSessionConfig config, GError **error);
void tester_session_free(
    TesterSession *session); /* Drops the work in hand; the broker gives it to another. */

bool tester_session_fits(const TesterSession *session, const Wire__Contest *contest);

/* Tells a new session what this tester has proved so far, and prefetches its problems. */
void tester_session_offer(TesterSession *session, const Wire__Contest *contest);
