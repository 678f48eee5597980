/* The team's questions, the jury's answers and its announcements, the latest first. */
#include "console/contestant/contestant.h"

#include "console/ui/panes/thread.h"

static void fill(View *view)
{
    g_autoptr(GPtrArray) threads = threads_for_view(view);
    for (guint i = 0; i < threads->len; i++)
        list_add(view->list, ((const Wire__Clarification *)threads->pdata[i])->id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const App *app = context;
    const Wire__Clarification *thread = model_clarification(app->model, id);
    bool is_unread = thread_is_unread(app, thread);
    grid_add(grid, STYLE_PLAIN, "%s",
             format_clock_minutes(MAX(thread_latest_contest_ms(thread), 0)).text);
    grid_add(grid, STYLE_PLAIN, "%s", thread_about(thread));
    grid_add(grid, is_unread ? STYLE_STRONG : STYLE_PLAIN, "%s", thread_subject(thread));
    grid_add_phrase(grid, thread_state(app, thread));
    grid_add(grid, STYLE_WAITING | STYLE_STRONG, is_unread ? _("new") : " ");
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {N_("At"), .alignment = ALIGN_RIGHT},
        {.title = N_("About"), .width = 7},
        {N_("Subject"), 16, .most_width = 100},
        {.title = N_("State"), .width = 17},
        {.title = "", .width = 3},
        {0},
    };
    area_plain_rule(&body);
    view_draw_filter(view, &body);
    if (view->model->clarifications->len == 0) {
        view_draw_message(body, _("No questions or announcements yet. Press a to ask the jury."));
    } else if (list_length(view->list) == 0) {
        view_draw_no_match(view, body, view->model->clarifications->len, N_("clarification"));
    } else {
        thread_pane_draw(view, view_take_pane(&body));
        list_draw(view->list, body, columns, add_row, view->app);
    }
}

static Badge count_unread(const App *app)
{
    unsigned count = 0;
    for (guint i = 0; i < app->model->clarifications->len; i++)
        count += thread_is_unread(app, app->model->clarifications->pdata[i]);
    return badge_of_count(count);
}

static void read_in_full(View *view)
{
    view_open_selected(view, &thread_view, N_("clarification"));
}

static const Binding keys[] = {
    {PRESS_ENTER, N_("Read in full"), N_("Read it on the whole screen"), .act = read_in_full},
    {'/', N_("Filter"), N_("Show only those with these words"), .act = view_edit_filter},
    {0},
};

const ViewKind clarifications_view = {
    .title = N_("Clarifications"),
    .keys = keys,
    .fill = fill,
    .draw = draw,
    .badge = count_unread,
    .problem = thread_selected_problem,
};
