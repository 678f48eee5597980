/* Joins the terminal, the links and the desks. Whatever happens only changes a desk and asks for a
 * painting, which then shows the desk as it is. */
#include "console/screens.h"

#include "console/actions.h"
#include "console/contestant/contestant.h"
#include "console/jury/jury.h"
#include "console/ui/frame/frame.h"
#include "console/ui/frame/keymap.h"
#include "console/ui/frame/login.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/standings.h"
#include "console/ui/terminal.h"

/* Updates that come closer together than this share a painting. */
#define PAINT_DELAY_MS 25
/* So long a first attempt may take before it is called trouble. */
#define CONNECTING_MS (2 * MS_PER_S)

typedef struct Screens Screens;

typedef struct {
    Screens *screens;
    Seat seat;
    Desk *desk;
    Link *link; /* NULL while nobody is logged in. */
} Station;

struct Screens {
    Station *stations;
    size_t count;
    size_t shown;
    Terminal *terminal;
    GMainLoop *loop;
    guint paint_timer;
    int64_t paint_mono_ms;
};

const Suite *screens_suite(Role role)
{
    static const Suite spectator_suite = {.tabs = {&standings_view}, .report = news_of_phase};
    if (role == ROLE_SPECTATOR)
        return &spectator_suite;
    return role_is_jury(role) ? &jury_suite : &contestant_suite;
}

static gboolean on_paint_timer(void *data);

static void paint_within(Screens *screens, int64_t delay_ms)
{
    int64_t due_mono_ms = now_mono_ms() + delay_ms;
    if (screens->paint_timer && screens->paint_mono_ms <= due_mono_ms)
        return;
    g_clear_handle_id(&screens->paint_timer, g_source_remove);
    screens->paint_timer = g_timeout_add((guint)delay_ms, on_paint_timer, screens);
    screens->paint_mono_ms = due_mono_ms;
}

static void on_change(void *data)
{
    Station *station = data;
    station->desk->now_mono_ms = now_mono_ms();
    paint_within(station->screens, PAINT_DELAY_MS);
}

static void on_update(Wire__Update *update, void *data)
{
    on_change(data);
    desk_take_update(((Station *)data)->desk, update);
}

static void on_snapshot(Wire__Reply *given, const GError *error, void *data)
{
    g_autoptr(Wire__Reply) reply = given;
    if (reply && reply->body_case == WIRE__REPLY__BODY_UPDATE)
        on_update(reply->update, data);
    else if (error)
        desk_tell(((Station *)data)->desk, TONE_BAD, "%s", error->message);
}

static void on_link_state(Link *link, LinkState state, void *data)
{
    Station *station = data;
    on_change(station);
    if (state != LINK_ONLINE || link_welcome(link)->role == ROLE_TESTER)
        return;
    const Wire__Welcome *welcome = link_welcome(link);
    g_autoptr(GError) unsaved = NULL;
    if (!station->desk->me)
        identity_remember(station->seat.identity, welcome->role, &unsaved);
    desk_admit(station->desk, welcome, screens_suite(welcome->role));
    if (unsaved)
        desk_tell(station->desk, TONE_ODD, "%s", unsaved->message);
    g_autoptr(Arena) arena = arena_new();
    link_cancel(link, station);
    link_send(link, action_watch(arena), on_snapshot, station);
}

static void connect_station(Station *station)
{
    g_clear_pointer(&station->link, link_free);
    LinkHandlers handlers = {.on_state = on_link_state, .on_update = on_update};
    station->link = link_new(station->seat.identity, handlers, station);
}

static void send_request(const Wire__Request *request, ReplyFunc on_reply, void *reply_data,
                         void *data)
{
    link_send(((Station *)data)->link, request, on_reply, reply_data);
}

static void log_in(const char *login, const char *password, void *data)
{
    Station *station = data;
    identity_set_password(station->seat.identity, login, password);
    station->seat.identity->is_typed = true;
    connect_station(station);
}

static void open_station(Station *station)
{
    station->desk = desk_new((DeskHost){send_request, log_in, on_change, station});
    station->desk->hint = station->seat.hint;
    if (station->seat.identity->has_keys)
        connect_station(station);
    else
        login_ask(station->desk, station->seat.identity->login);
}

static void close_station(Station *station)
{
    g_clear_pointer(&station->link, link_free);
    g_clear_pointer(&station->desk, desk_free);
}

