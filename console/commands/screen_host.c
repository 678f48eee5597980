/* Joins the terminal, the links and the apps. Whatever happens only changes an app and asks for a
 * painting, which then shows the app as it is. */
#include "console/commands/screen_host.h"

#include "console/client/actions.h"
#include "console/client/state_dir.h"
#include "console/contestant/contestant.h"
#include "console/jury/jury.h"
#include "console/ui/frame/frame.h"
#include "console/ui/frame/keymap.h"
#include "console/ui/frame/login.h"
#include "console/ui/frame/memory.h"
#include "console/ui/frame/outbox.h"
#include "console/ui/terminal.h"

/* Updates that come closer together than this share a painting. */
#define PAINT_DELAY_MS 25
/* A board is measured anew when rows change, so a larger one waits longer for more of them. */
#define ROWS_PER_MS_OF_DELAY 10
/* So long a first attempt may take before it is called trouble. */
#define CONNECTING_MS (2 * MS_PER_S)
/* A draft goes to the disk this often, and not at each key. */
#define KEEPING_MS (MS_PER_S / 2)

typedef struct Screens Screens;

typedef struct {
    Screens *screens;
    Seat seat;
    App *app;
    Link *link;              /* NULL while nobody is logged in. */
    int64_t recalled_age_ms; /* Of a contest that came from the disk, until the link is up. */
    char *state_dir;         /* Once it has been seen on the disk. */
} Station;

struct Screens {
    Station *stations;
    size_t count;
    size_t shown;
    Terminal *terminal;
    const char *state_root;
    char *headline; /* The last news that rang the bell, until a key is pressed. */
    int64_t kept_mono_ms;
    GMainLoop *loop;
    guint paint_timer;
    int64_t paint_mono_ms;
};

const Suite *screens_suite(Role role)
{
    if (role == ROLE_VOLUNTEER)
        return &volunteer_suite;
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
    station->app->now_mono_ms = now_mono_ms();
    paint_within(station->screens, PAINT_DELAY_MS);
}

/* By `agon logout`, or in another window. The demo's seats share their state folders, but not a
 * login. */
static bool is_logged_out_elsewhere(const Station *station)
{
    return station->state_dir && station->screens->count == 1 &&
           !g_file_test(station->state_dir, G_FILE_TEST_EXISTS) && outbox_is_safe(station->app);
}

static void keep_contest(Station *station)
{
    if (is_logged_out_elsewhere(station))
        return;
    memory_keep_contest(station->app, &station->seat.identity->keys.public);
    const Spool *spool = station->app->spool;
    if (spool && g_file_test(spool->folder, G_FILE_TEST_EXISTS))
        wire_read_text(&station->state_dir, spool->folder);
}

/* The jury's screens are in English. */
static void choose_language(const Station *station)
{
    if (station->app->me)
        translation_switch(!app_is_jury(station->app) && station->app->me->role != ROLE_VOLUNTEER);
}

static int64_t paint_delay_ms(const Model *model, const Wire__Update *update)
{
    bool is_about_rivals =
        update->n_rows && !update->contest && !update->n_runs && !update->n_clarifications;
    return PAINT_DELAY_MS + (is_about_rivals ? model->standings->len / ROWS_PER_MS_OF_DELAY : 0);
}

static void on_update(Wire__Update *update, void *data)
{
    Station *station = data;
    bool has_contest = update->contest != NULL;
    station->app->now_mono_ms = now_mono_ms();
    paint_within(station->screens, paint_delay_ms(station->app->model, update));
    choose_language(station);
    app_take_update(station->app, update);
    if (has_contest)
        keep_contest(station);
}

static void on_snapshot(Wire__Reply *given, const GError *error, void *data)
{
    g_autoptr(Wire__Reply) reply = given;
    if (reply && reply->body_case == WIRE__REPLY__BODY_UPDATE)
        on_update(reply->update, data);
    else if (error)
        app_tell(((Station *)data)->app, TONE_BAD, "%s", error->message);
}

