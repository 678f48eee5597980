/* A problem's kind, languages and attachments. */
#include "shared/base/files.h"
#include "shared/problem/problem.h"
#include "tests/support/screen_contest.h"

#include <string.h>
#include <sys/stat.h>

static int enter_empty_folder(void **state)
{
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    return chdir(scratch_folder());
}

static Screen *screen_with_attachment(const char *name, const char *content)
{
    Screen *screen = screen_of_team();
    Wire__Statement *statement = wire_new(screen->arena, statement);
    Wire__Asset *asset = wire_new(screen->arena, asset);
    statement->problem = arena_text(screen->arena, "A");
    asset->name = arena_text(screen->arena, name);
    asset->digest = arena_text(screen->arena, digest_of(content, strlen(content)).hex);
    asset->size_bytes = (int64_t)strlen(content);
    wire_append(screen->arena, statement, attachments, asset);
    screen_press(screen, "<Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
    screen_press(screen, "f");
    return screen;
}

static void an_attachment_comes_in_chunks_and_stays_inside_its_folder(void **state)
{
    g_autoptr(Screen) screen = screen_with_attachment("../map.png", "left right");
    screen_press(screen, "<Enter>");
    screen_reply_chunk(screen, "left ");
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_FETCH)->fetch->offset_bytes, 5);
    assert_screen(screen, "attachments");
    screen_reply_chunk(screen, "right");
    assert_holds("A-files/_.._map.png", "left right");

    screen_press(screen, "w");
    assert_int_equal(screen_count_requests(screen), 0);
    assert_shows(screen, "Saved in the folder A-files.");
}

static void an_attachment_replaces_no_file(void **state)
{
    g_autoptr(Screen) screen = screen_with_attachment("grader.h", "theirs");
    scratch_file(".", "A-files/grader.h", "mine");
    screen_press(screen, "<Enter>");
    assert_shows(screen, "another A-files/grader.h is in the way");
    assert_holds("A-files/grader.h", "mine");
}

static void a_damaged_refused_or_abandoned_attachment_leaves_no_file(void **state)
{
    g_autoptr(Screen) screen = screen_with_attachment("map.png", "left right");
    screen_press(screen, "<Enter>");
    screen_reply_chunk(screen, "left wrong");
    assert_shows(screen, "came damaged");
    assert_false(g_file_test("A-files/map.png", G_FILE_TEST_EXISTS));

    screen_press(screen, "<Enter>");
    screen_refuse(screen, "there is no such attachment");
    assert_shows(screen, "Not saved: there is no such attachment");
    assert_false(g_file_test("A-files/map.png", G_FILE_TEST_EXISTS));

    screen_press(screen, "<Enter>");
    screen_reply_chunk(screen, "left ");
    screen_press(screen, "<Esc>");
    assert_false(g_file_test("A-files/map.png", G_FILE_TEST_EXISTS));
}

static void with_a_display_a_picture_goes_to_xdg_open(void **state)
{
    g_autoptr(Screen) screen = screen_with_attachment("map.PNG", "picture");
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autofree char *here = g_get_current_dir();
    assert_int_equal(chmod(scratch_file(".", "xdg-open", "#!/bin/sh\necho \"$1\" >opened\n"), 0700),
                     0);
    assert_int_equal(mkfifo("opened", 0600), 0);
    assert_shows(screen, "Enter Save");
    g_setenv("DISPLAY", ":0", true);
    g_setenv("PATH", here, true);
    assert_shows(screen, "Enter Open");
    screen_press(screen, "<Enter>");
    screen_reply_chunk(screen, "picture");
    g_setenv("PATH", path, true);
    assert_holds("opened", "A-files/map.PNG\n");
}

static void o_fetches_the_pdf_in_the_statements_language(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Statement *statement = wire_new(screen->arena, statement);
    statement->problem = arena_text(screen->arena, "A");
    statement->language = arena_text(screen->arena, "ru");
    const char *const names[] = {"map.png", "problem.en.pdf", "problem.ru.PDF", "problem.sv.pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Wire__Asset *asset = wire_new(screen->arena, asset);
        asset->name = arena_text(screen->arena, names[i]);
        asset->digest = arena_text(screen->arena, digest_of("%PDF", 4).hex);
        wire_append(screen->arena, statement, attachments, asset);
    }
    screen_press(screen, "<Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
    assert_shows(screen, "o PDF");

    screen_press(screen, "o");
    screen_reply_chunk(screen, "%PDF");

    assert_holds("A-files/problem.ru.PDF", "%PDF");
}

static const char *asked_language(Screen *screen)
{
    return screen_request(screen, WIRE__REQUEST__BODY_GET_STATEMENT)->get_statement->language;
}

static void the_locale_chooses_the_language_until_the_user_does(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Statement *statement = wire_new(screen->arena, statement);
    statement->languages = arena_texts(
        screen->arena, (char *[]){(char[]){"en"}, (char[]){"pt"}, NULL}, &statement->n_languages);
    statement->language = statement->languages[1];
    g_setenv("LANGUAGE", "pt_BR", true);
    screen_press(screen, "<Enter>");
    assert_string_equal(asked_language(screen), "pt_BR");
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
    screen_press(screen, "l<→>");
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
    assert_string_equal(asked_language(screen), "en");
}

static void a_statement_names_its_files_and_shows_a_dialogue_as_one_pane(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_snapshot(screen);
    update->contest->problems[0]->kind = KIND_INTERACTIVE;
    update->contest->problems[1]->input_file = arena_text(screen->arena, "input.txt");
    screen_update(screen, update);
    Wire__Statement *statement = wire_new(screen->arena, statement);
    Wire__Sample *sample = wire_new(screen->arena, sample);
    sample->input = sample_excerpt(screen, "<10\n>? 5\n<higher\n>! 6\n");
    sample->answer = sample_excerpt(screen, "");
    statement->problem = arena_text(screen->arena, "A");
    statement->text = arena_text(screen->arena, "Guess the length of the string.");
    wire_append(screen->arena, statement, samples, sample);
    screen_press(screen, "<Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
    assert_screen(screen, "statement-interactive");
    screen_press(screen, "w");
    assert_holds("A-1.txt", "<10\n>? 5\n<higher\n>! 6\n");
    assert_shows(screen, "Saved 1 file");

    screen_press(screen, "<→>");
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
    assert_shows(screen, "Read from input.txt, write to standard output.");
    assert_shows(screen, "(empty)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_attachment_comes_in_chunks_and_stays_inside_its_folder,
                               enter_empty_folder),
        cmocka_unit_test_setup(an_attachment_replaces_no_file, enter_empty_folder),
        cmocka_unit_test_setup(a_damaged_refused_or_abandoned_attachment_leaves_no_file,
                               enter_empty_folder),
        cmocka_unit_test_setup(with_a_display_a_picture_goes_to_xdg_open, enter_empty_folder),
        cmocka_unit_test_setup(o_fetches_the_pdf_in_the_statements_language, enter_empty_folder),
        cmocka_unit_test_setup(the_locale_chooses_the_language_until_the_user_does,
                               enter_empty_folder),
        cmocka_unit_test_setup(a_statement_names_its_files_and_shows_a_dialogue_as_one_pane,
                               enter_empty_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
