#include "tests/support/scoring_rig.h"

Scene *scene_new(void)
{
    Scene *scene = g_new(Scene, 1);
    *scene = (Scene){
        .settings = settings_new(),
        .accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free),
        .problems = g_ptr_array_new_with_free_func((GDestroyNotify)problem_free),
        .rulings = rulings_new(),
        .runs = g_array_new(false, false, sizeof(SceneRun)),
        .loans = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
    };
    scene->settings->start_unix_ms = START_UNIX_MS;
    scene->settings->freeze_duration_ms = MS_PER_HOUR;
    g_ptr_array_add(scene->accounts, account_new("x", "X", ROLE_TEAM));
    g_ptr_array_add(scene->accounts, account_new("y", "Y", ROLE_TEAM));
    g_ptr_array_add(scene->accounts, account_new("z", "Z", ROLE_TEAM));
    g_ptr_array_add(scene->accounts, account_new("jury", "Jury", ROLE_JUDGE));
    g_ptr_array_add(scene->problems, problem_new("a"));
    g_ptr_array_add(scene->problems, problem_new("b"));
    return scene;
}

static void forget_standings(Scene *scene)
{
    g_clear_pointer(&scene->views[STANDINGS_TRUE], standings_free);
    g_clear_pointer(&scene->views[STANDINGS_PUBLIC], standings_free);
    g_clear_pointer(&scene->terms, terms_free);
}

void scene_free(Scene *scene)
{
    forget_standings(scene);
    settings_free(scene->settings);
    g_ptr_array_unref(scene->accounts);
    g_ptr_array_unref(scene->problems);
    g_ptr_array_unref(scene->rulings);
    g_array_unref(scene->runs);
    g_ptr_array_unref(scene->loans);
    g_free(scene);
}

int scene_setup(void **state)
{
    *state = scene_new();
    return 0;
}

int scene_teardown(void **state)
{
    scene_free(*state);
    return 0;
}

static Attempt timed_attempt(const Scene *scene, const SceneRun *run)
{
    Attempt attempt = run->attempt;
    attempt.contest_ms = clock_contest_ms(scene->terms->clock, START_UNIX_MS + run->wall_ms);
    return attempt;
}

void scene_refresh(Scene *scene)
{
    forget_standings(scene);
    scene->terms = terms_new(scene->settings, scene->accounts, scene->problems, scene->rulings);
    for (StandingsView view = STANDINGS_TRUE; view <= STANDINGS_PUBLIC; view++) {
        scene->views[view] = standings_new(scene->terms, view);
        for (guint i = 0; i < scene->runs->len; i++) {
            const SceneRun *run = &g_array_index(scene->runs, SceneRun, i);
            standings_enter(scene->views[view], run->team, run->problem, timed_attempt(scene, run));
        }
        standings_settle(scene->views[view]);
    }
}

static const Standings *truth(Scene *scene)
{
    if (!scene->terms)
        scene_refresh(scene);
    return scene->views[STANDINGS_TRUE];
}

void given_result(Scene *scene, uint32_t run, Attempt result)
{
    SceneRun *kept = &g_array_index(scene->runs, SceneRun, run - 1);
    kept->attempt = result;
    kept->attempt.run = run;
    for (StandingsView view = STANDINGS_TRUE; view <= STANDINGS_PUBLIC; view++)
        standings_record(scene->views[view], kept->team, kept->problem, timed_attempt(scene, kept));
}

uint32_t given_attempt(Scene *scene, uint32_t team, uint32_t problem, int64_t wall_ms,
                       Attempt result)
{
    truth(scene);
    SceneRun run = {.team = team, .problem = problem, .wall_ms = wall_ms};
    g_array_append_val(scene->runs, run);
    given_result(scene, scene->runs->len, result);
    return scene->runs->len;
}

uint32_t given_run(Scene *scene, uint32_t team, uint32_t problem, int64_t wall_ms, Verdict verdict)
{
    return given_attempt(scene, team, problem, wall_ms, (Attempt){.verdict = verdict});
}

Attempt result_of_points(Score score)
{
    return (Attempt){.verdict = score == POINTS(100) ? VERDICT_AC : VERDICT_WA,
                     .has_score = true,
                     .score = score};
}

static const GArray *lend(Scene *scene, const int64_t *numbers, size_t count)
{
    GArray *parts = g_array_new(false, false, sizeof(int64_t));
    g_ptr_array_add(scene->loans, g_array_append_vals(parts, numbers, (guint)count));
    return parts;
}

Attempt result_of_subtasks(Scene *scene, const Score *scores, size_t count)
{
    Score sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += scores[i];
    Attempt result = result_of_points(sum);
    result.parts = lend(scene, scores, count);
    return result;
}

Attempt result_of_cases(Scene *scene, const int64_t *times_ms, size_t count)
{
    size_t passed = 0;
    for (size_t i = 0; i < count; i++)
        passed += times_ms[i] != CASE_FAILED;
    return (Attempt){.verdict = passed == count ? VERDICT_AC : VERDICT_WA,
                     .has_score = true,
                     .score = POINTS(passed),
                     .parts = lend(scene, times_ms, count)};
}

uint32_t given_ruling(Scene *scene, int64_t wall_ms, Ruling ruling)
{
    ruling.at_unix_ms = START_UNIX_MS + wall_ms;
    ruling.from_unix_ms += START_UNIX_MS;
    ruling.to_unix_ms += START_UNIX_MS;
    ruling.team = g_strdup(ruling.team);
    ruling.room = g_strdup(ruling.room);
    ruling.problem = g_strdup(ruling.problem);
    rulings_add(scene->rulings, g_memdup2(&ruling, sizeof ruling));
    scene_refresh(scene);
    return scene->rulings->len;
}

void given_undoing(Scene *scene, int64_t wall_ms, uint32_t ruling)
{
    given_ruling(scene, wall_ms, (Ruling){.kind = RULING_UNDO, .target = ruling});
}

const Total *total_of(Scene *scene, uint32_t team)
{
    return standings_total(truth(scene), team);
}

const Cell *cell_of(Scene *scene, uint32_t team, uint32_t problem)
{
    return standings_cell(truth(scene), team, problem);
}

uint32_t rank_of(Scene *scene, uint32_t team)
{
    g_autoptr(GArray) placings = standings_rank(truth(scene));
    for (guint i = 0; i < placings->len; i++)
        if (GPOINTER_TO_UINT(g_array_index(placings, Placing, i).item) == team)
            return g_array_index(placings, Placing, i).rank;
    return 0;
}

bool is_first(Scene *scene, uint32_t team, uint32_t problem)
{
    return standings_is_first(truth(scene), team, problem);
}
