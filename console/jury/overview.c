/* The first tab: what needs a person, and how the contest is going. */
#include "console/jury/jury.h"

#include "console/jury/attention.h"
#include "console/jury/label_index.h"
#include "console/jury/names.h"
#include "console/ui/frame/frame.h"
#include "console/ui/page.h"
#include "console/ui/panes/run_pane.h"
#include "shared/contest/clock.h"

/* ---- Runs and waiting time over the contest, each as one line of bars. */

#define CHART_COLUMNS 30 /* Ten minutes each, in a contest of five hours. */
#define CHART_WAIT_STEPS 3600

/* Zeroed memory, with the duration, is a chart with no runs. */
typedef struct {
    int64_t duration_ms;
    int64_t runs[CHART_COLUMNS];
    int64_t longest_wait_ms[CHART_COLUMNS];
    unsigned waits[CHART_WAIT_STEPS]; /* How many waited each number of seconds. */
    unsigned wait_count;
} Charts;

static int column_at(const Charts *charts, int64_t contest_ms)
{
    return (int)CLAMP(contest_ms * CHART_COLUMNS / MAX(charts->duration_ms, 1), 0,
                      CHART_COLUMNS - 1);
}

static void charts_add(Charts *charts, const Wire__Run *run)
{
    int column = column_at(charts, run->contest_ms);
    charts->runs[column]++;
    if (run->wait_ms <= 0)
        return;
    charts->longest_wait_ms[column] = MAX(charts->longest_wait_ms[column], run->wait_ms);
    charts->waits[MIN((run->wait_ms + MS_PER_S / 2) / MS_PER_S, CHART_WAIT_STEPS - 1)]++;
    charts->wait_count++;
}

static int64_t median_wait_ms(const Charts *charts)
{
    int64_t seconds = 0;
    for (unsigned seen = charts->waits[0]; 2 * seen < charts->wait_count;)
        seen += charts->waits[++seconds];
    return seconds * MS_PER_S;
}

/* Returns the highest value, which gets a full bar. */
static int64_t write_bars(Page *page, const int64_t *values, int last_column)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t most = 0;
    for (int i = 0; i < CHART_COLUMNS; i++)
        most = MAX(most, values[i]);
    for (int i = 0; i < CHART_COLUMNS; i++) {
        if (values[i] > 0)
            page_quote(page, STYLE_KEY, bars[1 + (values[i] * (G_N_ELEMENTS(bars) - 1) - 1) / most],
                       -1);
        else
            page_quote(page, STYLE_FAINT, i <= last_column ? bars[0] : " ", -1);
    }
    return most;
}

static void charts_write(Page *page, const Charts *charts, int64_t now_contest_ms,
                         int label_columns)
{
    int last_column = column_at(charts, now_contest_ms);
    page_label(page, STYLE_FAINT, "Runs", label_columns);
    int64_t most_runs = write_bars(page, charts->runs, last_column);
    if (most_runs > 0)
        page_write(page, STYLE_PLAIN, "  at most %d in %s", (int)most_runs,
                   format_age(charts->duration_ms / CHART_COLUMNS).text);
    page_label(page, STYLE_FAINT, "Wait", label_columns);
    int64_t longest_ms = write_bars(page, charts->longest_wait_ms, last_column);
    if (charts->wait_count > 0)
        page_write(page, STYLE_PLAIN, "  median %s, longest %s",
                   format_age(median_wait_ms(charts)).text,
                   format_age(longest_ms + MS_PER_S / 2).text);
}

/* ---- The overview. */

#define LABEL_COLUMNS 13
#define CLOCK_WORDS_COLUMNS 29 /* For "  2:40 of 5:00 · freeze 4:00". */
#define MAX_ALERT_ROWS 5
#define ALERT_MARGIN_COLUMNS 16 /* What the list may need for the sign and the ages. */
#define MIN_ATTENTION_ROWS 3

typedef struct {
    unsigned accepted;
    unsigned rejected;
    unsigned pending;
    const Wire__Run *first_solve; /* A loan until the next fill. */
} ProblemCounts;

typedef struct {
    ProblemCounts *problems;
    QueueCounts backlog;
    Charts charts;
} Overview;

