/* What the jury has for one run: its differences, its parts, reruns, human judging, and sending a
 * run for a team. */
#include "console/ui/panes/highlight.h"
#include "console/ui/panes/source_diff.h"
#include "tests/support/screen_contest.h"

#include <string.h>

static char *text(Screen *screen, const char *content)
{
    return arena_text(screen->arena, content);
}

static Wire__RunDetail *detail_with(Screen *screen, uint32_t run, const char *source)
{
    Wire__RunDetail *detail = sample_detail(screen, run);
    detail->sources[0]->name = text(screen, "main.cpp");
    detail->sources[0]->content = sample_excerpt(screen, source)->head;
    return detail;
}

/* Answers every request for a run: 131 with this, and others with a source of their own. */
static void reply_runs(Screen *screen, Wire__RunDetail *detail)
{
    while (screen_count_requests(screen) > 0) {
        uint32_t run = screen_request(screen, WIRE__REQUEST__BODY_GET_RUN)->get_run->run;
        screen_reply(screen, WIRE__REPLY__BODY_RUN,
                     run == 131 ? detail
                                : detail_with(screen, run, "int n;\nint sum;\nread(n);\n"));
    }
}

static void open_run(Screen *screen, Wire__RunDetail *detail)
{
    screen_press(screen, "2j<Enter>");
    reply_runs(screen, detail);
}

static void keywords_literals_and_comments_are_set_apart(void **state)
{
    static const char *const cases[][3] = {
        {"a.cpp", "if (x1) f(\"a\\\"//\", 12); // if\n/*\n*/int",
         "kk        sssssss  nn   ccccccccccckkk"},
        {"a.PY", "a // 2 # if\n'''\n'''", "     n cccccsssssss"},
        {"a.rs", "&'a if\nif", "       kk"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        size_t size_bytes = strlen(cases[i][1]);
        g_autofree Style *styles = highlight_source(cases[i][0], cases[i][1], size_bytes);
        g_autofree char *signs = g_strnfill(size_bytes, ' ');
        for (size_t j = 0; j < size_bytes; j++)
            signs[j] = styles[j] & STYLE_STRONG   ? 'k'
                       : styles[j] == STYLE_FAINT ? 'c'
                       : styles[j] == STYLE_GOOD  ? 's'
                       : styles[j]                ? 'n'
                                                  : ' ';
        assert_string_equal(signs, cases[i][2]);
    }
}

static void a_diff_is_the_shortest_edit_with_three_lines_around_it(void **state)
{
    static const char *const cases[][3] = {
        {"a\r\nb", "a\nb\n", ""},
        {"a\nb\nc\nd\n", "b\nx\nd\ne\n", "@ line 1\n-a\n b\n-c\n+x\n d\n+e\n"},
        {"1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1\n2\n3\n4\n5\n6\n7\n8\n", "@ line 6\n 6\n 7\n 8\n-9\n"},
        {"", "a\n", "@ line 1\n+a\n"},
    };
    g_autoptr(Screen) screen = screen_of_jury();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *diff = source_diff(detail_with(screen, 118, cases[i][0]),
                                            detail_with(screen, 131, cases[i][1]));
        assert_string_equal(diff, cases[i][2]);
    }
}

static void a_run_shows_what_changed_since_the_teams_previous_one(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__RunDetail *detail = detail_with(screen, 131, "int n;\nlong sum;\nread(n);\n");
    open_run(screen, detail);
    screen_press(screen, "<Tab><Tab><Tab>");
    reply_runs(screen, detail);
    assert_screen(screen, "run-changes");
    screen_press(screen, "<→>");
    reply_runs(screen, detail);
    assert_shows(screen, "This is the team's first run on the problem.");
}

static void a_difference_deep_in_the_output_keeps_its_line_numbers(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__RunDetail *detail = sample_detail(screen, 131);
    Wire__TestResult *failed = detail->tests[3];
    failed->answer = sample_excerpt(screen, "7\n8\n9\n10 11 12 1");
    failed->output = sample_excerpt(screen, "7\n0\n9\n10 0 12 13 1");
    failed->answer->skipped_lines = failed->output->skipped_lines = 4000;
    failed->answer->skipped_bytes = failed->output->skipped_bytes = 20 * KIB;
    failed->answer->size_bytes = failed->output->size_bytes = 1 * MIB;
    open_run(screen, detail);
    assert_screen(screen, "run-output-deep");
    screen_press(screen, "n");
    assert_shows(screen, "Difference 2 of 2");
}

static void the_next_difference_may_be_in_the_next_failed_test(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__RunDetail *detail = sample_detail(screen, 131);
    Wire__TestResult *later = arena_clone(screen->arena, detail->tests[3]);
    later->test = 8;
    wire_append(screen->arena, detail, tests, later);
    open_run(screen, detail);
    screen_press(screen, "n");
    assert_shows(screen, "Expected on test 9");
    screen_press(screen, "n");
    assert_shows(screen, "Expected on test 4");
}

