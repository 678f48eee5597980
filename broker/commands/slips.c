#include "broker/handouts/slips.h"
#include "broker/commands/commands.h"
#include "broker/export/own_files.h"
#include "broker/folder/contest_folder.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/contest/roster.h"

#include <string.h>

static GPtrArray *load_issued(const char *contest, Findings *findings)
{
    g_autofree char *path = g_build_filename(contest, "state", "passwords.csv", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? roster_load(path, "utf-8", findings)
                                                 : g_ptr_array_new();
}

static GHashTable *index_by_login(const GPtrArray *accounts)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < accounts->len; i++)
        g_hash_table_insert(index, login_fold(((Account *)accounts->pdata[i])->login),
                            accounts->pdata[i]);
    return index;
}

/* The roster has the latest names and seats. Gives a login that has no password yet, or NULL. */
static const char *take_from_roster(GPtrArray *issued, const GPtrArray *roster)
{
    g_autoptr(GHashTable) index = index_by_login(issued);
    for (guint i = 0; i < roster->len; i++) {
        const Account *listed = roster->pdata[i];
        g_autofree char *login = login_fold(listed->login);
        Account *account = g_hash_table_lookup(index, login);
        if (!account)
            return listed->login;
        char **fields[] = {&account->name, &account->room, &account->seat};
        const char *texts[] = {listed->name, listed->room, listed->seat};
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++) {
            g_free(*fields[j]);
            *fields[j] = g_strdup(texts[j]);
        }
    }
    return NULL;
}

/* With the passwords that the running broker has, or else those that the next one will have. */
static GPtrArray *load_accounts(const char *contest, const GPtrArray *roster, GError **error)
{
    g_autoptr(GError) trouble = NULL;
    g_autoptr(ContestFolder) contest_folder = contest_folder_open(contest, &trouble);
    if (trouble && error_kind(trouble) != ERROR_REFUSED) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return NULL;
    }
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) issued = load_issued(contest, findings);
    if (!findings_report(findings, error))
        return NULL;
    const char *unknown = take_from_roster(issued, roster);
    if (!unknown)
        return g_steal_pointer(&issued);
    error_set(
        error, ERROR_REFUSED,
        "%s has no password yet, since the broker has an older roster; run `agon jury reload`",
        unknown);
    return NULL;
}

/* On loan. */
static GPtrArray *choose(const Invocation *invocation, const GPtrArray *accounts, GError **error)
{
    const char *role_name = invocation_option(invocation, "role");
    const char *login = invocation_option(invocation, "login");
    int role = role_name ? text_index_of(role_name, role_names, ROLE_COUNT) : ROLE_TEAM;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < accounts->len; i++) {
        Account *account = accounts->pdata[i];
        if (login ? logins_match(login, account->login) : (int)account->role == role)
            g_ptr_array_add(chosen, account);
    }
    slips_sort(chosen);
    if (chosen->len)
        return g_steal_pointer(&chosen);
    error_set(error, ERROR_INPUT,
              "no account has the %s \"%s\"; state/passwords.csv lists them all",
              login ? "login" : "role",
              login       ? login
              : role_name ? role_name
                          : "team");
    return NULL;
}

static bool check_passwords(const GPtrArray *accounts, GError **error)
{
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = accounts->pdata[i];
        if (!*account->password)
            return error_set(error, ERROR_REFUSED,
                             "state/passwords.csv lacks the password of %s; write it there from "
                             "the old slip, or run `agon jury reset-password`",
                             account->login);
    }
    return true;
}

static bool write_slips(Invocation *invocation, const char *contest_name, const GPtrArray *accounts,
                        GError **error)
{
    g_autofree char *state = g_build_filename(invocation->arguments[0], "state", NULL);
    const char *output = invocation_option(invocation, "output");
    const char *folder = text_is_empty(output) ? state : output;
    g_autofree char *text_path = g_build_filename(folder, "slips.txt", NULL);
    g_autofree char *page_path = g_build_filename(folder, "slips.html", NULL);
    g_autofree char *text = slips_as_text(contest_name, accounts);
    g_autofree char *page = slips_as_page(contest_name, accounts);
    g_autofree char *real_folder = path_resolve(folder);
    g_autofree char *real_state = path_resolve(state);
    /* Among a problem's attachments, the passwords would go to every team. */
    if (!g_str_equal(real_folder, real_state) &&
        !own_files_check_output(invocation->arguments[0], text_path, error))
        return false;
    if (!folder_make(folder, error) || !file_write(text_path, text, strlen(text), 0600, error) ||
        !file_write(page_path, page, strlen(page), 0600, error))
        return false;
    if (invocation->json)
        json_object_update_new(invocation->json,
                               json_pack("{si so so}", "slips", (int)accounts->len, "text",
                                         json_text(text_path), "page", json_text(page_path)));
    else
        print_result("Wrote %u slip%s. Print one of:\n  %s\n  %s", accounts->len,
                     text_plural(accounts->len), page_path, text_path);
    return true;
}

static bool run_slips(Invocation *invocation, GError **error)
{
    const char *contest = invocation->arguments[0];
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) folder = contest_files_load(contest, findings);
    if (findings->error_count)
        return findings_report(findings, error);
    g_autoptr(GPtrArray) accounts = load_accounts(contest, folder->accounts, error);
    g_autoptr(GPtrArray) chosen = accounts ? choose(invocation, accounts, error) : NULL;
    return chosen && check_passwords(chosen, error) &&
           write_slips(invocation, folder->settings->name, chosen, error);
}

const Command slips_command = {
    .name = "slips",
    .usage = "DIR",
    .about = "Writes the teams' passwords as slips to print and cut apart, in the order of rooms "
             "and\nseats: slips.html for a browser, and slips.txt.",
    .example = "agon slips my-contest",
    .options =
        (const Option[]){
            {"output", "FOLDER", "Where to write (default: DIR/state, which only you can read)"},
            {"role", "ROLE", "For the accounts of another role, such as judge"},
            {"login", "LOGIN", "For one account"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_slips,
};
