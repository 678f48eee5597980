#include "broker/store/store.h"

#include "broker/store/schema.h"
#include "shared/base/error.h"

#include <sqlite3.h>
#include <string.h>

struct Store {
    char *path;
    sqlite3 *database;
    GHashTable *statements; /* By the address of their SQL. */
    char *failure;          /* The first since the last commit. */
};

struct Rows {
    Store *store;
    sqlite3_stmt *statement; /* NULL if it could not be prepared. */
};

static bool succeeded(Store *store, int status)
{
    bool is_fine = status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE;
    if (!is_fine && !store->failure)
        store->failure = g_strdup(sqlite3_errmsg(store->database));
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

int64_t store_write_values(Store *store, const char *sql, const Parameter *values)
{
    if (sqlite3_get_autocommit(store->database))
        execute(store, "BEGIN IMMEDIATE");
    /* After a failure SQLite may have left the transaction, and would commit this by itself. */
    if (store->failure)
        return 0;
    g_autoptr(Rows) rows = store_read_values(store, sql, values);
    rows_next(rows);
    return sqlite3_last_insert_rowid(store->database);
}

bool store_commit(Store *store, GError **error)
{
    if (!sqlite3_get_autocommit(store->database))
        execute(store, "COMMIT");
    g_autofree char *failure = g_steal_pointer(&store->failure);
    if (!failure)
        return true;
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return error_set(error, ERROR_UNAVAILABLE, "%s: %s", store->path, failure);
}

static bool configure(Store *store, GError **error)
{
    execute(store, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    g_autoptr(Rows) mode = store_read_all(store, "PRAGMA journal_mode = WAL");
    if (rows_next(mode) && strcmp(rows_text(mode, 0), "wal") != 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "%s cannot be kept safely here; put the contest on a local disk",
                         store->path);
    return true;
}

static size_t format_version(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "PRAGMA user_version");
    return rows_next(rows) ? rows_count(rows, 0) : 0;
}

static bool migrate(Store *store, GError **error)
{
    size_t version = format_version(store);
    if (version > schema_version)
        return error_set(error, ERROR_INPUT,
                         "%s has format %zu, from a newer Agon; this one reads up to %zu",
                         store->path, version, schema_version);
    if (version < schema_version)
        execute(store, "BEGIN IMMEDIATE");
    for (; version < schema_version; version++) {
        g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %zu", version + 1);
        execute(store, schema_steps[version]);
        execute(store, stamp);
    }
    return store_commit(store, error);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static bool start_reading(Store *store, GError **error)
{
    execute(store, "BEGIN");
    size_t version = format_version(store);
    if (store->failure)
        return store_commit(store, error);
    return version == schema_version || error_set(error, ERROR_INPUT,
                                                  "%s has format %zu, and this Agon reads %zu; "
                                                  "`agon serve` brings an older one up to date",
                                                  store->path, version, schema_version);
}

Store *store_open(const char *path, StoreAccess access, GError **error)
{
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    int flags =
        access == STORE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    succeeded(store, sqlite3_open_v2(path, &store->database, flags, NULL));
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
    g_hash_table_unref(store->statements);
    sqlite3_close(store->database);
    g_free(store->failure);
    g_free(store->path);
    g_free(store);
}
