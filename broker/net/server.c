#include "broker/net/server.h"

#include "broker/children/printer.h"
#include "broker/ledger/outages.h"
#include "broker/ledger/presence.h"
#include "broker/ledger/timekeeping.h"
#include "broker/net/port.h"
#include "broker/net/updates.h"
#include "broker/requests/requests.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

/* How often time alone makes a turn, and the least time between two tellings of news. */
#define TICK_MS 100
#define NEWS_MS 25
/* Of requests that wait for something, in one session: more than a tester has slots. */
#define MAX_WAITING_REQUESTS (2 * WIRE_MAX_SLOTS)

/* Refusals in a row for the rate, after which a connection is ended. */
#define MAX_EXCESS_REQUESTS 100

/* A request that cannot be answered yet. */
typedef struct {
    Session *session;
    Wire__Request *request;
    const RequestSpec *spec; /* Once it has begun. */
    int64_t arrival_mono_ms;
    GBytes *weight; /* Its frame, which counts against the account while it waits. */
} Waiter;

/* A reply that waits for the commit. */
typedef struct {
    Session *session;
    GBytes *frame;
    uint64_t request_id;
    bool confirms_change;
} Letter;

struct Server {
    ContestFolder *contest_folder;
    Reload *reload;
    Port *port;
    Printer *printer;
    Ledger *ledger;
    Scheduler *scheduler;
    Boards *boards;
    uint32_t load_count;
    GHashTable *sessions; /* By route. */
    GQueue waiters;

    Arena *arena; /* Of the next reply. */
    GArray *outbox;

    int64_t tick_mono_ms;
    uint64_t steady_tick_count; /* Since the last that came late. */
    guint tick_source;
    guint news_source;
    int64_t told_mono_ms;
    bool owes_rows;
    GError *failure;
};

static void waiter_free(void *data)
{
    Waiter *waiter = data;
    waiter->session->waiting_count--;
    g_bytes_unref(waiter->weight);
    wire_free(waiter->request);
    g_free(waiter);
}

Audience server_audience(const Server *server, const Member *member, Arena *arena)
{
    return (Audience){arena, server->ledger, server->scheduler, member};
}

/* Numbers it, so it must be sent before any that is packed later. */
static GBytes *pack_delivery(Session *session, Wire__Reply *reply, Wire__Update *update)
{
    Wire__Delivery delivery = WIRE__DELIVERY__INIT;
    delivery.sequence = ++session->sequence;
    delivery.body_case = reply ? WIRE__DELIVERY__BODY_REPLY : WIRE__DELIVERY__BODY_UPDATE;
    if (reply)
        delivery.reply = reply;
    else
        delivery.update = update;
    g_autoptr(GBytes) packed = wire_pack(&delivery);
    if (reply && reply->body_case != WIRE__REPLY__BODY_CHUNK)
        traffic_charge(session->member, g_bytes_get_size(packed));
    GBytes *frame = traffic_hold(session->member, packed);
    if (traffic_is_overflowing(session->member))
        session_cut(session);
    return frame;
}

/* Takes the frame. */
static void deliver(Server *server, Session *session, GBytes *frame)
{
    if (!port_send(server->port, session->route, frame))
        session_cut(session);
    g_bytes_unref(frame);
}

/* An empty delivery is out of sequence, which tells the client to say hello again. */
static void dismiss(void *route, void *session, void *server)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    port_send(((Server *)server)->port, route, nothing);
}

/* False if the request has to wait. */
static bool try_to_answer(Server *server, Waiter *waiter)
{
    Session *session = waiter->session;
    Call call = {.ledger = server->ledger,
                 .scheduler = server->scheduler,
                 .reload = server->reload,
                 .boards = server->boards,
                 .session = session,
                 .request = waiter->request,
                 .arrival_mono_ms = waiter->arrival_mono_ms,
                 .is_past_rate = session->excess_count > 0,
                 .audience = server_audience(server, session->member, server->arena)};
    if (!waiter->spec)
        waiter->spec = request_begin(&call);
    if (waiter->spec && !request_answer(&call, waiter->spec))
        return false;
    Letter letter = {session, pack_delivery(session, call.reply, NULL), waiter->request->id,
                     call.has_added_facts};
    g_array_append_val(server->outbox, letter);
    arena_free(server->arena);
    server->arena = arena_new();
    return true;
}

