#include "broker/standby/replication.h"

#include "shared/base/disk.h"
#include "shared/base/error.h"
#include "shared/base/files.h"

#include <sys/stat.h>

#define MAX_QUEUED_BYTES (128 * MIB)

typedef struct {
    GBytes *packed; /* A Change. */
    int64_t made_mono_ms;
} Commit;

struct Follower {
    Replication *replication;
    char *snapshot_path;
    uint64_t baseline_id;
    bool is_fed; /* The queue has every commit since the baseline that it has not confirmed. */
    GQueue commits;
    int64_t queued_bytes;
    uint64_t confirmed_count;
    int64_t lacks_since_mono_ms; /* Or 0. */

    GThread *thread;
    gint has_thread_ended;
    Store *reader; /* These three are the thread's while there is one. */
    Baseline *baseline;
    GError *error;
};

struct Replication {
    char *contest_path;
    char *store_path;
    char *passwords_path;
    char *snapshots_dir;
    Store *store;
    GHashTable *followers; /* By login. */
    struct stat passwords_status;
};

static void drop_oldest(Follower *follower)
{
    g_autofree Commit *commit = g_queue_pop_head(&follower->commits);
    follower->queued_bytes -= (int64_t)g_bytes_get_size(commit->packed);
    g_bytes_unref(commit->packed);
}

static void note_lack(Follower *follower)
{
    if (!follower->lacks_since_mono_ms)
        follower->lacks_since_mono_ms = now_mono_ms();
}

static void stop_feeding(Follower *follower)
{
    follower->is_fed = false;
    note_lack(follower);
    while (follower->commits.length)
        drop_oldest(follower);
    if (!follower->thread)
        g_clear_pointer(&follower->baseline, baseline_free);
}

static void follower_free(void *data)
{
    Follower *follower = data;
    g_clear_pointer(&follower->thread, g_thread_join);
    stop_feeding(follower);
    g_clear_error(&follower->error);
    g_free(follower->snapshot_path);
    g_free(follower);
}

Replication *replication_new(const char *contest_path, Store *store)
{
    Replication *replication = g_new(Replication, 1);
    *replication = (Replication){
        .contest_path = g_strdup(contest_path),
        .store_path = g_build_filename(contest_path, STORE_IN_FOLDER, NULL),
        .passwords_path = g_build_filename(contest_path, PASSWORDS_IN_FOLDER, NULL),
        .snapshots_dir = g_build_filename(contest_path, "state", "snapshots", NULL),
        .store = store,
        .followers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, follower_free),
    };
    folder_remove(replication->snapshots_dir);
    return replication;
}

void replication_free(Replication *replication)
{
    store_record(replication->store, NULL, NULL);
    g_hash_table_unref(replication->followers);
    g_free(replication->contest_path);
    g_free(replication->store_path);
    g_free(replication->passwords_path);
    g_free(replication->snapshots_dir);
    g_free(replication);
}

Follower *replication_follower(Replication *replication, const char *login)
{
    Follower *follower = g_hash_table_lookup(replication->followers, login);
    if (follower)
        return follower;
    follower = g_new(Follower, 1);
    *follower =
        (Follower){.replication = replication,
                   .snapshot_path = g_strdup_printf("%s/%u.db", replication->snapshots_dir,
                                                    g_hash_table_size(replication->followers))};
    g_hash_table_insert(replication->followers, g_strdup(login), follower);
    return follower;
}

void replication_start_over(Replication *replication)
{
    g_autoptr(GList) followers = g_hash_table_get_values(replication->followers);
    for (const GList *each = followers; each; each = each->next)
        stop_feeding(each->data);
}

int64_t replication_lag_ms(const Replication *replication, const char *login)
{
    const Follower *follower = g_hash_table_lookup(replication->followers, login);
    return follower && follower->lacks_since_mono_ms ? now_mono_ms() - follower->lacks_since_mono_ms
                                                     : 0;
}

bool replication_has_followers(const Replication *replication)
{
    return g_hash_table_size(replication->followers) > 0;
}

/* The file is replaced in the turn of the commit that needs it, so they travel together. */
static GBytes *read_new_passwords(Replication *replication)
{
    struct stat now;
    const struct stat *then = &replication->passwords_status;
    if (stat(replication->passwords_path, &now) != 0 ||
        (now.st_ino == then->st_ino && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == then->st_mtim.tv_nsec))
        return NULL;
    replication->passwords_status = now;
    return file_read(replication->passwords_path, MAX_QUEUED_BYTES, NULL);
}

static GBytes *pack_change(Replication *replication, GBytes *changeset)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) passwords = read_new_passwords(replication);
    Wire__Change *change = wire_new(arena, change);
    change->changeset = arena_bytes(arena, changeset);
    if (passwords)
        change->passwords = arena_bytes(arena, passwords);
    return wire_pack(change);
}

