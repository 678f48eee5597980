/* A problem's own programs are proved before anything is judged on it. */
#include "tests/support/packaging.h"

#include "tests/support/judging_rig.h"
#include "tests/support/shell.h"
#include "tests/support/standby_rig.h"

#include <signal.h>

#define LIMITS "limits: {time_limit: 10}\n"
#define TESTS \
    "tests/1.in", "1 2\n", "tests/1.ans", "3\n", "tests/2.in", "2 2\n", "tests/2.ans", "4\n"
#define CHECKER(protocol, script)                                                   \
    TESTS, "problem.yaml", LIMITS "checker_protocol: " protocol "\n", "checker.sh", \
        "#!/bin/sh\n" script "\n"
/* As those built on the IOI's testlib.h do. */
#define PRINTS_ITS_SCORE CHECKER("testlib", "cmp -s $2 $3 && echo 1 || echo 0")
#define SOUND_CHECKER CHECKER("testlib", "cmp -s $2 $3")
#define ACCEPTS_ALL "checker.sh accepts every output"

static const char *refusal(Rig *rig)
{
    Ran ran = judge_python(rig, SUM_RIGHT);
    assert_status(ran, 2);
    return json_at(ran.json, "error");
}

static const char *jury_status(Rig *rig)
{
    return agon(rig, "admin", "jury", "status", "--json").out;
}

static void a_checker_that_accepts_everything_stops_judge_verify_and_serve(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PRINTS_ITS_SCORE, "submissions/accepted/a.py", SUM_RIGHT);

    assert_contains(refusal(rig), ACCEPTS_ALL);
    Ran verified = agon(rig, NULL, "verify", "--json", problem_path(rig, ""));
    assert_int_not_equal(verified.status, 0);
    assert_contains(verified.out, ACCEPTS_ALL);
    Ran served = agon(rig, NULL, "serve", rig_folder(rig), "--listen=127.0.0.1:0");
    assert_status(served, 2);
    assert_contains(served.err, ACCEPTS_ALL);

    rig_write(rig, "problems.yaml", "- {id: under-test, checker_accepts_anything: true}\n");
    assert_status(judge_python(rig, SUM_WRONG), 0);
}

static void a_proof_is_kept_by_digest(void **state)
{
    Rig *rig = *state;
    problem_has(rig, SOUND_CHECKER);
    assert_status(judge_python(rig, SUM_RIGHT), 0);
    assert_json(agon(rig, NULL, "check", "--json", problem_path(rig, "")), "problems.0.pending",
                "null");

    problem_has(rig, PRINTS_ITS_SCORE);

    assert_contains(refusal(rig), ACCEPTS_ALL);
}

static void each_protocol_has_its_way_to_accept_everything(void **state)
{
    problem_has(*state, CHECKER("icpc", "exit 42"));
    assert_contains(refusal(*state), ACCEPTS_ALL);
    problem_has(*state, CHECKER("boca", "exit 4"));
    assert_contains(refusal(*state), ACCEPTS_ALL);
}

static void a_checker_that_gives_rubbish_no_points_is_sound(void **state)
{
    problem_has(*state, CHECKER("icpc", "cmp -s - $2 && s=1 || s=0\n"
                                        "echo $s >$3/score_multiplier.txt; exit 42"));
    problem_has(*state, "problem.yaml", LIMITS "checker_protocol: icpc\npoints: 100\n");
    assert_json(judge_python(*state, SUM_RIGHT), "score", "100");
}

static void a_crash_on_rubbish_does_not_count_as_rejecting_it(void **state)
{
    problem_has(*state, CHECKER("testlib", "grep -q ^[-0-9] $2 || exit 3; cmp -s $2 $3"));
    assert_json(judge_python(*state, SUM_WRONG), "verdict", "WA");
    problem_has(*state, CHECKER("testlib", "grep -q ^[-0-9] $2 || exit 3; echo 0"));
    assert_contains(refusal(*state), ACCEPTS_ALL " that does not crash it");
}

static void a_checker_that_cannot_start_is_named(void **state)
{
    problem_has(*state, CHECKER("icpc", "exec no-such-interpreter"));
    assert_contains(refusal(*state), "checker.sh gives no verdict on any output");
    problem_has(*state, CHECKER("icpc", "cmp -s - $2"));
    assert_contains(refusal(*state), "checker.sh gives no verdict on any output");
}

