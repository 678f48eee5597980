/* The jury's alerts, teams, testers, problems, floor work and log, and the screens of the other
 * roles that help it. */
#include "shared/contest/ruling.h"
#include "tests/support/screen_contest.h"

static char *text(Screen *screen, const char *content)
{
    return arena_text(screen->arena, content);
}

static Wire__Account *add_account(Screen *screen, Wire__Update *update, const char *login,
                                  const char *room, const char *seat, Wire__Presence presence)
{
    const Placing *team = model_placing(screen->app->model, login);
    Wire__Account *account = wire_new(screen->arena, account);
    account->login = text(screen, login);
    account->name = text(screen, team ? team->name : login);
    account->room = text(screen, room);
    account->seat = text(screen, seat);
    account->presence = presence;
    account->since_contest_ms = AT(1, 50);
    wire_append(screen->arena, update, accounts, account);
    return account;
}

static Screen *jury_with_accounts(Role role)
{
    Screen *screen = screen_of_jury();
    screen_admit(screen, "admin", "admin", role);
    Wire__Update *update = wire_new(screen->arena, update);
    add_account(screen, update, "bats", "Lab 10", "1", WIRE__PRESENCE__NEVER_CONNECTED);
    add_account(screen, update, "moles", "Lab 2", "10", WIRE__PRESENCE__OFFLINE)->run_count = 1;
    add_account(screen, update, "newts", "Lab 2", "11", WIRE__PRESENCE__ONLINE)->run_count = 5;
    add_account(screen, update, "admin", "", "", WIRE__PRESENCE__ONLINE)->role = ROLE_ADMIN;
    add_account(screen, update, "lab-1", "", "", WIRE__PRESENCE__ONLINE)->role = ROLE_TESTER;
    Wire__Account *otters =
        add_account(screen, update, "otters", "Lab 2", "9", WIRE__PRESENCE__ONLINE);
    otters->run_count = 8;
    otters->extra_ms = AT(0, 5);
    otters->addresses = arena_texts(
        screen->arena, (char *[]){text(screen, "192.0.2.9"), text(screen, "192.0.2.30"), NULL},
        &otters->n_addresses);
    screen_update(screen, update);
    return screen;
}

static void push_alert(Screen *screen, Wire__Alert alert)
{
    Wire__Update *update = wire_new(screen->arena, update);
    update->health = sample_snapshot(screen)->health;
    update->health->n_testers = 1;
    alert.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&wire__alert__descriptor);
    wire_append(screen->arena, update->health, alerts, &alert);
    screen_update(screen, update);
}

static const Wire__Ruling *sent_ruling(Screen *screen, RulingKind kind)
{
    const Wire__Ruling *ruling = screen_request(screen, WIRE__REQUEST__BODY_RULE)->rule;
    assert_int_equal(ruling->kind, kind);
    return ruling;
}

static void the_nine_tabs_fit_80_columns_and_stay_in_place(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    assert_shows(
        screen,
        "[1 Home]2 Runs 3 Board 4 Inbox(2) 5 Testers(!) 6 Problems 7 Teams 8 Floor 9 Log\n");
    screen_press(screen, "9");
    assert_shows(
        screen,
        " 1 Home 2 Runs 3 Board 4 Inbox(2) 5 Testers(!) 6 Problems 7 Teams 8 Floor[9 Log]\n");
    screen->width = 100;
    assert_shows(screen, "4 Clarifications(2)");
}

static void the_overview_charts_runs_and_waits_and_tells_of_the_standby(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Update *update = sample_snapshot(screen);
    for (size_t i = 0; i < update->n_runs; i++)
        update->runs[i]->wait_ms = i == 7 ? 52 * MS_PER_S : 4 * MS_PER_S;
    Wire__Standby *standby = wire_new(screen->arena, standby);
    standby->address = text(screen, "192.0.2.2");
    standby->is_online = true;
    standby->lag_ms = 3 * MS_PER_S;
    wire_append(screen->arena, update->health, standbys, standby);
    screen_update(screen, update);
    assert_shows(screen, "median 4 s, longest 52 s");
    assert_screen(screen, "overview-charts");
}

