/* Seeded random contests under every rule set. After each run, rejudge, ruling or change of the
 * clock, the standings that were kept up to date must be those of a computation from nothing. */
#include "shared/wire/board.h"
#include "tests/support/scoring_rig.h"

#define CONTESTS 40 /* For each rule set. */
#define STEPS 80
#define CASES 3

typedef struct {
    Scene *scene;
    GRand *dice;
    GRand *hidden_dice; /* NULL, or where the results of hidden runs come from. */
    int64_t wall_ms;
} Game;

static void game_clear(Game *game)
{
    scene_free(game->scene);
    g_rand_free(game->dice);
    g_clear_pointer(&game->hidden_dice, g_rand_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Game, game_clear)

static int roll(GRand *dice, int sides)
{
    return g_rand_int_range(dice, 0, sides);
}

static Game game_start(Scoring scoring, uint32_t seed)
{
    Game game = {scene_new(), g_rand_new_with_seed(seed), NULL, -AT(0, 10, 0)};
    Settings *settings = game.scene->settings;
    settings->scoring = scoring;
    settings->score_mode = roll(game.dice, 3);
    settings->time_rounding = roll(game.dice, 4);
    settings->tie_break = roll(game.dice, 2);
    settings->has_compile_error_penalty = roll(game.dice, 2);
    ((Account *)game.scene->accounts->pdata[TEAM_Z])->is_ranked = roll(game.dice, 2);
    for (uint32_t i = 0; i < PROBLEM_COUNT * CASES; i++) {
        Problem *problem = game.scene->problems->pdata[i / CASES];
        problem->limits.time_ms = 500;
        g_ptr_array_add(problem->tests, test_new("case", "in", "ans"));
    }
    scene_refresh(game.scene);
    return game;
}

static Attempt random_result(Scene *scene, GRand *dice)
{
    static const Verdict verdicts[] = {VERDICT_NONE, VERDICT_JE, VERDICT_CE,  VERDICT_AC,
                                       VERDICT_AC,   VERDICT_WA, VERDICT_TLE, VERDICT_WA};
    Scoring scoring = scene->settings->scoring;
    Verdict verdict = verdicts[roll(dice, G_N_ELEMENTS(verdicts))];
    if (scoring == SCORING_ICPC || verdict_is_pending(verdict) || verdict == VERDICT_CE ||
        (scoring == SCORING_OLYMPIAD && roll(dice, 2)))
        return (Attempt){.verdict = verdict};
    int64_t parts[CASES];
    for (uint32_t i = 0; i < CASES; i++) {
        bool passes = verdict == VERDICT_AC || roll(dice, 2);
        if (scoring == SCORING_RUNTIME)
            parts[i] = passes ? roll(dice, 400) : CASE_FAILED;
        else
            parts[i] = passes ? score_share(POINTS(100), i, CASES) : 0;
    }
    return (scoring == SCORING_RUNTIME ? result_of_cases : result_of_subtasks)(scene, parts, CASES);
}

static Attempt result_for(Game *game, int64_t wall_ms)
{
    const Clock *clock = game->scene->terms->clock;
    Attempt result = random_result(game->scene, game->dice);
    bool is_hidden =
        clock_contest_ms(clock, START_UNIX_MS + wall_ms) >= clock_hidden_from_contest_ms(clock);
    return is_hidden && game->hidden_dice ? random_result(game->scene, game->hidden_dice) : result;
}

/* A new run, or a new result for an old one. */
static void play_run(Game *game)
{
    Scene *scene = game->scene;
    game->wall_ms += roll(game->dice, 3) ? roll(game->dice, AT(0, 15, 0)) : 0;
    if (scene->runs->len && roll(game->dice, 2)) {
        uint32_t run = 1 + roll(game->dice, (int)scene->runs->len);
        int64_t wall_ms = g_array_index(scene->runs, SceneRun, run - 1).wall_ms;
        given_result(scene, run, result_for(game, wall_ms));
        return;
    }
    uint32_t team = roll(game->dice, ACCOUNT_COUNT);
    uint32_t problem = roll(game->dice, PROBLEM_COUNT);
    given_attempt(scene, team, problem, game->wall_ms, result_for(game, game->wall_ms));
}

static void play_ruling(Game *game)
{
    Scene *scene = game->scene;
    Ruling ruling = {.kind = roll(game->dice, RULING_KIND_COUNT),
                     .at_unix_ms = START_UNIX_MS + game->wall_ms,
                     .problem = (char *)"b"};
    guint targets = ruling.kind == RULING_UNDO ? scene->rulings->len : scene->runs->len;
    ruling.target = 1 + roll(game->dice, (int)targets + 1);
    ruling.team = ((Account *)scene->accounts->pdata[roll(game->dice, TEAM_Z + 1)])->login;
    ruling.verdict = roll(game->dice, 2) ? VERDICT_AC : VERDICT_WA;
    ruling.amount =
        roll(game->dice, ruling_forms[ruling.kind].amount == AMOUNT_MINUTES ? 40 : 2000000);
    ruling.from_unix_ms = game->wall_ms - AT(0, 30, 0);
    ruling.to_unix_ms = game->wall_ms - roll(game->dice, AT(0, 30, 0));
    const Ruling *undone = rulings_find(scene->rulings, ruling.target);
    if ((ruling.kind != RULING_UNDO || (undone && ruling_forms[undone->kind].can_be_undone)) &&
        ruling.kind != RULING_HOLD && clock_allows(scene->terms->clock, &ruling, NULL))
        given_ruling(scene, game->wall_ms, ruling);
}

/* As a console gets it. Caller frees. */
static GBytes *pack_row(const Standings *standings, uint32_t team)
{
    g_autoptr(Arena) arena = arena_new();
    return wire_pack(board_row(arena, standings, team, BOARD_WITH_PROBLEMS));
}

static GPtrArray *pack_rows(const Standings *standings)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (uint32_t team = 0; team < ACCOUNT_COUNT; team++)
        g_ptr_array_add(rows, pack_row(standings, team));
    return rows;
}

