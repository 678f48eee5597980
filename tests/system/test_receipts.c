/* A run with a receipt comes back to any copy of its contest, once, at the time that it had. */
#include "shared/base/files.h"
#include "tests/support/calls.h"
#include "tests/support/screen_tmux.h"
#include "tests/support/standby_rig.h"

#include <sodium.h>

#define jury(rig, ...) assert_status(agon(rig, "admin", "jury", __VA_ARGS__), 0)

static Ran submit(Rig *rig, const char *login)
{
    Ran receipt = agon(rig, login, "submit", rig_source(rig, "a.py", SUM_RIGHT), "--json");
    assert_status(receipt, 0);
    return receipt;
}

static int64_t number_at(Ran ran, const char *path)
{
    return g_ascii_strtoll(json_at(ran.json, path), NULL, 10);
}

static const char *alerts(Rig *rig)
{
    return json_at(agon(rig, "admin", "jury", "status", "--json").json, "alerts");
}

static void back_up(const Pair *pair)
{
    assert_status(agon(pair->rig, NULL, "backup", pair->jury.folder, pair->standby.folder), 0);
}

static void take_over(Pair *pair)
{
    rig_stop(pair->jury.process, SIGKILL);
    pair_promote(pair);
}

/* Any command hands the team's runs in. */
static void assert_comes_back(Rig *rig, const char *login, Ran receipt)
{
    const json_t *runs = json_object_get(agon(rig, login, "runs", "--json").json, "runs");
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (!g_str_equal(json_at(run, "contest_time_ms"), json_at(receipt.json, "contest_time_ms")))
            continue;
        assert_string_equal(json_at(run, "counts"), "true");
        count++;
    }
    assert_int_equal(count, 1);
}

static int64_t count_rulings(const Pair *pair, const char *kind)
{
    g_autofree char *sql = g_strdup_printf("SELECT count(*) FROM rulings WHERE kind = '%s'", kind);
    return store_number(pair->jury.folder, sql);
}

/* As if so much time had passed, or the calendar had been stepped, while the broker was stopped. */
static void restart_later(Pair *pair, const char *change)
{
    rig_stop(pair->jury.process, SIGTERM);
    store_number(pair->jury.folder, change);
    pair_serve(pair);
}

static void a_backup_from_before_the_start_gets_the_clock_from_receipts(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    back_up(&pair);
    jury(rig, "start");
    Ran first = submit(rig, "team01");
    jury(rig, "pause");
    Ran paused = submit(rig, "team02");
    jury(rig, "resume");
    Ran last = submit(rig, "team03");

    take_over(&pair);

    assert_comes_back(rig, "team02", paused);
    assert_string_equal(json_at(agon(rig, "admin", "jury", "status", "--json").json, "paused"),
                        "false");
    assert_comes_back(rig, "team03", last);
    assert_comes_back(rig, "team01", first);
    assert_contains(alerts(rig), "the contest starts");
    assert_contains(agon(rig, "admin", "jury", "log").out, "restored from the receipt");
    rig_stop(pair.jury.process, SIGKILL);
    pair_serve(&pair);
    assert_comes_back(rig, "team03", last);
    assert_int_equal(count_rulings(&pair, "start"), 1);
}

static void a_run_in_an_extension_or_in_extra_time_still_counts(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nduration: 1:00:00\n");
    Pair pair = pair_open(rig, NULL, NULL);
    back_up(&pair);
    jury(rig, "start");
    jury(rig, "extend", "30m");
    jury(rig, "extra-time", "team01", "30m", "--reason=a dead keyboard");
    restart_later(&pair, "UPDATE rulings SET at_unix_ms = at_unix_ms - 80 * 60000");
    Ran extended = submit(rig, "team02");
    restart_later(&pair, "UPDATE contest SET boot_unix_ms = boot_unix_ms + 20 * 60000");
    Ran extra = submit(rig, "team01");
    assert_true(number_at(extra, "contest_time_ms") > 100 * MS_PER_MIN);

    take_over(&pair);

    assert_comes_back(rig, "team02", extended);
    assert_comes_back(rig, "team01", extra);
    assert_int_equal(count_rulings(&pair, "extend"), 1);
    assert_true(number_at(submit(rig, "team01"), "contest_time_ms") > 100 * MS_PER_MIN);
}

