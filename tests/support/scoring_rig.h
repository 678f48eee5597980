/* A contest in memory, for tests of the rules: five hours, a freeze at 4:00, three teams and two
 * problems. Change its settings, accounts and problems before the first run or ruling. */
#pragma once

#include "shared/scoring/standings.h"
#include "tests/support/testing.h"

enum { TEAM_X, TEAM_Y, TEAM_Z, ACCOUNT_JURY, ACCOUNT_COUNT }; /* Logins x, y, z and jury. */
enum { PROBLEM_A, PROBLEM_B, PROBLEM_COUNT };                 /* Ids a and b. */

/* Times are by the wall clock, counted from the scheduled start. */
#define AT(hours, minutes, seconds) \
    ((hours)*MS_PER_HOUR + (minutes)*MS_PER_MIN + (seconds)*MS_PER_S)
#define START_UNIX_MS INT64_C(1900000000000)

typedef struct {
    uint32_t team;
    uint32_t problem;
    int64_t wall_ms;
    Attempt attempt; /* Without its contest time. */
} SceneRun;

typedef struct {
    Settings *settings;
    GPtrArray *accounts;
    GPtrArray *problems;
    GPtrArray *rulings;
    GArray *runs;     /* SceneRun; run 1 comes first. */
    GPtrArray *loans; /* The attempts' parts. */
    Terms *terms;
    Standings *views[2]; /* By StandingsView; kept up to date as a broker does. */
} Scene;

Scene *scene_new(void);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* For cmocka; *state is the Scene. */
int scene_setup(void **state);
int scene_teardown(void **state);
#define scene_test(test) cmocka_unit_test_setup_teardown(test, scene_setup, scene_teardown)

/* Makes the terms and the standings anew, as after a change of settings. */
void scene_refresh(Scene *scene);

/* Each gives the run's number. */
uint32_t given_attempt(Scene *scene, uint32_t team, uint32_t problem, int64_t wall_ms,
                       Attempt result);
uint32_t given_run(Scene *scene, uint32_t team, uint32_t problem, int64_t wall_ms, Verdict verdict);
void given_result(Scene *scene, uint32_t run, Attempt result);

/* A result that is accepted if it has 100 points. */
Attempt result_of_points(Score score);
/* Likewise, by the scores of its subtasks, and for `runtime` by the times of its cases. */
Attempt result_of_subtasks(Scene *scene, const Score *scores, size_t count);
Attempt result_of_cases(Scene *scene, const int64_t *times_ms, size_t count);

/* Copies the ruling, allowed or not, and gives its number. An interval is by the wall clock. */
uint32_t given_ruling(Scene *scene, int64_t wall_ms, Ruling ruling);
void given_undoing(Scene *scene, int64_t wall_ms, uint32_t ruling);

/* Of the true standings. */
const Total *total_of(Scene *scene, uint32_t team);
const Cell *cell_of(Scene *scene, uint32_t team, uint32_t problem);
uint32_t rank_of(Scene *scene, uint32_t team);
bool is_first(Scene *scene, uint32_t team, uint32_t problem);
