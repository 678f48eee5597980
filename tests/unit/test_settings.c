#include "shared/base/units.h"
#include "shared/contest/settings.h"
#include "tests/support/reading.h"

static Settings *load(const char *text, Findings *findings)
{
    return settings_load(scratch_file(scratch_folder(), "contest.yaml", text), findings);
}

static Settings *load_sound(const char *text)
{
    g_autoptr(Findings) findings = findings_new();
    Settings *settings = load(text, findings);
    assert_nothing_found(findings);
    return settings;
}

static void assert_refused(const char *line, const char *message)
{
    g_autoptr(Findings) findings = findings_new();
    g_autofree char *text = g_strconcat("name: Open\n", line, NULL);
    settings_free(load(text, findings));
    assert_int_equal(findings->error_count, 1);
    assert_found(findings, "contest.yaml:2: ");
    assert_found(findings, message);
}

static void a_name_is_enough(void **state)
{
    g_autoptr(Settings) settings = load_sound("name: Open\nstart_time: null\n");
    assert_string_equal(settings->name, "Open");
    assert_int_equal(settings->start_unix_ms, 0);
    assert_int_equal(settings->duration_ms, 5 * MS_PER_HOUR);
    assert_int_equal(settings->freeze_duration_ms, 0);
    assert_int_equal(settings->penalty_min, 20);
    assert_int_equal(settings->runs_per_minute, 10);
    assert_false(settings->has_compile_error_penalty);
    assert_null(settings->languages);
}

static void every_key_reaches_its_setting(void **state)
{
    g_autoptr(Settings) settings = load_sound(
        "name: Open\nstart_time: 2030-05-17T09:00:00Z\nduration: 90m\n"
        "scoreboard_freeze_duration: 0:30\npenalty_time: 0:15:00\nscoring: ICPC\n"
        "compile_error_penalty: Yes\ntime_rounding: sum_then_floor\ntie_break: none\n"
        "score_mode: last\nlanguages: c, cpp\nruns_per_minute: 3\nencoding: windows-1251\n");
    assert_int_equal(settings->start_unix_ms, INT64_C(1905238800000));
    assert_int_equal(settings->duration_ms, 90 * MS_PER_MIN);
    assert_int_equal(settings->freeze_duration_ms, 30 * MS_PER_MIN);
    assert_int_equal(settings->penalty_min, 15);
    assert_true(settings->has_compile_error_penalty);
    assert_int_equal(settings->time_rounding, ROUNDING_SUM_THEN_FLOOR);
    assert_int_equal(settings->tie_break, TIE_BREAK_NONE);
    assert_int_equal(settings->score_mode, SCORE_MODE_LAST);
    assert_string_equal(words_text(settings->languages), "c cpp");
    assert_int_equal(settings->runs_per_minute, 3);
    assert_string_equal(settings->encoding, "windows-1251");
}

static void the_keys_of_old_and_new_contest_packages_are_read(void **state)
{
    g_autoptr(Settings) settings = load_sound(
        "id: open\nname: Open\nformal_name: The Open\nscoreboard_type: pass-fail\n"
        "logo: [{filename: a.png}]\nscoreboard-freeze-length: 1:00:00\npenalty-time: 10\n");
    assert_int_equal(settings->freeze_duration_ms, MS_PER_HOUR);
    assert_int_equal(settings->penalty_min, 10);
}

static void a_misspelt_key_gets_the_right_one(void **state)
{
    assert_refused("duratoin: 5h", "did you mean duration?");
    assert_refused("freeze: 1h", "did you mean scoreboard_freeze_duration?");
    assert_refused("weather: fine", "remove it, or use name, start_time");
}

static void an_ambiguous_duration_is_refused(void **state)
{
    assert_refused("duration: 300", "ambiguous");
    assert_refused("penalty_time: 20:00", "ambiguous");
    assert_refused("start_time: 03/04/2030 9:00", "either number could be the month");
}

static void an_impossible_value_is_refused(void **state)
{
    assert_refused("duration: 0", "write from 0:00:01");
    assert_refused("duration: [5h]", "a list in place of a single value");
    assert_refused("scoreboard_freeze_duration: 6h", "longer than the contest");
    assert_refused("penalty_time: 90s", "not whole minutes");
    assert_refused("runs_per_minute: -1", "a whole number from 1");
    assert_refused("tie_break: coin", "write last_solve or none");
    assert_refused("compile_error_penalty: maybe", "neither yes nor no");
    assert_refused("encoding: klingon", "iconv");
    assert_refused("languages: []", "languages is empty");
    assert_refused("Name: Again", "already given on line 1");
}

static void a_scoreboard_of_scores_implies_ioi_rules(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Settings) implied = load("name: Cup\nscoreboard_type: score\n", findings);
    g_autoptr(Settings) named =
        load("name: Cup\nscoring: kirov\nscoreboard_type: score\n", findings);
    assert_int_equal(findings->error_count, 0);
    assert_int_equal(implied->scoring, SCORING_IOI);
    assert_int_equal(named->scoring, SCORING_KIROV);
}

static void all_mistakes_show_at_once_and_keep_their_defaults(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Settings) settings = load("duration: long\npenalty_time: 5\nrounds: 2\n", findings);
    assert_int_equal(findings->error_count, 3);
    assert_found(findings, "name is missing");
    assert_int_equal(settings->duration_ms, 5 * MS_PER_HOUR);
    assert_int_equal(settings->penalty_min, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_enough),
        cmocka_unit_test(every_key_reaches_its_setting),
        cmocka_unit_test(the_keys_of_old_and_new_contest_packages_are_read),
        cmocka_unit_test(a_misspelt_key_gets_the_right_one),
        cmocka_unit_test(an_ambiguous_duration_is_refused),
        cmocka_unit_test(an_impossible_value_is_refused),
        cmocka_unit_test(a_scoreboard_of_scores_implies_ioi_rules),
        cmocka_unit_test(all_mistakes_show_at_once_and_keep_their_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
