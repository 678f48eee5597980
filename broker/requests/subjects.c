/* Finding and checking what a request names. */
#include "broker/ledger/presence.h"
#include "broker/requests/requests.h"

#include <string.h>

bool request_check_text(Call *call, const char *text, const char *what, GError **error)
{
    if (!text[strspn(text, " \t\r\n")])
        return refuse(call, error, ERROR_INPUT, N_("the {1} is empty"), what);
    if (strlen(text) > WIRE_MAX_TEXT_BYTES)
        return refuse(call, error, ERROR_INPUT, N_("the {1} is longer than {2}"), what,
                      format_size(WIRE_MAX_TEXT_BYTES).text);
    return g_utf8_validate(text, -1, NULL) ||
           refuse(call, error, ERROR_INPUT, N_("the {1} is not UTF-8 text"), what);
}

bool request_check_claim(const Call *call, const void *item, GError **error)
{
    const Member *claimer = presence_claimer(call->ledger, item);
    return !claimer || claimer == call->session->member ||
           error_set(error, ERROR_REFUSED, "%s has claimed it", claimer->account->login);
}

Member *request_member(const Call *call, const char *login, RoleSet roles, GError **error)
{
    g_autofree char *folded = login_fold(login);
    Member *member = ledger_member(call->ledger, folded);
    if (member && (roles & ROLE_BIT(member->account->role)))
        return member;
    error_set(error, ERROR_INPUT, "there is no %s with the login \"%.64s\"",
              roles == ROLES_ALL ? "account" : role_names[g_bit_nth_lsf(roles, -1)], login);
    return NULL;
}

const GPtrArray *request_room(const Call *call, const char *room, GError **error)
{
    g_autofree char *folded = login_fold(room);
    const GPtrArray *teams = g_hash_table_lookup(call->ledger->rooms, folded);
    if (!teams)
        error_set(error, ERROR_INPUT, "no team is in the room \"%.64s\"", room);
    return teams;
}

Run *request_run(const Call *call, uint32_t id, GError **error)
{
    Run *run = runs_find(call->ledger, id);
    if (run && audience_sees_run(&call->audience, run))
        return run;
    error_set(error, ERROR_INPUT, "%s no run %u",
              audience_is_jury(&call->audience) ? "there is" : "you have", id);
    return NULL;
}

Clarification *request_question(const Call *call, uint32_t id, GError **error)
{
    Clarification *question = clarifications_find(call->ledger, id);
    if (!question)
        error_set(error, ERROR_INPUT, "there is no question %u", id);
    return question;
}
