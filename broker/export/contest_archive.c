/* The contest's folder, to keep or to move. A folder may hold passwords in any file, such as a
 * roster's spreadsheet or the slips, so only what Agon reads is taken, and the roster is written
 * anew. */
#include "broker/export/appeals.h"
#include "broker/export/formats.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/contest/csv_file.h"

#include <string.h>

static void add_own_file(ArchiveWriter *writer, const ContestFolder *contest_folder,
                         const char *name)
{
    g_autofree char *path = g_build_filename(contest_folder->path, name, NULL);
    archive_writer_add_path(writer, name, path);
}

static void add_organisers_files(ArchiveWriter *writer, const ContestFolder *contest_folder)
{
    static const char *const names[] = {"contest.yaml",  "problems.yaml",  "problemset.yaml",
                                        "problems.json", "languages.yaml", "state/prepared"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        add_own_file(writer, contest_folder, names[i]);
    g_autoptr(Findings) told_already = findings_new();
    g_autoptr(GPtrArray) entries = problem_entries_find(contest_folder->path, told_already);
    for (guint i = 0; i < entries->len; i++) {
        const ProblemEntry *entry = entries->pdata[i];
        g_autofree char *base = g_path_get_basename(entry->path);
        g_autofree char *name = g_build_filename("problems", base, NULL);
        archive_writer_add_path(writer, name, entry->path);
    }
}

static void add_account(GString *csv, const Account *account)
{
    const char *cells[] = {account->login,
                           *account->name ? account->name : account->login,
                           account->organization,
                           account->group,
                           account->room,
                           account->seat,
                           role_names[account->role],
                           account->is_ranked ? "yes" : "no"};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        /* The space keeps a spreadsheet from running it, and unlike an apostrophe is not read back.
         */
        g_autofree char *inert = g_strconcat(strspn(cells[i], "=+-@") ? " " : "", cells[i], NULL);
        csv_append_cell(csv, inert);
        g_string_append_c(csv, i + 1 < G_N_ELEMENTS(cells) ? ',' : '\n');
    }
}

static bool add_roster(ArchiveWriter *writer, const ContestFiles *folder, GError **error)
{
    g_autoptr(GString) csv = g_string_new("login,name,organization,group,room,seat,role,ranked\n");
    for (guint i = 0; i < folder->accounts->len; i++)
        add_account(csv, folder->accounts->pdata[i]);
    gsize size_bytes = 0;
    g_autofree char *encoded = g_convert(csv->str, (gssize)csv->len, folder->settings->encoding,
                                         "UTF-8", NULL, &size_bytes, error);
    if (encoded)
        archive_writer_add(writer, "teams.csv", encoded, size_bytes);
    return encoded != NULL;
}

static void add_log(ArchiveWriter *writer, const Results *results)
{
    const Audience audience = results_audience(results, results->arena);
    g_autoptr(GPtrArray) entries = audience_log(&audience, 1, 0);
    g_autoptr(GString) csv = g_string_new("time,contest_time,author,action,reason\n");
    for (guint i = 0; i < entries->len; i++) {
        const Wire__LogEntry *entry = entries->pdata[i];
        Figure contest_time = format_clock(entry->contest_ms);
        const char *cells[] = {entry->contest_ms < 0 ? "" : contest_time.text, entry->author,
                               entry->action, entry->reason};
        g_string_append(csv, format_local_time(entry->unix_ms).text);
        for (size_t j = 0; j < G_N_ELEMENTS(cells); j++) {
            g_autofree char *line = text_defuse(cells[j], -1, TEXT_ONE_LINE);
            csv_append_text(g_string_append_c(csv, ','), line);
        }
        g_string_append_c(csv, '\n');
    }
    archive_writer_add(writer, "log.csv", csv->str, csv->len);
}

/* Unlike a copy of the file, this has nothing of rows that were changed or removed. It
 * cannot be made within a transaction. */
static bool rewrite_store(Store *store, const char *path, GError **error)
{
    if (!store_commit(store, error))
        return false;
    Rows *rows = store_read(store, "VACUUM INTO ?", TEXT(path));
    rows_next(rows);
    rows_free(rows);
    return store_commit(store, error);
}

/* A public key would let its password be guessed at leisure, and a stored reply may quote one. */
static bool remove_secrets(const char *path, const char *clean_path, GError **error)
{
    Store *store = store_open(path, STORE_WRITE, error);
    if (!store)
        return false;
    store_write_values(
        store, "UPDATE accounts SET public_key = NULL, key_origin = '', roster_origin = NULL",
        NULL);
    store_write_values(store, "DELETE FROM replies", NULL);
    bool is_clean = rewrite_store(store, clean_path, error);
    store_free(store);
    return is_clean;
}

static bool add_store(ArchiveWriter *writer, Store *store, const Output *output, GError **error)
{
    g_autofree char *beside = g_path_get_dirname(output->path);
    g_autofree char *parent = g_canonicalize_filename(beside, NULL);
    g_autoptr(TemporaryFolder) folder = temporary_folder_new(parent, error);
    if (!folder)
        return false;
    g_autofree char *copy = g_build_filename(folder, "copy.db", NULL);
    g_autofree char *clean = g_build_filename(folder, "clean.db", NULL);
    if (!rewrite_store(store, copy, error) || !remove_secrets(copy, clean, error))
        return false;
    archive_writer_add_path(writer, "state/contest.db", clean);
    return true;
}

bool contest_archive_write(const Results *results, Output *output, GError **error)
{
    if (results->contest->are_rows_frozen)
        return error_set(error, ERROR_REFUSED,
                         "an archive has every verdict, and the standings are frozen; thaw them, "
                         "or add --unfrozen");
    Results whole = *results;
    whole.view = STANDINGS_TRUE;
    g_autoptr(ArchiveWriter) writer = archive_writer_new(output);
    add_organisers_files(writer, results->contest_folder);
    /* The packages may have been edited since the stored version was taken. */
    add_own_file(writer, results->contest_folder, "state/files");
    add_log(writer, &whole);
    appeals_add(writer, "sources", &whole);
    return add_roster(writer, results->ledger->config->files, error) &&
           add_store(writer, results->ledger->store, output, error) &&
           archive_writer_finish(writer, error);
}
