/* What organisers write and type, and what lies on a contestant's disk. */
#include "tests/fuzz/targets/targets.h"

#include "broker/history/history.h"
#include "console/client/spool.h"
#include "console/client/state_dir.h"
#include "shared/base/date.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/contest/roster.h"
#include "shared/package/contest_files.h"
#include "shared/package/package.h"
#include "shared/problem/plan.h"
#include "shared/wire/connect_file.h"
#include "tests/support/packaging.h"

#include <archive.h>
#include <archive_entry.h>

#define FOLDER "files"

static void read_word(const char *text)
{
    int64_t number = 0;
    if (duration_parse(text, MS_PER_S, &number))
        format_clock(number);
    if (size_parse(text, MIB, &number))
        format_size(number);
    if (date_parse(text, &number, NULL))
        format_local_time(number);
    Score score = 0;
    if (score_parse(text, &score))
        format_score(score);
    history_parse_time(text, &number);
    for (RulingKind kind = 0; kind < RULING_KIND_COUNT; kind++)
        if (ruling_forms[kind].amount != AMOUNT_NONE)
            ruling_amount_parse(kind, text, &number, NULL);
    g_autoptr(Filter) filter = filter_parse(text, NULL);
    if (filter)
        filter_matches(filter, &(FilterSubject){1, "owls", NULL, "A", "c", .verdict = VERDICT_WA});
}

static void read_words(const Fuzz__FilesCase *one, Findings *findings)
{
    for (size_t i = 0; i < one->n_files; i++) {
        g_autoptr(GBytes) bytes = fuzz_bytes(one->files[i]->content);
        const char *text = g_bytes_get_data(bytes, NULL);
        g_autofree char *safe = text_defuse(text, (gssize)g_bytes_get_size(bytes), TEXT_ONE_LINE);
        g_assert_true(g_utf8_validate(safe, -1, NULL) && !strpbrk(safe, "\033\r\n\b"));
        if (g_utf8_validate(text, -1, NULL))
            read_word(text);
    }
}

static void read_settings(const Fuzz__FilesCase *one, Findings *findings)
{
    settings_free(settings_load(FOLDER "/contest.yaml", findings));
}

/* The list of passwords that Agon writes for any roster must read back. */
static void read_roster(const Fuzz__FilesCase *one, Findings *findings)
{
    g_autoptr(GPtrArray) accounts = roster_load_folder(FOLDER, "utf-8", findings);
    if (accounts->len == 0)
        return;
    g_autofree char *list = roster_format_passwords(accounts);
    g_autoptr(GPtrArray) again = roster_load(scratch_file(FOLDER, "list", list), "utf-8", findings);
    g_assert_cmpuint(again->len, ==, accounts->len);
    for (guint i = 0; i < accounts->len; i++) {
        const Account *before = accounts->pdata[i];
        const Account *after = again->pdata[i];
        g_assert_cmpstr(after->login, ==, before->login);
        g_assert_cmpstr(after->password, ==, before->password);
    }
}

static void read_problem_list(const Fuzz__FilesCase *one, Findings *findings)
{
    g_ptr_array_unref(problem_entries_find(FOLDER, findings));
}

static void read_languages(const Fuzz__FilesCase *one, Findings *findings)
{
    g_ptr_array_unref(contest_files_languages(FOLDER, findings));
}

static void read_history(const Fuzz__FilesCase *one, Findings *findings)
{
    bool has_folder = g_file_test(FOLDER "/contest.yaml", G_FILE_TEST_EXISTS);
    g_autoptr(GError) error = NULL;
    g_autoptr(History) history = history_load(has_folder ? FOLDER : NULL, FOLDER "/runs", &error);
}

static void read_connect_file(const Fuzz__FilesCase *one, Findings *findings)
{
    g_autoptr(ConnectFile) file = connect_file_load(FOLDER "/connect", NULL);
}

static void read_spool(const Fuzz__FilesCase *one, Findings *findings)
{
    Wire__Welcome owner = WIRE__WELCOME__INIT;
    owner.epoch = 2;
    g_autofree char *folder = state_dir_path(FOLDER, &owner);
    fuzz_lay_out(folder, one->files, one->n_files);
    spool_free(spool_open(FOLDER, &owner));
    spools_count_waiting(FOLDER);
}

static void load_package_at(const char *path, Findings *findings)
{
    static GPtrArray *languages;
    if (!languages)
        languages = contest_files_languages(".", findings);
    g_autoptr(VerifyData) verify_data = verify_data_new();
    g_autoptr(Problem) problem = package_read(path, languages, verify_data, findings);
    g_assert_true(problem || findings->error_count > 0);
    if (findings->error_count == 0 && !problem->pending)
        plan_free(plan_new(problem));
}

static void read_package(const Fuzz__FilesCase *one, Findings *findings)
{
    load_package_at(FOLDER, findings);
}

static void read_zip(const Fuzz__FilesCase *one, Findings *findings)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_filename(zip, "files.zip");
    for (size_t i = 0; i < one->n_files; i++) {
        const Wire__Source *file = one->files[i];
        if (!asset_name_is_safe(file->name))
            continue;
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, file->name);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (int64_t)file->content.len);
        if (archive_write_header(zip, entry) == ARCHIVE_OK && file->content.len)
            archive_write_data(zip, file->content.data, file->content.len);
        archive_entry_free(entry);
    }
    archive_write_free(zip);
    load_package_at("files.zip", findings);
}

static void play(const void *message)
{
    static void (*const readers[])(const Fuzz__FilesCase *, Findings *) = {
        read_words,   read_settings,     read_roster, read_problem_list, read_languages,
        read_history, read_connect_file, read_spool,  read_package,      read_zip,
    };
    const Fuzz__FilesCase *one = message;
    if ((size_t)one->reader >= G_N_ELEMENTS(readers))
        return;
    g_autoptr(Findings) findings = findings_new();
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "agon", NULL);
    folder_remove(cache);
    fuzz_lay_out(FOLDER, one->files, one->n_files);
    readers[one->reader](one, findings);
}

const FuzzTarget files_target = {"files", play};
