/* The award ceremony, on contests that the real rules have scored. */
#include "console/resolver/show.h"
#include "tests/support/ending.h"
#include "tests/support/scoring_rig.h"
#include "tests/support/screen_rig.h"
#include "tests/support/screen_tmux.h"

#include <locale.h>

#define CONTESTS_PER_RULE_SET 60
#define RULING_ON(login, ruling_kind) .kind = (ruling_kind), .team = (char *)(login)

typedef struct {
    Model *views[2]; /* By StandingsView. */
    Show *show;
    char *text;
} Hall;

static void add_runs(Arena *arena, const Scene *scene, Wire__Update *update)
{
    for (guint i = 0; i < scene->runs->len; i++) {
        const SceneRun *given = &g_array_index(scene->runs, SceneRun, i);
        Wire__Run *run = wire_new(arena, run);
        run->id = i + 1;
        run->team = ((Account *)scene->accounts->pdata[given->team])->login;
        run->problem = ((Problem *)scene->problems->pdata[given->problem])->label;
        run->contest_ms = given->wall_ms;
        run->verdict = given->attempt.verdict;
        run->has_score = given->attempt.has_score;
        run->score = given->attempt.score;
        wire_append(arena, update, runs, run);
    }
}

static Model *model_of(const Scene *scene, StandingsView view)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Update *update = wire_new(arena, update);
    update->is_snapshot = true;
    update->contest = board_contest(arena, scene->terms, BOARD_WITH_PROBLEMS);
    update->contest->phase = PHASE_ENDED;
    update->contest->has_freeze = true;
    update->contest->freeze_contest_ms = AT(4, 0, 0);
    update->contest->are_rows_frozen = view == STANDINGS_PUBLIC;
    for (uint32_t team = 0; team < scene->accounts->len; team++)
        if (team != ACCOUNT_JURY)
            wire_append(arena, update, rows,
                        board_row(arena, scene->views[view], team, BOARD_WITH_PROBLEMS));
    add_runs(arena, scene, update);
    Model *model = model_new();
    update = wire_clone(update);
    model_apply(model, update, 0);
    wire_free(update);
    return model;
}

static Hall hall_of(Scene *scene)
{
    scene_refresh(scene);
    Hall hall = {.views = {[STANDINGS_TRUE] = model_of(scene, STANDINGS_TRUE),
                           [STANDINGS_PUBLIC] = model_of(scene, STANDINGS_PUBLIC)}};
    hall.show = show_new(hall.views[STANDINGS_PUBLIC], hall.views[STANDINGS_TRUE]);
    return hall;
}

