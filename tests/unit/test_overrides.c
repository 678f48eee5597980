/* What overrides and points do to the cells and the totals. */
#include "tests/support/scoring_rig.h"

#define SUBTASK_COUNT 3
static const int64_t subtask_points[SUBTASK_COUNT] = {30, 40, 30};
static const char *const subtask_names[SUBTASK_COUNT] = {"small", "medium", "large"};

static Scene *given_subtasks(Scene *scene)
{
    scene->settings->scoring = SCORING_IOI;
    for (guint i = 0; i < scene->problems->len; i++) {
        Problem *problem = scene->problems->pdata[i];
        g_clear_pointer(&problem->root, group_free);
        problem->root = group_new("");
        problem->root->points = POINTS(100);
        for (size_t j = 0; j < SUBTASK_COUNT; j++) {
            Group *subtask = group_add_group(problem->root, subtask_names[j]);
            subtask->is_subtask = true;
            subtask->points = POINTS(subtask_points[j]);
        }
    }
    return scene;
}

static void given_scores(Scene *scene, int64_t small, int64_t medium, int64_t large)
{
    const Score scores[] = {POINTS(small), POINTS(medium), POINTS(large)};
    given_attempt(scene, TEAM_X, PROBLEM_A, AT(0, scene->runs->len, 0),
                  result_of_subtasks(scene, scores, SUBTASK_COUNT));
}

static Ruling total_ruling(uint32_t run, Score score)
{
    return (Ruling){.kind = RULING_VERDICT,
                    .target = run,
                    .verdict = VERDICT_WA,
                    .has_amount = true,
                    .amount = score};
}

static uint32_t set_total(Scene *scene, uint32_t run, Score score)
{
    return given_ruling(scene, AT(2, 0, 0), total_ruling(run, score));
}

static uint32_t set_subtask(Scene *scene, uint32_t run, uint32_t index, Score score)
{
    Ruling ruling = total_ruling(run, score);
    ruling.subtask = g_strdup(subtask_names[index]);
    ruling.subtask_index = index;
    return given_ruling(scene, AT(2, 0, 0), ruling);
}

static uint32_t give_points(Scene *scene, int64_t wall_ms, const char *team, const char *problem,
                            Score amount)
{
    return given_ruling(scene, wall_ms,
                        (Ruling){.kind = RULING_POINTS,
                                 .team = (char *)team,
                                 .problem = (char *)problem,
                                 .amount = amount});
}

#define assert_cell(scene, points) \
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->score, POINTS(points))

static void a_higher_total_adds_its_surplus_up_to_the_problems_points(void **state)
{
    Scene *scene = given_subtasks(*state);
    given_scores(scene, 30, 0, 0);
    given_scores(scene, 0, 40, 0);

    set_total(scene, 1, POINTS(35));
    assert_cell(scene, 75);
    uint32_t second = set_total(scene, 2, POINTS(42));
    assert_cell(scene, 77);
    given_undoing(scene, AT(2, 0, 0), second);
    assert_cell(scene, 75);
    given_scores(scene, 0, 0, 28);
    assert_cell(scene, 100);
}

static void a_lower_total_scales_the_subtasks_and_a_later_total_replaces_it(void **state)
{
    Scene *scene = given_subtasks(*state);
    given_scores(scene, 30, 40, 0);
    given_scores(scene, 30, 0, 30);

    set_total(scene, 1, POINTS(35));
    assert_cell(scene, 80);
    set_total(scene, 1, 0);
    assert_cell(scene, 60);
    set_total(scene, 1, POINTS(70));
    assert_cell(scene, 100);
}

static void a_subtask_is_set_alone_and_stays_through_a_rejudge(void **state)
{
    Scene *scene = given_subtasks(*state);
    given_scores(scene, 30, 0, 0);
    given_scores(scene, 0, 40, 0);

    set_subtask(scene, 1, 1, POINTS(10));
    assert_cell(scene, 70);
    set_subtask(scene, 1, 2, POINTS(10));
    assert_cell(scene, 80);
    given_result(scene, 1, result_of_subtasks(scene, (Score[]){POINTS(5), 0, 0}, SUBTASK_COUNT));
    assert_cell(scene, 55);
}

