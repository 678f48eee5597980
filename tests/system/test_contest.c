/* A contest from the shell: submitting, verdicts, standings, the clock and clarifications. */
#include "tests/support/contest_rig.h"

#include <string.h>
#include <sys/stat.h>

#define SUM_IN_C                                                                           \
    "#include <stdio.h>\nint main(void) { long long a, b; scanf(\"%lld %lld\", &a, &b);\n" \
    "printf(\"%lld\\n\", a + b); }\n"

static void runs_go_from_the_shell_to_the_standings(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);

    assert_string_equal(rig_judge(rig, "team02", SUM_WRONG), "WA");
    assert_string_equal(rig_judge(rig, "team02", "print(\n"), "CE");
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    Ran in_c = agon(rig, "team03", "submit", rig_source(rig, "sum.c", SUM_IN_C), "--wait");
    assert_status(in_c, 0);
    assert_contains(in_c.out, "Run 4 received: sum.c for problem A, in C.\nAC: Accepted");

    json_t *standings = agon(rig, "team01", "standings", "--json").json;
    assert_string_equal(json_at(standings, "rows.0.team"), "team03");
    assert_string_equal(json_at(standings, "rows.1.team"), "team02");
    assert_string_equal(json_at(standings, "rows.1.penalty"), "20");
    assert_string_equal(json_at(standings, "rows.1.problems.0.first"), "true");
    assert_string_equal(json_at(standings, "rows.2.rank"), "3");
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs"), "[]");
    json_t *rejected = agon(rig, "admin", "runs", "verdict:rejected", "--json").json;
    assert_string_equal(json_at(rejected, "runs.1.verdict"), "CE");
    assert_string_equal(json_at(rejected, "runs.2"), "absent");
}

static void a_rejected_run_exits_with_one_and_shows_the_compiler(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);

    Ran ran =
        agon(rig, "team01", "submit", rig_source(rig, "a.c", "int main() { oops }"), "--wait");

    assert_status(ran, 1);
    assert_contains(ran.out, "oops");
    assert_contains(ran.out, "CE: Compile error");
}

static void a_repeated_file_is_sent_with_a_warning(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    const char *path = rig_source(rig, "a.py", SUM_RIGHT);

    assert_lacks(agon(rig, "team01", "submit", path).err, "same source");
    Ran again = agon(rig, "team01", "submit", path, "--json");

    assert_status(again, 0);
    assert_contains(again.err, "same source as run 1");
    assert_string_equal(json_at(again.json, "run"), "2");
}

static void bad_submissions_are_refused_and_cost_nothing(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Test\nruns_per_minute: 2\nlanguages: [python3]\n");
    rig_start_contest(rig);
    const char *right = rig_source(rig, "a.py", SUM_RIGHT);
    g_autofree char *large = g_strnfill(300000, '#');

    assert_contains(agon(rig, "team01", "submit", rig_source(rig, "a.py", "")).err, "is empty");
    assert_contains(agon(rig, "team01", "submit", rig_source(rig, "a.py", large)).err,
                    "limit is 256 KiB");
    assert_contains(agon(rig, "team01", "submit", right, "--problem", "Z").err, "no problem \"Z\"");
    assert_contains(agon(rig, "team01", "submit", right, "--language", "c").err, "choose python3");
    assert_status(agon(rig, "team01", "submit", "/no/such/a.py"), 2);
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs"), "[]");

    assert_status(agon(rig, "team01", "submit", right), 0);
    assert_status(agon(rig, "team01", "submit", right), 0);
    Ran third = agon(rig, "team01", "submit", right);
    assert_status(third, 1);
    assert_contains(third.err, "2 runs a minute");
}

static void the_freeze_hides_verdicts_from_all_but_the_jury(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_status(agon(rig, "admin", "jury", "freeze"), 0);

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    json_t *own_view = agon(rig, "team01", "standings", "--json").json;
    assert_string_equal(json_at(own_view, "frozen"), "true");
    assert_string_equal(json_at(own_view, "rows.0.solved"), "0");
    assert_true(json_equal(own_view, agon(rig, "admin", "standings", "--public", "--json").json));
    assert_string_equal(json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.solved"),
                        "1");
}

static void a_run_after_the_end_is_kept_but_does_not_count(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Test\nstart_time: 2020-01-01 10:00:00\n");
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);

    Ran late =
        agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT), "--wait", "--json");

    assert_status(late, 1);
    assert_string_equal(json_at(late.json, "verdict"), "AC");
    assert_string_equal(json_at(late.json, "late"), "true");
    assert_string_equal(json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.solved"),
                        "0");
}