/* Each is a set of teams, a bit for each. */
static unsigned teams_that_differ(const GPtrArray *rows, const Standings *standings)
{
    g_autoptr(GPtrArray) others = pack_rows(standings);
    unsigned teams = 0;
    for (uint32_t team = 0; team < ACCOUNT_COUNT; team++)
        teams |= (unsigned)!g_bytes_equal(rows->pdata[team], others->pdata[team]) << team;
    return teams;
}

static unsigned teams_reported(const Standings *standings, uint64_t since)
{
    unsigned teams = 0;
    for (uint32_t team = 0; team < ACCOUNT_COUNT; team++)
        teams |= (unsigned)(standings_row_revision(standings, team) > since) << team;
    return teams;
}

static Standings *from_nothing(const Scene *scene, StandingsView view)
{
    Standings *standings = standings_new(scene->terms, view);
    for (guint i = scene->runs->len; i-- > 0;) {
        SceneRun run = g_array_index(scene->runs, SceneRun, i);
        run.attempt.contest_ms = clock_contest_ms(scene->terms->clock, START_UNIX_MS + run.wall_ms);
        standings_enter(standings, run.team, run.problem, run.attempt);
    }
    standings_settle(standings);
    return standings;
}

static void play_and_compare(Game *game, StandingsView view)
{
    if (roll(game->dice, 5) == 0)
        play_ruling(game);
    Standings *kept = game->scene->views[view];
    g_autoptr(GPtrArray) before = pack_rows(kept);
    uint64_t revision = standings_revision(kept);

    play_run(game);

    g_autoptr(GPtrArray) after = pack_rows(kept);
    g_autoptr(Standings) fresh = from_nothing(game->scene, view);
    assert_int_equal(teams_that_differ(after, fresh), 0);
    unsigned reported = teams_reported(kept, revision);
    unsigned changed = teams_that_differ(before, kept);
    /* Under runtime, a run judged again with the very same times also counts as a change. */
    assert_int_equal(
        game->scene->settings->scoring == SCORING_RUNTIME ? reported & changed : reported, changed);
}