static void tally_run(ProblemCounts *tally, const Wire__Run *run)
{
    if (verdict_is_pending(run->verdict))
        tally->pending++;
    else if (run->verdict != VERDICT_AC)
        tally->rejected++;
    else if (tally->accepted++ == 0 || run->contest_ms < tally->first_solve->contest_ms)
        tally->first_solve = run;
}

static void fill(View *view)
{
    Overview *overview = view->state;
    const Model *model = view->model;
    g_free(overview->problems);
    *overview = (Overview){.problems = g_new0(ProblemCounts, model->contest->n_problems),
                           .charts.duration_ms = model->contest->duration_ms};
    g_auto(LabelIndex) labels = label_index_of(model);
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        int problem = label_index_find(labels, run->problem);
        backlog_count(&overview->backlog, run);
        if (problem < 0 || run->counting != WIRE__COUNTING__COUNTED)
            continue;
        tally_run(&overview->problems[problem], run);
        charts_add(&overview->charts, run);
    }
    attention_fill(view);
}

static void write_clock(Page *page, const App *app)
{
    const Wire__Contest *contest = app->model->contest;
    int64_t elapsed_ms = CLAMP(app_contest_ms(app), 0, contest->duration_ms);
    page_label(page, STYLE_STRONG, contest->is_paused ? "Paused" : phase_words(contest->phase),
               LABEL_COLUMNS);
    if (contest->phase == PHASE_BEFORE) {
        g_autofree char *wait = frame_describe_wait(app);
        page_write(page, STYLE_PLAIN, "%s%sPress c to start it now.",
                   contest->has_start ? wait : "", contest->has_start ? " " : "");
        return;
    }
    page_bar(page, STYLE_KEY, page->width - LABEL_COLUMNS - CLOCK_WORDS_COLUMNS, elapsed_ms,
             contest->duration_ms);
    page_write(page, STYLE_PLAIN, "  %s of %s", format_clock_minutes(elapsed_ms).text,
               format_clock_minutes(contest->duration_ms).text);
    if (contest->has_freeze)
        page_write(page, STYLE_PLAIN, " · freeze %s",
                   format_clock_minutes(contest->freeze_contest_ms).text);
}

static void write_standby(Page *page, const Wire__Standby *standby)
{
    page_label(page, STYLE_FAINT, "Standby", LABEL_COLUMNS);
    if (!standby->is_online)
        page_write(page, STYLE_BAD, "! %s is silent, and cannot take over as it is",
                   standby->address);
    else if (standby->lag_ms >= MS_PER_S)
        page_write(page, STYLE_WAITING, "? %s is %s behind", standby->address,
                   format_age(standby->lag_ms).text);
    else
        page_write(page, STYLE_GOOD, "+ %s is up to date", standby->address);
}

static void write_contest(Page *page, const View *view)
{
    const Overview *overview = view->state;
    const Wire__Health *health = view->model->health;
    write_clock(page, view->app);
    if (health) {
        page_label(page, STYLE_FAINT, "Online", LABEL_COLUMNS);
        page_write(page, STYLE_PLAIN, "%u of %u team%s · %u of %zu tester%s", health->teams_online,
                   health->team_count, text_plural(health->team_count),
                   testers_count_online(view->model), health->n_testers,
                   text_plural((int64_t)health->n_testers));
    }
    page_label(page, STYLE_FAINT, "Queue", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%u being judged · %u waiting", overview->backlog.testing,
               overview->backlog.queued);
    for (size_t i = 0; health && i < health->n_standbys; i++)
        write_standby(page, health->standbys[i]);
    if (view->model->contest->phase != PHASE_BEFORE)
        charts_write(page, &overview->charts, app_contest_ms(view->app), LABEL_COLUMNS);
}

static void add_problem(Grid *grid, const Model *model, const char *label,
                        const ProblemCounts *tally)
{
    run_add_problem(grid, model, label);
    grid_add(grid, STYLE_PLAIN, "%u", tally->accepted + tally->rejected + tally->pending);
    grid_add(grid, tally->accepted ? STYLE_GOOD : STYLE_FAINT, "%u", tally->accepted);
    grid_add(grid, tally->rejected ? STYLE_BAD : STYLE_FAINT, "%u", tally->rejected);
    grid_add(grid, tally->pending ? STYLE_WAITING : STYLE_FAINT, "%u", tally->pending);
    if (tally->first_solve)
        grid_add(grid, STYLE_PLAIN, "%s %s",
                 format_clock_minutes(tally->first_solve->contest_ms).text,
                 tally->first_solve->team_name);
    else
        grid_skip(grid);
}

