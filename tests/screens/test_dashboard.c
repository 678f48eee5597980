/* The jury's screens. */
#include "tests/support/screen_contest.h"

static void answer_pane(Screen *screen, uint32_t run)
{
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_GET_RUN)->get_run->run, run);
    screen_reply(screen, WIRE__REPLY__BODY_RUN, sample_detail(screen, run));
}

/* Answers whatever the pane of the list of runs has asked on the way. */
static void settle(Screen *screen)
{
    while (screen_count_requests(screen) > 0)
        answer_pane(screen, screen_request(screen, WIRE__REQUEST__BODY_GET_RUN)->get_run->run);
}

static void the_overview_puts_first_what_needs_a_person_and_leads_to_it(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_push_run(screen, sample_run(screen, 150, "bats", "E", VERDICT_JE));
    assert_screen(screen, "overview");
    assert_true(screen->app->wants_bell);

    screen_press(screen, "j<Enter>");
    assert_shows(screen, "Run 150 · Binary Bats · E Canal Gates");
    screen_press(screen, "1j<Enter>");
    assert_shows(screen, "2 waiting");
}

static void starting_the_contest_begins_on_cancel(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_push_phase(screen, PHASE_BEFORE, -1);
    screen_press(screen, "c<Enter><Enter>");
    screen_reply_preview(screen, "the contest starts");
    assert_int_equal(screen_count_requests(screen), 0);
    assert_screen(screen, "overview-before-start");

    screen_press(screen, "c<Enter>");
    screen_reply_preview(screen, "the contest starts");
    assert_screen(screen, "clock");
    screen_press(screen, "<←><Enter>");
    const Wire__Request *request = screen_request(screen, WIRE__REQUEST__BODY_RULE);
    assert_int_equal(request->rule->kind, RULING_START);
}

static void the_true_standings_cannot_be_taken_for_the_public_ones(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "3");
    assert_hides(screen, "TRUE STANDINGS");
    screen_push_phase(screen, PHASE_FROZEN, AT(4, 1));
    assert_screen(screen, "standings-true");
}

static void runs_narrow_as_the_filter_is_typed_and_half_a_word_changes_nothing(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "2/problem:C verd");
    assert_shows(screen, "4 match.");
    assert_shows(screen, "\"verd\" is not KEY:VALUE");

    screen_press(screen, "ict:wa<Enter>  ");
    settle(screen);
    assert_screen(screen, "all-runs");
}

static void a_wrong_answer_opens_at_the_first_difference(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "2j<Enter>");
    settle(screen);
    assert_screen(screen, "run-output");

    screen_press(screen, "<Shift-Tab>");
    assert_screen(screen, "run-tests");
    screen_press(screen, "<Tab><Tab>");
    assert_shows(screen, "(the first 14 B of 2 MiB)");
    screen_press(screen, "<Tab>");
    assert_shows(screen, "debug: \\x1b[2Jn = 6");
}

static void a_runs_history_gives_each_judging_with_its_reason(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__RunDetail *detail = sample_detail(screen, 2);
    for (uint32_t i = 0; i < 2; i++) {
        Wire__PastJudging *judging = wire_new(screen->arena, past_judging);
        judging->verdict = i ? VERDICT_AC : VERDICT_WA;
        judging->failed_test = i ? 0 : 4;
        judging->contest_ms = AT(i, 6);
        judging->tester = arena_text(screen->arena, "lab-1");
        judging->reason = arena_text(screen->arena, "Test 4 was wrong.");
        judging->is_current = judging->rejudge = i;
        wire_append(screen->arena, detail, history, judging);
    }
    screen_press(screen, "2<End><Enter><Shift-Tab>");
    screen_reply(screen, WIRE__REPLY__BODY_RUN, detail);
    assert_screen(screen, "run-history");
}

static Wire__Place *place(Screen *screen, uint32_t rank, uint32_t solved, int64_t penalty_min)
{
    Wire__Place *result = wire_new(screen->arena, place);
    result->rank = rank;
    result->solved = solved;
    result->penalty_min = penalty_min;
    return result;
}

