/* `agon rehearse`. */
#include "tests/support/shell.h"

#include <signal.h>

#define STATE_PRINT "cd state; find . -type f ! -name 'contest.db-*' | sort | xargs sha256sum"

/* The broker has been stopped, and its tester is looking for it. */
static void serve_once(Rig *rig)
{
    rig_write(rig, "contest.yaml", "name: Cup\nduration: 5h\nlanguages: [python3]\n");
    rig_write(rig, "problems/sum/submissions/accepted/sum.py", SUM_RIGHT);
    rig_write(rig, "problems/sum/submissions/wrong_answer/minus.py", SUM_WRONG);
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
    await_json(rig, "admin", "testers.0.tester", "tester1", "jury", "testers");
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
}

static void the_real_tester_follows_there_and_back_and_the_store_is_untouched(void **state)
{
    Rig *rig = *state;
    serve_once(rig);
    const char *before = shell(rig_folder(rig), STATE_PRINT);
    Ran ran = agon(rig, NULL, "rehearse", rig_folder(rig), "--slots=0", "--testers=1", "--runs=2",
                   "--rate=10", "--json");

    assert_string_equal(json_at(ran.json, "faults"), "[]");
    assert_status(ran, 0);
    assert_string_equal(json_at(ran.json, "ready"), "true");
    assert_string_equal(json_at(ran.json, "testers.0.tester"), "tester1");
    assert_string_equal(json_at(ran.json, "testers.0.runs"), "2");
    assert_string_equal(json_at(ran.json, "questions"), "3");
    assert_string_equal(json_at(ran.json, "testers_needed"), "1");
    assert_contains(json_at(ran.json, "notes"),
                    "sum.c was not sent: teams cannot use its language");
    assert_string_equal(shell(rig_folder(rig), STATE_PRINT), before);

    rig_serve(rig);
    assert_string_equal(json_at(agon(rig, "admin", "runs", "--json").json, "runs"), "[]");
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
}

static void a_wrong_verdict_and_too_few_slots_are_not_ready(void **state)
{
    Rig *rig = *state;
    serve_once(rig);
    rig_write(rig, "problems/sum/submissions/accepted/broken.py", SUM_WRONG);
    Ran ran = agon(rig, NULL, "rehearse", rig_folder(rig), "--slots=0", "--testers=1", "--runs=6",
                   "--rate=100000");

    assert_status(ran, 1);
    assert_contains(ran.out, "Verdicts  6, of which 2 wrong");
    assert_contains(ran.out, "Not ready:");
    assert_contains(ran.out, "broken.py got WA from tester1 (wrong 2 of 2 times)");
    assert_contains(ran.out, "and the testers have 1; add testers");
}

static void nobody_but_a_tester_in_good_standing_gets_in(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_contains(agon(rig, NULL, "rehearse", rig_folder(rig)).err, "stop it first");
    assert_status(agon(rig, "admin", "jury", "disable", "tester1", "--reason", "stolen"), 0);
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
    GSubprocess *rehearsal =
        rig_launch(rig, NULL, (const char *[]){"rehearse", rig_folder(rig), "--slots=0", NULL});

    const char *const logins[] = {"team01", "admin", "standby"};
    for (size_t i = 0; i < G_N_ELEMENTS(logins); i++)
        assert_contains(agon(rig, logins[i], "statement", "A").err, "the jury is rehearsing");
    assert_contains(agon(rig, "tester1", "tester").err, "password");
    assert_contains(agon(rig, NULL, "serve", rig_folder(rig)).err, "stop it first");
    assert_int_equal(rig_stop(rehearsal, SIGTERM), 3);
    assert_false(g_file_test(scratch_path(rig_folder(rig), "state/rehearsal"), G_FILE_TEST_EXISTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_real_tester_follows_there_and_back_and_the_store_is_untouched),
        rig_test(a_wrong_verdict_and_too_few_slots_are_not_ready),
        rig_test(nobody_but_a_tester_in_good_standing_gets_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
