/* The last tab: what has a key on every screen but no room on the bar, and the team's calls. */
#include "console/contestant/contestant.h"

#include "console/ui/frame/keymap.h"
#include "console/ui/panes/languages.h"

#include <string.h>

#define LISTED_KEYS "tbrpciL"
#define TIME_COLUMNS 6

static const Binding *binding_of(const View *view, ItemId id)
{
    return keymap_find(view, (Press)LISTED_KEYS[id - 1]);
}

static void fill(View *view)
{
    for (ItemId id = 1; id <= strlen(LISTED_KEYS); id++)
        if (LISTED_KEYS[id - 1] != 'p' || view->model->contest->has_printer)
            list_add(view->list, id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const Binding *binding = binding_of(context, id);
    grid_add(grid, STYLE_KEY | STYLE_STRONG, "%s", binding_name(binding).text);
    grid_add(grid, STYLE_PLAIN, "%s", _(binding->help));
}

static void write_whereabouts(Page *page, const App *app)
{
    const Wire__Welcome *me = app->me;
    page_write(page, STYLE_PLAIN, "%s (%s)%s%s%s%s\n", me->name, me->login,
               *me->room ? _(", room ") : "", me->room, *me->seat ? _(", seat ") : "", me->seat);
    if (app->link_state != LINK_ONLINE && app->trouble)
        page_write(page, STYLE_BAD, _("Still trying: %s."), app->trouble);
    page_gap(page);
}

static void write_tasks(Page *page, const GPtrArray *tasks)
{
    for (guint i = tasks->len; i-- > 0;) {
        const Wire__Task *task = tasks->pdata[i];
        Phrase state = words_for_own_task(task);
        page_label(page, STYLE_FAINT, format_clock_minutes(MAX(task->contest_ms, 0)).text,
                   TIME_COLUMNS);
        page_write(page, (Style)state.tone, "%c %s  ", tone_sign(state.tone), state.text);
        page_write_cut(page, STYLE_PLAIN, "%s", task->text);
    }
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {{.title = ""}, {"", 20, .most_width = 100}, {0}};
    area_plain_rule(&body);
    list_draw(view->list, area_take_top(&body, list_length(view->list)), columns, add_row, view);
    area_take_top(&body, 1);
    area_rule(&body, STYLE_PLAIN, _("Your team"));
    body = area_inset(body, 2);
    g_autoptr(Page) page = page_new(body.width);
    write_whereabouts(page, view->app);
    write_tasks(page, view->model->tasks);
    page_draw(page, 0, body);
    view_note(view, _("These keys work on the other screens too."));
}

static void choose(View *view)
{
    binding_of(view, view->list->selected)->act(view);
}

static const Binding keys[] = {
    {PRESS_ENTER, N_("Choose"), N_("Do what the row says"), .act = choose},
    {0},
};

const ViewKind more_view = {.title = N_("More"), .keys = keys, .fill = fill, .draw = draw};

static void draw_languages(View *view, Area body)
{
    area_rule(&body, STYLE_PLAIN, _("Languages"));
    body = area_inset(body, 2);
    languages_write(pager_rewrite(&view->pager, body.width), view->model->contest);
    pager_draw(&view->pager, body);
}

const ViewKind languages_view = {.title = N_("Languages"), .draw = draw_languages};