static void an_outage_offers_its_length_once_the_room_is_back(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_JUDGE);
    Wire__Alert outage = {
        .key = text(screen, "outage 1"),
        .kind = WIRE__ALERT_KIND__ROOM_OUTAGE,
        .text = text(screen, "Room Lab 2 was out for 0:12:30. Give it that much extra time?"),
        .room = text(screen, "Lab 2"),
        .outage_ms = AT(0, 12) + 30400};
    push_alert(screen, outage);
    screen_press(screen, "<Enter>");
    assert_shows(screen, "Merging Moles");
    assert_hides(screen, "Binary Bats");

    outage.is_over = true;
    push_alert(screen, outage);
    screen_press(screen, "1");
    assert_screen(screen, "overview-outage");
    screen_press(screen, "<Enter>");
    screen_reply_preview(screen, "the room Lab 2 gets 0:12:30 more");
    screen_press(screen, "<←><Enter>");
    assert_string_equal(sent_ruling(screen, RULING_EXTRA_TIME)->room, "Lab 2");
    assert_int_equal(sent_ruling(screen, RULING_EXTRA_TIME)->amount, AT(0, 12) + 30 * MS_PER_S);
}

static void other_alerts_lead_to_their_subjects_or_are_dismissed(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_JUDGE);
    push_alert(screen, (Wire__Alert){.key = text(screen, "moved"),
                                     .kind = WIRE__ALERT_KIND__SECOND_ADDRESS,
                                     .team = text(screen, "otters")});
    assert_true(screen->app->wants_bell);
    screen_press(screen, "<Enter>");
    assert_shows(screen, "192.0.2.9, then 192.0.2.30");
    screen_press(screen, "1x");
    assert_string_equal(
        screen_request(screen, WIRE__REQUEST__BODY_DISMISS_ALERT)->dismiss_alert->name, "moved");

    push_alert(screen, (Wire__Alert){.key = text(screen, "test"),
                                     .kind = WIRE__ALERT_KIND__SUSPECT_TEST,
                                     .run = 118});
    screen_press(screen, "<Enter>");
    assert_shows(screen, "Run 118 · Optimal Otters");
}

static void teams_are_listed_by_room_and_seat_with_their_presence(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_ADMIN);
    screen_press(screen, "7");
    assert_screen(screen, "teams");
    screen_press(screen, "/never<Enter>");
    assert_hides(screen, "Merging Moles");
    screen_press(screen, "<Esc><Home><Enter>");
    assert_shows(screen, "Filter  team:otters");
}

static void an_admin_adds_a_team_and_is_shown_its_password(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_ADMIN);
    screen_press(screen, "7+larks<Tab>Late Larks<Tab>Lab 2<Tab>14");
    assert_screen(screen, "add-account");
    screen_press(screen, "<Enter>");
    const Wire__Account *added =
        screen_request(screen, WIRE__REQUEST__BODY_ADD_ACCOUNT)->add_account;
    assert_string_equal(added->seat, "14");
    assert_int_equal(added->role, ROLE_TEAM);
    Wire__Credentials *credentials = wire_new(screen->arena, credentials);
    credentials->login = text(screen, "larks");
    credentials->password = text(screen, "k7mw-qx3ht-fa9r");
    screen_reply(screen, WIRE__REPLY__BODY_CREDENTIALS, credentials);
    assert_screen(screen, "credentials");

    screen_press(screen, "<Enter>P<Enter>");
    assert_int_equal(screen_count_requests(screen), 0);
    screen_press(screen, "P<←><Enter>");
    assert_string_equal(
        screen_request(screen, WIRE__REQUEST__BODY_RESET_PASSWORD)->reset_password->name, "otters");
}

static void a_judge_may_not_change_accounts(void **state)
{
    static const char *const keys[] = {"7+", "7P", "5+", "5x"};
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_JUDGE);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        screen_press(screen, keys[i]);
        assert_shows(screen, "Only an admin may change accounts.");
    }
    screen_press(screen, "7o");
    assert_shows(screen, "move to another machine");
    assert_hides(screen, "Disable");
}

