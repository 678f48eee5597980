/* Two brokers of one contest: the old one stops, a trial counts nowhere, and clients find theirs.
 */
#include "shared/base/files.h"
#include "tests/support/calls.h"
#include "tests/support/preloading.h"
#include "tests/support/standby_rig.h"

#include <string.h>

/* A machine that remembers nothing yet, whose connect file has these addresses. Caller frees. */
static GStrv new_machine(Rig *rig, const char *login, const char *addresses)
{
    g_autoptr(ConnectFile) connect =
        connect_file_load(scratch_path(rig_folder(rig), "state/connect"), NULL);
    g_strfreev(connect->addresses);
    connect->addresses = g_strsplit(addresses, " ", -1);
    const char *home = scratch_folder();
    assert_true(connect_file_save(connect, scratch_path(home, "connect"), NULL));
    GStrv environment =
        g_environ_setenv(rig_environment(rig, login), "XDG_CONFIG_HOME", home, true);
    return g_environ_setenv(environment, "AGON_CONNECT", scratch_path(home, "connect"), true);
}

#define agon_on(rig, machine, ...) rig_agon_in(rig, machine, (const char *[]){__VA_ARGS__, NULL})

/* Gives the old broker, which is stopped; the pair's is the promoted one. */
static Pair start_and_take_over(Rig *rig, Pair *pair)
{
    *pair = pair_open(rig, NULL, NULL);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(agon(rig, NULL, "backup", pair->jury.folder, pair->standby.folder), 0);
    Pair old = *pair;
    rig_stop(pair->jury.process, SIGKILL);
    pair_promote(pair);
    return old;
}

static const char *both_addresses(const Pair *old)
{
    g_autofree char *both = g_strconcat(old->jury.address, " ", old->standby.address, NULL);
    return g_intern_string(both);
}

static void
an_old_broker_that_is_shown_the_takeover_gives_no_receipt_even_after_a_restart(void **state)
{
    Rig *rig = *state;
    Pair pair;
    Pair old = start_and_take_over(rig, &pair);
    const char *source = rig_source(rig, "a.py", SUM_RIGHT);
    assert_status(agon(rig, "team01", "runs"), 0);
    pair_serve(&old);
    g_auto(GStrv) unaware = new_machine(rig, "team02", both_addresses(&old));
    assert_string_equal(json_at(agon_on(rig, unaware, "submit", source, "--json").json, "run"),
                        "1");
    rig_stop(pair.jury.process, SIGKILL);

    assert_contains(agon(rig, "team01", "runs").err, "run `agon promote` on its folder");

    rig_stop(old.jury.process, SIGKILL);
    pair_serve(&old);
    pair_serve(&pair);
    assert_status(agon_on(rig, unaware, "submit", source), 0);
    assert_int_equal(store_number(old.jury.folder, "SELECT count(*) FROM runs"), 1);
    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM runs"), 2);
    g_auto(GStrv) old_jury = new_machine(rig, "admin", old.jury.address);
    assert_contains(agon_on(rig, old_jury, "jury", "status").out, "has taken over");
    assert_contains(agon_on(rig, old_jury, "jury", "pause").err, "has taken over");
    assert_contains(agon(rig, "admin", "jury", "status").out, "is running again");
}

static void a_tester_finds_the_old_broker_and_its_open_sessions_move_on(void **state)
{
    Rig *rig = *state;
    Pair pair;
    Pair old = start_and_take_over(rig, &pair);
    rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    pair_serve(&old);
    Client *unaware = rig_connect(rig, "team02");

    await_json(rig, "admin", "alerts.0.key", "log 3", "jury", "status");
    assert_contains(agon(rig, "admin", "jury", "status").out, "is running again");
    for (int64_t end_mono_ms = now_mono_ms() + MS_PER_MIN;
         link_welcome(unaware->link)->epoch == 1 && now_mono_ms() < end_mono_ms;)
        g_main_context_iteration(NULL, true);
    assert_int_equal(call(unaware, call_python(unaware, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT))
                         ->receipt->run->id,
                     11001);
}

static void the_old_folder_serves_again_once_it_is_promoted(void **state)
{
    Rig *rig = *state;
    Pair pair;
    Pair old = start_and_take_over(rig, &pair);
    const char *source = rig_source(rig, "a.py", SUM_RIGHT);
    assert_status(agon(rig, "team01", "submit", source), 0);
    rig_stop(pair.jury.process, SIGKILL);
    pair_serve(&old);
    assert_status(agon(rig, "team01", "runs"), 3);
    rig_stop(old.jury.process, SIGTERM);

    pair.standby = old.jury;
    pair_promote(&pair);

    assert_status(agon(rig, "team01", "submit", source), 0);
    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM runs"), 2);
    assert_lacks(agon(rig, "admin", "jury", "status").out, "has taken over");
}

static bool is_replaced_after(Client *client, ProtobufCBinaryData notice)
{
    Wire__Request *hello = REQUEST(client, HELLO);
    hello->hello->n_notices = 1;
    hello->hello->notices = &notice;
    return call(client, hello)->welcome->is_replaced;
}

