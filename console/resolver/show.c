#include "console/resolver/show.h"

#include "console/resolver/picture.h"

#define SLOWEST_STEP_MS 3200 /* Each speed halves it. */
#define GAP_COLUMNS 2

Show *show_new(const Model *frozen, const Model *truth)
{
    Show *show = g_new(Show, 1);
    *show = (Show){.truth = truth,
                   .ceremony = ceremony_new(truth->contest, frozen->standings, truth->standings),
                   .speed = USUAL_SPEED};
    return show;
}

void show_free(Show *show)
{
    ceremony_free(show->ceremony);
    g_free(show);
}

void show_advance(Show *show)
{
    ceremony_forward(show->ceremony);
    g_autoptr(GPtrArray) awards = ceremony_awards(show->ceremony);
    show->is_playing &= awards->len == 0 && ceremony_step(show->ceremony).act != ACT_CLOSE;
}

int64_t show_step_ms(const Show *show)
{
    return SLOWEST_STEP_MS >> (show->speed - SLOWEST_SPEED);
}

static void step_forward(Show *show)
{
    show->is_playing = false;
    if (!ceremony_forward(show->ceremony))
        show->scroll += show->scroll + 1 < (int)show->truth->standings->len;
}

static void step_back(Show *show)
{
    show->is_playing = false;
    if (show->scroll > 0)
        show->scroll--;
    else
        ceremony_back(show->ceremony);
}

static void play_or_pause(Show *show)
{
    show->is_playing = !show->is_playing;
    if (show->is_playing)
        show_advance(show);
}

static void skip_to_award(Show *show)
{
    for (show->is_playing = true; show->is_playing;)
        show_advance(show);
}

static void speed_up(Show *show)
{
    show->speed = MIN(show->speed + 1, FASTEST_SPEED);
}

static void slow_down(Show *show)
{
    show->speed = MAX(show->speed - 1, SLOWEST_SPEED);
}

static void ask_to_leave(Show *show)
{
    show->is_playing = false;
    show->is_leaving = true;
}

/* A presenter's clicker sends PgDn and PgUp or the arrows, and b or . from its third button. Its
 * fourth sends Esc, which therefore does nothing. */
static const struct {
    Press presses[4];
    const char *label;
    void (*act)(Show *show);
} keys[] = {
    {{PRESS_RIGHT, PRESS_PAGE_DOWN, PRESS_DOWN, PRESS_ENTER}, "Next", step_forward},
    {{PRESS_LEFT, PRESS_PAGE_UP, PRESS_UP, PRESS_BACKSPACE}, "Back", step_back},
    {{' ', 'b', '.'}, "Play", play_or_pause},
    {{'+', '='}, "Faster", speed_up},
    {{'-'}, "Slower", slow_down},
    {{'a'}, "Next award", skip_to_award},
    {{'q', PRESS_INTERRUPT}, "Quit", ask_to_leave},
};

void show_press(Show *show, Press press)
{
    if (show->is_leaving) {
        show->has_quit = press == 'y' || press == PRESS_INTERRUPT;
        show->is_leaving = false;
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(keys[i].presses); j++)
            if (keys[i].presses[j] == press)
                keys[i].act(show);
}

static void draw_keys(const Show *show, Area line)
{
    if (show->is_leaving) {
        area_put(&line, STYLE_STRONG, "Quit the ceremony? y quits, any other key stays.");
        return;
    }
    area_put_right(&line, STYLE_FAINT, "%d/%d", show->speed, FASTEST_SPEED);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        bool pauses = show->is_playing && keys[i].act == play_or_pause;
        area_put(&line, STYLE_KEY, "%s", press_name(keys[i].presses[0]).text);
        area_put(&line, STYLE_FAINT, " %s", pauses ? "Pause" : keys[i].label);
        area_take_left(&line, GAP_COLUMNS);
    }
}

void show_paint(const Show *show, Canvas *canvas)
{
    Area area = canvas_area(canvas);
    draw_keys(show, area_inset(area_take_bottom(&area, 1), 1));
    picture_draw(show->truth, show->ceremony, show->scroll, area);
}
