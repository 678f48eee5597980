/* Free tries, backing up, restoring, printing, calling for help and the languages. */

#include "tests/support/screen_contest.h"

#include <string.h>

#define SOURCE "// Hedge Maze\nint main() {}\n"

static void add_test(Screen *screen, Wire__RunDetail *result, Verdict verdict, const char *output)
{
    Wire__TestResult *test = wire_new(screen->arena, test_result);
    test->verdict = result->run->verdict = verdict;
    test->cpu_ms = 10;
    test->memory_kib = 3 * KIB;
    test->input = sample_excerpt(screen, "2\n");
    test->answer = sample_excerpt(screen, "1 2\n3 4\n");
    test->output = sample_excerpt(screen, output);
    wire_append(screen->arena, result, tests, test);
}

static Wire__RunDetail *new_result(Screen *screen)
{
    Wire__RunDetail *result = wire_new(screen->arena, run_detail);
    result->run = wire_new(screen->arena, run);
    return result;
}

static const Wire__Submit *tried(Screen *screen)
{
    return screen_request(screen, WIRE__REQUEST__BODY_TRY_RUN)->try_run;
}

static void a_try_shows_expected_against_actual_with_white_space_visible(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 2);
    screen_press(screen, "t");
    assert_screen(screen, "try");
    screen_press(screen, "<Enter>");
    assert_false(tried(screen)->has_input);
    assert_shows(screen, "Running…");
    Wire__RunDetail *result = new_result(screen);
    add_test(screen, result, VERDICT_AC, "1 2\n3 4\n");
    add_test(screen, result, VERDICT_WA, "1 2\n3\t5 \n\033[2J");

    screen_reply(screen, WIRE__REPLY__BODY_RUN, result);

    assert_screen(screen, "try-result");
}

static void a_try_calls_nothing_different_that_was_only_cut_off_or_withheld(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 2);
    screen_press(screen, "t<Enter>");
    Wire__RunDetail *result = new_result(screen);
    add_test(screen, result, VERDICT_WA, "1 ");
    add_test(screen, result, VERDICT_WA, "");
    result->tests[0]->output->size_bytes = 8 * KIB;
    result->tests[1]->input = result->tests[1]->output = result->tests[1]->answer = NULL;

    screen_reply(screen, WIRE__REPLY__BODY_RUN, result);

    assert_hides(screen, "!");
    assert_shows(screen, "(only a part of 8 KiB)");
    assert_shows(screen, "The output is not shown for this problem.");
}

static void a_try_runs_on_typed_lines_or_on_a_file(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 2);
    screen_save_file("mine.txt", "7\n", 1);
    screen_press(screen, "t<↓><↓><↓><→><↓>1<Ctrl-N>2<Enter>");
    assert_int_equal(tried(screen)->input.len, 4);
    assert_memory_equal(tried(screen)->input.data, "1\n2\n", 4);
    Wire__RunDetail *result = new_result(screen);
    add_test(screen, result, VERDICT_AC, "3\n");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, result);
    assert_screen(screen, "try-own-input");

    screen_press(screen, "t<↓><↓><↓><→><Enter>");

    assert_memory_equal(tried(screen)->input.data, "7\n", 2);
    screen_refuse(screen, "wait 9 s");
    assert_shows(screen, "Wait 9 s");
    screen_press(screen, "<Esc>");
    assert_shows(screen, "Your status");
}

static void submitting_after_a_try_sends_what_was_tried(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("main.cpp", SOURCE, 9);
    screen_save_file("b.py", "print(1)\n", 1);
    screen_press(screen, "t<→><↓><→><Enter>");
    assert_string_equal(tried(screen)->problem, "B");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, new_result(screen));

    screen_press(screen, "s<Enter>");

    const Wire__Submit *sent = screen_request(screen, WIRE__REQUEST__BODY_SUBMIT)->submit;
    assert_string_equal(sent->sources[0]->name, "main.cpp");
    assert_string_equal(sent->problem, "B");
}

static void a_backup_takes_the_folders_sources_and_headers(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 2);
    screen_save_file("util.h", SOURCE, 2);
    screen_save_file("a.out", "built", 1);
    screen_press(screen, "b");
    assert_screen(screen, "backup");
    screen_press(screen, "<Enter>");
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_SAVE)->save->n_sources, 2);
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    assert_shows(screen, "Your work is backed up.");
}

