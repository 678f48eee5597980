#include "shared/contest/roster.h"

#include "shared/contest/csv_file.h"
#include "shared/contest/roster_draft.h"

#include <string.h>

static const Key account_keys[] = {
    {"login", KEY_LINE(Account, login), .also = "username", .is_required = true},
    {"name", KEY_LINE(Account, name), .also = "team_name full_name", .is_required = true},
    {"organization", KEY_LINE(Account, organization), .also = "organisation institution"},
    {"group", KEY_LINE(Account, group)},
    {"room", KEY_LINE(Account, room)},
    {"seat", KEY_LINE(Account, seat)},
    {"password", KEY_TEXT(Account, password)},
    {"role", KEY_ENUM(Account, role, role_names)},
    {"ranked", KEY_FLAG(Account, is_ranked)},
    {0},
};

/* The sum that a spreadsheet has under its last row. */
static bool is_total(const Value *row)
{
    const Value *login = value_find(row, "login");
    const Value *name = value_find(row, "name");
    return login && g_regex_match_simple("^totals?\\b", login->text, G_REGEX_CASELESS, 0) &&
           (!name || !name->text[strspn(name->text, G_CSET_DIGITS)]);
}

static void read_row(RosterDraft *draft, const Value *row)
{
    g_autoptr(Account) account = account_new("", "", ROLE_TEAM);
    keys_read(row, account_keys, account);
    if (*account->login)
        roster_draft_add(draft, row, g_steal_pointer(&account));
}

static void read_table(RosterDraft *draft, const char *path)
{
    g_autofree char *text = roster_draft_read(draft, path);
    g_autoptr(Document) table =
        text ? csv_table_parse(text, account_keys, path, draft->findings) : NULL;
    guint count = table ? value_count(table->root) : 0;
    for (guint i = 0; i < count; i++) {
        const Value *row = value_at(table->root, i);
        if (i + 1 == count && is_total(row))
            value_warn(row, "this row is taken for a total, not a team; remove it");
        else
            read_row(draft, row);
    }
}

GPtrArray *roster_load(const char *path, const char *encoding, Findings *findings)
{
    RosterDraft draft = roster_draft_start(encoding, findings);
    read_table(&draft, path);
    return roster_draft_finish(&draft);
}

/* A teams.tsv is a spreadsheet's, not the ICPC's, if it names its columns. */
static char *find_table(const char *folder, const char *encoding)
{
    char *csv = roster_find_file(folder, (const char *[]){"teams.csv", NULL});
    g_autofree char *tsv = roster_find_file(folder, (const char *[]){"teams.tsv", NULL});
    if (csv || !tsv)
        return csv;
    g_autoptr(Findings) unheard = findings_new();
    const RosterDraft trial = {.encoding = encoding, .findings = unheard};
    g_autofree char *text = roster_draft_read(&trial, tsv);
    g_autoptr(Document) table = text ? csv_table_parse(text, account_keys, tsv, unheard) : NULL;
    return table ? g_steal_pointer(&tsv) : NULL;
}

static void warn_of_unused(const char *folder, const char *table, Findings *findings)
{
    g_autofree char *other =
        roster_find_file(folder, (const char *[]){"accounts.yaml", "accounts.json", "accounts.tsv",
                                                  "users.txt", NULL});
    if (other)
        findings_warn(findings, other, 0, "this is not read, since there is %s; keep one roster",
                      table);
}

GPtrArray *roster_load_folder(const char *folder, const char *encoding, Findings *findings)
{
    RosterDraft draft = roster_draft_start(encoding, findings);
    g_autofree char *table = find_table(folder, encoding);
    g_autofree char *usual = g_build_filename(folder, "teams.csv", NULL);
    if (table) {
        warn_of_unused(folder, table, findings);
        read_table(&draft, table);
    } else if (!roster_read_icpc(&draft, folder) && !roster_read_boca(&draft, folder)) {
        findings_error(findings, usual, 0,
                       "there is no such file; write one with the header \"login,name\" and a row "
                       "for each team, or save your spreadsheet as CSV");
    }
    if (draft.accounts->len == 0 && findings->error_count == draft.earlier_errors)
        findings_warn(findings, table ? table : folder, 0, "the roster is empty; add the teams");
    return roster_draft_finish(&draft);
}

char *roster_format_passwords(const GPtrArray *accounts)
{
    GString *csv = g_string_new("login,password,role,name,room,seat\n");
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = accounts->pdata[i];
        const char *texts[] = {role_names[account->role],
                               *account->name ? account->name : account->login, account->room,
                               account->seat};
        csv_append_cell(csv, account->login);
        csv_append_cell(g_string_append_c(csv, ','), account->password);
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++)
            csv_append_text(g_string_append_c(csv, ','), texts[j]);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, false);
}
