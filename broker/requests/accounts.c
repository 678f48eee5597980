/* Adding an account, and resetting a password. */
#include "broker/folder/credentials.h"
#include "broker/ledger/log.h"
#include "broker/ledger/members.h"
#include "broker/requests/requests.h"

#include <string.h>

#define MAX_NAME_BYTES 256

static bool read_name(char **field, const char *text, GError **error)
{
    g_autofree char *shown = text_defuse(text, -1, TEXT_ONE_LINE);
    if (strlen(text) > MAX_NAME_BYTES || !g_str_equal(shown, text))
        return error_set(error, ERROR_INPUT, "\"%.64s\" is not one line of up to %d bytes", shown,
                         MAX_NAME_BYTES);
    wire_read_text(field, g_strstrip(shown));
    return true;
}

static void name_account(Call *call, const Member *member)
{
    call->reply->credentials = wire_new(call->audience.arena, credentials);
    call->reply->credentials->login = arena_text(call->audience.arena, member->account->login);
}

static bool handle_add_account(Call *call, GError **error)
{
    const Wire__Account *wanted = call->request->add_account;
    if (wanted->role >= ROLE_COUNT)
        return error_set(error, ERROR_INPUT, "there is no role %u", wanted->role);
    g_autoptr(Account) account = account_new("", "", wanted->role);
    bool is_sound =
        read_name(&account->login, wanted->login, error) &&
        read_name(&account->name, *wanted->name ? wanted->name : wanted->login, error) &&
        read_name(&account->organization, wanted->organization, error) &&
        read_name(&account->group, wanted->group, error) &&
        read_name(&account->room, wanted->room, error) &&
        read_name(&account->seat, wanted->seat, error);
    const Member *member =
        is_sound ? members_add(call->ledger, g_steal_pointer(&account), error) : NULL;
    if (!member)
        return false;
    log_add(call->ledger, (LogEntry){.author = call->session->member}, "the %s %s is added",
            role_names[wanted->role], member->account->login);
    name_account(call, member);
    return true;
}

static bool handle_reset_password(Call *call, GError **error)
{
    Member *member = request_member(call, call->request->reset_password->name, ROLES_ALL, error);
    if (!member)
        return false;
    if (member->has_left)
        return error_set(error, ERROR_REFUSED, "%s has left the roster", member->login);
    if (member == call->session->member || g_str_equal(member->login, LOCAL_TESTER_LOGIN))
        return error_set(error, ERROR_REFUSED,
                         "%s is in use here; change its password in state/passwords.csv, and "
                         "start the broker again",
                         member->login);
    if (!members_reset_password(call->ledger, member, error))
        return false;
    log_add(call->ledger, (LogEntry){.author = call->session->member}, "%s gets a new password",
            member->account->login);
    name_account(call, member);
    return true;
}

static bool add_password(Call *call, GError **error)
{
    Wire__Credentials *credentials = call->reply->credentials;
    g_autofree char *login = login_fold(credentials->login);
    g_autofree char *password = credentials_password(call->ledger->contest_folder, login, error);
    credentials->password = arena_text(call->audience.arena, password);
    return password != NULL;
}

const RequestSpec account_requests[] = {
    {WIRE__REQUEST__BODY_ADD_ACCOUNT, ROLE_BIT(ROLE_ADMIN), WIRE__REPLY__BODY_CREDENTIALS,
     .adds_facts = true, .handle = handle_add_account, .complete = add_password},
    {WIRE__REQUEST__BODY_RESET_PASSWORD, ROLE_BIT(ROLE_ADMIN), WIRE__REPLY__BODY_CREDENTIALS,
     .adds_facts = true, .handle = handle_reset_password, .complete = add_password},
    {0},
};
