#include "tester/prepare/pdf_text.h"

#include "tests/support/testing.h"

#define BOX(left, top, right, bottom, text)                                                \
    "<word xMin=\"" #left ".0\" yMin=\"" #top ".0\" xMax=\"" #right ".0\" yMax=\"" #bottom \
    ".0\">" text "</word>\n"

static void assert_text(const char *boxes, const char *expected)
{
    g_autofree char *text = pdf_text_from_boxes(boxes);
    assert_string_equal(text, expected);
}

static void an_exponent_or_an_index_does_not_become_a_further_digit(void **state)
{
    assert_text(BOX(0, 10, 8, 20, "a") BOX(8, 14, 12, 21, "2") BOX(16, 10, 24, 20, "&lt;")
                    BOX(28, 10, 40, 20, "10") BOX(40, 8, 48, 15, "18"),
                "a₂ < 10¹⁸\n\n");
}

static void a_paragraph_becomes_one_line(void **state)
{
    assert_text(BOX(0, 10, 30, 20, "Add") BOX(35, 10, 60, 20, "the") BOX(65, 10, 100, 20, "num-")
                    BOX(0, 22, 40, 32, "bers.") BOX(0, 34, 40, 44, "Then")
                        BOX(0, 60, 40, 70, "Input"),
                "Add the numbers.\nThen\n\nInput\n\n");
}

static void a_table_keeps_its_columns(void **state)
{
    assert_text(BOX(0, 10, 10, 20, "1") BOX(0, 22, 20, 32, "22") BOX(60, 10, 70, 20, "3")
                    BOX(60, 34, 70, 44, "4")
                        BOX(0, 60, 640, 70, "End") "<page >" BOX(0, 0, 9, 9, "2"),
                "1     3\n22\n      4\n\nEnd\n\n2\n\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exponent_or_an_index_does_not_become_a_further_digit),
        cmocka_unit_test(a_paragraph_becomes_one_line),
        cmocka_unit_test(a_table_keeps_its_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
