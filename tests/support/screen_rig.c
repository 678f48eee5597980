#include "tests/support/screen_rig.h"

#include "console/commands/screen_host.h"
#include "console/ui/frame/frame.h"
#include "console/ui/frame/keymap.h"
#include "console/ui/frame/memory.h"
#include "console/ui/frame/outbox.h"
#include "shared/base/error.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

typedef struct {
    Wire__Request *request;
    ReplyFunc on_reply;
    void *data;
} Sent;

static void sent_free(void *sent)
{
    wire_free(((Sent *)sent)->request);
    g_free(sent);
}

static void take_request(const Wire__Request *request, ReplyFunc on_reply, void *reply_data,
                         void *screen)
{
    Sent sent = {wire_clone(request), on_reply, reply_data};
    g_ptr_array_add(((Screen *)screen)->unanswered, g_memdup2(&sent, sizeof sent));
}

static void forget_request(const void *reply_data, void *screen)
{
    GPtrArray *unanswered = ((Screen *)screen)->unanswered;
    for (guint i = unanswered->len; i-- > 0;)
        if (((const Sent *)unanswered->pdata[i])->data == reply_data)
            g_ptr_array_remove_index(unanswered, i);
}

static void take_login(const char *login, const char *password, void *data)
{
    Screen *screen = data;
    g_free(screen->typed_login);
    screen->typed_login = g_strconcat(login, " ", password, NULL);
}

static void ignore_change(void *data)
{
}

Screen *screen_new(void)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    Screen *screen = g_new(Screen, 1);
    *screen = (Screen){
        .app = app_new((AppHost){take_request, take_login, ignore_change, screen, forget_request,
                                 scratch_folder()}),
        .arena = arena_new(),
        .width = 80,
        .height = 24,
        .unanswered = g_ptr_array_new_with_free_func(sent_free),
    };
    return screen;
}

void screen_free(Screen *screen)
{
    app_free(screen->app);
    g_ptr_array_unref(screen->unanswered);
    arena_free(screen->arena);
    g_free(screen->typed_login);
    g_free(screen->text);
    g_free(screen);
}

void screen_restart(Screen *screen, LinkState link_state)
{
    App *old = screen->app;
    const CurveKey key = {0};
    AppHost host = old->host;
    const Suite *suite = old->suite;
    memory_keep_contest(old, &key);
    app_free(old);
    g_ptr_array_set_size(screen->unanswered, 0);
    screen->app = app_new(host);
    screen->app->link_state = link_state;
    assert_true(memory_recall_contest(screen->app, &key, suite) >= 0);
}

void screen_set_link(Screen *screen, LinkState link_state)
{
    screen->app->link_state = link_state;
    outbox_pause(screen->app);
    if (link_state == LINK_ONLINE)
        app_admit(screen->app, screen->app->me, screen->app->suite);
}

void screen_admit(Screen *screen, const char *login, const char *name, Role role)
{
    Wire__Welcome *welcome = wire_new(screen->arena, welcome);
    welcome->login = arena_text(screen->arena, login);
    welcome->name = arena_text(screen->arena, name);
    welcome->role = role;
    screen->app->link_state = LINK_ONLINE;
    app_admit(screen->app, welcome, screens_suite(role));
}

void screen_update(Screen *screen, const Wire__Update *update)
{
    Wire__Update *copy = wire_clone(update);
    app_take_update(screen->app, copy);
    wire_free(copy);
}

static Press take_press(const char **keys)
{
    for (Press press = PRESS_UP; press < PRESS_LIMIT; press++) {
        g_autofree char *name = g_strdup_printf("<%s>", press_name(press).text);
        if (g_str_has_prefix(*keys, name)) {
            *keys += strlen(name);
            return press;
        }
    }
    Press press = g_utf8_get_char(*keys);
    *keys = g_utf8_next_char(*keys);
    return press;
}

void screen_press(Screen *screen, const char *keys)
{
    while (*keys) {
        screen_text(screen);
        keymap_press(screen->app, take_press(&keys));
    }
}

