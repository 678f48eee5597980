/* Who gets in, and what each role may do and see. */
#include "shared/wire/socket.h"
#include "tests/support/calls.h"

#include <string.h>

#define CANARY "canary-4815162342"

static bool reply_holds(Client *client, const Wire__Request *request, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, &error);
    if (error)
        return strstr(error->message, text) != NULL;
    g_autoptr(GBytes) packed = wire_pack(reply);
    return memmem(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), text, strlen(text));
}

static ConnectFile *load_connect_file(Rig *rig)
{
    return connect_file_load(scratch_path(rig_folder(rig), "state/connect"), NULL);
}

/* How the handshake of a bare socket with these keys ends. */
static uint16_t handshake_event(const ConnectFile *connect, const KeyPair *keys)
{
    void *socket = socket_new(ZMQ_DEALER);
    zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, connect->broker_key.bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, keys->public.bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, keys->secret.bytes, CURVE_KEY_BYTES);
    g_autofree char *watch = g_strconcat("inproc://", key_format(&keys->public).hex, NULL);
    zmq_socket_monitor(socket, watch,
                       ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH);
    void *monitor = socket_new(ZMQ_PAIR);
    socket_set_int(monitor, ZMQ_RCVTIMEO, 30000);
    zmq_connect(monitor, watch);
    g_autofree char *endpoint = g_strconcat("tcp://", connect->addresses[0], NULL);
    zmq_connect(socket, endpoint);
    uint16_t event = 0;
    zmq_recv(monitor, &event, sizeof event, 0);
    zmq_socket_monitor(socket, NULL, 0);
    zmq_close(monitor);
    zmq_close(socket);
    return event;
}

static void an_unknown_key_is_refused_at_the_handshake(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_autoptr(ConnectFile) connect = load_connect_file(rig);
    KeyPair stranger = key_pair_random();
    KeyPair team = key_pair_derive("TEAM01", rig_password(rig, "team01"), &connect->broker_key);

    assert_int_equal(handshake_event(connect, &stranger), ZMQ_EVENT_HANDSHAKE_FAILED_AUTH);
    assert_int_equal(handshake_event(connect, &team), ZMQ_EVENT_HANDSHAKE_SUCCEEDED);
}

static void one_teams_password_does_not_open_anothers_login(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_auto(GStrv) environment =
        g_environ_setenv(rig_environment(rig, "team01"), "AGON_LOGIN", "team02", true);

    Ran ran = rig_agon_in(rig, environment, (const char *[]){"runs", "--json", NULL});

    assert_status(ran, 1);
    assert_contains(json_at(ran.json, "error"), "password is wrong");
}

static void a_broker_with_another_key_is_not_trusted(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_autoptr(ConnectFile) connect = load_connect_file(rig);
    connect->broker_key = key_pair_random().public;
    assert_true(connect_file_save(connect, scratch_path(rig_folder(rig), "state/connect"), NULL));

    Ran ran = agon(rig, "team01", "runs");

    assert_status(ran, 3);
    assert_contains(ran.err, "another key");
}

static void a_team_cannot_be_a_tester(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_contains(agon(rig, "team01", "tester").err, "not a tester's account");
}

static void nothing_of_a_problem_is_told_before_the_start(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems.yaml", "- {id: sum, label: A, name: " CANARY "}\n");
    rig_write(rig, "problems/sum/statement.md", CANARY);
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");
    Arena *arena = team->arena;

    assert_false(reply_holds(team, action_watch(arena), CANARY));
    assert_false(reply_holds(team, action_get_statement(arena, "A"), CANARY));
    assert_string_equal(call_refusal(team, action_ask(arena, "A", "?")),
                        call_refusal(team, action_ask(arena, "Q", "?")));
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT), "--problem=A"),
                  1);

    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_true(reply_holds(team, action_watch(arena), CANARY));
    assert_true(reply_holds(team, action_get_statement(arena, "A"), CANARY));
}

static void a_team_sees_neither_secret_tests_nor_other_teams_runs(void **state)
{
    Rig *rig = *state;
    const char *secret = rig_write(rig, "problems/sum/tests/zz.in", CANARY "\n");
    rig_write(rig, "problems/sum/tests/zz.ans", "0\n");
    rig_start_contest(rig);
    const char *echo = "import sys\nt = input()\nif ' ' in t: print(sum(map(int, t.split())))\n"
                       "else: print(t); print(t, file=sys.stderr)\n";
    assert_string_equal(rig_judge(rig, "team01", echo), "WA");
    Client *author = rig_connect(rig, "team01");
    Wire__Request *get_run = action_get_run(author->arena, 1, ANSWER_AT_ONCE);
    Wire__Request *fetch = wire_request(author->arena, WIRE__REQUEST__BODY_FETCH);
    Digest digest;
    assert_true(digest_of_file(secret, &digest, NULL));
    fetch->fetch->digest = digest.hex;

    assert_true(reply_holds(rig_connect(rig, "admin"), get_run, CANARY));
    assert_true(reply_holds(rig_connect(rig, "tester1"), fetch, CANARY));
    assert_true(reply_holds(author, get_run, "import sys"));
    assert_false(reply_holds(author, get_run, CANARY));
    assert_false(reply_holds(author, fetch, CANARY));
    assert_contains(call_refusal(rig_connect(rig, "team02"), get_run), "no run 1");
}

static void a_request_for_another_contest_is_refused(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");
    Wire__Request *request = action_ask(team->arena, NULL, "Is this the practice round?");
    request->contest_id = arena_text(team->arena, "the-practice-round");

    assert_contains(call_refusal(team, request), "no longer served");
}

static void passwords_last_and_a_removed_team_is_locked_out(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    const char *password = rig_password(rig, "team01");
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    g_auto(GStrv) removed = rig_environment(rig, "team02");
    g_auto(GStrv) reset = rig_environment(rig, "team03");
    rig_stop(rig_broker(rig), SIGTERM);

    rig_write(rig, "teams.csv", "login,name,password\nteam01,One,\nteam03,Three,=new one\n");
    rig_serve(rig);

    assert_string_equal(rig_password(rig, "team01"), password);
    assert_status(agon(rig, "team01", "runs"), 0);
    assert_string_equal(rig_password(rig, "team03"), "=new one");
    assert_status(agon(rig, "team03", "runs"), 0);
    assert_status(rig_agon_in(rig, reset, (const char *[]){"runs", NULL}), 1);
    assert_status(rig_agon_in(rig, removed, (const char *[]){"runs", NULL}), 1);
    assert_string_equal(json_at(agon(rig, "admin", "runs", "--json").json, "runs.0.team"),
                        "team02");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(an_unknown_key_is_refused_at_the_handshake),
        rig_test(one_teams_password_does_not_open_anothers_login),
        rig_test(a_broker_with_another_key_is_not_trusted),
        rig_test(a_team_cannot_be_a_tester),
        rig_test(nothing_of_a_problem_is_told_before_the_start),
        rig_test(a_team_sees_neither_secret_tests_nor_other_teams_runs),
        rig_test(a_request_for_another_contest_is_refused),
        rig_test(passwords_last_and_a_removed_team_is_locked_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