static void on_link_state(Link *link, LinkState state, void *data)
{
    Station *station = data;
    on_change(station);
    if (station->app->link_state == LINK_ONLINE)
        keep_contest(station);
    station->app->link_state = state;
    outbox_pause(station->app);
    if (state != LINK_ONLINE || link_welcome(link)->role == ROLE_TESTER)
        return;
    station->recalled_age_ms = 0;
    const Wire__Welcome *welcome = link_welcome(link);
    g_autoptr(GError) unsaved = NULL;
    if (!station->app->me)
        identity_remember(station->seat.identity, welcome->role, &unsaved);
    app_admit(station->app, welcome, screens_suite(welcome->role));
    if (unsaved)
        app_tell(station->app, TONE_ODD, "%s", unsaved->message);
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

static void forget_request(const void *reply_data, void *data)
{
    Station *station = data;
    if (station->link)
        link_cancel(station->link, reply_data);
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
    station->app = app_new((AppHost){send_request, log_in, on_change, station, forget_request,
                                     station->screens->state_root});
    station->app->hint = station->seat.hint;
    station->app->broker_key = station->seat.identity->connect->broker_key;
    if (station->seat.identity->has_keys)
        connect_station(station);
    else
        login_ask(station->app, station->seat.identity->login);
}

static void close_station(Station *station)
{
    if (station->app->link_state == LINK_ONLINE)
        keep_contest(station);
    if (is_logged_out_elsewhere(station))
        g_clear_pointer(&station->app->notes, g_key_file_unref);
    g_clear_pointer(&station->link, link_free);
    g_clear_pointer(&station->app, app_free);
    g_clear_pointer(&station->state_dir, g_free);
}

static void log_out(Station *station)
{
    /* If so, what the machine keeps by now is the next person's. */
    bool is_done = is_logged_out_elsewhere(station);
    close_station(station);
    if (!is_done)
        state_dir_log_out(station->screens->state_root);
    station->recalled_age_ms = 0;
    station->seat.identity->has_keys = false;
    g_clear_pointer(&station->seat.identity->login, g_free);
    open_station(station);
}

static void recall_contest(Station *station)
{
    const Identity *identity = station->seat.identity;
    App *app = station->app;
    if (app->me || app->link_state != LINK_OFFLINE || !app->trouble || identity->is_typed)
        return;
    int64_t age_ms = memory_recall_contest(app, &identity->keys.public, &contestant_suite);
    station->recalled_age_ms = MAX(age_ms - app->offline_ms, 0);
    if (age_ms >= 0)
        app_tell(app, TONE_PLAIN, "%s", app->trouble);
}

static void read_link(Station *station)
{
    App *app = station->app;
    app->link_state = link_state(station->link);
    app->offline_ms = MAX(link_offline_ms(station->link), 1);
    bool is_troubled = app->link_state == LINK_REFUSED || app->offline_ms >= CONNECTING_MS;
    g_autoptr(GError) trouble = is_troubled ? link_trouble(station->link) : NULL;
    app_set_trouble(app, trouble ? trouble->message : NULL);
    recall_contest(station);
    app->offline_ms += station->recalled_age_ms;
    if (app->link_state == LINK_ONLINE && link_welcome(station->link)->role == ROLE_TESTER) {
        app->link_state = LINK_REFUSED;
        app_set_trouble(app, "this is a tester's account, which has no screens; to judge on "
                             "this machine, run `agon tester`");
    }
    if (app->link_state == LINK_REFUSED && !app->me) {
        g_clear_pointer(&station->link, link_free);
        login_ask(app, station->seat.identity->login);
    }
}

static Canvas *paint(Screens *screens)
{
    Station *station = &screens->stations[screens->shown];
    const App *other = screens->stations[(screens->shown + 1) % screens->count].app;
    choose_language(station);
    if (other != station->app)
        station->app->other_seat = other->me && app_is_jury(other) ? _("Jury") : _("Team");
    station->app->now_mono_ms = now_mono_ms();
    if (station->link)
        read_link(station);
    Canvas *canvas = terminal_new_canvas(screens->terminal);
    frame_paint(station->app, canvas);
    return canvas;
}

static int64_t until_next_second_ms(const App *app)
{
    int64_t contest_ms = app->model->contest ? app_contest_ms(app) : 0;
    return MS_PER_S - (contest_ms % MS_PER_S + MS_PER_S) % MS_PER_S;
}

/* The bell and the title reach someone who is in another window. */
static void announce(Screens *screens, const App *app)
{
    if (app->wants_bell && app->news) {
        terminal_ring(screens->terminal);
        g_free(screens->headline);
        screens->headline = g_strdup(app->news);
    }
    g_autofree char *name = g_strjoin(" · ", "Agon", app->me ? app->me->name : NULL, NULL);
    terminal_set_title(screens->terminal, screens->headline ? screens->headline : name);
}

static gboolean on_paint_timer(void *data)
{
    Screens *screens = data;
    screens->paint_timer = 0;
    if (is_logged_out_elsewhere(&screens->stations[screens->shown]))
        log_out(&screens->stations[screens->shown]);
    App *app = screens->stations[screens->shown].app;
    g_autoptr(Canvas) canvas = paint(screens);
    terminal_show(screens->terminal, canvas);
    announce(screens, app);
    if (app->now_mono_ms - screens->kept_mono_ms >= KEEPING_MS) {
        screens->kept_mono_ms = app->now_mono_ms;
        memory_keep_notes(app);
    }
    for (size_t i = 0; i < screens->count; i++) {
        App *each = screens->stations[i].app;
        each->wants_bell = false;
        each->now_mono_ms = app->now_mono_ms;
        outbox_send_due(each);
    }
    paint_within(screens, until_next_second_ms(app));
    return G_SOURCE_REMOVE;
}

/* Input acts on the app as it is now, even if the terminal has yet to show that. */
static App *prepare_for_input(Screens *screens)
{
    canvas_free(paint(screens));
    paint_within(screens, 0);
    return screens->stations[screens->shown].app;
}

static void on_press(Press press, void *data)
{
    Screens *screens = data;
    if (!g_main_loop_is_running(screens->loop))
        return;
    App *app = prepare_for_input(screens);
    g_clear_pointer(&screens->headline, g_free);
    keymap_press(app, press);
    ExitRequest exit_request = app->exit_request;
    app->exit_request = EXIT_NONE;
    if (exit_request == EXIT_QUIT)
        g_main_loop_quit(screens->loop);
    else if (exit_request == EXIT_SWITCH_SEAT)
        screens->shown = (screens->shown + 1) % screens->count;
    else if (exit_request == EXIT_LOG_OUT)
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

bool screens_run(const Seat *seats, size_t count, const char *state_root, GError **error)
{
    g_autofree Station *stations = g_new(Station, count);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    Screens screens = {
        .stations = stations, .count = count, .state_root = state_root, .loop = loop};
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
    g_free(screens.headline);
    return true;
}