static void a_tester_is_drained_at_once_and_revoked_with_a_reason(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_ADMIN);
    screen_press(screen, "5d");
    assert_string_equal(sent_ruling(screen, RULING_DRAIN)->team, "lab-1");
    screen_reply(screen, WIRE__REPLY__BODY_RULING, wire_new(screen->arena, ruling));
    assert_shows(screen, "Done: lab-1 gets no more work.");

    screen_press(screen, "xIts disk fails<Enter>");
    screen_reply_preview(screen, "lab-1 may not connect");
    screen_press(screen, "<←><Enter>");
    assert_string_equal(sent_ruling(screen, RULING_DISABLE)->team, "lab-1");
}

static void a_testers_account_is_listed_before_any_machine_uses_it(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_ADMIN);
    Wire__Update *update = wire_new(screen->arena, update);
    add_account(screen, update, "lab-9", "", "", WIRE__PRESENCE__NEVER_CONNECTED)->role =
        ROLE_TESTER;
    screen_update(screen, update);
    screen_press(screen, "5<End>");
    assert_shows(screen, "No machine is using this account.");
    screen_press(screen, "d");
    assert_string_equal(sent_ruling(screen, RULING_DRAIN)->team, "lab-9");
}

static void reply_report(Screen *screen)
{
    Wire__ProblemReport *report = wire_new(screen->arena, problem_report);
    report->version = text(screen, "5e1f09c2a7b3d4");
    report->outdated_count = 1;
    for (uint32_t i = 0; i < 4; i++) {
        Wire__TestTally *test = wire_new(screen->arena, test_tally);
        test->name = text(screen, i ? "secret" : "sample");
        test->team_count = i % 2 * i;
        test->run_count = 2 * test->team_count;
        wire_append(screen->arena, report, tests, test);
    }
    while (screen_count_requests(screen) > 0)
        screen_reply(screen, WIRE__REPLY__BODY_PROBLEM_REPORT, report);
}

static void a_problem_is_held_inspected_and_its_outdated_runs_rejudged(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Run *outdated = sample_run(screen, 118, "otters", "C", VERDICT_WA);
    outdated->is_outdated = true;
    screen_push_run(screen, outdated);
    screen_press(screen, "6jj");
    reply_report(screen);
    assert_screen(screen, "jury-problems");
    screen_press(screen, "i");
    reply_report(screen);
    assert_screen(screen, "problem-tests");

    screen_press(screen, "<Esc>h");
    assert_string_equal(sent_ruling(screen, RULING_HOLD_JUDGING)->problem, "C");
    screen_refuse(screen, "not now");
    assert_shows(screen, "Refused: not now");
    screen_press(screen, "r");
    assert_shows(screen, "Rejudge 1 run ");
    assert_shows(screen, "problem:C version:old");
    screen_press(screen, "<Esc>O");
    assert_shows(screen, "Filter  problem:C version:old");
    assert_hides(screen, "Merging Moles");
}

static void a_limit_is_changed_with_a_reason(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "6");
    reply_report(screen);
    screen_press(screen, "ojj<Enter>2.5<Tab>Slow testers<Enter>");
    screen_reply_preview(screen, "a limit");
    screen_press(screen, "<←><Enter>");
    assert_int_equal(sent_ruling(screen, RULING_TIME_LIMIT)->amount, 2500);
}

static Wire__Task *push_task(Screen *screen, uint32_t id, Wire__TaskKind kind, const char *seat)
{
    Wire__Task *task = wire_new(screen->arena, task);
    task->id = id;
    task->kind = kind;
    task->team_name = text(screen, "Optimal Otters");
    task->room = text(screen, "Lab 2");
    task->seat = text(screen, seat);
    task->contest_ms = AT(2, id);
    task->problem = text(screen, "C");
    task->color = text(screen, "red");
    task->text = text(screen, kind == WIRE__TASK_KIND__HELP ? "The \033[2Jmouse is dead" : "c.cpp");
    Wire__Update *update = wire_new(screen->arena, update);
    wire_append(screen->arena, update, tasks, task);
    screen_update(screen, update);
    return task;
}

static void assert_handles(Screen *screen, const char *keys, uint32_t task, Wire__TaskState state)
{
    screen_press(screen, keys);
    const Wire__HandleTask *handle =
        screen_request(screen, WIRE__REQUEST__BODY_HANDLE_TASK)->handle_task;
    assert_int_equal(handle->task, task);
    assert_int_equal(handle->state, state);
    assert_int_equal(handle->prints_again, g_str_equal(keys, "A"));
    screen_reply(screen, WIRE__REPLY__BODY_TASK, wire_new(screen->arena, task));
}

