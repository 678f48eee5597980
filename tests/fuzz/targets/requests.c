/* A series of requests from any accounts, to a real server, ledger, scheduler and store. */
#include "tests/fuzz/targets/targets.h"

#include "broker/folder/credentials.h"
#include "broker/net/server.h"
#include "tests/fuzz/targets/stand_ins.h"
#include "tests/fuzz/targets/venue.h"

#define MAX_TURNS 64
#define MAX_THREAD_MS 10000

typedef struct {
    Arena *arena;
    Server *server;
    GHashTable *sessions; /* The routes that have been welcomed. */
    GArray *bodies;       /* Of the requests so far; the id of each is its place, from 1. */
    bool awaits_thread;
    const Wire__Lease *lease;
    const Wire__Receipt *receipt;
    const Wire__Baseline *baseline;
} Game;

static bool granted[128];

bool requests_were_granted(Wire__Request__BodyCase body)
{
    return granted[body];
}

static bool takes_thread(uint32_t body)
{
    return body == WIRE__REQUEST__BODY_RELOAD || body == WIRE__REQUEST__BODY_PREVIEW_RELOAD ||
           body == WIRE__REQUEST__BODY_GET_BASELINE;
}

static void take_reply(Game *game, GBytes *route, const Wire__Reply *reply)
{
    if (reply->request_id - 1 < game->bodies->len) {
        uint32_t body = g_array_index(game->bodies, uint32_t, reply->request_id - 1);
        granted[body] |= reply->body_case != WIRE__REPLY__BODY_FAILURE;
        game->awaits_thread &= !takes_thread(body);
    }
    if (reply->body_case == WIRE__REPLY__BODY_WELCOME)
        g_hash_table_add(game->sessions, g_bytes_ref(route));
    else if (reply->body_case == WIRE__REPLY__BODY_LEASE)
        game->lease = reply->lease;
    else if (reply->body_case == WIRE__REPLY__BODY_RECEIPT)
        game->receipt = reply->receipt;
    else if (reply->body_case == WIRE__REPLY__BODY_BASELINE)
        game->baseline = reply->baseline;
}

static void on_delivery(GBytes *route, GBytes *frame, void *data)
{
    Game *game = data;
    const Wire__Delivery *delivery = arena_unpack(game->arena, &wire__delivery__descriptor, frame);
    g_assert_nonnull(delivery);
    if (delivery->body_case == WIRE__DELIVERY__BODY_REPLY)
        take_reply(game, route, delivery->reply);
    else if (delivery->sequence == 0)
        game->awaits_thread &= !g_hash_table_remove(game->sessions, route);
}

static void fill_in_report(Wire__Report *report, const Wire__Lease *lease)
{
    report->lease = lease->id;
    for (size_t i = 0; i < MIN(report->n_results, lease->n_steps); i++)
        report->results[i]->test += lease->steps[i]->number;
}

/* Any proof, and a voucher of one byte, becomes a true one; an id or a digest left out, a known
 * one. */
static void fill_in(const Game *game, Wire__Request *request, const char *login)
{
    const Ledger *ledger = server_ledger(game->server);
    const Problem *problem = ledger->problems->pdata[0];
    g_autofree char *password =
        request->proof.len ? credentials_password(ledger->contest_folder, login, NULL) : NULL;
    if (password) {
        CurveKey *proof = arena_alloc(game->arena, 1, sizeof *proof);
        *proof = password_proof(login, password, &ledger->contest_folder->keys.public);
        request->proof = (ProtobufCBinaryData){CURVE_KEY_BYTES, proof->bytes};
    }
    Wire__Request__BodyCase body = request->body_case;
    if (body == WIRE__REQUEST__BODY_REPORT && game->lease && !request->report->lease)
        fill_in_report(request->report, game->lease);
    if (body == WIRE__REQUEST__BODY_SUBMIT && game->receipt && request->submit->voucher.len == 1)
        request->submit->voucher = game->receipt->voucher;
    if (body == WIRE__REQUEST__BODY_GET_PROBLEM && !*request->get_problem->version)
        request->get_problem->version = arena_text(game->arena, ledger->problem_states[0].version);
    if (body == WIRE__REQUEST__BODY_FETCH && !*request->fetch->digest)
        request->fetch->digest = ((Test *)problem->tests->pdata[0])->input->digest.hex;
    const Wire__Baseline *baseline = game->baseline;
    if (body == WIRE__REQUEST__BODY_FOLLOW && baseline && !request->follow->baseline)
        request->follow->baseline = baseline->id;
    if (body == WIRE__REQUEST__BODY_FETCH_COPY && baseline && !*request->fetch_copy->digest)
        request->fetch_copy->digest = baseline->files[baseline->n_files - 1]->digest;
}

