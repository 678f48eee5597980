/* What the jury says of a problem is as secret as the problem. */
#include "tests/support/contest_rig.h"

#include <signal.h>

static void announce_twice(Rig *rig)
{
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "announce", "--problem", "A", "Use big numbers."), 0);
    assert_status(agon(rig, "admin", "jury", "announce", "Welcome."), 0);
}

static void assert_only_the_general_one_is_seen(Rig *rig)
{
    Ran ran = agon(rig, "team01", "messages", "--json");
    assert_contains(ran.out, "Welcome.");
    assert_lacks(ran.out, "big numbers");
}

static void an_announcement_on_a_problem_waits_for_the_start(void **state)
{
    Rig *rig = *state;
    announce_twice(rig);
    assert_only_the_general_one_is_seen(rig);
    rig_stop(rig_broker(rig), SIGTERM);
    rig_serve(rig);
    assert_only_the_general_one_is_seen(rig);

    agon(rig, "admin", "jury", "start");

    assert_contains(agon(rig, "team01", "messages", "--json").out, "big numbers");
}

static void it_waits_even_if_its_problem_leaves_the_contest(void **state)
{
    Rig *rig = *state;
    announce_twice(rig);
    rig_write(rig, "problems/other/problem.yaml", "limits: {time_limit: 1}");
    rig_write(rig, "problems/other/tests/1.in", "1");
    rig_write(rig, "problems/other/tests/1.ans", "1");
    rig_write(rig, "problems.yaml", "- {id: other, label: A}");

    assert_status(agon(rig, "admin", "jury", "reload"), 0);

    assert_only_the_general_one_is_seen(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(an_announcement_on_a_problem_waits_for_the_start),
        rig_test(it_waits_even_if_its_problem_leaves_the_contest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
