/* The broker and the link: receipts, a crowd of consoles, and fetching tests. */
#include "broker/store/store.h"
#include "shared/base/files.h"
#include "tests/bench/peers.h"
#include "tests/bench/puppet.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>

#define CROWD_SIZE 2000
#define SUBMIT WIRE__REQUEST__BODY_SUBMIT

#define SLOW_DISK                                                           \
    "#include <sys/syscall.h>\n#include <unistd.h>\n"                       \
    "int fsync(int fd) { usleep(10000); return syscall(SYS_fsync, fd); }\n" \
    "int fdatasync(int fd) { usleep(10000); return syscall(SYS_fdatasync, fd); }\n"

typedef struct {
    Client *team;
    void *bare;
    Store *store;
    unsigned serial;
} Receipts;

static double get_receipt(void *data)
{
    Receipts *receipts = data;
    g_autofree char *source = g_strdup_printf(SUM_RIGHT "# %u\n", ++receipts->serial);
    Wire__Request *request = call_python(receipts->team, SUBMIT, source);
    double start_ms = bench_now_ms();
    call(receipts->team, request);
    return bench_now_ms() - start_ms;
}

static double echo_and_commit(void *data)
{
    Receipts *receipts = data;
    double start_ms = bench_now_ms();
    zmq_send(receipts->bare, "e", 1, 0);
    bare_receive(receipts->bare);
    store_write(receipts->store, "INSERT INTO floor VALUES (?)", TEXT(SUM_RIGHT));
    assert_true(store_commit(receipts->store, NULL));
    return bench_now_ms() - start_ms;
}

