/* The dialog that sends a solution. */
#include "console/ui/frame/outbox.h"
#include "shared/problem/problem.h"
#include "tests/support/screen_contest.h"

#include <string.h>
#include <unistd.h>

#define SOURCE "// Hedge Maze: walk, then count\n#include <cstdio>\n\nint main() {}\n"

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
    screen_save_file("c.cpp", SOURCE, 9);
    screen_save_file("d.py", "print(1)\n", 2);
    screen_save_file("notes.txt", "newest of all", 1);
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
    screen_save_file("c.cpp", SOURCE, 9);
    screen_save_file("D-fast.py", "print(1)\n", 2);
    screen_press(screen, "s<Enter>");
    assert_sent(screen, "D-fast.py", "D", "py");
}

static void another_file_brings_its_own_problem_and_language(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 9);
    screen_save_file("d.py", "print(1)\n", 2);
    screen_press(screen, "s<→><Enter>");
    assert_sent(screen, "c.cpp", "C", "cpp");
}

static void the_language_stays_when_the_list_of_languages_changes(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 1);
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
    screen_save_file("main.cpp", SOURCE, 1);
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
    screen_save_file("c.cpp", "", 1);
    screen_press(screen, "s<Enter>");
    assert_shows(screen, "The file is empty.");
    screen_save_file("c.cpp", huge, 1);
    screen_press(screen, "<Enter>");
    assert_shows(screen, "this problem takes 64 KiB at most");
    assert_int_equal(screen_count_requests(screen), 0);

    assert_int_equal(unlink("c.cpp"), 0);
    screen_save_file("c.cpp", SOURCE, 1);
    screen_press(screen, "<Enter>");
    assert_int_equal(sent(screen)->sources[0]->content.len, strlen(SOURCE));
}

static void a_file_that_was_sent_before_says_so(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 1);
    Wire__Source *source = wire_new(screen->arena, source);
    source->content = sample_excerpt(screen, SOURCE)->head;
    Wire__Run *run = sample_run(screen, 150, "otters", "C", VERDICT_WA);
    run->sources_digest = arena_text(screen->arena, wire_sources_digest(&source, 1).hex);
    screen_push_run(screen, run);

    screen_press(screen, "s");

    assert_shows(screen, "You sent this very file as run 150: Wrong answer on test 4.");
    assert_shows(screen, "[ Submit again ]");
}

static void a_compiled_program_is_warned_of(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    assert_true(g_file_set_contents("c.cpp", "\177ELF\0\0", 6, NULL));
    screen_press(screen, "s");
    assert_shows(screen, "This is not a text file.");
}

static void a_source_in_utf16_is_not_sent(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    assert_true(g_file_set_contents("c.cpp", "i\0n\0t\0 \0x\0;\0", 12, NULL));
    screen_press(screen, "s<Enter>");
    assert_shows(screen, "The file is saved in UTF-16.");
    assert_int_equal(screen_count_requests(screen), 0);
}

static void submit_offline(Screen *screen)
{
    screen_save_file("c.cpp", SOURCE, 1);
    screen_set_link(screen, LINK_OFFLINE);
    screen_press(screen, "s<Enter>");
}

static void confirm_with_voucher(Screen *screen)
{
    Wire__Receipt *receipt = wire_new(screen->arena, receipt);
    receipt->voucher = sample_excerpt(screen, "signed")->head;
    screen_reply(screen, WIRE__REPLY__BODY_RECEIPT, receipt);
}

static void offline_a_run_is_sent_once_however_often_enter_is_pressed(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    submit_offline(screen);
    screen_press(screen, "<Enter>s<Enter>");
    assert_shows(screen, "This very file is waiting to be sent already");
    screen_press(screen, "<Esc>");
    assert_screen(screen, "runs-offline");
    assert_int_equal(screen_count_requests(screen), 0);

    screen_set_link(screen, LINK_ONLINE);

    assert_int_equal(screen_count_requests(screen), 1);
    assert_sent(screen, "c.cpp", "C", "cpp");
}

