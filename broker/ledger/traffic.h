/* How much each account and each address may ask of the broker. The jury, testers and standbys are
 * trusted. None of this is stored. */
#pragma once

#include "broker/ledger/ledger.h"

#define TRAFFIC_REQUESTS_PER_S 200
#define TRAFFIC_MAX_CONNECTIONS 32

bool traffic_is_limited(const Member *member);

/* Counts a request, or a handshake, against the account's rate. False if it is past that. */
bool traffic_take(Member *member, size_t size_bytes);
void traffic_charge(Member *member, size_t size_bytes); /* For a reply that is already made. */

/* The same bytes, counted as held for the member until any thread releases them. */
GBytes *traffic_hold(Member *member, GBytes *bytes);
bool traffic_is_backed_up(const Member *member); /* Enough for a transfer to wait. */
bool traffic_is_overflowing(const Member *member);

/* An address that has sent wrong passwords. */
typedef struct {
    uint32_t count;
    int64_t mark_us;
    GQueue keys; /* The latest wrong ones: a console with an old password sends one for ever. */
} Guesser;

void guesser_free(Guesser *guesser);
bool guesser_is_slowed(const Guesser *guesser); /* Or has been. */

typedef enum { ADMIT_NOW, ADMIT_NEVER, ADMIT_LATER } Admission;

Admission traffic_judge_handshake(Ledger *ledger, const char *key, const char *address);

/* Moves the mark on by the cost, unless that takes it more than the burst ahead of the present.
 * Then it gives how long to wait; else 0. */
int64_t pace_take(int64_t *mark_us, int64_t cost_us, int64_t burst_us);