static void an_extension_that_was_undone_stays_undone_in_any_order(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    jury(rig, "start");
    back_up(&pair);
    jury(rig, "extend", "30m");
    Ran before = submit(rig, "team01");
    jury(rig, "undo", "2", "--reason=a mistake");
    Ran after = submit(rig, "team02");

    take_over(&pair);

    assert_comes_back(rig, "team02", after);
    assert_comes_back(rig, "team01", before);
    assert_int_equal(count_rulings(&pair, "extend"), 1);
    assert_int_equal(count_rulings(&pair, "undo"), 1);
}

static void a_pause_ends_when_it_did_even_if_the_jury_resumes_the_copy_later(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    jury(rig, "start");
    jury(rig, "pause");
    back_up(&pair);
    jury(rig, "resume");
    Ran receipt = submit(rig, "team01");
    take_over(&pair);
    jury(rig, "resume");
    jury(rig, "pause");

    assert_comes_back(rig, "team01", receipt);

    assert_string_equal(json_at(agon(rig, "admin", "jury", "status", "--json").json, "paused"),
                        "true");
}

static void the_first_start_holds_when_the_jury_has_started_the_copy_again(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    back_up(&pair);
    jury(rig, "start");
    Ran receipt = submit(rig, "team01");
    Machine first = pair.jury;
    take_over(&pair);
    jury(rig, "start");
    submit(rig, "team02");

    assert_comes_back(rig, "team01", receipt);

    assert_contains(alerts(rig), "replaces the start");
    assert_string_equal(json_at(agon(rig, "team02", "runs", "--json").json, "runs.0.counts"),
                        "true");
    g_usleep(G_USEC_PER_SEC); /* Epochs are seconds. */
    pair.standby = first;
    take_over(&pair);
    assert_int_equal(number_at(agon(rig, "team02", "runs", "--json"), "runs.0.run"), 11000);
    assert_comes_back(rig, "team01", receipt);
}

static void a_restored_start_does_not_end_a_contest_that_was_started_again(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nduration: 1:00:00\n");
    Pair pair = pair_open(rig, NULL, NULL);
    back_up(&pair);
    restart_later(&pair, "UPDATE contest SET calendar_shift_ms = -2 * 3600000");
    jury(rig, "start");
    Ran receipt = submit(rig, "team01");
    take_over(&pair);
    jury(rig, "start");

    assert_comes_back(rig, "team01", receipt);

    assert_contains(alerts(rig), "would be over");
    assert_string_equal(json_at(submit(rig, "team02").json, "counts"), "true");
}

static void copy_by_hand(const char *from, const char *to)
{
    g_autofree char *command = g_strdup_printf("cp -a '%s/.' '%s'", from, to);
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
}

/* Serves a contest that has started. The standby's folder is a copy of it made with `cp -a`. */
static Pair start_and_copy_by_hand(Rig *rig)
{
    Pair pair = pair_open(rig, NULL, NULL);
    jury(rig, "start");
    rig_stop(pair.jury.process, SIGTERM);
    copy_by_hand(pair.jury.folder, pair.standby.folder);
    pair_serve(&pair);
    return pair;
}

static void serve_the_copy_instead(Pair *pair)
{
    rig_stop(pair->jury.process, SIGKILL);
    pair->jury.folder = pair->standby.folder;
    pair_serve(pair);
}