static void hall_clear(Hall *hall)
{
    show_free(hall->show);
    model_free(hall->views[STANDINGS_TRUE]);
    model_free(hall->views[STANDINGS_PUBLIC]);
    g_free(hall->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hall, hall_clear)

static const char *shown_at(Hall *hall, int width, int height)
{
    g_autoptr(Canvas) canvas = canvas_new(width, height);
    show_paint(hall->show, canvas);
    g_free(hall->text);
    return hall->text = screen_canvas_text(canvas);
}

static const char *shown_after(Hall *hall, Press press)
{
    show_press(hall->show, press);
    return shown_at(hall, 80, 24);
}

static Attempt random_result(Scene *scene, GRand *random)
{
    Scoring scoring = scene->settings->scoring;
    if (scoring == SCORING_ICPC)
        return (Attempt){.verdict = g_rand_boolean(random) ? VERDICT_AC : VERDICT_WA};
    if (scoring == SCORING_RUNTIME)
        return result_of_cases(scene, (int64_t[]){g_rand_int_range(random, -1, 3), 1}, 2);
    Score scores[] = {POINTS(40) * g_rand_boolean(random), POINTS(60) * g_rand_boolean(random)};
    return result_of_subtasks(scene, scores, 2);
}

/* Few names and few times, so that there are ties of every kind. */
static Scene *random_contest(Scoring scoring, GRand *random)
{
    Scene *scene = scene_new();
    scene->settings->scoring = scoring;
    scene->settings->score_mode = g_rand_int_range(random, 0, SCORE_MODE_LAST + 1);
    scene->settings->time_rounding = g_rand_int_range(random, 0, ROUNDING_SUM_THEN_FLOOR + 1);
    scene->settings->tie_break = g_rand_boolean(random);
    scene->settings->gold_medals = scene->settings->silver_medals = 2;
    g_ptr_array_add(scene->problems, problem_new("c"));
    for (int i = g_rand_int_range(random, 0, 12); i > 0; i--) {
        g_autofree char *login = g_strdup_printf("team%d", i);
        Account *account = account_new(login, i % 3 ? login : "Twin", ROLE_TEAM);
        account->is_ranked = i % 5 != 0;
        g_ptr_array_add(scene->accounts, account);
    }
    for (int i = g_rand_int_range(random, 0, 80); i > 0; i--)
        given_attempt(scene, g_rand_int(random) % scene->accounts->len, g_rand_int(random) % 3,
                      AT(3, 30, 0) + g_rand_int_range(random, 0, 9) * AT(0, 9, 40),
                      random_result(scene, random));
    given_ruling(scene, AT(4, 30, 0), (Ruling){RULING_ON("x", RULING_PENALTY), .amount = 200});
    given_ruling(scene, AT(4, 30, 0),
                 (Ruling){RULING_ON("y", RULING_POINTS), .amount = -POINTS(90)});
    if (g_rand_boolean(random))
        given_ruling(scene, AT(4, 30, 0), (Ruling){RULING_ON("z", RULING_DISQUALIFY)});
    return scene;
}

static void assert_is_frozen_board(const Hall *hall)
{
    const GArray *frozen = hall->views[STANDINGS_PUBLIC]->standings;
    g_autoptr(GArray) shown = ceremony_standings(hall->show->ceremony);
    for (guint i = 0; i < frozen->len; i++) {
        const Placing *placing = &g_array_index(shown, Placing, i);
        const Placing *expected = &g_array_index(frozen, Placing, i);
        assert_string_equal(placing->name, expected->name);
        assert_memory_equal(placing->order, expected->order, sizeof placing->order);
        assert_int_equal(placing->rank, expected->rank);
        assert_int_equal(placing->medal, MEDAL_NONE);
    }
}

/* Gives their number. */
static guint assert_places_are_final(const Hall *hall)
{
    const GArray *final = hall->views[STANDINGS_TRUE]->standings;
    g_autoptr(GArray) shown = ceremony_standings(hall->show->ceremony);
    guint count = 0;
    for (guint i = 0; i < final->len; i++) {
        if (!ceremony_has_placed(hall->show->ceremony, i))
            continue;
        assert_ptr_equal(g_array_index(shown, Placing, i).item,
                         g_array_index(final, Placing, i).item);
        assert_int_equal(g_array_index(shown, Placing, i).rank,
                         g_array_index(final, Placing, i).rank);
        count++;
    }
    return count;
}

static void any_ceremony_leads_from_the_frozen_standings_to_the_final_ones_and_back(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    for (int i = 0; i < CONTESTS_PER_RULE_SET * (SCORING_RUNTIME + 1); i++) {
        g_autoptr(Scene) scene = random_contest(i / CONTESTS_PER_RULE_SET, random);
        g_auto(Hall) hall = hall_of(scene);
        assert_is_frozen_board(&hall);

        while (ceremony_forward(hall.show->ceremony)) {
            assert_places_are_final(&hall);
            shown_at(&hall, g_rand_int_range(random, 1, 40), g_rand_int_range(random, 1, 14));
        }

        assert_int_equal(assert_places_are_final(&hall), scene->accounts->len - 1);
        while (ceremony_back(hall.show->ceremony))
            assert_places_are_final(&hall);
        assert_is_frozen_board(&hall);
    }
}

/* Z is last when the standings freeze, and wins. */
static Hall comeback(Scene *scene)
{
    scene->settings->gold_medals = 1;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 20, 0), VERDICT_AC);
    given_run(scene, TEAM_Z, PROBLEM_A, AT(4, 5, 0), VERDICT_TLE);
    given_run(scene, TEAM_Z, PROBLEM_A, AT(4, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_Z, PROBLEM_B, AT(4, 50, 0), VERDICT_AC);
    return hall_of(scene);
}

