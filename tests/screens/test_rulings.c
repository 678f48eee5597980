/* The clock on every screen, and the jury's rulings. */
#include "console/jury/rulings.h"
#include "tests/support/screen_contest.h"

static const Wire__Ruling *sent(Screen *screen, RulingKind kind)
{
    const Wire__Ruling *ruling = screen_request(screen, WIRE__REQUEST__BODY_RULE)->rule;
    assert_int_equal(ruling->kind, kind);
    return ruling;
}

/* The keys lead to a ruling's preview, where its button is then pressed. */
static void rule(Screen *screen, const char *keys)
{
    screen_press(screen, keys);
    screen_reply_preview(screen, "something");
    screen_press(screen, "<←><Enter>");
}

static void assert_offers(Screen *screen, const char *keys, const char *names)
{
    screen_press(screen, keys);
    screen_text(screen);
    const List *list = app_top(screen->app)->list;
    g_autoptr(GString) offered = g_string_new(NULL);
    for (int i = 0; i < list_length(list); i++)
        g_string_append_printf(offered, "%s%s", i ? " " : "",
                               ruling_forms[list_item(list, i) - 1].name);
    assert_string_equal(offered->str, names);
    screen_press(screen, "<Esc>");
}

static void the_frame_follows_a_pause_extra_time_and_each_phase_at_once(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_snapshot(screen);
    update->contest->is_paused = true;
    screen_update(screen, update);
    screen->app->now_mono_ms += AT(0, 7);
    assert_shows(screen, "PAUSED · 2:48:00 left");
    assert_shows(screen, "The clock is paused.");

    update->contest->duration_ms += update->contest->extra_ms = AT(0, 15);
    screen_update(screen, update);
    assert_shows(screen, "3:03:00 left (0:15 extra)");
    assert_shows(screen, "The end is now 0:15:00 later.");

    static const char *const words[] = {"ended · ", "thawed · ", "finalized · ", "analysis · "};
    for (Phase phase = PHASE_ENDED; phase <= PHASE_ANALYSIS; phase++) {
        screen_push_phase(screen, phase, AT(5, 1));
        assert_shows(screen, words[phase - PHASE_ENDED]);
    }
    screen_push_phase(screen, PHASE_FROZEN, AT(4, 59));
    assert_shows(screen, "The contest goes on");
}

static void the_clock_offers_what_is_possible_now(void **state)
{
    static const struct {
        Phase phase;
        int64_t contest_ms;
        const char *names;
    } cases[] = {
        {PHASE_BEFORE, -1, "start extend extra-time"},
        {PHASE_BEFORE, -AT(0, 5), "start hold extend extra-time"},
        {PHASE_RUNNING, AT(1, 0), "pause extend remove-interval extra-time freeze"},
        {PHASE_FROZEN, AT(4, 1), "pause extend remove-interval extra-time"},
        {PHASE_ENDED, AT(5, 1), "extend remove-interval extra-time thaw finalize"},
        {PHASE_THAWED, AT(5, 1), "finalize analysis"},
        {PHASE_FINALIZED, AT(5, 1), "analysis"},
        {PHASE_ANALYSIS, AT(5, 1), ""},
    };
    g_autoptr(Screen) screen = screen_of_jury();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        screen_push_phase(screen, cases[i].phase, cases[i].contest_ms);
        assert_offers(screen, "c", cases[i].names);
    }
}

static void a_paused_clock_needs_attention_and_leads_to_resuming(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Update *update = sample_snapshot(screen);
    update->contest->is_paused = true;
    screen_update(screen, update);
    screen_press(screen, "<End><Enter>");
    assert_screen(screen, "clock-menu");
    rule(screen, "<Enter>");
    sent(screen, RULING_RESUME);
}

static void the_rulings_on_offer_fit_what_is_in_view_and_the_rules(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    assert_offers(screen, "2o", "override ignore penalty disqualify");
    assert_offers(screen, "6o", "withdraw hold-judging time-limit memory-limit");
    screen_update(screen, sample_scored_snapshot(screen, SCORING_IOI));
    assert_offers(screen, "3o", "extra-time points disqualify");
    screen_push_phase(screen, PHASE_FINALIZED, AT(5, 1));
    screen_press(screen, "o");
    assert_shows(screen, "The results are final. To change them, undo that first.");
}

