/* Floor work: calls for help, printouts and balloons, each by seat; below them, what is done. */
#include "console/jury/jury.h"

#include "console/jury/claims.h"
#include "console/ui/frame/pending_request.h"

#define PANE_ROWS 4

static int compare_tasks(const void *a, const void *b)
{
    const Wire__Task *x = *(Wire__Task *const *)a;
    const Wire__Task *y = *(Wire__Task *const *)b;
    if (x->kind != y->kind)
        return x->kind > y->kind ? -1 : 1;
    int order = text_compare_naturally(x->room, y->room);
    return order ? order : text_compare_naturally(x->seat, y->seat);
}

static bool passes_filter(const View *view, const Wire__Task *task)
{
    const char *const texts[] = {task_kind_name(task->kind),
                                 task->room,
                                 task->seat,
                                 task->team_name,
                                 task->color,
                                 task->taken_by};
    return view_filter_finds(view, texts, G_N_ELEMENTS(texts));
}

static void fill(View *view)
{
    const GPtrArray *tasks = view->model->tasks;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < tasks->len; i++)
        if (task_is_open(tasks->pdata[i]) && passes_filter(view, tasks->pdata[i]))
            g_ptr_array_add(open, tasks->pdata[i]);
    g_ptr_array_sort(open, compare_tasks); /* It is stable, so a seat's oldest comes first. */
    for (guint i = 0; i < open->len; i++)
        list_add(view->list, ((const Wire__Task *)open->pdata[i])->id);
    for (guint i = tasks->len; i-- > 0;) {
        const Wire__Task *task = tasks->pdata[i];
        if (!task_is_open(task) && passes_filter(view, task))
            list_add(view->list, task->id);
    }
}

static Phrase state_of(const App *app, const Wire__Task *task)
{
    if (task->state == WIRE__TASK_STATE__WAITING)
        return phrase_of(*task->fault ? TONE_ODD : TONE_WAITING, "Waiting %s",
                         format_age(MAX(app_contest_ms(app) - task->contest_ms, 0)).text);
    if (task->state == WIRE__TASK_STATE__TAKEN)
        return phrase_of(TONE_PARTLY, "With %s", claim_holder_words(app, task->taken_by));
    return task->state == WIRE__TASK_STATE__DONE ? phrase_of(TONE_GOOD, "Done")
                                                 : phrase_of(TONE_PLAIN, "Void");
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const App *app = context;
    const Wire__Task *task = model_task(app->model, id);
    Style style = task_is_open(task) ? STYLE_PLAIN : STYLE_FAINT;
    g_autofree char *what = task_describe(task);
    grid_add(grid, style, "%s", task->room);
    grid_add(grid, style, "%s", task->seat);
    grid_add(grid, style, "%s", task->team_name);
    grid_add(grid, *task->fault ? STYLE_BAD : style, "%s%s%s", task_kind_name(task->kind),
             *what ? ": " : "", what);
    grid_add_phrase(grid, state_of(app, task));
}

static void draw_pane(const Wire__Task *task, Area area)
{
    area_rule(&area, STYLE_PLAIN, "%s%s%s%s%s", task->team_name, *task->room ? " · " : "",
              task->room, *task->seat ? " · seat " : "", task->seat);
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    g_autofree char *what = task_describe(task);
    page_write(page, STYLE_PLAIN, "At %s, %s%s%s",
               format_clock_minutes(MAX(task->contest_ms, 0)).text, task_kind_name(task->kind),
               *what ? ": " : "", what);
    if (task->state == WIRE__TASK_STATE__VOID)
        page_write(page, STYLE_WAITING, "\nThe problem is no longer solved.");
    page_draw_start(page, area, "`agon jury tasks` prints the rest.");
}

