/* The contestant's screens, but for submitting. */
#include "shared/base/files.h"
#include "shared/problem/problem.h"
#include "shared/wire/board.h"
#include "tests/support/screen_contest.h"

static void send_statement(Screen *screen)
{
    Wire__Statement *statement = wire_new(screen->arena, statement);
    statement->problem = arena_text(
        screen->arena,
        screen_request(screen, WIRE__REQUEST__BODY_GET_STATEMENT)->get_statement->problem);
    statement->format = STATEMENT_MARKDOWN;
    statement->text = arena_text(
        screen->arena, "# Hedge Maze\n\nA gardener walks through a maze of $n$ hedges, and wants "
                       "to be home before **dark**. Find her shortest path.\n\n## Input\n\n"
                       "One line with $n$ ($3 \\le n \\le 10^{5}$).\n");
    for (int i = 0; i < 2; i++) {
        Wire__Sample *sample = wire_new(screen->arena, sample);
        sample->input = sample_excerpt(screen, "3\n0 0\n4 0\n0 3\n");
        sample->answer = sample_excerpt(screen, "12\n");
        wire_append(screen->arena, statement, samples, sample);
    }
    screen_reply(screen, WIRE__REPLY__BODY_STATEMENT, statement);
}

static void home_shows_progress_rank_and_the_latest(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "jj");
    assert_screen(screen, "problems");
}

static void before_the_start_home_counts_down_and_submitting_says_why_not(void **state)
{
    assert_int_equal(screen_enter_empty_folder(state), 0);
    g_autoptr(Screen) screen = screen_of_team();
    screen_push_phase(screen, PHASE_BEFORE, -AT(0, 13));
    screen->app->now_mono_ms += 20 * MS_PER_S;
    screen_press(screen, "s");
    assert_screen(screen, "problems-before-start");

    screen_push_phase(screen, PHASE_RUNNING, 0);
    assert_shows(screen, "The contest has started.");
    assert_shows(screen, "Hedge Maze");
}

static void a_statement_comes_with_the_jurys_answers_and_its_samples(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "jj<Enter>");
    assert_shows(screen, "Loading…");
    send_statement(screen);
    assert_screen(screen, "statement");
    screen_press(screen, "v");
    assert_screen(screen, "samples");

    Wire__Clarification *thread = sample_question(screen, 9, "", "C", "");
    thread->answer = arena_text(screen->arena, "Hedges are straight.");
    screen_press(screen, "<Esc>");
    screen_push_clarification(screen, thread);
    assert_shows(screen, "Hedges are straight.");
}

static void a_late_reply_never_shows_under_another_problem(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "jj<Enter><→>");
    send_statement(screen);

    assert_shows(screen, "D  Bell Towers");
    assert_hides(screen, "gardener");
    const Wire__Request *request = screen_request(screen, WIRE__REQUEST__BODY_GET_STATEMENT);
    assert_string_equal(request->get_statement->problem, "D");
}

static void saving_samples_overwrites_nothing(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    const char *folder = scratch_folder();
    scratch_file(folder, "C-1.in", "my own test\n");
    assert_int_equal(chdir(folder), 0);
    screen_press(screen, "jj<Enter>");
    send_statement(screen);

    screen_press(screen, "w");

    assert_shows(screen, "Saved 3 files as C-N.in and C-N.ans; kept 1 already here.");
    assert_holds("C-1.in", "my own test\n");
    assert_holds("C-2.ans", "12\n");
}

static void runs_show_the_tests_going_by_and_ring_for_the_verdict(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "2");
    assert_screen(screen, "runs");
    assert_false(screen->app->wants_bell);

    screen_push_run(screen, sample_run(screen, 142, "otters", "D", VERDICT_AC));

    assert_shows(screen, "Run 142 on D: Accepted.");
    assert_shows(screen, "20 of 20 passed");
    assert_true(screen->app->wants_bell);
}

static void many_tests_fit_on_one_line_with_the_failure_in_sight(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Run *run = sample_run(screen, 142, "otters", "D", VERDICT_WA);
    run->test_count = 1000;
    run->tests_passed = 499;
    run->failed_test = 500;
    screen_push_run(screen, run);
    screen_press(screen, "2");
    assert_shows(screen, "++-..");
    assert_shows(screen, ".  499 of 1000 passed");
}

static void a_compile_error_shows_its_message_and_then_the_source(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "2<End>k");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, sample_detail(screen, 46));
    assert_screen(screen, "runs-compile-error");

    screen_press(screen, "<Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, sample_detail(screen, 46));
    assert_shows(screen, "[Compiler]");
    assert_shows(screen, "'x' was not declared");
    screen_press(screen, "<Shift-Tab>");
    assert_screen(screen, "run-source");
}

static void an_open_run_is_fetched_again_when_it_changes_and_only_then(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "2<Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, sample_detail(screen, 142));
    screen_push_run(screen, sample_run(screen, 143, "otters", "A", VERDICT_AC));
    assert_int_equal(screen_count_requests(screen), 0);

    screen_push_run(screen, sample_run(screen, 142, "otters", "D", VERDICT_WA));

    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_GET_RUN)->get_run->run, 142);
    assert_shows(screen, "return x;");
}

