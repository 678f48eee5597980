/* The language for choosing runs. */
#include "shared/base/units.h"
#include "shared/contest/filter.h"
#include "tests/support/testing.h"

static const FilterSubject run = {.run = 12,
                                  .team = "Ёжик",
                                  .room = "Lab 2",
                                  .problem = "B",
                                  .language = "cpp",
                                  .verdict = VERDICT_TLE,
                                  .contest_ms = 105 * MS_PER_MIN};

static bool matches(const char *text, FilterSubject subject)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Filter) filter = filter_parse(text, &error);
    assert_no_error(error);
    return filter_matches(filter, &subject);
}

static void every_word_must_hold_and_commas_mean_or(void **state)
{
    assert_true(matches("", run));
    assert_true(matches("problem:A,B run:12,13 lang:cpp", run));
    assert_false(matches("problem:A,B run:13", run));
    assert_false(matches("problem:A run:12", run));
    assert_false(matches("problem:B problem:A", run));
    assert_false(matches("tester:tester1", run));
}

static void letter_case_never_matters(void **state)
{
    assert_true(matches("Team:ёжик PROBLEM:b verdict:Tle", run));
}

static void rejected_is_any_verdict_but_accepted(void **state)
{
    assert_true(matches("verdict:rejected", run));
    assert_true(matches("verdict:rejected", (FilterSubject){.verdict = VERDICT_JE}));
    assert_false(matches("verdict:rejected", (FilterSubject){.verdict = VERDICT_AC}));
    assert_false(matches("verdict:rejected", (FilterSubject){.verdict = VERDICT_NONE}));
    assert_true(matches("verdict:pending", (FilterSubject){.verdict = VERDICT_NONE}));
}

static void after_includes_its_moment_and_before_does_not(void **state)
{
    assert_true(matches("after:1:45 before:1:45:01", run));
    assert_false(matches("before:1:45", run));
    assert_false(matches("after:106m", run));
}

static void words_from_a_shell_keep_their_spaces(void **state)
{
    g_autofree char *text = filter_join((char *[]){(char *)"room:lab 2", (char *)"run:12", NULL});

    assert_true(matches(text, run));
    assert_true(matches("room:\"Lab 2\"", run));
}

static void a_mistake_is_named_and_never_matches_everything(void **state)
{
    static const char *const mistakes[][2] = {
        {"wa", "not KEY:VALUE"},        {"colour:red", "with the key run, team"},
        {"run:x", "a run's number"},    {"team:", "a name"},
        {"problem:A,", "a name"},       {"verdict:wrong", "a verdict such as"},
        {"after:90", "a time such as"}, {"room:'Lab", "quote that is not closed"},
        {"run:1 #2", "not KEY:VALUE"},  {"#12", "not KEY:VALUE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Filter) filter = filter_parse(mistakes[i][0], &error);
        assert_null(filter);
        assert_contains(error->message, mistakes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_word_must_hold_and_commas_mean_or),
        cmocka_unit_test(letter_case_never_matters),
        cmocka_unit_test(rejected_is_any_verdict_but_accepted),
        cmocka_unit_test(after_includes_its_moment_and_before_does_not),
        cmocka_unit_test(words_from_a_shell_keep_their_spaces),
        cmocka_unit_test(a_mistake_is_named_and_never_matches_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
