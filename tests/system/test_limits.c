/* Clients that ask too much, and a disk that has too little. */
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/wire/socket.h"
#include "tests/support/calls.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>

#define PATIENCE_MS 60000

/* A bare socket, which unlike a link need not behave. It never connects a second time. */
typedef struct {
    void *socket;
    void *monitor;
    const char *contest_id;
} Rogue;

static Rogue rogue_connect(Rig *rig, const char *login, const char *password)
{
    static unsigned count;
    g_autoptr(ConnectFile) connect =
        connect_file_load(scratch_path(rig_folder(rig), "state/connect"), NULL);
    KeyPair keys = key_pair_derive(login, password, &connect->broker_key);
    Rogue rogue = {socket_new(ZMQ_DEALER), socket_new(ZMQ_PAIR), ""};
    zmq_setsockopt(rogue.socket, ZMQ_CURVE_SERVERKEY, connect->broker_key.bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(rogue.socket, ZMQ_CURVE_PUBLICKEY, keys.public.bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(rogue.socket, ZMQ_CURVE_SECRETKEY, keys.secret.bytes, CURVE_KEY_BYTES);
    socket_set_int(rogue.socket, ZMQ_RECONNECT_IVL, -1);
    socket_set_int(rogue.socket, ZMQ_RCVTIMEO, PATIENCE_MS);
    socket_set_int(rogue.socket, ZMQ_SNDHWM, 0);
    socket_set_int(rogue.socket, ZMQ_RCVHWM, 1);
    g_autofree char *watch = g_strdup_printf("inproc://rogue-%u", ++count);
    zmq_socket_monitor(rogue.socket, watch,
                       ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH);
    zmq_connect(rogue.monitor, watch);
    g_autofree char *endpoint = g_strconcat("tcp://", connect->addresses[0], NULL);
    zmq_connect(rogue.socket, endpoint);
    return rogue;
}

static void rogue_close(Rogue *rogue)
{
    zmq_socket_monitor(rogue->socket, NULL, 0);
    zmq_close(rogue->monitor);
    zmq_close(rogue->socket);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rogue, rogue_close)

/* Only a socket that is read notices its end. */
static SocketEvent rogue_ending(const Rogue *rogue)
{
    zmq_pollitem_t items[] = {{.socket = rogue->monitor, .events = ZMQ_POLLIN},
                              {.socket = rogue->socket, .events = ZMQ_POLLIN}};
    while (zmq_poll(items, 2, PATIENCE_MS) > 0 && !items[0].revents)
        zmq_recv(rogue->socket, &(char){0}, 1, ZMQ_DONTWAIT);
    SocketEvent event = {0};
    socket_receive_event(rogue->monitor, &event);
    return event;
}

static void rogue_send(const Rogue *rogue, Wire__Request *request)
{
    request->protocol = WIRE_PROTOCOL;
    request->contest_id = (char *)rogue->contest_id;
    g_autoptr(GBytes) frame = wire_pack(request);
    zmq_send(rogue->socket, g_bytes_get_data(frame, NULL), g_bytes_get_size(frame), ZMQ_DONTWAIT);
}

static Wire__Reply *rogue_ask(const Rogue *rogue, Arena *arena, Wire__Request *request)
{
    rogue_send(rogue, request);
    g_auto(zmq_msg_t) frame;
    zmq_msg_init(&frame);
    assert_true(zmq_msg_recv(&frame, rogue->socket, 0) > 0);
    g_autoptr(GBytes) packed = g_bytes_new(zmq_msg_data(&frame), zmq_msg_size(&frame));
    return ((Wire__Delivery *)arena_unpack(arena, &wire__delivery__descriptor, packed))->reply;
}

static Rogue rogue_log_in(Rig *rig, Arena *arena)
{
    Rogue rogue = rogue_connect(rig, "team01", rig_password(rig, "team01"));
    rogue.contest_id = rogue_ask(&rogue, arena, wire_request(arena, WIRE__REQUEST__BODY_HELLO))
                           ->welcome->contest_id;
    return rogue;
}

static void a_flood_is_refused_and_then_cut_off_while_others_are_served(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_autoptr(Arena) arena = arena_new();
    g_auto(Rogue) rogue = rogue_log_in(rig, arena);
    Wire__Request *heavy = wire_request(arena, WIRE__REQUEST__BODY_PING);
    heavy->proof = (ProtobufCBinaryData){MIB, arena_alloc(arena, 1, MIB)};
    const Wire__Reply *reply = NULL;
    for (int i = 0; i < 1000 && (!reply || reply->body_case != WIRE__REPLY__BODY_FAILURE); i++)
        reply = rogue_ask(&rogue, arena, heavy);
    assert_contains(reply->failure->message, "more than 200 requests a second");

    for (int i = 0; i < 20000; i++)
        rogue_send(&rogue, wire_request(arena, WIRE__REQUEST__BODY_PING));

    assert_status(agon(rig, "team02", "runs"), 0);
    assert_int_equal(rogue_ending(&rogue).kind, ZMQ_EVENT_DISCONNECTED);
}

static void rubbish_ends_the_connection(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_autoptr(Arena) arena = arena_new();
    g_auto(Rogue) rogue = rogue_log_in(rig, arena);

    zmq_send(rogue.socket, "\xff\xff\xff", 3, 0);

    assert_int_equal(rogue_ending(&rogue).kind, ZMQ_EVENT_DISCONNECTED);
    assert_status(agon(rig, "team01", "runs"), 0);
}

static void a_connection_that_never_speaks_is_closed(void **state)
{
    skip_unless(is_full_test_run(), "waits 18 s; needs ./run test --all");
    Rig *rig = *state;
    rig_serve(rig);
    g_auto(Rogue) rogue = rogue_connect(rig, "team01", rig_password(rig, "team01"));

    assert_int_equal(rogue_ending(&rogue).kind, ZMQ_EVENT_DISCONNECTED);
}

static int64_t broker_peak_kib(const Rig *rig)
{
    g_autofree char *path =
        g_strdup_printf("/proc/%s/status", g_subprocess_get_identifier(rig_broker(rig)));
    g_autofree char *status = NULL;
    assert_true(g_file_get_contents(path, &status, NULL, NULL));
    return g_ascii_strtoll(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL, 10);
}

static void a_client_that_asks_and_never_reads_does_not_grow_the_broker(void **state)
{
    Rig *rig = *state;
    g_autofree char *large = g_strnfill(WIRE_CHUNK_BYTES, 'x');
    rig_write(rig, "problems/sum/attachments/large.txt", large);
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    g_autoptr(Arena) arena = arena_new();
    g_auto(Rogue) rogue = rogue_log_in(rig, arena);
    Wire__Request *fetch = wire_request(arena, WIRE__REQUEST__BODY_FETCH);
    fetch->fetch->digest = arena_text(arena, digest_of(large, WIRE_CHUNK_BYTES).hex);
    int64_t before_kib = broker_peak_kib(rig);

    for (int i = 0; i < 500; i++)
        rogue_send(&rogue, fetch);

    Client *admin = rig_connect(rig, "admin");
    await_look(admin, seen->health->teams_online == 0);
    /* The replies would take 250 MiB. */
    assert_in_range(broker_peak_kib(rig) - before_kib, 0, 150 * KIB);
}

static void a_message_of_endless_parts_does_not_grow_the_broker(void **state)
{
    static const char part[16 * KIB];
    const int64_t total_bytes = GIB;
    Rig *rig = *state;
    rig_serve(rig);
    g_autoptr(Arena) arena = arena_new();
    g_auto(Rogue) rogue = rogue_log_in(rig, arena);
    int64_t before_kib = broker_peak_kib(rig);

    for (int64_t done_bytes = 0; done_bytes < total_bytes; done_bytes += sizeof part)
        zmq_send_const(rogue.socket, part, sizeof part, ZMQ_SNDMORE);
    zmq_send(rogue.socket, "", 0, 0);

    assert_int_equal(rogue_ending(&rogue).kind, ZMQ_EVENT_DISCONNECTED);
    assert_in_range(broker_peak_kib(rig) - before_kib, 0, total_bytes / KIB * 3 / 4);
    assert_status(agon(rig, "team01", "runs"), 0);
}

static void an_account_has_a_limit_of_connections_but_not_of_commands(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    for (int i = 0; i < 40; i++)
        assert_status(agon(rig, "team02", "runs"), 0);
    for (int i = 0; i < 32; i++)
        rig_connect(rig, "team01");
    g_autoptr(Identity) identity =
        identity_new(scratch_path(rig_folder(rig), "state/connect"), NULL);
    identity_set_password(identity, "team01", rig_password(rig, "team01"));
    g_autoptr(GError) error = NULL;

    assert_null(client_open_as(identity, &error));

    assert_contains(error->message, "32 connections");
}

static void guesses_are_slowed_and_shown_but_shut_nobody_out(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");
    Rogue guesses[60];
    int64_t start_mono_ms = now_mono_ms();

    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++)
        guesses[i] = rogue_connect(rig, "team01", format_count((int64_t)i).text);

    int64_t answered_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
        SocketEvent ending = rogue_ending(&guesses[i]);
        assert_int_equal(ending.kind, ZMQ_EVENT_HANDSHAKE_FAILED_AUTH);
        answered_count += ending.value != SOCKET_PUT_OFF;
        rogue_close(&guesses[i]);
    }
    assert_in_range(answered_count, 10, 11 + (now_mono_ms() - start_mono_ms) / MS_PER_S);
    assert_contains(call_look(admin)->health->alerts[0]->text,
                    "wrong passwords have come from 127.0.0.1");
    assert_status(agon(rig, "team01", "runs"), 0);
}

