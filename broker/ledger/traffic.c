#include "broker/ledger/traffic.h"

#include <stdatomic.h>
#include <string.h>

#define REQUEST_US (G_USEC_PER_SEC / TRAFFIC_REQUESTS_PER_S)
#define BURST_US (5 * G_USEC_PER_SEC)
#define BYTES_PER_REQUEST (32 * KIB) /* A larger one counts as several. */

#define BACKED_UP_BYTES (4 * MIB)
#define OVERFLOWING_BYTES (32 * MIB)

#define FREE_GUESSES 10
#define GUESS_US G_USEC_PER_SEC
#define MAX_GUESSERS 4096

struct Backlog {
    atomic_int_fast64_t bytes;
};

typedef struct {
    Backlog *backlog;
    GBytes *bytes;
} Hold;

int64_t pace_take(int64_t *mark_us, int64_t cost_us, int64_t burst_us)
{
    int64_t now_us = g_get_monotonic_time();
    int64_t next_us = MAX(*mark_us, now_us) + cost_us;
    if (next_us > now_us + burst_us)
        return next_us - now_us - burst_us;
    *mark_us = next_us;
    return 0;
}

bool traffic_is_limited(const Member *member)
{
    return ROLE_BIT(member->account->role) &
           (ROLE_BIT(ROLE_TEAM) | ROLE_BIT(ROLE_SPECTATOR) | ROLE_BIT(ROLE_VOLUNTEER));
}

static int64_t cost_of(size_t size_bytes)
{
    return (int64_t)size_bytes * REQUEST_US / BYTES_PER_REQUEST;
}

bool traffic_take(Member *member, size_t size_bytes)
{
    return !traffic_is_limited(member) ||
           pace_take(&member->request_mark_us, REQUEST_US + cost_of(size_bytes), BURST_US) == 0;
}

void traffic_charge(Member *member, size_t size_bytes)
{
    pace_take(&member->request_mark_us, cost_of(size_bytes), 2 * BURST_US);
}

static void release(void *data)
{
    Hold *hold = data;
    hold->backlog->bytes -= (int64_t)g_bytes_get_size(hold->bytes);
    g_atomic_rc_box_release(hold->backlog);
    g_bytes_unref(hold->bytes);
    g_free(hold);
}

GBytes *traffic_hold(Member *member, GBytes *bytes)
{
    if (!traffic_is_limited(member))
        return g_bytes_ref(bytes);
    if (!member->backlog)
        member->backlog = g_atomic_rc_box_new0(Backlog);
    member->backlog->bytes += (int64_t)g_bytes_get_size(bytes);
    Hold hold = {g_atomic_rc_box_acquire(member->backlog), g_bytes_ref(bytes)};
    return g_bytes_new_with_free_func(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                      release, g_memdup2(&hold, sizeof hold));
}

bool traffic_is_backed_up(const Member *member)
{
    return member->backlog && member->backlog->bytes > BACKED_UP_BYTES;
}

bool traffic_is_overflowing(const Member *member)
{
    return member->backlog && member->backlog->bytes > OVERFLOWING_BYTES;
}

void guesser_free(Guesser *guesser)
{
    g_queue_clear_full(&guesser->keys, g_free);
    g_free(guesser);
}

bool guesser_is_slowed(const Guesser *guesser)
{
    return guesser->count >= FREE_GUESSES;
}

static void note_guess(Ledger *ledger, Guesser *guesser, const char *key)
{
    g_queue_push_head(&guesser->keys, g_strdup(key));
    if (guesser->keys.length > FREE_GUESSES)
        g_free(g_queue_pop_tail(&guesser->keys));
    guesser->count++;
    ledger->news.has_health |= guesser_is_slowed(guesser);
}

/* Past the most that are told apart, all further addresses count as one. */
static Guesser *find_guesser(Ledger *ledger, const char *address)
{
    if (g_hash_table_size(ledger->guessers) >= MAX_GUESSERS &&
        !g_hash_table_contains(ledger->guessers, address))
        address = "many addresses";
    if (!g_hash_table_contains(ledger->guessers, address))
        g_hash_table_insert(ledger->guessers, g_strdup(address), g_new0(Guesser, 1));
    return g_hash_table_lookup(ledger->guessers, address);
}

Admission traffic_judge_handshake(Ledger *ledger, const char *key, const char *address)
{
    Member *member = ledger_member_by_key(ledger, key);
    /* One who guesses must not shut out those who are at home on the same machine. */
    if (member && g_ptr_array_find_with_equal_func(member->addresses, address, g_str_equal, NULL))
        return traffic_take(member, 0) ? ADMIT_NOW : ADMIT_LATER;
    Guesser *guesser = find_guesser(ledger, address);
    if (!member && g_queue_find_custom(&guesser->keys, key, (GCompareFunc)strcmp))
        return ADMIT_NEVER;
    int64_t mark_us = guesser->mark_us;
    if (pace_take(&mark_us, GUESS_US, FREE_GUESSES * GUESS_US) != 0)
        return ADMIT_LATER;
    if (member)
        return traffic_take(member, 0) ? ADMIT_NOW : ADMIT_LATER;
    guesser->mark_us = mark_us;
    note_guess(ledger, guesser, key);
    return ADMIT_NEVER;
}
