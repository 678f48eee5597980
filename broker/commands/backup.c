#include "broker/commands/commands.h"
#include "broker/standby/baseline.h"
#include "broker/standby/replica.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#include <stdlib.h>
#include <string.h>

static GBytes *read_part(const char *digest, int64_t offset_bytes, void *baseline, GError **error)
{
    return baseline_read(baseline, digest, offset_bytes, error);
}

/* With its links resolved, as far as it exists. */
static char *real_place(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    char *real = realpath(whole, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *real_parent = real_place(parent);
    return g_build_filename(real_parent, strrchr(whole, '/'), NULL);
}

static bool check_places(const char *contest, const char *store_path, const char *copy,
                         GError **error)
{
    if (!g_file_test(store_path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_INPUT, "%s has nothing to back up: it has never been served",
                         contest);
    g_autofree char *from = real_place(contest);
    g_autofree char *to = real_place(copy);
    g_autofree char *inside = g_strconcat(from, "/", NULL);
    return (!g_str_has_prefix(to, inside) && !g_str_equal(from, to)) ||
           error_set(error, ERROR_INPUT, "%s lies in the contest's folder; name a place outside it",
                     copy);
}

static char *contest_id_in(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, STORE_IN_FOLDER, NULL);
    g_autoptr(Store) store = store_open(path, STORE_READ, NULL);
    return store ? store_contest_id(store) : NULL;
}

static bool check_same_contest(const char *contest, const char *copy, GError **error)
{
    g_autofree char *id = contest_id_in(contest);
    g_autofree char *copied_id = contest_id_in(copy);
    return !id || !copied_id || g_str_equal(id, copied_id) ||
           error_set(error, ERROR_INPUT,
                     "%s holds another contest, which would be lost; name a new folder", copy);
}

static bool run_backup(Invocation *invocation, GError **error)
{
    const char *contest = invocation->arguments[0];
    const char *copy = invocation->arguments[1];
    g_autofree char *store_path = g_build_filename(contest, STORE_IN_FOLDER, NULL);
    g_autofree char *snapshot_path = g_build_filename(copy, "state", "snapshot.db", NULL);
    if (!check_places(contest, store_path, copy, error) ||
        !check_same_contest(contest, copy, error))
        return false;
    g_autoptr(Replica) replica = replica_open(copy, error);
    Store *reader = replica ? store_open(store_path, STORE_READ, error) : NULL;
    g_autoptr(Baseline) baseline =
        reader ? baseline_make(contest, reader, snapshot_path, error) : NULL;
    if (!baseline ||
        !replica_take_baseline(replica, baseline->message, read_part, baseline, 0, error))
        return false;
    print_result("%s is a copy of %s, with its passwords and keys. To serve it: agon promote %s",
                 copy, contest, copy);
    return true;
}

const Command backup_command = {
    .name = "backup",
    .usage = "DIR COPY",
    .about = "Copies the contest in DIR, with its store as of one moment, whether or not it is "
             "being\nserved. COPY is a new folder, or an earlier backup to bring up to date.",
    .example = "agon backup my-contest /media/stick/my-contest",
    .least_arguments = 2,
    .most_arguments = 2,
    .run = run_backup,
};
