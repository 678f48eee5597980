/* What all screens share. */
#include "console/ui/frame/keymap.h"
#include "console/ui/frame/login.h"
#include "tests/support/screen_contest.h"

#include <locale.h>
#include <string.h>
#include <unistd.h>

static void logging_in_hides_the_password_and_tells_refusal_from_silence(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    login_ask(screen->app, NULL);
    screen_press(screen, "otters<Enter>sesame <Enter>");
    assert_string_equal(screen->typed_login, "otters sesame");
    assert_shows(screen, "> *******_");

    screen->app->link_state = LINK_REFUSED;
    app_set_trouble(screen->app, "the login or the password is wrong");
    login_ask(screen->app, "otters");
    assert_screen(screen, "login");

    screen->app->link_state = LINK_OFFLINE;
    app_set_trouble(screen->app, "cannot reach the broker");
    assert_shows(screen, "? Still trying: cannot reach the broker.");
}

static void until_the_snapshot_comes_the_screen_says_that_it_is_loading(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    screen_admit(screen, "otters", "Optimal Otters", ROLE_TEAM);
    screen_press(screen, "sj<Enter>3?<Esc>");
    assert_shows(screen, "Loading the contest…");
}

static void help_lists_the_keys_of_the_screen_below(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "?");
    assert_screen(screen, "help");
    screen_press(screen, "?a?<F1>");
    assert_shows(screen, "Close the dialog; what you typed is kept");
    screen_press(screen, "<Esc>");
    assert_shows(screen, "> ?_");
}

static void escape_never_quits_and_q_asks_first(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "<Esc><Esc>q");
    assert_screen(screen, "quit");
    assert_int_equal(screen->app->exit_request, EXIT_NONE);
    screen_press(screen, "<Enter>");
    assert_int_equal(screen->app->exit_request, EXIT_QUIT);
}

static void the_demo_shows_its_hint_and_switches_seats_but_forgets_no_login(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen->app->other_seat = "Jury";
    screen->app->hint = "Press s and then Enter to submit A.cpp.\nB-wrong.py fails a test.\n"
                        "Press 0 to see what the jury sees.";
    assert_screen(screen, "demo");
    screen_press(screen, "L");
    assert_shows(screen, "There is no login to forget.");
    screen_press(screen, "0");
    assert_int_equal(screen->app->exit_request, EXIT_SWITCH_SEAT);
}

static void old_data_shows_its_age(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen->app->link_state = LINK_OFFLINE;
    screen->app->offline_ms = 14 * MS_PER_S;
    assert_shows(screen, "2:48:00 left · OFFLINE");
    assert_shows(screen, "Offline for 14 s, retrying. This is the contest as of 2:11.");
}

static void another_contest_gets_a_clean_app(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "aFor the practice round<Enter>");
    Wire__Welcome welcome = *screen->app->me;
    welcome.contest_id = arena_text(screen->arena, "the main round");

    app_admit(screen->app, &welcome, screen->app->suite);
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);

    assert_shows(screen, "Loading the contest…");
}

static void a_small_window_drops_columns_and_a_tiny_one_loses_nothing(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen->width = 60;
    screen->height = 16;
    screen_press(screen, "2");
    assert_screen(screen, "all-runs-small");

    screen_press(screen, "aHalf a");
    screen->height = 14;
    assert_shows(screen, "This window is 60x14. Enlarge it to at least 60x16.");
    screen->height = 30;
    assert_shows(screen, "Half a_");
}

static void without_utf8_all_is_ascii(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    assert_non_null(setlocale(LC_CTYPE, "C"));
    screen_press(screen, "aIs n ≤ 10¹² in Malmö?");
    assert_true(g_str_is_ascii(screen_text(screen)));
    assert_screen(screen, "ask-ascii");
}

static void pasted_text_is_never_taken_for_keys(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    keymap_paste(screen->app, "q\n");
    assert_shows(screen, "There is nowhere to paste here.");

    g_autofree char *too_long = g_strnfill(WIRE_MAX_TEXT_BYTES, 'x');
    screen_press(screen, "a");
    screen_text(screen);
    keymap_paste(screen->app, "one\ntwo\033");
    keymap_paste(screen->app, too_long);
    assert_shows(screen, "Nothing was pasted: a text may be 8 KiB at most.");
    screen_press(screen, "<←><Backspace>é<Enter>");
    assert_string_equal(screen_request(screen, WIRE__REQUEST__BODY_ASK)->ask->text, "one\ntéo");
}