static GBytes *pack_request(Game *game, Wire__Request *request, const char *login)
{
    fill_in(game, request, login);
    uint32_t body = request->body_case;
    g_array_append_val(game->bodies, body);
    game->awaits_thread = takes_thread(body) && !request->id;
    request->protocol += WIRE_PROTOCOL;
    request->id = request->id ? request->id : game->bodies->len;
    if (!*request->contest_id)
        request->contest_id = server_ledger(game->server)->contest_id;
    return wire_pack(request);
}

static void send_frame(Frame frame, GBytes *packed)
{
    frame.data = g_bytes_get_data(packed, &frame.size_bytes);
    stand_ins.handlers.on_frame(&frame, stand_ins.server);
    stand_ins.handlers.on_lull(stand_ins.server);
    g_bytes_unref(packed);
}

static char *find_key(const Game *game, const char *login)
{
    g_autoptr(Rows) rows =
        store_read(server_ledger(game->server)->store,
                   "SELECT public_key FROM accounts WHERE login = ?", TEXT(login));
    return rows_next(rows) ? g_strdup(rows_text(rows, 0)) : NULL;
}

static void let_time_pass(Game *game, uint32_t wait_s)
{
    for (int waited_ms = 0; game->awaits_thread && waited_ms < MAX_THREAD_MS; waited_ms++) {
        g_main_context_iteration(NULL, false);
        g_usleep(US_PER_MS);
    }
    game->awaits_thread = false;
    stand_ins.skipped_ms += wait_s % 4000 * MS_PER_S;
    if (wait_s % 4000 * MS_PER_S > WIRE_SILENCE_MS)
        g_hash_table_remove_all(game->sessions);
    for (int tick = 0; tick < (wait_s ? 12 : 1); tick++)
        g_main_context_iteration(NULL, false);
}

static void play_turn(Game *game, const Fuzz__Turn *turn)
{
    const char *address = turn->is_elsewhere ? "192.0.2.2" : "192.0.2.1";
    g_autofree char *key = find_key(game, turn->login);
    if (stand_ins.handlers.judge_handshake(key ? key : turn->login, address, stand_ins.server) !=
        ADMIT_NOW)
        return;
    char *name = g_strconcat(key, address, NULL);
    g_autoptr(GBytes) route = g_bytes_new_take(name, strlen(name));
    Frame frame = {.route = route, .key = key, .address = address};
    if (!g_hash_table_contains(game->sessions, route))
        send_frame(frame, pack_request(game, wire_request(game->arena, WIRE__REQUEST__BODY_HELLO),
                                       turn->login));
    send_frame(frame, turn->request
                          ? pack_request(game, arena_clone(game->arena, turn->request), turn->login)
                          : fuzz_bytes(turn->rubbish));
    let_time_pass(game, turn->wait_s);
}

static GBytes *pack_standings(const Game *game)
{
    const Ledger *ledger = server_ledger(game->server);
    Audience audience = server_audience(game->server, ledger_member(ledger, "admin"), game->arena);
    Wire__Update *update = wire_new(game->arena, update);
    const char *const teams[] = {"owls", "bats", "elks"};
    for (size_t i = 0; i < G_N_ELEMENTS(teams); i++) {
        uint32_t team = ledger_member(ledger, teams[i])->index;
        wire_append(game->arena, update, rows,
                    audience_row(&audience, ledger->true_standings, team));
        wire_append(game->arena, update, rows,
                    audience_row(&audience, ledger->public_standings, team));
    }
    return wire_pack(update);
}

/* Gives the standings at the end. */
static GBytes *serve(ContestFolder *contest_folder, Fuzz__Turn *const *turns, size_t count)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) sessions =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) bodies = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GError) error = NULL;
    g_autoptr(Server) server = server_start(contest_folder, "", &error);
    g_assert_no_error(error);
    Game game = {arena, server, sessions, .bodies = bodies};
    stand_ins.on_delivery = on_delivery;
    stand_ins.data = &game;
    for (size_t i = 0; i < count; i++) {
        play_turn(&game, turns[i]);
        g_assert_null(server_failure(server));
    }
    store_commit(contest_folder->store, NULL);
    return pack_standings(&game);
}

/* Whatever has been asked, a restart must arrive at the same standings. */
static void play(const void *message)
{
    const Fuzz__RequestsCase *one = message;
    ContestFolder *contest_folder = venue_open(one->rules);
    g_autoptr(GBytes) before = serve(contest_folder, one->turns, MIN(one->n_turns, MAX_TURNS));
    g_autoptr(GBytes) after = serve(contest_folder, NULL, 0);
    g_assert_true(g_bytes_equal(before, after));
}

const FuzzTarget requests_target = {"requests", play};