static void a_run_keeps_its_id_through_outages_and_restarts_until_it_has_a_receipt(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 1);
    screen_press(screen, "s<Enter>");
    uint64_t id = screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id;
    assert_int_equal(unlink("c.cpp"), 0);

    screen_restart(screen, LINK_OFFLINE);
    assert_shows(screen, "? NOT RECEIVED YET");
    screen_set_link(screen, LINK_ONLINE);
    assert_true(id != 0 && screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id == id);
    confirm_with_voucher(screen);

    screen_restart(screen, LINK_ONLINE);
    assert_int_equal(screen_count_requests(screen), 0);
}

static void a_cancelled_run_is_never_sent(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    submit_offline(screen);
    screen_press(screen, "x");
    assert_screen(screen, "cancel-run");
    screen_press(screen, "<Enter>");

    screen_restart(screen, LINK_ONLINE);

    assert_int_equal(screen_count_requests(screen), 0);
}

static void a_run_that_left_while_the_question_was_open_is_not_called_cancelled(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    submit_offline(screen);
    screen_press(screen, "x");
    screen_set_link(screen, LINK_ONLINE);
    assert_hides(screen, "Do not send");
    assert_shows(screen, "Too late to cancel");
}

static void admit_as(Screen *screen, const char *contest_id, const char *login, uint32_t epoch)
{
    Wire__Welcome welcome = *screen->app->me;
    welcome.contest_id = arena_text(screen->arena, contest_id);
    welcome.login = arena_text(screen->arena, login);
    welcome.epoch = epoch;
    screen->app->link_state = LINK_ONLINE;
    app_admit(screen->app, &welcome, screen->app->suite);
}

static void a_waiting_run_goes_to_no_other_contest_and_under_no_other_login(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    submit_offline(screen);
    admit_as(screen, "the main round", "otters", 0);
    assert_int_equal(screen_count_requests(screen), 0);
    admit_as(screen, "", "badgers", 0);
    assert_int_equal(screen_count_requests(screen), 0);
}

static void a_later_broker_is_handed_each_confirmed_run_once_with_its_voucher(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 1);
    screen_press(screen, "s<Enter>");
    uint64_t id = screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id;
    confirm_with_voucher(screen);

    admit_as(screen, "", "otters", 1);
    assert_true(screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id != id);
    screen_refuse(screen, "not stored");
    admit_as(screen, "", "otters", 1);
    assert_memory_equal(sent(screen)->voucher.data, "signed", strlen("signed"));
    confirm_with_voucher(screen);

    admit_as(screen, "", "otters", 1);
    assert_int_equal(screen_count_requests(screen), 0);
}

static void leaving_says_what_becomes_of_a_waiting_run(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    submit_offline(screen);
    screen_press(screen, "q");
    assert_shows(screen, "It stays on this machine");
    screen_press(screen, "<Enter>L");
    assert_screen(screen, "logout");
    screen_press(screen, "<Enter>");
    assert_int_equal(screen->app->exit_request, EXIT_NONE);
}

static void without_a_disk_a_run_is_still_sent_and_leaving_asks_first(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    assert_true(g_file_set_contents(screen->app->spool->folder, "in the way", -1, NULL));
    submit_offline(screen);
    assert_shows(screen, "keep this window open");
    screen_press(screen, "<Ctrl-C>");
    assert_shows(screen, "not confirmed yet");
    screen_set_link(screen, LINK_ONLINE);
    assert_sent(screen, "c.cpp", "C", "cpp");
}

static void a_refused_run_stays_in_sight_and_is_sent_again_only_by_hand(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 1);
    screen_press(screen, "s<Enter>");
    screen_refuse(screen, "10 runs a minute is the most; wait 12 s");
    assert_screen(screen, "runs-refused");
    assert_true(screen->app->wants_bell);

    screen_restart(screen, LINK_ONLINE);
    assert_int_equal(screen_count_requests(screen), 0);
    screen_press(screen, "2<Enter>");
    assert_sent(screen, "c.cpp", "C", "cpp");
    assert_hides(screen, "Refused");
}