static void an_old_override_drops_the_subtasks_until_a_new_one_is_made(void **state)
{
    Scene *scene = given_subtasks(*state);
    given_scores(scene, 30, 0, 0);
    given_scores(scene, 0, 40, 0);
    Ruling old = total_ruling(1, POINTS(35));
    old.drops_subtasks = true;

    given_ruling(scene, AT(1, 0, 0), old);
    assert_cell(scene, 40);
    set_subtask(scene, 1, 0, POINTS(30));
    assert_cell(scene, 75);
}

static void without_subtasks_the_best_whole_run_counts(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_IOI;
    given_attempt(scene, TEAM_X, PROBLEM_A, 0, result_of_points(POINTS(30)));
    given_attempt(scene, TEAM_X, PROBLEM_A, 1, result_of_points(POINTS(40)));

    set_total(scene, 1, POINTS(35));
    assert_cell(scene, 40);
    set_total(scene, 1, POINTS(45));
    assert_cell(scene, 45);
}

static void an_upheld_appeal_keeps_the_times_of_cases(void **state)
{
    Scene *scene = *state;
    scene->settings->scoring = SCORING_RUNTIME;
    ((Problem *)scene->problems->pdata[PROBLEM_A])->limits.time_ms = 1000;
    given_attempt(scene, TEAM_X, PROBLEM_A, 0,
                  result_of_cases(scene, (int64_t[]){10, 20, CASE_FAILED}, 3));

    set_total(scene, 1, POINTS(3));

    assert_cell(scene, 3);
    assert_int_equal(cell_of(scene, TEAM_X, PROBLEM_A)->time_ms, 1030);
}

static void points_for_a_problem_change_that_cell_and_keep_the_freeze(void **state)
{
    Scene *scene = given_subtasks(*state);
    give_points(scene, AT(1, 0, 0), "x", "a", POINTS(5));
    give_points(scene, AT(4, 30, 0), "x", "a", POINTS(2));
    assert_cell(scene, 7);
    assert_false(cell_of(scene, TEAM_Y, PROBLEM_A)->has_score);
    given_scores(scene, 30, 0, 0);

    assert_cell(scene, 37);
    assert_int_equal(standings_total(scene->views[STANDINGS_PUBLIC], TEAM_X)->score, POINTS(35));
    given_ruling(scene, AT(4, 40, 0), (Ruling){.kind = RULING_WITHDRAW, .problem = (char *)"a"});
    assert_int_equal(total_of(scene, TEAM_X)->score, 0);
}

static Score random_score(GRand *random, Score least, Score most)
{
    const Score step = SCORE_PER_POINT / 100;
    return least + step * g_rand_int_range(random, 0, (gint32)((most - least) / step) + 1);
}

static void add_random_run(Scene *scene, GRand *random)
{
    Score scores[SUBTASK_COUNT];
    for (size_t i = 0; i < SUBTASK_COUNT; i++)
        scores[i] = POINTS(subtask_points[i]) * g_rand_int_range(random, 0, 3) / 2;
    uint32_t team = g_rand_int_range(random, TEAM_X, TEAM_Z);
    uint32_t problem = g_rand_int_range(random, 0, PROBLEM_COUNT);
    given_attempt(scene, team, problem, AT(0, 7 * scene->runs->len, 0),
                  result_of_subtasks(scene, scores, SUBTASK_COUNT));
}

