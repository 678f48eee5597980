#include "console/contestant/progress.h"

#include <string.h>

static const Rules *rules_for(const Model *model, const Wire__ProblemSummary *problem)
{
    if (!model_counts_points(model, problem))
        return &icpc_rules;
    if (model->contest->scoring == SCORING_KIROV)
        return &kirov_rules;
    return model->contest->scoring == SCORING_OLYMPIAD ? &olympiad_rules : &ioi_rules;
}

static Cell cell_of(const Model *model, const Wire__ProblemSummary *problem, const GArray *attempts)
{
    const Wire__Contest *contest = model->contest;
    Settings settings = {
        .penalty_min = contest->penalty_min,
        .has_compile_error_penalty = contest->has_compile_error_penalty,
        .attempt_penalty = contest->attempt_penalty,
        .score_mode = contest->scoring == SCORING_RUNTIME
                          ? SCORE_MODE_BEST
                          : MIN(contest->score_mode, SCORE_MODE_LAST),
    };
    Problem outline = {.root = &(Group){.points = problem->full_score}};
    return rules_for(model, problem)
        ->cell(&(Sheet){.settings = &settings,
                        .problem = &outline,
                        .attempts = (const Attempt *)attempts->data,
                        .count = attempts->len});
}

/* `parts` owns what the attempt borrows. */
static Attempt attempt_of(const Wire__Run *run, GPtrArray *parts)
{
    GArray *scores = g_array_new(false, false, sizeof(Score));
    g_ptr_array_add(parts,
                    g_array_append_vals(scores, run->subtask_scores, (guint)run->n_subtask_scores));
    return (Attempt){.run = run->id,
                     .contest_ms = run->contest_ms,
                     .verdict = run->verdict,
                     .has_score = run->has_score,
                     .score = run->score,
                     .parts = scores,
                     .surplus = run->surplus_score};
}

/* Points that the jury gave for a problem belong to no run, so only the standings know them. */
static Score adjustment_of(const App *app, const Wire__ProblemSummary *problem)
{
    const Wire__Contest *contest = app->model->contest;
    const Placing *placing = model_placing(app->model, app->me->login);
    const Wire__Row *row = placing ? placing->item : NULL;
    for (size_t i = 0; row && i < MIN(row->n_cells, contest->n_problems); i++)
        if (g_str_equal(contest->problems[i]->label, problem->label))
            return row->cells[i]->adjustment_score;
    return 0;
}

Progress progress_on(const App *app, const Wire__ProblemSummary *problem)
{
    const Model *model = app->model;
    g_autoptr(GArray) attempts = g_array_new(false, false, sizeof(Attempt));
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Progress progress = {0};
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        if (strcmp(run->problem, problem->label) != 0 || strcmp(run->team, app->me->login) != 0)
            continue;
        progress.latest = run;
        if (run->counting != WIRE__COUNTING__COUNTED)
            continue;
        progress.used += run->verdict != VERDICT_JE;
        Attempt attempt = attempt_of(run, parts);
        g_array_append_val(attempts, attempt);
    }
    progress.cell = cell_of(model, problem, attempts);
    progress.cell.adjustment = adjustment_of(app, problem);
    progress.cell.score += progress.cell.adjustment;
    progress.cell.has_score |= progress.cell.adjustment != 0;
    return progress;
}
