#include "broker/ledger/presence.h"

#include "broker/ledger/log.h"
#include "shared/base/error.h"
#include "shared/base/translation.h"

#define MOST_ADDRESSES 16 /* That are noted, of one member. */

typedef struct {
    NewsKind kind;
    const Member *claimer;
} Claim;

void presence_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT login, address, first_unix_ms FROM addresses ORDER BY rowid");
    while (rows_next(rows)) {
        Member *member = ledger_member(ledger, rows_text(rows, 0));
        if (member)
            member->has_connected = true;
        if (member && rows_number(rows, 2) >= member->unbound_unix_ms)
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
    if (!ledger_has_room(ledger))
        return;
    store_write(ledger->store, "INSERT INTO addresses VALUES (?, ?, ?, NULL)", TEXT(member->login),
                TEXT(address), NUMBER(ledger->now_unix_ms));
    news_add(&ledger->news, NEWS_MEMBERS, member);
    if (member->account->role != ROLE_TEAM || member->addresses->len == 1)
        return;
    log_add(ledger, (Deed){0}, "%s logs in from %s, having used %s", member->account->login,
            address, (const char *)member->addresses->pdata[0]);
    ledger->news.has_health = true;
}

bool presence_admit(Ledger *ledger, Member *member, const char *address, GError **error)
{
    if (member->is_disabled)
        return error_set(error, ERROR_REFUSED, N_("the jury has disabled this account"));
    const char *cast_prefix = ledger->premises->cast_prefix;
    if (cast_prefix && member->account->role != ROLE_TESTER &&
        !g_str_has_prefix(member->login, cast_prefix))
        return error_set(error, ERROR_REFUSED, N_("the jury is rehearsing; wait a few minutes"));
    if (member->addresses->len < MOST_ADDRESSES &&
        !g_ptr_array_find_with_equal_func(member->addresses, address, g_str_equal, NULL))
        note_address(ledger, member, address);
    member->has_connected = true;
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
    if (--member->session_count > 0)
        return;
    note_presence(ledger, member);
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->claims);
    const Claim *claim = NULL;
    for (void *item; g_hash_table_iter_next(&each, &item, (void **)&claim);) {
        if (claim->claimer == member) {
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

void presence_set_claimer(Ledger *ledger, NewsKind kind, const void *item, const Member *claimer)
{
    if (claimer)
        g_hash_table_insert(ledger->claims, (void *)item,
                            g_memdup2(&(Claim){kind, claimer}, sizeof(Claim)));
    else
        g_hash_table_remove(ledger->claims, item);
    news_add(&ledger->news, kind, item);
}
