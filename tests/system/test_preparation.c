/* What packages leave to be computed, through the real programs. */
#include "shared/base/files.h"
#include "tests/support/packaging.h"

#include "tests/support/contest_rig.h"

#include <sched.h>
#include <signal.h>
#include <sys/mount.h>

#define TESTS_TO_GENERATE                                           \
    "<test sample='true'/><test cmd='gen 3 4' method='generated'/>" \
    "<test cmd='many' from-file='a'/><test cmd='many' from-file='b'/>"

/* The rig's problem A gives way to an empty folder. */
static const char *clear_problem(const Rig *rig)
{
    const char *folder = scratch_path(rig_folder(rig), "problems/sum");
    folder_remove(folder);
    unlink(scratch_path(rig_folder(rig), "problems.yaml"));
    return folder;
}

static const char *checked(Rig *rig, const char *folder, const char *field)
{
    Ran ran = agon(rig, NULL, "check", folder, "--json");
    assert_status(ran, 0);
    return json_at(json_array_get(json_object_get(ran.json, "problems"), 0), field);
}

static void a_standard_polygon_package_is_served_as_it_is(void **state)
{
    Rig *rig = *state;
    const char *folder =
        write_polygon(clear_problem(rig), (PolygonParts){.tests = TESTS_TO_GENERATE});
    scratch_file(folder, "tests/01", "1 2\r\n");
    assert_string_equal(checked(rig, rig_folder(rig), "pending"),
                        "3 tests, 4 answers, the proof of its programs");

    rig_start_contest(rig);

    assert_string_equal(checked(rig, rig_folder(rig), "pending"), "null");
    assert_false(g_file_test(scratch_path(folder, "tests/02"), G_FILE_TEST_EXISTS));
    assert_string_equal(
        rig_judge(rig, "team01",
                  "print({b'1 2\\n': 3, b'3 4\\n': 7, b'10 20\\n': 30, b'30 40\\n': 70}"
                  "[open(0, 'rb').read()])"),
        "AC");
    assert_string_equal(rig_judge(rig, "team01", "print(3)"), "WA");
}

static void results_outlast_a_restart_and_a_move_but_not_a_change(void **state)
{
    Rig *rig = *state;
    const char *folder =
        write_polygon(clear_problem(rig), (PolygonParts){.tests = TESTS_TO_GENERATE});
    scratch_file(folder, "files/gen.py", "import random; print(random.getrandbits(60), 1)");
    rig_serve(rig);
    rig_stop(rig_broker(rig), SIGTERM);
    const char *copy = scratch_path(scratch_folder(), "copy");
    assert_true(folder_copy(rig_folder(rig), copy, NULL));

    assert_string_equal(checked(rig, copy, "pending"), "null");
    scratch_file(copy, "problems/sum/solutions/main.py", "print(0)");
    assert_string_equal(checked(rig, copy, "pending"), "4 answers, the proof of its programs");
}

static void a_time_limit_is_derived_once_and_gives_way_to_a_stated_one(void **state)
{
    Rig *rig = *state;
    add_files(clear_problem(rig),
              (const char *[]){"problem.yaml", "limits: {time_resolution: 7}", "statement.md",
                               "Add.", "tests/1.in", "1 2\n", "tests/1.ans", "3\n",
                               "submissions/accepted/a.py", SUM_RIGHT, NULL});
    assert_string_equal(checked(rig, rig_folder(rig), "pending"), "the time limit");
    rig_serve(rig);
    rig_write(rig, "problems/sum/statement.md", "Add up.");
    assert_string_equal(checked(rig, rig_folder(rig), "time_limit_ms"), "7000");
    rig_write(rig, "problems.yaml", "- {id: sum, time_limit: 2}");
    assert_string_equal(checked(rig, rig_folder(rig), "time_limit_ms"), "2000");
}

static void a_failing_generator_stops_the_broker_with_its_words(void **state)
{
    Rig *rig = *state;
    const char *folder =
        write_polygon(clear_problem(rig), (PolygonParts){.tests = TESTS_TO_GENERATE});
    scratch_file(folder, "files/gen.py", "import sys; print(1); sys.exit('n is too small')");
    Ran ran = agon(rig, NULL, "serve", rig_folder(rig), "--listen", "127.0.0.1:0");
    assert_status(ran, 2);
    assert_contains(ran.err, "sum: test 02: files/gen.py exited with status 1: n is too small");
    assert_contains(checked(rig, rig_folder(rig), "pending"), "test");
}

