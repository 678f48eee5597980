/* Contest time, the phases, and which rulings the clock allows when. */
#include "tests/support/scoring_rig.h"

static const Clock *clock_of(Scene *scene)
{
    scene_refresh(scene);
    return scene->terms->clock;
}

static int64_t time_at(Scene *scene, int64_t wall_ms)
{
    return clock_contest_ms(clock_of(scene), START_UNIX_MS + wall_ms);
}

static Phase phase_at(Scene *scene, uint32_t team, int64_t wall_ms)
{
    return clock_phase(clock_of(scene), team, START_UNIX_MS + wall_ms);
}

static uint32_t given(Scene *scene, RulingKind kind, int64_t wall_ms)
{
    return given_ruling(scene, wall_ms, (Ruling){.kind = kind});
}

static uint32_t given_removal(Scene *scene, int64_t from_ms, int64_t to_ms)
{
    return given_ruling(
        scene, to_ms,
        (Ruling){.kind = RULING_REMOVE_INTERVAL, .from_unix_ms = from_ms, .to_unix_ms = to_ms});
}

/* The clock's objection, or "" if it has none. A loan. */
static const char *objection(Scene *scene, RulingKind kind, int64_t wall_ms, int64_t amount)
{
    Ruling ruling = {.kind = kind, .at_unix_ms = START_UNIX_MS + wall_ms, .amount = amount};
    g_autoptr(GError) error = NULL;
    return clock_allows(clock_of(scene), &ruling, &error) ? "" : g_intern_string(error->message);
}

static void each_phase_begins_at_its_own_millisecond(void **state)
{
    Scene *scene = *state;
    assert_int_equal(phase_at(scene, TEAM_X, -1), PHASE_BEFORE);
    assert_int_equal(phase_at(scene, TEAM_X, 0), PHASE_RUNNING);
    assert_int_equal(phase_at(scene, TEAM_X, AT(4, 0, 0) - 1), PHASE_RUNNING);
    assert_int_equal(phase_at(scene, TEAM_X, AT(4, 0, 0)), PHASE_FROZEN);
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 0, 0) - 1), PHASE_FROZEN);
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 0, 0)), PHASE_ENDED);

    given(scene, RULING_THAW, AT(5, 10, 0));
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 10, 0)), PHASE_THAWED);
    given(scene, RULING_FINALIZE, AT(5, 20, 0));
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 20, 0)), PHASE_FINALIZED);
    given(scene, RULING_ANALYSIS, AT(5, 30, 0));
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 30, 0)), PHASE_ANALYSIS);
}

static void a_held_start_waits_for_the_jury(void **state)
{
    Scene *scene = *state;
    given(scene, RULING_HOLD, -AT(0, 5, 0));
    assert_int_equal(phase_at(scene, TEAM_X, AT(0, 10, 0)), PHASE_BEFORE);

    given(scene, RULING_START, AT(0, 15, 0));
    assert_int_equal(time_at(scene, AT(0, 20, 0)), AT(0, 5, 0));
    assert_contains(objection(scene, RULING_START, AT(0, 20, 0), 0), "already started");
}

static void a_recorded_start_no_longer_follows_the_settings(void **state)
{
    Scene *scene = *state;
    given(scene, RULING_START, 0);

    scene->settings->start_unix_ms += MS_PER_HOUR;

    assert_int_equal(time_at(scene, AT(0, 20, 0)), AT(0, 20, 0));
}

static void pausing_and_extending_move_no_earlier_run(void **state)
{
    Scene *scene = *state;
    given(scene, RULING_PAUSE, AT(1, 0, 0));
    assert_int_equal(time_at(scene, AT(9, 0, 0)), AT(1, 0, 0));
    assert_int_equal(clock_unix_ms(clock_of(scene), AT(2, 0, 0)), CLOCK_NEVER);

    given(scene, RULING_RESUME, AT(1, 30, 0));
    given_ruling(scene, AT(2, 0, 0), (Ruling){.kind = RULING_EXTEND, .amount = AT(0, 10, 0)});

    assert_int_equal(time_at(scene, AT(0, 59, 0)), AT(0, 59, 0));
    assert_int_equal(time_at(scene, AT(1, 31, 0)), AT(1, 1, 0));
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 40, 0) - 1), PHASE_FROZEN);
    assert_int_equal(phase_at(scene, TEAM_X, AT(5, 40, 0)), PHASE_ENDED);
}

