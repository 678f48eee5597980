/* Who did what, when and why; the latest first. An item is a place in the log, from 1. */
#include "console/jury/jury.h"

#include "console/jury/rulings.h"

#define LABEL_COLUMNS 9
#define PANE_ROWS 6

static const Wire__LogEntry *entry_at(const Model *model, ItemId id)
{
    return id >= 1 && id <= model->log->len ? model->log->pdata[id - 1] : NULL;
}

static const char *author_of(const Wire__LogEntry *entry)
{
    return *entry->author ? entry->author : "(broker)";
}

static void fill(View *view)
{
    for (ItemId id = view->model->log->len; id > 0; id--) {
        const Wire__LogEntry *entry = entry_at(view->model, id);
        const char *const texts[] = {author_of(entry), entry->action, entry->reason};
        if (view_filter_finds(view, texts, G_N_ELEMENTS(texts)))
            list_add(view->list, id);
    }
}

static void add_row(const void *model, ItemId id, Grid *grid)
{
    const Wire__LogEntry *entry = entry_at(model, id);
    grid_add(grid, STYLE_PLAIN, "%s", format_clock(MAX(entry->contest_ms, 0)).text);
    grid_add(grid, STYLE_PLAIN, "%s", author_of(entry));
    grid_add(grid, STYLE_PLAIN, "%s", entry->action);
    grid_add(grid, STYLE_FAINT, "%s", entry->reason);
}

void log_draw_action(Area area, const char *what, const char *why)
{
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    page_label(page, STYLE_FAINT, "What", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%s", what);
    page_label(page, STYLE_FAINT, "Why", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%s", *why ? why : "no reason was given");
    page_draw_start(page, area, "`agon jury log` prints the rest.");
}

static void draw_pane(const Wire__LogEntry *entry, Area area)
{
    area_rule(&area, STYLE_PLAIN, "%s · %s", author_of(entry),
              format_local_time(entry->unix_ms).text);
    log_draw_action(area, entry->action, entry->reason);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {"At", .alignment = ALIGN_RIGHT},
        {"Who", 6, .most_width = 10},
        {"What", 28, .most_width = 80},
        {"Why", 6, .most_width = 60, .is_optional = true},
        {0},
    };
    area_plain_rule(&body);
    view_draw_filter(view, &body);
    if (view->model->log->len == 0) {
        view_draw_message(body, "Nothing yet. All that the jury does is noted here.");
    } else if (list_length(view->list) == 0) {
        view_draw_no_match(view, body, view->model->log->len, "line");
    } else {
        draw_pane(entry_at(view->model, view->list->selected), area_take_bottom(&body, PANE_ROWS));
        list_draw(view->list, body, columns, add_row, view->model);
    }
}

static const char *label_for_enter(const View *view)
{
    const Wire__LogEntry *entry = entry_at(view->model, view->list->selected);
    return entry && (entry->ruling || entry->rejudge || entry->run) ? "Go to" : NULL;
}

static void open_record(App *app, const ViewKind *kind, ItemId item)
{
    View *record = app_open(app, kind, 0);
    view_refresh_list(record);
    list_select(record->list, item);
}

static void go_to_subject(View *view)
{
    const Wire__LogEntry *entry = entry_at(view->model, view->list->selected);
    if (!label_for_enter(view))
        app_tell(view->app, TONE_PLAIN, "There is no more to this.");
    else if (entry->ruling)
        open_record(view->app, &rulings_view, entry->ruling);
    else if (entry->rejudge)
        open_record(view->app, &rejudges_view, entry->rejudge);
    else
        all_runs_open(view->app, entry->run);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter, .help = "Go to its ruling, rejudge or run",
     .act = go_to_subject},
    {'/', "Filter", "Show only those with these words", .act = view_edit_filter},
    {0},
};

const ViewKind log_view = {.title = "Log", .keys = keys, .fill = fill, .draw = draw};
