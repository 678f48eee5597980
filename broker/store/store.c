#include "broker/store/store.h"

#include "broker/store/schema.h"
#include "shared/base/error.h"
#include "shared/base/files.h"

#include <fcntl.h>
#include <stdio.h>

#define SQLITE_ENABLE_SESSION /* Or the header hides those functions. */
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

struct Store {
    char *path;
    sqlite3 *database;
    GHashTable *statements; /* By the address of their SQL. */
    char *failure;          /* The first since the last commit. */
    GHashTable *drafts;     /* Of files that await the commit, by the path that each is to take. */
    StoreWork *work;        /* The innermost, or NULL. */
    GHashTable *set_aside;
    bool is_failure_set_aside;
    ChangesetFunc on_commit;
    void *user_data;
    sqlite3_session *recording; /* Of the open transaction, if someone wants its changes. */
};

struct Rows {
    Store *store;
    sqlite3_stmt *statement; /* NULL if it could not be prepared. */
};

struct StoreWork {
    Store *store;
    StoreWork *outer;
    char *name;
};

StoreWork *store_begin_work(Store *store, const char *name)
{
    if (g_hash_table_contains(store->set_aside, name))
        return NULL;
    StoreWork *work = g_new(StoreWork, 1);
    *work = (StoreWork){store, store->work, g_strdup(name)};
    store->work = work;
    return work;
}

void store_end_work(StoreWork *work)
{
    work->store->work = work->outer;
    g_free(work->name);
    g_free(work);
}

GHashTable *store_set_aside(const Store *store)
{
    return store->set_aside;
}

/* Whether the machine is at fault, so that the same statement may succeed later. */
static bool may_pass(int status)
{
    switch (status) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_NOMEM:
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
        return true;
    default:
        return false;
    }
}

static void note_failure(Store *store, int status)
{
    store->failure = g_strdup(sqlite3_errmsg(store->database));
    if (!store->work || may_pass(status))
        return;
    g_hash_table_insert(store->set_aside, g_strdup(store->work->name), g_strdup(store->failure));
    store->is_failure_set_aside = true;
}

static bool succeeded(Store *store, int status)
{
    bool is_fine = status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE;
    if (!is_fine && !store->failure)
        note_failure(store, status);
    return is_fine;
}

