#include "console/ui/panes/run_detail.h"

#include "console/ui/panes/excerpt.h"
#include "console/ui/panes/run_pane.h"
#include "shared/contest/clock.h"

#define MOST_SUMMARY_ROWS 5
#define CONTEXT_ROWS 2 /* Above the first difference. */

typedef enum {
    PANE_SOURCE,
    PANE_COMPILER,
    PANE_TESTS,
    PANE_OUTPUT, /* From here on, for the jury, and for teams during the analysis. */
    PANE_INPUT,
    PANE_ERRORS,
    PANE_HISTORY, /* For the jury alone. */
    PANE_COUNT,
} Pane;

typedef struct {
    Query query;
    Pane pane;
    bool is_pane_chosen; /* Until it is, each run opens on what explains its verdict. */
} Detail;

static void write_sources(Page *page, const Wire__RunDetail *detail)
{
    for (size_t i = 0; i < detail->n_sources; i++) {
        if (i > 0)
            page_rule(page, detail->sources[i]->name);
        excerpt_write_source(page, detail->sources[i]);
    }
}

static void write_compiler(Page *page, const Wire__RunDetail *detail)
{
    if (*detail->compiler_output)
        page_quote(page, STYLE_PLAIN, detail->compiler_output, -1);
    else
        page_write(page, STYLE_PLAIN, "There is no message from the compiler.");
}

static void write_tests(Page *page, const Wire__RunDetail *detail)
{
    static const Column columns[] = {
        {"Test", .alignment = ALIGN_RIGHT},
        {.title = "Result"},
        {"CPU", .alignment = ALIGN_RIGHT},
        {"Wall", .alignment = ALIGN_RIGHT},
        {"Memory", .alignment = ALIGN_RIGHT},
        {"", 4, .most_width = 40, .is_optional = true},
        {0},
    };
    /* A team is told no figures for single tests, and a test that ran has used some memory. */
    bool has_figures = false;
    for (size_t i = 0; i < detail->n_tests; i++)
        has_figures |= detail->tests[i]->memory_kib > 0 || detail->tests[i]->wall_ms > 0;
    const Column bare_columns[] = {columns[0], columns[1], {0}};
    g_autoptr(Grid) grid = grid_new(has_figures ? columns : bare_columns);
    for (size_t i = 0; i < detail->n_tests; i++) {
        const Wire__TestResult *test = detail->tests[i];
        grid_add(grid, STYLE_PLAIN, "%u", test->test + 1);
        grid_add_phrase(grid, words_for_verdict(test->verdict));
        if (!has_figures)
            continue;
        grid_add(grid, STYLE_PLAIN, "%s", format_seconds(test->cpu_ms).text);
        grid_add(grid, STYLE_PLAIN, "%s", format_seconds(test->wall_ms).text);
        grid_add(grid, STYLE_PLAIN, "%s", format_size(test->memory_kib * KIB).text);
        grid_add(grid, STYLE_FAINT, "%s", test->name);
    }
    if (detail->n_tests > 0)
        grid_write(grid, page);
    else
        page_write(page, STYLE_PLAIN, "There is no test to show.");
}

static void write_history(Page *page, const Wire__RunDetail *detail)
{
    for (size_t i = 0; i < detail->n_history; i++) {
        const Wire__PastJudging *judging = detail->history[i];
        Phrase result = words_for_outcome(judging->verdict, judging->failed_test);
        page_label(page, STYLE_FAINT, format_clock(judging->contest_ms).text, 11);
        page_write(page, (Style)result.tone, "%c %s", tone_sign(result.tone), result.text);
        page_write(page, STYLE_PLAIN, "%s%s%s", *judging->tester ? " · " : "", judging->tester,
                   judging->is_current ? " · in force" : "");
        if (judging->rejudge)
            page_write(page, STYLE_PLAIN, "\nRejudge %u: %s", judging->rejudge, judging->reason);
    }
    if (detail->n_history == 0)
        page_write(page, STYLE_PLAIN, "It has not been judged yet.");
}

static void write_input(Page *page, const Wire__RunDetail *detail)
{
    excerpt_write(page, run_failed_test(detail)->input);
}

static void write_errors(Page *page, const Wire__RunDetail *detail)
{
    excerpt_write(page, run_failed_test(detail)->errors);
}

static const struct {
    const char *title;
    void (*write)(Page *page, const Wire__RunDetail *detail);
    bool needs_failed_test;
} panes[PANE_COUNT] = {
    [PANE_SOURCE] = {"Source", write_sources, false},
    [PANE_COMPILER] = {"Compiler", write_compiler, false},
    [PANE_TESTS] = {"Tests", write_tests, false},
    [PANE_OUTPUT] = {"Output", NULL, true},
    [PANE_INPUT] = {"Input", write_input, true},
    [PANE_ERRORS] = {"Stderr", write_errors, true},
    [PANE_HISTORY] = {"History", write_history, false},
};

static Pane pane_count(const View *view)
{
    if (desk_is_jury(view->desk))
        return PANE_COUNT;
    return view->model->contest->phase == PHASE_ANALYSIS ? PANE_HISTORY : PANE_OUTPUT;
}