static void serve(Rig *rig)
{
    rig_write(rig, "contest.yaml", "name: Bench\nruns_per_minute: 100000\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
}

void bench_receipt(void **state)
{
    serve(*state);
    BareServer server = bare_server_start();
    Receipts receipts = {rig_connect(*state, "admin"), bare_connect(&server),
                         store_open(scratch_path(scratch_folder(), "floor.db"), STORE_WRITE, NULL),
                         0};
    store_write_values(receipts.store, "CREATE TABLE floor (source TEXT)", NULL);
    bench_race((Race){"A receipt / CURVE round trip and a durable commit", 3, 501, get_receipt,
                      echo_and_commit},
               &receipts);
    store_free(receipts.store);
    zmq_close(receipts.bare);
    bare_server_stop(&server);
}

/* Reads what has come for the socket, up to the reply to its submission. */
static bool has_receipt(void *socket)
{
    for (;;) {
        g_auto(zmq_msg_t) frame;
        if (!socket_receive(socket, &frame))
            return false;
        /* Rows need no reading, and on two cores reading them would take the broker's time. */
        if (zmq_msg_size(&frame) > KIB)
            continue;
        g_autoptr(Wire__Delivery) delivery =
            wire__delivery__unpack(NULL, zmq_msg_size(&frame), zmq_msg_data(&frame));
        if (delivery->body_case == WIRE__DELIVERY__BODY_REPLY && delivery->reply->request_id) {
            assert_int_equal(delivery->reply->body_case, WIRE__REPLY__BODY_RECEIPT);
            return true;
        }
    }
}

static void submit_together(Rig *rig, Crowd *crowd)
{
    Client *scribe = rig_connect(rig, "admin");
    double sent_ms[CROWD_SIZE];
    g_autoptr(GArray) waits = g_array_new(false, false, sizeof(double));
    double start_ms = bench_now_ms();
    for (guint sent = 0; waits->len < CROWD_SIZE; g_usleep(200)) {
        assert_true(bench_now_ms() - start_ms < MS_PER_MIN);
        for (; sent < CROWD_SIZE && sent <= (bench_now_ms() - start_ms) * CROWD_SIZE / MS_PER_S;
             sent++) {
            g_autofree char *source = g_strdup_printf(SUM_RIGHT "# %u\n", sent);
            Wire__Request *request = call_python(scribe, SUBMIT, source);
            request->id = 1;
            sent_ms[sent] = bench_now_ms();
            crowd_send(crowd, sent, request);
        }
        while (waits->len < sent && has_receipt(crowd->sockets->pdata[waits->len]))
            g_array_append_vals(waits, &(double){bench_now_ms() - sent_ms[waits->len]}, 1);
        crowd_ping_if_due(crowd);
    }
    /* Else the disk was not slowed, or a receipt did not wait for it. */
    assert_true(bench_quantile(waits, 0) >= 10);
    bench_figure("2,000 consoles submit in a second, 10 ms a flush: p99",
                 bench_quantile(waits, 0.99), "ms", 250);
}

typedef struct {
    Stage stage;
    GPtrArray *bare_sockets;
} FanOut;

static double tell_verdict(void *data)
{
    return stage_tell_verdict(&((FanOut *)data)->stage);
}

static double tell_bare(void *data)
{
    const FanOut *fan = data;
    double start_ms = bench_now_ms();
    zmq_send(fan->bare_sockets->pdata[0], "a", 1, 0);
    bare_receive_all(fan->bare_sockets);
    return bench_now_ms() - start_ms;
}

static void fan_out(Rig *rig, GPtrArray *bare_sockets)
{
    FanOut fan = {stage_open(rig, CROWD_SIZE), bare_sockets};
    bench_race(
        (Race){"A verdict reaches 2,000 consoles / bare fan-out", 2, 9, tell_verdict, tell_bare},
        &fan);
    crowd_clear(&fan.stage.crowd);
}

void bench_crowd(void **state)
{
    Rig *rig = *state;
    peers_write_roster(rig, CROWD_SIZE);
    serve(rig);
    BareServer server = bare_server_start();
    g_autoptr(GPtrArray) bare_sockets = g_ptr_array_new();
    for (unsigned i = 0; i < CROWD_SIZE; i++)
        g_ptr_array_add(bare_sockets, bare_connect(&server));
    fan_out(rig, bare_sockets);
    for (guint i = 0; i < bare_sockets->len; i++)
        zmq_close(bare_sockets->pdata[i]);
    bare_server_stop(&server);

    rig_stop(rig_broker(rig), SIGTERM);
    g_setenv("LD_PRELOAD", bench_compile(SLOW_DISK, "-shared"), true);
    rig_serve(rig);
    g_unsetenv("LD_PRELOAD");
    Crowd crowd = crowd_connect(rig, CROWD_SIZE);
    submit_together(rig, &crowd);
    crowd_clear(&crowd);
}

#define FETCHED_BYTES GIB
#define FETCHED_FILES 16

typedef struct {
    Rig *rig;
    Client *admin;
    void *bare;
    GArray *receipts_ms;
    bool keeps_cache;
} Fetching;

static double stream_bare(void *data)
{
    const Fetching *fetching = data;
    double start_ms = bench_now_ms();
    for (int64_t chunk = -4; chunk < FETCHED_BYTES / WIRE_CHUNK_BYTES; chunk++) {
        if (chunk + 4 < FETCHED_BYTES / WIRE_CHUNK_BYTES)
            zmq_send(fetching->bare, "c", 1, 0);
        if (chunk >= 0)
            bare_receive(fetching->bare);
    }
    return bench_now_ms() - start_ms;
}

/* What a tester must do with the bytes besides receiving them. */
static double hash_and_write(void *data)
{
    static const char chunk[WIRE_CHUNK_BYTES];
    const char *path = scratch_path(rig_folder(((const Fetching *)data)->rig), "floor");
    /* Only now, as with the tester's cache: pages that were just freed are quicker to get. */
    unlink(path);
    double start_ms = bench_now_ms();
    g_auto(Descriptor) fd = open(path, O_WRONLY | O_CREAT, 0600);
    Hasher hasher;
    hasher_start(&hasher);
    for (int64_t done = 0; done < FETCHED_BYTES; done += WIRE_CHUNK_BYTES) {
        hasher_add(&hasher, chunk, sizeof chunk);
        assert_true(file_write_all(fd, chunk, sizeof chunk));
    }
    return bench_now_ms() - start_ms;
}

static bool is_in_stock(Client *admin)
{
    Wire__Request *look = REQUEST(admin, LOOK);
    look->look->operations = true;
    const Wire__Health *health = call(admin, look)->update->health;
    return health->n_testers && health->testers[health->n_testers - 1]->is_online &&
           health->testers[health->n_testers - 1]->offer->problems_in_stock;
}

static double stock_up(void *data)
{
    Fetching *fetching = data;
    g_auto(GStrv) environment = rig_environment(fetching->rig, NULL);
    if (!fetching->keeps_cache)
        folder_remove(scratch_path(g_environ_getenv(environment, "XDG_CACHE_HOME"), "agon/files"));
    Receipts receipts = {.team = fetching->admin};
    double start_ms = bench_now_ms();
    GSubprocess *tester = rig_add_tester(fetching->rig, NULL, 1);
    for (; !is_in_stock(fetching->admin); g_usleep(20 * US_PER_MS))
        g_array_append_vals(fetching->receipts_ms, &(double){get_receipt(&receipts)}, 1);
    double taken_ms = bench_now_ms() - start_ms;
    rig_stop(tester, SIGTERM);
    await_look(fetching->admin, !seen->health->testers[0]->is_online);
    return taken_ms;
}

static void write_large_tests(Rig *rig)
{
    g_autofree char *content = g_malloc(FETCHED_BYTES / FETCHED_FILES);
    for (unsigned i = 0; i < FETCHED_FILES; i++) {
        g_autofree char *answer = g_strdup_printf("problems/sum/tests/large%u.ans", i);
        g_autofree char *input = g_strdup_printf("problems/sum/tests/large%u.in", i);
        rig_write(rig, answer, "0\n");
        randombytes_buf_deterministic(content, FETCHED_BYTES / FETCHED_FILES,
                                      (unsigned char[randombytes_SEEDBYTES]){(unsigned char)i});
        assert_true(file_write(rig_write(rig, input, ""), content, FETCHED_BYTES / FETCHED_FILES,
                               0600, NULL));
    }
}

void bench_fetch(void **state)
{
    Rig *rig = *state;
    write_large_tests(rig);
    serve(rig);
    assert_status(agon(rig, "admin", "jury", "hold-judging", "A"), 0);
    BareServer server = bare_server_start();
    g_autoptr(GArray) receipts_ms = g_array_new(false, false, sizeof(double));
    Fetching fetching = {rig, rig_connect(rig, "admin"), bare_connect(&server), receipts_ms, false};
    bench_race(
        (Race){"A tester starts and fetches 1 GB / bare CURVE", 1.25, 3, stock_up, stream_bare},
        &fetching);
    bench_race((Race){"  the same / only hashing and writing 1 GB", 0, 3, stock_up, hash_and_write},
               &fetching);
    bench_figure("  a receipt meanwhile: median", bench_quantile(receipts_ms, 0.5), "ms", 0);
    fetching.keeps_cache = true;
    bench_race((Race){"  a second start, which only checks its cache", 0, 1, stock_up, stream_bare},
               &fetching);
    zmq_close(fetching.bare);
    bare_server_stop(&server);
}