static void a_login_that_is_put_off_is_told_why(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_autoptr(Identity) identity =
        identity_new(scratch_path(rig_folder(rig), "state/connect"), NULL);
    g_autoptr(GError) trouble = NULL;

    for (int i = 0; i < 100 && (!trouble || trouble->code == ERROR_REFUSED); i++) {
        identity_set_password(identity, "team01", format_count(i).text);
        g_autoptr(Link) link = link_new(identity, (LinkHandlers){0}, NULL);
        do {
            g_clear_error(&trouble);
            g_main_context_iteration(NULL, true);
            trouble = link_trouble(link);
        } while (strstr(trouble->message, "check the network") &&
                 link_offline_ms(link) < PATIENCE_MS);
    }

    assert_contains(trouble->message, "too many wrong passwords");
}

static const char *first_alert(const Wire__Update *seen)
{
    return seen->health->n_alerts ? seen->health->alerts[0]->text : "";
}

static void a_full_disk_is_foretold_refuses_truthfully_and_passes(void **state)
{
    skip_unless(is_full_test_run() && unshare(CLONE_NEWNS) == 0,
                "a small disk needs root and ./run test --all");
    Rig *rig = *state;
    const char *disk = scratch_path(rig_folder(rig), "state");
    assert_true(folder_make(disk, NULL));
    assert_int_equal(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    assert_int_equal(mount("small", disk, "tmpfs", 0, "size=40m"), 0);
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    Client *admin = rig_connect(rig, "admin");
    assert_contains(first_alert(call_look(admin)), "less than 64 MiB");

    g_auto(Descriptor) filler =
        open(scratch_path(disk, "filler"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    while (file_write_all(filler, (char[4096]){0}, 4096))
        continue;
    await_look(admin, strstr(first_alert(seen), "is full"));
    Ran refused = agon(rig, "team02", "submit", rig_source(rig, "a.py", SUM_RIGHT));
    assert_status(refused, 3);
    assert_contains(refused.err, "not stored");
    assert_status(agon(rig, "team03", "standings"), 0);

    assert_int_equal(ftruncate(filler, 0), 0);
    await_look(admin, !strstr(first_alert(seen), "is full"));
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    assert_int_equal(call_look(admin)->n_runs, 2);
    umount2(disk, MNT_DETACH);
}

static void a_store_on_a_network_file_system_is_refused(void **state)
{
    Rig *rig = *state;
    const char *library = scratch_path(scratch_folder(), "nfs.so");
    const char *source =
        rig_source(rig, "nfs.c",
                   "#include <linux/magic.h>\n#include <sys/vfs.h>\n"
                   "int statfs(const char *path, struct statfs *out)\n"
                   "{ *out = (struct statfs){.f_type = NFS_SUPER_MAGIC}; return 0; }\n");
    g_autofree char *command = g_strdup_printf("gcc -shared -fPIC -o %s %s", library, source);
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
    g_auto(GStrv) environment =
        g_environ_setenv(rig_environment(rig, NULL), "LD_PRELOAD", library, true);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", "verify_asan_link_order=0", true);

    Ran ran = rig_agon_in(rig, environment, (const char *[]){"serve", rig_folder(rig), NULL});

    assert_status(ran, 3);
    assert_contains(ran.err, "network file system");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_flood_is_refused_and_then_cut_off_while_others_are_served),
        rig_test(rubbish_ends_the_connection),
        rig_test(a_connection_that_never_speaks_is_closed),
        rig_test(a_client_that_asks_and_never_reads_does_not_grow_the_broker),
        rig_test(a_message_of_endless_parts_does_not_grow_the_broker),
        rig_test(a_login_that_is_put_off_is_told_why),
        rig_test(an_account_has_a_limit_of_connections_but_not_of_commands),
        rig_test(guesses_are_slowed_and_shown_but_shut_nobody_out),
        rig_test(a_store_on_a_network_file_system_is_refused),
        rig_test(a_full_disk_is_foretold_refuses_truthfully_and_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
