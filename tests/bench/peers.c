#include "tests/bench/peers.h"

#include "shared/base/files.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define PATIENCE_MS 60000

/* The process's usual context has room for 1023 sockets. */
static void *open_socket(int type)
{
    static void *context;
    if (!context) {
        struct rlimit limit;
        getrlimit(RLIMIT_NOFILE, &limit);
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
        context = zmq_ctx_new();
        zmq_ctx_set(context, ZMQ_MAX_SOCKETS, 10000);
    }
    void *socket = zmq_socket(context, type);
    assert_non_null(socket);
    socket_set_int(socket, ZMQ_LINGER, 0);
    return socket;
}

static void *connect_socket(const char *endpoint, const CurveKey *server_key, const KeyPair *keys)
{
    void *socket = open_socket(ZMQ_DEALER);
    zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, server_key->bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, keys->public.bytes, CURVE_KEY_BYTES);
    zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, keys->secret.bytes, CURVE_KEY_BYTES);
    socket_set_int(socket, ZMQ_RCVTIMEO, PATIENCE_MS);
    zmq_connect(socket, endpoint);
    return socket;
}

static void send_to(void *router, GBytes *route, size_t size_bytes)
{
    static const char zeroes[WIRE_CHUNK_BYTES];
    zmq_send(router, g_bytes_get_data(route, NULL), g_bytes_get_size(route), ZMQ_SNDMORE);
    zmq_send_const(router, zeroes, size_bytes, 0);
}

int bare_server_main(void)
{
    BareServer server = {.pid = getpid(), .keys = key_pair_random()};
    void *router = open_socket(ZMQ_ROUTER);
    socket_set_int(router, ZMQ_CURVE_SERVER, 1);
    socket_set_int(router, ZMQ_BACKLOG, 4096);
    zmq_setsockopt(router, ZMQ_CURVE_SECRETKEY, server.keys.secret.bytes, CURVE_KEY_BYTES);
    zmq_bind(router, "tcp://127.0.0.1:*");
    zmq_getsockopt(router, ZMQ_LAST_ENDPOINT, server.endpoint, &(size_t){sizeof server.endpoint});
    file_write_all(STDOUT_FILENO, &server, sizeof server);
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    char id[16];
    for (int size_bytes; (size_bytes = zmq_recv(router, id, sizeof id, 0)) > 0;) {
        g_autoptr(GBytes) route = g_bytes_new(id, size_bytes);
        char exit_request = '\0';
        zmq_recv(router, &exit_request, 1, 0);
        if (exit_request == 'j')
            g_ptr_array_add(routes, g_bytes_ref(route));
        for (guint i = 0; exit_request == 'a' && i < routes->len; i++)
            send_to(router, routes->pdata[i], 200);
        if (exit_request != 'a')
            send_to(router, route, exit_request == 'c' ? WIRE_CHUNK_BYTES : 1);
    }
    return 0;
}

BareServer bare_server_start(void)
{
    char *argv[] = {(char[]){"/proc/self/exe"}, (char[]){BARE_SERVER_ARGUMENT}, NULL};
    g_auto(Descriptor) output = -1;
    assert_true(g_spawn_async_with_pipes(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                         NULL, NULL, &output, NULL, NULL));
    BareServer server;
    assert_int_equal(read(output, &server, sizeof server), sizeof server);
    return server;
}

void bare_server_stop(const BareServer *server)
{
    kill(server->pid, SIGTERM);
    waitpid(server->pid, NULL, 0);
}

void *bare_connect(const BareServer *server)
{
    KeyPair keys = key_pair_random();
    void *socket = connect_socket(server->endpoint, &server->keys.public, &keys);
    zmq_send(socket, "j", 1, 0);
    bare_receive(socket);
    return socket;
}

void bare_receive(void *socket)
{
    assert_true(zmq_recv(socket, &(char){0}, 1, 0) >= 0);
}

void bare_receive_all(const GPtrArray *sockets)
{
    for (guint i = 0; i < sockets->len; i++)
        bare_receive(sockets->pdata[i]);
}

static Figure team_login(unsigned index)
{
    Figure login;
    snprintf(login.text, sizeof login.text, "team%02u", index + 1);
    return login;
}

void peers_write_roster(Rig *rig, unsigned team_count)
{
    g_autoptr(GString) roster = g_string_new("login,name,password,room\n");
    for (unsigned i = 0; i < team_count; i++)
        g_string_append_printf(roster, "%s,School %u,%s,Lab %u\n", team_login(i).text, i + 1,
                               team_login(i).text, i / 25);
    rig_write(rig, "teams.csv", roster->str);
}

void crowd_send(const Crowd *crowd, guint index, Wire__Request *request)
{
    request->protocol = WIRE_PROTOCOL;
    request->contest_id = crowd->contest_id;
    g_autoptr(GBytes) frame = wire_pack(request);
    zmq_send(crowd->sockets->pdata[index], g_bytes_get_data(frame, NULL), g_bytes_get_size(frame),
             0);
}

void crowd_ping_if_due(Crowd *crowd)
{
    if (bench_now_ms() - crowd->pinged_ms < WIRE_PING_MS)
        return;
    crowd->pinged_ms = bench_now_ms();
    g_autoptr(Arena) arena = arena_new();
    for (guint i = 0; i < crowd->sockets->len; i++)
        crowd_send(crowd, i, wire_request(arena, WIRE__REQUEST__BODY_PING));
}

void crowd_drain(Crowd *crowd)
{
    for (bool has_heard = true; has_heard;) {
        crowd_ping_if_due(crowd);
        g_usleep(300 * US_PER_MS);
        has_heard = false;
        for (guint i = 0; i < crowd->sockets->len; i++)
            while (zmq_recv(crowd->sockets->pdata[i], &(char){0}, 1, ZMQ_DONTWAIT) >= 0)
                has_heard = true;
    }
}

static void close_socket(void *socket)
{
    zmq_close(socket);
}

Crowd crowd_connect(Rig *rig, unsigned count)
{
    g_autoptr(ConnectFile) connect =
        connect_file_load(scratch_path(rig_folder(rig), "state/connect"), NULL);
    g_autofree char *endpoint = g_strconcat("tcp://", connect->addresses[0], NULL);
    g_autoptr(Arena) arena = arena_new();
    Crowd crowd = {g_ptr_array_new_with_free_func(close_socket),
                   g_strdup(link_welcome(rig_connect(rig, "admin")->link)->contest_id), 0};
    for (unsigned i = 0; i < count; i++) {
        KeyPair keys =
            key_pair_derive(team_login(i).text, team_login(i).text, &connect->broker_key);
        g_ptr_array_add(crowd.sockets, connect_socket(endpoint, &connect->broker_key, &keys));
        crowd_send(&crowd, i, wire_request(arena, WIRE__REQUEST__BODY_HELLO));
        crowd_send(&crowd, i, action_watch(arena));
        crowd_ping_if_due(&crowd);
    }
    crowd_drain(&crowd);
    return crowd;
}

void crowd_clear(Crowd *crowd)
{
    g_ptr_array_unref(crowd->sockets);
    g_free(crowd->contest_id);
}