static void a_removed_interval_moves_runs_and_the_end_until_it_is_undone(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_X, PROBLEM_A, AT(1, 10, 0), VERDICT_AC);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(1, 30, 0), VERDICT_AC);
    uint32_t removal = given_removal(scene, AT(1, 0, 0), AT(1, 20, 0));
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 60);
    assert_int_equal(total_of(scene, TEAM_Y)->penalty_min, 70);
    assert_int_equal(clock_unix_ms(clock_of(scene), AT(5, 0, 0)), START_UNIX_MS + AT(5, 20, 0));

    given_undoing(scene, AT(2, 0, 0), removal);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 70);
    assert_int_equal(total_of(scene, TEAM_Y)->penalty_min, 90);
}

static void runs_in_a_removed_interval_keep_their_order(void **state)
{
    Scene *scene = *state;
    given_run(scene, TEAM_Y, PROBLEM_A, AT(1, 5, 0), VERDICT_WA);
    given_run(scene, TEAM_Y, PROBLEM_A, AT(1, 6, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(1, 7, 0), VERDICT_AC);
    given_run(scene, TEAM_X, PROBLEM_A, AT(1, 8, 0), VERDICT_WA);

    given_removal(scene, AT(1, 0, 0), AT(1, 20, 0));

    assert_int_equal(total_of(scene, TEAM_Y)->penalty_min, 80);
    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 60);
    assert_true(is_first(scene, TEAM_Y, PROBLEM_A));
}

static void overlapping_gaps_count_once(void **state)
{
    Scene *scene = *state;
    given(scene, RULING_PAUSE, AT(1, 10, 0));
    given(scene, RULING_RESUME, AT(1, 15, 0));
    given_removal(scene, AT(1, 0, 0), AT(1, 20, 0));
    given_removal(scene, AT(1, 12, 0), AT(1, 30, 0));

    assert_int_equal(time_at(scene, AT(2, 0, 0)), AT(1, 30, 0));
    assert_int_equal(clock_unix_ms(clock_of(scene), AT(1, 30, 0)), START_UNIX_MS + AT(2, 0, 0));
}

static void an_extension_moves_only_a_freeze_that_is_yet_to_come(void **state)
{
    Scene *scene = *state;
    given_ruling(scene, AT(3, 0, 0), (Ruling){.kind = RULING_EXTEND, .amount = AT(0, 30, 0)});
    assert_int_equal(clock_of(scene)->freeze_contest_ms, AT(4, 30, 0));

    given_ruling(scene, AT(4, 40, 0), (Ruling){.kind = RULING_EXTEND, .amount = AT(0, 30, 0)});
    assert_int_equal(clock_of(scene)->freeze_contest_ms, AT(4, 30, 0));
    assert_int_equal(clock_end_contest_ms(clock_of(scene), TEAM_X), AT(6, 0, 0));
}

static void shortening_hides_nothing_that_was_public_and_ends_nothing_in_the_past(void **state)
{
    Scene *scene = *state;
    assert_contains(objection(scene, RULING_EXTEND, AT(3, 50, 0), -AT(1, 10, 0)), "in the past");

    given_ruling(scene, AT(3, 50, 0), (Ruling){.kind = RULING_EXTEND, .amount = -AT(0, 30, 0)});

    assert_int_equal(clock_of(scene)->freeze_contest_ms, AT(3, 50, 0));
}

static void the_jurys_freeze_stays_with_the_runs_when_an_interval_is_removed(void **state)
{
    Scene *scene = *state;
    given(scene, RULING_FREEZE, AT(2, 0, 0));
    given_run(scene, TEAM_X, PROBLEM_A, AT(2, 1, 0), VERDICT_AC);

    given_removal(scene, AT(1, 0, 0), AT(1, 20, 0));

    assert_int_equal(standings_total(scene->views[STANDINGS_PUBLIC], TEAM_X)->solved, 0);
}