static void the_selection_follows_its_run_when_new_ones_arrive(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "2j");
    screen_push_run(screen, sample_run(screen, 150, "otters", "A", VERDICT_NONE));
    assert_shows(screen, "> 131");
}

static void a_filter_that_matches_nothing_names_the_way_out(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "2/c");
    assert_hides(screen, "Accepted");
    screen_press(screen, "zebra<Enter>");
    assert_shows(screen, "Among 8 runs, none matches \"czebra\". Esc clears the filter.");
    screen_press(screen, "<Esc>");
    assert_shows(screen, "Accepted");
}

static void frozen_standings_say_so_and_can_show_solve_times(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_push_phase(screen, PHASE_FROZEN, AT(4, 19));
    screen->app->now_mono_ms += 5 * MS_PER_S;
    screen_press(screen, "3");
    assert_screen(screen, "standings-frozen");
    screen_press(screen, "<Enter>");
    assert_screen(screen, "standings-times");
}

static void large_standings_pin_the_own_row_and_scroll_sideways(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_snapshot(screen);
    while (update->contest->n_problems < 26)
        sample_add_problem(screen, update->contest, "Another");
    for (int i = 0; i < 2000; i++) {
        g_autofree char *name = g_strdup_printf("Team %d", i);
        g_autofree char *cells = g_strdup_printf("+0@%d +0@1 +0@1 +0@1 . . . . . . -12", i + 1);
        wire_append(screen->arena, update, rows, sample_row(screen, name, name, cells));
    }
    screen_update(screen, update);

    screen_press(screen, "3<Home><→>");
    assert_screen(screen, "standings-large");
    screen_press(screen, "/TEAM 1999<Enter>");
    assert_shows(screen, "> 2002  Team 1999");
}

static void rows_that_come_one_by_one_take_their_places_and_share_their_cells(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    const Model *model = screen->app->model;
    Wire__Update *snapshot = sample_snapshot(screen);
    snapshot->n_rows = 0;
    screen_update(screen, snapshot);
    for (int i = 0; i < 600; i++) {
        g_autofree char *name = g_strdup_printf("Team %d", i % 200);
        Wire__Row *row = sample_row(screen, name, name, "+0@7 -1 . . .");
        row->cells[0]->solved_contest_ms += i;
        row->order[0] = i * 37 % 200 - i / 200 * 50; /* No two are equal in the end. */
        g_autoptr(GBytes) packed = board_pack_row(row);
        screen_update(screen, arena_unpack(screen->arena, &wire__update__descriptor, packed));
    }

    assert_int_equal(model->standings->len, 200);
    for (int i = 400; i < 600; i++) {
        g_autofree char *name = g_strdup_printf("Team %d", i % 200);
        const Placing *placing = model_placing(model, name);
        assert_int_equal(placing->rank, i * 37 % 200 + 1);
        assert_int_equal(((const Wire__Row *)placing->item)->cells[1]->rejected, 1);
    }
    assert_int_equal(g_hash_table_size(model->cells), 3);
}

static void an_answer_is_unread_until_it_has_been_shown(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "4");
    assert_screen(screen, "clarifications");
    screen_press(screen, "j<Enter><→>");
    assert_screen(screen, "clarification");
    screen_press(screen, "1");

    Wire__Clarification *thread = sample_question(screen, 4, "otters", "D", "Same place?");
    thread->answer = arena_text(screen->arena, "No.");
    screen_push_clarification(screen, thread);

    assert_shows(screen, "Clarifications(1)");
    assert_shows(screen, "The jury has answered your question on D. Press 4 to read it.");
    assert_true(screen->app->wants_bell);
}

static void a_question_survives_escape_and_a_refusal_until_it_is_received(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "jaIs 0 a valid time?<Esc>ja");
    assert_screen(screen, "ask");

    screen_press(screen, "<Enter>");
    screen_refuse(screen, "too many questions; wait a minute");
    assert_shows(screen, "! Too many questions; wait a minute");
    screen_press(screen, "<Enter>");
    const Wire__Ask *ask = screen_request(screen, WIRE__REQUEST__BODY_ASK)->ask;
    assert_string_equal(ask->problem, "B");
    assert_string_equal(ask->text, "Is 0 a valid time?");
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);

    assert_shows(screen, "The jury has your question.");
    screen_press(screen, "a");
    assert_hides(screen, "valid time");
}

static void a_search_finds_words_in_any_case_and_across_lines(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "jj<Enter>");
    send_statement(screen);
    screen_press(screen, "/BEFORE DARK. find her");
    assert_shows(screen, "Match 1 of 1.");
    screen_press(screen, "z");
    assert_shows(screen, "The statement does not have these words.");

    screen->height = 16;
    screen_press(screen, "<Ctrl-U>4 0<Enter>n");
    assert_screen(screen, "statement-search");
    screen_press(screen, "n");
    assert_shows(screen, "Match 1 of 2.");
    screen_press(screen, "<Esc>");
    assert_shows(screen, "C  Hedge Maze");
    assert_hides(screen, "Match");
}

