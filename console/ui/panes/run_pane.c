#include "console/ui/panes/run_pane.h"

#include "console/client/actions.h"
#include "shared/contest/settings.h"

#define LABEL_COLUMNS 9
#define COUNT_COLUMNS 20 /* For "  120 of 300 passed". */

const Wire__RunDetail *run_follow(Query *query, View *view, const Wire__Run *run)
{
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply =
        query_follow(query, view, action_get_run(arena, run->id, ANSWER_AT_ONCE), run);
    return reply && reply->body_case == WIRE__REPLY__BODY_RUN ? reply->run : NULL;
}

const Wire__TestResult *run_failed_test(const Wire__RunDetail *detail)
{
    for (size_t i = 0; i < detail->n_tests; i++)
        if (detail->tests[i]->verdict != VERDICT_AC)
            return detail->tests[i];
    return NULL;
}

void run_add_problem(Grid *grid, const Model *model, const char *label)
{
    const Wire__ProblemSummary *problem = model_problem(model, label);
    grid_add(grid, STYLE_PLAIN, "%s %s", label, problem ? problem->name : "");
}

/* The contest's level of feedback may withhold them. */
static bool has_measurements(const Wire__Run *run)
{
    return run->test_count > 0 && (run->tests_passed > 0 || run->failed_test > 0);
}

void run_add_time(Grid *grid, const Wire__Run *run)
{
    if (run->stage == WIRE__STAGE__JUDGED && has_measurements(run))
        grid_add(grid, STYLE_PLAIN, "%s", format_seconds(run->cpu_ms).text);
    else
        grid_skip(grid);
}

const char *run_selected_problem(const View *view)
{
    const Wire__Run *run = model_run(view->model, view->list->selected);
    return run ? run->problem : NULL;
}

/* Of the tests from `first` to `last`, counted from 1. */
static Tone tone_of_tests(const Wire__Run *run, const Wire__RunDetail *detail, uint64_t first,
                          uint64_t last)
{
    /* Judging that goes on after a failure leaves gaps, which only the results show. */
    bool has_results = detail && detail->n_tests > 0 && run->stage == WIRE__STAGE__JUDGED;
    Tone tone = TONE_PLAIN;
    for (size_t i = 0; has_results && tone != TONE_BAD && i < detail->n_tests; i++)
        if (detail->tests[i]->test + 1 >= first && detail->tests[i]->test < last)
            tone = detail->tests[i]->verdict == VERDICT_AC ? TONE_GOOD : TONE_BAD;
    if (has_results)
        return tone;
    if (run->failed_test >= first && run->failed_test <= last)
        return TONE_BAD;
    if (last <= run->tests_passed && !(run->failed_test && last > run->failed_test))
        return TONE_GOOD;
    bool is_running = run->stage == WIRE__STAGE__TESTING && first <= run->tests_passed + 1;
    return is_running ? TONE_WAITING : TONE_PLAIN;
}

static void write_scores(Page *page, const char *label, const Wire__ProblemSummary *problem,
                         const Score *scores)
{
    page_label(page, STYLE_FAINT, label, LABEL_COLUMNS);
    for (size_t i = 0; i < problem->n_subtasks; i++) {
        Score full = problem->subtasks[i]->full_score;
        Tone tone = scores[i] >= full ? TONE_GOOD : scores[i] > 0 ? TONE_PARTLY : TONE_BAD;
        page_write(page, STYLE_FAINT, "%s%zu:", i ? "  " : "", i + 1);
        page_write(page, (Style)tone, " %s/%s", format_score(scores[i]).text,
                   format_score(full).text);
    }
}

void run_write_subtasks(Page *page, const Model *model, const Wire__Run *run)
{
    if (model_count_subtasks(model, run) > 0)
        write_scores(page, _("Subtasks"), model_problem(model, run->problem), run->subtask_scores);
}

/* For a team, whose model holds its own runs alone, where the best on each subtask counts. */
static void write_best_so_far(Page *page, const Model *model, const Wire__Run *run)
{
    size_t count = model_count_subtasks(model, run);
    if (count == 0 || model->contest->scoring != SCORING_IOI ||
        model->contest->score_mode != SCORE_MODE_BEST_SUBTASKS)
        return;
    g_autofree Score *best = g_new0(Score, count);
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *other = model->runs->pdata[i];
        if (other->counting != WIRE__COUNTING__COUNTED ||
            !g_str_equal(other->problem, run->problem))
            continue;
        for (size_t j = 0; j < model_count_subtasks(model, other); j++)
            best[j] = MAX(best[j], other->subtask_scores[j]);
    }
    write_scores(page, _("Best"), model_problem(model, run->problem), best);
}

/* All that a team gets where the contest tells only each subtask's first failure. */
static void write_failures(Page *page, const Wire__RunDetail *detail)
{
    for (size_t i = 0; i < detail->n_tests; i++) {
        page_label(page, STYLE_FAINT, i ? "" : _("Failed"), LABEL_COLUMNS);
        page_write(page, STYLE_BAD, "%s",
                   words_for_outcome(detail->tests[i]->verdict, detail->tests[i]->test + 1).text);
    }
}