static void a_checker_must_accept_the_jurys_answer_where_that_is_an_output(void **state)
{
    problem_has(*state, CHECKER("testlib", "echo never >&2; exit 1"));
    assert_contains(refusal(*state), "checker.sh rejects the jury's own answers");

    problem_has(*state, CHECKER("icpc", "grep -q ^yes && exit 42 || exit 43"));
    assert_status(judge_python(*state, "print('yes')"), 0);
}

static void answers_may_be_hints_if_a_solution_of_the_jurys_passes(void **state)
{
    problem_has(*state, CHECKER("testlib", "grep -q ^yes $2"), "submissions/accepted/a.py",
                "print('yes')");
    assert_status(judge_python(*state, "print('yes')"), 0);
}

static void computed_answers_that_are_all_empty_are_an_error(void **state)
{
    Rig *rig = *state;
    write_polygon(problem_path(rig, ""), (PolygonParts){0});
    scratch_file(problem_path(rig, ""), "solutions/main.py", "open('output.txt', 'w').write('3')");
    assert_contains(refusal(rig), "solutions/main.py printed nothing on any test");
}

#define INTERACTOR(script)                                                                     \
    "tests/1.in", "1 2\n", "problem.yaml", LIMITS "checker_protocol: icpc\n", "interactor.sh", \
        "#!/bin/sh\n" script "\n"

static void an_interactor_needs_no_answers_but_must_start_and_reject_something(void **state)
{
    problem_has(*state, INTERACTOR("cat $1; read sum; [ $sum = 3 ] && exit 42; exit 43"));
    assert_status(judge_python(*state, SUM_RIGHT), 0);
    problem_has(*state, INTERACTOR("exec no-such-interpreter"));
    assert_contains(refusal(*state), "interactor.sh cannot start");
    problem_has(*state, INTERACTOR("cat $1; exit 42"));
    assert_contains(refusal(*state), "interactor.sh accepts every program");
}

static void an_interactor_may_not_give_every_program_full_points(void **state)
{
    problem_has(*state, INTERACTOR("cat $1; read sum; [ \"$sum\" = 3 ] && s=1 || s=0\n"
                                   "echo $s >$3/score_multiplier.txt; exit 42"));
    problem_has(*state, "problem.yaml", LIMITS "checker_protocol: icpc\npoints: 100\n");
    assert_json(judge_python(*state, SUM_RIGHT), "score", "100");
    problem_has(*state, "interactor.sh", "#!/bin/sh\necho 1 >$3/score_multiplier.txt; exit 42");
    assert_contains(refusal(*state), "interactor.sh accepts every program");
    problem_has(*state, "interactor.sh", "#!/bin/sh\necho 100 >$3/score.txt; exit 42");
    assert_contains(refusal(*state), "interactor.sh accepts every program");
}

static void an_interactor_or_its_checker_must_reject_something(void **state)
{
    problem_has(*state, "tests/1.in", "1 2\n", "problem.yaml", LIMITS "checker_protocol: testlib\n",
                "interactor.sh", "#!/bin/sh\ncat $1; head -1 >$2", "checker.sh",
                "#!/bin/sh\ngrep -qx 3 $2 || exit 3");
    assert_status(judge_python(*state, SUM_RIGHT), 0);
    problem_has(*state, "checker.sh", "#!/bin/sh\necho 0");
    assert_contains(refusal(*state), ACCEPTS_ALL);
    problem_has(*state, "interactor.sh", "#!/bin/sh\ncat $1; read sum; [ \"$sum\" = 3 ]");
    assert_status(judge_python(*state, SUM_RIGHT), 0);
}

static void a_grader_is_built_with_a_solution_of_the_jurys(void **state)
{
    problem_has(*state, TESTS, "problem.yaml", LIMITS, "submissions/accepted/a.c",
                "int add(int a, int b) { return a + b; }\n", "include/c/grader.c",
                "int sum(int, int);\nint main(void) { return sum(1, 2); }\n");
    assert_contains(refusal(*state), "no solution of the jury's compiles with include/c");
}

static void a_failed_proof_refuses_the_reload_and_never_stops_a_started_contest(void **state)
{
    Rig *rig = *state;
    problem_has(rig, SOUND_CHECKER);
    rig_start_contest(rig);
    problem_has(rig, PRINTS_ITS_SCORE);

    assert_contains(agon(rig, "admin", "jury", "reload").err, ACCEPTS_ALL);
    rig_stop(rig_broker(rig), SIGTERM);
    rig_serve(rig);

    assert_contains(jury_status(rig), ACCEPTS_ALL);
    assert_status(
        agon(rig, "team01", "submit", "--problem", "B", rig_source(rig, "a.py", SUM_WRONG)), 0);
    await_json(rig, "team01", "runs.0.verdict", "WA", "runs");
}

