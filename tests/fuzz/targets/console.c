/* What a console shows of other people's text, and of whatever a broker sends. */
#include "tests/fuzz/targets/targets.h"

#include "console/ui/markdown.h"
#include "console/ui/panes/highlight.h"
#include "shared/base/files.h"
#include "shared/wire/bounds.h"
#include "tests/support/screen_contest.h"

#define MAX_KEYS 40
#define MAX_REPLIES_AT_ONCE 4

/* No path can be typed with these. */
static const char typed_keys[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 :,?";
static const char *const named_keys[] = {
    ['\n'] = "<Enter>", ['\t'] = "<Tab>", ['!'] = "<Esc>", ['^'] = "<↑>",
    ['_'] = "<↓>",      ['<'] = "<←>",    ['>'] = "<→>",   ['$'] = "<End>",
};

#define REPLY(request, reply) [WIRE__REQUEST__BODY_##request] = WIRE__REPLY__BODY_##reply
static const Wire__Reply__BodyCase reply_kinds[] = {
    REPLY(LOOK, UPDATE),
    REPLY(GET_STATEMENT, STATEMENT),
    REPLY(GET_RUN, RUN),
    REPLY(GET_SHELF, SHELF),
    REPLY(GET_REJUDGE, REJUDGE),
    REPLY(EXPLAIN, EXPLANATION),
    REPLY(PREVIEW, PREVIEW),
    REPLY(RERUN, SPREAD),
    REPLY(GET_PROBLEM_REPORT, PROBLEM_REPORT),
};

/* Nothing that a terminal would obey may reach it. */
static void check_shown(const char *text)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
    for (const char *next = text; *next; next = g_utf8_next_char(next))
        g_assert_true(*next == '\n' || !g_unichar_iscntrl(g_utf8_get_char(next)));
}

static void answer(Screen *screen, const Fuzz__ConsoleCase *one)
{
    size_t body = screen_oldest_request(screen)->body_case;
    Wire__Reply__BodyCase kind = body < G_N_ELEMENTS(reply_kinds) ? reply_kinds[body] : 0;
    for (size_t i = 0; kind && i < one->n_replies; i++) {
        if (one->replies[i]->body_case == kind) {
            screen_reply(screen, kind, one->replies[i]->update);
            return;
        }
    }
    screen_refuse(screen, one->markdown);
}

static void settle(Screen *screen, const Fuzz__ConsoleCase *one)
{
    for (int i = 0; screen_count_requests(screen) > 0 && i < MAX_REPLIES_AT_ONCE; i++)
        answer(screen, one);
    check_shown(screen->text);
}

static void press(Screen *screen, uint8_t key)
{
    if (key < G_N_ELEMENTS(named_keys) && named_keys[key])
        screen_press(screen, named_keys[key]);
    else if (strchr(typed_keys, key))
        screen_press(screen, (char[]){(char)key, '\0'});
}

static Screen *screen_of_role(Role role)
{
    if (role == ROLE_TEAM || role_is_jury(role))
        return role == ROLE_TEAM ? screen_of_team() : screen_of_jury();
    Screen *screen = screen_new();
    screen_admit(screen, "guest", "Guest", role == ROLE_VOLUNTEER ? role : ROLE_SPECTATOR);
    screen_update(screen, sample_snapshot(screen));
    return screen;
}

static void play_moments(const Fuzz__ConsoleCase *one)
{
    g_autoptr(Screen) screen = screen_of_role(one->role % ROLE_COUNT);
    screen->width = 60 + (int)(one->extra_columns % 80);
    screen->height = 16 + (int)(one->extra_rows % 24);
    int key_count = 0;
    for (size_t i = 0; i < one->n_moments; i++) {
        if (one->moments[i]->update)
            screen_update(screen, one->moments[i]->update);
        for (const char *key = one->moments[i]->keys; *key && key_count++ < MAX_KEYS; key++) {
            press(screen, (uint8_t)*key);
            settle(screen, one);
        }
    }
    settle(screen, one);
    folder_remove(screen->app->host.state_root);
}

static void play(const void *message)
{
    g_autoptr(Arena) arena = arena_new();
    Fuzz__ConsoleCase *one = arena_clone(arena, message);
    wire_bound(one); /* As the link does. */
    g_autoptr(Page) page = page_new(1 + (int)(one->extra_columns % 100));
    markdown_write(page, one->markdown, "Title");
    g_array_unref(page_highlight(page, "the sum"));
    g_autofree char *text = page_text(page);
    check_shown(text);
    if (one->source)
        g_free(highlight_source(one->source->name, (const char *)one->source->content.data,
                                one->source->content.len));
    if (one->n_moments > 0)
        play_moments(one);
}

const FuzzTarget console_target = {"console", play};