static void a_clicker_reveals_one_problem_at_a_time(void **state)
{
    g_auto(Hall) hall = comeback(*state);
    assert_contains(shown_after(&hall, PRESS_PAGE_DOWN), "a ?2");
    assert_lacks(hall.text, "Accepted");

    assert_contains(shown_after(&hall, PRESS_PAGE_DOWN), "4:05 Time limit");
    assert_contains(hall.text, "4:10 Accepted");
    assert_contains(hall.text, "1       270\n");
    assert_contains(hall.text, "b ?1");

    assert_contains(shown_after(&hall, PRESS_PAGE_DOWN), "3  Z");
    assert_contains(shown_after(&hall, PRESS_PAGE_DOWN), "1  Z");
    assert_contains(shown_after(&hall, PRESS_PAGE_UP), "3  Z");
    assert_contains(shown_after(&hall, PRESS_ESCAPE), "3  Z");
}

static void playing_stops_at_each_award(void **state)
{
    g_auto(Hall) hall = comeback(*state);
    int64_t usual_ms = show_step_ms(hall.show);
    show_press(hall.show, '+');
    assert_true(show_step_ms(hall.show) < usual_ms);

    for (show_press(hall.show, ' '); hall.show->is_playing;)
        show_advance(hall.show);

    assert_contains(shown_at(&hall, 80, 24), "First to solve a");
    assert_lacks(hall.text, "old");
    assert_contains(shown_after(&hall, 'a'), "Gold medal");
    assert_contains(hall.text, "Winner");
    assert_contains(shown_after(&hall, 'a'), "Final standings");
}

static void a_team_falls_before_those_that_it_falls_behind_are_placed(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(0, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(0, 20, 0), VERDICT_AC);
    given_ruling(scene, AT(4, 30, 0), (Ruling){RULING_ON("x", RULING_PENALTY), .amount = 60});
    g_auto(Hall) hall = hall_of(scene);

    ceremony_skip_to(hall.show->ceremony, 2);

    assert_contains(shown_at(&hall, 80, 24), "Rank 3: Z");
    assert_contains(shown_after(&hall, PRESS_RIGHT), "1  X");
    assert_contains(shown_after(&hall, PRESS_RIGHT), "A ruling of the jury");
    assert_contains(shown_after(&hall, PRESS_RIGHT), "2  X");
}

static void the_jury_holds_it_after_the_end_and_it_changes_nothing(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_status(agon(rig, "admin", "jury", "freeze"), 0);
    assert_string_equal(rig_judge(rig, "team03", SUM_RIGHT), "AC");
    assert_contains(agon(rig, "admin", "resolver").err, "after the contest's end");
    rig_end_contest(rig);
    assert_contains(agon(rig, "team01", "resolver").err, "for the jury");

    g_auto(GStrv) environment = rig_environment(rig, "admin");
    Tmux *tmux = tmux_open(environment, rig_folder(rig));
    tmux_press(tmux, "agon resolver; echo status $?", "Enter");
    tmux_await(tmux, "A ?1");
    tmux_press(tmux, "+", "+", "+", "Space");
    tmux_await(tmux, "First to solve A");
    tmux_press(tmux, "NPage");
    tmux_await(tmux, "Final standings");
    tmux_press(tmux, "q", "y");
    tmux_await(tmux, "status 0");

    assert_string_equal(json_at(agon(rig, "team01", "standings", "--json").json, "frozen"), "true");
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_ceremony_leads_from_the_frozen_standings_to_the_final_ones_and_back),
        scene_test(a_clicker_reveals_one_problem_at_a_time),
        scene_test(playing_stops_at_each_award),
        scene_test(a_team_falls_before_those_that_it_falls_behind_are_placed),
        rig_test(the_jury_holds_it_after_the_end_and_it_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
