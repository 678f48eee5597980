/* The SQLite store, with the broker as its one writer.
 *
 * Writes gather in one transaction until store_commit. A statement that fails does not say so; the
 * commit does, and undoes them all. So code that writes has no error paths, and the one caller of
 * store_commit tells nobody anything until it has succeeded. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Store Store;

/* A reader sees the store as it was on opening, until store_commit. */
typedef enum { STORE_READ, STORE_WRITE } StoreAccess;

/* For writing, it creates the file, or brings it to the present format. A reader sees the present
 * format too, and changes nothing. */
Store *store_open(const char *path, StoreAccess access, GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

/* The error is ERROR_REFUSED if work has been set aside for it, and else ERROR_UNAVAILABLE. */
bool store_commit(Store *store, GError **error);
bool store_has_failed(const Store *store); /* Since the last commit. */
char *store_contest_id(Store *store);      /* Caller frees. */
bool store_is_writing(const Store *store); /* There are writes that await a commit. */

/* A disk that fails may recover, but a statement that breaks a constraint would fail at each try.
 * So the broker names each piece of work that writes. Work whose statement fails for a reason other
 * than the disk is set aside until the store is opened again, and the rest goes on.
 *
 * The statements belong to the work until it is freed; an inner work comes before an outer one.
 * The name is for the jury to read. NULL if this work is set aside, and so must not be done. */
typedef struct StoreWork StoreWork;
StoreWork *store_begin_work(Store *store, const char *name);
void store_end_work(StoreWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreWork, store_end_work)

GHashTable *store_set_aside(const Store *store); /* A loan: each cause, by its work's name. */

/* A file for the owner alone that changes with the next commit, and stays as it is if that fails.
 * Until then, store_latest_file gives the path to read it at. */
bool store_write_file(Store *store, const char *path, const char *text, GError **error);
const char *store_latest_file(const Store *store, const char *path);

/* From the next transaction on, each commit that changes something is followed by a call with its
 * changeset, which is a loan; or with NULL if that could not be made. A NULL function ends this. */
typedef void (*ChangesetFunc)(GBytes *changeset, void *user_data);
void store_record(Store *store, ChangesetFunc on_commit, void *user_data);

/* A write like any other. It fails unless the store is as the changeset's source was. */
void store_apply(Store *store, const void *changeset, size_t size_bytes);

/* Replaces the file with what a reader sees. It is not synced. */
bool store_back_up(Store *reader, const char *path, GError **error);

/* A statement's parameter. A NULL text or blob is SQL's NULL. */
typedef struct {
    enum { PARAMETER_NULL, PARAMETER_NUMBER, PARAMETER_TEXT, PARAMETER_BLOB } kind;
    int64_t number;
    const void *pointer;
} Parameter;

#define NUMBER(n) ((Parameter){PARAMETER_NUMBER, (n), NULL})
#define NUMBER_IF(condition, n) \
    ((Parameter){(condition) ? PARAMETER_NUMBER : PARAMETER_NULL, (n), NULL})
#define NUMBER_OR_NULL(n) NUMBER_IF((n) != 0, n)
#define TEXT(text) ((Parameter){PARAMETER_TEXT, 0, (text)})
#define BLOB(bytes) ((Parameter){PARAMETER_BLOB, 0, (bytes)}) /* A GBytes. */

/* The SQL must be a literal: it is prepared once. Gives the id of the row that it inserted. */
#define store_write(store, sql, ...) store_write_values(store, "" sql, (Parameter[]){__VA_ARGS__})
int64_t store_write_values(Store *store, const char *sql, const Parameter *values);

typedef struct Rows Rows;

#define store_read(store, sql, ...) store_read_values(store, "" sql, (Parameter[]){__VA_ARGS__})
#define store_read_all(store, sql) store_read_values(store, "" sql, NULL)
Rows *store_read_values(Store *store, const char *sql, const Parameter *values);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

bool rows_next(Rows *rows);
int64_t rows_number(const Rows *rows, int column);
uint32_t rows_count(const Rows *rows, int column);   /* An id or a count. */
const char *rows_text(const Rows *rows, int column); /* A loan until the next row; or NULL. */
GBytes *rows_blob(const Rows *rows, int column);     /* The caller's; or NULL. */
