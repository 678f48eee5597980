/* A client's key comes from its password and the broker's key, so a contest that has both of
 * another's admits the same people, by the same connect file. */
#include "broker/commands/commands.h"
#include "broker/credentials.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/roster.h"

#include <stdlib.h>

#define MOST_FILE_BYTES (64 * MIB)
#define MOST_LOGINS_NAMED 5

/* The round that is over. Its problems may be gone. */
typedef struct {
    const char *path;
    Store *store;
    GPtrArray *accounts; /* All of them. */
    GPtrArray *added;    /* By the jury. */
} Earlier;

static void earlier_clear(Earlier *earlier)
{
    g_clear_pointer(&earlier->store, store_free);
    g_clear_pointer(&earlier->accounts, g_ptr_array_unref);
    g_clear_pointer(&earlier->added, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Earlier, earlier_clear)

static char *state_file(const char *contest, const char *name)
{
    return g_build_filename(contest, "state", name, NULL);
}

static bool has_state_file(const char *contest, const char *name)
{
    g_autofree char *path = state_file(contest, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool earlier_load(Earlier *earlier, GError **error)
{
    if (!has_state_file(earlier->path, "broker.key") ||
        !has_state_file(earlier->path, "contest.db"))
        return error_set(error, ERROR_INPUT,
                         "%s has no passwords to carry; name first the round that has been served",
                         earlier->path);
    g_autofree char *passwords = state_file(earlier->path, "passwords.csv");
    g_autofree char *store = state_file(earlier->path, "contest.db");
    g_autoptr(Findings) findings = findings_new();
    earlier->accounts = roster_load(passwords, "utf-8", findings);
    earlier->store = findings_report(findings, error) ? store_open(store, STORE_READ, error) : NULL;
    g_autoptr(GPtrArray) nobody = g_ptr_array_new();
    earlier->added = earlier->store ? credentials_added_accounts(earlier->store, nobody) : NULL;
    return earlier->store != NULL;
}

static bool copy_secret(const char *from, const char *to, GError **error)
{
    g_autoptr(GBytes) data = file_read(from, MOST_FILE_BYTES, error);
    return data &&
           file_write(to, g_bytes_get_data(data, NULL), g_bytes_get_size(data), 0600, error);
}

/* Also stops the two folders from being named the wrong way round. */
static bool check_unplayed(const Premises *next, GError **error)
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

static void add_logins(GHashTable *logins, const GPtrArray *accounts)
{
    for (guint i = 0; i < accounts->len; i++)
        g_hash_table_add(logins, login_fold(((const Account *)accounts->pdata[i])->login));
}

static bool check_nobody_is_dropped(const Earlier *earlier, const Premises *next, GError **error)
{
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_logins(kept, next->edition->folder->accounts);
    add_logins(kept, earlier->added);
    g_autoptr(GString) names = g_string_new("");
    unsigned count = 0;
    for (guint i = 0; i < earlier->accounts->len; i++) {
        g_autofree char *login = login_fold(((const Account *)earlier->accounts->pdata[i])->login);
        if (!g_hash_table_contains(kept, login) && ++count <= MOST_LOGINS_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", login);
    }
    return count == 0 ||
           error_set(error, ERROR_INPUT,
                     "the roster of %s lacks %u account%s (%s%s); copy the earlier round's "
                     "teams.csv there, or add --drop to leave them out",
                     next->path, count, text_plural(count), names->str,
                     count > MOST_LOGINS_NAMED ? ", …" : "");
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

static bool carry_files(const char *from, const Premises *next, GError **error)
{
    g_autofree char *connect = state_file(from, "connect");
    unlink(next->connect_path);
    return carry_file(from, next->path, "broker.key", error) &&
           carry_file(from, next->path, "passwords.csv", error) &&
           (!has_state_file(from, "connect") || file_copy(connect, next->connect_path, error));
}

static bool carry(const Earlier *earlier, Premises *next, GError **error)
{
    if (!carry_files(earlier->path, next, error))
        return false;
    credentials_inherit(next, earlier->store);
    return store_commit(next->store, error);
}

static bool run_carry(Invocation *invocation, GError **error)
{
    const char *from = invocation->arguments[0];
    const char *to = invocation->arguments[1];
    g_autofree char *real_from = realpath(from, NULL);
    g_autofree char *real_to = realpath(to, NULL);
    if (real_from && g_strcmp0(real_from, real_to) == 0)
        return error_set(error, ERROR_INPUT, "%s and %s are one folder; name two rounds", from, to);
    g_auto(Earlier) earlier = {.path = from};
    g_autoptr(Premises) next = earlier_load(&earlier, error) ? premises_open(to, error) : NULL;
    if (!next || !check_unplayed(next, error) ||
        !(invocation_has(invocation, "drop") || check_nobody_is_dropped(&earlier, next, error)) ||
        !carry(&earlier, next, error))
        return false;
    json_object_set_new(invocation->json, "path", json_text(to));
    if (!invocation->json)
        print_result("%s now has the passwords and the connect file of %s. Serve it at the same "
                     "address,\nand consoles and testers move over by themselves.",
                     to, from);
    return true;
}

const Command carry_command = {
    .name = "carry",
    .usage = "FROM TO",
    .about =
        "Gives the contest in TO the key and the passwords of the one in FROM, so that the same "
        "slips\nand kits serve both. Run it when FROM is over, and then serve TO at the same "
        "address.\nA password that TO's roster sets anew stands. Runs, questions and rulings stay "
        "behind.",
    .example = "agon carry practice main",
    .options =
        (const Option[]){{"drop", NULL, "Leave out the accounts that TO's roster lacks"}, {0}},
    .least_arguments = 2,
    .most_arguments = 2,
    .has_json = true,
    .run = run_carry,
};