unsigned floor_count_open(const Model *model, Wire__TaskKind kind)
{
    unsigned count = 0;
    for (guint i = 0; i < model->tasks->len; i++) {
        const Wire__Task *task = model->tasks->pdata[i];
        count += task->kind == kind && task_is_open(task);
    }
    return count;
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"Room", 4, .most_width = 10},   {"Seat", 4, .most_width = 5},
        {"Team", 8, .most_width = 20},   {"What", 18, .most_width = 80},
        {"State", 16, .most_width = 16}, {0},
    };
    const Model *model = view->model;
    area_rule(&body, STYLE_PLAIN, "To do: %u help · %u printout · %u balloon",
              floor_count_open(model, WIRE__TASK_KIND__HELP),
              floor_count_open(model, WIRE__TASK_KIND__PRINTOUT),
              floor_count_open(model, WIRE__TASK_KIND__BALLOON));
    view_draw_filter(view, &body);
    if (model->tasks->len == 0) {
        view_draw_message(body, "Nothing yet. Balloons, printouts and calls for help appear here.");
    } else if (list_length(view->list) == 0) {
        view_draw_no_match(view, body, model->tasks->len, "task");
    } else {
        draw_pane(model_task(model, view->list->selected), area_take_bottom(&body, PANE_ROWS));
        list_draw(view->list, body, columns, add_row, view->app);
    }
}

static const Wire__Task *selected_task(const View *view)
{
    return model_task(view->model, view->list->selected);
}

static void change_state(View *view, Wire__TaskState state)
{
    g_autoptr(Arena) arena = arena_new();
    request_send_aside(view, action_handle_task(arena, view->list->selected, state), NULL);
    /* What is done sinks to the end of the list, and the selection must not go with it. */
    if (state != WIRE__TASK_STATE__DONE)
        list_select(view->list, view->list->selected);
    else
        list_move(view->list, PRESS_DOWN);
}

static const char *label_for_done(const View *view)
{
    return selected_task(view) && task_is_open(selected_task(view)) ? "Done" : NULL;
}

static void finish(View *view)
{
    if (label_for_done(view))
        change_state(view, WIRE__TASK_STATE__DONE);
    else
        app_tell(view->app, TONE_PLAIN, "There is nothing to do here.");
}

static const char *label_for_take(const View *view)
{
    const Wire__Task *task = selected_task(view);
    if (!task || task->state == WIRE__TASK_STATE__VOID)
        return NULL;
    return task->state == WIRE__TASK_STATE__WAITING ? "Take" : "Give back";
}

static void take_or_give_back(View *view)
{
    if (!label_for_take(view))
        app_tell(view->app, TONE_PLAIN, "There is nothing to take here.");
    else if (selected_task(view)->state == WIRE__TASK_STATE__WAITING)
        change_state(view, WIRE__TASK_STATE__TAKEN);
    else
        change_state(view, WIRE__TASK_STATE__WAITING);
}

static const char *label_for_print(const View *view)
{
    const Wire__Task *task = selected_task(view);
    return task && task->kind == WIRE__TASK_KIND__PRINTOUT ? "Print again" : NULL;
}

static void print_again(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    if (label_for_print(view))
        request_send_aside(view, action_print_again(arena, view->list->selected),
                           "It has gone to the printer again.");
    else
        app_tell(view->app, TONE_PLAIN, "Choose a printout first.");
}

void floor_report(App *app, const Wire__Update *update)
{
    for (size_t i = 0; i < update->n_tasks; i++) {
        const Wire__Task *task = update->tasks[i];
        bool concerns_me = task->kind == WIRE__TASK_KIND__HELP || !app_is_jury(app);
        if (concerns_me && task_is_open(task) && !model_task(app->model, task->id))
            app_alert(app, TONE_WAITING, "%s %s.", task->team_name,
                      task->kind == WIRE__TASK_KIND__HELP       ? "calls for help"
                      : task->kind == WIRE__TASK_KIND__PRINTOUT ? "has a printout"
                                                                : "gets a balloon");
    }
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_done, .help = "Mark it as done", .act = finish},
    {'t', .label_now = label_for_take, .act = take_or_give_back,
     .help = "Take it, so that nobody else goes; or give it back, even when it is done"},
    {'A', .label_now = label_for_print, .help = "Print it again", .act = print_again},
    {'/', "Filter", "Show only those with these words, such as a room or balloon",
     .act = view_edit_filter},
    {0},
};

const ViewKind floor_view = {.title = "Floor", .keys = keys, .fill = fill, .draw = draw};

const Suite volunteer_suite = {.tabs = {&floor_view}, .report = floor_report};
