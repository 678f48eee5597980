#include "console/contestant/submit_hints.h"

#include "console/contestant/progress.h"
#include "shared/contest/clock.h"

static char *describe_rule(const Wire__Contest *contest, const char *label, Cell cell)
{
    static const char *const modes[] = {
        [SCORE_MODE_BEST_SUBTASKS] = N_("Your best on each subtask counts."),
        [SCORE_MODE_BEST] = N_("Your best run counts."),
        [SCORE_MODE_LAST] = N_("Your last run that compiles counts, even if it scores less."),
    };
    uint32_t earlier = cell.rejected + cell.pending + cell.is_solved;
    switch (contest->scoring) {
    case SCORING_IOI:
        return g_strdup(_(modes[contest->score_mode % G_N_ELEMENTS(modes)]));
    case SCORING_KIROV:
        return g_strdup_printf(_("This is attempt %u, so it scores %u less. Your best run counts."),
                               earlier + 1, earlier * contest->attempt_penalty);
    case SCORING_OLYMPIAD:
        return g_strdup(_("Only the samples are run now. Your last run that passes them is scored "
                          "after the end."));
    case SCORING_RUNTIME:
        return g_strdup(_("Your best run counts: the most cases, then the least time."));
    default:
        return g_strdup_printf(
            _("This is attempt %u. Each rejected one adds %d min if you solve %s."),
            cell.rejected + 1, (int)contest->penalty_min, label);
    }
}

static void write_rule(Form *form, const Model *model, const Wire__ProblemSummary *problem,
                       Progress progress)
{
    g_autofree char *rule = describe_rule(model->contest, problem->label, progress.cell);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t most = model->contest->runs_per_problem;
    if (progress.cell.has_score && model_counts_points(model, problem))
        g_string_printf(text, _("You have %s. "),
                        words_for_score(model, problem, progress.cell.score).text);
    g_string_append(text, rule);
    if (most)
        g_string_append_printf(text, _("\nRuns left on %s: %u of %u."), problem->label,
                               most - progress.used, most);
    form_conclusion(form, STYLE_PLAIN, "%s", text->str);
}

void submit_hints_write(Form *form, const App *app, const Wire__ProblemSummary *problem)
{
    const Wire__Contest *contest = app->model->contest;
    Progress progress = progress_on(app, problem);
    if (app_is_jury(app))
        form_conclusion(form, STYLE_PLAIN, _("The jury's runs are judged, but do not count."));
    else if (contest->phase == PHASE_ANALYSIS)
        form_conclusion(form, STYLE_PLAIN,
                        _("This is practice: it is judged, but does not count."));
    else if (contest->phase >= PHASE_ENDED)
        form_conclusion(form, STYLE_WAITING, _("! The contest is over, so this will not count."));
    else if (contest->runs_per_problem && progress.used >= contest->runs_per_problem)
        form_conclusion(form, STYLE_BAD, _("! You have no run left on %s."), problem->label);
    else if (problem->is_withdrawn)
        form_conclusion(form, STYLE_WAITING, _("! %s is withdrawn from scoring."), problem->label);
    else if (progress.cell.is_solved && contest->scoring == SCORING_ICPC)
        form_conclusion(form, STYLE_WAITING,
                        _("! You have solved %s already. This changes nothing."), problem->label);
    else
        write_rule(form, app->model, problem, progress);
}