static void extra_time_goes_to_a_team_or_a_room_and_holds_up_the_thaw(void **state)
{
    Scene *scene = *state;
    Ruling extra = {.kind = RULING_EXTRA_TIME,
                    .team = (char *)"x y",
                    .room = (char *)"Lab 2",
                    .amount = AT(0, 10, 0)};
    given_ruling(scene, AT(1, 0, 0), extra);
    given_ruling(scene, AT(1, 0, 0),
                 (Ruling){.kind = RULING_EXTRA_TIME, .team = (char *)"x", .amount = AT(0, 5, 0)});
    for (uint32_t team = TEAM_X; team <= TEAM_Z; team++)
        given_run(scene, team, PROBLEM_A, AT(5, 12, 0), VERDICT_AC);

    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 312);
    assert_int_equal(total_of(scene, TEAM_Y)->solved, 0);
    assert_int_equal(phase_at(scene, TEAM_Y, AT(5, 5, 0)), PHASE_FROZEN);
    assert_int_equal(phase_at(scene, TEAM_Z, AT(5, 5, 0)), PHASE_ENDED);
    assert_contains(objection(scene, RULING_THAW, AT(5, 14, 0), 0), "extra time");
    assert_contains(objection(scene, RULING_ANALYSIS, AT(5, 14, 0), 0), "extra time");
    assert_string_equal(objection(scene, RULING_THAW, AT(5, 15, 0), 0), "");
}

static void rulings_out_of_their_phase_are_refused_with_the_reason(void **state)
{
    Scene *scene = *state;
    assert_contains(objection(scene, RULING_PAUSE, -1, 0), "has not started");
    assert_contains(objection(scene, RULING_RESUME, AT(1, 0, 0), 0), "not paused");
    assert_contains(objection(scene, RULING_FINALIZE, AT(1, 0, 0), 0), "still running");
    assert_contains(objection(scene, RULING_FREEZE, AT(4, 30, 0), 0), "already frozen");
    assert_contains(objection(scene, RULING_PAUSE, AT(5, 0, 0), 0), "is over");
    assert_contains(objection(scene, RULING_ANALYSIS, AT(5, 0, 0), 0), "thaw the standings first");

    given(scene, RULING_THAW, AT(5, 0, 0));
    assert_contains(objection(scene, RULING_EXTEND, AT(5, 1, 0), 1), "the results are out");
    given(scene, RULING_FINALIZE, AT(5, 2, 0));
    assert_contains(objection(scene, RULING_PENALTY, AT(5, 3, 0), 1), "the results are final");
}

static void hour_189_is_hour_189(void **state)
{
    Scene *scene = *state;
    scene->settings->duration_ms = AT(200, 0, 0);
    given_run(scene, TEAM_X, PROBLEM_A, AT(189, 1, 2), VERDICT_AC);

    assert_int_equal(total_of(scene, TEAM_X)->penalty_min, 189 * 60 + 1);
    assert_string_equal(format_clock(time_at(scene, AT(189, 1, 2))).text, "189:01:02");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(each_phase_begins_at_its_own_millisecond),
        scene_test(a_held_start_waits_for_the_jury),
        scene_test(a_recorded_start_no_longer_follows_the_settings),
        scene_test(pausing_and_extending_move_no_earlier_run),
        scene_test(a_removed_interval_moves_runs_and_the_end_until_it_is_undone),
        scene_test(runs_in_a_removed_interval_keep_their_order),
        scene_test(overlapping_gaps_count_once),
        scene_test(an_extension_moves_only_a_freeze_that_is_yet_to_come),
        scene_test(shortening_hides_nothing_that_was_public_and_ends_nothing_in_the_past),
        scene_test(the_jurys_freeze_stays_with_the_runs_when_an_interval_is_removed),
        scene_test(extra_time_goes_to_a_team_or_a_room_and_holds_up_the_thaw),
        scene_test(rulings_out_of_their_phase_are_refused_with_the_reason),
        scene_test(hour_189_is_hour_189),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
