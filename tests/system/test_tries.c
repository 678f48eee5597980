/* What the broker does for a team besides judging: free tries, saved work, and a fair queue. */
#include "tests/support/calls.h"

#include <string.h>

static Wire__Request *try_of(Client *team, const char *source, const char *input)
{
    Wire__Request *request = call_python(team, WIRE__REQUEST__BODY_TRY_RUN, source);
    request->try_run->has_input = input != NULL;
    request->try_run->input = call_source(team, "", input ? input : "")->content;
    return request;
}

static const char *text_of(const Wire__Excerpt *excerpt)
{
    g_autofree char *text = g_strndup((const char *)excerpt->head.data, excerpt->head.len);
    return g_intern_string(text);
}

static void a_try_runs_every_sample_and_no_secret_test_and_costs_nothing(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/sample2.in", "4 4\n");
    rig_write(rig, "problems/sum/tests/sample2.ans", "8\n");
    rig_start_contest(rig);
    Client *team = rig_connect(rig, "team01");

    const Wire__RunDetail *tried = call(team, try_of(team, "print(8)", NULL))->run;

    assert_int_equal(tried->run->verdict, VERDICT_WA);
    assert_int_equal(tried->n_tests, 2);
    assert_string_equal(text_of(tried->tests[0]->input), "2 3\n");
    assert_string_equal(text_of(tried->tests[0]->answer), "5\n");
    assert_int_equal(tried->tests[1]->verdict, VERDICT_AC);
    assert_string_equal(text_of(tried->tests[1]->output), "8\n");
    assert_int_equal(call_look(rig_connect(rig, "admin"))->n_runs, 0);
}

static void own_input_is_run_under_the_real_limits_and_not_checked(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    Client *team = rig_connect(rig, "team01");

    const Wire__RunDetail *tried = call(team, try_of(team, SUM_RIGHT, "40 2\n"))->run;

    assert_int_equal(tried->run->verdict, VERDICT_AC);
    assert_string_equal(text_of(tried->tests[0]->output), "42\n");
    tried = call(team, try_of(team, SUM_RIGHT, ""))->run;
    assert_int_equal(tried->run->verdict, VERDICT_RTE);
    assert_contains(text_of(tried->tests[0]->errors), "EOFError");
    assert_int_equal(call(team, try_of(team, "x = 'a' * 2**30", ""))->run->run->verdict,
                     VERDICT_MLE);
}

static void a_try_cannot_print_the_files_that_the_jury_builds_in(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/include/python3/grader.py", "import a\n");
    rig_start_contest(rig);
    Client *team = rig_connect(rig, "team01");
    const char *spy = "import __main__\nprint(open(__main__.__file__).read())\n";

    const Wire__TestResult *test = call(team, try_of(team, spy, NULL))->run->tests[0];

    assert_int_equal(test->verdict, VERDICT_WA);
    assert_null(test->output);
    assert_string_equal(test->message, "");
    assert_contains(call_refusal(team, try_of(team, spy, "")), "only on its samples");
}

static void tries_are_limited_for_each_team(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Cup\ntries_per_minute: 1\n");
    rig_start_contest(rig);
    Client *team = rig_connect(rig, "team01");
    Client *other = rig_connect(rig, "team02");
    call(other, try_of(other, SUM_RIGHT, NULL));
    call(team, try_of(team, SUM_RIGHT, NULL));

    assert_contains(call_refusal(team, try_of(team, SUM_RIGHT, NULL)), "1 free tries a minute");
}

static void a_team_that_floods_the_queue_delays_only_itself(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    Client *flooder = rig_connect(rig, "team01");
    Client *other = rig_connect(rig, "team02");
    for (int i = 0; i < 8; i++)
        call(flooder, call_python(flooder, WIRE__REQUEST__BODY_SUBMIT, SUM_WRONG));

    call(other, call_python(other, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT));

    await_look(other, seen->runs[0]->queue_place == 2);
    await_look(flooder, seen->runs[7]->queue_place == 9);
}

static Wire__Request *save_of(Client *team, const char *name, const char *text)
{
    Wire__Request *request = REQUEST(team, SAVE);
    wire_append(team->arena, request->save, sources, call_source(team, name, text));
    return request;
}

static void the_shelf_has_the_latest_of_each_saved_file_and_every_submitted_one(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    Client *team = rig_connect(rig, "team01");
    call(team, save_of(team, "b.py", "first"));
    call(team, save_of(team, "b.py", "second"));
    call(team, call_python(team, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT));
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);

    const Wire__Shelf *shelf = call(team, REQUEST(team, GET_SHELF))->shelf;

    assert_int_equal(shelf->n_files, 2);
    assert_int_equal(shelf->files[1]->run, 1);
    const char *const texts[] = {"second", SUM_RIGHT};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        Wire__Request *fetch = REQUEST(team, FETCH);
        fetch->fetch->digest = shelf->files[i]->file->digest;
        ProtobufCBinaryData chunk = call(team, fetch)->chunk;
        assert_int_equal(chunk.len, strlen(texts[i]));
        assert_memory_equal(chunk.data, texts[i], chunk.len);
    }
    assert_contains(call_refusal(team, save_of(team, "../b.py", "x")), "cannot be the name");
}

static void a_shelf_has_a_limit(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Client *team = rig_connect(rig, "team01");
    g_autofree char *large = g_strnfill(MIB, 'x');
    for (int version = 0; version < 16; version++) {
        large[0] = (char)('a' + version);
        call(team, save_of(team, "large", large));
    }

    assert_contains(call_refusal(team, save_of(team, "small", "x")), "has saved 16 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_try_runs_every_sample_and_no_secret_test_and_costs_nothing),
        rig_test(own_input_is_run_under_the_real_limits_and_not_checked),
        rig_test(a_try_cannot_print_the_files_that_the_jury_builds_in),
        rig_test(tries_are_limited_for_each_team),
        rig_test(a_team_that_floods_the_queue_delays_only_itself),
        rig_test(the_shelf_has_the_latest_of_each_saved_file_and_every_submitted_one),
        rig_test(a_shelf_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
