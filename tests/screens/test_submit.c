/* The dialog that sends a solution. */
#include "shared/problem/problem.h"
#include "tests/support/screen_contest.h"

#include <string.h>
#include <unistd.h>
#include <utime.h>

#define SOURCE "// Hedge Maze: walk, then count\n#include <cstdio>\n\nint main() {}\n"

static void save(const char *name, const char *text, int age_min)
{
    /* Just over the minute, so that the age reads the same on a slow machine. */
    time_t saved = time(NULL) - age_min * 60 - 5;
    assert_int_equal(utime(scratch_file(".", name, text), &(struct utimbuf){saved, saved}), 0);
}

static int enter_empty_folder(void **state)
{
    if (chdir(scratch_folder()) != 0)
        return -1;
    g_autofree char *home = g_get_current_dir();
    return !g_setenv("HOME", home, true);
}

static const Wire__Submit *sent(Screen *screen)
{
    return screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->submit;
}

static void assert_sent(Screen *screen, const char *file, const char *problem, const char *language)
{
    assert_string_equal(sent(screen)->sources[0]->name, file);
    assert_string_equal(sent(screen)->problem, problem);
    assert_string_equal(sent(screen)->language, language);
}

static void s_and_enter_send_the_file_named_after_the_selected_problem(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 9);
    save("d.py", "print(1)\n", 2);
    save("notes.txt", "newest of all", 1);
    screen_press(screen, "jjs");
    assert_screen(screen, "submit");

    screen_press(screen, "<Enter>");
    assert_sent(screen, "c.cpp", "C", "cpp");
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    screen_push_run(screen, sample_run(screen, 150, "otters", "C", VERDICT_NONE));

    assert_shows(screen, "> 150");
    assert_shows(screen, "Run 150 on C is received.");
}

static void otherwise_the_newest_source_goes_to_the_problem_in_its_name(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 9);
    save("D-fast.py", "print(1)\n", 2);
    screen_press(screen, "s<Enter>");
    assert_sent(screen, "D-fast.py", "D", "py");
}

static void another_file_brings_its_own_problem_and_language(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 9);
    save("d.py", "print(1)\n", 2);
    screen_press(screen, "s<→><Enter>");
    assert_sent(screen, "c.cpp", "C", "cpp");
}

static void the_language_stays_when_the_list_of_languages_changes(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 1);
    screen_press(screen, "s");
    screen_text(screen);
    Wire__Update *update = sample_snapshot(screen);
    update->contest->languages[0] = update->contest->languages[1];
    screen_update(screen, update);

    screen_press(screen, "<Enter>");

    assert_sent(screen, "c.cpp", "C", "cpp");
}

static void a_doubtful_problem_stops_to_ask(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("main.cpp", SOURCE, 1);
    screen_press(screen, "3s<Enter>");
    assert_shows(screen, "does not tell the problem");
    assert_int_equal(screen_count_requests(screen), 0);

    screen_press(screen, "<→><→><Enter>");
    assert_sent(screen, "main.cpp", "B", "cpp");
}

static void an_empty_or_too_large_file_is_not_sent_until_it_is_saved_again(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    g_autofree char *huge = g_strnfill(65 * KIB, 'x');
    save("c.cpp", "", 1);
    screen_press(screen, "s<Enter>");
    assert_shows(screen, "The file is empty.");
    save("c.cpp", huge, 1);
    screen_press(screen, "<Enter>");
    assert_shows(screen, "this problem takes 64 KiB at most");
    assert_int_equal(screen_count_requests(screen), 0);

    assert_int_equal(unlink("c.cpp"), 0);
    save("c.cpp", SOURCE, 1);
    screen_press(screen, "<Enter>");
    assert_int_equal(sent(screen)->sources[0]->content.len, strlen(SOURCE));
}

static void a_file_that_was_sent_before_says_so(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 1);
    Wire__Source *source = wire_new(screen->arena, source);
    source->content = sample_excerpt(screen, SOURCE)->head;
    Wire__Run *run = sample_run(screen, 150, "otters", "C", VERDICT_WA);
    run->sources_digest = arena_text(screen->arena, wire_sources_digest(&source, 1).hex);
    screen_push_run(screen, run);

    screen_press(screen, "s");

    assert_shows(screen, "You sent this very file as run 150: Wrong answer on test 4.");
    assert_shows(screen, "[ Submit again ]");
}

static void offline_a_run_is_sent_once_however_often_enter_is_pressed(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 1);
    screen->desk->link_state = LINK_OFFLINE;

    screen_press(screen, "s<Enter><Enter><Esc>s<Enter>");

    assert_int_equal(screen_count_requests(screen), 1);
    assert_screen(screen, "submit-offline");
}

