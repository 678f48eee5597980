/* Rulings, and the explanation of a cell. */
#include "broker/ledger/rulings.h"
#include "broker/requests/requests.h"
#include "shared/base/error.h"

/* Of time, minutes or points: far above any real ruling, and far below overflow. */
#define MOST_AMOUNT INT64_C(10000000000000)

static const Member *find_team(const Call *call, const char *login, GError **error)
{
    g_autofree char *folded = login_fold(login);
    const Member *team = ledger_member(call->ledger, folded);
    if (team && team->account->role == ROLE_TEAM)
        return team;
    error_set(error, ERROR_INPUT, "there is no team with the login \"%.64s\"", login);
    return NULL;
}

static bool read_team(const Call *call, const char *login, Ruling *ruling, GError **error)
{
    const Member *team = find_team(call, login, error);
    ruling->team = team ? g_strdup(team->login) : NULL;
    return team != NULL;
}

static bool read_room(const Call *call, const char *room, Ruling *ruling, GError **error)
{
    GString *logins = g_string_new(NULL);
    for (guint i = 0; i < call->ledger->members->len; i++) {
        const Member *member = call->ledger->members->pdata[i];
        if (member->account->role != ROLE_TEAM || !logins_match(member->account->room, room))
            continue;
        g_string_append_printf(logins, "%s%s", logins->len ? " " : "", member->login);
        wire_read_text(&ruling->room, member->account->room);
    }
    ruling->team = g_string_free(logins, false);
    return ruling->room || error_set(error, ERROR_INPUT, "no team is in the room \"%.64s\"", room);
}

static bool read_interval(const Call *call, const Wire__Ruling *message, Ruling *ruling,
                          GError **error)
{
    const Clock *clock = call->ledger->terms->clock;
    int64_t now_contest_ms = clock_contest_ms(clock, call->ledger->now_unix_ms);
    if (message->from_contest_ms < 0 || message->from_contest_ms >= message->to_contest_ms ||
        message->to_contest_ms > now_contest_ms)
        return error_set(
            error, ERROR_INPUT,
            "the interval must end after it begins, and lie between the start and now");
    ruling->from_unix_ms = clock_unix_ms(clock, message->from_contest_ms);
    ruling->to_unix_ms = clock_unix_ms(clock, message->to_contest_ms);
    return true;
}

static bool read_problem(const Call *call, const char *label, Ruling *ruling, GError **error)
{
    int problem = audience_problem(&call->audience, label, error);
    if (problem >= 0)
        ruling->problem = g_strdup(((const Problem *)call->ledger->problems->pdata[problem])->id);
    return problem >= 0;
}

static bool read_subject(const Call *call, const Wire__Ruling *message, Ruling *ruling,
                         GError **error)
{
    switch (ruling_forms[ruling->kind].subject) {
    case ABOUT_INTERVAL:
        return read_interval(call, message, ruling, error);
    case ABOUT_RUN:
        ruling->target = message->target;
        return runs_find(call->ledger, ruling->target) ||
               error_set(error, ERROR_INPUT, "there is no run %u", ruling->target);
    case ABOUT_RULING:
        ruling->target = message->target;
        return rulings_find(call->ledger->rulings, ruling->target) ||
               error_set(error, ERROR_INPUT, "there is no ruling %u", ruling->target);
    case ABOUT_TEAM_OR_ROOM:
        return *message->room ? read_room(call, message->room, ruling, error)
                              : read_team(call, message->team, ruling, error);
    case ABOUT_TEAM:
    case ABOUT_ACCOUNT:
        return read_team(call, message->team, ruling, error);
    case ABOUT_PROBLEM:
        return read_problem(call, message->problem, ruling, error);
    case ABOUT_CLOCK:
        break;
    }
    return true;
}

static bool read_amount(const Wire__Ruling *message, Ruling *ruling, GError **error)
{
    RulingAmount unit = ruling_forms[ruling->kind].amount;
    bool is_verdict = ruling->kind == RULING_VERDICT;
    if (is_verdict && (message->verdict >= VERDICT_COUNT || verdict_is_pending(message->verdict)))
        return error_set(error, ERROR_INPUT, "give a verdict such as AC or WA");
    ruling->verdict = is_verdict ? message->verdict : VERDICT_NONE;
    ruling->has_amount = unit != AMOUNT_NONE && (!is_verdict || message->has_amount);
    ruling->amount = ruling->has_amount ? message->amount : 0;
    if (ruling->amount < -MOST_AMOUNT || ruling->amount > MOST_AMOUNT)
        return error_set(error, ERROR_INPUT, "that is too much");
    return is_verdict || unit == AMOUNT_NONE || ruling->amount != 0 ||
           error_set(error, ERROR_INPUT, "an amount of 0 would change nothing");
}

static bool handle_rule(Call *call, GError **error)
{
    const Wire__Ruling *message = call->request->rule;
    if (message->kind >= RULING_KIND_COUNT)
        return error_set(error, ERROR_INPUT, "there is no ruling of kind %u", message->kind);
    bool has_reason = *message->reason || ruling_forms[message->kind].needs_reason;
    g_autoptr(Ruling) draft = g_new0(Ruling, 1);
    draft->kind = message->kind;
    draft->reason = has_reason ? g_strdup(message->reason) : NULL;
    if (!read_subject(call, message, draft, error) || !read_amount(message, draft, error) ||
        (has_reason && !request_check_text(message->reason, "reason", error)))
        return false;
    const Ruling *ruling =
        rulings_make(call->ledger, g_steal_pointer(&draft), call->session->member, error);
    if (ruling)
        call->reply->ruling = audience_ruling(&call->audience, ruling);
    return ruling != NULL;
}

static bool handle_explain(Call *call, GError **error)
{
    const Member *team = find_team(call, call->request->explain->team, error);
    int problem =
        team ? audience_problem(&call->audience, call->request->explain->problem, error) : -1;
    if (problem >= 0)
        call->reply->explanation = audience_explanation(&call->audience, team->index, problem);
    return problem >= 0;
}

const RequestSpec ruling_requests[] = {
    {WIRE__REQUEST__BODY_RULE, ROLES_JURY, WIRE__REPLY__BODY_RULING, .adds_facts = true,
     .handle = handle_rule},
    {WIRE__REQUEST__BODY_EXPLAIN, ROLES_JURY, WIRE__REPLY__BODY_EXPLANATION,
     .handle = handle_explain},
    {0},
};
