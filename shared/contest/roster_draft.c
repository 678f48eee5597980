#include "shared/contest/roster_draft.h"

#include "shared/base/files.h"
#include "shared/base/keys.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"
#include "shared/base/units.h"
#include "shared/contest/csv_file.h"

#include <string.h>

#define LARGEST_ROSTER_BYTES (16 * MIB)
/* A short cell takes a hundred times its size in memory, so the file's size is not bound enough. */
#define MAX_ACCOUNTS 50000
#define MAX_LINES 150000
#define MAX_CELLS 1000000
#define MAX_COLUMNS 16384 /* As in a spreadsheet. */

RosterDraft roster_draft_start(const char *encoding, Findings *findings)
{
    return (RosterDraft){
        .encoding = encoding,
        .findings = findings,
        .earlier_errors = findings->error_count,
        .accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free),
        .places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
}

GPtrArray *roster_draft_finish(RosterDraft *draft)
{
    g_hash_table_unref(draft->places);
    if (draft->findings->error_count > draft->earlier_errors)
        g_ptr_array_set_size(draft->accounts, 0);
    return draft->accounts;
}

/* Whichever separator the file has. Empty rows and the empty end of a row are not kept, so they do
 * not count. */
static bool check_size(const char *text, const char *path, Findings *findings)
{
    size_t line_count = 0;
    size_t cell_count = 0;
    for (unsigned line = 1; *text; line++) {
        size_t column = 1;
        size_t last_filled = 0;
        for (; *text && *text != '\n'; text++) {
            if (strchr(CSV_SEPARATORS, *text))
                column++;
            else if (*text != ' ')
                last_filled = column;
        }
        text += *text == '\n';
        line_count += last_filled > 0;
        cell_count += last_filled;
        if (column > MAX_COLUMNS || line_count > MAX_LINES || cell_count > MAX_CELLS) {
            findings_error(findings, path, line,
                           "a roster has at most %d lines, %d columns and %d cells; remove what "
                           "is repeated or not used",
                           MAX_LINES, MAX_COLUMNS, MAX_CELLS);
            return false;
        }
    }
    return true;
}

char *roster_draft_read(const RosterDraft *draft, const char *path)
{
    const TextFileKind kind = {
        .encoding = draft->encoding,
        .cure = "save it as UTF-8, or name its encoding in contest.yaml, as in "
                "\"encoding: windows-1251\" or \"encoding: utf-16\"",
        .limit_bytes = LARGEST_ROSTER_BYTES,
    };
    g_autofree char *text = text_file_read(path, &kind, draft->findings);
    return text && check_size(text, path, draft->findings) ? g_steal_pointer(&text) : NULL;
}

static void check_login(const Value *row, const Account *account, const char *folded)
{
    g_autoptr(GError) error = NULL;
    if (!login_check(account->login, &error))
        value_error(row, "%s", error->message);
    Role kept_for = login_standard_role(folded);
    if (kept_for != ROLE_COUNT && account->role != kept_for)
        value_error(row, "the login %s is kept for the role %s; choose another", folded,
                    role_names[kept_for]);
}

void roster_draft_add(RosterDraft *draft, const Value *row, Account *account)
{
    if (++draft->added_count > MAX_ACCOUNTS) {
        if (draft->added_count == MAX_ACCOUNTS + 1)
            value_error(row, "a roster has at most %d accounts; remove some", MAX_ACCOUNTS);
        account_free(account);
        return;
    }
    g_ptr_array_add(draft->accounts, account);
    account->is_ranked &= account->role == ROLE_TEAM;
    g_autofree char *folded = login_fold(account->login);
    check_login(row, account, folded);
    const char *earlier = g_hash_table_lookup(draft->places, folded);
    g_autofree char *file = g_path_get_basename(row->document->path);
    if (earlier)
        value_error(row,
                    "the login %s is already on %s, and letter case does not count; give each "
                    "account its own",
                    account->login, earlier);
    else
        g_hash_table_insert(draft->places, g_steal_pointer(&folded),
                            g_strdup_printf("line %u of %s", row->line, file));
}

bool roster_draft_read_type(const Value *type, Account *account)
{
    static const char *const onlookers[] = {
        "analyst", "staff", "coach",  "balloon",   "score",      "scoreboard", "spectator",
        "public",  "site",  "feeder", "judgehost", "api_reader", "api_writer", "api_source_reader",
        "cds",
    };
    if (!type)
        return true;
    if (text_index_of(type->text, onlookers, G_N_ELEMENTS(onlookers)) >= 0) {
        value_warn(type,
                   "this account is left out, since Agon has none of the type %s; make it a "
                   "judge if it may see everything",
                   type->text);
        return false;
    }
    int role = value_choose(type, role_names, ROLE_COUNT);
    if (role >= 0)
        account->role = role;
    return role >= 0;
}

char *roster_find_file(const char *folder, const char *const *names)
{
    g_auto(GStrv) present = folder_list(folder, NULL);
    for (; present && *names; names++) {
        int index = text_index_of(*names, (const char **)present, g_strv_length(present));
        if (index >= 0)
            return g_build_filename(folder, present[index], NULL);
    }
    return NULL;
}
