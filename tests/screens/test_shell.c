/* The shell commands that share the screens' words, against a real broker. */
#include "shared/base/files.h"
#include "tests/support/contest_rig.h"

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
    assert_contains(ran.out, "Wrong answer, 50 points -> Accepted, 100 points");
    assert_contains(ran.out, "team01: rank 1 -> 1, score 50 -> 100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_statement_is_rendered_and_its_attachments_are_saved_whole),
        rig_test(outputs_need_no_language_and_the_shell_tells_their_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
