#include "tests/support/testing.h"

#include "shared/base/files.h"
#include "tester/check/compare.h"
#include "tester/check/reader.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

#define TOLERANT "float_tolerance 1e-6"
#define STRICT "space_change_sensitive"
#define UTF8_MARK "\xef\xbb\xbf"

typedef struct {
    Verdict verdict;
    char message[400];
} Outcome;

static bool parse_flags(const char *flags, Comparison *out, GError **error)
{
    g_auto(GStrv) arguments = g_strsplit(flags, " ", -1);
    return comparison_parse(arguments, out, error);
}

static Comparison comparison_of(const char *flags)
{
    Comparison comparison;
    assert_true(parse_flags(flags, &comparison, NULL));
    return comparison;
}

static int file_holding(const char *bytes, size_t size_bytes)
{
    int fd = memfd_create("compared", MFD_CLOEXEC);
    assert_true(file_write_all(fd, bytes, size_bytes));
    return fd;
}

static Outcome compare_files(const char *flags, int answer_fd, int output_fd)
{
    Comparison comparison = comparison_of(flags);
    g_autofree char *message = NULL;
    Outcome outcome = {.verdict = compare_output(&comparison, answer_fd, output_fd, &message)};
    assert_int_equal(message == NULL, outcome.verdict == VERDICT_AC);
    assert_true(g_strlcpy(outcome.message, message ? message : "", sizeof outcome.message) <
                sizeof outcome.message);
    return outcome;
}

static Outcome compare_bytes(const char *flags, const char *answer, size_t answer_bytes,
                             const char *output, size_t output_bytes)
{
    g_auto(Descriptor) answer_fd = file_holding(answer, answer_bytes);
    g_auto(Descriptor) output_fd = file_holding(output, output_bytes);
    return compare_files(flags, answer_fd, output_fd);
}

static Outcome compare(const char *flags, const char *answer, const char *output)
{
    return compare_bytes(flags, answer, strlen(answer), output, strlen(output));
}

#define assert_accepted(...) assert_int_equal(compare(__VA_ARGS__).verdict, VERDICT_AC)
#define assert_rejected(...) assert_int_equal(compare(__VA_ARGS__).verdict, VERDICT_WA)
#define assert_says(text, ...) assert_string_equal(compare(__VA_ARGS__).message, text)

/* A token that spans several of the reader's windows. */
static char *long_token(const char *head, char filler, const char *tail)
{
    g_autofree char *middle = g_strnfill(3 * READER_WINDOW_BYTES, filler);
    return g_strconcat(head, middle, tail, NULL);
}