static void shelve(Screen *screen, Wire__Shelf *shelf, const char *name, uint32_t run)
{
    Wire__ShelvedFile *file = wire_new(screen->arena, shelved_file);
    file->file = wire_new(screen->arena, asset);
    file->file->name = arena_text(screen->arena, name);
    file->file->digest = arena_text(screen->arena, digest_of(SOURCE, strlen(SOURCE)).hex);
    file->file->size_bytes = strlen(SOURCE);
    file->run = run;
    file->problem = arena_text(screen->arena, run ? "C" : "");
    file->contest_ms = AT(1, 58);
    wire_append(screen->arena, shelf, files, file);
}

static void restoring_overwrites_nothing_and_passes_no_old_copy_off_as_the_newest(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", "newer work", 1);
    Wire__Shelf *shelf = wire_new(screen->arena, shelf);
    shelve(screen, shelf, "c.cpp", 0);
    shelve(screen, shelf, "../c.cpp", 131);
    screen_press(screen, "r");
    screen_reply(screen, WIRE__REPLY__BODY_SHELF, shelf);

    screen_press(screen, "w");
    assert_int_not_equal(access("c-2.cpp", F_OK), 0); /* A kill must leave no cut file. */
    screen_reply_chunk(screen, SOURCE);
    screen_reply_chunk(screen, SOURCE);

    assert_screen(screen, "restore");
    assert_holds("c.cpp", "newer work");
    assert_holds("c-2.cpp", SOURCE);
    assert_holds("runs/131-C/_.._c.cpp", SOURCE);
    screen_press(screen, "w");
    assert_int_equal(screen_count_requests(screen), 0);
    screen_press(screen, "s");
    assert_shows(screen, "< c.cpp >");
}

static void printing_needs_a_printer_and_shows_the_file_first(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_save_file("c.cpp", SOURCE, 2);
    screen_press(screen, "p");
    assert_shows(screen, "This contest has no printer.");
    Wire__Update *update = sample_snapshot(screen);
    update->contest->has_printer = true;
    screen_update(screen, update);

    screen_press(screen, "p");
    assert_screen(screen, "print");
    screen_press(screen, "<Enter>");

    assert_string_equal(screen_request(screen, WIRE__REQUEST__BODY_PRINT)->print->name, "c.cpp");
}

static void a_call_is_made_from_the_last_tab_which_follows_it(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "5jjj<Enter>No paper");
    assert_screen(screen, "call");
    screen_press(screen, "<Enter>");
    Wire__Task *task = wire_new(screen->arena, task);
    task->text =
        arena_text(screen->arena,
                   screen_request(screen, WIRE__REQUEST__BODY_CALL_FOR_HELP)->call_for_help->text);
    task->id = 1;
    task->kind = WIRE__TASK_KIND__HELP;
    task->state = WIRE__TASK_STATE__TAKEN;
    task->contest_ms = AT(2, 12);
    screen_reply(screen, WIRE__REPLY__BODY_TASK, task);
    Wire__Update *update = wire_new(screen->arena, update);
    wire_append(screen->arena, update, tasks, task);

    screen_update(screen, update);

    assert_screen(screen, "more");
}

static void the_languages_come_with_their_versions_and_flags(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_snapshot(screen);
    Wire__Language *cpp = update->contest->languages[0];
    g_auto(GStrv) compile = g_strsplit("g++ -O2 -o main {sources}", " ", -1);
    g_auto(GStrv) run = g_strsplit("{program}/main", " ", -1);
    cpp->compile = arena_texts(screen->arena, compile, &cpp->n_compile);
    cpp->run = arena_texts(screen->arena, run, &cpp->n_run);
    update->contest->languages[1]->time_percent = 300;
    Wire__Toolchain *toolchain = wire_new(screen->arena, toolchain);
    toolchain->language = cpp->id;
    toolchain->version = arena_text(screen->arena, "g++ 12.2.0");
    wire_append(screen->arena, update->contest, toolchains, toolchain);
    screen_update(screen, update);
    screen_press(screen, "i");
    assert_screen(screen, "languages");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_try_shows_expected_against_actual_with_white_space_visible,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_try_calls_nothing_different_that_was_only_cut_off_or_withheld,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_try_runs_on_typed_lines_or_on_a_file, screen_enter_empty_folder),
        cmocka_unit_test_setup(submitting_after_a_try_sends_what_was_tried,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_backup_takes_the_folders_sources_and_headers,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(
            restoring_overwrites_nothing_and_passes_no_old_copy_off_as_the_newest,
            screen_enter_empty_folder),
        cmocka_unit_test_setup(printing_needs_a_printer_and_shows_the_file_first,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(a_call_is_made_from_the_last_tab_which_follows_it,
                               screen_enter_empty_folder),
        cmocka_unit_test_setup(the_languages_come_with_their_versions_and_flags,
                               screen_enter_empty_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