static void append_row(GString *text, const Canvas *canvas, int y)
{
    for (int x = 0; x < canvas->width; x++) {
        const Spot *spot = canvas_spot(canvas, x, y);
        bool is_bare_cursor = spot->style & STYLE_CURSOR && spot->characters[0] == ' ';
        for (int i = 0; i < SPOT_CHARACTERS && spot->characters[i]; i++)
            g_string_append_unichar(text, is_bare_cursor ? '_' : spot->characters[i]);
    }
    while (text->len > 0 && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
}

char *screen_canvas_text(const Canvas *canvas)
{
    GString *text = g_string_new(NULL);
    for (int y = 0; y < canvas->height; y++)
        append_row(text, canvas, y);
    return g_string_free(text, false);
}

const char *screen_text(Screen *screen)
{
    g_autoptr(Canvas) canvas = canvas_new(screen->width, screen->height);
    frame_paint(screen->app, canvas);
    g_free(screen->text);
    screen->text = screen_canvas_text(canvas);
    return screen->text;
}

void check_screen(Screen *screen, const char *name, const char *file, int line)
{
    g_autofree char *path = g_strdup_printf(AGON_SOURCE_DIR "/tests/screens/expected/%s.txt", name);
    const char *shown = screen_text(screen);
    if (g_getenv("AGON_WRITE_SCREENS"))
        assert_true(g_file_set_contents(path, shown, -1, NULL));
    g_autofree char *expected = NULL;
    g_file_get_contents(path, &expected, NULL, NULL);
    if (g_strcmp0(expected, shown) == 0)
        return;
    fprintf(stderr, "the screen differs from %s:\n%s", path, shown);
    _fail(file, line);
}

guint screen_count_requests(Screen *screen)
{
    screen_text(screen);
    return screen->unanswered->len;
}

static const Sent *oldest(Screen *screen)
{
    assert_true(screen_count_requests(screen) > 0);
    return screen->unanswered->pdata[0];
}

const Wire__Request *screen_oldest_request(Screen *screen)
{
    return oldest(screen)->request;
}

const Wire__Request *screen_request(Screen *screen, Wire__Request__BodyCase body)
{
    assert_int_equal(oldest(screen)->request->body_case, body);
    return oldest(screen)->request;
}

static void answer(Screen *screen, Wire__Reply *reply, const GError *error)
{
    Sent sent = *oldest(screen);
    g_ptr_array_remove_index(screen->unanswered, 0);
    sent.on_reply(reply, error, sent.data);
}

void screen_reply(Screen *screen, Wire__Reply__BodyCase body, void *message)
{
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = body;
    reply.update = message; /* The bodies share one union. */
    answer(screen, wire_clone(&reply), NULL);
}

void screen_reply_chunk(Screen *screen, const char *content)
{
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = WIRE__REPLY__BODY_CHUNK;
    reply.chunk =
        (ProtobufCBinaryData){strlen(content), (uint8_t *)arena_text(screen->arena, content)};
    answer(screen, wire_clone(&reply), NULL);
    screen_text(screen);
}

void screen_refuse(Screen *screen, const char *reason)
{
    g_autoptr(GError) error = NULL;
    error_set(&error, ERROR_REFUSED, "%s", reason);
    answer(screen, NULL, error);
}

void screen_put_off(Screen *screen, const char *reason)
{
    g_autoptr(GError) error = NULL;
    error_set(&error, ERROR_UNAVAILABLE, "%s", reason);
    answer(screen, NULL, error);
}

int screen_enter_empty_folder(void **state)
{
    if (chdir(scratch_folder()) != 0)
        return -1;
    g_autofree char *home = g_get_current_dir();
    return !g_setenv("HOME", home, true);
}

void screen_save_file(const char *name, const char *text, int age_min)
{
    /* Just over the minute, so that the age reads the same on a slow machine. */
    time_t saved = time(NULL) - age_min * 60 - 5;
    assert_int_equal(utime(scratch_file(".", name, text), &(struct utimbuf){saved, saved}), 0);
}

void assert_holds(const char *path, const char *text)
{
    g_autofree char *content = NULL;
    assert_true(g_file_get_contents(path, &content, NULL, NULL));
    assert_string_equal(content, text);
}