static void a_run_that_cannot_be_stored_just_now_goes_again_under_its_id(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 1);
    screen_press(screen, "s<Enter>");
    uint64_t id = screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id;
    screen_put_off(screen, "the disk is full");
    outbox_send_due(screen->app);
    assert_int_equal(screen_count_requests(screen), 0);
    assert_shows(screen, "NOT RECEIVED YET");
    assert_shows(screen, "The disk is full.");

    screen->app->now_mono_ms += 5 * MS_PER_S;
    outbox_send_due(screen->app);
    assert_true(screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id == id);
    screen_put_off(screen, "too many requests");
    screen_restart(screen, LINK_ONLINE);
    assert_true(screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->id == id);
}

static void a_file_saved_while_the_dialog_asks_for_one_is_offered(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "s");
    assert_shows(screen, "There is no source file");
    screen_save_file("c.cpp", SOURCE, 1);
    screen_press(screen, "<Enter>");
    assert_sent(screen, "c.cpp", "C", "cpp");
}

static void a_file_in_another_folder_is_within_reach(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("work/E/main.py", "print(1)\n", 3);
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
        [SCORING_ICPC] = "This is attempt 2. Each rejected one adds 20 min",
        [SCORING_IOI] = "You have 40 points. Your best on each subtask counts.",
        [SCORING_KIROV] = "This is attempt 2, so it scores 1 less.",
        [SCORING_OLYMPIAD] = "Only the samples are run now.",
        [SCORING_RUNTIME] = "the most cases, then the least time",
    };
    screen_save_file("c.cpp", SOURCE, 9);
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
    screen_save_file("a.out", "1\n", 3);
    screen_save_file("b.out", "2\n", 3);
    screen_save_file("solver.cpp", SOURCE, 3);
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
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(otherwise_the_newest_source_goes_to_the_problem_in_its_name,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(another_file_brings_its_own_problem_and_language,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(the_language_stays_when_the_list_of_languages_changes,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_doubtful_problem_stops_to_ask, screen_enter_empty_folder),
        cmocka_unit_test_setup(an_empty_or_too_large_file_is_not_sent_until_it_is_saved_again,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_file_that_was_sent_before_says_so, screen_enter_empty_folder),
        cmocka_unit_test_setup(a_source_in_utf16_is_not_sent, screen_enter_empty_folder),
        cmocka_unit_test_setup(a_compiled_program_is_warned_of, screen_enter_empty_folder),
        cmocka_unit_test_setup(offline_a_run_is_sent_once_however_often_enter_is_pressed,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(
            a_run_keeps_its_id_through_outages_and_restarts_until_it_has_a_receipt,
            screen_enter_empty_folder),
        cmocka_unit_test_setup(a_cancelled_run_is_never_sent, screen_enter_empty_folder),
        cmocka_unit_test_setup(a_run_that_left_while_the_question_was_open_is_not_called_cancelled,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_waiting_run_goes_to_no_other_contest_and_under_no_other_login,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_later_broker_is_handed_each_confirmed_run_once_with_its_voucher,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(leaving_says_what_becomes_of_a_waiting_run,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(without_a_disk_a_run_is_still_sent_and_leaving_asks_first,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_refused_run_stays_in_sight_and_is_sent_again_only_by_hand,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_run_that_cannot_be_stored_just_now_goes_again_under_its_id,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_file_saved_while_the_dialog_asks_for_one_is_offered,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_file_in_another_folder_is_within_reach, screen_enter_empty_folder),
        cmocka_unit_test_setup(the_dialog_says_what_a_run_means_under_each_rule_set,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(outputs_go_together_to_the_problem_in_view_with_no_language,
                               screen_enter_empty_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