/* Sets a run's total or one subtask to any score. The team's total may move only the same way. */
static void override_at_random(Scene *scene, GRand *random)
{
    uint32_t id = g_rand_int_range(random, 1, (gint32)scene->runs->len + 1);
    SceneRun run = g_array_index(scene->runs, SceneRun, id - 1);
    Attempt ruled = terms_override(scene->terms, run.problem, run.attempt);
    Score total_before = total_of(scene, run.team)->score;
    uint32_t index = g_rand_int_range(random, 0, 2 * SUBTASK_COUNT);
    bool is_whole = index >= SUBTASK_COUNT;
    Score before = is_whole ? ruled.score : g_array_index(ruled.parts, Score, index);
    Score after = random_score(random, 0, POINTS(is_whole ? 100 : subtask_points[index]));
    if (is_whole)
        set_total(scene, id, after);
    else
        set_subtask(scene, id, index, after);

    Score total_after = total_of(scene, run.team)->score;
    assert_true(after < before || total_after >= total_before);
    assert_true(after > before || total_after <= total_before);
    ruled = terms_override(scene->terms, run.problem, run.attempt);
    Score sum = ruled.surplus;
    for (guint i = 0; i < ruled.parts->len; i++)
        sum += g_array_index(ruled.parts, Score, i);
    assert_int_equal(sum, ruled.score);
    assert_int_equal(is_whole ? ruled.score : g_array_index(ruled.parts, Score, index), after);
}

static void rule_at_random(Scene *scene, GRand *random)
{
    static const char *const problems[] = {"a", "b", NULL};
    if (scene->rulings->len > 0 && g_rand_boolean(random)) {
        given_undoing(scene, AT(4, 50, 0),
                      g_rand_int_range(random, 1, (gint32)scene->rulings->len + 1));
        return;
    }
    int64_t wall_ms = AT(g_rand_int_range(random, 3, 5), 0, 0);
    const char *team = g_rand_boolean(random) ? "x" : "z";
    const char *problem = problems[g_rand_int_range(random, 0, G_N_ELEMENTS(problems))];
    give_points(scene, wall_ms, team, problem, random_score(random, -POINTS(9), POINTS(9)));
}

static void assert_rows_add_up(const Standings *standings)
{
    for (uint32_t team = 0; team < ACCOUNT_COUNT; team++) {
        Score sum = standings_total(standings, team)->adjustment_score;
        for (uint32_t problem = 0; problem < PROBLEM_COUNT; problem++) {
            const Cell *cell = standings_cell(standings, team, problem);
            assert_in_range(cell->score - cell->adjustment, 0, POINTS(100));
            sum += cell->score;
        }
        assert_int_equal(sum, standings_total(standings, team)->score);
    }
}

static void cells_add_up_and_a_higher_score_never_lowers_a_total(void **state)
{
    static const Scoring rule_sets[] = {SCORING_IOI, SCORING_IOI, SCORING_KIROV, SCORING_OLYMPIAD};
    for (guint32 seed = 0; seed < 600; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Scene) scene = given_subtasks(scene_new());
        scene->settings->scoring = rule_sets[seed % G_N_ELEMENTS(rule_sets)];
        if (seed % G_N_ELEMENTS(rule_sets) == 1)
            scene->settings->score_mode = g_rand_int_range(random, 0, SCORE_MODE_LAST + 1);
        for (int step = 0; step < 40; step++) {
            int choice = g_rand_int_range(random, 0, 5);
            if (step == 0 || choice == 0)
                add_random_run(scene, random);
            else if (choice == 1)
                rule_at_random(scene, random);
            else
                override_at_random(scene, random);
            assert_rows_add_up(scene->views[STANDINGS_TRUE]);
            assert_rows_add_up(scene->views[STANDINGS_PUBLIC]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_higher_total_adds_its_surplus_up_to_the_problems_points),
        scene_test(a_lower_total_scales_the_subtasks_and_a_later_total_replaces_it),
        scene_test(a_subtask_is_set_alone_and_stays_through_a_rejudge),
        scene_test(an_old_override_drops_the_subtasks_until_a_new_one_is_made),
        scene_test(without_subtasks_the_best_whole_run_counts),
        scene_test(an_upheld_appeal_keeps_the_times_of_cases),
        scene_test(points_for_a_problem_change_that_cell_and_keep_the_freeze),
        cmocka_unit_test(cells_add_up_and_a_higher_score_never_lowers_a_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