/* A shell command's session outlasts its connection by some seconds. */
static bool has_most_connections(const Server *server, const Member *member)
{
    if (!traffic_is_limited(member) || member->session_count < TRAFFIC_MAX_CONNECTIONS)
        return false;
    uint32_t count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->sessions);
    for (Session *session; g_hash_table_iter_next(&each, NULL, (void **)&session);) {
        if (session->member != member || !session->is_admitted || session->is_lost)
            continue;
        session->is_lost = !connection_is_open(session->connection);
        count += !session->is_lost;
    }
    return count >= TRAFFIC_MAX_CONNECTIONS;
}

static Session *find_session(Server *server, const Frame *frame, Member *member,
                             const Wire__Request *request)
{
    Session *session = g_hash_table_lookup(server->sessions, frame->route);
    if (member && !session && request->body_case == WIRE__REQUEST__BODY_HELLO) {
        session = session_new(frame, member);
        session->is_one_too_many = has_most_connections(server, member);
        g_hash_table_insert(server->sessions, session->route, session);
    }
    return session && session->member == member && session_may_go_on(session, server->ledger)
               ? session
               : NULL;
}

static void take_request(Server *server, Session *session, Wire__Request *request,
                         const Frame *frame)
{
    session->heard_mono_ms = now_mono_ms();
    timekeeping_advance(server->ledger);
    Waiter waiter = {session, request, NULL, session->heard_mono_ms, NULL};
    if (try_to_answer(server, &waiter)) {
        wire_free(request);
        return;
    }
    g_autoptr(GBytes) weight = g_bytes_new(frame->data, frame->size_bytes);
    waiter.weight = traffic_hold(session->member, weight);
    g_queue_push_tail(&server->waiters, g_memdup2(&waiter, sizeof waiter));
    if (++session->waiting_count > MAX_WAITING_REQUESTS || traffic_is_overflowing(session->member))
        session_cut(session);
}

static void on_frame(const Frame *frame, void *data)
{
    Server *server = data;
    if (server->failure)
        return;
    Member *member = ledger_member_by_key(server->ledger, frame->key);
    bool is_in_rate = member && traffic_take(member, frame->size_bytes);
    g_autoptr(Wire__Request) request = wire__request__unpack(NULL, frame->size_bytes, frame->data);
    Session *session = request ? find_session(server, frame, member, request) : NULL;
    if (!session && request && is_in_rate) {
        dismiss(frame->route, NULL, server);
    } else if (!session) {
        connection_end(frame->connection);
    } else {
        session->excess_count = is_in_rate ? 0 : session->excess_count + 1;
        if (session->excess_count > MAX_EXCESS_REQUESTS)
            session_cut(session);
        else
            take_request(server, session, g_steal_pointer(&request), frame);
    }
}

static void answer_waiters(Server *server)
{
    for (GList *link = server->waiters.head, *next; link; link = next) {
        next = link->next;
        Waiter *waiter = link->data;
        if (session_may_go_on(waiter->session, server->ledger) && try_to_answer(server, waiter)) {
            g_queue_delete_link(&server->waiters, link);
            waiter_free(waiter);
        }
    }
}

static int compare_marks(const void *a, const void *b)
{
    uint64_t left = (*(Session *const *)a)->watch.mark.revision;
    uint64_t right = (*(Session *const *)b)->watch.mark.revision;
    return (left > right) - (left < right);
}

/* Those who have waited longest for their rows come first. */
static GPtrArray *list_watchers(const Server *server)
{
    GPtrArray *watchers = g_ptr_array_sized_new(g_hash_table_size(server->sessions));
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->sessions);
    for (Session *session; g_hash_table_iter_next(&each, NULL, (void **)&session);)
        if (session->watch.look && session_may_go_on(session, server->ledger))
            g_ptr_array_add(watchers, session);
    g_ptr_array_sort(watchers, compare_marks);
    return watchers;
}

static void plan_telling(Server *server);

static gboolean tell_news(void *data)
{
    Server *server = data;
    timekeeping_advance(server->ledger);
    g_autoptr(GPtrArray) watchers = list_watchers(server);
    g_autoptr(Arena) arena = arena_new();
    Bulletin bulletin = bulletin_take(server->ledger);
    server->owes_rows = false;
    for (guint i = 0; i < watchers->len; i++) {
        Session *session = watchers->pdata[i];
        Audience audience = server_audience(server, session->member, arena);
        Wire__Update *update =
            update_from_bulletin(&audience, server->boards, &session->watch, &bulletin);
        if (update)
            deliver(server, session, pack_delivery(session, NULL, update));
        server->owes_rows |= session->watch.needs_snapshot ||
                             boards_are_ahead(&audience, session->watch.look, session->watch.mark);
    }
    bulletin_clear(&bulletin);
    server->news_source = 0;
    server->told_mono_ms = now_mono_ms();
    plan_telling(server);
    return G_SOURCE_REMOVE;
}