static Wire__Rejudge *sample_rejudge(Screen *screen, Wire__RejudgeState stage)
{
    Wire__Rejudge *rejudge = wire_new(screen->arena, rejudge);
    rejudge->id = 1;
    rejudge->state = stage;
    rejudge->filter = arena_text(screen->arena, "problem:C verdict:wa");
    rejudge->reason = arena_text(screen->arena, "Test 4 was wrong.");
    rejudge->run_count = 3;
    if (stage == WIRE__REJUDGE_STATE__TRYING)
        return rejudge;
    rejudge->tried_count = rejudge->run_count;
    for (uint32_t i = 0; i < 2; i++) {
        Wire__VerdictChange *change = wire_new(screen->arena, verdict_change);
        change->run = sample_run(screen, i ? 118 : 110, i ? "otters" : "llamas", "C", VERDICT_WA);
        change->after = i ? VERDICT_AC : VERDICT_WA;
        wire_append(screen->arena, rejudge, changes, change);
        Wire__Move *move = wire_new(screen->arena, move);
        move->name = change->run->team_name;
        move->before = place(screen, 3 + i, 3, i ? 183 : 124);
        move->after = place(screen, 4 - i, 3 + i, i ? 289 : 124);
        wire_append(screen->arena, rejudge, moves, move);
    }
    return rejudge;
}

static void push_rejudge(Screen *screen, Wire__Rejudge *rejudge)
{
    Wire__Update *update = wire_new(screen->arena, update);
    wire_append(screen->arena, update, rejudges, rejudge);
    screen_update(screen, update);
}

static const Wire__StartRejudge *start_rejudge(Screen *screen, const char *keys_in_list)
{
    screen_press(screen, keys_in_list);
    settle(screen);
    screen_press(screen, "r<Enter>");
    assert_shows(screen, "Give a reason.");
    screen_press(screen, "Test 4 was wrong.<Enter>");
    return screen_request(screen, WIRE__REQUEST__BODY_START_REJUDGE)->start_rejudge;
}

static void a_rejudge_takes_the_marked_runs_or_else_the_one_in_view(void **state)
{
    static const char *const cases[][2] = {
        {"2j", "run:131"},
        {"2*", ""},
        {"2j j ", "run:118,131"},
        {"2j <Enter>", "run:125"},
        {"2/problem:C<Enter>*", "problem:C"},
        {"2 /problem:C<Enter>j ", "run:125,142"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Screen) screen = screen_of_jury();
        assert_string_equal(start_rejudge(screen, cases[i][0])->filter, cases[i][1]);
    }
}

static void a_rejudge_is_previewed_and_applied_only_on_purpose(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    start_rejudge(screen, "2/problem:C verdict:wa<Enter>*");
    assert_screen(screen, "rejudge-reason");
    Wire__Rejudge *trying = sample_rejudge(screen, WIRE__REJUDGE_STATE__TRYING);
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, trying);
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, trying);
    screen_press(screen, "<→><Enter><←>");
    assert_int_equal(screen_count_requests(screen), 0);

    Wire__Rejudge *ready = sample_rejudge(screen, WIRE__REJUDGE_STATE__READY);
    push_rejudge(screen, ready);
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, ready);
    assert_screen(screen, "rejudge-preview");

    screen_press(screen, "<→><Enter>");
    assert_int_equal(
        screen_request(screen, WIRE__REQUEST__BODY_DECIDE_REJUDGE)->decide_rejudge->decision,
        WIRE__REJUDGE_STATE__APPLIED);
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, ready);
    assert_shows(screen, "The rejudge is applied.");
    assert_hides(screen, "*  131");
}

static void an_open_rejudge_is_taken_up_again_from_the_overview(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Rejudge *ready = sample_rejudge(screen, WIRE__REJUDGE_STATE__READY);
    push_rejudge(screen, ready);
    assert_shows(screen, "Rejudge 1 awaits a decision: Test 4 was wrong.");

    screen_press(screen, "<End><Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, ready);
    screen_press(screen, "<←><Enter>");

    assert_int_equal(
        screen_request(screen, WIRE__REQUEST__BODY_DECIDE_REJUDGE)->decide_rejudge->decision,
        WIRE__REJUDGE_STATE__DISCARDED);
}

static void a_rejudge_can_spare_accepted_runs(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "2rDoubt<Tab><→><Enter>");
    assert_true(
        screen_request(screen, WIRE__REQUEST__BODY_START_REJUDGE)->start_rejudge->spares_accepted);
}

