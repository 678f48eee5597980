#include "broker/commands/commands.h"
#include "broker/standby/baseline.h"
#include "broker/standby/replica.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"

#include <stdlib.h>
#include <string.h>

static bool check_places(const char *contest, const char *store_path, const char *copy,
                         GError **error)
{
    if (!g_file_test(store_path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_INPUT, "%s has nothing to back up: it has never been served",
                         contest);
    g_autofree char *from = path_resolve(contest);
    g_autofree char *to = path_resolve(copy);
    return !path_lies_in(to, from) ||
           error_set(error, ERROR_INPUT, "%s lies in the contest's folder; name a place outside it",
                     copy);
}

/* Gives the contest's id, or NULL if the store cannot be read. */
static char *read_contest(const char *store_path, int64_t *out_epoch)
{
    g_autoptr(Store) store = store_open(store_path, STORE_READ, NULL);
    g_autoptr(Rows) rows = store ? store_read_all(store, "SELECT id, epoch FROM contest") : NULL;
    if (!rows || !rows_next(rows))
        return NULL;
    *out_epoch = rows_number(rows, 1);
    return g_strdup(rows_text(rows, 0));
}

/* A promoted contest may lack the last moments before its promotion, and is newer all the same. */
static bool check_is_newer(const char *contest, const char *store_path, const char *copy,
                           GError **error)
{
    g_autofree char *copied_path = g_build_filename(copy, STORE_IN_FOLDER, NULL);
    int64_t epoch = 0;
    int64_t copied_epoch = 0;
    g_autofree char *id = read_contest(store_path, &epoch);
    g_autofree char *copied_id = read_contest(copied_path, &copied_epoch);
    if (!id || !copied_id)
        return true;
    if (!g_str_equal(id, copied_id))
        return error_set(error, ERROR_INPUT,
                         "%s holds another contest, which would be lost; name a new folder", copy);
    if (epoch > copied_epoch ||
        (epoch == copied_epoch && replica_store_includes(store_path, copied_path)))
        return true;
    return error_set(error, ERROR_INPUT,
                     "%s is newer than %s, and what it has in addition would be lost; check the "
                     "order of the two, or name a new folder",
                     copy, contest);
}

static bool run_backup(Invocation *invocation, GError **error)
{
    const char *contest = invocation->arguments[0];
    const char *copy = invocation->arguments[1];
    g_autofree char *store_path = g_build_filename(contest, STORE_IN_FOLDER, NULL);
    if (!check_places(contest, store_path, copy, error) ||
        !check_is_newer(contest, store_path, copy, error))
        return false;
    g_autoptr(Replica) replica = replica_open(copy, error);
    if (!replica || !replica_take_folder(replica, contest, error))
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