static void a_volunteer_has_the_floor_work_and_nothing_else(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    screen_admit(screen, "runner", "Runner", ROLE_VOLUNTEER);
    screen_push_phase(screen, PHASE_RUNNING, AT(2, 12));
    assert_shows(screen, "Nothing yet.");
    push_task(screen, 1, WIRE__TASK_KIND__BALLOON, "10");
    push_task(screen, 2, WIRE__TASK_KIND__BALLOON, "9");
    push_task(screen, 3, WIRE__TASK_KIND__PRINTOUT, "9");
    push_task(screen, 4, WIRE__TASK_KIND__HELP, "11");
    assert_screen(screen, "volunteer");

    assert_handles(screen, "t", 4, WIRE__TASK_STATE__TAKEN);
    assert_handles(screen, "<Enter>", 4, WIRE__TASK_STATE__DONE);
    assert_handles(screen, "A", 3, WIRE__TASK_STATE__WAITING);
    assert_handles(screen, "j<Enter>", 2, WIRE__TASK_STATE__DONE);
    screen_press(screen, "3c");
    assert_shows(screen, "The key c does nothing here.");
}

static void a_call_for_help_needs_the_jurys_attention(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    push_task(screen, 1, WIRE__TASK_KIND__HELP, "11");
    assert_shows(screen, "1 call for help");
    screen_press(screen, "<End><Enter>");
    assert_shows(screen, "[8 Floor]");
}

static void the_log_tells_who_did_what_and_why_and_leads_to_it(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Update *update = wire_new(screen->arena, update);
    for (uint32_t id = 1; id <= 2; id++) {
        Wire__LogEntry *entry = wire_new(screen->arena, log_entry);
        entry->id = id;
        entry->contest_ms = AT(id, 0);
        entry->author = text(screen, id == 1 ? "" : "judge2");
        entry->action =
            text(screen, id == 1 ? "the room Lab 2 has dropped out" : "run 118 is sent for otters");
        entry->reason = text(screen, id == 1 ? "" : "No network");
        entry->run = id == 1 ? 0 : 118;
        wire_append(screen->arena, update, log, entry);
    }
    screen_update(screen, update);
    screen_press(screen, "9");
    assert_screen(screen, "log");
    screen_press(screen, "<Enter>");
    assert_shows(screen, "Run 118 · Optimal Otters");
}

static void the_jury_sees_the_public_board_under_a_banner_of_its_own(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_push_phase(screen, PHASE_FROZEN, AT(4, 1));
    screen_press(screen, "p");
    assert_true(screen_request(screen, WIRE__REQUEST__BODY_LOOK)->look->as_public);
    Wire__Update *frozen = sample_snapshot(screen);
    frozen->contest->are_rows_frozen = true;
    frozen->rows[0] = sample_row(screen, "wrens", "Wrapping Wrens", "+0@6 ?1 ?1 ?2 ?1");
    screen_reply(screen, WIRE__REPLY__BODY_UPDATE, frozen);
    assert_screen(screen, "standings-public");
    screen_press(screen, "p");
    assert_shows(screen, "TRUE STANDINGS");
    assert_hides(screen, "?2   ?1");
}

static void the_projector_turns_its_pages_by_itself_unless_stopped(void **state)
{
    g_autoptr(Screen) screen = screen_new();
    screen_admit(screen, "hall", "The hall", ROLE_SPECTATOR);
    Wire__Update *update = sample_snapshot(screen);
    for (int i = 0; i < 30; i++) {
        g_autofree char *name = g_strdup_printf("Team %d", i);
        wire_append(screen->arena, update, rows, sample_row(screen, name, name, ". . . . ."));
    }
    screen_update(screen, update);
    static const char *const pages[] = {"1-16", "16-31", "21-36", "1-16"};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        assert_shows(screen, pages[i]);
        screen->app->now_mono_ms += 8 * MS_PER_S;
    }
    screen_press(screen, "<Enter>");
    screen->app->now_mono_ms += MS_PER_MIN;
    assert_shows(screen, "16-31");
}