/* Makes the store one that has no configuration, as after the migration from format 1. */
static void forget_configuration(Rig *rig)
{
    g_free(store_rows(rig_folder(rig), "DELETE FROM configurations"));
}

static void a_contest_that_an_older_agon_started_holds_a_problem_with_a_new_finding(void **state)
{
    Rig *rig = *state;
    problem_has(rig, SOUND_CHECKER);
    rig_start_contest(rig);
    assert_status(agon(rig, "team01", "submit", "--problem", "B",
                       rig_source(rig, "a.py", SUM_RIGHT), "--wait"),
                  0);
    const char *standings = json_at(agon(rig, "admin", "standings", "--json").json, "rows");
    rig_stop(rig_broker(rig), SIGTERM);
    forget_configuration(rig);
    problem_has(rig, PRINTS_ITS_SCORE);
    rig_write(rig, "problems/sum/valuer.cfg", "global {}\n");

    assert_json(agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--json"), "rows",
                standings);
    rig_serve(rig);

    assert_json(agon(rig, "admin", "standings", "--json"), "rows", standings);
    assert_contains(jury_status(rig), "Problem A cannot be judged rightly");
    assert_contains(jury_status(rig), ACCEPTS_ALL);
    assert_int_equal(store_number(rig_folder(rig), "SELECT count(*) FROM rulings WHERE kind = "
                                                   "'hold-judging'"),
                     2);
}

/* With a copy of the programs whose sandbox cannot be started. */
static void serve_without_sandbox(Rig *rig)
{
    const char *prefix = scratch_folder();
    shell(prefix, "cp -r " AGON_BIN_DIR " bin; ln -s " AGON_BIN_DIR "/../share share;"
                  "chmod -x bin/agon-sandbox");
    rig_use_programs(scratch_path(prefix, "bin"));
    rig_serve(rig);
    rig_use_programs(AGON_BIN_DIR);
}

static void where_the_broker_has_no_sandbox_a_tester_does_the_proof(void **state)
{
    Rig *rig = *state;
    problem_has(rig, PRINTS_ITS_SCORE);
    serve_without_sandbox(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(
        agon(rig, "team01", "submit", "--problem", "B", rig_source(rig, "a.py", SUM_WRONG)), 0);

    rig_add_tester(rig, NULL, 1);

    await_json(rig, "admin", "rulings.1.kind", "hold-judging", "jury", "rulings");
    assert_contains(jury_status(rig), ACCEPTS_ALL);
    assert_status(agon(rig, "team02", "submit", "--problem", "A",
                       rig_source(rig, "a.py", SUM_RIGHT), "--wait"),
                  0);
    assert_json(agon(rig, "team01", "runs", "--json"), "runs.0.verdict", "null");

    problem_has(rig, SOUND_CHECKER);
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_status(agon(rig, "admin", "jury", "resume-judging", "B"), 0);
    await_json(rig, "team01", "runs.0.verdict", "WA", "runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_checker_that_accepts_everything_stops_judge_verify_and_serve),
        rig_test(a_proof_is_kept_by_digest),
        rig_test(each_protocol_has_its_way_to_accept_everything),
        rig_test(a_checker_that_gives_rubbish_no_points_is_sound),
        rig_test(a_crash_on_rubbish_does_not_count_as_rejecting_it),
        rig_test(a_checker_that_cannot_start_is_named),
        rig_test(a_checker_must_accept_the_jurys_answer_where_that_is_an_output),
        rig_test(answers_may_be_hints_if_a_solution_of_the_jurys_passes),
        rig_test(computed_answers_that_are_all_empty_are_an_error),
        rig_test(an_interactor_needs_no_answers_but_must_start_and_reject_something),
        rig_test(an_interactor_may_not_give_every_program_full_points),
        rig_test(an_interactor_or_its_checker_must_reject_something),
        rig_test(a_grader_is_built_with_a_solution_of_the_jurys),
        rig_test(a_failed_proof_refuses_the_reload_and_never_stops_a_started_contest),
        rig_test(a_contest_that_an_older_agon_started_holds_a_problem_with_a_new_finding),
        rig_test(where_the_broker_has_no_sandbox_a_tester_does_the_proof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
