/* One connection of one account, from its hello until it falls silent. */
#pragma once

#include "broker/net/port.h"
#include "broker/net/updates.h"

typedef struct {
    GBytes *route;
    Member *member;
    char *key; /* Its public key, in hexadecimal. */
    char *address;
    Connection connection;
    bool is_one_too_many; /* For its account, when it was opened. */
    bool is_admitted;
    uint32_t excess_count;   /* Of its requests in a row that were past the rate. */
    uint32_t password_count; /* The member's, when the session was opened. */
    uint64_t sequence;       /* Of the last delivery. */
    int64_t heard_mono_ms;
    uint32_t waiting_count; /* Of its requests that cannot be answered yet. */
    bool is_lost;           /* Silent, or out of reach. It ends with the next tick. */

    Watch watch;        /* Its look is NULL unless it keeps watching. */
    Tester *tester;     /* Once it has made an offer. */
    Exercise *exercise; /* Or NULL. */
    uint64_t exercise_request;
} Session;

Session *session_new(const Frame *hello, Member *member);
void session_free(Session *session);

bool session_admit(Session *session, Ledger *ledger, GError **error);
void session_watch(Session *session, Ledger *ledger, Watch watch); /* Copies the look. */

/* False once it is lost, or its account has been disabled, moved or given a new password. */
bool session_may_go_on(const Session *session, const Ledger *ledger);

void session_cut(Session *session); /* With its connection, which frees what is queued for it. */

/* Makes it a session of the ledger that replaces its own, which must still exist. False if its
 * account is gone, or is no longer as its welcome said. */
bool session_move(Session *session, Ledger *ledger, Scheduler *scheduler);

/* Tells the ledger and the scheduler that it is over. */
void session_end(Session *session, Ledger *ledger, Scheduler *scheduler);
