#include "broker/ledger/seats.h"

#include "shared/base/error.h"

static const char *seat_of(const Member *team)
{
    return team->addresses->len ? team->addresses->pdata[0] : NULL;
}

/* Oldest first. */
static GPtrArray *list_left_seats(const Ledger *ledger, const Member *team)
{
    GPtrArray *addresses = g_ptr_array_new();
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->left_address && g_strcmp0(ruling->team, team->login) == 0 &&
            g_strcmp0(ruling->left_address, seat_of(team)) != 0)
            g_ptr_array_add(addresses, ruling->left_address);
    }
    return addresses;
}

static bool choose_seat(const Ledger *ledger, const Member *team, Ruling *ruling,
                        const char *wanted, GError **error)
{
    g_autoptr(GPtrArray) others = list_left_seats(ledger, team);
    for (guint i = 1; i < team->addresses->len; i++)
        g_ptr_array_add(others, team->addresses->pdata[i]);
    if (others->len == 0 || g_strcmp0(wanted, seat_of(team)) == 0)
        return error_set(error, ERROR_REFUSED, "%s has %s", team->login,
                         others->len ? "that seat already" : "no other machine to move to");
    const char *latest = others->pdata[others->len - 1];
    if (*wanted && !g_ptr_array_find_with_equal_func(others, wanted, g_str_equal, NULL))
        return error_set(error, ERROR_INPUT,
                         "%s has not tried to log in from %s; let it try, or choose %s",
                         team->login, wanted, latest);
    ruling->address = g_strdup(*wanted ? wanted : latest);
    return true;
}

bool seats_complete_ruling(const Ledger *ledger, Ruling *ruling, const char *wanted, GError **error)
{
    if (ruling->kind != RULING_UNBIND && ruling->kind != RULING_BIND)
        return true;
    const Member *team = ledger_member(ledger, ruling->team);
    if (!ledger->settings->binds_seats || team->account->role != ROLE_TEAM)
        return ruling->kind == RULING_UNBIND ||
               error_set(error, ERROR_REFUSED, "%s may log in from any machine already",
                         team->login);
    ruling->left_address = g_strdup(seat_of(team));
    return ruling->kind == RULING_UNBIND || choose_seat(ledger, team, ruling, wanted, error);
}

bool seats_was_left(const Ledger *ledger, const Member *team, const char *address)
{
    g_autoptr(GPtrArray) left = list_left_seats(ledger, team);
    return ledger->settings->binds_seats &&
           g_ptr_array_find_with_equal_func(left, address, g_str_equal, NULL);
}