static void enqueue(Follower *follower, GBytes *packed)
{
    Commit commit = {g_bytes_ref(packed), now_mono_ms()};
    g_queue_push_tail(&follower->commits, g_memdup2(&commit, sizeof commit));
    follower->queued_bytes += (int64_t)g_bytes_get_size(packed);
    note_lack(follower);
    if (follower->queued_bytes > MAX_QUEUED_BYTES)
        stop_feeding(follower);
}

static void on_commit(GBytes *changeset, void *data)
{
    Replication *replication = data;
    if (!changeset) {
        replication_start_over(replication);
        return;
    }
    g_autoptr(GBytes) packed = pack_change(replication, changeset);
    g_autoptr(GList) followers = g_hash_table_get_values(replication->followers);
    bool is_wanted = false;
    for (const GList *each = followers; each; each = each->next) {
        Follower *follower = each->data;
        is_wanted |= follower->is_fed;
        if (follower->is_fed)
            enqueue(follower, packed);
    }
    if (!is_wanted)
        store_record(replication->store, NULL, NULL);
}

/* A snapshot must never take the room that the next run needs. */
static bool check_room(const Replication *replication, GError **error)
{
    struct stat store;
    Disk disk;
    if (stat(replication->store_path, &store) != 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, replication->store_path);
    int64_t needed_bytes = 2 * store.st_size + 16 * MIB;
    if (!disk_survey(replication->store_path, &disk, error))
        return false;
    return disk.free_bytes >= needed_bytes ||
           error_set(error, ERROR_UNAVAILABLE, "the broker's disk needs %s free for a snapshot",
                     format_size(needed_bytes).text);
}

static void *make_baseline(void *data)
{
    Follower *follower = data;
    follower->baseline =
        baseline_make(follower->replication->contest_path, g_steal_pointer(&follower->reader),
                      follower->snapshot_path, &follower->error);
    g_atomic_int_set(&follower->has_thread_ended, true);
    return NULL;
}

static void begin_baseline(Follower *follower, uint64_t id)
{
    Replication *replication = follower->replication;
    stop_feeding(follower);
    g_clear_error(&follower->error);
    follower->baseline_id = id;
    follower->confirmed_count = 0;
    if (check_room(replication, &follower->error) &&
        folder_make(replication->snapshots_dir, &follower->error))
        follower->reader = store_open(replication->store_path, STORE_READ, &follower->error);
    if (!follower->reader)
        return;
    store_record(replication->store, on_commit, replication);
    follower->is_fed = true;
    follower->has_thread_ended = false;
    follower->thread = g_thread_new("baseline", make_baseline, follower);
}

bool follower_is_baseline_made(Follower *follower, uint64_t id)
{
    if (follower->thread && !g_atomic_int_get(&follower->has_thread_ended))
        return false;
    g_clear_pointer(&follower->thread, g_thread_join);
    if (follower->baseline_id == id && (follower->error || follower->is_fed))
        return true;
    /* Writes that are under way would be neither in the snapshot nor on record. */
    if (!store_is_writing(follower->replication->store))
        begin_baseline(follower, id);
    return false;
}

static bool refuse_stale(GError **error)
{
    return error_set(error, ERROR_REFUSED,
                     "the broker has restarted or reloaded, or this copy fell too far behind");
}

const Baseline *follower_baseline(const Follower *follower, GError **error)
{
    if (!follower->thread && follower->error)
        g_propagate_error(error, g_error_copy(follower->error));
    else if (!follower->is_fed || follower->thread || !follower->baseline)
        refuse_stale(error);
    else
        return follower->baseline;
    return NULL;
}

bool follower_confirm(Follower *follower, const Wire__Follow *follow, GError **error)
{
    if (!follower->is_fed || follower->thread || follow->baseline != follower->baseline_id ||
        follow->change_count - follower->confirmed_count > follower->commits.length)
        return refuse_stale(error);
    g_clear_pointer(&follower->baseline, baseline_free);
    for (; follower->confirmed_count < follow->change_count; follower->confirmed_count++)
        drop_oldest(follower);
    const Commit *oldest = g_queue_peek_head(&follower->commits);
    follower->lacks_since_mono_ms = oldest ? oldest->made_mono_ms : 0;
    return true;
}

bool follower_has_changes(const Follower *follower)
{
    return follower->commits.length > 0;
}

Wire__Changes *follower_changes(const Follower *follower, Arena *arena)
{
    Wire__Changes *changes = wire_new(arena, changes);
    size_t size_bytes = 0;
    for (const GList *each = follower->commits.head; each && size_bytes < WIRE_CHUNK_BYTES;
         each = each->next) {
        GBytes *packed = ((const Commit *)each->data)->packed;
        wire_append(arena, changes, changes,
                    arena_unpack(arena, &wire__change__descriptor, packed));
        size_bytes += g_bytes_get_size(packed);
    }
    return changes;
}