static void a_draft_and_what_was_read_survive_a_restart(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "4j1ja Is ½ = 0.5?<Ctrl-N>[Or not]");
    assert_shows(screen, "Clarifications(1)");

    screen_restart(screen, LINK_ONLINE);

    assert_shows(screen, "Clarifications(1)");
    screen_press(screen, "a<Enter>");
    const Wire__Ask *ask = screen_request(screen, WIRE__REQUEST__BODY_ASK)->ask;
    assert_string_equal(ask->problem, "B");
    assert_string_equal(ask->text, " Is ½ = 0.5?\n[Or not]");
}

static void a_question_may_be_about_one_of_the_contests_categories(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_snapshot(screen);
    update->contest->categories = (char *[]){arena_text(screen->arena, "Machines")};
    update->contest->n_categories = 1;
    screen_update(screen, update);
    screen_press(screen, "3aNo gdb?<↑><←><Esc>a<Enter>");
    const Wire__Ask *ask = screen_request(screen, WIRE__REQUEST__BODY_ASK)->ask;
    assert_string_equal(ask->problem, "");
    assert_string_equal(ask->category, "Machines");
}

static void each_reminder_near_the_end_rings_once(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_push_phase(screen, PHASE_FROZEN, AT(4, 44));
    screen_text(screen);
    screen->app->wants_bell = false;
    screen->app->now_mono_ms += AT(0, 1);
    assert_shows(screen, "15 minutes are left.");
    assert_true(screen->app->wants_bell);

    screen->app->wants_bell = false;
    screen->app->now_mono_ms += MS_PER_S;
    screen_text(screen);
    assert_false(screen->app->wants_bell);
}

static void subtasks_come_with_the_best_so_far(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_update(screen, sample_scored_snapshot(screen, SCORING_IOI));
    screen_push_run(screen, sample_scored_run(screen, 1, 30, 0));
    screen_push_run(screen, sample_scored_run(screen, 2, 0, 40));
    screen_press(screen, "2");
    assert_shows(screen, "Subtasks 1: 0/30  2: 40/70\n  Best     1: 30/30  2: 40/70\n");
}

static void a_queued_run_shows_its_place(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Run *run = sample_run(screen, 150, "otters", "C", VERDICT_NONE);
    run->stage = WIRE__STAGE__QUEUED;
    run->queue_place = 12;
    screen_push_run(screen, run);
    assert_shows(screen, "? In the queue, place 12");
}

static void letter_keys_work_under_the_russian_layout_and_typing_stays_russian(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    screen_press(screen, "оофПривет.");
    assert_shows(screen, "< C  Hedge Maze >");
    assert_shows(screen, "> Привет._");
    screen_press(screen, "<Esc>Д");
    assert_shows(screen, "[ Log out ]");
    screen_press(screen, "<Esc>3.");
    assert_shows(screen, "Filter  _");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(home_shows_progress_rank_and_the_latest),
        cmocka_unit_test(before_the_start_home_counts_down_and_submitting_says_why_not),
        cmocka_unit_test(a_statement_comes_with_the_jurys_answers_and_its_samples),
        cmocka_unit_test(a_late_reply_never_shows_under_another_problem),
        cmocka_unit_test(saving_samples_overwrites_nothing),
        cmocka_unit_test(runs_show_the_tests_going_by_and_ring_for_the_verdict),
        cmocka_unit_test(many_tests_fit_on_one_line_with_the_failure_in_sight),
        cmocka_unit_test(a_compile_error_shows_its_message_and_then_the_source),
        cmocka_unit_test(an_open_run_is_fetched_again_when_it_changes_and_only_then),
        cmocka_unit_test(the_selection_follows_its_run_when_new_ones_arrive),
        cmocka_unit_test(a_filter_that_matches_nothing_names_the_way_out),
        cmocka_unit_test(frozen_standings_say_so_and_can_show_solve_times),
        cmocka_unit_test(large_standings_pin_the_own_row_and_scroll_sideways),
        cmocka_unit_test(an_answer_is_unread_until_it_has_been_shown),
        cmocka_unit_test(a_question_survives_escape_and_a_refusal_until_it_is_received),
        cmocka_unit_test(a_search_finds_words_in_any_case_and_across_lines),
        cmocka_unit_test(a_draft_and_what_was_read_survive_a_restart),
        cmocka_unit_test(a_question_may_be_about_one_of_the_contests_categories),
        cmocka_unit_test(each_reminder_near_the_end_rings_once),
        cmocka_unit_test(subtasks_come_with_the_best_so_far),
        cmocka_unit_test(a_queued_run_shows_its_place),
        cmocka_unit_test(letter_keys_work_under_the_russian_layout_and_typing_stays_russian),
        cmocka_unit_test(rows_that_come_one_by_one_take_their_places_and_share_their_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
