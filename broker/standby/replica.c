#include "broker/standby/replica.h"

#include "broker/folder/contest_folder.h"
#include "broker/ledger/wall_clock.h"
#include "broker/standby/baseline.h"
#include "broker/standby/links.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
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
    GHashTable *at_hand; /* A path on this machine, by digest: the blob store repeats every test. */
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
    replica->lock_fd = contest_folder_lock(path, error);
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

static bool is_folder(const Wire__CopiedFile *file)
{
    return !*file->digest && !*file->link_target;
}

/* What is reached through a link does not count, since the link may be about to go. */
static bool is_in_place(const Replica *replica, const Wire__CopiedFile *file)
{
    g_autofree char *path = path_in(replica, file->path);
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *real_top = realpath(replica->path, NULL);
    g_autofree char *direct = g_build_filename(real_top, file->path, NULL);
    return g_strcmp0(real, direct) == 0 && has_content(path, file);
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
    if (g_str_equal(file->path, STORE_IN_FOLDER) || !is_in_place(intake->replica, file)) {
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

static bool stays_inside(const Wire__CopiedFile *file)
{
    g_autofree char *link = g_strconcat("/contest/", file->path, NULL);
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *target = g_canonicalize_filename(file->link_target, folder);
    return !g_regex_match_simple("(^|/)\\.{0,2}(/|\\z)", file->path, G_REGEX_RAW, 0) &&
           !g_path_is_absolute(file->link_target) &&
           (g_str_equal(target, "/contest") || g_str_has_prefix(target, "/contest/"));
}

static bool check_paths(const Wire__Baseline *baseline, GError **error)
{
    for (size_t i = 0; i < baseline->n_files; i++)
        if (!stays_inside(baseline->files[i]))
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

static bool is_same_kind(const char *path, const Wire__CopiedFile *file)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    if (target || *file->link_target)
        return g_strcmp0(target, file->link_target) == 0;
    return g_file_test(path, G_FILE_TEST_IS_DIR) == is_folder(file);
}

/* Removes what the organiser has removed, or has made into another of file, folder and link. */
static void prune(const Replica *replica, const char *folder_name, GHashTable *listed)
{
    g_autofree char *folder_path = path_in(replica, folder_name);
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *name = g_build_filename(folder_name, entry, NULL);
        g_autofree char *path = path_in(replica, name);
        const Wire__CopiedFile *file = g_hash_table_lookup(listed, name);
        if (g_str_equal(name, "state"))
            continue;
        if (!file || !is_same_kind(path, file))
            folder_remove(path);
        else if (is_folder(file))
            prune(replica, name, listed);
    }
}

static bool place_file(const Intake *intake, size_t place, GError **error)
{
    const Wire__CopiedFile *file = intake->baseline->files[place];
    g_autofree char *path = path_in(intake->replica, file->path);
    g_autofree char *incoming = incoming_path(intake, place);
    if (*file->link_target)
        return true;
    if (is_folder(file))
        return folder_make(path, error);
    bool is_new = g_file_test(incoming, G_FILE_TEST_EXISTS);
    return ((!is_new || rename(incoming, path) == 0) &&
            chmod(path, file->is_executable ? 0700 : 0600) == 0) ||
           error_from_errno(error, ERROR_UNAVAILABLE, path);
}

static bool make_folders_durable(const Intake *intake, GError **error)
{
    for (size_t i = 0; i < intake->baseline->n_files; i++) {
        const Wire__CopiedFile *file = intake->baseline->files[i];
        g_autofree char *path = path_in(intake->replica, file->path);
        if (is_folder(file) && !make_durable(path, error))
            return false;
    }
    return make_durable(intake->replica->path, error);
}

/* All but the store, which must not be on the disk before the files that it refers to. */
static bool place_files(const Intake *intake, GError **error)
{
    const Wire__Baseline *baseline = intake->baseline;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < baseline->n_files; i++)
        g_hash_table_insert(listed, baseline->files[i]->path, baseline->files[i]);
    prune(intake->replica, "", listed);
    for (size_t i = 0; i < baseline->n_files - 1; i++)
        if (!place_file(intake, i, error))
            return false;
    return links_place(intake->replica->path, baseline, error) &&
           make_folders_durable(intake, error);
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

/* A row for each thing that has happened, by which two copies of a contest can be compared. */
static Rows *read_history(Store *store)
{
    return store_read_all(store, "SELECT 'run ' || team || ' ' || received_unix_ms FROM runs"
                                 " UNION ALL SELECT 'judging ' || judged_unix_ms FROM judgings"
                                 " UNION ALL SELECT 'log ' || at_unix_ms FROM log"
                                 " UNION ALL SELECT 'request ' || request FROM replies");
}

bool replica_store_includes(const char *path, const char *other_path)
{
    g_autoptr(Store) store = store_open(path, STORE_READ, NULL);
    g_autoptr(Store) other = store_open(other_path, STORE_READ, NULL);
    if (!store || !other)
        return false;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Rows) own = read_history(store);
    while (rows_next(own))
        g_hash_table_add(known, g_strdup(rows_text(own, 0)));
    g_autoptr(Rows) others = read_history(other);
    while (rows_next(others))
        if (!g_hash_table_contains(known, rows_text(others, 0)))
            return false;
    return true;
}

