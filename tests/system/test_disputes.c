/* The jury's work on problems and runs, as the broker does it. */
#include "tests/support/calls.h"

#define SUBMIT WIRE__REQUEST__BODY_SUBMIT

static const char *verdict_of(Rig *rig, const char *path)
{
    return json_at(agon(rig, "admin", "runs", "--json").json, path);
}

static Wire__Request *undoing(Client *jury, uint32_t rejudge)
{
    Wire__Request *request = action_apply_rejudge(jury->arena, rejudge);
    request->decide_rejudge->decision = WIRE__REJUDGE_STATE__UNDONE;
    request->decide_rejudge->reason = arena_text(jury->arena, "It was right before.");
    return request;
}

static void change_answer(Rig *rig, const char *answer)
{
    rig_write(rig, "problems/sum/tests/zz.in", "1 1\n");
    rig_write(rig, "problems/sum/tests/zz.ans", answer);
}

static void rejudge_with_answer(Rig *rig, const char *answer)
{
    change_answer(rig, answer);
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_status(agon(rig, "admin", "jury", "rejudge", "version:old", "--apply", "--reason=Test"),
                  0);
}

static void rejudges_are_undone_in_reverse_order_even_after_a_restart(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    rejudge_with_answer(rig, "3\n");
    rejudge_with_answer(rig, "4\n");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");

    assert_contains(call_refusal(admin, undoing(admin, 1)), "rejudged since");
    call(admin, undoing(admin, 2));
    assert_string_equal(verdict_of(rig, "runs.0.verdict"), "WA");
    call(admin, undoing(admin, 1));

    assert_string_equal(verdict_of(rig, "runs.0.verdict"), "AC");
    assert_contains(call_refusal(admin, undoing(admin, 1)), "does not stand");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    const Wire__Update *seen = call_look(rig_connect(rig, "team01"));
    assert_int_equal(seen->runs[0]->verdict, VERDICT_AC);
    assert_int_equal(seen->n_clarifications, 2);
    assert_contains(seen->clarifications[0]->answer, "now: Wrong answer");
    assert_contains(seen->clarifications[1]->answer, "now: Accepted");
}