static void plan_telling(Server *server)
{
    if (server->news_source || !(server->owes_rows || news_are_waiting(&server->ledger->news)))
        return;
    int64_t due_in_ms = server->told_mono_ms + NEWS_MS - now_mono_ms();
    server->news_source = g_timeout_add((guint)MAX(due_in_ms, 0), tell_news, server);
}

static bool load(Server *server, GError **error)
{
    server->load_count++;
    server->ledger = ledger_load(server->contest_folder, error);
    if (!server->ledger)
        return false;
    server->scheduler = scheduler_new(server->ledger);
    server->boards = boards_new();
    tasks_follow_standings(server->ledger);
    return true;
}

static void unload(Server *server)
{
    g_clear_handle_id(&server->news_source, g_source_remove);
    g_queue_clear_full(&server->waiters, waiter_free);
    g_hash_table_remove_all(server->sessions);
    g_clear_pointer(&server->boards, boards_free);
    g_clear_pointer(&server->scheduler, scheduler_free);
    g_clear_pointer(&server->ledger, ledger_free);
}

/* Drops every session, and loads the store again. */
static void start_afresh(Server *server)
{
    g_hash_table_foreach(server->sessions, dismiss, server);
    g_autoptr(GArray) memories = presence_remember(server->ledger);
    unload(server);
    if (load(server, &server->failure))
        presence_recall(server->ledger, memories);
}

static void lose_if_silent(void *route, void *item, void *data)
{
    Session *session = item;
    Server *server = data;
    bool is_silent = now_mono_ms() - session->heard_mono_ms > WIRE_SILENCE_MS &&
                     server->steady_tick_count * TICK_MS > WIRE_PING_MS;
    session->is_lost = is_silent || !session_may_go_on(session, server->ledger);
    if (session->is_lost)
        session_end(session, server->ledger, server->scheduler);
}

static gboolean is_lost(void *route, void *session, void *unused)
{
    return ((const Session *)session)->is_lost;
}

static void remove_lost_sessions(Server *server)
{
    for (GList *link = server->waiters.head, *next; link; link = next) {
        next = link->next;
        if (((Waiter *)link->data)->session->is_lost) {
            waiter_free(link->data);
            g_queue_delete_link(&server->waiters, link);
        }
    }
    g_hash_table_foreach_remove(server->sessions, is_lost, NULL);
}

static void end_lost_sessions(Server *server)
{
    g_hash_table_foreach(server->sessions, lose_if_silent, server);
    remove_lost_sessions(server);
}

/* A try or a rerun belongs to the scheduler, so its request begins again under the next one. */
static void restart_exercises(const Server *server)
{
    for (const GList *link = server->waiters.head; link; link = link->next) {
        Waiter *waiter = link->data;
        if (waiter->session->exercise && waiter->request->id == waiter->session->exercise_request)
            waiter->spec = NULL;
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->sessions);
    for (Session *session; g_hash_table_iter_next(&each, NULL, (void **)&session);)
        g_clear_pointer(&session->exercise, exercise_free);
}

static void move_session(void *route, void *item, void *data)
{
    Session *session = item;
    Server *server = data;
    session->is_lost = !session_move(session, server->ledger, server->scheduler);
    if (session->is_lost)
        dismiss(route, session, server);
}

/* Loads the store again under the configuration, which it takes, and moves the sessions over. */
static void serve_config(Server *server, Config *config)
{
    end_lost_sessions(server);
    restart_exercises(server);
    g_autoptr(GArray) memories = presence_remember(server->ledger);
    g_autoptr(Config) old_config = server->contest_folder->config;
    g_autoptr(Ledger) old_ledger = g_steal_pointer(&server->ledger);
    g_autoptr(Scheduler) old_scheduler = g_steal_pointer(&server->scheduler);
    g_clear_pointer(&server->boards, boards_free);
    server->contest_folder->config = config;
    if (!load(server, &server->failure)) {
        unload(server);
        return;
    }
    presence_recall(server->ledger, memories);
    g_hash_table_foreach(server->sessions, move_session, server);
    remove_lost_sessions(server);
    server->owes_rows = true;
    plan_telling(server);
}