static void undoing_a_rejudge_shows_its_changes_in_reverse_first(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Rejudge *applied = sample_rejudge(screen, WIRE__REJUDGE_STATE__APPLIED);
    push_rejudge(screen, applied);
    screen_press(screen, "U");
    assert_screen(screen, "rejudges");
    screen_press(screen, "<Enter>It was right.<Enter>");
    assert_shows(screen, "Wait for the preview");
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, applied);
    screen_press(screen, "<End>");
    assert_screen(screen, "rejudge-undo");
    screen_press(screen, "<Enter><←><Enter>");
    const Wire__DecideRejudge *undo =
        screen_request(screen, WIRE__REQUEST__BODY_DECIDE_REJUDGE)->decide_rejudge;
    assert_int_equal(undo->decision, WIRE__REJUDGE_STATE__UNDONE);
    assert_string_equal(undo->reason, "It was right.");
}

static void a_rejudge_that_a_colleague_decides_can_only_be_closed(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    push_rejudge(screen, sample_rejudge(screen, WIRE__REJUDGE_STATE__READY));
    screen_press(screen, "<End><Enter>");
    push_rejudge(screen, sample_rejudge(screen, WIRE__REJUDGE_STATE__DISCARDED));
    assert_shows(screen, "Another judge has discarded this rejudge");
    assert_hides(screen, "Apply");
}

static const Wire__Answer *sent_answer(Screen *screen)
{
    return screen_request(screen, WIRE__REQUEST__BODY_ANSWER)->answer;
}

static void open_question(Screen *screen)
{
    screen_press(screen, "4<Enter>");
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_CLAIM)->claim->question, 3);
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
}

static void the_inbox_starts_with_the_longest_wait_and_answers_in_private(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "4");
    assert_screen(screen, "inbox");
    open_question(screen);
    screen_press(screen, "Until 03:00.<Tab><→>");
    assert_screen(screen, "answer");

    screen_press(screen, "<Enter>");

    assert_int_equal(sent_answer(screen)->question, 3);
    assert_string_equal(sent_answer(screen)->text, "Yes. Until 03:00.");
    assert_false(sent_answer(screen)->is_public || sent_answer(screen)->is_correction);
}

static void an_answer_to_all_asks_first(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    open_question(screen);
    screen_press(screen, "No.<Tab><Tab><→><Enter>");
    assert_screen(screen, "answer-to-all");
    screen_press(screen, "<Enter>");
    assert_int_equal(screen_count_requests(screen), 0);

    screen_press(screen, "<Enter><←><Enter>");
    assert_true(sent_answer(screen)->is_public);
}

static void an_answer_begun_before_a_colleagues_does_not_replace_it(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    open_question(screen);
    screen_press(screen, "No.");
    Wire__Clarification *thread = sample_question(screen, 3, "moles", "B", "After midnight?");
    thread->answer = arena_text(screen->arena, "Yes, all night.");
    screen_push_clarification(screen, thread);

    screen_press(screen, "<Enter>");

    assert_shows(screen, "Yes, all night.");
    assert_false(sent_answer(screen)->is_correction);
}

static void a_correction_of_a_public_answer_cannot_seem_private(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "4");
    Wire__Clarification *thread = sample_question(screen, 3, "moles", "B", "After midnight?");
    thread->answer = arena_text(screen->arena, "Yes, all night.");
    thread->is_public = true;
    screen_push_clarification(screen, thread);

    screen_press(screen, "/midnight<Enter><Enter>No.<Tab><Tab><←>");

    assert_shows(screen, "Correct an answer");
    assert_shows(screen, "All teams, without the team's name");
}

static void an_announcement_asks_first_and_goes_to_all(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "aLunch is late.");
    assert_screen(screen, "announce");
    screen_press(screen, "<Enter><Enter>");
    assert_int_equal(screen_count_requests(screen), 0);
    screen_press(screen, "<Enter><←><Enter>");
    assert_int_equal(sent_answer(screen)->question, 0);
    assert_true(sent_answer(screen)->is_public);
}

static void a_silent_tester_comes_with_what_to_do(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "<Enter>");
    assert_screen(screen, "testers");
    screen_press(screen, "<Enter>");
    assert_screen(screen, "tester");
}