static void execute(Store *store, const char *sql)
{
    if (!store->failure)
        succeeded(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

static int bind_value(sqlite3_stmt *statement, int position, Parameter value)
{
    if (value.kind == PARAMETER_NUMBER)
        return sqlite3_bind_int64(statement, position, value.number);
    if (!value.pointer)
        return sqlite3_bind_null(statement, position);
    if (value.kind == PARAMETER_TEXT)
        return sqlite3_bind_text(statement, position, value.pointer, -1, SQLITE_TRANSIENT);
    size_t size_bytes = 0;
    const void *data = g_bytes_get_data((GBytes *)value.pointer, &size_bytes);
    return sqlite3_bind_blob64(statement, position, data ? data : "", size_bytes, SQLITE_TRANSIENT);
}

Rows *store_read_values(Store *store, const char *sql, const Parameter *values)
{
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement &&
        succeeded(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
        g_hash_table_insert(store->statements, (void *)sql, statement);
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
        succeeded(store, bind_value(statement, i + 1, values[i]));
    Rows *rows = g_new(Rows, 1);
    *rows = (Rows){store, statement};
    return rows;
}

void rows_free(Rows *rows)
{
    sqlite3_reset(rows->statement);
    g_free(rows);
}

bool rows_next(Rows *rows)
{
    int status = rows->statement ? sqlite3_step(rows->statement) : SQLITE_DONE;
    return succeeded(rows->store, status) && status == SQLITE_ROW;
}

int64_t rows_number(const Rows *rows, int column)
{
    return sqlite3_column_int64(rows->statement, column);
}

uint32_t rows_count(const Rows *rows, int column)
{
    return (uint32_t)rows_number(rows, column);
}

const char *rows_text(const Rows *rows, int column)
{
    return (const char *)sqlite3_column_text(rows->statement, column);
}

GBytes *rows_blob(const Rows *rows, int column)
{
    if (sqlite3_column_type(rows->statement, column) == SQLITE_NULL)
        return NULL;
    const void *data = sqlite3_column_blob(rows->statement, column);
    return g_bytes_new(data, sqlite3_column_bytes(rows->statement, column));
}

bool store_is_writing(const Store *store)
{
    return !sqlite3_get_autocommit(store->database);
}

bool store_has_failed(const Store *store)
{
    return store->failure != NULL;
}

static void begin_writing(Store *store)
{
    if (store_is_writing(store) || store->failure)
        return;
    execute(store, "BEGIN IMMEDIATE");
    if (store->on_commit &&
        succeeded(store, sqlite3session_create(store->database, "main", &store->recording)))
        succeeded(store, sqlite3session_attach(store->recording, NULL));
}

int64_t store_write_values(Store *store, const char *sql, const Parameter *values)
{
    begin_writing(store);
    /* After a failure SQLite may have left the transaction, and would commit this by itself. */
    if (store->failure)
        return 0;
    g_autoptr(Rows) rows = store_read_values(store, sql, values);
    rows_next(rows);
    return sqlite3_last_insert_rowid(store->database);
}

void store_record(Store *store, ChangesetFunc on_commit, void *user_data)
{
    store->on_commit = on_commit;
    store->user_data = user_data;
}

static void report_changes(const Store *store)
{
    int size_bytes = 0;
    void *data = NULL;
    bool is_made = sqlite3session_changeset(store->recording, &size_bytes, &data) == SQLITE_OK;
    g_autoptr(GBytes) changeset = g_bytes_new_with_free_func(data, size_bytes, sqlite3_free, data);
    if (!is_made || size_bytes > 0)
        store->on_commit(is_made ? changeset : NULL, store->user_data);
}

/* A copy rightly differs in the contest's row alone, which ties the time to its own machine. */
static int on_conflict(void *unused, int kind, sqlite3_changeset_iter *change)
{
    const char *table = "";
    if (kind == SQLITE_CHANGESET_DATA)
        sqlite3changeset_op(change, &table, &(int){0}, &(int){0}, NULL);
    return g_str_equal(table, "contest") ? SQLITE_CHANGESET_REPLACE : SQLITE_CHANGESET_ABORT;
}

void store_apply(Store *store, const void *changeset, size_t size_bytes)
{
    begin_writing(store);
    if (store->failure)
        return;
    int status = sqlite3changeset_apply(store->database, (int)size_bytes, (void *)changeset, NULL,
                                        on_conflict, NULL);
    if (status != SQLITE_OK)
        store->failure = g_strdup_printf("cannot apply a change: %s", sqlite3_errstr(status));
}

static int copy_database(sqlite3 *from, sqlite3 *to)
{
    sqlite3_exec(to, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
    sqlite3_backup_finish(backup);
    return status;
}

bool store_back_up(Store *reader, const char *path, GError **error)
{
    unlink(path);
    sqlite3 *copy = NULL;
    sqlite3_open(path, &copy);
    int status = copy_database(reader->database, copy);
    sqlite3_close(copy);
    return status == SQLITE_DONE ||
           error_set(error, ERROR_UNAVAILABLE, "%s: %s", path, sqlite3_errstr(status));
}

const char *store_latest_file(const Store *store, const char *path)
{
    const char *draft = g_hash_table_lookup(store->drafts, path);
    return draft ? draft : path;
}

bool store_write_file(Store *store, const char *path, const char *text, GError **error)
{
    g_autofree char *present = NULL;
    g_file_get_contents(store_latest_file(store, path), &present, NULL, NULL);
    if (g_strcmp0(present, text) == 0)
        return true;
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    if (!file_write(draft, text, strlen(text), 0600, error))
        return false;
    g_hash_table_insert(store->drafts, g_strdup(path), g_steal_pointer(&draft));
    return true;
}

static gboolean settle_draft(void *path, void *draft, void *store)
{
    if (((const Store *)store)->failure || rename(draft, path) != 0) {
        unlink(draft);
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(Descriptor) fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    fsync(fd);
    return true;
}

bool store_commit(Store *store, GError **error)
{
    if (!sqlite3_get_autocommit(store->database))
        execute(store, "COMMIT");
    g_hash_table_foreach_remove(store->drafts, settle_draft, store);
    if (store->recording && store->on_commit && !store->failure)
        report_changes(store);
    g_clear_pointer(&store->recording, sqlite3session_delete);
    g_autofree char *failure = g_steal_pointer(&store->failure);
    if (!failure)
        return true;
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    ErrorKind kind = store->is_failure_set_aside ? ERROR_REFUSED : ERROR_UNAVAILABLE;
    store->is_failure_set_aside = false;
    return error_set(error, kind, "%s: %s", store->path, failure);
}

static bool configure(Store *store, GError **error)
{
    execute(store, "PRAGMA synchronous = FULL");
    g_autoptr(Rows) mode = store_read_all(store, "PRAGMA journal_mode = WAL");
    if (rows_next(mode) && strcmp(rows_text(mode, 0), "wal") != 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "%s cannot be kept safely here; put the contest on a local disk",
                         store->path);
    return true;
}

char *store_contest_id(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT id FROM contest");
    return g_strdup(rows_next(rows) ? rows_text(rows, 0) : "");
}

static size_t format_version(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "PRAGMA user_version");
    return rows_next(rows) ? rows_count(rows, 0) : 0;
}

/* A step may rebuild a table, so references are checked after the steps, and only then enforced. */
static void take_steps(Store *store, size_t version)
{
    execute(store, "BEGIN IMMEDIATE");
    for (; version < schema_version; version++) {
        g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %zu", version + 1);
        execute(store, schema_steps[version]);
        execute(store, stamp);
    }
    g_autoptr(Rows) orphans = store_read_all(store, "PRAGMA foreign_key_check");
    if (rows_next(orphans) && !store->failure)
        store->failure = g_strdup_printf("the new format would lose rows that %s refers to",
                                         rows_text(orphans, 0));
}

static bool migrate(Store *store, GError **error)
{
    size_t version = format_version(store);
    if (version > schema_version)
        return error_set(error, ERROR_INPUT,
                         "%s has format %zu, from a newer Agon; this one reads up to %zu",
                         store->path, version, schema_version);
    if (version < schema_version)
        take_steps(store, version);
    if (!store_commit(store, error))
        return false;
    execute(store, "PRAGMA foreign_keys = ON");
    return true;
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

/* A reader must not change an older store, so it goes on with a temporary copy. */
static bool switch_to_migrated_copy(Store *store, GError **error)
{
    sqlite3 *copy = NULL;
    sqlite3_open("", &copy);
    int status = copy_database(store->database, copy);
    g_hash_table_remove_all(store->statements);
    sqlite3_close(store->database);
    store->database = copy;
    if (status != SQLITE_DONE)
        return error_set(error, ERROR_UNAVAILABLE, "%s: %s", store->path, sqlite3_errstr(status));
    return migrate(store, error);
}

static bool start_reading(Store *store, GError **error)
{
    execute(store, "BEGIN");
    size_t version = format_version(store);
    if (store->failure)
        return store_commit(store, error);
    return version == schema_version || switch_to_migrated_copy(store, error);
}

/* Even a reader makes a -wal file beside the store, unless it promises that nobody writes. Where
 * there is no such file, no broker runs. */
static char *reading_uri(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *journal = g_strconcat(path, "-wal", NULL);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
    bool is_immutable = access(folder, W_OK) != 0 && access(journal, F_OK) != 0;
    return g_strconcat(uri, is_immutable ? "?immutable=1" : "", NULL);
}

Store *store_open(const char *path, StoreAccess access, GError **error)
{
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    store->drafts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    store->set_aside = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *name = access == STORE_READ ? reading_uri(path) : g_strdup(path);
    int flags = access == STORE_READ ? SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
                                     : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    succeeded(store, sqlite3_open_v2(name, &store->database, flags, NULL));
    /* Someone else may be looking at the store. */
    sqlite3_busy_timeout(store->database, 1000);
    if (access == STORE_READ ? start_reading(store, error)
                             : configure(store, error) && migrate(store, error))
        return store;
    store_free(store);
    return NULL;
}

void store_free(Store *store)
{
    g_clear_pointer(&store->recording, sqlite3session_delete);
    g_hash_table_unref(store->statements);
    g_hash_table_unref(store->drafts);
    g_hash_table_unref(store->set_aside);
    sqlite3_close(store->database);
    g_free(store->failure);
    g_free(store->path);
    g_free(store);
}