static void leaving_with_an_unconfirmed_run_asks_first(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 1);
    screen_press(screen, "s<Enter><Ctrl-C>");
    assert_shows(screen, "not confirmed yet");
    assert_int_equal(screen->desk->wish, WISH_NONE);
    screen_press(screen, "<Ctrl-C>");
    assert_int_equal(screen->desk->wish, WISH_QUIT);
}

static void a_refusal_after_the_dialog_has_closed_is_news(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("c.cpp", SOURCE, 1);
    screen_press(screen, "s<Enter><Esc>");
    screen_refuse(screen, "10 runs a minute is the most; wait 12 s");
    assert_shows(screen, "Refused: 10 runs a minute is the most; wait 12 s");
    assert_true(screen->desk->wants_bell);
}

static void a_file_in_another_folder_is_within_reach(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    save("work/E/main.py", "print(1)\n", 3);
    screen_press(screen, "s");
    assert_screen(screen, "submit-no-file");

    screen_press(screen, "<Enter>j<Enter>j<Enter>");
    assert_screen(screen, "files");
    screen_press(screen, "j<Enter><Enter>");

    assert_sent(screen, "main.py", "E", "py");
}

static void the_dialog_says_what_a_run_means_under_each_rule_set(void **state)
{
    static const char *const sentences[] = {
        [SCORING_ICPC] = "This is try 2. Each rejected try adds 20 min",
        [SCORING_IOI] = "You have 40 points. Your best on each subtask counts.",
        [SCORING_KIROV] = "This is try 2, so it scores 1 less.",
        [SCORING_OLYMPIAD] = "Only the samples are run now.",
        [SCORING_RUNTIME] = "the most cases, then the least time",
    };
    save("c.cpp", SOURCE, 9);
    for (Scoring scoring = 0; scoring < G_N_ELEMENTS(sentences); scoring++) {
        g_autoptr(Screen) screen = screen_of_team();
        Wire__Update *update = sample_scored_snapshot(screen, scoring);
        update->contest->runs_per_problem = 2;
        screen_update(screen, update);
        screen_push_run(screen, sample_scored_run(screen, 1, 30, 10));
        screen_push_run(screen, sample_run(screen, 2, "otters", "C", VERDICT_JE));
        screen_press(screen, "s");
        assert_shows(screen, "Runs left on C: 1 of 2.");
        Wire__Run *ignored = sample_run(screen, 2, "otters", "C", VERDICT_WA);
        ignored->counting = WIRE__COUNTING__IGNORED;
        screen_push_run(screen, ignored);
        assert_shows(screen, sentences[scoring]);
        screen_push_run(screen, sample_scored_run(screen, 3, 0, 0));
        assert_shows(screen, "You have no run left on C.");
    }
}

static void outputs_go_together_to_the_problem_in_view_with_no_language(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_snapshot(screen);
    update->contest->problems[2]->kind = KIND_OUTPUT_ONLY;
    update->contest->problems[2]->fixed_language = arena_text(screen->arena, "output");
    screen_update(screen, update);
    save("a.out", "1\n", 3);
    save("b.out", "2\n", 3);
    save("solver.cpp", SOURCE, 3);
    screen_press(screen, "jjs");
    assert_shows(screen, "Output only");
    screen_press(screen, "<Enter>/.out<Enter>*<Enter>");
    assert_screen(screen, "submit-outputs");
    screen_press(screen, "<Enter>");
    assert_sent(screen, "a.out", "C", "output");
    assert_int_equal(sent(screen)->n_sources, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(s_and_enter_send_the_file_named_after_the_selected_problem,
                               enter_empty_folder),
        cmocka_unit_test_setup(otherwise_the_newest_source_goes_to_the_problem_in_its_name,
                               enter_empty_folder),
        cmocka_unit_test_setup(another_file_brings_its_own_problem_and_language,
                               enter_empty_folder),
        cmocka_unit_test_setup(the_language_stays_when_the_list_of_languages_changes,
                               enter_empty_folder),
        cmocka_unit_test_setup(a_doubtful_problem_stops_to_ask, enter_empty_folder),
        cmocka_unit_test_setup(an_empty_or_too_large_file_is_not_sent_until_it_is_saved_again,
                               enter_empty_folder),
        cmocka_unit_test_setup(a_file_that_was_sent_before_says_so, enter_empty_folder),
        cmocka_unit_test_setup(offline_a_run_is_sent_once_however_often_enter_is_pressed,
                               enter_empty_folder),
        cmocka_unit_test_setup(leaving_with_an_unconfirmed_run_asks_first, enter_empty_folder),
        cmocka_unit_test_setup(a_refusal_after_the_dialog_has_closed_is_news, enter_empty_folder),
        cmocka_unit_test_setup(a_file_in_another_folder_is_within_reach, enter_empty_folder),
        cmocka_unit_test_setup(the_dialog_says_what_a_run_means_under_each_rule_set,
                               enter_empty_folder),
        cmocka_unit_test_setup(outputs_go_together_to_the_problem_in_view_with_no_language,
                               enter_empty_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
