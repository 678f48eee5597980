/* The first tab: what needs a person, and how the contest is going. */
#include "console/jury/jury.h"

#include "console/jury/attention.h"
#include "console/ui/frame/frame.h"
#include "console/ui/panes/run_pane.h"
#include "shared/contest/clock.h"

#define LABEL_COLUMNS 13
#define CLOCK_WORDS_COLUMNS 29 /* For "  2:40 of 5:00 · freeze 4:00". */
#define CONTEST_ROWS 4
#define LEAST_ATTENTION_ROWS 3

typedef struct {
    unsigned accepted;
    unsigned rejected;
    unsigned pending;
    const Wire__Run *first_solve; /* A loan until the next fill. */
} Tally;

typedef struct {
    Tally *problems;
    unsigned queued;
    unsigned testing;
} Overview;

static void tally_run(Tally *tally, const Wire__Run *run)
{
    if (verdict_is_pending(run->verdict))
        tally->pending++;
    else if (run->verdict != VERDICT_AC)
        tally->rejected++;
    else if (tally->accepted++ == 0)
        tally->first_solve = run;
}

static void fill(View *view)
{
    Overview *overview = view->state;
    const Model *model = view->model;
    g_free(overview->problems);
    *overview = (Overview){.problems = g_new0(Tally, model->contest->n_problems)};
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        int problem = model_problem_index(model, run->problem);
        overview->queued += run->stage == WIRE__STAGE__QUEUED;
        overview->testing += run->stage != WIRE__STAGE__QUEUED && run->stage != WIRE__STAGE__JUDGED;
        if (problem >= 0 && run->counting == WIRE__COUNTING__COUNTED)
            tally_run(&overview->problems[problem], run);
    }
    attention_fill(view);
}

static void write_clock(Page *page, const Desk *desk)
{
    const Wire__Contest *contest = desk->model->contest;
    int64_t elapsed_ms = CLAMP(desk_contest_ms(desk), 0, contest->duration_ms);
    page_label(page, STYLE_STRONG, contest->is_paused ? "Paused" : phase_words(contest->phase),
               LABEL_COLUMNS);
    if (contest->phase == PHASE_BEFORE) {
        g_autofree char *wait = frame_describe_wait(desk);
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

static void draw_contest(const View *view, Area area)
{
    const Overview *overview = view->state;
    const Wire__Health *health = view->model->health;
    area_rule(&area, STYLE_PLAIN, "Contest");
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    write_clock(page, view->desk);
    if (health) {
        page_label(page, STYLE_FAINT, "Online", LABEL_COLUMNS);
        page_write(page, STYLE_PLAIN, "%u of %u team%s · %u of %zu tester%s", health->teams_online,
                   health->team_count, text_plural(health->team_count),
                   testers_count_online(view->model), health->n_testers,
                   text_plural((int64_t)health->n_testers));
    }
    page_label(page, STYLE_FAINT, "Queue", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%u being judged · %u waiting", overview->testing,
               overview->queued);
    page_draw(page, 0, area);
}

static void add_problem(Grid *grid, const Model *model, const char *label, const Tally *tally)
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
    const Tally *tallies = ((const Overview *)view->state)->problems;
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

static void draw(View *view, Area body)
{
    int wanted_rows = 1 + CONTEST_ROWS + 2 + (int)view->model->contest->n_problems;
    int attention_rows =
        CLAMP(list_length(view->list), 1, MAX(body.height - wanted_rows, LEAST_ATTENTION_ROWS));
    int gap = body.height - wanted_rows - attention_rows >= 2;
    area_rule(&body, STYLE_PLAIN, "Needs attention");
    attention_draw(view, area_take_top(&body, attention_rows));
    area_take_top(&body, gap);
    draw_contest(view, area_take_top(&body, CONTEST_ROWS + gap));
    draw_problems(view, body);
}

static void scroll_problems(View *view, Press press)
{
    pager_move(&view->pager, press == PRESS_LEFT ? PRESS_PAGE_UP : PRESS_PAGE_DOWN);
}

static const char *label_for_enter(const View *view)
{
    return view->list->selected ? "Go to" : NULL;
}

static void close_overview(View *view)
{
    g_free(((Overview *)view->state)->problems);
}

static const Binding keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter, .help = "Go to what needs attention",
     .act = attention_go},
    {PRESS_LEFT, .help = "Scroll the problems, if they do not fit", .steer = scroll_problems},
    {0},
};

const ViewKind overview_view = {
    .title = "Overview",
    .keys = keys,
    .state_bytes = sizeof(Overview),
    .close = close_overview,
    .fill = fill,
    .draw = draw,
};
