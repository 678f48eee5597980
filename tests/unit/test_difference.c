/* The excerpts of an output and an answer whose first difference is far in. */
#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/check/difference.h"
#include "tests/support/testing.h"

#include <fcntl.h>

/* A file of `repeated`, that many times, and then `last`. */
static int open_text(const char *repeated, int count, const char *last)
{
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < count; i++)
        g_string_append(text, repeated);
    g_string_append(text, last);
    return open(scratch_file(scratch_folder(), "text", text->str), O_RDONLY | O_CLOEXEC);
}

static TestResult *excerpts_of(int answer_fd, int output_fd)
{
    g_auto(Descriptor) answer = answer_fd;
    g_auto(Descriptor) output = output_fd;
    Comparison comparison;
    assert_true(comparison_parse((char *[]){NULL}, &comparison, NULL));
    TestResult *result = test_result_new(0, VERDICT_WA);
    difference_excerpt(&comparison, answer, output, result);
    return result;
}

static const char *text_of(Excerpt excerpt)
{
    return g_bytes_get_data(excerpt.head, NULL);
}

static void a_difference_near_the_start_needs_no_other_excerpt(void **state)
{
    g_autoptr(TestResult) result =
        excerpts_of(open_text("1\n", 9, "2"), open_text("1\n", 9000, ""));
    assert_null(result->answer.head);
}

static void both_start_three_lines_before_though_their_white_space_differs(void **state)
{
    g_autoptr(TestResult) result =
        excerpts_of(open_text("1 2\r\n", 50000, "3 4\r\n"), open_text("1  2 \n", 50000, "3 5\n"));
    assert_string_equal(text_of(result->answer), "1 2\r\n1 2\r\n1 2\r\n3 4\r\n");
    assert_string_equal(text_of(result->output), "1  2 \n1  2 \n1  2 \n3 5\n");
    assert_int_equal(result->output.skipped_lines, 49997);
    assert_int_equal(result->output.skipped_bytes, 49997 * 6);
    assert_int_equal(result->answer.size_bytes, 50001 * 5);
}

static void an_output_that_ends_early_is_shown_to_its_end(void **state)
{
    g_autoptr(TestResult) result =
        excerpts_of(open_text("1\n", 9000, ""), open_text("1\n", 3000, ""));
    assert_string_equal(text_of(result->output), "1\n1\n1\n");
    assert_int_equal(result->answer.skipped_lines, result->output.skipped_lines);
    assert_int_equal(g_bytes_get_size(result->answer.head), MAX_EXCERPT_BYTES);
}

static void a_long_line_is_cut_between_tokens_and_a_long_token_within(void **state)
{
    g_autoptr(TestResult) line =
        excerpts_of(open_text("1 ", 9000, "2"), open_text("1  ", 9000, "3"));
    assert_string_equal(text_of(line->answer), "1 1 1 1 1 1 1 2");
    assert_string_equal(text_of(line->output), "1  1  1  1  1  1  1  3");
    g_autoptr(TestResult) token = excerpts_of(open_text("1", 9000, "2"), open_text("1", 9000, "3"));
    assert_string_equal(text_of(token->output), "111111111111111111111111111111113");
    assert_int_equal(token->answer.skipped_bytes, token->output.skipped_bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_difference_near_the_start_needs_no_other_excerpt),
        cmocka_unit_test(both_start_three_lines_before_though_their_white_space_differs),
        cmocka_unit_test(an_output_that_ends_early_is_shown_to_its_end),
        cmocka_unit_test(a_long_line_is_cut_between_tokens_and_a_long_token_within),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
