/* Questions that wait, the oldest first, and below them what has been answered or announced. */
#include "console/jury/jury.h"

#include "console/jury/claims.h"
#include "console/ui/panes/thread.h"

typedef struct {
    ItemId opened; /* The question that was claimed by opening its dialog. */
} Inbox;

unsigned inbox_count_waiting(const Model *model)
{
    unsigned count = 0;
    for (guint i = 0; i < model->clarifications->len; i++)
        count += thread_is_waiting(model->clarifications->pdata[i]);
    return count;
}

static void fill(View *view)
{
    g_autoptr(GPtrArray) threads = threads_for_view(view);
    Wire__Clarification **latest_first = (Wire__Clarification **)threads->pdata;
    for (guint i = threads->len; i-- > 0;)
        if (thread_is_waiting(latest_first[i]))
            list_add(view->list, latest_first[i]->id);
    for (guint i = 0; i < threads->len; i++)
        if (!thread_is_waiting(latest_first[i]))
            list_add(view->list, latest_first[i]->id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const App *app = context;
    const Wire__Clarification *thread = model_clarification(app->model, id);
    if (thread_is_waiting(thread) && app->model->contest->has_start)
        grid_add(grid, STYLE_WAITING, "? Waiting %s",
                 format_age(app_contest_ms(app) - thread->asked_contest_ms).text);
    else
        grid_add_phrase(grid, thread_state(app, thread));
    grid_add(grid, STYLE_PLAIN, "%s", *thread->category ? thread->category : thread_about(thread));
    grid_add(grid, STYLE_PLAIN, "%s", *thread->team_name ? thread->team_name : thread->room);
    grid_add(grid, STYLE_PLAIN, "%s", thread_subject(thread));
    grid_add(grid, STYLE_STRONG, "%s", claim_holder_words(app, thread->claimed_by));
}

/* Whoever leaves the dialog with nothing typed is not working on the question. */
static void release_abandoned(View *view)
{
    Inbox *inbox = view->state;
    const Wire__Clarification *thread = model_clarification(view->model, inbox->opened);
    if (thread && thread_is_waiting(thread) && !claim_is_anothers(view->app, thread->claimed_by) &&
        field_is_blank(answer_draft(view->app, thread->id)))
        claim_send(view, CLAIM_OF_QUESTION, thread->id, CLAIM_RELEASE);
    inbox->opened = 0;
}

void inbox_show_next(App *app, const Wire__Reply *reply)
{
    ((Inbox *)app_top(app)->state)->opened = 0;
    list_move(app_top(app)->list, PRESS_HOME);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {.title = "State", .width = 17},
        {"About", 5, .most_width = 9},
        {"Team", 8, .most_width = 18},
        {"Text", 16, .most_width = 100},
        {.title = "Claim"},
        {0},
    };
    release_abandoned(view);
    guint count = view->model->clarifications->len;
    unsigned waiting = inbox_count_waiting(view->model);
    area_rule(&body, STYLE_PLAIN, "%u waiting · %u answered or announced", waiting,
              count - waiting);
    view_draw_filter(view, &body);
    if (count == 0) {
        view_draw_message(body, "No questions are waiting. Press a to make an announcement.");
    } else if (list_length(view->list) == 0) {
        view_draw_no_match(view, body, count, "clarification");
    } else {
        thread_pane_draw(view, view_take_pane(&body));
        list_draw(view->list, body, columns, add_row, view->app);
    }
}

static const Wire__Clarification *selected_question(const View *view)
{
    const Wire__Clarification *thread = model_clarification(view->model, view->list->selected);
    return thread && *thread->question ? thread : NULL;
}

static void open_selected(View *view)
{
    const Wire__Clarification *thread = selected_question(view);
    if (!thread) {
        view_open_selected(view, &thread_view, "question");
        return;
    }
    ((Inbox *)view->state)->opened = claim_is_mine(view->app, thread->claimed_by) ? 0 : thread->id;
    list_select(view->list, thread->id);
    answer_open(view, thread->id);
}

static const char *label_for_claim(const View *view)
{
    const Wire__Clarification *thread = selected_question(view);
    if (!thread || !thread_is_waiting(thread))
        return NULL;
    return claim_is_mine(view->app, thread->claimed_by) ? "Give back" : "Take";
}

static void toggle_claim(View *view)
{
    const Wire__Clarification *thread = selected_question(view);
    if (label_for_claim(view))
        claim_send(view, CLAIM_OF_QUESTION, thread->id,
                   claim_is_mine(view->app, thread->claimed_by) ? CLAIM_RELEASE : CLAIM_TAKE);
    else
        app_tell(view->app, TONE_PLAIN, "Only a waiting question can be claimed.");
}

static const char *label_for_enter(const View *view)
{
    if (!selected_question(view))
        return view->list->selected ? "Read in full" : NULL;
    return thread_is_waiting(selected_question(view)) ? "Answer" : "Correct";
}

static Badge count_waiting(const App *app)
{
    return badge_of_count(inbox_count_waiting(app->model));
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter, .act = open_selected,
     .help = "Claim and answer the question, or correct its answer"},
    {'t', .label_now = label_for_claim, .act = toggle_claim,
     .help = "Claim the question without opening it, or give it back"},
    {'/', "Filter", "Show only those with these words", .act = view_edit_filter},
    {0},
};

const ViewKind inbox_view = {
    .title = "Clarifications",
    .short_title = "Inbox",
    .keys = keys,
    .state_bytes = sizeof(Inbox),
    .fill = fill,
    .draw = draw,
    .badge = count_waiting,
    .problem = thread_selected_problem,
};
