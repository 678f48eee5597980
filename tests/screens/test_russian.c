/* The Russian catalogue, and the console in it. */
#include "shared/base/translation.h"
#include "tests/support/contest_rig.h"
#include "tests/support/screen_contest.h"

static void every_marked_text_is_translated(void **state)
{
    g_autofree char *complaints = NULL;
    int status = -1;
    g_auto(GStrv) argv = g_strsplit("sh,-c,./extract | msgcmp ru.po -", ",", -1);
    assert_true(g_spawn_sync(AGON_SOURCE_DIR "/console/po", argv, NULL, G_SPAWN_SEARCH_PATH, NULL,
                             NULL, NULL, &complaints, &status, NULL));
    assert_string_equal(complaints, "");
    assert_int_equal(status, 0);
}

/* Whether or not this machine has that locale. */
static void choose_russian(void)
{
    g_setenv("LC_ALL", "ru_RU.UTF-8", true);
    g_unsetenv("LANGUAGE");
}

static Screen *russian_screen(void)
{
    choose_russian();
    translation_start();
    translation_switch(true);
    screen_save_file("c.cpp", "int main() {}\n", 2);
    return screen_of_team();
}

static void the_main_screens_are_in_russian(void **state)
{
    g_autoptr(Screen) screen = russian_screen();
    screen_press(screen, "оо");
    assert_screen(screen, "problems-ru");
    screen_press(screen, "ы");
    assert_screen(screen, "submit-ru");
    screen_press(screen, "<Esc>2о");
    assert_screen(screen, "runs-ru");
    screen_press(screen, "3");
    assert_screen(screen, "standings-ru");
    screen_press(screen, "4о");
    assert_screen(screen, "clarifications-ru");
    screen_press(screen, "5");
    assert_screen(screen, "more-ru");
}

static void a_count_takes_its_form_and_a_refusal_its_capital(void **state)
{
    g_autoptr(Screen) screen = russian_screen();
    screen_update(screen, sample_scored_snapshot(screen, SCORING_IOI));
    screen_push_run(screen, sample_scored_run(screen, 1, 21, 0));
    assert_shows(screen, "21 балл,");
    screen_push_run(screen, sample_scored_run(screen, 2, 22, 0));
    assert_shows(screen, "22 балла,");
    screen_press(screen, "2/qq<Enter>");
    assert_shows(screen, "Среди посылок (всего 2) не нашлось «qq».");
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    screen_press(screen, "aq<Enter>");
    screen_refuse(screen, "подождите");
    assert_shows(screen, "! Подождите");
}

static void the_notice_of_a_rejudge_is_in_russian(void **state)
{
    g_autoptr(Screen) screen = russian_screen();
    Wire__Clarification *notice = wire_new(screen->arena, clarification);
    g_autofree char *text = g_strdup_printf(REJUDGE_NOTICE, 7U, "Wrong answer (12.5)", "Pending");
    notice->category = arena_text(screen->arena, "Rejudge");
    notice->answer = text;
    assert_string_equal(
        words_for_answer(notice),
        "Жюри перепроверило вашу посылку 7. Было: Неверный ответ (12.5). Стало: Ожидает.");
    notice->answer = arena_text(screen->arena, "Accepted");
    assert_string_equal(words_for_answer(notice), "Accepted");
}

static void a_contestants_commands_speak_russian_and_the_jurys_english(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    choose_russian();
    assert_contains(agon(rig, "team01", "problems").err, "Тур ещё не начался.");
    assert_contains(agon(rig, "team01", "try", "--help").out, "Попробовать решение");
    assert_contains(agon(rig, "team01", "print", rig_source(rig, "a.py", SUM_RIGHT)).err,
                    "на этом туре нет принтера");
    assert_contains(agon(rig, "team01", "ask", " ").err, "текст пуст");
    assert_contains(agon(rig, NULL, "runs").err, "вход не выполнен");
    assert_contains(agon(rig, "admin", "jury", "start", "--help").out, "Usage:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_marked_text_is_translated),
        cmocka_unit_test_setup(the_main_screens_are_in_russian, screen_enter_empty_folder),
        cmocka_unit_test_setup(a_count_takes_its_form_and_a_refusal_its_capital,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(the_notice_of_a_rejudge_is_in_russian, screen_enter_empty_folder),
        rig_test(a_contestants_commands_speak_russian_and_the_jurys_english),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