static void only_a_notice_that_the_brokers_key_has_signed_stops_a_broker(void **state)
{
    Rig *rig = *state;
    Pair pair;
    Pair old = start_and_take_over(rig, &pair);
    g_auto(GStrv) team = new_machine(rig, "team01", pair.jury.address);
    assert_status(agon_on(rig, team, "runs"), 0);
    g_autofree char *folder =
        g_build_filename(g_environ_getenv(team, "XDG_CONFIG_HOME"), "agon", "brokers", NULL);
    g_auto(GStrv) records = folder_list(folder, NULL);
    g_autoptr(GKeyFile) record = g_key_file_new();
    assert_true(g_key_file_load_from_file(record, scratch_path(folder, records[0]), 0, NULL));
    g_auto(GStrv) keys = g_key_file_get_keys(record, "notices", NULL, NULL);
    g_autofree char *text = g_key_file_get_string(record, "notices", keys[0], NULL);
    ProtobufCBinaryData notice;
    notice.data = g_base64_decode_inplace(text, &notice.len);
    rig_stop(pair.jury.process, SIGKILL);
    pair_serve(&old);
    Client *client = rig_connect(rig, "team01");

    assert_false(is_replaced_after(client, (ProtobufCBinaryData){0}));
    assert_false(is_replaced_after(
        client, call(client, call_python(client, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT))
                    ->receipt->voucher));
    notice.data[notice.len - 1] ^= 1;
    assert_false(is_replaced_after(client, notice));
    notice.data[notice.len - 1] ^= 1;
    assert_true(is_replaced_after(client, notice));
}

static void a_trial_of_a_backup_counts_nowhere_and_leaves_the_backup_as_it_was(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    const char *source = rig_source(rig, "a.py", SUM_RIGHT);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(agon(rig, "team01", "submit", source), 0);
    assert_status(agon(rig, NULL, "backup", pair.jury.folder, pair.standby.folder), 0);

    assert_contains(
        agon(rig, NULL, "promote", scratch_folder(), "--trial", "--listen=127.0.0.1:7450").err,
        "another port");

    GSubprocess *trial =
        rig_launch(rig, NULL, (const char *[]){"promote", pair.standby.folder, "--trial", NULL});
    g_auto(GStrv) same_user =
        new_machine(rig, "team01", rig_read_line(trial) + strlen("ready on "));
    g_auto(GStrv) usual = rig_environment(rig, "team01");
    same_user = g_environ_setenv(same_user, "XDG_CONFIG_HOME",
                                 g_environ_getenv(usual, "XDG_CONFIG_HOME"), true);
    Ran tried = agon_on(rig, same_user, "submit", source, "--wait", "--json");
    assert_int_equal(rig_stop(trial, SIGTERM), 0);

    assert_string_equal(json_at(tried.json, "run"), "2");
    assert_string_equal(json_at(tried.json, "verdict"), "AC");
    assert_string_equal(json_at(agon(rig, "team01", "submit", source, "--json").json, "run"), "2");
    assert_int_equal(store_number(pair.standby.folder, "SELECT count(*) FROM runs"), 1);
    assert_status(agon(rig, NULL, "backup", pair.jury.folder, pair.standby.folder), 0);
    rig_stop(pair.jury.process, SIGKILL);
    pair_promote(&pair);
    assert_status(agon(rig, "team01", "runs"), 0);
    assert_int_equal(store_number(pair.jury.folder, "SELECT count(*) FROM runs"), 2);
}

/* No query leaves the machine: the resolver is replaced by one that knows a single name. */
static void a_host_name_that_does_not_resolve_does_not_block_the_next_address(void **state)
{
    Rig *rig = *state;
    Pair pair = pair_open(rig, NULL, NULL);
    const char *port = strchr(pair.jury.address, ':');
    g_autofree char *addresses =
        g_strdup_printf("silent.invalid%s unknown.invalid%s jury_pc.invalid%s", port, port, port);
    g_auto(GStrv) machine = environment_preload(
        new_machine(rig, "team01", addresses),
        "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <netdb.h>\n#include <unistd.h>\n"
        "int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,\n"
        "                struct addrinfo **out) {\n"
        "    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, \"getaddrinfo\");\n"
        "    if (*name == 's') sleep(60);\n"
        "    if (*name == 's' || *name == 'u') return EAI_NONAME;\n"
        "    return real(\"127.0.0.1\", service, hints, out);\n"
        "}\n");

    assert_status(agon_on(rig, machine, "runs"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(an_old_broker_that_is_shown_the_takeover_gives_no_receipt_even_after_a_restart),
        rig_test(a_tester_finds_the_old_broker_and_its_open_sessions_move_on),
        rig_test(the_old_folder_serves_again_once_it_is_promoted),
        rig_test(only_a_notice_that_the_brokers_key_has_signed_stops_a_broker),
        rig_test(a_trial_of_a_backup_counts_nowhere_and_leaves_the_backup_as_it_was),
        rig_test(a_host_name_that_does_not_resolve_does_not_block_the_next_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
