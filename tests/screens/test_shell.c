/* The shell commands that share the screens' words, against a real broker. */
#include "shared/base/files.h"
#include "tests/support/contest_rig.h"
#include "tests/support/screen_rig.h"

static void write_problem_b(Rig *rig, const char *problem_yaml)
{
    g_autofree char *example = g_build_filename(rig_folder(rig), "problems", NULL);
    folder_remove(example);
    rig_write(rig, "problems.yaml", "- {id: twice, label: B}\n");
    rig_write(rig, "problems/twice/problem.yaml", problem_yaml);
    rig_write(rig, "problems/twice/statement.en.md", "Double **it**: $n \\le 10^{18}$.\n");
    rig_write(rig, "problems/twice/statement.pt.md", "Dobre.\n");
    rig_write(rig, "problems/twice/tests/1.in", "1\n");
    rig_write(rig, "problems/twice/tests/1.out", "2\n");
    rig_write(rig, "problems/twice/tests/2.in", "2\n");
    rig_write(rig, "problems/twice/tests/2.out", "4\n");
}

static void a_statement_is_rendered_and_its_attachments_are_saved_whole(void **state)
{
    Rig *rig = *state;
    g_autofree char *large = g_strnfill(WIRE_CHUNK_BYTES + 7, 'x');
    write_problem_b(rig, "name: Twice\nlimits: {time_limit: 1}\n");
    rig_write(rig, "problems/twice/attachments/large.txt", large);
    rig_serve(rig);
    g_auto(GStrv) environment =
        g_environ_setenv(rig_environment(rig, "admin"), "LC_ALL", "C.UTF-8", true);
    Ran ran = rig_agon_in(rig, environment, (const char *[]){"statement", "B", NULL});
    assert_contains(ran.out, "Double it: n ≤ 10¹⁸.");
    assert_contains(ran.err, "--language takes en or pt");
    assert_contains(agon(rig, "admin", "statement", "B", "--language", "pt").out, "Dobre.");

    const char *folder = scratch_folder();
    assert_status(agon(rig, "admin", "statement", "B", "--save", folder), 0);
    g_autofree char *path = g_build_filename(folder, "large.txt", NULL);
    g_autoptr(GBytes) saved = file_read(path, MIB, NULL);
    assert_string_equal(g_bytes_get_data(saved, NULL), large);
    scratch_file(folder, "large.txt", "mine");
    assert_contains(agon(rig, "admin", "statement", "B", "--save", folder).err, "is in the way");
}

static void outputs_need_no_language_and_the_shell_tells_their_score(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nduration: 1:00:00\nscoring: ioi\n");
    write_problem_b(rig, "name: Twice\ntype: submit-answer\nsubtasks: [{points: 50, tests: \"1\"}, "
                         "{points: 50, tests: \"2\"}]\n");
    rig_start_contest(rig);
    Ran ran = agon(rig, "team01", "submit", "--wait", rig_source(rig, "1.out", "2\n"),
                   rig_source(rig, "2.out", "5\n"));
    assert_contains(ran.out, "Run 1 received for problem B.");
    assert_contains(ran.out, "Wrong answer, 50 points");

    rig_write(rig, "problems/twice/tests/2.out", "5\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    ran = agon(rig, "admin", "jury", "rejudge", "run:1");
    assert_contains(ran.out, "Wrong answer, 50 points  + Accepted, 100 points");
    assert_contains(ran.out, " 100     1\n");
}

static void a_link_named_after_a_problem_submits_the_folders_sources_and_waits(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    const char *folder = scratch_folder();
    scratch_file(folder, "main.py", "import adder\n");
    scratch_file(folder, "adder.py", SUM_RIGHT);
    scratch_file(folder, "notes.txt", "not a source");
    const char *link = scratch_path(folder, "A-judge");
    assert_int_equal(symlink(AGON_BIN_DIR "/agon", link), 0);
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    g_autofree char *out = NULL;
    int status = -1;

    g_spawn_sync(folder, (char *[]){(char *)link, NULL}, environment, 0, NULL, NULL, &out, NULL,
                 &status, NULL);

    assert_contains(out, "\nAC: Accepted\n");
    assert_int_equal(status, 0);
}

static void a_try_shows_the_difference_and_makes_no_run(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    Ran ran = agon(rig, "team01", "try", rig_source(rig, "a.py", SUM_WRONG));
    assert_status(ran, 1);
    assert_contains(ran.out, "!  1  -123456789");

    ran = agon(rig, "team01", "try", rig_source(rig, "a.py", SUM_RIGHT), "--json", "--input",
               rig_source(rig, "mine.txt", "40 2\n"));

    assert_status(ran, 0);
    assert_string_equal(json_at(ran.json, "tests.0.output"), "42\n");
    assert_string_equal(json_at(agon(rig, "team01", "runs", "--json").json, "runs.0"), "absent");
}

static void saved_and_submitted_files_come_back_on_another_machine(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_WRONG)), 0);
    assert_status(agon(rig, "team01", "save", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    const char *folder = scratch_folder();
    scratch_file(folder, "a.py", "mine");

    assert_status(agon(rig, "team01", "restore", folder), 0);

    assert_holds(scratch_path(folder, "a.py"), "mine");
    assert_holds(scratch_path(folder, "a-2.py"), SUM_RIGHT);
    assert_holds(scratch_path(folder, "runs/1-A/a.py"), SUM_WRONG);
    assert_contains(agon(rig, "team02", "restore", folder).err, "nothing to restore");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_statement_is_rendered_and_its_attachments_are_saved_whole),
        rig_test(outputs_need_no_language_and_the_shell_tells_their_score),
        rig_test(a_link_named_after_a_problem_submits_the_folders_sources_and_waits),
        rig_test(a_try_shows_the_difference_and_makes_no_run),
        rig_test(saved_and_submitted_files_come_back_on_another_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
