#include "broker/ledger/presence.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/log.h"
#include "broker/ledger/runs.h"
#include "broker/ledger/seats.h"
#include "shared/base/error.h"
#include "shared/base/translation.h"

#define MAX_ADDRESSES 16 /* That are noted, of one member. */

typedef struct {
    NewsKind kind;
    const Member *claimer;
    int64_t until_unix_ms; /* And after that, for as long as the claimer is connected. */
} Claim;

/* The first address is the seat, which a machine that was left must not become. */
static bool is_worth_noting(const Ledger *ledger, const Member *member, const char *address)
{
    if (member->addresses->len == 0)
        return !seats_was_left(ledger, member, address);
    return member->addresses->len < MAX_ADDRESSES &&
           !g_ptr_array_find_with_equal_func(member->addresses, address, g_str_equal, NULL);
}

void presence_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT login, address, first_unix_ms FROM addresses ORDER BY rowid");
    while (rows_next(rows)) {
        Member *member = ledger_member(ledger, rows_text(rows, 0));
        if (member)
            member->has_connected = true;
        if (member && rows_number(rows, 2) >= member->unbound_unix_ms &&
            is_worth_noting(ledger, member, rows_text(rows, 1)))
            g_ptr_array_add(member->addresses, g_strdup(rows_text(rows, 1)));
    }
}

bool presence_is_allowed(const Ledger *ledger, const Member *member, const char *address)
{
    bool is_bound = ledger->settings->binds_seats && member->account->role == ROLE_TEAM;
    return !member->is_disabled &&
           (!is_bound ||
            (member->addresses->len && g_str_equal(member->addresses->pdata[0], address)));
}

static void note_address(Ledger *ledger, Member *member, const char *address)
{
    g_ptr_array_add(member->addresses, g_strdup(address));
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, "the addresses of logins");
    if (!work || !ledger_has_room(ledger))
        return;
    store_write(ledger->store,
                "INSERT INTO addresses (login, address, first_unix_ms)"
                " VALUES (?, ?, ?)",
                TEXT(member->login), TEXT(address), NUMBER(ledger->now_unix_ms));
    news_add(&ledger->news, NEWS_MEMBERS, member);
    if (member->account->role != ROLE_TEAM || member->addresses->len == 1)
        return;
    log_add(ledger, (LogEntry){0}, "%s logs in from %s, having used %s", member->account->login,
            address, (const char *)member->addresses->pdata[0]);
    ledger->news.has_health = true;
}

bool presence_admit(Ledger *ledger, Member *member, const char *address, GError **error)
{
    if (member->is_disabled)
        return error_set(error, ERROR_REFUSED, N_("the jury has disabled this account"));
    const char *cast_prefix = ledger->contest_folder->cast_prefix;
    if (cast_prefix && member->account->role != ROLE_TESTER &&
        !g_str_has_prefix(member->login, cast_prefix))
        return error_set(error, ERROR_REFUSED, N_("the jury is rehearsing; wait a few minutes"));
    if (is_worth_noting(ledger, member, address))
        note_address(ledger, member, address);
    member->has_connected = true;
    if (seats_was_left(ledger, member, address))
        return error_set(error, ERROR_REFUSED,
                         N_("this account was moved away from this machine; to use it here again, "
                            "ask the jury to run `agon jury bind`"));
    return presence_is_allowed(ledger, member, address) ||
           error_set(error, ERROR_REFUSED,
                     N_("this account belongs to another machine; ask the jury to move it"));
}

static void note_presence(Ledger *ledger, Member *member)
{
    member->presence_unix_ms = ledger->now_unix_ms;
    news_add(&ledger->news, NEWS_MEMBERS, member);
    ledger->news.has_health = true;
}

void presence_arrive(Ledger *ledger, Member *member)
{
    if (member->session_count++ == 0)
        note_presence(ledger, member);
}

void presence_leave(Ledger *ledger, Member *member)
{
    if (--member->session_count == 0)
        note_presence(ledger, member);
}

void presence_end_lapsed_claims(Ledger *ledger)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->claims);
    const Claim *claim = NULL;
    for (void *item; g_hash_table_iter_next(&each, &item, (void **)&claim);) {
        if (claim->claimer->session_count == 0 && claim->until_unix_ms <= ledger->now_unix_ms) {
            news_add(&ledger->news, claim->kind, item);
            g_hash_table_iter_remove(&each);
        }
    }
}

const Member *presence_claimer(const Ledger *ledger, const void *item)
{
    const Claim *claim = g_hash_table_lookup(ledger->claims, item);
    return claim ? claim->claimer : NULL;
}

const char *presence_claimer_login(const Ledger *ledger, const void *item)
{
    const Member *claimer = presence_claimer(ledger, item);
    return claimer ? claimer->account->login : NULL;
}

void presence_claim(Ledger *ledger, NewsKind kind, const void *item, const Member *claimer,
                    int64_t least_ms)
{
    Claim claim = {kind, claimer, ledger->now_unix_ms + least_ms};
    g_hash_table_insert(ledger->claims, (void *)item, g_memdup2(&claim, sizeof claim));
    news_add(&ledger->news, kind, item);
}

void presence_release(Ledger *ledger, NewsKind kind, const void *item)
{
    g_hash_table_remove(ledger->claims, item);
    news_add(&ledger->news, kind, item);
}

/* A member's last coming or going, or with an item a claim of that member. */
typedef struct {
    const char *login; /* Interned. */
    int64_t unix_ms;
    NewsKind kind;
    uint32_t item;
} Memory;

GArray *presence_remember(const Ledger *ledger)
{
    GArray *memories = g_array_new(false, false, sizeof(Memory));
    for (guint i = 0; i < ledger->members->len; i++) {
        const Member *member = ledger->members->pdata[i];
        Memory absence = {.login = g_intern_string(member->login),
                          .unix_ms = member->presence_unix_ms};
        if (member->session_count == 0)
            g_array_append_val(memories, absence);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->claims);
    const Claim *claim = NULL;
    for (void *item; g_hash_table_iter_next(&each, &item, (void **)&claim);) {
        Memory memory = {g_intern_string(claim->claimer->login), claim->until_unix_ms, claim->kind,
                         claim->kind == NEWS_RUNS ? ((Run *)item)->id
                                                  : ((Clarification *)item)->id};
        g_array_append_val(memories, memory);
    }
    return memories;
}

void presence_recall(Ledger *ledger, const GArray *memories)
{
    for (guint i = 0; i < memories->len; i++) {
        Memory memory = g_array_index(memories, Memory, i);
        Member *member = ledger_member(ledger, memory.login);
        const void *item = memory.kind == NEWS_RUNS
                               ? (void *)runs_find(ledger, memory.item)
                               : (void *)clarifications_find(ledger, memory.item);
        if (member && !memory.item)
            member->presence_unix_ms = memory.unix_ms;
        else if (member && item) /* Its dashboard needs a moment to connect again. */
            presence_claim(ledger, memory.kind, item, member,
                           MAX(memory.unix_ms - ledger->now_unix_ms, WIRE_SILENCE_MS));
    }
}
