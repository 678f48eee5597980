/* A second machine keeps a copy of the contest, and takes over without losing a run. */
#include "shared/base/files.h"
#include "tests/support/network_rig.h"
#include "tests/support/screen_tmux.h"
#include "tests/support/standby_rig.h"

#include <fcntl.h>
#include <sys/stat.h>

static Pair start_with_standby(Rig *rig)
{
    Pair pair = pair_open(rig, NULL, NULL);
    pair_start_standby(&pair);
    assert_contains(rig_read_line(pair.standby.process), "the copy is whole");
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    return pair;
}

static Ran submit(Rig *rig, const char *login, const char *source)
{
    Ran receipt = agon(rig, login, "submit", rig_source(rig, "a.py", source), "--json");
    assert_status(receipt, 0);
    return receipt;
}

static int64_t number_at(Ran ran, const char *path)
{
    return g_ascii_strtoll(json_at(ran.json, path), NULL, 10);
}

static void take_over(Pair *pair)
{
    rig_stop(pair->jury.process, SIGKILL);
    rig_stop(pair->standby.process, SIGKILL);
    pair_promote(pair);
}

static void every_table_has_the_primary_key_that_copying_needs(void **state)
{
    rig_serve(*state);

    g_autofree char *keyless = store_rows(
        rig_folder(*state), "SELECT t.name FROM sqlite_schema AS t WHERE t.type = 'table' AND NOT"
                            " EXISTS (SELECT * FROM pragma_table_info(t.name) WHERE pk)");

    assert_string_equal(keyless, "");
}

