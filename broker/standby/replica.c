#include "broker/standby/replica.h"

#include "broker/premises.h"
#include "broker/standby/baseline.h"
#include "broker/wall_clock.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct Replica {
    char *path;
    char *incoming_dir;
    int lock_fd;
    int mark_fd;
    Store *store; /* NULL until it has taken a baseline. */
};

/* One baseline on its way in. Each file that differs waits under its place in the list. */
typedef struct {
    Replica *replica;
    const Wire__Baseline *baseline;
    PartFunc read_part;
    void *user_data;
    GHashTable *at_hand; /* A path on this machine, by digest: the vault repeats every test. */
} Intake;

static char *path_in(const Replica *replica, const char *name)
{
    return g_build_filename(replica->path, name, NULL);
}

/* An empty state/ is what a standby leaves if it is killed before it has set its mark. */
static bool is_empty(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!g_str_equal(name, "state") || !g_file_test(inner, G_FILE_TEST_IS_DIR) ||
            !is_empty(inner))
            return false;
    }
    return true;
}

static bool check_is_free(const char *path, const char *mark_path, GError **error)
{
    return is_empty(path) || g_file_test(mark_path, G_FILE_TEST_EXISTS) ||
           error_set(error, ERROR_INPUT,
                     "%s holds files that are no copy of a contest, and they would be lost; name "
                     "a new folder",
                     path);
}

static bool set_mark(Replica *replica, const char *mark_path, GError **error)
{
    replica->mark_fd = open(mark_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return (replica->mark_fd >= 0 && lockf(replica->mark_fd, F_TLOCK, 0) == 0) ||
           error_from_errno(error, ERROR_UNAVAILABLE, mark_path);
}

Replica *replica_open(const char *path, GError **error)
{
    g_autoptr(Replica) replica = g_new(Replica, 1);
    *replica =
        (Replica){g_strdup(path), g_build_filename(path, "state", "incoming", NULL), -1, -1, NULL};
    g_autofree char *mark_path = path_in(replica, REPLICA_MARK);
    if (!check_is_free(path, mark_path, error))
        return NULL;
    replica->lock_fd = premises_lock(path, error);
    return replica->lock_fd >= 0 && set_mark(replica, mark_path, error) ? g_steal_pointer(&replica)
                                                                        : NULL;
}

void replica_free(Replica *replica)
{
    g_clear_pointer(&replica->store, store_free);
    /* The lock on state/ goes first: a promotion takes it once the mark is free. */
    g_auto(Descriptor) mark_fd = replica->mark_fd;
    g_auto(Descriptor) lock_fd = replica->lock_fd;
    g_free(replica->path);
    g_free(replica->incoming_dir);
    g_free(replica);
}

static char *incoming_path(const Intake *intake, size_t place)
{
    return g_strdup_printf("%s/%zu", intake->replica->incoming_dir, place);
}

static bool has_content(const char *path, const Wire__CopiedFile *file)
{
    Digest found;
    return digest_of_file(path, &found, NULL) && g_str_equal(found.hex, file->digest);
}

static bool download(const Intake *intake, const Wire__CopiedFile *file, const char *path,
                     GError **error)
{
    g_auto(Descriptor) fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno(error, ERROR_UNAVAILABLE, path);
    size_t size_bytes = WIRE_CHUNK_BYTES;
    for (int64_t done = 0; size_bytes == WIRE_CHUNK_BYTES; done += WIRE_CHUNK_BYTES) {
        g_autoptr(GBytes) part = intake->read_part(file->digest, done, intake->user_data, error);
        if (!part)
            return false;
        const void *data = g_bytes_get_data(part, &size_bytes);
        if (!file_write_all(fd, data, size_bytes))
            return error_from_errno(error, ERROR_UNAVAILABLE, path);
    }
    return true;
}

static bool make_durable(const char *path, GError **error)
{
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && fsync(fd) == 0) || error_from_errno(error, ERROR_UNAVAILABLE, path);
}

static bool gather_file(const Intake *intake, size_t place, GError **error)
{
    const Wire__CopiedFile *file = intake->baseline->files[place];
    g_autofree char *path = path_in(intake->replica, file->path);
    /* The store may be open, and then only SQLite may touch its file. */
    if (g_str_equal(file->path, STORE_IN_FOLDER) || !has_content(path, file)) {
        g_free(path);
        path = incoming_path(intake, place);
        const char *twin = g_hash_table_lookup(intake->at_hand, file->digest);
        if (!(twin ? file_copy(twin, path, error) : download(intake, file, path, error)) ||
            !make_durable(path, error))
            return false;
        /* A log or a scoreboard in the folder never keeps still, and must not hold the copy up. */
        if (!has_content(path, file))
            return !g_str_has_prefix(file->path, "state/") ||
                   error_set(error, ERROR_UNAVAILABLE, "%s changed while it was copied",
                             file->path);
    }
    g_hash_table_insert(intake->at_hand, file->digest, g_steal_pointer(&path));
    return true;
}

static bool check_paths(const Wire__Baseline *baseline, GError **error)
{
    for (size_t i = 0; i < baseline->n_files; i++)
        if (g_regex_match_simple("(^|/)\\.{0,2}(/|\\z)", baseline->files[i]->path, G_REGEX_RAW, 0))
            return error_set(error, ERROR_REFUSED, "\"%s\" is no path within a contest",
                             baseline->files[i]->path);
    return (baseline->n_files &&
            g_str_equal(baseline->files[baseline->n_files - 1]->path, STORE_IN_FOLDER)) ||
           error_set(error, ERROR_REFUSED, "the baseline lacks the store");
}

