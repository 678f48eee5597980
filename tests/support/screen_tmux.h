/* A real terminal: a shell in an 80x24 window of a tmux server that is the test's own. */
#pragma once

#include "tests/support/testing.h"

typedef struct Tmux Tmux;

/* `agon` is on the shell's path. The server ends with tmux_close_all. */
Tmux *tmux_open(char *const *environment, const char *folder);
void tmux_close_all(void);

/* Runs a tmux command, and gives its output as a loan. */
#define tmux_do(tmux, ...) tmux_run(tmux, (const char *[]){__VA_ARGS__, NULL})
const char *tmux_run(Tmux *tmux, const char *const *arguments);

/* Each is a key by tmux's name for it, or else text to type. */
#define tmux_press(tmux, ...) tmux_do(tmux, "send-keys", __VA_ARGS__)

/* Waits until the window shows the text, and gives all that it shows. Fails after a minute. */
#define tmux_await(tmux, text) tmux_await_at(tmux, text, __FILE__, __LINE__)
const char *tmux_await_at(Tmux *tmux, const char *text, const char *file, int line);
