/* An app with no terminal and no broker: the test presses its keys, reads its canvas as text, and
 * plays the broker's part. */
#pragma once

#include "console/ui/frame/app.h"
#include "shared/contest/account.h"
#include "tests/support/testing.h"

typedef struct {
    App *app;
    Arena *arena; /* For the test's own messages. */
    int width, height;
    GPtrArray *unanswered;
    char *typed_login; /* "LOGIN PASSWORD", once the login dialog has been sent. */
    char *text;
} Screen;

Screen *screen_new(void); /* 80x24, in a UTF-8 locale, and not yet admitted. */
void screen_free(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)

/* Closes a team's console, and opens another on the same machine. */
void screen_restart(Screen *screen, LinkState link_state);
void screen_set_link(Screen *screen, LinkState link_state);

void screen_admit(Screen *screen, const char *login, const char *name, Role role);
void screen_update(Screen *screen, const Wire__Update *update);

/* Characters, and other keys by their names in angle brackets: "s<Enter>", "<↓><Esc>". */
void screen_press(Screen *screen, const char *keys);

/* What is shown, with _ for a cursor on a blank. A loan until the next call. */
const char *screen_text(Screen *screen);
char *screen_canvas_text(const Canvas *canvas); /* The same of any canvas. Caller frees. */

/* Compares with tests/screens/expected/NAME.txt. AGON_WRITE_SCREENS=1 writes that file instead. */
#define assert_screen(screen, name) check_screen(screen, name, __FILE__, __LINE__)
void check_screen(Screen *screen, const char *name, const char *file, int line);

#define assert_shows(screen, part) assert_contains(screen_text(screen), part)
#define assert_hides(screen, part) assert_lacks(screen_text(screen), part)

/* The oldest request that has no reply yet, which must be of this kind; and answers to it. */
const Wire__Request *screen_request(Screen *screen, Wire__Request__BodyCase body);
const Wire__Request *screen_oldest_request(Screen *screen); /* Of any kind. */
void screen_reply(Screen *screen, Wire__Reply__BodyCase body, void *message);
void screen_reply_chunk(Screen *screen, const char *content);
void screen_refuse(Screen *screen, const char *reason);
void screen_put_off(Screen *screen, const char *reason); /* As for a full disk. */
guint screen_count_requests(Screen *screen);

/* A set-up: the current folder, which is also the home, becomes a new empty one. */
int screen_enter_empty_folder(void **state);
void screen_save_file(const char *name, const char *text, int age_min);
void assert_holds(const char *path, const char *text);