static void three_teams_with_one_wrong_output_raise_the_alarm(void **state)
{
    Rig *rig = *state;
    change_answer(rig, "3\n");
    rig_start_contest(rig);
    Client *admin = rig_connect(rig, "admin");
    rig_judge(rig, "team01", SUM_RIGHT);
    rig_judge(rig, "team01", SUM_RIGHT);
    rig_judge(rig, "team02", "print(sum(map(int, input().split())), end=' ')");
    assert_null(find_alert(call_look(admin), WIRE__ALERT_KIND__SUSPECT_TEST));

    rig_judge(rig, "team03", SUM_RIGHT);

    assert_int_equal(find_alert(call_look(admin), WIRE__ALERT_KIND__SUSPECT_TEST)->test, 6);
    Wire__Request *get = REQUEST(admin, GET_PROBLEM_REPORT);
    get->get_problem_report->name = arena_text(admin->arena, "A");
    const Wire__TestTally *tally = call(admin, get)->problem_report->tests[5];
    assert_int_equal(tally->run_count, 4);
    assert_int_equal(tally->team_count, 3);
    change_answer(rig, "2\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);
    assert_null(find_alert(call_look(admin), WIRE__ALERT_KIND__SUSPECT_TEST));
    assert_int_equal(call(admin, get)->problem_report->outdated_count, 4);
}

static void a_held_problems_runs_wait_and_are_judged_under_its_new_limits(void **state)
{
    Rig *rig = *state;
    const char *hungry = "x = 'a' * 100 * 2**20\n" SUM_RIGHT;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team02", hungry), "AC");
    assert_status(agon(rig, "admin", "jury", "hold-judging", "A"), 0);
    Client *team = rig_connect(rig, "team01");
    call(team, call_python(team, SUBMIT, hungry));
    /* A try is served after every run that can be. */
    call(team, call_python(team, WIRE__REQUEST__BODY_TRY_RUN, SUM_RIGHT));
    assert_int_equal(call_look(team)->runs[0]->stage, WIRE__STAGE__QUEUED);

    assert_status(agon(rig, "admin", "jury", "memory-limit", "A", "64MiB", "--reason=As printed"),
                  0);
    assert_status(agon(rig, "admin", "jury", "resume-judging", "A"), 0);

    await_look(team, seen->runs[0]->verdict == VERDICT_MLE);
    rig_stop(rig_broker(rig), SIGTERM);
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");
    assert_true(call_look(admin)->runs[0]->is_outdated);
    assert_false(call_look(admin)->runs[1]->is_outdated);
    assert_status(agon(rig, "admin", "jury", "undo", "3", "--reason=Misread"), 0);
    assert_false(call_look(admin)->runs[0]->is_outdated);
    assert_string_equal(rig_judge(rig, "team03", hungry), "AC");
}

static void reruns_go_to_the_chosen_tester_even_if_it_is_drained(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_status(agon(rig, "admin", "jury", "drain", "tester1"), 0);
    Client *admin = rig_connect(rig, "admin");
    call(admin, call_python(admin, SUBMIT, SUM_RIGHT));
    Wire__Request *rerun = REQUEST(admin, RERUN);
    rerun->rerun->run = 1;
    rerun->rerun->times = 3;
    wire_append(admin->arena, rerun->rerun, testers, arena_text(admin->arena, "tester1"));

    const Wire__Spread *spread = call(admin, rerun)->spread;

    assert_int_equal(spread->n_reruns, 3);
    assert_int_equal(spread->reruns[2]->run->verdict, VERDICT_WA);
    assert_string_equal(spread->reruns[2]->run->tester, "tester1");
    assert_int_equal(call(admin, action_get_run(admin->arena, 1, ANSWER_AT_ONCE))->run->n_history,
                     1);
    assert_int_equal(call_look(admin)->runs[1]->stage, WIRE__STAGE__QUEUED);
    assert_status(agon(rig, "admin", "jury", "undrain", "tester1"), 0);
    await_look(admin, seen->runs[1]->verdict == VERDICT_AC);
}

static void a_run_entered_for_a_team_takes_its_place_in_time(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    Client *admin = rig_connect(rig, "admin");
    Client *team = rig_connect(rig, "team01");
    Wire__Request *request = call_python(admin, SUBMIT, SUM_RIGHT);
    request->submit->team = arena_text(admin->arena, "team01");
    request->submit->reason = arena_text(admin->arena, "No network.");
    request->submit->contest_ms = MS_PER_HOUR;
    assert_contains(call_refusal(admin, request), "in the past");
    request->submit->contest_ms = 0;
    assert_contains(call_refusal(team, request), "only the jury");

    call(admin, request);

    await_look(team, seen->rows[0]->solved == 1);
    assert_int_equal(call_look(team)->rows[0]->penalty_min, 0);
    const Wire__RunDetail *detail =
        call(admin, action_get_run(admin->arena, 2, ANSWER_AT_ONCE))->run;
    assert_string_equal(detail->log[0]->reason, "No network.");
}

static Wire__Request *claiming(Client *judge, uint32_t run)
{
    Wire__Request *request = REQUEST(judge, CLAIM);
    request->claim->run = run;
    return request;
}

static Wire__Request *reviewing(Client *judge, uint32_t run)
{
    Wire__Request *request = REQUEST(judge, REVIEW);
    request->review->run = run;
    return request;
}

static void under_human_judging_a_team_learns_nothing_before_a_judge_speaks(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nhuman_judging: true\n");
    rig_write(rig, "teams.csv", "login,name,role\nteam01,One,\njudge1,J,judge\n");
    rig_start_contest(rig);
    Client *team = rig_connect(rig, "team01");
    call(team, call_python(team, SUBMIT, SUM_WRONG));
    call(team, call_python(team, SUBMIT, SUM_RIGHT));
    await_look(team, seen->runs[1]->stage == WIRE__STAGE__IN_REVIEW);
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");
    Client *judge = rig_connect(rig, "judge1");

    const Wire__RunDetail *detail = call(team, action_get_run(team->arena, 1, ANSWER_AT_ONCE))->run;
    assert_int_equal(
        detail->n_tests + detail->run->verdict + detail->run->failed_test + detail->run->advice, 0);
    assert_int_equal(call_look(team)->rows[0]->cells[0]->pending, 2);
    assert_int_equal(call_look(judge)->runs[0]->advice, VERDICT_WA);

    call(judge, claiming(judge, 1));
    assert_contains(call_refusal(admin, claiming(admin, 1)), "judge1 has claimed");
    assert_contains(call_refusal(admin, reviewing(admin, 1)), "judge1 has claimed");
    assert_contains(agon(rig, "admin", "jury", "override", "1", "AC", "--reason=By eye").err,
                    "judge1 has claimed");
    assert_status(agon(rig, "judge1", "jury", "override", "1", "PE", "--reason=By eye"), 0);
    call(admin, reviewing(admin, 2));
    assert_contains(call_refusal(judge, reviewing(judge, 2)), "not waiting");
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    assert_int_equal(call_look(team)->runs[0]->verdict, VERDICT_PE);
    assert_int_equal(call_look(team)->rows[0]->penalty_min, 20);
}

static void a_rejudge_does_not_stand_in_for_the_judge(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\nhuman_judging: true\n");
    rig_start_contest(rig);
    Client *team = rig_connect(rig, "team01");
    call(team, call_python(team, SUBMIT, SUM_RIGHT));
    call(team, call_python(team, SUBMIT, SUM_RIGHT));
    await_look(team, seen->runs[0]->stage == WIRE__STAGE__IN_REVIEW &&
                         seen->runs[1]->stage == WIRE__STAGE__IN_REVIEW);
    assert_status(agon(rig, "admin", "jury", "review", "1"), 0);

    rejudge_with_answer(rig, "3\n");

    for (int life = 0; life < 2; life++) {
        assert_int_equal(call_look(team)->runs[0]->verdict, VERDICT_WA);
        assert_int_equal(call_look(team)->runs[1]->verdict, VERDICT_NONE);
        assert_string_equal(
            json_at(agon(rig, "admin", "jury", "reviews", "--json").json, "runs.0.advice"), "WA");
        rig_stop(rig_broker(rig), SIGKILL);
        rig_serve(rig);
    }
    assert_status(agon(rig, "admin", "jury", "review", "2"), 0);
    Ran undoing = agon(rig, "admin", "jury", "undo-rejudge", "1", "--preview", "--json");
    assert_string_equal(json_at(undoing.json, "runs.1.before"), "WA");
}

static void a_preview_shows_the_moves_and_changes_nothing(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    assert_status(agon(rig, "admin", "jury", "ignore", "1", "--reason=Copied"), 0);
    Client *admin = rig_connect(rig, "admin");
    Wire__Request *request = REQUEST(admin, PREVIEW);
    request->preview->kind = RULING_UNDO;
    request->preview->target = 2;

    const Wire__Preview *preview = call(admin, request)->preview;

    assert_string_equal(preview->moves[0]->team, "team02");
    assert_int_equal(preview->moves[0]->before->solved, 0);
    assert_int_equal(preview->moves[0]->after->solved, 1);
    assert_int_equal(call_look(admin)->n_rulings, 2);
    request->preview->kind = RULING_EXTEND;
    request->preview->amount = MS_PER_HOUR;
    assert_int_equal(call(admin, request)->preview->contest->duration_ms, 6 * MS_PER_HOUR);
    assert_int_equal(call_look(admin)->contest->duration_ms, 5 * MS_PER_HOUR);
}

static void an_override_needs_the_password_and_not_just_the_saved_key(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    Client *admin = rig_connect(rig, "admin");
    g_autoptr(ConnectFile) connect =
        connect_file_load(scratch_path(rig_folder(rig), "state/connect"), NULL);
    CurveKey proof =
        key_pair_derive("admin", rig_password(rig, "admin"), &connect->broker_key).secret;
    Wire__Request *request = action_rule(admin->arena, RULING_VERDICT, "Appeal");
    request->rule->target = 1;
    request->rule->verdict = VERDICT_AC;
    request->proof = (ProtobufCBinaryData){CURVE_KEY_BYTES, proof.bytes};

    assert_contains(call_refusal(admin, request), "password is wrong");
    proof = password_proof("admin", rig_password(rig, "admin"), &connect->broker_key);
    call(admin, request);
    assert_string_equal(verdict_of(rig, "runs.0.verdict"), "AC");
}

static void a_voucher_holds_only_for_its_own_files_and_team(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    Client *team = rig_connect(rig, "team01");
    Wire__Request *same = call_python(team, SUBMIT, SUM_WRONG);
    Wire__Request *better = call_python(team, SUBMIT, SUM_RIGHT);
    same->submit->voucher = better->submit->voucher = call(team, same)->receipt->voucher;

    assert_int_equal(call(team, same)->receipt->run->id, 1);
    assert_contains(call_refusal(team, better), "no receipt for these files");
    assert_contains(call_refusal(rig_connect(rig, "team02"), same), "another team's");
    same->submit->voucher.data[same->submit->voucher.len - 1] ^= 1;
    assert_contains(call_refusal(team, same), "no receipt for these files");
    assert_int_equal(call_look(team)->n_runs, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(rejudges_are_undone_in_reverse_order_even_after_a_restart),
        rig_test(three_teams_with_one_wrong_output_raise_the_alarm),
        rig_test(a_held_problems_runs_wait_and_are_judged_under_its_new_limits),
        rig_test(reruns_go_to_the_chosen_tester_even_if_it_is_drained),
        rig_test(a_run_entered_for_a_team_takes_its_place_in_time),
        rig_test(under_human_judging_a_team_learns_nothing_before_a_judge_speaks),
        rig_test(a_rejudge_does_not_stand_in_for_the_judge),
        rig_test(a_preview_shows_the_moves_and_changes_nothing),
        rig_test(an_override_needs_the_password_and_not_just_the_saved_key),
        rig_test(a_voucher_holds_only_for_its_own_files_and_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
