#include "console/ui/panes/run_detail.h"

#include "console/ui/panes/excerpt.h"
#include "console/ui/panes/run_pane.h"
#include "console/ui/panes/source_diff.h"
#include "shared/contest/clock.h"

#define MAX_SUMMARY_ROWS 5
#define TIME_COLUMNS 11
#define CONTEXT_ROWS 2 /* Above the first difference. */

typedef enum {
    PANE_SOURCE,
    PANE_COMPILER,
    PANE_TESTS,
    PANE_OUTPUT, /* From here on, for the jury, and for teams during the analysis. */
    PANE_INPUT,
    PANE_ERRORS,
    PANE_CHANGES, /* From here on, for the jury alone. */
    PANE_HISTORY,
    PANE_COUNT,
} Pane;

typedef struct {
    Query query;
    Pane pane;
    bool is_pane_chosen; /* Until it is, each run opens on what explains its verdict. */

    Query previous;      /* The team's run before this one. */
    ItemId failure_run;  /* Of this run, */
    size_t failure;      /* which of the failed tests is shown, from 0. */
    GArray *differences; /* int: lines of the Output pane. */
    guint difference;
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
        page_write(page, STYLE_PLAIN, _("There is no message from the compiler."));
}

void run_detail_write_tests(Page *page, const Wire__RunDetail *detail)
{
    static const Column columns[] = {
        {N_("Test"), .alignment = ALIGN_RIGHT},
        {.title = N_("Result")},
        {N_("CPU"), .alignment = ALIGN_RIGHT},
        {N_("Wall"), .alignment = ALIGN_RIGHT},
        {N_("Memory"), .alignment = ALIGN_RIGHT},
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
        page_write(page, STYLE_PLAIN, _("There is no test to show."));
}

static void write_judging(Page *page, const Wire__PastJudging *judging)
{
    Phrase result = words_for_outcome(judging->verdict, judging->failed_test);
    page_label(page, STYLE_FAINT, format_clock(judging->contest_ms).text, TIME_COLUMNS);
    page_write(page, (Style)result.tone, "%c %s", tone_sign(result.tone), result.text);
    page_write(page, STYLE_PLAIN, "%s%s%s", *judging->tester ? " · " : "", judging->tester,
               judging->is_current ? " · in force" : "");
    if (judging->rejudge)
        page_write(page, STYLE_PLAIN, "\nRejudge %u: %s", judging->rejudge, judging->reason);
}

static void write_action(Page *page, const Wire__LogEntry *entry)
{
    page_label(page, STYLE_FAINT, format_clock(entry->contest_ms).text, TIME_COLUMNS);
    page_write(page, STYLE_PLAIN, "%s%s%s%s%s", entry->author, *entry->author ? ": " : "",
               entry->action, *entry->reason ? "\nReason: " : "", entry->reason);
}

void run_detail_write_history(Page *page, const Wire__RunDetail *detail)
{
    for (size_t i = 0, j = 0; i < detail->n_history || j < detail->n_log;) {
        if (j == detail->n_log ||
            (i < detail->n_history && detail->history[i]->contest_ms <= detail->log[j]->contest_ms))
            write_judging(page, detail->history[i++]);
        else
            write_action(page, detail->log[j++]);
    }
    if (detail->n_history == 0 && detail->n_log == 0)
        page_write(page, STYLE_PLAIN, "It has not been judged yet.");
}

static const struct {
    const char *title;
    void (*write)(Page *page, const Wire__RunDetail *detail); /* If that is all it needs. */
} panes[PANE_COUNT] = {
    [PANE_SOURCE] = {N_("Source"), write_sources},
    [PANE_COMPILER] = {N_("Compiler"), write_compiler},
    [PANE_TESTS] = {N_("Tests"), run_detail_write_tests},
    [PANE_OUTPUT] = {N_("Output"), NULL},
    [PANE_INPUT] = {N_("Input"), NULL},
    [PANE_ERRORS] = {N_("Stderr"), NULL},
    [PANE_CHANGES] = {"Changes", NULL},
    [PANE_HISTORY] = {"History", run_detail_write_history},
};

static Pane pane_count(const View *view)
{
    if (app_is_jury(view->app))
        return PANE_COUNT;
    return view->model->contest->phase == PHASE_ANALYSIS ? PANE_CHANGES : PANE_OUTPUT;
}

static Pane telling_pane(const View *view, const Wire__Run *run)
{
    Verdict verdict = run->advice ? run->advice : run->verdict;
    if (verdict == VERDICT_CE)
        return PANE_COMPILER;
    if (!app_is_jury(view->app) || !run->failed_test)
        return PANE_SOURCE;
    if (verdict == VERDICT_WA || verdict == VERDICT_PE)
        return PANE_OUTPUT;
    return verdict == VERDICT_RTE ? PANE_ERRORS : PANE_TESTS;
}

static void draw_summary(const View *view, const Wire__Run *run, const Wire__RunDetail *detail,
                         Area *body)
{
    const Wire__ProblemSummary *problem = model_problem(view->model, run->problem);
    area_rule(body, STYLE_PLAIN, _("Run %u · %s · %s %s"), run->id, run->team_name, run->problem,
              problem ? problem->name : "");
    g_autoptr(Page) page = page_new(area_inset(*body, 2).width);
    Phrase result = words_for_result(view->model, run);
    page_write(page, (Style)result.tone | STYLE_STRONG, "%c %s", tone_sign(result.tone),
               result.text);
    page_write_cut(page, STYLE_PLAIN, _(" · sent %s · %s · %s%s%s"),
                   format_clock_minutes(run->contest_ms).text, run->file_name,
                   model_language_name(view->model, run->language), *run->tester ? " · " : "",
                   run->tester);
    if (run->advice)
        page_write(page, STYLE_WAITING, "The tester advises: %s. V confirms or changes that.\n",
                   words_for_outcome(run->advice, run->failed_test).text);
    if (run->is_outdated)
        page_write(page, STYLE_WAITING, "It was judged on another version of the problem.\n");
    run_write_subtasks(page, view->model, run);
    run_write_tests(page, run, detail);
    run_write_remarks(page, detail);
    int rows = MIN(page_height(page), MIN(MAX_SUMMARY_ROWS, body->height / 3));
    page_draw(page, 0, area_inset(area_take_top(body, rows), 2));
    area_take_top(body, 1);
}

static void draw_pane_names(const View *view, Area line)
{
    const Detail *state = view->state;
    area_take_left(&line, 1);
    for (Pane pane = 0; pane < pane_count(view); pane++)
        area_put(&line, pane == state->pane ? STYLE_SELECTED : STYLE_PLAIN,
                 pane == state->pane ? "[%s]" : " %s ", _(panes[pane].title));
}

/* Changes whenever the page must be written again. */
static uint64_t revision_of(const Detail *state)
{
    return (state->query.revision + state->previous.revision) * PANE_COUNT + state->pane;
}

/* The one of that number, from 0; or NULL. */
static const Wire__TestResult *failure_at(const Wire__RunDetail *detail, size_t number)
{
    for (size_t i = 0; i < detail->n_tests; i++)
        if (detail->tests[i]->verdict != VERDICT_AC && number-- == 0)
            return detail->tests[i];
    return NULL;
}

static void reveal_difference(View *view)
{
    const Detail *state = view->state;
    if (state->difference < state->differences->len)
        view->pager.top = g_array_index(state->differences, int, state->difference) - CONTEXT_ROWS;
}

static void draw_output(View *view, const Wire__TestResult *test, Area body)
{
    Detail *state = view->state;
    g_autoptr(Page) titles = page_new(body.width);
    g_autofree char *expected = g_strdup_printf(_("Expected on test %u"), test->test + 1);
    excerpt_write_titles(titles, expected, _("The team's output"));
    page_draw(titles, 0, area_take_top(&body, 1));
    bool is_new = !view->pager.page;
    Page *page = pager_rewrite_if_stale(&view->pager, body.width, revision_of(state));
    if (page)
        excerpt_write_difference(page, test->answer, test->output,
                                 g_array_set_size(state->differences, 0));
    if (is_new) {
        state->difference = 0;
        reveal_difference(view);
    }
    pager_draw(&view->pager, body);
    if (app_is_jury(view->app) && state->differences->len > 0)
        view_note(view, "Difference %u of %u, marked with !. n goes to the next.",
                  state->difference + 1, state->differences->len);
    else
        view_note(view, _("! marks the lines whose words differ."));
}

static void write_diff(Page *page, const char *diff)
{
    g_auto(GStrv) lines = g_strsplit(diff, "\n", -1);
    for (char **line = lines; *line; line++) {
        page_quote(page,
                   **line == '+'   ? STYLE_GOOD
                   : **line == '-' ? STYLE_BAD
                   : **line == '@' ? STYLE_FAINT
                                   : STYLE_PLAIN,
                   *line, -1);
        page_break(page);
    }
}

static void write_changes(Page *page, View *view, const Wire__RunDetail *detail)
{
    Detail *state = view->state;
    const Wire__Run *previous =
        source_diff_previous(view->model, model_run(view->model, view->item));
    const Wire__RunDetail *before = previous ? run_follow(&state->previous, view, previous) : NULL;
    g_autofree char *diff = before ? source_diff(before, detail) : NULL;
    if (!diff) {
        page_write(page, STYLE_PLAIN, "%s",
                   previous ? query_excuse(&state->previous, view->app)
                            : "This is the team's first run on the problem.");
        return;
    }
    page_write(page, STYLE_STRONG, "%s run %u of %s: %s\n", *diff ? "Since" : "The same as",
               previous->id, format_clock_minutes(previous->contest_ms).text,
               words_for_result(view->model, previous).text);
    write_diff(page, diff);
}

static void write_pane(Page *page, View *view, const Wire__RunDetail *detail,
                       const Wire__TestResult *failed)
{
    Pane pane = ((const Detail *)view->state)->pane;
    if (panes[pane].write)
        panes[pane].write(page, detail);
    else if (pane == PANE_CHANGES)
        write_changes(page, view, detail);
    else if (failed)
        excerpt_write(page, pane == PANE_INPUT ? failed->input : failed->errors);
    else
        page_write(page, STYLE_PLAIN,
                   _("This is kept for a failed test only, and none has failed."));
}

static void draw_pane(View *view, const Wire__RunDetail *detail, Area body)
{
    Detail *state = view->state;
    if (state->failure_run != view->item || !failure_at(detail, state->failure))
        state->failure = 0;
    state->failure_run = view->item;
    const Wire__TestResult *failed = failure_at(detail, state->failure);
    if (state->pane == PANE_OUTPUT && failed) {
        draw_output(view, failed, body);
        return;
    }
    if (failed && state->failure > 0 && (state->pane == PANE_INPUT || state->pane == PANE_ERRORS))
        area_rule(&body, STYLE_PLAIN, "Test %u", failed->test + 1);
    else
        area_plain_rule(&body);
    body = area_inset(body, 1);
    /* What it waits for may be another run's by now, which brings no new revision. */
    if (state->pane == PANE_CHANGES && !state->previous.reply)
        pager_clear(&view->pager);
    Page *page = pager_rewrite_if_stale(&view->pager, body.width, revision_of(state));
    if (page)
        write_pane(page, view, detail, failed);
    pager_draw(&view->pager, body);
}

void run_detail_next_difference(View *view)
{
    Detail *state = view->state;
    if (view->kind != &run_detail_view) {
        app_tell(view->app, TONE_PLAIN, "Open a run first.");
    } else if (state->pane == PANE_OUTPUT && state->difference + 1 < state->differences->len) {
        state->difference++;
        reveal_difference(view);
    } else {
        state->failure += state->pane == PANE_OUTPUT;
        state->pane = PANE_OUTPUT;
        state->is_pane_chosen = true;
        pager_clear(&view->pager);
    }
}

static void draw(View *view, Area body)
{
    Detail *state = view->state;
    const Wire__Run *run = model_run(view->model, view->item);
    if (!run) {
        view_draw_message(body, _("Run %u is no longer in the contest."), view->item);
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
        view_draw_message(body, "%s", query_excuse(&state->query, view->app));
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

static void open_detail(View *view)
{
    ((Detail *)view->state)->differences = g_array_new(false, false, sizeof(int));
}

static void close_detail(View *view)
{
    Detail *state = view->state;
    query_clear(&state->query);
    query_clear(&state->previous);
    g_array_unref(state->differences);
}

static const Binding keys[] = {
    {PRESS_TAB, N_("Next pane"), N_("Show the next pane, or the one before"), .steer = turn_pane},
    {PRESS_LEFT, N_("Run"), N_("Show the run above or below in the list"), .steer = view_step},
    {0},
};

const ViewKind run_detail_view = {
    .title = N_("Run"),
    .keys = keys,
    .state_bytes = sizeof(Detail),
    .open = open_detail,
    .close = close_detail,
    .draw = draw,
    .problem = problem_of_run,
};
