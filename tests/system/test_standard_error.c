/* Debug text on standard error is cut, and the answer is judged. */
#include "tests/support/judging_rig.h"

#define ONE_TEST "tests/1.in", "say\n", "tests/1.ans", "ok\n"

static void any_amount_of_debug_text_leaves_the_verdict_alone(void **state)
{
    static const Scene scenes[] = {
        {"chatter:10000 say", "AC", NULL},
        {"chatter:1000000 say", "AC", NULL},
        {"chatter:10000 say say", "WA", "expected the end of the output"},
        {"chatter:10000 flood:1", "OLE", "output limit"},
    };
    problem_has(*state, "problem.yaml", "points: 100\nlimits: {time_limit: 9, memory: 32}");
    play(*state, scenes, 1);
}

static void endless_debug_text_ends_at_the_time_limit(void **state)
{
    static const Scene scenes[] = {{"flood:2", "TLE", "time limit"}};
    problem_has(*state, "problem.yaml", "points: 100\nlimits: {time_limit: 0.2}");
    play(*state, scenes, 1);
}

static void the_jury_sees_its_start_and_the_runtimes_last_words_count(void **state)
{
    Rig *rig = *state;
    problem_has(rig, ONE_TEST, "problem.yaml", "limits: {time_limit: 9}");
    const char *source = rig_source(rig, "a.py",
                                    "import sys\n"
                                    "print('first words', 'x' * 10**7, file=sys.stderr)\n"
                                    "raise MemoryError\n");

    assert_json(submit_files(rig, source), "runs.0.verdict", "MLE");

    const char *folder = scratch_folder();
    assert_status(agon(rig, "admin", "jury", "run", "1", "--save", "*.err", "--into", folder), 0);
    g_autofree char *shown = NULL;
    g_file_get_contents(scratch_path(folder, "test-1-excerpt.err"), &shown, NULL, NULL);
    assert_true(shown && g_str_has_prefix(shown, "first words xxx"));
}

static void an_interactive_program_may_write_it_too(void **state)
{
    static const Scene scenes[] = {{"chatter:10000 say|hear exit:42", "AC", NULL}};
    g_autofree char *puppet = NULL;
    assert_true(g_file_get_contents(PUPPET_PATH, &puppet, NULL, NULL));
    problem_has(*state, "problem.yaml", "type: [interactive]\npoints: 100\nlimits: {time_limit: 9}",
                "output_validator/puppet.c", puppet);
    play(*state, scenes, 1);
}

static void a_runner_gets_its_start(void **state)
{
    Rig *rig = *state;
    g_autofree char *make = g_find_program_in_path("make");
    skip_unless(make != NULL, "it needs make");
    problem_has(rig, "problem.yaml",
                "runner: runner.py\ntarget: puppet\ncases: [one]\n"
                "files: [puppet.c, {name: Makefile, default: usual.mk}]\n"
                "limits: {output: 1}\nfailed_case_seconds: 9\n",
                "usual.mk", "puppet: puppet.c\n", "cases/one", "", "runner.py",
                "import json, subprocess, sys\n"
                "ran = subprocess.run([sys.argv[-1]], input=b'chatter:10000 say', "
                "capture_output=True)\n"
                "is_fine = ran.stdout == b'ok\\n' and ran.stderr.startswith(b'first words')\n"
                "print(json.dumps({'passed': is_fine and len(ran.stderr) < 2e6, 'time': 1}))\n");
    assert_string_equal(verdicts_of(judge_files(rig, PUPPET_PATH)), "AC");
}

/* The limit is 1 MiB, and the amounts are in KiB. */
static Ran judge_amounts(Rig *rig, const char *version, const char *amounts)
{
    g_autofree char *yaml =
        g_strconcat(version, "name: B\nlimits: {time_limit: 9, output: 1}", NULL);
    problem_has(rig, "problem.yaml", yaml, "data/secret/1.in", amounts, "data/secret/1.ans", "ok");
    return judge_python(rig, "import sys\n"
                             "out, err, file = (' ' * 1024 * int(n) for n in input().split())\n"
                             "print('ok', out)\n"
                             "sys.stderr.write(err)\n"
                             "open('notes', 'w').write(file)\n");
}

static void only_a_2025_09_package_limits_all_streams_and_files_together(void **state)
{
    const char *version = "problem_format_version: 2025-09\n";
    assert_json(judge_amounts(*state, version, "341 341 341"), "verdict", "AC");
    assert_json(judge_amounts(*state, version, "342 342 342"), "verdict", "OLE");
    assert_json(judge_amounts(*state, version, "0 10000 0"), "verdict", "OLE");
    assert_json(judge_amounts(*state, "", "900 10000 900"), "verdict", "AC");
}

static void a_plain_folder_that_names_that_version_does_not(void **state)
{
    static const Scene scenes[] = {{"chatter:10000 say", "AC", NULL}};
    problem_has(*state, "problem.yaml",
                "problem_format_version: 2025-09\npoints: 100\nlimits: {time_limit: 9}");
    play(*state, scenes, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(any_amount_of_debug_text_leaves_the_verdict_alone),
        rig_test(endless_debug_text_ends_at_the_time_limit),
        rig_test(the_jury_sees_its_start_and_the_runtimes_last_words_count),
        rig_test(an_interactive_program_may_write_it_too),
        rig_test(a_runner_gets_its_start),
        rig_test(only_a_2025_09_package_limits_all_streams_and_files_together),
        rig_test(a_plain_folder_that_names_that_version_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
