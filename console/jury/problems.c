/* The problems as the jury needs them: limits, holds, old verdicts, and the tests that runs fail.
 * An item is a problem's place, from 1. */
#include "console/jury/jury.h"

#include "console/contestant/contestant.h"
#include "console/jury/label_index.h"
#include "console/jury/poll.h"
#include "console/jury/rulings.h"

#define LABEL_COLUMNS 10
#define WORST_TESTS 5

typedef struct {
    unsigned waiting;
    unsigned judged;
    unsigned outdated;
} JudgingCounts;

typedef struct {
    Poll poll;
    JudgingCounts *tallies;
} Problems;

static const Wire__ProblemSummary *problem_in(const View *view)
{
    return model_problem_at(view->model,
                            (int)(view->kind->fill ? view->list->selected : view->item) - 1);
}

static const JudgingCounts *tally_of(const View *view, ItemId id)
{
    return &((const Problems *)view->state)->tallies[id - 1];
}

static void fill(View *view)
{
    Problems *problems = view->state;
    const Model *model = view->model;
    g_free(problems->tallies);
    problems->tallies = g_new0(JudgingCounts, model->contest->n_problems);
    g_auto(LabelIndex) labels = label_index_of(model);
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        int problem = label_index_find(labels, run->problem);
        if (problem < 0)
            continue;
        problems->tallies[problem].waiting += run->stage == WIRE__STAGE__QUEUED;
        problems->tallies[problem].judged += run->stage == WIRE__STAGE__JUDGED;
        problems->tallies[problem].outdated += run->is_outdated;
    }
    for (ItemId id = 1; id <= model->contest->n_problems; id++)
        list_add(view->list, id);
}

static void add_row(const void *context, ItemId id, Grid *grid)
{
    const View *view = context;
    const Wire__ProblemSummary *problem = model_problem_at(view->model, (int)id - 1);
    const JudgingCounts *tally = tally_of(view, id);
    grid_add(grid, STYLE_STRONG, "%s", problem->label);
    grid_add(grid, STYLE_PLAIN, "%s", problem->name);
    grid_add(grid, STYLE_PLAIN, "%s", format_limit(model_limits(problem).time_ms).text);
    grid_add(grid, STYLE_PLAIN, "%s", format_size(model_limits(problem).memory_kib * KIB).text);
    grid_add_phrase(grid, problem->is_held ? phrase_of(TONE_ODD, "Held, %u wait", tally->waiting)
                          : problem->is_withdrawn ? phrase_of(TONE_ODD, "Withdrawn")
                                                  : phrase_of(TONE_GOOD, "Judging"));
    grid_add(grid, STYLE_PLAIN, "%u", tally->judged);
    grid_add(grid, tally->outdated ? STYLE_WAITING : STYLE_FAINT, "%u", tally->outdated);
}

static const Wire__ProblemReport *follow_report(View *view, const Wire__ProblemSummary *problem)
{
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply = poll_follow(&((Problems *)view->state)->poll, view,
                                           action_get_problem_report(arena, problem->label),
                                           problem, WIRE__REPLY__BODY_PROBLEM_REPORT);
    return reply ? reply->problem_report : NULL;
}

static void write_version(Page *page, const Wire__ProblemSummary *problem,
                          const Wire__ProblemReport *report)
{
    const Wire__Limits *own = report->package_limits;
    page_label(page, STYLE_FAINT, "Version", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%.12s · %zu test%s", report->version, report->n_tests,
               text_plural((int64_t)report->n_tests));
    if (own && (own->time_ms != model_limits(problem).time_ms ||
                own->memory_kib != model_limits(problem).memory_kib))
        page_write(page, STYLE_WAITING, " · its own limits were %s and %s",
                   format_limit(own->time_ms).text, format_size(own->memory_kib * KIB).text);
    if (report->outdated_count) {
        page_label(page, STYLE_FAINT, "Outdated", LABEL_COLUMNS);
        page_write(page, STYLE_WAITING, "%u judged on another version. O lists them; r rejudges.",
                   report->outdated_count);
    }
}

static int compare_worst_first(const void *a, const void *b, void *report)
{
    Wire__TestTally **tests = ((const Wire__ProblemReport *)report)->tests;
    uint32_t x = tests[*(const guint *)a]->team_count;
    uint32_t y = tests[*(const guint *)b]->team_count;
    return (x < y) - (x > y);
}

static void write_worst_tests(Page *page, const Wire__ProblemReport *report)
{
    g_autoptr(GArray) failed = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < report->n_tests; i++)
        if (report->tests[i]->run_count)
            g_array_append_val(failed, i);
    g_array_sort_with_data(failed, compare_worst_first, (void *)report);
    page_label(page, STYLE_FAINT, "Failures", LABEL_COLUMNS);
    if (failed->len == 0)
        page_write(page, STYLE_PLAIN, "No run has failed a test of this version.");
    for (guint i = 0; i < MIN(failed->len, WORST_TESTS); i++) {
        guint index = g_array_index(failed, guint, i);
        const Wire__TestTally *test = report->tests[index];
        page_write_cut(page, STYLE_PLAIN, "%u team%s, %u run%s on test %u, %s", test->team_count,
                       text_plural(test->team_count), test->run_count, text_plural(test->run_count),
                       index + 1, test->name);
    }
}