static void
a_folder_copied_by_hand_takes_back_its_runs_and_renumbers_only_what_it_must(void **state)
{
    Rig *rig = *state;
    Pair pair = start_and_copy_by_hand(rig);
    Ran first = submit(rig, "team01");
    Ran second = submit(rig, "team02");
    serve_the_copy_instead(&pair);
    assert_int_equal(number_at(submit(rig, "team03"), "run"), 1);

    assert_contains(agon(rig, "team01", "runs").err, "your run 1 is now run 11000");

    assert_string_equal(agon(rig, "team01", "runs").err, "");
    assert_comes_back(rig, "team01", first);
    assert_comes_back(rig, "team02", second);
    assert_int_equal(number_at(agon(rig, "team02", "runs", "--json"), "runs.0.run"), 2);
    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM runs"), 3);
    assert_contains(alerts(rig), "lacked runs that have receipts");
    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM alerts"), 1);
}

static void an_open_console_hands_its_runs_to_a_folder_copied_by_hand(void **state)
{
    Rig *rig = *state;
    Pair pair = start_and_copy_by_hand(rig);
    submit(rig, "team01");
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    tmux_press(tmux_open(environment, scratch_folder()), "agon", "Enter");

    serve_the_copy_instead(&pair);

    await_json(rig, "admin", "runs.0.team", "team01", "runs");
}

/* The released broker signed the first seven fields alone. */
static ProtobufCBinaryData as_released(Rig *rig, Client *client, ProtobufCBinaryData voucher)
{
    g_autoptr(GBytes) packed =
        g_bytes_new_static(voucher.data + crypto_sign_BYTES, voucher.len - crypto_sign_BYTES);
    Wire__Voucher *fields = arena_unpack(client->arena, &wire__voucher__descriptor, packed);
    fields->request_id = fields->n_clock = fields->was_in_time = 0;
    g_autoptr(GBytes) text =
        file_read(scratch_path(rig_folder(rig), "state/broker.key"), KIB, NULL);
    g_autofree char *hex = g_strstrip(g_strdup(g_bytes_get_data(text, NULL)));
    CurveKey key;
    assert_true(key_parse(hex, &key));
    uint8_t seed[crypto_sign_SEEDBYTES];
    uint8_t public[crypto_sign_PUBLICKEYBYTES];
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
    crypto_kdf_derive_from_key(seed, sizeof seed, 0, "vouchers", key.bytes);
    crypto_sign_seed_keypair(public, secret, seed);
    g_autoptr(GBytes) older = wire_pack(fields);
    crypto_sign(voucher.data, NULL, g_bytes_get_data(older, NULL), g_bytes_get_size(older), secret);
    return (ProtobufCBinaryData){crypto_sign_BYTES + g_bytes_get_size(older), voucher.data};
}

static void a_receipt_of_the_released_version_is_still_taken_once(void **state)
{
    Rig *rig = *state;
    Pair pair = start_and_copy_by_hand(rig);
    Client *team = rig_connect(rig, "team01");
    Wire__Request *request = call_python(team, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT);
    const Wire__Receipt *receipt = call(team, request)->receipt;
    request->submit->voucher = as_released(rig, team, receipt->voucher);
    serve_the_copy_instead(&pair);
    submit(rig, "team02");

    const Wire__Run *run = call(team, request)->receipt->run;

    assert_int_equal(run->contest_ms, receipt->run->contest_ms);
    assert_int_equal(call(team, request)->receipt->run->id, run->id);
}

static void a_run_whose_reply_was_lost_counts_once_when_the_first_folder_is_promoted(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    jury(rig, "start");
    back_up(&pair);
    Client *team = rig_connect(rig, "team01");
    Wire__Request *request = call_python(team, WIRE__REQUEST__BODY_SUBMIT, SUM_WRONG);
    request->id = 12345;
    call(team, request);
    Machine first = pair.jury;
    take_over(&pair);
    request->submit->voucher = call(team, request)->receipt->voucher;
    request->id = 0;
    g_usleep(G_USEC_PER_SEC);
    pair.standby = first;
    take_over(&pair);

    assert_int_equal(call(team, request)->receipt->run->id, 1);

    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM runs"), 1);
}

