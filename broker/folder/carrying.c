#include "broker/folder/carrying.h"

#include "broker/folder/credentials.h"
#include "broker/ledger/ledger.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/units.h"

#include <stdlib.h>

#define MAX_FILE_BYTES (64 * MIB)
#define MAX_LOGINS_NAMED 5

static char *state_file(const char *contest, const char *name)
{
    return g_build_filename(contest, "state", name, NULL);
}

static bool has_state_file(const char *contest, const char *name)
{
    g_autofree char *path = state_file(contest, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool copy_secret(const char *from, const char *to, GError **error)
{
    g_autoptr(GBytes) data = file_read(from, MAX_FILE_BYTES, error);
    return data &&
           file_write(to, g_bytes_get_data(data, NULL), g_bytes_get_size(data), 0600, error);
}

/* Also stops the two folders from being named the wrong way round. */
static bool check_unplayed(const ContestFolder *next, GError **error)
{
    g_autoptr(Rows) rows = store_read_all(
        next->store,
        "SELECT 1 FROM runs JOIN accounts ON login = team WHERE role = 'team' LIMIT 1");
    return !rows_next(rows) ||
           error_set(error, ERROR_REFUSED,
                     "teams already have runs in %s, so it keeps its passwords; name the earlier "
                     "round first and the coming one second",
                     next->path);
}

static bool check_nobody_is_dropped(const Ledger *earlier, const ContestFolder *next,
                                    GError **error)
{
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *roster = next->config->files->accounts;
    g_autoptr(GPtrArray) added = credentials_added_accounts(earlier->store, roster);
    for (guint i = 0; i < roster->len + added->len; i++) {
        const Account *account = i < roster->len ? roster->pdata[i] : added->pdata[i - roster->len];
        g_hash_table_add(kept, login_fold(account->login));
    }
    g_autoptr(GString) names = g_string_new("");
    unsigned count = 0;
    for (guint i = 0; i < earlier->members->len; i++) {
        const Member *member = earlier->members->pdata[i];
        if (!member->has_left && !g_hash_table_contains(kept, member->login) &&
            ++count <= MAX_LOGINS_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", member->login);
    }
    return count == 0 ||
           error_set(error, ERROR_INPUT,
                     "the roster of %s lacks %u account%s (%s%s); copy the earlier round's "
                     "teams.csv there, or add --drop to leave them out",
                     next->path, count, text_plural(count), names->str,
                     count > MAX_LOGINS_NAMED ? ", …" : "");
}

/* What the folder had of its own may be on slips and in kits, so its first copy is kept. */
static bool carry_file(const char *from, const char *to, const char *name, GError **error)
{
    g_autofree char *source = state_file(from, name);
    g_autofree char *target = state_file(to, name);
    g_autofree char *own = g_strconcat(target, ".replaced", NULL);
    return (g_file_test(own, G_FILE_TEST_EXISTS) || copy_secret(target, own, error)) &&
           copy_secret(source, target, error);
}

static bool carry_files(const char *from, const ContestFolder *next, GError **error)
{
    g_autofree char *connect = state_file(from, "connect");
    unlink(next->connect_path);
    return carry_file(from, next->path, "broker.key", error) &&
           carry_file(from, next->path, "passwords.csv", error) &&
           (!has_state_file(from, "connect") || file_copy(connect, next->connect_path, error));
}

/* Rulings stay behind, and a revoked tester must not come back with its old password. */
static bool shut_out_disabled(const Ledger *earlier, const ContestFolder *next, GError **error)
{
    for (guint i = 0; i < earlier->members->len; i++) {
        const Member *member = earlier->members->pdata[i];
        g_autofree char *password =
            member->is_disabled ? credentials_password(next, member->login, NULL) : NULL;
        if (!password)
            continue;
        if (!credentials_reset(next, member->account, error))
            return false;
        print_note("%s was disabled, so it gets a new password.", member->login);
    }
    return true;
}

static bool take_over(const Ledger *earlier, const char *path, bool may_drop, GError **error)
{
    g_autoptr(ContestFolder) next = contest_folder_open(path, error);
    if (!next || !check_unplayed(next, error) ||
        !(may_drop || check_nobody_is_dropped(earlier, next, error)) ||
        !carry_files(earlier->contest_folder->path, next, error))
        return false;
    credentials_inherit(next, earlier->store);
    return store_commit(next->store, error);
}

static bool check_pair(const char *from, const char *to, GError **error)
{
    g_autofree char *real_from = realpath(from, NULL);
    g_autofree char *real_to = realpath(to, NULL);
    if (real_from && g_strcmp0(real_from, real_to) == 0)
        return error_set(error, ERROR_INPUT, "%s and %s are one folder; name two rounds", from, to);
    if (!has_state_file(from, "broker.key"))
        return error_set(error, ERROR_INPUT,
                         "%s has no passwords to carry; name first the round that has been served",
                         from);
    return true;
}

ContestFolder *carrying_open(const char *from, const char *to, bool may_drop, GError **error)
{
    g_autoptr(ContestFolder) viewed =
        check_pair(from, to, error) ? contest_folder_view(from, error) : NULL;
    g_autoptr(Ledger) earlier = viewed ? ledger_load(viewed, error) : NULL;
    if (!earlier || !take_over(earlier, to, may_drop, error))
        return NULL;
    /* Opened anew, it issues the passwords that it has been given. */
    g_autoptr(ContestFolder) next = contest_folder_open(to, error);
    bool is_done =
        next && shut_out_disabled(earlier, next, error) && store_commit(next->store, error);
    return is_done ? g_steal_pointer(&next) : NULL;
}
