#include "shared/base/date.h"
#include "shared/base/units.h"
#include "tests/support/testing.h"

#define NINE_UTC_MS INT64_C(1905238800000) /* 2030-05-17 09:00 */
#define CENTRAL_EUROPE "CET-1CEST,M3.5.0,M10.5.0/3"

static int64_t parsed(const char *text)
{
    int64_t unix_ms = 0;
    g_autoptr(GError) error = NULL;
    if (!date_parse(text, &unix_ms, &error))
        fail_msg("%s: %s", text, error->message);
    return unix_ms;
}

static void assert_refused(const char *text, const char *cause)
{
    int64_t unix_ms = 0;
    g_autoptr(GError) error = NULL;
    assert_false(date_parse(text, &unix_ms, &error));
    assert_contains(error->message, cause);
}

static void every_usual_spelling_gives_the_same_moment(void **state)
{
    static const char *const spellings[] = {
        "2030-05-17T09:00:00Z",
        "2030-05-17T12:00:00.000+03",
        "2030-05-17 05:00 -04:00",
        "2030-05-17 14:30 +0530",
        "2030/5/17 12:00 GMT+3",
        "2030-05-17 11:00",
        "17.05.2030 11:00",
        "17.5.2030, 11.00",
        "17/05/2030 11h00",
        "5/17/2030 11:00 AM",
        "17 May 2030 9:00 UTC",
        "17-may-2030 11am",
        "Friday, May 17th, 2030 at 12:00\u202fp.m. +03:00",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_int_equal(parsed(spellings[i]), NINE_UTC_MS);
}

static void twelve_am_is_midnight(void **state)
{
    assert_int_equal(parsed("2030-05-17 12:00 am UTC"), NINE_UTC_MS - 9 * MS_PER_HOUR);
}

static void what_could_mean_two_moments_is_refused(void **state)
{
    assert_refused("01/02/2030 09:00", "either number could be the month");
    assert_refused("2030-05-17 09:00 CST", "\"CST\" is unknown or ambiguous");
    assert_refused("2030-10-27 02:30", "the clocks change");
    assert_refused("2030-05-17", "time of day");
    assert_refused("17.05.30 09:00", "not a full date");
}

static void what_means_no_moment_is_refused(void **state)
{
    assert_refused("2030-02-30 09:00", "no such day");
    assert_refused("2030-05-17 13:00 pm", "no such day or time");
    assert_refused("17 Maj 2030 09:00", "no such day");
    assert_refused("2030-03-31 02:30", "the clocks change");
}

static void the_day_that_clocks_change_has_both_offsets(void **state)
{
    assert_int_equal(parsed("2030-03-31 01:00"), parsed("2030-03-31 00:00 UTC"));
    assert_int_equal(parsed("2030-03-31 09:00"), parsed("2030-03-31 07:00 UTC"));
}

int main(void)
{
    g_setenv("TZ", CENTRAL_EUROPE, true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_usual_spelling_gives_the_same_moment),
        cmocka_unit_test(twelve_am_is_midnight),
        cmocka_unit_test(what_could_mean_two_moments_is_refused),
        cmocka_unit_test(what_means_no_moment_is_refused),
        cmocka_unit_test(the_day_that_clocks_change_has_both_offsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