static void an_override_may_name_a_subtask_and_points_a_problem(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_update(screen, sample_scored_snapshot(screen, SCORING_IOI));
    screen_push_run(screen, sample_scored_run(screen, 7, 30, 0));

    rule(screen, "3oj<Enter>5<Tab><→><→><Tab>Appeal<Enter>");
    assert_string_equal(sent(screen, RULING_POINTS)->problem, "B");
    screen_refuse(screen, "no");
    ruling_open(screen->app, RULING_VERDICT, (Subject){.run = 7});
    screen_press(screen, "<→><→><Tab>10<Tab><→><→><Tab>Appeal<Tab>secret<Enter>");

    assert_string_equal(screen_request(screen, WIRE__REQUEST__BODY_PREVIEW)->preview->subtask,
                        model_problem(screen->app->model, "C")->subtasks[1]->name);
}

static void points_for_no_problem_get_a_column_in_the_standings(void **state)
{
    g_autoptr(Screen) screen = screen_of_team();
    Wire__Update *update = sample_scored_snapshot(screen, SCORING_IOI);
    screen_update(screen, update);
    screen_press(screen, "3");
    assert_shows(screen, "Score");
    assert_hides(screen, "Jury");

    update->rows[0]->adjustment_score = -POINTS(12);
    screen_update(screen, update);

    assert_shows(screen, "Jury");
    assert_shows(screen, "-12");
}

static void a_ruling_names_its_consequence_and_is_made_only_on_purpose(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "3joj<Enter>soon<Enter>");
    assert_shows(screen, "\"soon\" is not whole minutes");
    screen_press(screen, "<Backspace><Backspace><Backspace><Backspace>-20<Enter>");
    assert_shows(screen, "Give a reason.");
    screen_press(screen, "<Tab>Bad test");
    assert_screen(screen, "ruling");
    screen_press(screen, "<Enter><←><Enter>");
    assert_shows(screen, "Wait for the preview");
    Wire__Preview *preview = wire_new(screen->arena, preview);
    Wire__Move *move = wire_new(screen->arena, move);
    preview->effect = arena_text(screen->arena, "newts gets -20 min of penalty");
    move->name = arena_text(screen->arena, "Nested Newts");
    move->before = &(Wire__Place){PROTOBUF_C_MESSAGE_INIT(&wire__place__descriptor), .rank = 2,
                                  .solved = 4, .penalty_min = 234};
    move->after = &(Wire__Place){PROTOBUF_C_MESSAGE_INIT(&wire__place__descriptor), .rank = 2,
                                 .solved = 4, .penalty_min = 214};
    wire_append(screen->arena, preview, moves, move);
    assert_int_equal(screen_request(screen, WIRE__REQUEST__BODY_PREVIEW)->preview->amount, -20);
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, preview);
    screen_press(screen, "<→>");
    assert_screen(screen, "ruling-review");
    screen_press(screen, "<Enter>");
    assert_int_equal(screen_count_requests(screen), 0);

    rule(screen, "<Enter>");
    const Wire__Ruling *ruling = sent(screen, RULING_PENALTY);
    assert_string_equal(ruling->team, "newts");
    assert_string_equal(ruling->reason, "Bad test");
    assert_int_equal(ruling->amount, -20);
}

static void an_override_needs_a_verdict_and_the_password_and_stays_on_its_run(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "2o<Enter><Enter>");
    assert_shows(screen, "Choose the verdict");
    screen_push_run(screen, sample_run(screen, 150, "bats", "E", VERDICT_AC));
    screen_press(screen, "<→><Tab>Appeal<Enter>");
    assert_shows(screen, "Type your password again");
    screen_press(screen, "<Tab>secret");
    assert_screen(screen, "override");
    rule(screen, "<Enter>");
    CurveKey proof = password_proof("admin", "secret", &screen->app->broker_key);
    ProtobufCBinaryData given = screen_request(screen, WIRE__REQUEST__BODY_RULE)->proof;
    assert_int_equal(given.len, sizeof proof);
    assert_memory_equal(given.data, &proof, sizeof proof);
    assert_int_equal(sent(screen, RULING_VERDICT)->target, 142);
    assert_int_equal(sent(screen, RULING_VERDICT)->verdict, VERDICT_AC);
    assert_false(sent(screen, RULING_VERDICT)->has_amount);
}

static void a_room_gets_extra_time(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    rule(screen, "cjjj<Enter><→><Tab>Lab 2<Tab>15<Tab>Power cut<Enter>");
    assert_string_equal(sent(screen, RULING_EXTRA_TIME)->room, "Lab 2");
    assert_int_equal(sent(screen, RULING_EXTRA_TIME)->amount, AT(0, 15));
}

static void an_interval_is_given_in_contest_time(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    rule(screen, "cjj<Enter>1:00<Tab>1:20<Tab>Power cut<Enter>");
    assert_int_equal(sent(screen, RULING_REMOVE_INTERVAL)->from_contest_ms, AT(1, 0));
    assert_int_equal(sent(screen, RULING_REMOVE_INTERVAL)->to_contest_ms, AT(1, 20));
}

