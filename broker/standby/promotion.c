#include "broker/standby/promotion.h"

#include "broker/folder/contest_folder.h"
#include "broker/ledger/takeover.h"
#include "broker/ledger/vouchers.h"
#include "broker/ledger/wall_clock.h"
#include "broker/standby/baseline.h"
#include "broker/standby/links.h"
#include "broker/standby/replica.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/wire/succession.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

/* A standby hears from a live broker each second. */
#define LISTENING_MS 2500

static bool is_still_fed(int mark_fd)
{
    struct stat before;
    struct stat after;
    fstat(mark_fd, &before);
    g_usleep(LISTENING_MS * US_PER_MS);
    fstat(mark_fd, &after);
    return before.st_mtim.tv_sec != after.st_mtim.tv_sec;
}

static bool stop_standby(const char *mark_path, GError **error)
{
    g_auto(Descriptor) fd = open(mark_path, O_WRONLY | O_CLOEXEC);
    struct flock holder = {.l_type = F_WRLCK};
    if (fd < 0 || fcntl(fd, F_GETLK, &holder) != 0 || holder.l_type == F_UNLCK)
        return true;
    if (is_still_fed(fd))
        return error_set(error, ERROR_REFUSED,
                         "the broker still answers this standby, and a contest must not have two; "
                         "stop it or unplug its machine first");
    /* Asked again, so that the signal goes to whoever holds the lock now. */
    holder = (struct flock){.l_type = F_WRLCK};
    if (fcntl(fd, F_GETLK, &holder) == 0 && holder.l_type != F_UNLCK && holder.l_pid > 0 &&
        kill(holder.l_pid, SIGTERM) == 0)
        return lockf(fd, F_LOCK, 0) == 0 || error_from_errno(error, ERROR_UNAVAILABLE, mark_path);
    return true;
}

/* The epoch is the second of the promotion, so that it also outranks that of another copy which was
 * promoted earlier, and which this one never heard of. */
static void raise_epoch(Store *store)
{
    int64_t now_unix_ms = wall_clock_boot_unix_ms(store) + wall_clock_uptime_ms();
    store_write(store, "UPDATE contest SET epoch = max(epoch + 1, replaced_by_epoch + 1, ?)",
                NUMBER(now_unix_ms / MS_PER_S));
    takeover_clear(store);
    vouchers_reserve_numbers(store);
    store_write(store,
                "INSERT INTO log (at_unix_ms, action) SELECT ?, 'a copy takes over; new runs are"
                " numbered from ' || first_run FROM contest",
                NUMBER(now_unix_ms));
    /* Or the dashboard would go on missing the standby that this machine was. */
    store_write(store,
                "DELETE FROM addresses WHERE login IN (SELECT login FROM accounts WHERE role = ?)",
                TEXT(role_names[ROLE_STANDBY]));
}

static bool check_is_whole(const char *path, GError **error)
{
    g_autofree char *store_path = g_build_filename(path, STORE_IN_FOLDER, NULL);
    return g_file_test(store_path, G_FILE_TEST_EXISTS) ||
           error_set(
               error, ERROR_INPUT,
               "%s holds no whole copy of a contest; `agon standby` or `agon backup` makes one",
               path);
}

bool promotion_make(const char *path, GError **error)
{
    g_autofree char *store_path = g_build_filename(path, STORE_IN_FOLDER, NULL);
    g_autofree char *mark_path = g_build_filename(path, REPLICA_MARK, NULL);
    if (!check_is_whole(path, error) || !stop_standby(mark_path, error))
        return false;
    g_auto(Descriptor) lock_fd = contest_folder_lock(path, error);
    g_autoptr(Store) store = lock_fd >= 0 && links_restore(path, error)
                                 ? store_open(store_path, STORE_WRITE, error)
                                 : NULL;
    if (!store)
        return false;
    raise_epoch(store);
    if (!store_commit(store, error))
        return false;
    unlink(mark_path);
    print_note("Promoted. From now on `agon serve` starts this folder.");
    return true;
}

static bool copy_folder(const char *from, const char *to, GError **error)
{
    g_autoptr(Replica) replica = replica_open(to, error);
    return replica && replica_take_folder(replica, from, error);
}

TemporaryFolder *promotion_make_trial(const char *path, GError **error)
{
    g_autoptr(TemporaryFolder) trial =
        check_is_whole(path, error) ? temporary_folder_new(g_get_tmp_dir(), error) : NULL;
    if (!trial || !copy_folder(path, trial, error))
        return NULL;
    g_autofree char *store_path = g_build_filename(trial, STORE_IN_FOLDER, NULL);
    g_autofree char *mark_path = g_build_filename(trial, REPLICA_MARK, NULL);
    g_autoptr(Store) store = store_open(store_path, STORE_WRITE, error);
    if (!store)
        return NULL;
    store_write(store, "UPDATE contest SET id = lower(hex(randomblob(16))), epoch = ?",
                NUMBER(SUCCESSION_FIRST_EPOCH));
    takeover_clear(store);
    unlink(mark_path);
    return store_commit(store, error) ? g_steal_pointer(&trial) : NULL;
}
