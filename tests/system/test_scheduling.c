/* The broker's side of judging, with the test itself in the testers' place. */
#include "tests/support/standby_rig.h"

static Wire__Reply *call(Client *client, const Wire__Request *request)
{
    g_autoptr(GError) error = NULL;
    Wire__Reply *reply = link_call(client->link, request, &error);
    assert_no_error(error);
    return reply;
}

static Client *join(Rig *rig, const char *login, const char *language, const char *version)
{
    Client *tester = rig_connect(rig, login);
    Wire__Request *request = wire_request(tester->arena, WIRE__REQUEST__BODY_OFFER);
    Wire__Toolchain *toolchain = wire_new(tester->arena, toolchain);
    toolchain->language = arena_text(tester->arena, language);
    toolchain->version = arena_text(tester->arena, version);
    wire_append(tester->arena, request->offer, toolchains, toolchain);
    request->offer->slots = 16;
    wire_free(call(tester, request));
    return tester;
}

static const Wire__Lease *pull(Client *tester)
{
    g_autoptr(Wire__Reply) reply =
        call(tester, wire_request(tester->arena, WIRE__REQUEST__BODY_PULL));
    return arena_clone(tester->arena, reply->lease);
}

/* Says that the run compiles, and gives its first step the verdict, if there is one. */
static void report(Client *tester, const Wire__Lease *lease, Verdict verdict, const char *fault)
{
    Arena *arena = tester->arena;
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_REPORT);
    request->report->lease = lease->id;
    request->report->compilation = wire_new(arena, compilation);
    request->report->compilation->has_succeeded = true;
    request->report->fault = arena_text(arena, fault);
    request->report->is_final = verdict || fault;
    Wire__TestResult *result = wire_new(arena, test_result);
    result->test = lease->steps[0]->number;
    result->verdict = verdict;
    if (verdict)
        wire_append(arena, request->report, results, result);
    wire_free(call(tester, request));
}

static void serve_with_a_run(Rig *rig)
{
    rig_write(rig, "teams.csv", "login,name,role\nteam01,One,\ntester2,Second,tester\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
}

static const char *first_run(Rig *rig, const char *field)
{
    return json_at(
        json_array_get(json_object_get(agon(rig, "admin", "runs", "--json").json, "runs"), 0),
        field);
}

static void slots_share_a_run_and_the_first_failure_in_order_counts(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);
    Client *tester = join(rig, "tester1", "python3", "3.11");
    const Wire__Lease *first = pull(tester);
    report(tester, first, VERDICT_NONE, NULL);
    const Wire__Lease *second = pull(tester);

    report(tester, second, VERDICT_TLE, NULL);
    assert_string_equal(first_run(rig, "verdict"), "null");
    report(tester, first, VERDICT_WA, NULL);

    assert_string_equal(first_run(rig, "verdict"), "WA");
    assert_string_equal(first_run(rig, "failed_test"), "1");
}

static void one_trouble_in_many_slots_is_one_failure_and_the_run_moves_on(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);
    Client *sick = join(rig, "tester1", "python3", "3.11");
    const Wire__Lease *leases[3] = {pull(sick)};
    report(sick, leases[0], VERDICT_NONE, NULL);
    leases[1] = pull(sick);
    leases[2] = pull(sick);

    for (size_t i = 0; i < G_N_ELEMENTS(leases); i++)
        report(sick, leases[i], VERDICT_NONE, "the disk is full");

    assert_string_equal(first_run(rig, "verdict"), "null");
    Client *well = join(rig, "tester2", "python3", "3.11");
    report(well, pull(well), VERDICT_WA, NULL);
    assert_string_equal(first_run(rig, "verdict"), "WA");
}

static void a_run_that_keeps_failing_is_set_aside(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);
    Client *tester = join(rig, "tester1", "python3", "3.11");

    for (int i = 0; i < 3; i++)
        report(tester, pull(tester), VERDICT_NONE, "it breaks the slot");

    assert_string_equal(first_run(rig, "verdict"), "JE");
}

