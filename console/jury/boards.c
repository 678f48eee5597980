/* Two more showings of the standings, each around a Standings view of its own: the public ones for
 * the jury, and those that scroll by themselves for a projector. */
#include "console/jury/jury.h"

#include "console/jury/poll.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/standings.h"

#define PAGE_MS (8 * MS_PER_S)

static void draw_inner(View *view, View *inner, Area body)
{
    g_clear_pointer(&inner->note, g_free);
    standings_view.draw(inner, body);
    const List *list = inner->list;
    view_note(view, _("Teams %d-%d of %d."), MIN(list->top + 1, list_length(list)),
              MIN(list->top + list->height, list_length(list)), list_length(list));
}

typedef struct {
    View *inner;
    Model *model; /* What a spectator has. */
    Poll poll;
    uint64_t taken_revision;
} Public;

static void open_public(View *view)
{
    Public *public = view->state;
    public->model = model_new();
    public->inner = view_new(&standings_view, view->app, NULL, 0);
    public->inner->model = public->model;
}

static void close_public(View *view)
{
    Public *public = view->state;
    view_free(public->inner);
    model_free(public->model);
    query_clear(&public->poll.query);
}

static void follow_public(View *view)
{
    Public *public = view->state;
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply = poll_follow(&public->poll, view, action_look_as_public(arena), NULL,
                                           WIRE__REPLY__BODY_UPDATE);
    if (reply && public->taken_revision != public->poll.query.revision)
        model_apply(public->model, reply->update, view->app->now_mono_ms);
    public->taken_revision = public->poll.query.revision;
}

static void draw_public(View *view, Area body)
{
    Public *public = view->state;
    follow_public(view);
    area_rule(&body, STYLE_GOOD | STYLE_STRONG, "PUBLIC STANDINGS · as teams see them now");
    if (!public->model->contest) {
        view_draw_message(body, "%s", query_excuse(&public->poll.query, view->app));
        return;
    }
    view_refresh_list(public->inner);
    draw_inner(view, public->inner, body);
}

static void move_public(View *view, Press press)
{
    view_move(((Public *)view->state)->inner, press);
}

static void turn_public(View *view, Press press)
{
    standings_turn_columns(((Public *)view->state)->inner);
}

static const Binding public_keys[] = {
    {PRESS_UP, .help = "Move among the teams", .steer = move_public},
    {PRESS_LEFT, .help = "Show the problems that do not fit", .steer = turn_public},
    {0},
};

const ViewKind public_board_view = {
    .title = "Public standings",
    .keys = public_keys,
    .state_bytes = sizeof(Public),
    .open = open_public,
    .close = close_public,
    .draw = draw_public,
};

typedef struct {
    View *inner;
    int top;
    int64_t turned_mono_ms;
    bool is_stopped;
} ProjectorView;

static void open_projector(View *view)
{
    *(ProjectorView *)view->state =
        (ProjectorView){.inner = view_new(&standings_view, view->app, NULL, 0),
                        .turned_mono_ms = view->app->now_mono_ms};
}

static void close_projector(View *view)
{
    view_free(((ProjectorView *)view->state)->inner);
}

/* After the last teams come the first again, with the problems that did not fit. */
static void turn_page(View *view, Press press)
{
    ProjectorView *projector = view->state;
    const List *list = projector->inner->list;
    int length = list_length(list);
    projector->turned_mono_ms = view->app->now_mono_ms;
    projector->top = press_move(press == PRESS_UP     ? PRESS_PAGE_UP
                                : press == PRESS_DOWN ? PRESS_PAGE_DOWN
                                                      : press,
                                projector->top, length, list->height);
    if (projector->top >= length) {
        projector->top = 0;
        standings_turn_columns(projector->inner);
    }
}

static void draw_projector(View *view, Area body)
{
    ProjectorView *projector = view->state;
    List *list = projector->inner->list;
    view_refresh_list(projector->inner);
    if (!projector->is_stopped && view->app->now_mono_ms - projector->turned_mono_ms >= PAGE_MS)
        turn_page(view, PRESS_DOWN);
    list->top = list->cursor = projector->top;
    list->selected = 0;
    draw_inner(view, projector->inner, body);
}

static void toggle_scrolling(View *view)
{
    ProjectorView *projector = view->state;
    projector->is_stopped = !projector->is_stopped;
    projector->turned_mono_ms = view->app->now_mono_ms;
}

static const char *label_for_scrolling(const View *view)
{
    return ((const ProjectorView *)view->state)->is_stopped ? _("Scroll on") : _("Stop scrolling");
}

static const Binding projector_keys[] = {
    {PRESS_ENTER, .label_now = label_for_scrolling, .act = toggle_scrolling,
     .help = N_("Stop the scrolling, or let it go on")},
    {PRESS_UP, .help = N_("Turn the page"), .steer = turn_page},
    {0},
};

const ViewKind projector_view = {
    .title = "Standings",
    .keys = projector_keys,
    .state_bytes = sizeof(ProjectorView),
    .open = open_projector,
    .close = close_projector,
    .draw = draw_projector,
};

const Suite spectator_suite = {.tabs = {&projector_view}, .report = news_of_phase};