void run_write_tests(Page *page, const Wire__Run *run, const Wire__RunDetail *detail)
{
    if (run->test_count == 0 && run->has_score && detail)
        write_failures(page, detail);
    if (run->test_count == 0 || run->verdict == VERDICT_CE)
        return;
    page_label(page, STYLE_FAINT, _("Tests"), LABEL_COLUMNS);
    /* When there are many tests the signs close up, and then each stands for several. */
    uint64_t room = MAX(page->width - LABEL_COLUMNS - COUNT_COLUMNS, 1);
    uint64_t signs = MIN(run->test_count, room);
    for (uint64_t i = 0; i < signs; i++) {
        Tone tone = tone_of_tests(run, detail, i * run->test_count / signs + 1,
                                  (i + 1) * run->test_count / signs);
        page_write(page, tone == TONE_PLAIN ? STYLE_FAINT : (Style)tone, "%c%s",
                   tone == TONE_PLAIN ? '.' : tone_sign(tone), 2 * signs <= room ? " " : "");
    }
    page_write(page, STYLE_PLAIN, _("  %u of %u passed"), run->tests_passed, run->test_count);
}

static void write_remark(Page *page, const char *label, const char *text)
{
    if (!*text)
        return;
    page_label(page, STYLE_FAINT, label, LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "%s", text);
}

void run_write_remarks(Page *page, const Wire__RunDetail *detail)
{
    const Wire__TestResult *failed = detail ? run_failed_test(detail) : NULL;
    write_remark(page, _("Checker"), failed ? failed->message : "");
    write_remark(page, _("Fault"), detail ? detail->fault : "");
}

static void write_usage(Page *page, const Model *model, const Wire__Run *run)
{
    const Wire__ProblemSummary *problem = model_problem(model, run->problem);
    if (!has_measurements(run) || !problem)
        return;
    page_label(page, STYLE_FAINT, _("Used"), LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, _("%s of %s · %s of %s"), format_seconds(run->cpu_ms).text,
               format_limit(model_limits(problem).time_ms).text,
               format_size(run->memory_kib * KIB).text,
               format_size(model_limits(problem).memory_kib * KIB).text);
}

static const char *describe_standing(const Wire__Run *run)
{
    if (run->counting == WIRE__COUNTING__LATE || run->counting == WIRE__COUNTING__PRACTICE)
        return _(": sent after the end, so it does not count");
    if (run->counting == WIRE__COUNTING__IGNORED)
        return _(": the jury has left it out");
    if (run->is_overridden)
        return _(": the jury has set this result");
    bool awaits_end = run->is_samples_only && run->verdict == VERDICT_AC;
    return awaits_end ? _(": the last such run is scored after the end") : "";
}

static void write_summary(Page *page, const View *view, const Wire__Run *run,
                          const Wire__RunDetail *detail)
{
    Phrase result = words_for_result(view->model, run);
    page_label(page, STYLE_FAINT, _("Result"), LABEL_COLUMNS);
    page_write(page, (Style)result.tone | STYLE_STRONG, "%s", result.text);
    if (run->verdict == VERDICT_CE && !view->model->contest->has_compile_error_penalty)
        page_write(page, STYLE_PLAIN, _(", no penalty"));
    page_write(page, STYLE_PLAIN, "%s", describe_standing(run));
    run_write_subtasks(page, view->model, run);
    if (!app_is_jury(view->app))
        write_best_so_far(page, view->model, run);
    run_write_tests(page, run, detail);
    write_usage(page, view->model, run);
    run_write_remarks(page, detail);
    if (!app_is_jury(view->app) && !run->is_overridden && words_for_meaning(run->verdict))
        write_remark(page, _("Meaning"), words_for_meaning(run->verdict));
    if (run->verdict == VERDICT_CE && detail) {
        page_break(page);
        page->indent = 0;
        page_quote(page, STYLE_PLAIN, detail->compiler_output, -1);
    }
}

void run_pane_draw(View *view, Query *query, Area area)
{
    const Wire__Run *run = model_run(view->model, view->list->selected);
    bool is_jury = app_is_jury(view->app);
    area_rule(&area, STYLE_PLAIN, _("Run %u · %s · received at %s"), run->id,
              is_jury ? run->team_name : run->file_name, format_clock(run->contest_ms).text);
    /* The run itself tells all, unless the judging has left a message or went on after a failure.
     */
    bool has_message =
        run->stage == WIRE__STAGE__JUDGED && (run->verdict != VERDICT_AC || run->is_overridden) &&
        (run->verdict == VERDICT_CE || is_jury || run->has_score || run->is_overridden);
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    write_summary(page, view, run, has_message ? run_follow(query, view, run) : NULL);
    page_draw_start(page, area, _("Enter shows the rest."));
}
