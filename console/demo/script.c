#include "console/demo/script.h"

#include "console/client/submission.h"

static bool plan_run(Rival *rival, GRand *random, const DemoContest *stage,
                     const Wire__ProblemSummary *problem, SolutionKind kind, GError **error)
{
    g_autoptr(GPtrArray) paths = stage_solutions(stage, problem, kind);
    if (paths->len == 0)
        return true;
    const char *path = paths->pdata[g_rand_int_range(random, 0, (gint32)paths->len)];
    g_autoptr(Submission) submission = submission_read((const char *[]){path, NULL}, error);
    if (!submission)
        return false;
    const Language *language = submission_guess_language(submission, stage->jury->model);
    submission_choose(submission, problem, language ? language->id : "");
    rival_plan(rival, submission->request);
    return true;
}

/* It solves the first few problems, with some stumbles, and then fails on any next one. */
static bool plan_contest(Rival *rival, GRand *random, const DemoContest *stage, GError **error)
{
    const Wire__Contest *contest = stage->jury->model->contest;
    size_t solved_count = g_rand_int_range(random, 2, (gint32)contest->n_problems + 1);
    for (size_t i = 0; i <= solved_count && i < contest->n_problems; i++) {
        bool stumbles = i == solved_count || g_rand_int_range(random, 0, 3) == 0;
        if (stumbles &&
            !plan_run(rival, random, stage, contest->problems[i], SOLUTIONS_WRONG, error))
            return false;
        if (i < solved_count &&
            !plan_run(rival, random, stage, contest->problems[i], SOLUTIONS_RIGHT, error))
            return false;
    }
    return true;
}

Rival *script_start_rival(const DemoContest *stage, const char *login, uint32_t number,
                          RivalStyle style, GError **error)
{
    g_autoptr(Identity) identity = stage_identity(stage, login, error);
    if (!identity)
        return NULL;
    /* The first runs come soon, so that there is something to see. */
    style.first_pause_ms = style.pause_ms * number * 7 / 100;
    Rival *rival = rival_new(identity, number, style);
    g_autoptr(GRand) random = g_rand_new_with_seed(number);
    if (plan_contest(rival, random, stage, error))
        return rival;
    rival_free(rival);
    return NULL;
}