static void mistakes_in_flags_name_their_cause(void **state)
{
    static const char *const cases[][2] = {
        {"ignore_case", "no flag \"ignore_case\"; use case_sensitive, "},
        {"float_tolerance", "float_tolerance needs a number"},
        {"float_tolerance 1e-6x", "is \"1e-6x\", which is not a number"},
        {"float_absolute_tolerance -1", "not a number of 0 or more"},
        {"float_relative_tolerance nan", "not a number of 0 or more"},
        {"float_relative_tolerance 0 float_tolerance 1", "set already"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        Comparison comparison;
        assert_false(parse_flags(cases[i][0], &comparison, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void white_space_only_separates_tokens(void **state)
{
    assert_accepted("", "1 2\r\n3\r\n", "\n 1\t2\v\f3");
    assert_accepted("", "", " \n");
    assert_says("line 1: expected \"1\", found \"12\"", "", "1 2\n", "12\n");
}

static void a_token_more_or_less_is_wrong(void **state)
{
    assert_says("line 3: expected the end of the output, found \"3\"", "", "1 2\n", "1\n2\n3\n");
    assert_says("line 2: expected \"2\", found the end of the output", "", "1\n2\n", "1");
    assert_rejected(TOLERANT, "0\n", "");
}

static void letter_case_counts_only_on_request(void **state)
{
    assert_accepted("", "Yes\n", "yES\n");
    assert_rejected("", "[\n", "{\n");
    assert_rejected("", "Да\n", "да\n");
    assert_rejected("case_sensitive", "Yes\n", "yes\n");
}

static void white_space_counts_on_request(void **state)
{
    assert_says("line 1: expected a space, found a tab", STRICT, "a b\n", "a\tb\n");
    assert_says("line 1: expected \"b\", found a space", STRICT, "a b\n", "a  b\n");
    assert_says("line 1: expected a line break, found the end of the output", STRICT, "a\r\n", "a");
    assert_rejected(STRICT, "a\n", "a\r\n");
    assert_accepted(STRICT " " TOLERANT, "a 1\n", "A 1.0\n");
}

static void an_answer_saved_on_windows_fails_no_right_output(void **state)
{
    assert_accepted(STRICT, UTF8_MARK "a\r\n\r\nb\r\n", "a\n\nb\n");
    assert_accepted(STRICT, UTF8_MARK "a\r\nb\r\n", UTF8_MARK "a\r\nb\n");
    assert_rejected(STRICT, "a\rb", "a\nb");
    assert_rejected("", "a\n", UTF8_MARK "a\n");

    Outcome utf16 = compare_bytes("", "\xff\xfex\0\n\0", 6, "x\n", 2);
    assert_int_equal(utf16.verdict, VERDICT_JE);
    assert_contains(utf16.message, "UTF-16");
}

static void numbers_are_words_without_a_tolerance(void **state)
{
    assert_rejected("", "1.0", "1.00");
    assert_accepted("float_tolerance 0", "1.0 0.0314 -0 5 0",
                    "1.00 3.14000000e-2 +.0 5.E+0 0e99999");
}

static void only_finite_decimals_are_numbers(void **state)
{
    static const char *const others[] = {"nan", "inf", "2.5xyz", "0x2.8p0", "2,5", "2.5e", "2.5e+",
                                         ".",   "-",   "+-2.5",  "2.5.",    "e1",  "1e999"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        assert_rejected("float_tolerance 10", "2.5", others[i]);
        assert_rejected("float_tolerance 10", others[i], "2.5");
    }
    assert_accepted(TOLERANT, "nan 1e999", "NaN 1E999");
    assert_rejected(TOLERANT, "1", "1e18446744073709551616");
}

static void a_difference_of_exactly_the_tolerance_passes(void **state)
{
    assert_accepted("float_absolute_tolerance 0.1", "0.3 1000000.1 0", "0.4 1000000 -0.1");
    assert_rejected("float_absolute_tolerance 0.1", "0.3", "0.40000000000001");
    assert_accepted("float_relative_tolerance 1e-6", "3e100 -7", "3.000003e100 -6.999993");
    assert_rejected("float_relative_tolerance 1e-6", "3e100", "3.00000300000001e100");
}

static void either_tolerance_is_enough(void **state)
{
    assert_accepted(TOLERANT, "0 1000000", "0.000001 1000001");
    assert_rejected("float_relative_tolerance 1e-6", "0", "0.000001");
    assert_rejected("float_absolute_tolerance 1e-6", "9000000000000000", "9000000000000001");
    assert_rejected("float_relative_tolerance 0.5", "1", "2");
}

static void two_spellings_of_one_double_are_equal(void **state)
{
    assert_accepted("float_absolute_tolerance 1e-6", "123456789012345667584.000000",
                    "1.2345678901234567e+20");
}

static void numbers_may_be_of_any_length(void **state)
{
    g_autofree char *third = long_token("0.", '3', "");
    g_autofree char *padded = long_token("", '0', "7");
    g_autofree char *scaled = long_token("1", '0', "e-196608");
    g_autofree char *spoilt = long_token("0.", '3', "x");
    assert_accepted(TOLERANT, "0.333333", third);
    assert_accepted(TOLERANT, padded, "7");
    assert_accepted(TOLERANT, "1", scaled);
    assert_rejected(TOLERANT, "0.333333", spoilt);
}

static void a_long_token_is_quoted_where_it_differs(void **state)
{
    g_autofree char *answer = long_token("\n", 'a', "b");
    g_autofree char *output = long_token("\n", 'a', "c");
    assert_says("line 2: expected \"…aaaaaaaaaaaaaaaaaaaab\", found \"…aaaaaaaaaaaaaaaaaaaac\"", "",
                answer, output);
    assert_says("line 1: expected \"x\", found \"aжжжжжжжжжжжжжжжж…\"", "", "x",
                "aжжжжжжжжжжжжжжжжжжжж");
}

static void any_byte_is_compared_and_shown_safely(void **state)
{
    assert_int_equal(compare_bytes("", "a\0b\n", 4, "A\0B", 3).verdict, VERDICT_AC);
    assert_string_equal(compare_bytes("", "a\0b", 3, "a\0\x1b\xff", 4).message,
                        "line 1: expected \"a\\x00b\", found \"a\\x00\\x1b\\xff\"");
}

static void an_unreadable_file_is_a_judge_error(void **state)
{
    g_auto(Descriptor) empty = file_holding("", 0);
    assert_int_equal(compare_files("", empty, -1).verdict, VERDICT_JE);
    assert_contains(compare_files("", empty, -1).message, "cannot read the output");
    assert_contains(compare_files("", -1, empty).message, "cannot read the answer");
}

/* The reference: the rules once more, on whole strings and with no thought for speed. */

#define SPACES " \t\n\v\f\r"

static char *take(const char **text, size_t size_bytes)
{
    *text += size_bytes;
    return g_strndup(*text - size_bytes, size_bytes);
}

static bool reference_number(const char *token, double *out)
{
    char *end = NULL;
    *out = g_ascii_strtod(token, &end);
    return *token && !*end && !token[strspn(token, "0123456789+-.eE")] && isfinite(*out);
}

static bool reference_tokens_match(const Comparison *rules, const char *answer, const char *output)
{
    double a = 0;
    double b = 0;
    if (rules->absolute_tolerance >= 0 && reference_number(answer, &a))
        return reference_number(output, &b) && (fabs(a - b) <= rules->absolute_tolerance ||
                                                fabs(a - b) <= rules->relative_tolerance * fabs(a));
    return (rules->is_case_sensitive ? strcmp : g_ascii_strcasecmp)(answer, output) == 0;
}

static bool reference_spaces_match(const char *answer, const char *output)
{
    if (g_str_has_prefix(answer, "\r\n") && reference_spaces_match(answer + 1, output))
        return true;
    return *answer == *output && (!*answer || reference_spaces_match(answer + 1, output + 1));
}

static Verdict reference_verdict(Comparison rules, const char *answer, const char *output)
{
    while (*answer || *output) {
        g_autofree char *answer_gap = take(&answer, strspn(answer, SPACES));
        g_autofree char *output_gap = take(&output, strspn(output, SPACES));
        g_autofree char *expected = take(&answer, strcspn(answer, SPACES));
        g_autofree char *found = take(&output, strcspn(output, SPACES));
        if ((rules.is_space_sensitive && !reference_spaces_match(answer_gap, output_gap)) ||
            !reference_tokens_match(&rules, expected, found))
            return VERDICT_WA;
    }
    return VERDICT_AC;
}

#define PICK(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

/* Each row holds spellings that some flags take for the same. */
static const char *const token_rows[][3] = {
    {"yes", "YES", "Yes"},
    {"1", "1.0", "+.1e1"},
    {"-2.5", "-2.5000001", "-25E-1"},
    {"0", "-0.0", "1e-9"},
    {"31415926535897932384626", "3.1415927e22", "31415926535897932384627"},
    {"a_word_longer_than_two_strides_of_bytes", "a_word_longer_than_two_STRIDES_of_bytes",
     "a_word_longer_than_two_strides_of_bytes."},
};
static const char *const gap_rows[][3] = {
    {" ", "\t", "  "},
    {"\r\n", "\n", " \n"},
    {"\n", "\v\f", "\r                    \n"},
};

static void append_piece(GRand *random, const char *const *row, double change_rate, GString *answer,
                         GString *output)
{
    bool is_changed = g_rand_double(random) < change_rate;
    g_string_append(answer, row[0]);
    g_string_append(output, row[is_changed ? g_rand_int_range(random, 1, 3) : 0]);
}

static void make_random_pair(GRand *random, GString *answer, GString *output)
{
    static const double rates[] = {0, 0, 0.05, 1};
    double token_rate = PICK(random, rates);
    double gap_rate = PICK(random, rates);
    /* Some pairs start just short of a window's end, each file at a distance of its own. */
    if (g_rand_int_range(random, 0, 8) == 0) {
        g_autofree char *word =
            g_strnfill(READER_WINDOW_BYTES - g_rand_int_range(random, 1, 99), 'w');
        g_string_printf(answer, "%s ", word);
        g_string_printf(output, "%s%*s", word, gap_rate > 0 ? g_rand_int_range(random, 1, 30) : 1,
                        "");
    }
    for (int count = g_rand_int_range(random, 1, 30); count > 0; count--) {
        append_piece(random, PICK(random, token_rows), token_rate, answer, output);
        append_piece(random, PICK(random, gap_rows), gap_rate, answer, output);
    }
    gssize at = (gssize)output->len - g_rand_int_range(random, 1, (int)MIN(output->len, 300) + 1);
    int damage = g_rand_int_range(random, 0, 6);
    if (damage == 0)
        g_string_erase(output, at, 1);
    else if (damage == 1)
        g_string_insert_c(output, at, " \r\n0.e-x"[g_rand_int_range(random, 0, 8)]);
}

static void random_outputs_get_the_verdict_of_the_reference(void **state)
{
    static const char *const flag_sets[] = {"", "case_sensitive", STRICT, "float_tolerance 3.7e-6",
                                            "float_tolerance 3.7e-6 space_change_sensitive"};
    enum { ROUNDS = 20000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) answer = g_string_new(NULL);
        g_autoptr(GString) output = g_string_new(NULL);
        make_random_pair(random, answer, output);
        const char *flags = PICK(random, flag_sets);
        Outcome outcome = compare(flags, answer->str, output->str);
        if (outcome.verdict != reference_verdict(comparison_of(flags), answer->str, output->str))
            fail_msg("round %d, flags \"%s\": %s %s", round, flags, verdict_code(outcome.verdict),
                     outcome.message);
        accepted += outcome.verdict == VERDICT_AC;
    }
    assert_in_range(accepted, ROUNDS / 4, ROUNDS * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_flags_name_their_cause),
        cmocka_unit_test(white_space_only_separates_tokens),
        cmocka_unit_test(a_token_more_or_less_is_wrong),
        cmocka_unit_test(letter_case_counts_only_on_request),
        cmocka_unit_test(white_space_counts_on_request),
        cmocka_unit_test(an_answer_saved_on_windows_fails_no_right_output),
        cmocka_unit_test(numbers_are_words_without_a_tolerance),
        cmocka_unit_test(only_finite_decimals_are_numbers),
        cmocka_unit_test(a_difference_of_exactly_the_tolerance_passes),
        cmocka_unit_test(either_tolerance_is_enough),
        cmocka_unit_test(two_spellings_of_one_double_are_equal),
        cmocka_unit_test(numbers_may_be_of_any_length),
        cmocka_unit_test(a_long_token_is_quoted_where_it_differs),
        cmocka_unit_test(any_byte_is_compared_and_shown_safely),
        cmocka_unit_test(an_unreadable_file_is_a_judge_error),
        cmocka_unit_test(random_outputs_get_the_verdict_of_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