/* The broker may have begun afresh, or from an older copy, by mistake. Then this store is the only
 * one left. */
static bool keep_former_store(const char *path, const char *next_path, const char *next_id,
                              GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    bool is_included = replica_store_includes(next_path, path);
    g_autofree char *id = settle_store(path, 0, NULL);
    if (is_included && g_strcmp0(id, next_id) == 0)
        return true;
    Digest content;
    if (!digest_of_file(path, &content, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *former = g_strdup_printf("%s/former-%.8s.db", folder, content.hex);
    print_log("the earlier store has what the new one lacks, and is kept as %s", former);
    return rename(path, former) == 0 || error_from_errno(error, ERROR_UNAVAILABLE, former);
}

static bool install(const Intake *intake, int64_t boot_unix_ms, GError **error)
{
    Replica *replica = intake->replica;
    size_t store_place = intake->baseline->n_files - 1;
    g_autofree char *incoming = incoming_path(intake, store_place);
    g_autofree char *store_path = path_in(replica, STORE_IN_FOLDER);
    g_autofree char *id = settle_store(incoming, boot_unix_ms, error);
    g_clear_pointer(&replica->store, store_free);
    if (!id || !place_files(intake, error) || !keep_former_store(store_path, incoming, id, error))
        return false;
    /* Someone who is reading the old store keeps its log alive, which would damage the new one. */
    g_autofree char *log_path = g_strconcat(store_path, "-wal", NULL);
    g_autofree char *index_path = g_strconcat(store_path, "-shm", NULL);
    unlink(log_path);
    unlink(index_path);
    g_autofree char *state_dir = path_in(replica, "state");
    if (place_file(intake, store_place, error) && make_durable(state_dir, error))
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

static GBytes *read_own_part(const char *digest, int64_t offset_bytes, void *baseline,
                             GError **error)
{
    return baseline_read(baseline, digest, offset_bytes, error);
}

bool replica_take_folder(Replica *replica, const char *contest_path, GError **error)
{
    g_autofree char *store_path = g_build_filename(contest_path, STORE_IN_FOLDER, NULL);
    g_autofree char *snapshot_path = path_in(replica, "state/snapshot.db");
    Store *reader = store_open(store_path, STORE_READ, error);
    g_autoptr(Baseline) baseline =
        reader ? baseline_make(contest_path, reader, snapshot_path, error) : NULL;
    return baseline &&
           replica_take_baseline(replica, baseline->message, read_own_part, baseline, 0, error);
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
