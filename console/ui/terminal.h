/* The terminal, on GLib's default main context. Nothing else knows of ncurses. */
#pragma once

#include "console/ui/canvas.h"
#include "console/ui/press.h"

typedef struct {
    void (*on_press)(Press press, void *user_data);
    void (*on_paste)(const char *text, void *user_data);
    void (*on_resize)(void *user_data);
    void (*on_end)(void *user_data); /* A signal to stop, or the terminal is gone. */
} TerminalHandlers;

typedef struct Terminal Terminal;

Terminal *terminal_open(TerminalHandlers handlers, void *user_data, GError **error);
void terminal_close(Terminal *terminal); /* Leaves it as it was found. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_close)

Canvas *terminal_new_canvas(const Terminal *terminal);        /* Of the window's size. */
void terminal_show(Terminal *terminal, const Canvas *canvas); /* Sends only what has changed. */
void terminal_ring(Terminal *terminal);
void terminal_set_title(Terminal *terminal, const char *title); /* Of its window, if it has one. */