static void a_long_list_of_obstacles_to_finalizing_scrolls_above_the_buttons(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    g_autoptr(GString) refusal = g_string_new("the results cannot be final yet:");
    for (int run = 1; run <= 20; run++)
        g_string_append_printf(refusal, "\n  run %d has no verdict yet", run);
    screen_push_phase(screen, PHASE_THAWED, AT(5, 1));
    rule(screen, "c<Enter>");
    sent(screen, RULING_FINALIZE);
    screen_refuse(screen, refusal->str);
    assert_shows(screen, "run 1 has no verdict yet");
    screen_press(screen, "<End>");
    assert_shows(screen, "run 20 has no verdict yet");
    assert_shows(screen, "[ Cancel ]");
}

static void finalizing_shows_its_checklist(void **state)
{
    static const char *const texts[] = {"Every run has its verdict",
                                        "Every question has its answer, but for question 3",
                                        "The standings are not frozen"};
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Preview *preview = wire_new(screen->arena, preview);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        Wire__Check *check = wire_new(screen->arena, check);
        check->text = arena_text(screen->arena, texts[i]);
        check->is_met = i == 0;
        check->is_required = i < 2;
        wire_append(screen->arena, preview, checklist, check);
    }
    screen_push_phase(screen, PHASE_ENDED, AT(5, 1));
    screen_press(screen, "c<End><Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, preview);
    assert_screen(screen, "finalize");
}

static void a_move_of_the_end_is_previewed(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Preview *preview = wire_new(screen->arena, preview);
    preview->contest = sample_snapshot(screen)->contest;
    preview->contest->duration_ms += AT(0, 20);
    screen_press(screen, "cj<Enter>20<Enter>");
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, preview);
    assert_shows(screen, "The end: 5:00:00 → 5:20:00");
}

static void a_ruling_is_undone_from_the_record(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    Wire__Update *update = sample_snapshot(screen);
    for (uint32_t id = 1; id <= 2; id++) {
        Wire__Ruling *ruling = wire_new(screen->arena, ruling);
        ruling->id = id;
        ruling->kind = id == 1 ? RULING_START : RULING_IGNORE;
        ruling->author = arena_text(screen->arena, "admin");
        ruling->effect =
            arena_text(screen->arena, id == 1 ? "the contest starts" : "run 9 is ignored");
        wire_append(screen->arena, update, rulings, ruling);
    }
    screen_update(screen, update);
    screen_press(screen, "u");
    assert_screen(screen, "rulings");
    screen_press(screen, "j<Enter>");
    assert_shows(screen, "Ruling 1 cannot be undone.");
    rule(screen, "k<Enter>Wrong run<Enter>");
    assert_int_equal(sent(screen, RULING_UNDO)->target, 2);
}

static void a_cell_is_explained_in_the_brokers_words(void **state)
{
    g_autoptr(Screen) screen = screen_of_jury();
    screen_press(screen, "3je<→>");
    screen_reply(screen, WIRE__REPLY__BODY_EXPLANATION, (char[]){"About A."});
    assert_hides(screen, "About A.");
    const Wire__Explain *explain = screen_request(screen, WIRE__REQUEST__BODY_EXPLAIN)->explain;
    assert_string_equal(explain->team, "newts");
    assert_string_equal(explain->problem, "B");
    screen_reply(screen, WIRE__REPLY__BODY_EXPLANATION, (char[]){"About B."});
    assert_shows(screen, "About B.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_follows_a_pause_extra_time_and_each_phase_at_once),
        cmocka_unit_test(the_clock_offers_what_is_possible_now),
        cmocka_unit_test(a_paused_clock_needs_attention_and_leads_to_resuming),
        cmocka_unit_test(the_rulings_on_offer_fit_what_is_in_view_and_the_rules),
        cmocka_unit_test(an_override_may_name_a_subtask_and_points_a_problem),
        cmocka_unit_test(points_for_no_problem_get_a_column_in_the_standings),
        cmocka_unit_test(a_ruling_names_its_consequence_and_is_made_only_on_purpose),
        cmocka_unit_test(an_override_needs_a_verdict_and_the_password_and_stays_on_its_run),
        cmocka_unit_test(a_room_gets_extra_time),
        cmocka_unit_test(an_interval_is_given_in_contest_time),
        cmocka_unit_test(a_long_list_of_obstacles_to_finalizing_scrolls_above_the_buttons),
        cmocka_unit_test(finalizing_shows_its_checklist),
        cmocka_unit_test(a_move_of_the_end_is_previewed),
        cmocka_unit_test(a_ruling_is_undone_from_the_record),
        cmocka_unit_test(a_cell_is_explained_in_the_brokers_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
