/* Every team's runs, the newest first, narrowed as a filter is typed. */
#include "console/jury/jury.h"

#include "console/jury/claims.h"
#include "console/ui/panes/run_detail.h"
#include "console/ui/panes/run_pane.h"

typedef struct {
    Query query;
    GHashTable *marks;
    Filter *filter;  /* The last that made sense, so that half a word does not empty the list. */
    GError *mistake; /* In the text as it stands. */
} Runs;

static bool is_marked(const Runs *runs, ItemId id)
{
    return g_hash_table_contains(runs->marks, GUINT_TO_POINTER(id));
}

static void fill(View *view)
{
    Runs *runs = view->state;
    g_clear_error(&runs->mistake);
    Filter *filter = filter_parse(field_text(view->filter), &runs->mistake);
    if (filter) {
        filter_free(runs->filter);
        runs->filter = filter;
    }
    for (guint i = view->model->runs->len; i-- > 0;) {
        const Wire__Run *run = view->model->runs->pdata[i];
        if (run_matches(run, runs->filter))
            list_add(view->list, run->id);
    }
}

static Phrase result_of(const View *view, const Wire__Run *run)
{
    if (run->stage != WIRE__STAGE__IN_REVIEW)
        return words_for_result(view->model, run);
    return phrase_of(TONE_WAITING, "%s advised%s%s", verdict_code(run->advice),
                     *run->claimed_by ? ", with " : "",
                     claim_holder_words(view->app, run->claimed_by));
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const View *view = context;
    const Wire__Run *run = model_run(view->model, id);
    grid_add(grid, STYLE_KEY | STYLE_STRONG, is_marked(view->state, id) ? "*" : " ");
    grid_add(grid, STYLE_PLAIN, "%u", run->id);
    grid_add(grid, STYLE_PLAIN, "%s", format_clock_minutes(run->contest_ms).text);
    grid_add(grid, run->counting == WIRE__COUNTING__COUNTED ? STYLE_PLAIN : STYLE_FAINT, "%s",
             run->team_name);
    grid_add(grid, STYLE_STRONG, "%s", run->problem);
    grid_add(grid, STYLE_PLAIN, "%s", run->language);
    grid_add_phrase(grid, result_of(view, run));
    run_add_time(grid, run);
}

static void write_note(View *view)
{
    const Runs *runs = view->state;
    guint marked = g_hash_table_size(runs->marks);
    if (view->is_editing_filter)
        view_note(view, "%d match. Try problem:A verdict:wa team:LOGIN lang:cpp after:1:45",
                  list_length(view->list));
    else if (marked > 0 || !field_is_blank(view->filter))
        view_note(view, "%d of %u runs match, %u marked.", list_length(view->list),
                  view->model->runs->len, marked);
}

static void draw_mistake(const View *view, Area *body)
{
    const Runs *runs = view->state;
    g_autoptr(Page) page = page_new(area_inset(*body, 2).width);
    page_write(page, view->is_editing_filter ? STYLE_FAINT : STYLE_BAD, "%s",
               runs->mistake ? runs->mistake->message : "");
    /* From the bottom, so that the rows stay where they are while it comes and goes. */
    page_draw(page, 0, area_inset(area_take_bottom(body, page_height(page)), 2));
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {.title = ""},
        {"Run", .alignment = ALIGN_RIGHT},
        {"At", .alignment = ALIGN_RIGHT},
        {"Team", 12, .most_width = 32},
        {.title = ""},
        {"Lang", 6, .is_optional = true},
        {.title = "Result", .width = 25},
        {"Time", 6, .alignment = ALIGN_RIGHT, .is_optional = true},
        {0},
    };
    area_plain_rule(&body);
    Area pane = list_length(view->list) > 0 ? view_take_pane(&body) : area_take_bottom(&body, 0);
    view_draw_filter(view, &body);
    draw_mistake(view, &body);
    if (view->model->runs->len == 0) {
        view_draw_message(body, "No runs yet. They will appear here as they arrive.");
    } else if (list_length(view->list) == 0) {
        view_draw_no_match(view, body, view->model->runs->len, "run");
    } else {
        run_pane_draw(view, &((Runs *)view->state)->query, pane);
        list_draw(view->list, body, columns, add_row, view);
    }
    write_note(view);
}

