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

static void markdowns_comments_go_in_every_spelling(void **state)
{
    static const char *const comments[] = {
        "[//]: # (secret)",
        "[//]: # \"secret\"",
        "[//]: <> (secret (and) secret)",
        "[comment]: <> (secret\nsecret)",
        "[comment]:\n  #\n  'secret'",
        "[//]: # (secret :) secret)",
        "[secret\nsecret]: #",
        "[note]: secret",
        "[note]: х-secret",
        "[note]: <a secret> \"secret\"\r",
        "[note]: a\n  (secret)",
        "> [//]: # (secret)",
        "1. a\n\n    [//]: # (secret)",
        "- [note]: secret",
        "a\n[//]: # (secret)",
        "[a] [a]\n\n[a]: b\n[A]: secret",
        "`[note]`\n\n[note]: secret",
        "<!-- secret\n\n```\nsecret -->",
        "a <!-- secret -- `\n\nsecret --> b",
        "- a\n\n    <!-- secret -->",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(comments); i++) {
        g_autofree char *text =
            g_strconcat("# Sum <!-- secret -->\n\n", comments[i], "\n\nAdd.", NULL);
        g_autoptr(Problem) problem = load_with("problem.md", text);
        assert_lacks(text_in(problem, "en"), "secret");
        assert_contains(text_in(problem, "en"), "Add.");
        assert_string_equal(problem->name, "Sum");
    }
}

static void code_and_what_only_looks_like_a_comment_stay(void **state)
{
    static const char *const texts[] = {
        "```html\n<!-- a -->\n[//]: # (b)\n```",
        "- a\n  ~~~\n  <!-- a -->\n  ~~~",
        "a\n\n    <!-- a -->\n    [//]: # (b)",
        "From `<!--` to `-->`, or \\<!-- a -->.",
        "If a <!-- b.",
        "See [the Map] and ![][b].\n\n[the  map]: a.png \"Map\"\n[b]: b.png",
        "Steps:\n[1]: add\n\n[n]: # of rows",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Problem) problem = load_with("problem.md", texts[i]);
        assert_string_equal(text_in(problem, "en"), texts[i]);
    }
}

static void assert_file_is(const Asset *file, const char *expected)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(file->path, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

static void neither_a_converter_nor_a_saved_page_gets_the_comments(void **state)
{
    g_autoptr(Problem) page = load_with("problem.html", "<p>a<!-- secret --></p><!-- secret");
    assert_file_is(page->booklet.attachments->pdata[0], "<p>a</p>");

    g_autoptr(Problem) problem = load_with(
        "problem.tex",
        "\\input{b}$a \\iff b$\\iffalse s \\ifx ab \\fi % \\fi\n s\\else c\\fi \\verb|%| %",
        "b.tex", "b\\begin{comment}s\\end{comment}\\begin{verbatim}\\iffalse\\end{verbatim}");
    assert_string_equal(text_in(problem, "en"), "\\input{b}$a \\iff b$ c \\verb|%| ");
    const GPtrArray *sources =
        ((const PendingStep *)problem->pending->steps->pdata[0])->program->files;
    assert_file_is(sources->pdata[0], "\\input{b}$a \\iff b$ c \\verb|%| %");
    assert_file_is(sources->pdata[1], "b\\begin{verbatim}\\iffalse\\end{verbatim}");
}

static void no_statement_takes_long_to_read(void **state)
{
    static const char *const pieces[] = {
        "<!--",
        "a <!--",
        "<!---->",
        "[//]: # (\n",
        "[a]: b \"\n",
        "[a]: b\n",
        "[",
        "\\[",
        "](",
        "`a``",
        "<img ",
        "\\iffalse ",
        "\\begin{comment}",
        "\\includegraphics[",
        "\\verb|",
        "%\n",
        "$$$",
        " ",
        "\n",
    };
    static const char *const names[] = {"problem.md", "problem.tex", "problem.html"};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        while (text->len < 200000)
            g_string_append(text, pieces[i]);
        for (size_t j = 0; j < G_N_ELEMENTS(names); j++) {
            clock_t start = clock();
            g_autoptr(Problem) problem = load_with(names[j], text->str);
            assert_in_range(clock() - start, 0, 10 * CLOCKS_PER_SEC);
        }
    }
}

static void pictures_of_markdown_and_html_are_attached(void **state)
{
    g_autoptr(Problem) problem = load_with(
        "problem.en.md", "![A map](./Рх.svg \"Map\") [code](solution.py)", "problem.sv.html",
        "<img alt='' src=\"karta.png\">", "Рх.svg", "", "karta.png", "", "solution.py", "");
    assert_string_equal(asset_names(problem->booklet.attachments),
                        "Рх.svg problem.sv.html karta.png");
    assert_contains(text_in(problem, "sv"), "attached file problem.sv.html");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_gets_its_best_file_and_english_is_the_default),
        cmocka_unit_test(only_what_a_statement_shows_and_attachments_become_public),
        cmocka_unit_test(a_pdf_that_is_still_to_be_built_does_not_stop_the_problem),
        cmocka_unit_test(the_jurys_comments_are_never_shown),
        cmocka_unit_test(markdowns_comments_go_in_every_spelling),
        cmocka_unit_test(code_and_what_only_looks_like_a_comment_stay),
        cmocka_unit_test(neither_a_converter_nor_a_saved_page_gets_the_comments),
        cmocka_unit_test(no_statement_takes_long_to_read),
        cmocka_unit_test(pictures_of_markdown_and_html_are_attached),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
