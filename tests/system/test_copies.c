/* A standby, a backup or an archive means what its source meant, and never replaces a newer one. */
#include "shared/base/files.h"
#include "shared/problem/asset.h"
#include "tests/support/preloading.h"
#include "tests/support/standby_rig.h"

#define PACKAGE "problems/linked"

static void link_at(const char *folder, const char *name, const char *target)
{
    const char *path = scratch_path(folder, name);
    g_autofree char *parent = g_path_get_dirname(path);
    assert_true(folder_make(parent, NULL));
    unlink(path);
    assert_int_equal(symlink(target, path), 0);
}

/* Two tests, of which one is in two folders. A right sum passes the first alone. */
static void write_linked_package(const char *folder)
{
    scratch_file(folder, "problem.yaml", "name: Linked\nlimits:\n  time_limit: 2\n");
    scratch_file(folder, "problem_statement/problem.md", "Add.\n");
    scratch_file(folder, "data/secret/a/1.in", "1 2\n");
    scratch_file(folder, "data/secret/a/1.ans", "3\n");
    scratch_file(folder, "data/secret/a/2.in", "2 2\n");
    scratch_file(folder, "data/secret/a/2.ans", "5\n");
    link_at(folder, "data/secret/b/1.in", "../a/1.in");
    link_at(folder, "data/secret/b/1.ans", scratch_path(folder, "data/secret/a/1.ans"));
}

static const char *score_of_right_sum(Rig *rig)
{
    Ran ran = agon(rig, "team01", "submit", rig_source(rig, "x.py", SUM_RIGHT), "--problem=A",
                   "--wait", "--json");
    return json_at(ran.json, "score");
}

static void assert_link(const char *folder, const char *name, const char *expected)
{
    g_autofree char *target = g_file_read_link(scratch_path(folder, name), NULL);
    assert_string_equal(target ? target : "no link", expected);
}

static void assert_links_of_package(const char *contest)
{
    assert_link(contest, PACKAGE "/data/secret/b/1.in", "../a/1.in");
    assert_link(contest, PACKAGE "/data/secret/b/1.ans", "../a/1.ans");
}

static Pair open_with_linked_package(Rig *rig)
{
    rig_write(rig, "contest.yaml",
              "name: Cup\nduration: 5:00:00\nscoring: ioi\nlanguages: [python3]\n");
    write_linked_package(scratch_path(rig_folder(rig), PACKAGE));
    return pair_open(rig, NULL, NULL);
}

static Ran back_up(Rig *rig, const char *from, const char *to)
{
    return agon(rig, NULL, "backup", from, to);
}

