/* Rooms that drop out together: at least two consoles within a minute, and at least half of those
 * that were on. An outage lasts until more than half are back. */
#pragma once

#include "broker/ledger/ledger.h"

typedef struct {
    uint32_t id;
    char *room;
    uint32_t team_count; /* Of those that were on. */
    int64_t began_unix_ms;
    int64_t ended_unix_ms; /* Or 0. */
} Outage;

void outage_free(Outage *outage);
void outages_load(Ledger *ledger);

/* A console is a session that keeps watching. The time is when it was last heard. */
void outages_note_console(Ledger *ledger, Member *member);
void outages_note_loss(Ledger *ledger, Member *member, int64_t heard_unix_ms);

bool outages_are_lasting(const Ledger *ledger);
int64_t outage_length_ms(const Ledger *ledger, const Outage *outage); /* In contest time. */
bool outage_is_made_good(const Ledger *ledger, const Outage *outage); /* By extra time. */