static void assert_well_formed(Screen *screen)
{
    g_auto(GStrv) rows = g_strsplit(screen_text(screen), "\n", -1);
    assert_int_equal(g_strv_length(rows), screen->height + 1);
    for (int y = 0; y < screen->height; y++) {
        g_autofree char *defused = text_defuse(rows[y], -1, TEXT_ONE_LINE);
        assert_string_equal(rows[y], defused);
        assert_in_range(text_width(rows[y]), 0, screen->width);
    }
}

static void push_awkward_texts(Screen *screen)
{
    char *awkward = arena_text(screen->arena, "\033[2J\r\a\xff\xc2\x9b 漢字漢字 e\u0301\t%s\n%n");
    Wire__Update *update = sample_snapshot(screen);
    update->contest->name = update->contest->problems[0]->name = awkward;
    for (size_t i = 0; i < update->n_rows; i++)
        update->rows[i]->name = awkward;
    for (size_t i = 0; i < update->n_runs; i++)
        update->runs[i]->team_name = update->runs[i]->file_name = awkward;
    for (size_t i = 0; i < update->n_clarifications; i++)
        update->clarifications[i]->question = update->clarifications[i]->team_name = awkward;
    screen_update(screen, update);
}

static void disturb(Screen *screen, GRand *random)
{
    int event = g_rand_int_range(random, 0, 40);
    if (event == 0) {
        Phase phase = g_rand_int_range(random, PHASE_BEFORE, PHASE_THAWED + 1);
        screen_push_phase(screen, phase, phase == PHASE_BEFORE ? -1 : AT(phase + 2, 0));
    } else if (event < 3) {
        push_awkward_texts(screen);
    } else if (event < 6) {
        screen->width = g_rand_int_range(random, 0, 2) ? g_rand_int_range(random, 1, 140) : 60;
        screen->height = g_rand_int_range(random, 0, 2) ? g_rand_int_range(random, 1, 40) : 16;
    } else if (event < 9 && screen_count_requests(screen) > 0) {
        screen_refuse(screen, "no");
    } else if (event < 20 && screen_count_requests(screen) > 0) {
        bool has_run = model_run(screen->app->model, 131);
        screen_reply(screen, has_run ? WIRE__REPLY__BODY_RUN : WIRE__REPLY__BODY__NOT_SET,
                     has_run ? sample_detail(screen, 131) : NULL);
    }
}

static void any_keys_at_any_size_amid_any_news_leave_a_sound_screen(void **state)
{
    static const char *const keys[] = {
        "1",       "2",       "3",     "4",          "5",      "6",     "s",           "a",
        "c",       "r",       "m",     "v",          "q",      "/",     "*",           " ",
        "?",       "漢",      "t",     "b",          "i",      "x",     "n",           "<↓>",
        "<↑>",     "<←>",     "<→>",   "<End>",      "<PgDn>", "<Tab>", "<Backspace>", "<Enter>",
        "<Enter>", "<Enter>", "<Esc>", "<Esc><Esc>",
    };
    const char *folder = scratch_folder();
    scratch_file(folder, "c.cpp", "\033[2J");
    assert_int_equal(chdir(folder), 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20; round++) {
        g_autoptr(Screen) screen = round % 2 ? screen_of_jury() : screen_of_team();
        for (int step = 0; step < 200; step++) {
            screen_press(screen, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
            disturb(screen, random);
            assert_well_formed(screen);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logging_in_hides_the_password_and_tells_refusal_from_silence),
        cmocka_unit_test(until_the_snapshot_comes_the_screen_says_that_it_is_loading),
        cmocka_unit_test(help_lists_the_keys_of_the_screen_below),
        cmocka_unit_test(escape_never_quits_and_q_asks_first),
        cmocka_unit_test(the_demo_shows_its_hint_and_switches_seats_but_forgets_no_login),
        cmocka_unit_test(old_data_shows_its_age),
        cmocka_unit_test(another_contest_gets_a_clean_app),
        cmocka_unit_test(a_small_window_drops_columns_and_a_tiny_one_loses_nothing),
        cmocka_unit_test(without_utf8_all_is_ascii),
        cmocka_unit_test(pasted_text_is_never_taken_for_keys),
        cmocka_unit_test(any_keys_at_any_size_amid_any_news_leave_a_sound_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