static Pane telling_pane(const View *view, const Wire__Run *run)
{
    if (run->verdict == VERDICT_CE)
        return PANE_COMPILER;
    if (!desk_is_jury(view->desk) || !run->failed_test)
        return PANE_SOURCE;
    if (run->verdict == VERDICT_WA || run->verdict == VERDICT_PE)
        return PANE_OUTPUT;
    return run->verdict == VERDICT_RTE ? PANE_ERRORS : PANE_TESTS;
}

static void draw_summary(const View *view, const Wire__Run *run, const Wire__RunDetail *detail,
                         Area *body)
{
    const Wire__ProblemSummary *problem = model_problem(view->model, run->problem);
    area_rule(body, STYLE_PLAIN, "Run %u · %s · %s %s", run->id, run->team_name, run->problem,
              problem ? problem->name : "");
    g_autoptr(Page) page = page_new(area_inset(*body, 2).width);
    Phrase result = words_for_result(view->model, run);
    page_write(page, (Style)result.tone | STYLE_STRONG, "%c %s", tone_sign(result.tone),
               result.text);
    page_write_cut(page, STYLE_PLAIN, " · sent %s · %s · %s%s%s",
                   format_clock_minutes(run->contest_ms).text, run->file_name,
                   model_language_name(view->model, run->language), *run->tester ? " · " : "",
                   run->tester);
    run_write_subtasks(page, view->model, run);
    run_write_tests(page, run, detail);
    run_write_remarks(page, detail);
    int rows = MIN(page_height(page), MIN(MOST_SUMMARY_ROWS, body->height / 3));
    page_draw(page, 0, area_inset(area_take_top(body, rows), 2));
    area_take_top(body, 1);
}

static void draw_pane_names(const View *view, Area line)
{
    const Detail *state = view->state;
    area_take_left(&line, 1);
    for (Pane pane = 0; pane < pane_count(view); pane++)
        area_put(&line, pane == state->pane ? STYLE_SELECTED : STYLE_PLAIN,
                 pane == state->pane ? "[%s]" : " %s ", panes[pane].title);
}

/* Changes whenever the page must be written again. */
static uint64_t edition_of(const Detail *state)
{
    return state->query.edition * PANE_COUNT + state->pane;
}

static void draw_output(View *view, const Wire__TestResult *test, Area body)
{
    g_autoptr(Page) titles = page_new(body.width);
    g_autofree char *expected = g_strdup_printf("Expected on test %u", test->test + 1);
    excerpt_write_titles(titles, expected, "The team's output");
    page_draw(titles, 0, area_take_top(&body, 1));
    bool is_new = !view->pager.page;
    Page *page = pager_rewrite_if_stale(&view->pager, body.width, edition_of(view->state));
    int difference = page ? excerpt_write_difference(page, test->answer, test->output) : -1;
    if (is_new)
        view->pager.top = difference - CONTEXT_ROWS;
    pager_draw(&view->pager, body);
    view_note(view, "! marks the lines whose words differ.");
}

static void draw_pane(View *view, const Wire__RunDetail *detail, Area body)
{
    const Detail *state = view->state;
    const Wire__TestResult *failed = run_failed_test(detail);
    if (state->pane == PANE_OUTPUT && failed) {
        draw_output(view, failed, body);
        return;
    }
    area_plain_rule(&body);
    body = area_inset(body, 1);
    Page *page = pager_rewrite_if_stale(&view->pager, body.width, edition_of(state));
    if (page && panes[state->pane].needs_failed_test && !failed)
        page_write(page, STYLE_PLAIN, "This is kept for a failed test only, and none has failed.");
    else if (page)
        panes[state->pane].write(page, detail);
    pager_draw(&view->pager, body);
}

static void draw(View *view, Area body)
{
    Detail *state = view->state;
    const Wire__Run *run = model_run(view->model, view->item);
    if (!run) {
        view_draw_message(body, "Run %u is no longer in the contest.", view->item);
        return;
    }
    const Wire__RunDetail *detail = run_follow(&state->query, view, run);
    if (!state->is_pane_chosen && !view->pager.page)
        state->pane = telling_pane(view, run);
    draw_summary(view, run, detail, &body);
    draw_pane_names(view, area_take_top(&body, 1));
    if (detail) {
        draw_pane(view, detail, body);
    } else {
        area_plain_rule(&body);
        view_draw_message(body, "%s", query_excuse(&state->query, view->desk));
    }
}

static void turn_pane(View *view, Press press)
{
    Detail *state = view->state;
    state->pane = (state->pane + pane_count(view) + press_direction(press)) % pane_count(view);
    state->is_pane_chosen = true;
    pager_clear(&view->pager);
}

static const char *problem_of_run(const View *view)
{
    const Wire__Run *run = model_run(view->model, view->item);
    return run ? run->problem : NULL;
}

static void close_detail(View *view)
{
    query_clear(&((Detail *)view->state)->query);
}

static const Binding keys[] = {
    {PRESS_TAB, "Next pane", "Show the next pane, or the one before", .steer = turn_pane},
    {PRESS_LEFT, "Run", "Show the run above or below in the list", .steer = view_step},
    {0},
};

const ViewKind run_detail_view = {
    .title = "Run",
    .keys = keys,
    .state_bytes = sizeof(Detail),
    .close = close_detail,
    .draw = draw,
    .problem = problem_of_run,
};