static void answers_come_through_named_files_and_interactors(void **state)
{
    Rig *rig = *state;
    const char *files = write_polygon(
        scratch_folder(), (PolygonParts){.judging = "input-file='sum.in' output-file='sum.out'"});
    scratch_file(files, "solutions/main.py",
                 "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))");
    assert_status(agon(rig, NULL, "judge", files,
                       rig_source(rig, "a.py", "print(3, file=open('sum.out', 'w'))")),
                  0);

    const char *dialogue = write_polygon(
        scratch_folder(),
        (PolygonParts){.assets = "<interactor><source path='files/i.py'/></interactor>"});
    scratch_file(dialogue, "files/i.py",
                 "import sys; print(5, 6, flush=True); open(sys.argv[2], 'w').write(input())");
    assert_status(agon(rig, NULL, "judge", dialogue, rig_source(rig, "a.py", "input(); print(11)")),
                  0);
    assert_status(agon(rig, NULL, "judge", dialogue, rig_source(rig, "a.py", "input(); print(3)")),
                  1);
}

static void bocas_scripts_give_each_language_its_limits(void **state)
{
    Rig *rig = *state;
    const char *folder = write_boca(clear_problem(rig));
    scratch_file(folder, "limits/py3", "#!/bin/sh\r\necho 1; echo 4; echo 64; echo 1024\r\n");
    scratch_file(folder, "output/big", "3\r\n");
    assert_status(agon(rig, NULL, "judge", folder, rig_source(rig, "a.py", SUM_RIGHT)), 0);
    assert_string_equal(checked(rig, rig_folder(rig), "time_limit_ms"), "1000");
    assert_string_equal(checked(rig, rig_folder(rig), "memory_kib"), "131072");
    const char *endless = rig_source(rig, "a.py", "while 1: pass");
    assert_contains(agon(rig, NULL, "judge", folder, endless).out, "time limit of 0.25 s");

    rig_write(rig, "problems.yaml", "- {id: sum, time_limit: 0.1}");
    assert_contains(agon(rig, NULL, "judge", folder, endless).out, "time limit of 0.1 s");

    scratch_file(folder, "limits/py3", "echo soon");
    assert_contains(agon(rig, NULL, "judge", folder, endless).err,
                    "limits/py3 must print four numbers");
}

static const char *served_statement(Rig *rig, const char *name, const char *text)
{
    skip_unless(is_full_test_run() && markup_is_convertible(MARKUP_LATEX) &&
                    markup_is_convertible(MARKUP_PDF),
                "needs pandoc and pdftotext");
    unlink(scratch_path(rig_folder(rig), "problems/sum/statement.md"));
    scratch_file(scratch_path(rig_folder(rig), "problems/sum/statement"), name, text);
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    return json_at(agon(rig, "team01", "statement", "A", "--json").json, "text");
}

static void latex_becomes_markdown_with_unicode_and_without_secrets(void **state)
{
    const char *secret = rig_write(*state, "problems/sum/secret.tex", "CANARY");
    rig_write(*state, "problems/sum/statement/part.tex", "Included.");
    char latex[1024];
    g_snprintf(
        latex, sizeof latex,
        "\\problemname{Sum}\nGiven $1 \\le n \\le 10^{18}$ and $a_i < b$. %% CANARY\n"
        "\\input{part}\\input{../secret}\\input{%s}\n\\begin{Input}<<\\t{YES}>>\\end{Input}\n"
        "\\begin{tabular}{ll}Group & Points\\\\ 1 & 30\\end{tabular}",
        secret);
    const char *text = served_statement(*state, "problem.en.tex", latex);
    assert_contains(text, "Given 1 ≤ n ≤ 10¹⁸ and a_i < b.");
    assert_contains(text, "Included.");
    assert_contains(text, "## Input\n\n«`YES`»");
    assert_contains(text, "| Group | Points |");
    assert_lacks(text, "CANARY");
}