static bool gather(const Intake *intake, GError **error)
{
    for (size_t i = 0; i < intake->baseline->n_files; i++) {
        if (*intake->baseline->files[i]->digest && !gather_file(intake, i, error))
            return false;
        /* Hashing a large contest takes longer than a link may be silent. */
        g_main_context_iteration(NULL, false);
    }
    return true;
}

/* Removes what the organiser has removed, or has turned from a folder into a file, or back. */
static void prune(const Replica *replica, const char *folder_name, GHashTable *listed)
{
    g_autofree char *folder_path = path_in(replica, folder_name);
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *name = g_build_filename(folder_name, entry, NULL);
        g_autofree char *path = path_in(replica, name);
        const Wire__CopiedFile *file = g_hash_table_lookup(listed, name);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (g_str_equal(name, "state"))
            continue;
        if (!file || is_folder != !*file->digest ||
            (is_folder && g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
            folder_remove(path);
        else if (is_folder)
            prune(replica, name, listed);
    }
}

static bool place_file(const Intake *intake, size_t place, GError **error)
{
    const Wire__CopiedFile *file = intake->baseline->files[place];
    g_autofree char *path = path_in(intake->replica, file->path);
    g_autofree char *incoming = incoming_path(intake, place);
    if (!*file->digest)
        return folder_make(path, error);
    bool is_new = g_file_test(incoming, G_FILE_TEST_EXISTS);
    return ((!is_new || rename(incoming, path) == 0) &&
            chmod(path, file->is_executable ? 0700 : 0600) == 0) ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

static bool place_all(const Intake *intake, GError **error)
{
    const Wire__Baseline *baseline = intake->baseline;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < baseline->n_files; i++)
        g_hash_table_insert(listed, baseline->files[i]->path, baseline->files[i]);
    prune(intake->replica, "", listed);
    for (size_t i = 0; i < baseline->n_files; i++)
        if (!place_file(intake, i, error))
            return false;
    g_autofree char *state_dir = path_in(intake->replica, "state");
    return make_durable(state_dir, error);
}

/* Gives the id of the store's contest, and leaves the store whole in its one file. */
static char *settle_store(const char *path, int64_t boot_unix_ms, GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_WRITE, error);
    if (!store)
        return NULL;
    if (boot_unix_ms)
        wall_clock_adopt(store, boot_unix_ms);
    return store_commit(store, error) ? store_contest_id(store) : NULL;
}

/* The broker may have begun afresh by mistake, and then this store is the only one left. */
static bool retire_store(const char *path, const char *next_id, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *id = settle_store(path, 0, NULL);
    if (g_strcmp0(id, next_id) == 0)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *former = g_strdup_printf("%s/former-%.8s.db", folder,
                                              id ? digest_of(id, strlen(id)).hex : "damaged");
    print_log("the earlier store is not of this contest, and is kept as %s", former);
    return rename(path, former) == 0 || error_from_errno(error, ERROR_UNAVAILABLE, former);
}

static bool install(const Intake *intake, int64_t boot_unix_ms, GError **error)
{
    Replica *replica = intake->replica;
    g_autofree char *incoming = incoming_path(intake, intake->baseline->n_files - 1);
    g_autofree char *store_path = path_in(replica, STORE_IN_FOLDER);
    g_autofree char *id = settle_store(incoming, boot_unix_ms, error);
    g_clear_pointer(&replica->store, store_free);
    if (!id || !retire_store(store_path, id, error))
        return false;
    /* Someone who is reading the old store keeps its log alive, which would damage the new one. */
    g_autofree char *log_path = g_strconcat(store_path, "-wal", NULL);
    g_autofree char *index_path = g_strconcat(store_path, "-shm", NULL);
    unlink(log_path);
    unlink(index_path);
    if (place_all(intake, error))
        replica->store = store_open(store_path, STORE_WRITE, error);
    return replica->store != NULL;
}

bool replica_take_baseline(Replica *replica, const Wire__Baseline *baseline, PartFunc read_part,
                           void *user_data, int64_t boot_unix_ms, GError **error)
{
    g_autoptr(GHashTable) at_hand = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const Intake intake = {replica, baseline, read_part, user_data, at_hand};
    folder_remove(replica->incoming_dir);
    bool is_taken = check_paths(baseline, error) && folder_make(replica->incoming_dir, error) &&
                    gather(&intake, error) && install(&intake, boot_unix_ms, error);
    folder_remove(replica->incoming_dir);
    return is_taken;
}

bool replica_take_changes(Replica *replica, const Wire__Changes *changes, int64_t boot_unix_ms,
                          GError **error)
{
    g_autofree char *passwords_path = path_in(replica, PASSWORDS_IN_FOLDER);
    for (size_t i = 0; i < changes->n_changes; i++) {
        ProtobufCBinaryData passwords = changes->changes[i]->passwords;
        if (passwords.len &&
            !file_write(passwords_path, passwords.data, passwords.len, 0600, error))
            return false;
    }
    for (size_t i = 0; i < changes->n_changes; i++)
        store_apply(replica->store, changes->changes[i]->changeset.data,
                    changes->changes[i]->changeset.len);
    wall_clock_adopt(replica->store, boot_unix_ms);
    return store_commit(replica->store, error);
}

void replica_note_contact(const Replica *replica)
{
    futimens(replica->mark_fd, NULL);
}