static void a_request_that_is_sent_again_after_its_run_was_handed_in_counts_once(void **state)
{
    Rig *rig = *state;
    Pair pair = start_and_copy_by_hand(rig);
    Client *team = rig_connect(rig, "team01");
    Wire__Request *request = call_python(team, WIRE__REQUEST__BODY_SUBMIT, SUM_WRONG);
    Wire__Request *hand_in = call_python(team, WIRE__REQUEST__BODY_SUBMIT, SUM_WRONG);
    request->id = 12345;
    hand_in->submit->voucher = call(team, request)->receipt->voucher;
    serve_the_copy_instead(&pair);
    call(team, hand_in);

    assert_int_equal(call(team, request)->receipt->run->id, 1);
}

static void a_team_is_told_when_its_receipt_cannot_be_kept(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    jury(rig, "start");
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    scratch_file(g_environ_getenv(environment, "XDG_CONFIG_HOME"), "agon/lockers", "no folder");

    assert_contains(submit(rig, "team01").err, "cannot keep its receipt");
}

/* The system's calendar is not the test's to set, so the store is made to remember another. */
static void a_step_of_the_calendar_and_then_a_reboot_do_not_end_the_contest(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    jury(rig, "start");
    restart_later(&pair, "UPDATE contest SET boot_unix_ms = boot_unix_ms - 86400000;"
                         " UPDATE rulings SET at_unix_ms = at_unix_ms - 86400000");
    await_json(rig, "admin", "alerts.0.key", "log 2", "jury", "status");
    assert_contains(alerts(rig), "has jumped");

    restart_later(&pair, "UPDATE contest SET boot_id = 'before a reboot'");

    assert_in_range(number_at(submit(rig, "team01"), "contest_time_ms"), 1, 10 * MS_PER_MIN);
}

static void a_step_back_that_a_reboot_undoes_does_not_end_the_contest(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    jury(rig, "start");
    restart_later(&pair, "UPDATE contest SET boot_unix_ms = boot_unix_ms + 86400000;"
                         " UPDATE rulings SET at_unix_ms = at_unix_ms + 86400000");
    await_json(rig, "admin", "alerts.0.key", "log 2", "jury", "status");

    restart_later(&pair, "UPDATE contest SET boot_id = 'before a reboot';"
                         " UPDATE rulings SET at_unix_ms = at_unix_ms - 86400000");

    assert_in_range(number_at(submit(rig, "team01"), "contest_time_ms"), 1, 10 * MS_PER_MIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_backup_from_before_the_start_gets_the_clock_from_receipts),
        rig_test(a_run_in_an_extension_or_in_extra_time_still_counts),
        rig_test(an_extension_that_was_undone_stays_undone_in_any_order),
        rig_test(a_pause_ends_when_it_did_even_if_the_jury_resumes_the_copy_later),
        rig_test(the_first_start_holds_when_the_jury_has_started_the_copy_again),
        rig_test(a_restored_start_does_not_end_a_contest_that_was_started_again),
        rig_test(a_folder_copied_by_hand_takes_back_its_runs_and_renumbers_only_what_it_must),
        rig_test(an_open_console_hands_its_runs_to_a_folder_copied_by_hand),
        rig_test(a_receipt_of_the_released_version_is_still_taken_once),
        rig_test(a_run_whose_reply_was_lost_counts_once_when_the_first_folder_is_promoted),
        rig_test(a_request_that_is_sent_again_after_its_run_was_handed_in_counts_once),
        rig_test(a_team_is_told_when_its_receipt_cannot_be_kept),
        rig_test(a_step_back_that_a_reboot_undoes_does_not_end_the_contest),
        rig_test(a_step_of_the_calendar_and_then_a_reboot_do_not_end_the_contest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