static void write_all_tests(Page *page, const Wire__ProblemReport *report)
{
    static const Column columns[] = {{"Test", .alignment = ALIGN_RIGHT},
                                     {"Name", 8, .most_width = 36},
                                     {"Teams that failed it", .alignment = ALIGN_RIGHT},
                                     {"Runs", .alignment = ALIGN_RIGHT},
                                     {0}};
    g_autoptr(Grid) grid = grid_new(columns);
    for (size_t i = 0; i < report->n_tests; i++) {
        const Wire__TestTally *test = report->tests[i];
        grid_add(grid, STYLE_PLAIN, "%zu", i + 1);
        grid_add(grid, STYLE_PLAIN, "%s", test->name);
        grid_add(grid, test->run_count ? STYLE_BAD : STYLE_FAINT, "%u", test->team_count);
        grid_add(grid, test->run_count ? STYLE_BAD : STYLE_FAINT, "%u", test->run_count);
    }
    page_gap(page);
    page->indent = 0;
    grid_write(grid, page);
}

static void draw_report(View *view, Area area)
{
    const Wire__ProblemSummary *problem = problem_in(view);
    if (!problem) {
        view_draw_message(area, "The contest has no such problem.");
        return;
    }
    const Wire__ProblemReport *report = follow_report(view, problem);
    const Query *query = &((Problems *)view->state)->poll.query;
    area_rule(&area, STYLE_PLAIN, "%s  %s", problem->label, problem->name);
    area = area_inset(area, 2);
    Page *page = report ? pager_rewrite_if_stale(&view->pager, area.width, query->revision)
                        : pager_rewrite(&view->pager, area.width);
    if (!report) {
        page_write(page, STYLE_PLAIN, "%s", query_excuse(query, view->app));
    } else if (page) {
        write_version(page, problem, report);
        (view->kind->fill ? write_worst_tests : write_all_tests)(page, report);
    }
    pager_draw(&view->pager, area);
}

static void draw(View *view, Area body)
{
    static const Column columns[] = {
        {.title = ""},
        {"Problem", 10, .most_width = 36},
        {"Time", .alignment = ALIGN_RIGHT},
        {"Memory", .alignment = ALIGN_RIGHT},
        {"State", .width = 15},
        {"Judged", .alignment = ALIGN_RIGHT, .is_optional = true},
        {"Outdated", .alignment = ALIGN_RIGHT, .is_optional = true},
        {0},
    };
    area_plain_rule(&body);
    list_draw(view->list,
              area_take_top(&body, MIN(list_length(view->list) + 2, body.height * 2 / 3)), columns,
              add_row, view);
    draw_report(view, body);
}

static void close_problems(View *view)
{
    Problems *problems = view->state;
    query_clear(&problems->poll.query);
    g_free(problems->tallies);
}

static const char *label_in(const View *view)
{
    return problem_in(view) ? problem_in(view)->label : NULL;
}

static void read_statement(View *view)
{
    view_open_selected(view, &statement_view, "problem");
}

static void inspect(View *view)
{
    static const ViewKind report_view = {
        .title = "Tests",
        .state_bytes = sizeof(Problems),
        .close = close_problems,
        .draw = draw_report,
        .problem = label_in,
    };
    view_open_selected(view, &report_view, "problem");
}

static const char *label_for_hold(const View *view)
{
    return problem_in(view) && problem_in(view)->is_held ? "Resume" : "Hold";
}

static void toggle_hold(View *view)
{
    const Wire__ProblemSummary *problem = problem_in(view);
    if (problem)
        ruling_open(view->app, problem->is_held ? RULING_RESUME_JUDGING : RULING_HOLD_JUDGING,
                    (Subject){.problem = g_quark_from_string(problem->label)});
}

static void list_outdated(View *view)
{
    if (label_in(view))
        all_runs_visit(view->app, "problem", label_in(view), "version:old");
}

void jury_problems_rejudge(View *view)
{
    if (!label_in(view))
        return;
    const JudgingCounts *tally = tally_of(view, view->list->selected);
    g_autofree char *filter =
        all_runs_filter("problem", label_in(view), tally->outdated ? "version:old" : "");
    rejudge_open(view, filter, tally->outdated ? tally->outdated : tally->judged);
}

static const Binding keys[] = {
    {PRESS_ENTER, "Read", "Read the statement", .act = read_statement},
    {'h', .label_now = label_for_hold, .act = toggle_hold,
     .help = "Hold its judging, while runs are still taken; or resume it"},
    {'i', "Tests", "See how many teams and runs have failed each test", .act = inspect},
    {'O', .help = "List the runs that were judged on another version", .act = list_outdated},
    {0},
};

const ViewKind jury_problems_view = {
    .title = "Problems",
    .keys = keys,
    .state_bytes = sizeof(Problems),
    .close = close_problems,
    .fill = fill,
    .draw = draw,
    .problem = label_in,
};