static void draw_problems(View *view, Area area)
{
    static const Column columns[] = {
        {"", 16, .most_width = 32},
        {"Runs", .alignment = ALIGN_RIGHT},
        {"Accepted", .alignment = ALIGN_RIGHT},
        {"Rejected", .alignment = ALIGN_RIGHT},
        {"Pending", .alignment = ALIGN_RIGHT},
        {"First solved", 16, .most_width = 36, .is_optional = true},
        {0},
    };
    const Wire__Contest *contest = view->model->contest;
    const ProblemCounts *tallies = ((const Overview *)view->state)->problems;
    area_rule(&area, STYLE_PLAIN, "Problems");
    area = area_inset(area, 2);
    g_autoptr(Grid) grid = grid_new(columns);
    for (size_t i = 0; i < contest->n_problems; i++)
        add_problem(grid, view->model, contest->problems[i]->label, &tallies[i]);
    grid_write(grid, pager_rewrite(&view->pager, area.width));
    if (pager_length(&view->pager) > area.height)
        view_note(view, "←→ scrolls the problems.");
    pager_draw(&view->pager, area);
}

/* A row of the list may have no room for the whole of an alert. */
static void draw_alert(const Wire__Alert *alert, Area *body)
{
    g_autoptr(Page) page = page_new(area_inset(*body, 2).width);
    page_write(page, STYLE_PLAIN, "%s", alert->text);
    if (page_height(page) == 1 && glyphs_width(alert->text) <= page->width - ALERT_MARGIN_COLUMNS)
        return;
    Area pane = area_take_bottom(body, 1 + MIN(page_height(page), MAX_ALERT_ROWS));
    area_rule(&pane, STYLE_WAITING, "Alert");
    page_draw(page, 0, area_inset(pane, 2));
}

static void draw(View *view, Area body)
{
    g_autoptr(Page) contest = page_new(area_inset(body, 2).width);
    write_contest(contest, view);
    int wanted_rows = 2 + page_height(contest) + 2 + (int)view->model->contest->n_problems;
    int attention_rows =
        CLAMP(list_length(view->list), 1, MAX(body.height - wanted_rows, MIN_ATTENTION_ROWS));
    int gap = body.height - wanted_rows - attention_rows >= 2;
    area_rule(&body, STYLE_PLAIN, "Needs attention");
    attention_draw(view, area_take_top(&body, attention_rows));
    area_take_top(&body, gap);
    if (attention_alert(view))
        draw_alert(attention_alert(view), &body);
    area_rule(&body, STYLE_PLAIN, "Contest");
    page_draw(contest, 0, area_inset(area_take_top(&body, page_height(contest) + gap), 2));
    draw_problems(view, body);
}

static void scroll_problems(View *view, Press press)
{
    pager_move(&view->pager, press == PRESS_LEFT ? PRESS_PAGE_UP : PRESS_PAGE_DOWN);
}

static const char *label_for_enter(const View *view)
{
    const Wire__Alert *alert = attention_alert(view);
    if (alert && alert->kind == WIRE__ALERT_KIND__ROOM_OUTAGE && alert->is_over)
        return "Give the time";
    return view->list->selected ? "Go to" : NULL;
}

static const char *label_for_dismiss(const View *view)
{
    return attention_alert(view) ? "Dismiss" : NULL;
}

static void close_overview(View *view)
{
    g_free(((Overview *)view->state)->problems);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter,
     .help = "Go to what needs attention; after an outage, offer the room as much extra time",
     .act = attention_go},
    {'x', .label_now = label_for_dismiss, .help = "Dismiss the alert", .act = attention_dismiss},
    {PRESS_LEFT, .help = "Scroll the problems, if they do not fit", .steer = scroll_problems},
    {0},
};

const ViewKind overview_view = {
    .title = "Overview",
    .short_title = "Home",
    .keys = keys,
    .state_bytes = sizeof(Overview),
    .close = close_overview,
    .fill = fill,
    .draw = draw,
};
