/* Teams and other accounts, from a shell. */
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/jury/actions.h"
#include "console/jury/names.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

static json_t *account_to_json(const Wire__Account *account)
{
    bool has_come = account->presence != WIRE__PRESENCE__NEVER_CONNECTED;
    return json_pack("{so so ss so so ss so so sI so sb}", "team", json_text(account->login),
                     "name", json_text(account->name), "role", account_role_name(account), "room",
                     listing_text(account->room), "seat", listing_text(account->seat), "presence",
                     presence_name(account->presence), "since_ms",
                     has_come ? json_integer(account->since_contest_ms) : json_null(), "addresses",
                     listing_texts(account->addresses, account->n_addresses), "runs",
                     (json_int_t)account->run_count, "extra_ms",
                     account->extra_ms ? json_integer(account->extra_ms) : json_null(), "disabled",
                     account->is_disabled);
}

static bool run_teams(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"Room", "room", SHOWN_AS_TEXT},
        {"Seat", "seat", SHOWN_AS_TEXT},
        {"Login", "team", SHOWN_AS_TEXT},
        {"Name", "name", SHOWN_AS_TEXT},
        {"State", "presence", SHOWN_AS_TEXT},
        {"Since", "since_ms", SHOWN_AS_CLOCK},
        {"Runs", "runs", SHOWN_AS_NUMBER},
        {"Extra", "extra_ms", SHOWN_AS_CLOCK},
        {"Disabled", "disabled", SHOWN_AS_TEXT},
        {"Seen at", "addresses", SHOWN_AS_TEXT},
        {0},
    };
    g_autoptr(Client) client = client_open_as_jury(invocation, error);
    if (!client)
        return false;
    const char *room = invocation_option(invocation, "room");
    g_autoptr(GPtrArray) accounts = accounts_in_order(
        client->model, invocation_has(invocation, "all") ? ROLES_ALL : ROLE_BIT(ROLE_TEAM));
    json_t *rows = json_array();
    for (guint i = 0; i < accounts->len; i++) {
        const Wire__Account *account = accounts->pdata[i];
        if (!room || logins_match(room, account->room))
            json_array_append_new(rows, account_to_json(account));
    }
    listing_report(invocation, "teams", rows, columns, "There is no such team.");
    return true;
}

const Command teams_command = {
    .name = "jury teams",
    .summary = "List the teams by room and seat, and who is online",
    .example = "agon jury teams --room 'Lab 2'",
    .options = (const Option[]){{"room", "NAME", "Only this room"},
                                {"all", NULL, "Also the accounts of other roles"},
                                {0}},
    .has_json = true,
    .run = run_teams,
};

static bool get_credentials(Invocation *invocation, const Wire__Request *request, GError **error)
{
    g_autoptr(Wire__Reply) reply = listing_call(invocation, request, error);
    if (!reply)
        return false;
    const Wire__Credentials *given = reply->credentials;
    listing_tell(invocation,
                 json_pack("{so so}", "login", json_text(given->login), "password",
                           json_text(given->password)),
                 "Login: %s\nPassword: %s", given->login, given->password);
    return true;
}

static bool run_add_account(Invocation *invocation, GError **error)
{
    const char *role_name = invocation_option(invocation, "role");
    int role = role_name ? text_index_of(role_name, role_names, ROLE_COUNT) : ROLE_TEAM;
    g_autofree char *choices = text_list_choices(role_names, ROLE_COUNT);
    if (role < 0)
        return error_set(error, ERROR_INPUT, "--role is \"%s\"; give %s", role_name, choices);
    g_autoptr(Arena) arena = arena_new();
    Account account = {
        .login = invocation->arguments[0],
        .name = invocation->arguments[1],
        .role = role,
        .organization = arena_text(arena, invocation_option(invocation, "organization")),
        .group = arena_text(arena, invocation_option(invocation, "group")),
        .room = arena_text(arena, invocation_option(invocation, "room")),
        .seat = arena_text(arena, invocation_option(invocation, "seat")),
    };
    return get_credentials(invocation, action_add_account(arena, &account), error);
}

const Command add_account_command = {
    .name = "jury add-account",
    .usage = "LOGIN [NAME]",
    .summary = "Add a team, a tester or another account",
    .example = "agon jury add-account team31 'Late Larks' --room 'Lab 2' --seat 14",
    .options =
        (const Option[]){
            {"role", "ROLE",
             "Instead of team: judge, admin, tester, standby, volunteer or spectator"},
            {"room", "NAME", "Its room"},
            {"seat", "NAME", "Its seat"},
            {"group", "NAME", "Its group in the standings"},
            {"organization", "NAME", "Where it is from"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 2,
    .has_json = true,
    .run = run_add_account,
};

static bool run_reset_password(Invocation *invocation, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return get_credentials(invocation, action_reset_password(arena, invocation->arguments[0]),
                           error);
}

const Command reset_password_command = {
    .name = "jury reset-password",
    .usage = "LOGIN",
    .summary = "Give an account a new password, and log it out",
    .example = "agon jury reset-password team07",
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_reset_password,
};