/* A change that cannot be applied is mended by a new baseline, which would hide it. */
static void changes_of_many_kinds_reach_the_copy_without_a_new_baseline(void **state)
{
    Rig *rig = *state;
    Pair pair = start_with_standby(rig);
    rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_status(agon(rig, "team01", "ask", "Why?"), 0);
    assert_status(agon(rig, "team01", "call"), 0);
    assert_status(agon(rig, "team01", "save", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    assert_status(agon(rig, "admin", "jury", "announce", "Because."), 0);
    assert_status(agon(rig, "admin", "jury", "add-account", "late"), 0);
    assert_status(agon(rig, "admin", "jury", "reset-password", "team02"), 0);

    pair_await_copy(&pair);

    await_json(rig, "admin", "standbys.0.lag_ms", "0", "jury", "status");
    assert_int_equal(rig_stop(pair.standby.process, SIGTERM), 0);
    assert_string_equal(rig_read_line(pair.standby.process), "");
}

static void one_command_takes_over_and_testers_and_teams_follow(void **state)
{
    Rig *rig = *state;
    Pair pair = start_with_standby(rig);
    GSubprocess *standby = pair.standby.process;
    rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    pair_await_copy(&pair);
    assert_contains(agon(rig, NULL, "promote", pair.standby.folder, "--listen=127.0.0.1:0").err,
                    "the broker still answers");

    rig_stop(pair.jury.process, SIGKILL);
    folder_remove(scratch_path(rig_folder(rig), "problems"));
    pair_promote(&pair);

    assert_int_equal(rig_stop(standby, SIGTERM), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_int_equal(number_at(agon(rig, "team01", "runs", "--json"), "runs.1.run"), 11000);
    assert_int_equal(number_at(agon(rig, "admin", "standings", "--json"), "rows.0.penalty"), 20);
    assert_string_equal(json_at(agon(rig, "admin", "jury", "status", "--json").json, "standbys"),
                        "[]");
}

static void a_run_that_the_copy_missed_comes_back_with_its_number_and_time(void **state)
{
    Rig *rig = *state;
    Pair pair = start_with_standby(rig);
    submit(rig, "team01", SUM_WRONG);
    pair_await_copy(&pair);
    rig_stop(pair.standby.process, SIGKILL);
    Ran receipt = submit(rig, "team01", SUM_RIGHT);
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    tmux_press(tmux_open(environment, scratch_folder()), "agon", "Enter");
    await_json(rig, "admin", "standbys.0.online", "false", "jury", "status");
    assert_true(number_at(agon(rig, "admin", "jury", "status", "--json"), "standbys.0.lag_ms") > 0);

    take_over(&pair);

    await_json(rig, "admin", "runs.1.run", "2", "runs");
    Ran runs = agon(rig, "team01", "runs", "--json");
    assert_int_equal(number_at(runs, "runs.1.contest_time_ms"),
                     number_at(receipt, "contest_time_ms"));
    assert_string_equal(json_at(runs.json, "runs.2"), "absent");
}

static void the_old_broker_is_passed_over_even_by_a_program_that_starts_afresh(void **state)
{
    Rig *rig = *state;
    Pair pair = start_with_standby(rig);
    pair_await_copy(&pair);
    Pair old = pair;
    take_over(&pair);
    submit(rig, "team01", SUM_WRONG);
    pair_serve(&old);
    rig_stop(pair.jury.process, SIGKILL);
    rig_add_tester(rig, NULL, 1);

    Ran refused = agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT));
    pair_serve(&pair);

    assert_status(refused, 3);
    assert_contains(refused.err, "replaced by a standby");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_int_equal(store_number(old.jury.folder, "SELECT count(*) FROM runs"), 0);
}

static Ran agon_with_password(Rig *rig, Ran credentials, const char *const *arguments)
{
    g_auto(GStrv) environment = rig_environment(rig, NULL);
    environment =
        g_environ_setenv(environment, "AGON_LOGIN", json_at(credentials.json, "login"), true);
    environment =
        g_environ_setenv(environment, "AGON_PASSWORD", json_at(credentials.json, "password"), true);
    return rig_agon_in(rig, environment, arguments);
}

static void the_copy_follows_a_reload_an_added_account_and_a_reset(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/wrong.in", "1 1\n");
    const char *wrong = rig_write(rig, "problems/sum/tests/wrong.ans", "3\n");
    Pair pair = start_with_standby(rig);
    unlink(wrong);
    unlink(scratch_path(rig_folder(rig), "problems/sum/tests/wrong.in"));
    const char *elsewhere = scratch_folder();
    assert_true(folder_copy(scratch_path(rig_folder(rig), "problems/sum"), elsewhere, NULL));
    assert_int_equal(symlink(elsewhere, scratch_path(rig_folder(rig), "problems/twin")), 0);
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_contains(rig_read_line(pair.standby.process), "the copy is whole");
    rig_write(rig, "contest.yaml", "name: [half an edit, which nobody has reloaded\n");
    Ran added = agon(rig, "admin", "jury", "add-account", "late", "--json");
    Ran reset = agon(rig, "admin", "jury", "reset-password", "team02", "--json");
    pair_await_copy(&pair);

    take_over(&pair);
    folder_remove(elsewhere);

    rig_add_tester(rig, NULL, 1);
    const char *source = rig_source(rig, "x.py", SUM_RIGHT);
    assert_status(
        agon_with_password(rig, added,
                           (const char *[]){"submit", source, "--problem=A", "--wait", NULL}),
        0);
    assert_status(
        agon_with_password(rig, reset,
                           (const char *[]){"submit", source, "--problem=B", "--wait", NULL}),
        0);
}

static void files_that_never_keep_still_do_not_hold_the_copy_up(void **state)
{
    Rig *rig = *state;
    g_autofree char *long_text = g_strnfill(3 * WIRE_CHUNK_BYTES, 'x');
    const char *log = rig_write(rig, "serve.log", long_text);
    rig_write(rig, "notes.txt", long_text);
    const char *page = rig_write(rig, "board/index.html", "");
    assert_int_equal(symlink("..", scratch_path(rig_folder(rig), "board/loop")), 0);
    Pair pair = pair_open(rig, NULL, NULL);
    const char *store = scratch_path(pair.standby.folder, "state/contest.db");

    pair_start_standby(&pair);
    g_auto(Descriptor) log_fd = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    for (int turn = 0; turn < MS_PER_MIN && !g_file_test(store, G_FILE_TEST_EXISTS); turn++) {
        assert_true(file_write_all(log_fd, "x", 1));
        assert_true(g_file_set_contents_full(page, long_text, turn, G_FILE_SET_CONTENTS_CONSISTENT,
                                             0600, NULL));
        g_usleep(US_PER_MS);
    }

    g_autoptr(GBytes) notes = file_read(scratch_path(pair.standby.folder, "notes.txt"), GIB, NULL);
    assert_non_null(notes);
    assert_true(g_str_equal(g_bytes_get_data(notes, NULL), long_text));
}

/* The machines share one system clock here, so the stores are made to remember others. */
static void contest_time_goes_on_where_the_calendar_differs(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    rig_stop(pair.jury.process, SIGTERM);
    store_number(pair.jury.folder, "UPDATE contest SET calendar_shift_ms = -3 * 3600000");
    pair_serve(&pair);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    store_number(pair.jury.folder,
                 "UPDATE contest SET calendar_shift_ms = 0, boot_id = 'far away'");
    pair_start_standby(&pair);
    pair_await_copy(&pair);

    take_over(&pair);
    int64_t promoted_ms = number_at(submit(rig, "team01", SUM_WRONG), "contest_time_ms");
    rig_stop(pair.jury.process, SIGKILL);
    store_number(pair.jury.folder, "UPDATE contest SET boot_id = 'before a restart'");
    pair_serve(&pair);
    int64_t restarted_ms = number_at(submit(rig, "team01", SUM_RIGHT), "contest_time_ms");

    assert_in_range(promoted_ms, 1, 10 * MS_PER_MIN);
    assert_in_range(restarted_ms, promoted_ms, 10 * MS_PER_MIN);
}

static void a_standby_follows_to_the_next_contest_and_keeps_the_last_ones_store(void **state)
{
    Rig *rig = *state;
    Pair pair = start_with_standby(rig);
    submit(rig, "team01", SUM_RIGHT);
    pair_await_copy(&pair);

    rig_stop(pair.jury.process, SIGTERM);
    unlink(scratch_path(pair.jury.folder, "state/contest.db"));
    pair_serve(&pair);

    assert_contains(rig_read_line(pair.standby.process), "the copy is whole");
    pair_await_copy(&pair);
    g_auto(GStrv) names = folder_list(scratch_path(pair.standby.folder, "state"), NULL);
    g_autofree char *listed = g_strjoinv(" ", names);
    assert_contains(listed, "former-");
}

static void a_backup_of_a_live_contest_is_served_only_by_promotion(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    for (int i = 0; i < 2; i++) {
        submit(rig, "team01", SUM_WRONG);
        assert_status(agon(rig, NULL, "backup", pair.jury.folder, pair.standby.folder), 0);
    }
    submit(rig, "team02", SUM_RIGHT);
    rig_stop(pair.jury.process, SIGKILL);

    assert_contains(agon(rig, NULL, "serve", pair.standby.folder, "--listen=127.0.0.1:0").err,
                    "agon promote");
    pair_promote(&pair);

    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM runs"), 2);
    assert_int_equal(number_at(agon(rig, "team02", "runs", "--json"), "runs.0.run"), 3);
}

static void two_copies_that_took_over_in_turn_lose_no_run_to_a_shared_number(void **state)
{
    Rig *rig = *state;
    Pair first = pair_open(rig, NULL, NULL);
    Pair second = first;
    second.standby.folder = scratch_folder();
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(agon(rig, NULL, "backup", rig_folder(rig), first.standby.folder), 0);
    assert_status(agon(rig, NULL, "backup", rig_folder(rig), second.standby.folder), 0);
    rig_stop(first.jury.process, SIGKILL);
    pair_promote(&first);
    Ran receipt = submit(rig, "team01", SUM_RIGHT);
    rig_stop(first.jury.process, SIGKILL);
    g_usleep(G_USEC_PER_SEC); /* Epochs are seconds. */

    pair_promote(&second);

    assert_int_equal(number_at(submit(rig, "team02", SUM_WRONG), "run"), number_at(receipt, "run"));
    assert_int_equal(number_at(agon(rig, "team01", "runs", "--json"), "runs.0.contest_time_ms"),
                     number_at(receipt, "contest_time_ms"));

    rig_stop(second.jury.process, SIGKILL);
    g_usleep(G_USEC_PER_SEC);
    first.standby = first.jury;
    pair_promote(&first);
    assert_int_equal(
        json_array_size(json_object_get(agon(rig, "team01", "runs", "--json").json, "runs")), 1);
}

static void a_copy_overwrites_nothing_and_is_for_standbys_alone(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *busy = scratch_folder();
    scratch_file(busy, "thesis.txt", "mine\n");
    const char *copy = scratch_folder();

    assert_contains(agon(rig, "standby", "standby", busy).err, "would be lost");
    assert_contains(agon(rig, NULL, "backup", rig_folder(rig), busy).err, "would be lost");
    assert_contains(
        agon(rig, NULL, "backup", rig_folder(rig), scratch_path(rig_folder(rig), "copy")).err,
        "outside");
    const char *link = scratch_path(scratch_folder(), "link");
    assert_int_equal(symlink(rig_folder(rig), link), 0);
    assert_contains(agon(rig, NULL, "backup", rig_folder(rig), scratch_path(link, "a/b")).err,
                    "outside");
    assert_contains(agon(rig, "admin", "standby", copy).err, "not a standby's account");
    assert_contains(agon(rig, NULL, "promote", copy, "--listen=127.0.0.1:0").err, "no whole copy");
    assert_status(agon(rig, NULL, "backup", rig_folder(rig), copy), 0);
    const char *other = scratch_path(scratch_folder(), "other");
    assert_status(agon(rig, NULL, "init", other), 0);
    assert_contains(
        rig_read_line(rig_launch(
            rig, NULL,
            (const char *[]){"serve", other, "--listen=127.0.0.1:0", "--slots=0", NULL})),
        "ready");
    assert_contains(agon(rig, NULL, "backup", other, copy).err, "another contest");
    struct stat status;
    assert_int_equal(stat(scratch_path(copy, "state/broker.key"), &status), 0);
    assert_int_equal(status.st_mode & 077, 0);
}

/* Unlike a killed broker, an unplugged one leaves its clients to find out by themselves. */
static void everyone_follows_when_the_jurys_machine_is_unplugged(void **state)
{
    Rig *rig = *state;
    network_open();
    network_add_host("jury");
    network_add_host("spare");
    network_add_host("lab");
    Pair pair = pair_open(rig, "jury", "spare");
    pair_start_standby(&pair);
    network_enter("lab");
    rig_add_tester(rig, NULL, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    pair_await_copy(&pair);

    int64_t cut_mono_ms = now_mono_ms();
    network_cut("jury");
    network_enter("spare");
    GSubprocess *promoted =
        rig_launch(rig, NULL, (const char *[]){"promote", pair.standby.folder, "--slots=0", NULL});
    assert_contains(rig_read_line(promoted), pair.standby.address);

    network_enter("lab");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    print_message("the next verdict came after %s\n",
                  format_seconds(now_mono_ms() - cut_mono_ms).text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_table_has_the_primary_key_that_copying_needs),
        rig_test(changes_of_many_kinds_reach_the_copy_without_a_new_baseline),
        rig_test(one_command_takes_over_and_testers_and_teams_follow),
        rig_test(a_run_that_the_copy_missed_comes_back_with_its_number_and_time),
        rig_test(the_old_broker_is_passed_over_even_by_a_program_that_starts_afresh),
        rig_test(the_copy_follows_a_reload_an_added_account_and_a_reset),
        rig_test(files_that_never_keep_still_do_not_hold_the_copy_up),
        rig_test(contest_time_goes_on_where_the_calendar_differs),
        rig_test(a_standby_follows_to_the_next_contest_and_keeps_the_last_ones_store),
        rig_test(a_backup_of_a_live_contest_is_served_only_by_promotion),
        rig_test(two_copies_that_took_over_in_turn_lose_no_run_to_a_shared_number),
        rig_test(a_copy_overwrites_nothing_and_is_for_standbys_alone),
        rig_test(everyone_follows_when_the_jurys_machine_is_unplugged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