static void a_tester_that_differs_needs_attention(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Update *update = sample_snapshot(screen);
    Wire__Tester *tester = update->health->testers[0];
    tester->offer->speed = 412;
    tester->differences = arena_texts(screen->arena, (char *[]){(char[]){"it is 30% slower"}, NULL},
                                      &tester->n_differences);
    screen_update(screen, update);
    assert_shows(screen, "! Tester lab-1 differs: it is 30% slower");
    screen_press(screen, "<Enter>");
    assert_screen(screen, "tester-differs");
}

static void the_brokers_warnings_need_attention(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Update *update = sample_snapshot(screen);
    Wire__Alert *alert = wire_new(screen->arena, alert);
    alert->text = arena_text(screen->arena, "The disk is nearly full.");
    wire_append(screen->arena, update->health, alerts, alert);
    screen_update(screen, update);
    assert_shows(screen, "! The disk is nearly full.");
    screen_press(screen, "j<Enter>");
    assert_shows(screen, "─ Warning ─");
}

static void a_reload_asks_first_and_tells_what_came_of_it(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "6");
    screen_refuse(screen, "no report");
    assert_shows(screen, "R Reload");
    Wire__Preview preview = WIRE__PREVIEW__INIT;
    preview.effect = (char[]){"team07: rank is 1 (was 2)."};
    screen_press(screen, "R");
    screen_request(screen, WIRE__REQUEST__BODY_PREVIEW_RELOAD);
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, &preview);
    assert_shows(screen, "team07: rank is 1 (was 2).");
    screen_press(screen, "<←><Enter>");
    screen_request(screen, WIRE__REQUEST__BODY_RELOAD);
    preview.effect = (char[]){"Problem C has changed."};
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, &preview);
    assert_shows(screen, "Problem C has changed.");
}

static void a_rejudge_preview_shows_a_score_that_changes_under_the_same_verdict(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_update(screen, sample_scored_snapshot(screen, SCORING_IOI));
    Wire__Rejudge *ready = sample_rejudge(screen, WIRE__REJUDGE_STATE__READY);
    ready->changes[0]->run = sample_scored_run(screen, 110, 30, 0);
    ready->changes[0]->score_after = POINTS(45);
    ready->moves[0]->before->score = POINTS(130);
    ready->moves[0]->after->score = POINTS(145);
    ready->n_changes = ready->n_moves = 1;
    push_rejudge(screen, ready);
    screen_press(screen, "<End><Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_REJUDGE, ready);
    assert_screen(screen, "rejudge-scores");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overview_puts_first_what_needs_a_person_and_leads_to_it),
        cmocka_unit_test(starting_the_contest_begins_on_cancel),
        cmocka_unit_test(the_true_standings_cannot_be_taken_for_the_public_ones),
        cmocka_unit_test(runs_narrow_as_the_filter_is_typed_and_half_a_word_changes_nothing),
        cmocka_unit_test(a_wrong_answer_opens_at_the_first_difference),
        cmocka_unit_test(a_runs_history_gives_each_judging_with_its_reason),
        cmocka_unit_test(a_rejudge_takes_the_marked_runs_or_else_the_one_in_view),
        cmocka_unit_test(a_rejudge_is_previewed_and_applied_only_on_purpose),
        cmocka_unit_test(an_open_rejudge_is_taken_up_again_from_the_overview),
        cmocka_unit_test(a_rejudge_can_spare_accepted_runs),
        cmocka_unit_test(undoing_a_rejudge_shows_its_changes_in_reverse_first),
        cmocka_unit_test(a_rejudge_that_a_colleague_decides_can_only_be_closed),
        cmocka_unit_test(the_inbox_starts_with_the_longest_wait_and_answers_in_private),
        cmocka_unit_test(an_answer_to_all_asks_first),
        cmocka_unit_test(an_answer_begun_before_a_colleagues_does_not_replace_it),
        cmocka_unit_test(a_correction_of_a_public_answer_cannot_seem_private),
        cmocka_unit_test(an_announcement_asks_first_and_goes_to_all),
        cmocka_unit_test(a_silent_tester_comes_with_what_to_do),
        cmocka_unit_test(a_tester_that_differs_needs_attention),
        cmocka_unit_test(the_brokers_warnings_need_attention),
        cmocka_unit_test(a_reload_asks_first_and_tells_what_came_of_it),
        cmocka_unit_test(a_rejudge_preview_shows_a_score_that_changes_under_the_same_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