static void the_jury_may_try_a_problem_before_the_start(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);

    assert_string_equal(rig_judge(rig, "admin", SUM_RIGHT), "AC");
    assert_status(agon(rig, "admin", "jury", "start"), 0);

    assert_status(agon(rig, "admin", "jury", "start"), 1);
    json_t *standings = agon(rig, "admin", "standings", "--json").json;
    assert_string_equal(json_at(standings, "rows.0.solved"), "0");
    assert_string_equal(json_at(standings, "rows.3"), "absent");
}

static void answers_reach_those_whom_the_jury_chose(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(agon(rig, "team01", "ask", "--problem", "a", "Negative too?"), 0);
    assert_status(agon(rig, "team01", "ask", "Where is lunch?\x1b[2J"), 0);

    assert_status(agon(rig, "admin", "jury", "answer", "1", "--all", "Yes."), 0);
    assert_status(agon(rig, "admin", "jury", "answer", "2", "Downstairs."), 0);
    assert_status(agon(rig, "admin", "jury", "announce", "Ten minutes left."), 0);

    assert_contains(agon(rig, "admin", "jury", "answer", "2", "Upstairs.").err, "already answered");
    const char *asker = agon(rig, "team01", "messages").out;
    assert_contains(asker, "Where is lunch?\\x1b[2J");
    assert_contains(asker, "Downstairs.");
    const char *other = agon(rig, "team02", "messages").out;
    assert_contains(other, "Negative too?");
    assert_contains(other, "Ten minutes left.");
    assert_lacks(other, "lunch");
    assert_lacks(other, "team01");
}

static void a_rejudge_changes_nothing_until_it_is_applied(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/zz.in", "2 2\n");
    rig_write(rig, "problems/sum/tests/zz.ans", "5\n");
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "WA");
    assert_string_equal(rig_judge(rig, "team02", SUM_WRONG), "WA");
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
    rig_write(rig, "problems/sum/tests/zz.ans", "4\n");
    rig_serve(rig);

    json_t *preview = agon(rig, "admin", "jury", "rejudge", "problem:A", "--json").json;
    assert_string_equal(json_at(preview, "runs.0.after"), "AC");
    assert_string_equal(json_at(preview, "runs.1.after"), "WA");
    assert_string_equal(json_at(preview, "moves.0.after.solved"), "1");
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs.0.verdict"),
                        "WA");

    assert_status(agon(rig, "admin", "jury", "rejudge", "team:team01", "--apply"), 2);
    assert_status(
        agon(rig, "admin", "jury", "rejudge", "team:team01", "--apply", "--reason", "Bad test"), 0);
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs.0.verdict"),
                        "AC");

    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    json_t *standings = agon(rig, "team03", "standings", "--json").json;
    assert_string_equal(json_at(standings, "rows.0.team"), "team01");
    assert_string_equal(json_at(standings, "rows.0.solved"), "1");
}

static void a_broken_checker_is_a_judge_error_and_no_penalty(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/output_validator/check.py",
              "raise SystemExit(7 if open(0).read().strip().isdigit() else 43)\n");
    rig_start_contest(rig);

    Ran ran = agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT), "--wait", "--json");

    assert_status(ran, 3);
    assert_string_equal(json_at(ran.json, "verdict"), "JE");
    const char *standings = agon(rig, "admin", "standings").out;
    assert_contains(standings, "?1");
    assert_lacks(standings, "-1");
}

static void serve_judges_with_a_tester_of_its_own(void **state)
{
    Rig *rig = *state;
    rig_serve_with_slots(rig, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    struct stat status;
    assert_int_equal(stat(scratch_path(rig_folder(rig), "state"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(runs_go_from_the_shell_to_the_standings),
        rig_test(a_rejected_run_exits_with_one_and_shows_the_compiler),
        rig_test(a_repeated_file_is_sent_with_a_warning),
        rig_test(bad_submissions_are_refused_and_cost_nothing),
        rig_test(the_freeze_hides_verdicts_from_all_but_the_jury),
        rig_test(a_run_after_the_end_is_kept_but_does_not_count),
        rig_test(the_jury_may_try_a_problem_before_the_start),
        rig_test(answers_reach_those_whom_the_jury_chose),
        rig_test(a_rejudge_changes_nothing_until_it_is_applied),
        rig_test(a_broken_checker_is_a_judge_error_and_no_penalty),
        rig_test(serve_judges_with_a_tester_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
