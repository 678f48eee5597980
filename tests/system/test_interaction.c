/* Interactive problems. A scene is what the solution does, a bar, and what the interactor does. */
#include "tests/support/judging_rig.h"

static void make_interactive(Rig *rig, const char *limits)
{
    g_autofree char *puppet = NULL;
    assert_true(g_file_get_contents(PUPPET_PATH, &puppet, NULL, NULL));
    g_autofree char *yaml =
        g_strdup_printf("points: 100\nchecker_protocol: icpc\nlimits: {%s}\n", limits);
    problem_has(rig, "interactor.c", puppet, "problem.yaml", yaml);
}

/* A nap makes one side the last to end; without one, either may be. */
static const Scene endings[] = {
    {"say hear | hear say exit:42", "AC", NULL},
    {"say | hear nap:5 say exit:42", "AC", NULL},
    {"say nap:5 say | hear exit:42", "AC", NULL},
    {"say drain | hear exit:42", "AC", NULL},
    {"drain say | say close hear exit:42", "AC", NULL},
    /* Rejected, and then it fails. */
    {"say drain abort | hear exit:43", "WA", NULL},
    {"say drain spin | hear exit:43", "WA", NULL},
    {"say hear abort | hear say exit:43", "WA", NULL},
    {"say hear abort | hear say nap:5 exit:43", "WA", NULL},
    {"say hear exit:1 | hear say nap:5 say exit:43", "WA", NULL},
    /* It fails first. */
    {"abort | hear exit:42", "RTE", "signal 6"},
    {"say abort | nap:5 hear say hear exit:42", "RTE", "signal 6"},
    {"say abort | hear nap:5 exit:42", "RTE", "signal 6"},
    {"say nap:5 abort | hear exit:42", "RTE", "signal 6"},
    /* It leaves too early. */
    {"exit:0 | hear exit:42", "WA", NULL},
    {"exit:0 | nap:5 say say hear exit:42", "WA", NULL},
};

static void the_order_of_exits_does_not_change_a_verdict(void **state)
{
    make_interactive(*state, "time_limit: 10");
    play(*state, endings, 3);
}

static void *spin(void *is_over)
{
    while (!g_atomic_int_get((int *)is_over))
        continue;
    return NULL;
}

static void each_order_gives_one_verdict_200_times_under_load(void **state)
{
    skip_unless(is_full_test_run(), "it keeps the machine busy");
    make_interactive(*state, "time_limit: 10");
    static int is_over;
    GThread *load[] = {g_thread_new("load", spin, &is_over), g_thread_new("load", spin, &is_over)};
    play(*state, endings, 200);
    g_atomic_int_set(&is_over, true);
    for (size_t i = 0; i < G_N_ELEMENTS(load); i++)
        g_thread_join(load[i]);
}

static void a_broken_pipe_in_the_interactor_is_no_judge_error(void **state)
{
    static const Scene scenes[] = {
        {"exit:0 | flood:1", "WA", "still writing"},
        {"exit:0 | ignore-sigpipe flood:1", "WA", "still writing"},
        {"abort | flood:1", "RTE", NULL},
        {"flood:1 | exit:42", "OLE", NULL},
        {"flood:1 | exit:43", "WA", NULL},
        {"touch:800 | hear exit:42", "MLE", NULL},
    };
    make_interactive(*state, "time_limit: 10, memory: 64");
    play(*state, scenes, 1);
}

static void a_pair_that_is_stuck_gets_a_verdict(void **state)
{
    static const Scene scenes[] = {
        {"hear | hear exit:42", "TLE", "wall clock"},
        {"flood:1 | flood:1", "TLE", "wall clock"},
        {"flood:1 | drain exit:42", "TLE", NULL},
        {"say spin | hear exit:42", "TLE", NULL},
    };
    make_interactive(*state, "time_limit: 0.1");
    play(*state, scenes, 1);
}

static void a_slow_interactor_does_not_use_up_the_solutions_time(void **state)
{
    skip_unless(is_full_test_run(), "it takes several seconds");
    static const Scene scenes[] = {{"hear say | burn:2600 say hear exit:42", "AC", NULL}};
    make_interactive(*state, "time_limit: 0.1");
    play(*state, scenes, 1);
}

static void an_interactor_that_crashes_is_a_judge_error(void **state)
{
    static const Scene scenes[] = {
        {"say drain abort | hear abort", "JE", "the interactor was ended by signal 6"}};
    make_interactive(*state, "time_limit: 10");
    assert_status(play(*state, scenes, 1), 3);
}

static void an_interactor_that_hangs_is_a_judge_error(void **state)
{
    static const Scene scenes[] = {{"say | spin", "JE", "the interactor went past the time limit"}};
    make_interactive(*state, "time_limit: 10, validation_time: 0.1");
    assert_status(play(*state, scenes, 1), 3);
}

static void a_contest_judges_it_and_shows_only_the_dialogue(void **state)
{
    Rig *rig = *state;
    make_interactive(rig, "time_limit: 10");
    problem_has(rig, "tests/sample.in", "say | hear exit:42 classified", "tests/sample.interaction",
                "<greetings\n>ok\n", "tests/1.in", "say | hear exit:42", "tests/2.in",
                "say | hear exit:43");

    Ran ran = submit_files(rig, PUPPET_PATH);

    assert_json(ran, "runs.0.verdict", "WA");
    assert_json(ran, "runs.0.score", "50");
    Ran statement = agon(rig, "team01", "statement", "B");
    assert_contains(statement.out, "greetings");
    assert_lacks(statement.out, "classified");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_order_of_exits_does_not_change_a_verdict),
        rig_test(each_order_gives_one_verdict_200_times_under_load),
        rig_test(a_broken_pipe_in_the_interactor_is_no_judge_error),
        rig_test(a_pair_that_is_stuck_gets_a_verdict),
        rig_test(a_slow_interactor_does_not_use_up_the_solutions_time),
        rig_test(an_interactor_that_crashes_is_a_judge_error),
        rig_test(an_interactor_that_hangs_is_a_judge_error),
        rig_test(a_contest_judges_it_and_shows_only_the_dialogue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