static void every_part_is_saved_and_a_long_test_is_fetched_whole(void **state)
{
    static const char whole[] = "6\n1 2 3 4 5 6\n7 8 9\n";
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__RunDetail *detail = detail_with(screen, 131, "int n;\n");
    detail->tests[3]->input->size_bytes = sizeof whole - 1;
    detail->tests[3]->input_digest = text(screen, digest_of(whole, sizeof whole - 1).hex);
    detail->tests[3]->output->size_bytes = 1 * MIB;
    open_run(screen, detail);
    screen_press(screen, "w");
    reply_runs(screen, detail);
    screen_press(screen, "w");
    screen_request(screen, WIRE__REQUEST__BODY_FETCH);
    screen_reply_chunk(screen, whole);
    assert_screen(screen, "run-save");
    assert_holds("run-131/main.cpp", "int n;\n");
    assert_holds("run-131/test-4.in", whole);
    assert_holds("run-131/run.changes", "@ line 1\n int n;\n-int sum;\n-read(n);\n");
}

static void reruns_show_their_spread(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "2A<←><←><Tab><←>");
    assert_screen(screen, "rerun");
    screen_press(screen, "<Enter>");
    const Wire__Rerun *rerun = screen_request(screen, WIRE__REQUEST__BODY_RERUN)->rerun;
    assert_int_equal(rerun->times, 3);
    assert_int_equal(rerun->n_testers, 1);
    assert_string_equal(rerun->testers[0], "lab-1");
    Wire__Spread *spread = wire_new(screen->arena, spread);
    for (int i = 0; i < 3; i++) {
        Wire__RunDetail *detail = wire_new(screen->arena, run_detail);
        detail->run = sample_run(screen, 142, "otters", "D", i == 1 ? VERDICT_TLE : VERDICT_AC);
        detail->run->cpu_ms = i == 1 ? 2010 : 1960 + 10 * i;
        wire_append(screen->arena, spread, reruns, detail);
    }
    screen_reply(screen, WIRE__REPLY__BODY_SPREAD, spread);
    assert_screen(screen, "spread");
}

static Screen *judging_run_150(void)
{
    Screen *screen = screen_of_jury();
    Wire__Run *run = sample_run(screen, 150, "bats", "E", VERDICT_WA);
    run->stage = WIRE__STAGE__IN_REVIEW;
    run->advice = run->verdict;
    run->verdict = VERDICT_NONE;
    screen_push_run(screen, run);
    assert_shows(screen, "1 run waits for a judge's verdict.");
    screen_press(screen, "j<Enter>");
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_CLAIM)->claim->run, 150);
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    run->claimed_by = text(screen, "admin");
    screen_push_run(screen, run);
    reply_runs(screen, NULL);
    assert_shows(screen, "The tester advises: Wrong answer on test 4.");
    screen_press(screen, "V");
    return screen;
}

static void a_judge_confirms_the_advice_with_one_key(void **state)
{
    g_autoptr(Screen) screen = judging_run_150();
    screen_press(screen, "<Enter>");
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_REVIEW)->review->run, 150);
}

static void changing_the_advice_is_an_override_with_its_preview(void **state)
{
    g_autoptr(Screen) screen = judging_run_150();
    assert_screen(screen, "review");
    screen_press(screen, "<→><Enter><→><Enter>");
    assert_shows(screen, "Give a reason.");
    screen_press(screen, "<Tab>24:05 is fine<Tab>secret<Enter>");
    const Wire__Ruling *ruling = screen_request(screen, WIRE__REQUEST__BODY_PREVIEW)->preview;
    assert_int_equal(ruling->target, 150);
    assert_int_equal(ruling->verdict, VERDICT_AC);
}

static void a_file_is_sent_for_a_team_at_a_stated_time(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_save_file("c.py", "print(1)\n", 0);
    screen_press(screen, "3Sd.py<Enter>");
    assert_shows(screen, "No such file");
    screen_press(screen, "<Home><Delete>c<Tab><Home><Delete>1<Tab>No network");
    assert_screen(screen, "submit-for-team");
    screen_press(screen, "<Enter>");
    assert_shows(screen, "as sent by Wrapping Wrens at 1:12:00");
    assert_string_equal(screen_request(screen, WIRE__REQUEST__BODY_PREVIEW)->preview->team,
                        "wrens");
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, wire_new(screen->arena, preview));
    assert_shows(screen, "If it is accepted, no team's line");
    screen_press(screen, "<←><Enter>");
    const Wire__Submit *submit = screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->submit;
    assert_string_equal(submit->team, "wrens");
    assert_string_equal(submit->problem, "C");
    assert_string_equal(submit->language, "py");
    assert_int_equal(submit->contest_ms, AT(1, 12));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keywords_literals_and_comments_are_set_apart),
        cmocka_unit_test(a_diff_is_the_shortest_edit_with_three_lines_around_it),
        cmocka_unit_test(a_run_shows_what_changed_since_the_teams_previous_one),
        cmocka_unit_test(a_difference_deep_in_the_output_keeps_its_line_numbers),
        cmocka_unit_test(the_next_difference_may_be_in_the_next_failed_test),
        cmocka_unit_test(every_part_is_saved_and_a_long_test_is_fetched_whole),
        cmocka_unit_test(reruns_show_their_spread),
        cmocka_unit_test(a_judge_confirms_the_advice_with_one_key),
        cmocka_unit_test(changing_the_advice_is_an_override_with_its_preview),
        cmocka_unit_test(a_file_is_sent_for_a_team_at_a_stated_time),
    };
    return cmocka_run_group_tests(tests, screen_enter_empty_folder, NULL);
}
