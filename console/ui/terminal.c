#include "console/ui/terminal.h"

#include "shared/base/error.h"

#include <curses.h>
#include <glib-unix.h>
#include <locale.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <wchar.h>

#define ESCAPE_DELAY_MS 30
#define ESCAPE 0x1b
#define MOUSE_REPORT_BYTES 3 /* After Esc [ M; they may be any. */
#define CONTROL(letter) ((letter)&0x1f)

enum { KEY_PASTE_BEGIN = KEY_MAX + 1000, KEY_PASTE_END };

struct Terminal {
    SCREEN *screen;
    TerminalHandlers handlers;
    void *user_data;
    GArray *sources;
    bool has_colors;
    char *title;    /* As last sent, or NULL. */
    GString *paste; /* While one is arriving. */
    wint_t last_pasted;
    char partial[8]; /* The first bytes of a character. */
    size_t partial_bytes;
};

typedef struct {
    wint_t code;
    Press press;
} Translation;

static const Translation function_keys[] = {
    {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},
    {KEY_LEFT, PRESS_LEFT},     {KEY_RIGHT, PRESS_RIGHT},
    {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
    {KEY_HOME, PRESS_HOME},     {KEY_END, PRESS_END},
    {KEY_BTAB, PRESS_BACK_TAB}, {KEY_ENTER, PRESS_ENTER},
    {KEY_DC, PRESS_DELETE},     {KEY_BACKSPACE, PRESS_BACKSPACE},
    {KEY_F(1), PRESS_HELP},     {0},
};

static const Translation control_keys[] = {
    {'\r', PRESS_ENTER},
    {'\n', PRESS_ENTER},
    {'\t', PRESS_TAB},
    {ESCAPE, PRESS_ESCAPE},
    {'\b', PRESS_BACKSPACE},
    {0x7f, PRESS_BACKSPACE},
    {CONTROL('A'), PRESS_HOME},
    {CONTROL('E'), PRESS_END},
    {CONTROL('U'), PRESS_ERASE_LINE},
    {CONTROL('N'), PRESS_NEW_LINE},
    {CONTROL('C'), PRESS_INTERRUPT},
    {0},
};

/* Terminals send these whatever TERM claims. */
static const struct {
    const char *sequence;
    int code;
} common_sequences[] = {
    {"\033[200~", KEY_PASTE_BEGIN},
    {"\033[201~", KEY_PASTE_END},
    {"\033[A", KEY_UP},
    {"\033[B", KEY_DOWN},
    {"\033[C", KEY_RIGHT},
    {"\033[D", KEY_LEFT},
    {"\033[H", KEY_HOME},
    {"\033[F", KEY_END},
    {"\033[1~", KEY_HOME},
    {"\033[4~", KEY_END},
    {"\033[5~", KEY_PPAGE},
    {"\033[6~", KEY_NPAGE},
    {"\033[3~", KEY_DC},
    {"\033[Z", KEY_BTAB},
};

static Press translate(const Translation *table, wint_t code)
{
    while (table->code && table->code != code)
        table++;
    return table->press;
}

/* The Linux console and hardware terminals would show a title as text. */
static bool has_window(void)
{
    return !g_str_has_prefix(termname(), "linux") && !g_str_has_prefix(termname(), "vt");
}

/* Pastes are bracketed, and the title is put back afterwards. The wheel is made to send arrow keys,
 * which unlike mouse reports leave selecting and copying to the terminal. */
static void set_modes(Terminal *terminal, bool is_on)
{
    fputs(is_on ? "\033[?2004h" : "\033[?2004l", stdout);
    if (has_window())
        fputs(is_on ? "\033[22;2t\033[?1007s\033[?1007h" : "\033[23;2t\033[?1007r", stdout);
    g_clear_pointer(&terminal->title, g_free);
    fflush(stdout);
}

static gboolean on_resize(void *data)
{
    Terminal *terminal = data;
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
    terminal->handlers.on_resize(terminal->user_data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_end(void *data)
{
    Terminal *terminal = data;
    terminal->handlers.on_end(terminal->user_data);
    return G_SOURCE_CONTINUE;
}

static void suspend(Terminal *terminal)
{
    set_modes(terminal, false);
    endwin();
    kill(0, SIGTSTP);
    set_modes(terminal, true);
    on_resize(terminal);
}

/* After an Esc. A key that ncurses does not know, such as Ctrl-Left, must not act as the keys
 * that spell it. */
static bool skip_unknown_sequence(void)
{
    int next = getch();
    bool is_bracket = next == '[';
    if (!is_bracket && next != 'O') {
        if (next != ERR)
            ungetch(next);
        return false;
    }
    next = getch();
    for (int i = 0; is_bracket && next == 'M' && i < MOUSE_REPORT_BYTES; i++)
        getch();
    while (next != ERR && next < '@')
        next = getch();
    return true;
}

static void take_character(Terminal *terminal, wint_t character)
{
    Press press = g_unichar_iscntrl(character) ? translate(control_keys, character) : character;
    if (character == CONTROL('Z'))
        suspend(terminal);
    else if (character == CONTROL('L'))
        on_resize(terminal);
    else if (press && !(character == ESCAPE && skip_unknown_sequence()))
        terminal->handlers.on_press(press, terminal->user_data);
}

static void take_pasted(Terminal *terminal, wint_t character)
{
    /* Past what any field takes, the rest cannot matter. */
    bool is_wanted = terminal->paste->len <= 2 * WIRE_MAX_TEXT_BYTES;
    if (is_wanted && !(character == '\n' && terminal->last_pasted == '\r'))
        g_string_append_unichar(terminal->paste, character == '\r' ? '\n' : character);
    terminal->last_pasted = character;
}

static void end_paste(Terminal *terminal)
{
    g_autoptr(GString) paste = g_steal_pointer(&terminal->paste);
    if (paste)
        terminal->handlers.on_paste(paste->str, terminal->user_data);
}

static void take_function_key(Terminal *terminal, wint_t code)
{
    if (code == KEY_PASTE_BEGIN && !terminal->paste)
        terminal->paste = g_string_new(NULL);
    else if (code == KEY_PASTE_END)
        end_paste(terminal);
    else if (!terminal->paste && translate(function_keys, code))
        terminal->handlers.on_press(translate(function_keys, code), terminal->user_data);
}

/* Input is UTF-8 whatever the locale says, as it is from a terminal behind LANG=C. There get_wch
 * would swallow the keys that follow such a letter, and stall a paste. Gives 0 until one is whole.
 */
static wint_t decode(Terminal *terminal, int byte)
{
    bool is_continuation = (byte & 0xc0) == 0x80;
    if (!is_continuation)
        terminal->partial_bytes = 0;
    terminal->partial[terminal->partial_bytes++] = (char)byte;
    gunichar character =
        g_utf8_get_char_validated(terminal->partial, (gssize)terminal->partial_bytes);
    if (character != (gunichar)-2)
        terminal->partial_bytes = 0;
    return g_unichar_validate(character) ? character : 0;
}

static void take_decoded(Terminal *terminal, wint_t character)
{
    if (!character)
        return;
    if (!terminal->paste)
        take_character(terminal, character);
    else if (character == CONTROL('C')) /* The way out of a paste whose end was lost. */
        end_paste(terminal);
    else
        take_pasted(terminal, character);
}

static gboolean on_input(int fd, GIOCondition condition, void *data)
{
    Terminal *terminal = data;
    if (condition & (G_IO_HUP | G_IO_ERR))
        return on_end(terminal);
    for (int code; (code = getch()) != ERR;) {
        if (code >= KEY_MIN)
            take_function_key(terminal, (wint_t)code);
        else
            take_decoded(terminal, decode(terminal, code));
    }
    return G_SOURCE_CONTINUE;
}

static bool start_colors(void)
{
    static const short colors[] = {
        [STYLE_GOOD] = COLOR_GREEN, [STYLE_BAD] = COLOR_RED,       [STYLE_WAITING] = COLOR_YELLOW,
        [STYLE_ODD] = COLOR_YELLOW, [STYLE_PARTLY] = COLOR_YELLOW, [STYLE_KEY] = COLOR_CYAN,
    };
    if (!text_is_empty(g_getenv("NO_COLOR")) || !has_colors() || start_color() == ERR)
        return false;
    short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
    for (int meaning = STYLE_GOOD; meaning <= STYLE_KEY; meaning++)
        init_pair((short)meaning, colors[meaning], background);
    return true;
}

static bool start_curses(Terminal *terminal, GError **error)
{
    setlocale(LC_CTYPE, "");
    /* The size is the window's, whatever LINES and COLUMNS say. */
    use_env(false);
    use_tioctl(true);
    terminal->screen = newterm(NULL, stdout, stdin);
    if (!terminal->screen)
        terminal->screen = newterm("xterm", stdout, stdin);
    if (!terminal->screen || !tigetstr("cup"))
        return error_set(error, ERROR_INPUT,
                         _("this terminal cannot show screens; try again with TERM=xterm"));
    /* Raw, so that Ctrl-S cannot freeze the screen. */
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    /* A program that crashed may have left mouse reports on. They are skipped whole. */
    keyok(KEY_MOUSE, false);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    for (size_t i = 0; i < G_N_ELEMENTS(common_sequences); i++)
        define_key(common_sequences[i].sequence, common_sequences[i].code);
    terminal->has_colors = start_colors();
    set_modes(terminal, true);
    return true;
}

Terminal *terminal_open(TerminalHandlers handlers, void *user_data, GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        error_set(error, ERROR_INPUT,
                  _("the screens need a terminal; for the shell commands, see agon --help"));
        return NULL;
    }
    g_autoptr(Terminal) terminal = g_new(Terminal, 1);
    *terminal = (Terminal){.handlers = handlers, .user_data = user_data};
    /* First, since ncurses installs its own handlers for the signals that have none. */
    const guint sources[] = {
        g_unix_signal_add(SIGWINCH, on_resize, terminal),
        g_unix_signal_add(SIGINT, on_end, terminal),
        g_unix_signal_add(SIGTERM, on_end, terminal),
        g_unix_signal_add(SIGHUP, on_end, terminal),
        g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, terminal),
    };
    terminal->sources = g_array_new(false, false, sizeof(guint));
    g_array_append_vals(terminal->sources, sources, G_N_ELEMENTS(sources));
    return start_curses(terminal, error) ? g_steal_pointer(&terminal) : NULL;
}

void terminal_close(Terminal *terminal)
{
    if (terminal->screen) {
        set_modes(terminal, false);
        endwin();
        delscreen(terminal->screen);
    }
    for (guint i = 0; i < terminal->sources->len; i++)
        g_source_remove(g_array_index(terminal->sources, guint, i));
    g_array_unref(terminal->sources);
    if (terminal->paste)
        g_string_free(terminal->paste, true);
    g_free(terminal);
}

Canvas *terminal_new_canvas(const Terminal *terminal)
{
    return canvas_new(COLS, LINES);
}

static attr_t attributes_of(Style style)
{
    return (style & STYLE_STRONG ? A_BOLD : 0) | (style & STYLE_FAINT ? A_DIM : 0) |
           (style & STYLE_EMPHASIS ? A_UNDERLINE : 0) | (style & STYLE_SELECTED ? A_REVERSE : 0);
}

static void show_spot(const Terminal *terminal, const Spot *spot, int x, int y)
{
    /* Where the C library and GLib disagree about a width, the character would shift its row. */
    wchar_t characters[SPOT_CHARACTERS + 1] = {'?'};
    for (int i = 0; i < SPOT_CHARACTERS && spot->characters[i]; i++)
        if (wcwidth((wchar_t)spot->characters[i]) == text_char_width(spot->characters[i]))
            characters[i] = (wchar_t)spot->characters[i];
    short pair = (short)(terminal->has_colors ? spot->style & STYLE_MEANINGS : 0);
    cchar_t cell;
    setcchar(&cell, characters, attributes_of(spot->style), pair, NULL);
    mvadd_wch(y, x, &cell);
}

void terminal_show(Terminal *terminal, const Canvas *canvas)
{
    int cursor = -1;
    erase();
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        const Spot *spot = &canvas->spots[i];
        if (!spot->characters[0])
            continue;
        show_spot(terminal, spot, i % canvas->width, i / canvas->width);
        cursor = spot->style & STYLE_CURSOR ? i : cursor;
    }
    curs_set(cursor >= 0);
    if (cursor >= 0)
        move(cursor / canvas->width, cursor % canvas->width);
    refresh();
}

void terminal_set_title(Terminal *terminal, const char *title)
{
    if (!has_window() || g_strcmp0(title, terminal->title) == 0)
        return;
    g_free(terminal->title);
    terminal->title = g_strdup(title);
    g_autofree char *shown = glyphs_of(title, -1, TEXT_ONE_LINE);
    printf("\033]2;%s\033\\", shown);
    fflush(stdout);
}

void terminal_ring(Terminal *terminal)
{
    beep();
}