/* When work has been set aside nobody is refused here: each client sends its request again, and
 * only the one that was at fault fails then. */
static void take_back_replies(Server *server, const GError *cause)
{
    print_log("cannot store: %s", cause->message);
    g_autoptr(GError) refusal = g_error_new(AGON_ERROR, ERROR_UNAVAILABLE, NOT_STORED);
    for (guint i = 0; i < server->outbox->len; i++) {
        const Letter *letter = &g_array_index(server->outbox, Letter, i);
        letter->session->sequence--;
        g_bytes_unref(letter->frame);
    }
    for (guint i = 0; i < server->outbox->len; i++) {
        const Letter *letter = &g_array_index(server->outbox, Letter, i);
        if (letter->confirms_change && error_kind(cause) == ERROR_UNAVAILABLE)
            deliver(server, letter->session,
                    pack_delivery(letter->session,
                                  reply_failure(server->arena, letter->request_id, refusal), NULL));
    }
}

static void finish_turn(void *data)
{
    Server *server = data;
    if (server->failure)
        return;
    answer_waiters(server);
    g_autoptr(GError) error = NULL;
    if (!store_commit(server->contest_folder->store, &error))
        take_back_replies(server, error);
    for (guint i = 0; !error && i < server->outbox->len; i++) {
        const Letter *letter = &g_array_index(server->outbox, Letter, i);
        deliver(server, letter->session, letter->frame);
    }
    g_array_set_size(server->outbox, 0);
    g_autoptr(Config) config = reload_take_entered(server->reload);
    if (error)
        start_afresh(server);
    else if (config)
        serve_config(server, g_steal_pointer(&config));
    else
        plan_telling(server);
}

static gboolean on_tick(void *data)
{
    Server *server = data;
    if (server->failure)
        return G_SOURCE_CONTINUE;
    timekeeping_advance(server->ledger);
    timekeeping_watch_calendar(server->ledger);
    ledger_measure_room(server->ledger);
    /* After a long turn it is the broker that has been silent, and the pings are still to be read.
     */
    server->steady_tick_count =
        now_mono_ms() - server->tick_mono_ms > WIRE_PING_MS ? 0 : server->steady_tick_count + 1;
    server->tick_mono_ms = now_mono_ms();
    end_lost_sessions(server);
    presence_end_lapsed_claims(server->ledger);
    if (ledger_has_room(server->ledger)) {
        scheduler_tick(server->scheduler);
        printer_tick(server->printer, server->ledger);
    }
    if (server->steady_tick_count % (MS_PER_S / TICK_MS) == 0)
        server->ledger->news.has_health |=
            outages_are_lasting(server->ledger) ||
            replication_has_followers(server->contest_folder->replication);
    finish_turn(server);
    return G_SOURCE_CONTINUE;
}

static Admission judge_handshake(const char *key, const char *address, void *data)
{
    const Server *server = data;
    return server->ledger ? traffic_judge_handshake(server->ledger, key, address) : ADMIT_LATER;
}

Server *server_start(ContestFolder *contest_folder, const char *listen, GError **error)
{
    g_autoptr(Server) server = g_new(Server, 1);
    *server = (Server){
        .contest_folder = contest_folder,
        .reload = reload_new(contest_folder),
        .printer = printer_new(),
        .sessions =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, NULL, (GDestroyNotify)session_free),
        .arena = arena_new(),
        .outbox = g_array_new(false, false, sizeof(Letter)),
    };
    if (!load(server, error))
        return NULL;
    server->port = port_open(listen, &contest_folder->keys,
                             (PortHandlers){judge_handshake, on_frame, finish_turn}, server, error);
    if (!server->port)
        return NULL;
    server->tick_source = g_timeout_add(TICK_MS, on_tick, server);
    return g_steal_pointer(&server);
}

void server_free(Server *server)
{
    g_clear_handle_id(&server->tick_source, g_source_remove);
    unload(server);
    g_clear_pointer(&server->port, port_free);
    printer_free(server->printer);
    reload_free(server->reload);
    g_hash_table_unref(server->sessions);
    arena_free(server->arena);
    g_array_unref(server->outbox);
    g_clear_error(&server->failure);
    g_free(server);
}

GStrv server_addresses(const Server *server)
{
    return port_addresses(server->port);
}

const Ledger *server_ledger(const Server *server)
{
    return server->ledger;
}

uint32_t server_load_count(const Server *server)
{
    return server->load_count;
}

const GError *server_failure(const Server *server)
{
    return server->failure;
}