static void log_out(Station *station)
{
    identity_forget();
    station->seat.identity->has_keys = false;
    g_clear_pointer(&station->seat.identity->login, g_free);
    close_station(station);
    open_station(station);
}

static void read_link(Station *station)
{
    Desk *desk = station->desk;
    desk->link_state = link_state(station->link);
    desk->offline_ms = MAX(link_offline_ms(station->link), 1);
    bool is_troubled = desk->link_state == LINK_REFUSED || desk->offline_ms >= CONNECTING_MS;
    g_autoptr(GError) trouble = is_troubled ? link_trouble(station->link) : NULL;
    desk_set_trouble(desk, trouble ? trouble->message : NULL);
    if (desk->link_state == LINK_ONLINE && link_welcome(station->link)->role == ROLE_TESTER) {
        desk->link_state = LINK_REFUSED;
        desk_set_trouble(desk, "this is a tester's account, which has no screens; to judge on "
                               "this machine, run `agon tester`");
    }
    if (desk->link_state == LINK_REFUSED && !desk->me) {
        g_clear_pointer(&station->link, link_free);
        login_ask(desk, station->seat.identity->login);
    }
}

static Canvas *paint(Screens *screens)
{
    Station *station = &screens->stations[screens->shown];
    const Desk *other = screens->stations[(screens->shown + 1) % screens->count].desk;
    if (other != station->desk)
        station->desk->other_seat = other->me && desk_is_jury(other) ? "Jury" : "Team";
    station->desk->now_mono_ms = now_mono_ms();
    if (station->link)
        read_link(station);
    Canvas *canvas = terminal_new_canvas(screens->terminal);
    frame_paint(station->desk, canvas);
    return canvas;
}

static int64_t until_next_second_ms(const Desk *desk)
{
    int64_t contest_ms = desk->model->contest ? desk_contest_ms(desk) : 0;
    return MS_PER_S - (contest_ms % MS_PER_S + MS_PER_S) % MS_PER_S;
}

static gboolean on_paint_timer(void *data)
{
    Screens *screens = data;
    Desk *desk = screens->stations[screens->shown].desk;
    screens->paint_timer = 0;
    g_autoptr(Canvas) canvas = paint(screens);
    terminal_show(screens->terminal, canvas);
    if (desk->wants_bell)
        terminal_ring(screens->terminal);
    for (size_t i = 0; i < screens->count; i++)
        screens->stations[i].desk->wants_bell = false;
    paint_within(screens, until_next_second_ms(desk));
    return G_SOURCE_REMOVE;
}

/* Input acts on the desk as it is now, even if the terminal has yet to show that. */
static Desk *prepare_for_input(Screens *screens)
{
    canvas_free(paint(screens));
    paint_within(screens, 0);
    return screens->stations[screens->shown].desk;
}

static void on_press(Press press, void *data)
{
    Screens *screens = data;
    if (!g_main_loop_is_running(screens->loop))
        return;
    Desk *desk = prepare_for_input(screens);
    keymap_press(desk, press);
    Wish wish = desk->wish;
    desk->wish = WISH_NONE;
    if (wish == WISH_QUIT)
        g_main_loop_quit(screens->loop);
    else if (wish == WISH_SWITCH_SEAT)
        screens->shown = (screens->shown + 1) % screens->count;
    else if (wish == WISH_LOG_OUT)
        log_out(&screens->stations[screens->shown]);
}

static void on_paste(const char *text, void *data)
{
    keymap_paste(prepare_for_input(data), text);
}

static void on_resize(void *data)
{
    paint_within(data, 0);
}

static void on_end(void *data)
{
    g_main_loop_quit(((Screens *)data)->loop);
}

bool screens_run(const Seat *seats, size_t count, GError **error)
{
    g_autofree Station *stations = g_new(Station, count);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    Screens screens = {.stations = stations, .count = count, .loop = loop};
    TerminalHandlers handlers = {on_press, on_paste, on_resize, on_end};
    g_autoptr(Terminal) terminal = terminal_open(handlers, &screens, error);
    if (!terminal)
        return false;
    screens.terminal = terminal;
    for (size_t i = 0; i < count; i++) {
        stations[i] = (Station){.screens = &screens, .seat = seats[i]};
        open_station(&stations[i]);
    }
    paint_within(&screens, 0);
    g_main_loop_run(loop);
    g_clear_handle_id(&screens.paint_timer, g_source_remove);
    for (size_t i = 0; i < count; i++)
        close_station(&stations[i]);
    return true;
}