static void a_question_that_a_colleague_has_is_not_answered_by_accident(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Clarification *thread = sample_question(screen, 3, "moles", "B", "After midnight?");
    thread->claimed_by = text(screen, "judge2");
    screen_push_clarification(screen, thread);
    screen_press(screen, "4<Enter>No.");
    assert_screen(screen, "answer-claimed");
    screen_press(screen, "<Enter>");
    assert_int_equal(screen_count_requests(screen), 0);
    screen_press(screen, "<Enter><Shift-Tab><Enter>");
    assert_true(screen_request(screen, WIRE__REQUEST__BODY_CLAIM)->claim->takes_over);
}

static void a_claim_is_kept_for_a_draft_and_given_back_without_one(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "4<Enter><Esc>");
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    assert_true(screen_request(screen, WIRE__REQUEST__BODY_CLAIM)->claim->releases);
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    screen_press(screen, "<Enter>I think<Esc>");
    assert_int_equal(screen_count_requests(screen), 1);
}

static void an_answer_or_an_announcement_can_go_to_one_room(void **state)
{
    g_autoptr(Screen) screen = jury_with_accounts(ROLE_JUDGE);
    screen_press(screen, "4<Enter>No.<Tab><Tab><←><Enter><←><Enter>");
    screen_reply(screen, WIRE__REPLY__BODY__NOT_SET, NULL);
    const Wire__Answer *answer = screen_request(screen, WIRE__REQUEST__BODY_ANSWER)->answer;
    assert_string_equal(answer->room, "Lab 2");
    assert_false(answer->is_public);
    screen_reply(screen, WIRE__REPLY__BODY_CLARIFICATION, sample_question(screen, 3, "", "", ""));

    Wire__Update *update = wire_new(screen->arena, update);
    update->contest = sample_snapshot(screen)->contest;
    update->contest->categories = arena_texts(
        screen->arena, (char *[]){text(screen, "Technical"), NULL}, &update->contest->n_categories);
    screen_update(screen, update);
    screen_press(screen, "1a<Shift-Tab><←><Tab>Power is back.<Tab><→><Tab>Lab 2<Enter><←><Enter>");
    answer = screen_request(screen, WIRE__REQUEST__BODY_ANSWER)->answer;
    assert_string_equal(answer->room, "Lab 2");
    assert_string_equal(answer->category, "Technical");
    assert_false(answer->is_public);
}

int main(void)
{
    g_setenv("TZ", "UTC", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nine_tabs_fit_80_columns_and_stay_in_place),
        cmocka_unit_test(the_overview_charts_runs_and_waits_and_tells_of_the_standby),
        cmocka_unit_test(an_outage_offers_its_length_once_the_room_is_back),
        cmocka_unit_test(other_alerts_lead_to_their_subjects_or_are_dismissed),
        cmocka_unit_test(teams_are_listed_by_room_and_seat_with_their_presence),
        cmocka_unit_test(an_admin_adds_a_team_and_is_shown_its_password),
        cmocka_unit_test(a_judge_may_not_change_accounts),
        cmocka_unit_test(a_tester_is_drained_at_once_and_revoked_with_a_reason),
        cmocka_unit_test(a_testers_account_is_listed_before_any_machine_uses_it),
        cmocka_unit_test(a_problem_is_held_inspected_and_its_outdated_runs_rejudged),
        cmocka_unit_test(a_limit_is_changed_with_a_reason),
        cmocka_unit_test(a_volunteer_has_the_floor_work_and_nothing_else),
        cmocka_unit_test(a_call_for_help_needs_the_jurys_attention),
        cmocka_unit_test(the_log_tells_who_did_what_and_why_and_leads_to_it),
        cmocka_unit_test(the_jury_sees_the_public_board_under_a_banner_of_its_own),
        cmocka_unit_test(the_projector_turns_its_pages_by_itself_unless_stopped),
        cmocka_unit_test(a_question_that_a_colleague_has_is_not_answered_by_accident),
        cmocka_unit_test(a_claim_is_kept_for_a_draft_and_given_back_without_one),
        cmocka_unit_test(an_answer_or_an_announcement_can_go_to_one_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