static void latex_loses_no_constant_row_or_picture_in_silence(void **state)
{
    rig_write(*state, "problems/sum/problem.yaml",
              "limits: {time_limit: 1}\nconstants: {n: {value: 1000000, tex: 10^6}}");
    const char *text = served_statement(
        *state, "problem.tex",
        "At most \\constant{n}, or $\\constant{n.tex}$; $\\frac{n+1}{2}$ or $a_{i, j}$.\n"
        "\\begin{align*} a &= 1 \\\\ b &= 2 \\end{align*}\\center{\\includegraphics{map.png}}\n"
        "\\begin{tikzpicture}\\draw (0,0);\\end{tikzpicture}");
    assert_contains(text, "At most 1000000, or 10⁶; (n+1)/2 or a_(i,j).  \na = 1  \nb = 2");
    assert_contains(text, "map.png");
    assert_contains(text, "A drawing");
}

static void html_becomes_markdown(void **state)
{
    assert_contains(served_statement(*state, "problem.html",
                                     "<p>Add <b>two</b>, up to $$$10^9$$$ or 2<sup>30</sup>."),
                    "Add **two**, up to 10⁹ or 2³⁰.");
}

static void a_pdf_becomes_text(void **state)
{
    assert_contains(
        served_statement(
            *state, "problem.pdf",
            "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
            "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
            "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>"
            "endobj\n4 0 obj<</Length 36>>stream\nBT /F 9 Tf 9 50 Td (Add them.) Tj ET\n"
            "endstream endobj\ntrailer<</Root 1 0 R>>\n"),
        "Add them.");
}

static void a_statement_that_cannot_be_converted_does_not_stop_the_contest(void **state)
{
    assert_contains(served_statement(*state, "problem.tex", "\\begin{itemize} Add {"),
                    "\\begin{itemize} Add {");
}

/* In a mount namespace of this program's own, for the rest of its life. */
static bool hide_converters(void)
{
    static const char *const paths[] = {"/usr/bin/pandoc", "/usr/bin/pdftotext"};
    bool is_alone = is_full_test_run() && unshare(CLONE_NEWNS) == 0 &&
                    mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
    for (size_t i = 0; is_alone && i < G_N_ELEMENTS(paths); i++)
        mount("/dev/null", paths[i], NULL, MS_BIND, NULL);
    return !markup_is_convertible(MARKUP_LATEX) && !markup_is_convertible(MARKUP_PDF);
}

static void without_converters_the_contest_runs_and_check_names_the_statements(void **state)
{
    Rig *rig = *state;
    skip_unless(hide_converters(), "needs root, to hide pandoc and pdftotext");
    rig_write(rig, "problems/sum/statement/problem.de.tex", "Addiere $a$. % CANARY");
    rig_write(rig, "problems/sum/statement/problem.sv.pdf", "%PDF-1.4");
    Ran ran = agon(rig, NULL, "check", rig_folder(rig));
    assert_status(ran, 0);
    assert_contains(ran.err, "problem.de.tex will be shown as raw LaTeX; install pandoc");
    assert_contains(ran.err, "problem.sv.pdf will be a file only; install pdftotext");
    assert_lacks(ran.out, "Still to be computed");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    ran = agon(rig, "team01", "statement", "A", "--language", "de");
    assert_contains(ran.out, "Addiere $a$.");
    assert_lacks(ran.out, "CANARY");
    assert_contains(agon(rig, "team01", "statement", "A", "--language", "sv").out,
                    "problem.sv.pdf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_standard_polygon_package_is_served_as_it_is),
        rig_test(results_outlast_a_restart_and_a_move_but_not_a_change),
        rig_test(a_time_limit_is_derived_once_and_gives_way_to_a_stated_one),
        rig_test(a_failing_generator_stops_the_broker_with_its_words),
        rig_test(answers_come_through_named_files_and_interactors),
        rig_test(bocas_scripts_give_each_language_its_limits),
        rig_test(latex_becomes_markdown_with_unicode_and_without_secrets),
        rig_test(latex_loses_no_constant_row_or_picture_in_silence),
        rig_test(html_becomes_markdown),
        rig_test(a_pdf_becomes_text),
        rig_test(a_statement_that_cannot_be_converted_does_not_stop_the_contest),
        rig_test(without_converters_the_contest_runs_and_check_names_the_statements), /* Last. */
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