static void kept_standings_and_their_changes_match_a_computation_from_nothing(void **state)
{
    for (Scoring scoring = SCORING_ICPC; scoring <= SCORING_RUNTIME; scoring++) {
        for (uint32_t seed = 0; seed < CONTESTS; seed++) {
            g_auto(Game) game = game_start(scoring, seed);
            for (int step = 0; step < STEPS; step++)
                play_and_compare(&game, seed % 2 ? STANDINGS_PUBLIC : STANDINGS_TRUE);
        }
    }
}

static void hidden_results_change_nothing_public(void **state)
{
    unsigned differing_count = 0;
    for (uint32_t seed = 0; seed < 5 * CONTESTS; seed++) {
        g_auto(Game) one = game_start(seed % 5, seed);
        g_auto(Game) other = game_start(seed % 5, seed);
        other.hidden_dice = g_rand_new_with_seed(~seed);
        for (int step = 0; step < STEPS; step++) {
            play_run(&one);
            play_run(&other);
            g_autoptr(GPtrArray) rows = pack_rows(one.scene->views[STANDINGS_PUBLIC]);
            assert_int_equal(teams_that_differ(rows, other.scene->views[STANDINGS_PUBLIC]), 0);
            assert_int_equal(standings_revision(one.scene->views[STANDINGS_PUBLIC]),
                             standings_revision(other.scene->views[STANDINGS_PUBLIC]));
        }
        g_autoptr(GPtrArray) true_rows = pack_rows(one.scene->views[STANDINGS_TRUE]);
        differing_count += teams_that_differ(true_rows, other.scene->views[STANDINGS_TRUE]) != 0;
    }
    assert_true(differing_count > CONTESTS);
}

/* The icpc rules once more, as plainly as they can be put. It shares only the clock. */

static const Ruling *latest_ruling(const Scene *scene, RulingKind kind, uint32_t run,
                                   const char *team)
{
    for (guint i = scene->rulings->len; i-- > 0;) {
        const Ruling *ruling = scene->rulings->pdata[i];
        if (!ruling->is_undone && ruling->kind == kind && (!run || ruling->target == run) &&
            (!team || g_str_equal(ruling->team, team)))
            return ruling;
    }
    return NULL;
}

/* The run's verdict and time, or false if it does not count. */
static bool plain_run(const Scene *scene, const SceneRun *run, Verdict *verdict,
                      int64_t *contest_ms)
{
    const Ruling *override = latest_ruling(scene, RULING_VERDICT, run->attempt.run, NULL);
    *verdict = override ? override->verdict : run->attempt.verdict;
    *contest_ms = clock_contest_ms(scene->terms->clock, START_UNIX_MS + run->wall_ms);
    return run->team != ACCOUNT_JURY && *contest_ms >= 0 &&
           *contest_ms < clock_end_contest_ms(scene->terms->clock, run->team) &&
           !latest_ruling(scene, RULING_IGNORE, run->attempt.run, NULL) &&
           !(run->problem == PROBLEM_B && latest_ruling(scene, RULING_WITHDRAW, 0, NULL));
}

typedef struct {
    int64_t solved;
    int64_t penalty_min;
    int64_t last_min;
    int64_t rejected[PROBLEM_COUNT];
    bool is_ranked;
    bool is_solved[PROBLEM_COUNT];
    bool is_first[PROBLEM_COUNT];
} PlainRow;