static void a_promoted_standby_scores_linked_tests_as_the_first_broker_did(void **state)
{
    Rig *rig = *state;
    Pair pair = open_with_linked_package(rig);
    pair_start_standby(&pair);
    rig_add_tester(rig, NULL, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(score_of_right_sum(rig), "50");
    pair_await_copy(&pair);
    rig_stop(pair.jury.process, SIGKILL);
    rig_stop(pair.standby.process, SIGKILL);
    folder_remove(scratch_path(rig_folder(rig), "problems"));

    pair_promote(&pair);

    assert_links_of_package(pair.jury.folder);
    assert_string_equal(score_of_right_sum(rig), "50");
}

static void links_that_lead_outside_are_followed_and_the_links_behind_them_stay(void **state)
{
    Rig *rig = *state;
    const char *elsewhere = scratch_folder();
    write_linked_package(scratch_path(elsewhere, "package"));
    link_at(rig_folder(rig), PACKAGE, scratch_path(elsewhere, "package"));
    link_at(rig_folder(rig), "notes.txt", scratch_file(elsewhere, "notes.txt", "mine\n"));
    link_at(rig_folder(rig), "hidden.txt", rig_write(rig, ".drafts/hidden.txt", "draft\n"));
    link_at(rig_folder(rig), "store.db", "state/contest.db");
    link_at(rig_folder(rig), "nowhere", "gone");
    link_at(rig_folder(rig), "here", ".");
    link_at(elsewhere, "more/back", rig_folder(rig));
    link_at(rig_folder(rig), "more", scratch_path(elsewhere, "more"));
    rig_serve(rig);
    const char *copy = scratch_folder();

    assert_status(back_up(rig, rig_folder(rig), copy), 0);

    assert_links_of_package(copy);
    assert_link(copy, "here", ".");
    assert_link(copy, "more/back", "..");
    const char *const followed[] = {PACKAGE, "notes.txt", "hidden.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(followed); i++) {
        assert_link(copy, followed[i], "no link");
        assert_true(g_file_test(scratch_path(copy, followed[i]), G_FILE_TEST_EXISTS));
    }
    assert_false(g_file_test(scratch_path(copy, "store.db"), G_FILE_TEST_EXISTS));
}

static void a_backup_follows_when_a_link_becomes_a_file_and_back(void **state)
{
    Rig *rig = *state;
    Pair pair = open_with_linked_package(rig);
    const char *copy = pair.standby.folder;
    const char *name = PACKAGE "/data/secret/b/1.in";
    assert_status(back_up(rig, rig_folder(rig), copy), 0);

    unlink(scratch_path(rig_folder(rig), name));
    rig_write(rig, name, "1 2\n");
    assert_status(back_up(rig, rig_folder(rig), copy), 0);
    assert_link(copy, name, "no link");
    assert_true(g_file_test(scratch_path(copy, name), G_FILE_TEST_IS_REGULAR));

    link_at(rig_folder(rig), name, "../a/1.in");
    assert_status(back_up(rig, rig_folder(rig), copy), 0);
    assert_links_of_package(copy);
}

static void a_backup_on_a_disk_without_links_gets_them_back_on_another(void **state)
{
    Rig *rig = *state;
    Pair pair = open_with_linked_package(rig);
    const char *stick = pair.standby.folder;
    g_auto(GStrv) fat = environment_preload(
        rig_environment(rig, NULL),
        "#include <errno.h>\n"
        "int symlink(const char *target, const char *path) { errno = EPERM; return -1; }\n");
    assert_status(rig_agon_in(rig, fat, (const char *[]){"backup", rig_folder(rig), stick, NULL}),
                  0);
    rig_stop(pair.jury.process, SIGKILL);

    Ran refused =
        rig_agon_in(rig, fat, (const char *[]){"promote", stick, "--listen=127.0.0.1:0", NULL});
    const char *disk = scratch_folder();
    assert_status(back_up(rig, stick, disk), 0);
    pair_promote(&pair); /* As if it had been copied from the stick by hand. */

    assert_contains(refused.err, "must be a link");
    assert_links_of_package(disk);
    assert_links_of_package(stick);
}

static void an_archive_keeps_the_links_of_a_package(void **state)
{
    Rig *rig = *state;
    open_with_linked_package(rig);
    const char *folder = scratch_folder();

    assert_status(agon(rig, NULL, "export", rig_folder(rig), "--format=archive", "--output",
                       scratch_path(folder, "cup.tar.gz")),
                  0);

    g_autofree char *command = g_strdup_printf("tar -C '%s' -xf '%s/cup.tar.gz'", folder, folder);
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
    assert_links_of_package(scratch_path(folder, "cup"));
}

static void assert_has_blob_store_of(const char *copy, const char *contest)
{
    g_auto(GStrv) names = folder_list(scratch_path(contest, "state/files"), NULL);
    assert_non_null(names[0]);
    for (size_t i = 0; names[i]; i++) {
        Digest found;
        assert_true(digest_of_file(scratch_path(scratch_path(copy, "state/files"), names[i]),
                                   &found, NULL));
        g_autofree char *path = asset_folder_path(scratch_path(copy, "state/files"), &found);
        assert_true(g_str_has_suffix(path, names[i]));
    }
}

static void a_standby_has_the_files_of_a_reload_as_soon_as_it_has_the_reload(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    pair_start_standby(&pair);
    pair_await_copy(&pair);
    rig_write(rig, "problems/sum/tests/new.in", "20 22\n");
    rig_write(rig, "problems/sum/tests/new.ans", "42\n");

    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    pair_await_copy(&pair);

    assert_has_blob_store_of(pair.standby.folder, pair.jury.folder);
}

static void a_damaged_stored_file_does_not_replace_the_backups_sound_one(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *copy = scratch_folder();
    assert_status(back_up(rig, rig_folder(rig), copy), 0);
    const char *blob_store = scratch_path(rig_folder(rig), "state/files");
    g_auto(GStrv) names = folder_list(blob_store, NULL);
    scratch_file(blob_store, names[0], "damaged");

    assert_status(back_up(rig, rig_folder(rig), copy), 0);

    assert_has_blob_store_of(copy, rig_folder(rig));
}

static void an_older_state_never_replaces_a_newer_backup(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    const char *older = pair.standby.folder;
    const char *newer = scratch_folder();
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(back_up(rig, rig_folder(rig), older), 0);
    assert_status(agon(rig, "team01", "ask", "Why?"), 0);
    assert_status(back_up(rig, rig_folder(rig), newer), 0);

    assert_contains(back_up(rig, older, newer).err, "is newer than");

    rig_stop(pair.jury.process, SIGKILL);
    pair_promote(&pair);
    assert_status(back_up(rig, older, newer), 0);
    assert_contains(back_up(rig, rig_folder(rig), newer).err, "is newer than");
    assert_contains(back_up(rig, rig_folder(rig), older).err, "is newer than");
}

static void a_standby_keeps_its_store_when_the_broker_comes_back_with_an_older_one(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    const char *older = scratch_folder();
    assert_status(back_up(rig, rig_folder(rig), older), 0);
    unlink(scratch_path(older, "state/is-a-copy"));
    pair_start_standby(&pair);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    pair_await_copy(&pair);

    rig_stop(pair.jury.process, SIGKILL);
    pair.jury.folder = older;
    pair_serve(&pair);
    pair_await_copy(&pair);

    g_auto(GStrv) names = folder_list(scratch_path(pair.standby.folder, "state"), NULL);
    g_autofree char *listed = g_strjoinv(" ", names);
    assert_contains(listed, "former-");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_promoted_standby_scores_linked_tests_as_the_first_broker_did),
        rig_test(links_that_lead_outside_are_followed_and_the_links_behind_them_stay),
        rig_test(a_backup_follows_when_a_link_becomes_a_file_and_back),
        rig_test(a_backup_on_a_disk_without_links_gets_them_back_on_another),
        rig_test(an_archive_keeps_the_links_of_a_package),
        rig_test(a_standby_has_the_files_of_a_reload_as_soon_as_it_has_the_reload),
        rig_test(a_damaged_stored_file_does_not_replace_the_backups_sound_one),
        rig_test(an_older_state_never_replaces_a_newer_backup),
        rig_test(a_standby_keeps_its_store_when_the_broker_comes_back_with_an_older_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
