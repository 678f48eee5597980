/* Sources that no compiler can read, and problems that have no samples to try a source on. */
#include "tests/support/ending.h"
#include "tests/support/judge_rig.h"
#include "tests/support/judging_rig.h"

#define CRASH "raise SystemExit(1)\n"

static const char *save_as(Rig *rig, const char *name, const char *text, const char *encoding)
{
    size_t size_bytes = 0;
    g_autofree char *bytes = g_convert(text, -1, encoding, "UTF-8", NULL, &size_bytes, NULL);
    const char *path = rig_source(rig, name, "");
    assert_true(g_file_set_contents(path, bytes, (gssize)size_bytes, NULL));
    return path;
}

static void assert_refused_as_utf16(Ran ran)
{
    assert_status(ran, 2);
    assert_contains(ran.err, "a.py is saved in UTF-16");
}

static void a_source_in_utf16_is_refused_and_costs_nothing(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Test\nruns_per_problem: 1\ntries_per_minute: 1\n");
    rig_start_contest(rig);
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    static const char *const texts[] = {"\xef\xbb\xbf" SUM_RIGHT, SUM_RIGHT,
                                        "# Сумма двух чисел, 两个数的和\r\n" SUM_RIGHT};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings) * G_N_ELEMENTS(texts); i++) {
        const char *path = save_as(rig, "a.py", texts[i / 2], encodings[i % 2]);
        assert_refused_as_utf16(agon(rig, "team01", "submit", path));
        assert_refused_as_utf16(agon(rig, "team01", "try", path));
        assert_refused_as_utf16(
            agon(rig, NULL, "judge", scratch_path(rig_folder(rig), "problems/sum"), path));
    }
    assert_status(agon(rig, "team01", "try", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
}

/* Problem B, in an olympiad that is under way. */
static void start_without_samples(Rig *rig, const char *problem_yaml)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) start = g_date_time_add_minutes(now, -10);
    g_autofree char *settings = g_date_time_format(
        start, "name: Test\nstart_time: %FT%TZ\nduration: 2h\nscoring: olympiad\n");
    rig_write(rig, "contest.yaml", settings);
    problem_has(rig, "problem.yaml", problem_yaml, "tests/1.in", "73910 1\n", "tests/1.ans",
                "73911\n", "tests/2.in", "2 2\n", "tests/2.ans", "4\n");
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
}

static Ran send_file(Rig *rig, const char *path)
{
    return agon(rig, "team01", "submit", path, "--problem", "B", "--wait", "--json");
}

static void a_try_without_samples_says_that_nothing_was_run(void **state)
{
    Rig *rig = *state;
    start_without_samples(rig, "limits: {time_limit: 5}\n");
    const char *crash = rig_source(rig, "b.py", CRASH);

    Ran tried = agon(rig, "team01", "try", crash);

    assert_status(tried, 1);
    assert_contains(tried.out, "Nothing was run");
    assert_json(agon(rig, "team01", "try", crash, "--json"), "verdict", "null");
    assert_verdict(agon(rig, "team01", "try", rig_source(rig, "b.py", "("), "--json"), "CE");
    assert_verdict(agon(rig, "team01", "try", crash, "--input", crash, "--json"), "RTE");
}

static void without_samples_a_crash_does_not_displace_a_right_run(void **state)
{
    Rig *rig = *state;
    start_without_samples(rig, "limits: {time_limit: 5}\n");
    assert_verdict(send_file(rig, rig_source(rig, "b.py", SUM_RIGHT)), "AC");

    Ran crashed = send_file(rig, rig_source(rig, "b.py", "print(input())\n" CRASH));

    assert_verdict(crashed, "RTE");
    assert_lacks(crashed.out, "73910");
    rig_end_contest(rig);
    await_json(rig, "admin", "rows.0.score", "100", "standings");
}

static void part_of_the_first_tests_points_is_a_pass(void **state)
{
    Rig *rig = *state;
    problem_has(rig, "checker.py",
                "import sys\nif not open(sys.argv[2]).read().strip().isdigit(): sys.exit(1)\n"
                "print('points 50', file=sys.stderr)\nsys.exit(7)\n");
    start_without_samples(rig, "limits: {time_limit: 5}\npoints: 100\n"
                               "checker_protocol: testlib\nchecker_full_points: 100\n");

    assert_verdict(send_file(rig, rig_source(rig, "b.py", SUM_RIGHT)), "AC");

    rig_end_contest(rig);
    await_json(rig, "admin", "rows.0.score", "50", "standings");
}

static void outputs_may_be_in_utf16_and_may_leave_out_the_first_test(void **state)
{
    Rig *rig = *state;
    start_without_samples(rig, "type: output-only\npoints: 100\n");

    assert_verdict(send_file(rig, save_as(rig, "1.out", "73911\n", "UTF-16")), "AC");
    assert_verdict(send_file(rig, rig_source(rig, "2.out", "4\n")), "AC");

    rig_end_contest(rig);
    await_json(rig, "admin", "rows.0.score", "50", "standings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_source_in_utf16_is_refused_and_costs_nothing),
        rig_test(a_try_without_samples_says_that_nothing_was_run),
        rig_test(without_samples_a_crash_does_not_displace_a_right_run),
        rig_test(part_of_the_first_tests_points_is_a_pass),
        rig_test(outputs_may_be_in_utf16_and_may_leave_out_the_first_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