static void plain_start(const Scene *scene, PlainRow *rows)
{
    for (uint32_t team = 0; team < ACCOUNT_COUNT; team++) {
        const Account *account = scene->accounts->pdata[team];
        rows[team] =
            (PlainRow){.is_ranked = account->is_ranked &&
                                    !latest_ruling(scene, RULING_DISQUALIFY, 0, account->login)};
        for (guint i = 0; i < scene->rulings->len; i++) {
            const Ruling *ruling = scene->rulings->pdata[i];
            if (!ruling->is_undone && ruling->kind == RULING_PENALTY &&
                g_str_equal(ruling->team, account->login))
                rows[team].penalty_min += ruling->amount;
        }
    }
}

static void plain_standings(const Scene *scene, PlainRow *rows)
{
    bool is_claimed[PROBLEM_COUNT] = {false};
    plain_start(scene, rows);
    for (guint i = 0; i < scene->runs->len; i++) {
        const SceneRun *run = &g_array_index(scene->runs, SceneRun, i);
        PlainRow *row = &rows[run->team];
        Verdict verdict = VERDICT_NONE;
        int64_t contest_ms = 0;
        if (!plain_run(scene, run, &verdict, &contest_ms) || row->is_solved[run->problem])
            continue;
        bool is_open = verdict == VERDICT_NONE || verdict == VERDICT_JE;
        if (verdict == VERDICT_AC) {
            row->solved++;
            row->last_min = contest_ms / 60000;
            row->penalty_min += row->last_min + 20 * row->rejected[run->problem];
            row->is_solved[run->problem] = true;
            row->is_first[run->problem] = row->is_ranked && !is_claimed[run->problem];
        } else if (!is_open &&
                   (verdict != VERDICT_CE || scene->settings->has_compile_error_penalty)) {
            row->rejected[run->problem]++;
        }
        is_claimed[run->problem] |= row->is_ranked && (is_open || verdict == VERDICT_AC);
    }
}

static uint32_t plain_rank(const Scene *scene, const PlainRow *rows, const PlainRow *row)
{
    uint32_t rank = 1;
    for (const PlainRow *rival = rows; rival < rows + ACCOUNT_COUNT; rival++) {
        bool is_ahead = rival->solved != row->solved ? rival->solved > row->solved
                        : rival->penalty_min != row->penalty_min
                            ? rival->penalty_min < row->penalty_min
                            : scene->settings->tie_break == TIE_BREAK_LAST_SOLVE &&
                                  rival->last_min < row->last_min;
        rank += rival->is_ranked && is_ahead;
    }
    return row->is_ranked ? rank : 0;
}

static void compare_with_plain(Scene *scene)
{
    PlainRow rows[ACCOUNT_COUNT];
    plain_standings(scene, rows);
    for (uint32_t team = 0; team < ACCOUNT_COUNT; team++) {
        assert_int_equal(total_of(scene, team)->solved, rows[team].solved);
        assert_int_equal(total_of(scene, team)->penalty_min, rows[team].penalty_min);
        assert_int_equal(rank_of(scene, team), plain_rank(scene, rows, &rows[team]));
        for (uint32_t problem = 0; problem < PROBLEM_COUNT; problem++) {
            assert_int_equal(cell_of(scene, team, problem)->rejected, rows[team].rejected[problem]);
            assert_int_equal(is_first(scene, team, problem), rows[team].is_first[problem]);
        }
    }
}

static void icpc_standings_match_a_plain_reading_of_the_rules(void **state)
{
    for (uint32_t seed = 0; seed < 5 * CONTESTS; seed++) {
        g_auto(Game) game = game_start(SCORING_ICPC, seed);
        game.scene->settings->time_rounding = ROUNDING_FLOOR;
        for (int step = 0; step < STEPS; step++) {
            if (roll(game.dice, 5) == 0)
                play_ruling(&game);
            play_run(&game);
            compare_with_plain(game.scene);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_standings_and_their_changes_match_a_computation_from_nothing),
        cmocka_unit_test(hidden_results_change_nothing_public),
        cmocka_unit_test(icpc_standings_match_a_plain_reading_of_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
