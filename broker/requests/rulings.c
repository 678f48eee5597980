/* Rulings, and the explanation of a cell. */
#include "broker/ledger/rulings.h"

#include "broker/folder/credentials.h"
#include "broker/ledger/seats.h"
#include "broker/requests/sources.h"
#include "shared/base/text.h"

#include <sodium.h>

/* Of time, minutes or points: far above any real ruling, and far below overflow. */
#define MAX_AMOUNT INT64_C(10000000000000)

static bool read_member(const Call *call, const char *login, RoleSet roles, Ruling *ruling,
                        GError **error)
{
    const Member *member = request_member(call, login, roles, error);
    ruling->team = member ? g_strdup(member->login) : NULL;
    return member != NULL;
}

static bool read_room(const Call *call, const char *room, Ruling *ruling, GError **error)
{
    const GPtrArray *teams = request_room(call, room, error);
    if (!teams)
        return false;
    GString *logins = g_string_new(NULL);
    for (guint i = 0; i < teams->len; i++)
        g_string_append_printf(logins, "%s%s", i ? " " : "",
                               ((const Member *)teams->pdata[i])->login);
    ruling->team = g_string_free(logins, false);
    ruling->room = g_strdup(((const Member *)teams->pdata[0])->account->room);
    return true;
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

/* By its name, by the last part of that as in "secret/NAME", or else by the number that teams see.
 */
static int find_subtask(const GPtrArray *subtasks, const char *wanted)
{
    g_autofree char *ending = g_strconcat("/", wanted, NULL);
    int by_ending = -1;
    guint ending_count = 0;
    for (guint i = 0; i < subtasks->len; i++) {
        const char *name = ((const Group *)subtasks->pdata[i])->name;
        if (g_str_equal(name, wanted))
            return (int)i;
        if (g_str_has_suffix(name, ending)) {
            by_ending = (int)i;
            ending_count++;
        }
    }
    if (ending_count > 0)
        return ending_count == 1 ? by_ending : -1;
    guint64 number = 0;
    g_ascii_string_to_unsigned(wanted, 10, 1, G_MAXINT, &number, NULL);
    return number <= subtasks->len ? (int)number - 1 : -1;
}

static bool read_subtask(const Problem *problem, const char *wanted, Ruling *ruling, GError **error)
{
    g_autoptr(GPtrArray) subtasks =
        problem->is_scored ? group_subtasks(problem->root) : g_ptr_array_new();
    if (subtasks->len == 0)
        return error_set(error, ERROR_INPUT, "problem %s has no subtasks; give the run's total",
                         problem->label);
    g_autofree const char **names = g_new(const char *, subtasks->len);
    for (guint i = 0; i < subtasks->len; i++)
        names[i] = ((const Group *)subtasks->pdata[i])->name;
    int index = find_subtask(subtasks, wanted);
    if (index < 0) {
        g_autofree char *choices = text_list_choices(names, subtasks->len);
        return error_set(error, ERROR_INPUT, "problem %s has no subtask \"%s\"; choose %s",
                         problem->label, wanted, choices);
    }
    ruling->subtask = g_strdup(names[index]);
    ruling->subtask_index = index;
    return true;
}

static bool read_run(const Call *call, const Wire__Ruling *message, Ruling *ruling, GError **error)
{
    const Run *run = request_run(call, message->target, error);
    ruling->target = message->target;
    if (!run || ruling->kind != RULING_VERDICT)
        return run != NULL;
    const Problem *problem = call->ledger->problems->pdata[run->problem];
    return request_check_claim(call, run, error) &&
           (!*message->subtask || read_subtask(problem, message->subtask, ruling, error));
}

static bool read_subject(const Call *call, const Wire__Ruling *message, Ruling *ruling,
                         GError **error)
{
    switch (ruling_forms[ruling->kind].subject) {
    case ABOUT_INTERVAL:
        return read_interval(call, message, ruling, error);
    case ABOUT_RUN:
        return read_run(call, message, ruling, error);
    case ABOUT_RULING:
        ruling->target = message->target;
        return rulings_find(call->ledger->rulings, ruling->target) ||
               error_set(error, ERROR_INPUT, "there is no ruling %u", ruling->target);
    case ABOUT_TEAM_OR_ROOM:
        return *message->room
                   ? read_room(call, message->room, ruling, error)
                   : read_member(call, message->team, ROLE_BIT(ROLE_TEAM), ruling, error);
    case ABOUT_TEAM:
        return read_member(call, message->team, ROLE_BIT(ROLE_TEAM), ruling, error) &&
               (ruling->kind != RULING_POINTS || !*message->problem ||
                read_problem(call, message->problem, ruling, error));
    case ABOUT_ACCOUNT:
        return read_member(call, message->team, ROLES_ALL, ruling, error) &&
               seats_complete_ruling(call->ledger, ruling, message->address, error);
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
    if (ruling->amount < -MAX_AMOUNT || ruling->amount > MAX_AMOUNT)
        return error_set(error, ERROR_INPUT, "that is too much");
    return is_verdict || unit == AMOUNT_NONE || ruling->amount != 0 ||
           error_set(error, ERROR_INPUT, "an amount of 0 would change nothing");
}

static bool check_kind(const Call *call, uint32_t kind, GError **error)
{
    if (kind >= RULING_KIND_COUNT)
        return error_set(error, ERROR_INPUT, "there is no ruling of kind %u", kind);
    bool is_about_access = kind == RULING_DISABLE || kind == RULING_ENABLE;
    return !is_about_access || call->session->member->account->role == ROLE_ADMIN ||
           error_set(error, ERROR_REFUSED, "only an admin may do that");
}

/* All but the reason. */
static Ruling *read_draft(const Call *call, const Wire__Ruling *message, GError **error)
{
    g_autoptr(Ruling) draft = g_new0(Ruling, 1);
    draft->kind = message->kind;
    return check_kind(call, message->kind, error) && read_subject(call, message, draft, error) &&
                   read_amount(message, draft, error)
               ? g_steal_pointer(&draft)
               : NULL;
}

static Ruling *read_ruling(Call *call, const Wire__Ruling *message, GError **error)
{
    g_autoptr(Ruling) draft = read_draft(call, message, error);
    if (!draft || (!*message->reason && !ruling_forms[draft->kind].needs_reason))
        return g_steal_pointer(&draft);
    draft->reason = g_strdup(message->reason);
    return request_check_text(call, message->reason, "reason", error) ? g_steal_pointer(&draft)
                                                                      : NULL;
}

static bool check_proof(const Call *call, GError **error)
{
    const ContestFolder *contest_folder = call->ledger->contest_folder;
    const char *login = call->session->member->login;
    g_autofree char *password = credentials_password(contest_folder, login, error);
    if (!password)
        return false;
    CurveKey proof = password_proof(login, password, &contest_folder->keys.public);
    ProtobufCBinaryData given = call->request->proof;
    return (given.len == CURVE_KEY_BYTES &&
            sodium_memcmp(given.data, proof.bytes, CURVE_KEY_BYTES) == 0) ||
           error_set(error, ERROR_REFUSED, "the password is wrong");
}

static bool handle_rule(Call *call, GError **error)
{
    g_autoptr(Ruling) draft = read_ruling(call, call->request->rule, error);
    if (!draft || (draft->kind == RULING_VERDICT && !check_proof(call, error)))
        return false;
    const Ruling *ruling =
        rulings_make(call->ledger, g_steal_pointer(&draft), call->session->member, error);
    if (!ruling)
        return false;
    scheduler_follow_limits(call->scheduler);
    call->reply->ruling = audience_ruling(&call->audience, ruling);
    return true;
}

/* A verdict with a team in place of a run asks about a run that the jury may enter for it. */
static bool preview_entry(Call *call, GError **error)
{
    const Wire__Ruling *entry = call->request->preview;
    int problem = audience_problem(&call->audience, entry->problem, error);
    Run stamp = {.problem = problem};
    if (problem < 0 || !request_stamp_for_team(call, entry->team, entry->contest_ms, &stamp, error))
        return false;
    call->reply->preview = audience_entry_preview(&call->audience, &stamp);
    return true;
}

static bool handle_preview(Call *call, GError **error)
{
    if (call->request->preview->kind == RULING_VERDICT && *call->request->preview->team)
        return preview_entry(call, error);
    g_autoptr(Ruling) draft = read_draft(call, call->request->preview, error);
    if (!draft)
        return false;
    /* Its checklist says what is in the way. */
    bool is_final = draft->kind == RULING_FINALIZE;
    if (!rulings_allow(call->ledger, draft, call->session->member, is_final ? NULL : error) &&
        !is_final)
        return false;
    call->reply->preview = audience_ruling_preview(&call->audience, draft);
    return true;
}

static bool handle_explain(Call *call, GError **error)
{
    const Member *team =
        request_member(call, call->request->explain->team, ROLE_BIT(ROLE_TEAM), error);
    int problem =
        team ? audience_problem(&call->audience, call->request->explain->problem, error) : -1;
    if (problem >= 0)
        call->reply->explanation = audience_explanation(&call->audience, team->index, problem);
    return problem >= 0;
}

const RequestSpec ruling_requests[] = {
    {WIRE__REQUEST__BODY_RULE, ROLES_JURY, WIRE__REPLY__BODY_RULING, .adds_facts = true,
     .handle = handle_rule},
    {WIRE__REQUEST__BODY_PREVIEW, ROLES_JURY, WIRE__REPLY__BODY_PREVIEW, .handle = handle_preview},
    {WIRE__REQUEST__BODY_EXPLAIN, ROLES_JURY, WIRE__REPLY__BODY_EXPLANATION,
     .handle = handle_explain},
    {0},
};
