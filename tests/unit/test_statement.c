#include "tests/support/packaging.h"

#define load_with(...) \
    load_package(folder_with("data/secret/1.in", "", "data/secret/1.ans", "", __VA_ARGS__), NULL)

static const char *text_in(const Problem *problem, const char *language)
{
    return booklet_statement(&problem->booklet, language)->text;
}

static void each_language_gets_its_best_file_and_english_is_the_default(void **state)
{
    g_autoptr(Problem) problem =
        load_with("statement/problem.de.md", "Addiere.", "statement/problem.en.tex", "Worse.",
                  "statement/problem.en.md", "Add.", "statement/problem.pt-BR.txt", "Some.",
                  "statement/problem.de.pdf", "");
    assert_int_equal(problem->booklet.statements->len, 3);
    assert_string_equal(text_in(problem, "fr"), "Add.");
    assert_string_equal(text_in(problem, "de"), "Addiere.");
    assert_string_equal(text_in(problem, "pt"), "Some.");
    assert_string_equal(asset_names(problem->booklet.attachments), "problem.de.pdf");
    assert_null(problem->pending);
}

static void only_what_a_statement_shows_and_attachments_become_public(void **state)
{
    g_autoptr(Problem) problem =
        load_with("problem_statement/problem.tex",
                  ("\\includegraphics[width=2cm]{map}\\input{more} 5\\% % \\includegraphics{old}\n"
                   "\\includegraphics{../data/secret/1.png}\\includegraphics{solution.tex}"),
                  "problem_statement/more.tex", "\\illustration{0.3}{img/cat.jpg}{A cat}",
                  "problem_statement/map.png", "", "problem_statement/img/cat.jpg", "",
                  "problem_statement/old.png", "", "problem_statement/solution.tex", "",
                  "problem_statement/solution.pdf", "", "problem_statement/problem.sol.pdf", "",
                  "problem_statement/problem.tutorial.md", "", "data/secret/1.png", "",
                  "attachments/tool.py", "");
    assert_string_equal(asset_names(problem->booklet.attachments), "map.png img/cat.jpg tool.py");
    assert_int_equal(problem->booklet.statements->len, 1);
    const PendingStep *step = problem->pending->steps->pdata[0];
    assert_string_equal(asset_names(step->program->files), "problem.tex more.tex");
}

static void a_pdf_that_is_still_to_be_built_does_not_stop_the_problem(void **state)
{
    g_autoptr(Problem) problem =
        load_with("problem.pdf", "-> build/problem.pdf", "problem.md", "Add.");
    assert_string_equal(asset_names(problem->booklet.attachments), "");
}

static void the_jurys_comments_are_never_shown(void **state)
{
    g_autoptr(Problem) problem = load_with(
        "statement/problem.en.md", "Add<!-- use\nbig numbers -->.{{nextsample}}",
        "statement/problem.sv.tex",
        "5\\% a\\\\% secret\n\\begin{comment}\nsecret\n\\end{comment}b\\iffalse secret \\fi");
    assert_string_equal(text_in(problem, "en"), "Add.");
    assert_string_equal(text_in(problem, "sv"), "5\\% a\\\\\nb");
}

static void pictures_of_markdown_and_html_are_attached(void **state)
{
    g_autoptr(Problem) problem = load_with(
        "problem.en.md", "![A map](./map.svg \"Map\") [code](solution.py)", "problem.sv.html",
        "<img alt='' src=\"karta.png\">", "map.svg", "", "karta.png", "", "solution.py", "");
    assert_string_equal(asset_names(problem->booklet.attachments),
                        "map.svg problem.sv.html karta.png");
    assert_contains(text_in(problem, "sv"), "attached file problem.sv.html");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_gets_its_best_file_and_english_is_the_default),
        cmocka_unit_test(only_what_a_statement_shows_and_attachments_become_public),
        cmocka_unit_test(a_pdf_that_is_still_to_be_built_does_not_stop_the_problem),
        cmocka_unit_test(the_jurys_comments_are_never_shown),
        cmocka_unit_test(pictures_of_markdown_and_html_are_attached),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