static void toggle_mark(View *view)
{
    Runs *runs = view->state;
    void *id = GUINT_TO_POINTER(view->list->selected);
    if (id && !g_hash_table_remove(runs->marks, id))
        g_hash_table_add(runs->marks, id);
    list_move(view->list, PRESS_DOWN);
}

static bool marks_are_the_list(const View *view)
{
    const Runs *runs = view->state;
    for (int i = 0; i < list_length(view->list); i++)
        if (!is_marked(runs, list_item(view->list, i)))
            return false;
    return (int)g_hash_table_size(runs->marks) == list_length(view->list);
}

void all_runs_unmark(View *view)
{
    if (view->kind == &all_runs_view)
        g_hash_table_remove_all(((Runs *)view->state)->marks);
}

static void toggle_all_marks(View *view)
{
    bool were_marked = marks_are_the_list(view);
    all_runs_unmark(view);
    for (int i = 0; !were_marked && i < list_length(view->list); i++)
        g_hash_table_add(((Runs *)view->state)->marks, GUINT_TO_POINTER(list_item(view->list, i)));
}

/* The typed filter where that says the same, since it reads better in the record. */
static char *filter_for_marks(const View *view)
{
    const Runs *runs = view->state;
    if (!runs->mistake && marks_are_the_list(view))
        return g_strdup(field_text(view->filter));
    GString *filter = g_string_new(NULL);
    for (guint i = 0; i < view->model->runs->len; i++) {
        const Wire__Run *run = view->model->runs->pdata[i];
        if (is_marked(runs, run->id))
            g_string_append_printf(filter, "%s%u", filter->len ? "," : "run:", run->id);
    }
    return g_string_free(filter, false);
}

const Wire__Run *jury_run_in(const View *view)
{
    if (view->kind == &all_runs_view)
        return model_run(view->model, view->list->selected);
    bool shows_run = view->kind == &run_detail_view || view->kind == &spread_view;
    return shows_run ? model_run(view->model, view->item) : NULL;
}

void all_runs_rejudge(View *view)
{
    guint marked =
        view->kind == &all_runs_view ? g_hash_table_size(((Runs *)view->state)->marks) : 0;
    const Wire__Run *run = jury_run_in(view);
    if (!marked && !run) {
        app_tell(view->app, TONE_PLAIN, "Choose runs or a problem to rejudge first.");
        return;
    }
    list_select(view->list, view->list->selected);
    g_autofree char *filter = marked ? filter_for_marks(view) : g_strdup_printf("run:%u", run->id);
    rejudge_open(view, filter, MAX(marked, 1));
}

void all_runs_open(App *app, uint32_t run)
{
    app_visit(app, &all_runs_view, run);
    app_open(app, &run_detail_view, run);
}

char *all_runs_filter(const char *key, const char *value, const char *more)
{
    g_autofree char *word = g_strconcat(key, ":", value, NULL);
    g_autofree char *quoted = filter_join((char *[]){word, NULL});
    return g_strconcat(quoted, *more ? " " : "", more, NULL);
}

void all_runs_visit(App *app, const char *key, const char *value, const char *more)
{
    g_autofree char *filter = all_runs_filter(key, value, more);
    View *view = app_visit(app, &all_runs_view, 0);
    field_set(view->filter, filter);
    view_expire_list(view);
}

static void open_run(View *view)
{
    view_open_selected(view, &run_detail_view, "run");
}

static void open_runs(View *view)
{
    *(Runs *)view->state =
        (Runs){.marks = g_hash_table_new(NULL, NULL), .filter = filter_parse("", NULL)};
}

static void close_runs(View *view)
{
    Runs *runs = view->state;
    query_clear(&runs->query);
    g_hash_table_unref(runs->marks);
    filter_free(runs->filter);
    g_clear_error(&runs->mistake);
}

static const Binding keys[] = {
    {PRESS_ENTER, "Open", "See the run's tests, output, source and history", .act = open_run},
    {'/', "Filter",
     "Filter by run:, team:, room:, problem:, lang:, verdict:, tester:, version:, after: and "
     "before:",
     .act = view_edit_filter},
    {' ', "Mark", "Mark or unmark the run", .act = toggle_mark},
    {'*', "All", "Mark all that are listed; again, none", .act = toggle_all_marks},
    {0},
};

const ViewKind all_runs_view = {
    .title = "Runs",
    .keys = keys,
    .state_bytes = sizeof(Runs),
    .open = open_runs,
    .close = close_runs,
    .fill = fill,
    .draw = draw,
    .problem = run_selected_problem,
};
