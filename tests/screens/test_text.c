/* Wrapping, Markdown and mathematics. */
#include "console/ui/markdown.h"
#include "console/ui/panes/excerpt.h"
#include "console/ui/tex.h"
#include "tests/support/screen_contest.h"

#include <locale.h>

static void assert_page(const Page *page, const char *expected)
{
    g_autoptr(Canvas) canvas = canvas_new(page->width, page_height(page));
    page_draw(page, 0, canvas_area(canvas));
    g_autofree char *text = screen_canvas_text(canvas);
    assert_string_equal(text, expected);
}

static void assert_markdown(int width, const char *markdown, const char *expected)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    g_autoptr(Page) page = page_new(width);
    markdown_write(page, markdown, "Title");
    assert_page(page, expected);
}

static void prose_wraps_between_words_whatever_their_styles(void **state)
{
    assert_markdown(13, "one two **three**, four", "one two\nthree, four\n");
    assert_markdown(7, "one two three", "one two\nthree\n");
    assert_markdown(6, "a abcdefghij", "a\nabcdef\nghij\n");
}

static void wide_and_combining_characters_are_counted_in_columns(void **state)
{
    assert_markdown(5, "漢字漢字", "漢字\n漢字\n");
    assert_markdown(5, "cafe\u0301s ok", "cafe\u0301s\nok\n");
}

static void lists_hang_and_nest(void **state)
{
    assert_markdown(16, "Rules:\n\n3. first rule of all\n   - inner\n4. second\n\nDone.",
                    "Rules:\n\n3. first rule of\n   all\n   • inner\n4. second\n\nDone.\n");
}

static void code_keeps_its_spaces_and_angle_brackets_stay_text(void **state)
{
    assert_markdown(30, "If a<b and c>d &amp; &#x3b1;:\n\n```\n1  2\n\n*3*\n```",
                    "If a<b and c>d & α:\n\n  1  2\n\n  *3*\n");
}

static void a_table_narrows_its_widest_column_to_fit(void **state)
{
    assert_markdown(22, "| Group | Limits |\n|---|---|\n| 1 | $n \\le 10$ and no two equal |",
                    "Group   Limits\n1       n ≤ 10 and no\n        two equal\n");
}

static void only_a_heading_that_repeats_the_title_is_left_out(void **state)
{
    assert_markdown(20, "# Title\r\n\r\nText", "Text\n");
    assert_markdown(20, "# Title fight\nText", "Title fight\n\nText\n");
}

static void deep_nesting_still_shows_its_text(void **state)
{
    g_autofree char *quotes = g_strnfill(5000, '>');
    g_autofree char *markdown = g_strconcat(quotes, " deep", NULL);
    assert_markdown(8, markdown, "    deep\n");
}

static void mathematics_keeps_its_meaning(void **state)
{
    static const char *const cases[][2] = {
        {"1 \\le a_{i+1} \\leq 10^{18}", "1 ≤ a_(i+1) ≤ 10¹⁸"},
        {"2^{n-1} \\cdot 10^{-6}", "2^(n-1) · 10⁻⁶"},
        {"10^9+7, x^2y, 2^k, 10^18", "10⁹+7, x²y, 2^k, 10¹⁸"},
        {"\\frac{a+b}{2}", "((a+b)/2)"},
        {"1/\\frac{a}{b}c", "1/(a/b)c"},
        {"\\left(\\sqrt{x}\\right)", "(sqrt(x))"},
        {"\\sqrt[3]{x}", "\\sqrt[3]{x}"},
        {"200{,}000", "200,000"},
        {"\\binom{n}{k} \\leftarrow", "\\binom{n}{k} \\leftarrow"},
        {"a^{\\", "a^\\"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = tex_to_text(cases[i][0]);
        assert_string_equal(text, cases[i][1]);
    }
}

static void a_sample_too_wide_for_half_the_screen_gets_all_of_it(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    g_autoptr(Page) page = page_new(20);
    excerpt_write_pair(page, "in", sample_excerpt(screen, "1 2 3 4 5 6 7\n"), "out",
                       sample_excerpt(screen, "28\n"));
    assert_page(page, "─ in ───────────────\n1 2 3 4 5 6 7\n─ out ──────────────\n28\n");
}

/* The page's line, or -1. */
static int first_difference(const Wire__Excerpt *expected, const Wire__Excerpt *output)
{
    g_autoptr(Page) page = page_new(80);
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(int));
    excerpt_write_difference(page, expected, output, lines);
    return lines->len ? g_array_index(lines, int, 0) : -1;
}

static void a_missing_line_is_a_difference_but_the_cut_of_an_excerpt_is_not(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    Wire__Excerpt *expected = sample_excerpt(screen, "1\n22\n3\n");
    Wire__Excerpt *output = sample_excerpt(screen, "1\n2");

    assert_int_equal(first_difference(expected, output), 1);
    output->size_bytes = expected->size_bytes;
    assert_int_equal(first_difference(expected, output), -1);
    assert_int_equal(first_difference(expected, sample_excerpt(screen, "1\r\n 22")), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_wraps_between_words_whatever_their_styles),
        cmocka_unit_test(wide_and_combining_characters_are_counted_in_columns),
        cmocka_unit_test(lists_hang_and_nest),
        cmocka_unit_test(code_keeps_its_spaces_and_angle_brackets_stay_text),
        cmocka_unit_test(a_table_narrows_its_widest_column_to_fit),
        cmocka_unit_test(only_a_heading_that_repeats_the_title_is_left_out),
        cmocka_unit_test(deep_nesting_still_shows_its_text),
        cmocka_unit_test(mathematics_keeps_its_meaning),
        cmocka_unit_test(a_sample_too_wide_for_half_the_screen_gets_all_of_it),
        cmocka_unit_test(a_missing_line_is_a_difference_but_the_cut_of_an_excerpt_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