static void the_jury_is_told_of_a_missing_language_and_of_a_tester_that_differs(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);

    join(rig, "tester1", "c", "gcc 12");
    join(rig, "tester2", "c", "gcc 13");

    Ran ran = agon(rig, "admin", "jury", "testers", "--json");
    assert_contains(ran.err, "Run 1 waits for a tester that has python3");
    assert_string_equal(json_at(ran.json, "testers.0.differences"), "[]");
    assert_contains(json_at(ran.json, "testers.1.differences.0"), "\"gcc 13\" here");
}

/* A new password ends a session at once, as silence does after seconds. */
static void a_run_that_takes_five_testers_down_is_set_aside(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);

    for (int loss = 0; loss < 5; loss++) {
        assert_int_equal(pull(join(rig, "tester1", "python3", "3.11"))->run, 1);
        assert_status(agon(rig, "admin", "jury", "reset-password", "tester1"), 0);
    }

    await_json(rig, "admin", "runs.0.verdict", "JE", "runs");
}

static const Wire__Rejudge *start_rejudge(Client *admin)
{
    Wire__Request *request = wire_request(admin->arena, WIRE__REQUEST__BODY_START_REJUDGE);
    request->start_rejudge->reason = arena_text(admin->arena, "a doubt");
    g_autoptr(Wire__Reply) reply = call(admin, request);
    return arena_clone(admin->arena, reply->rejudge);
}

static void a_result_from_a_tester_that_died_in_a_rejudge_is_ignored_however_often(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);
    Client *dying = join(rig, "tester1", "python3", "3.11");
    report(dying, pull(dying), VERDICT_TLE, NULL);
    start_rejudge(rig_connect(rig, "admin"));
    const Wire__Lease *lost = pull(dying);
    assert_status(agon(rig, "admin", "jury", "reset-password", "tester1"), 0);

    Client *other = join(rig, "tester2", "python3", "3.11");
    const Wire__Lease *lease = pull(other);
    Client *risen = join(rig, "tester1", "python3", "3.11");
    report(risen, lost, VERDICT_RTE, NULL);
    report(other, lease, VERDICT_WA, NULL);
    report(other, lease, VERDICT_MLE, NULL);
    report(risen, lost, VERDICT_RTE, NULL);
    assert_status(agon(rig, "admin", "jury", "apply-rejudge", "1"), 0);

    g_autofree char *all = store_rows(rig_folder(rig), "SELECT verdict FROM judgings");
    g_autofree char *current = store_rows(rig_folder(rig), "SELECT verdict FROM current_judgings");
    assert_string_equal(all, "TLE\t\nWA\t\n");
    assert_string_equal(current, "WA\t\n");
}

static void overlapping_rejudges_cover_each_run_or_list_it_as_skipped(void **state)
{
    Rig *rig = *state;
    serve_with_a_run(rig);
    Client *tester = join(rig, "tester1", "python3", "3.11");
    report(tester, pull(tester), VERDICT_TLE, NULL);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.c", "int a;")), 0);
    Client *admin = rig_connect(rig, "admin");

    for (int i = 0; i < 2; i++) {
        const Wire__Rejudge *rejudge = start_rejudge(admin);
        assert_int_equal(rejudge->run_count, 1);
        assert_int_equal(rejudge->n_skipped_runs, 1);
        assert_int_equal(rejudge->skipped_runs[0], 2);
    }
    report(tester, pull(tester), VERDICT_WA, NULL);
    report(tester, pull(tester), VERDICT_RTE, NULL);

    assert_status(agon(rig, "admin", "jury", "apply-rejudge", "1"), 0);
    assert_string_equal(first_run(rig, "verdict"), "WA");
    assert_status(agon(rig, "admin", "jury", "apply-rejudge", "2"), 0);
    assert_string_equal(first_run(rig, "verdict"), "RTE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(slots_share_a_run_and_the_first_failure_in_order_counts),
        rig_test(one_trouble_in_many_slots_is_one_failure_and_the_run_moves_on),
        rig_test(a_run_that_keeps_failing_is_set_aside),
        rig_test(the_jury_is_told_of_a_missing_language_and_of_a_tester_that_differs),
        rig_test(a_run_that_takes_five_testers_down_is_set_aside),
        rig_test(a_result_from_a_tester_that_died_in_a_rejudge_is_ignored_however_often),
        rig_test(overlapping_rejudges_cover_each_run_or_list_it_as_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
