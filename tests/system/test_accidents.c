/* The worst hour of a contest, handled on the real dashboard in a real terminal. */
#include "console/client/actions.h"
#include "tests/support/contest_rig.h"
#include "tests/support/screen_tmux.h"

#include <stdlib.h>

#define ROSTER                    \
    "login,name,room,seat,role\n" \
    "team01,Ants,Lab 2,1,\n"      \
    "team02,Bees,Lab 2,2,\n"      \
    "team03,Cats,Hall,1,\n"       \
    "judge1,Judge,,,judge\n"      \
    "judge2,Judge,,,judge\n"

static Tmux *open_window(Rig *rig, const char *login, const char *command)
{
    g_auto(GStrv) environment = rig_environment(rig, login);
    Tmux *tmux = tmux_open(environment, scratch_folder());
    tmux_press(tmux, command, "Enter");
    tmux_await(tmux, "left · online");
    return tmux;
}

/* Presses the keys, and waits for what they lead to. */
#define step(tmux, outcome, ...) (tmux_press(tmux, __VA_ARGS__), tmux_await(tmux, outcome))

static void begin(Rig *rig)
{
    rig_write(rig, "teams.csv", ROSTER);
    rig_start_contest(rig);
}

static void a_wrong_test_is_found_held_mended_and_rejudged(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/x.in", "20 22\n");
    rig_write(rig, "problems/sum/tests/x.ans", "41\n");
    begin(rig);
    Tmux *jury = open_window(rig, "judge1", "agon jury");
    Tmux *team = open_window(rig, "team01", "agon");
    static const char *const teams[] = {"team01", "team02", "team03"};
    for (size_t i = 0; i < G_N_ELEMENTS(teams); i++)
        assert_string_equal(rig_judge(rig, teams[i], SUM_RIGHT), "WA");

    tmux_await(jury, "> ! 3 teams fail test");
    assert_contains(step(jury, "!   1  41", "Enter"), "!   1  42");
    step(jury, "Held, 0 wait", "6", "h");
    assert_status(agon(rig, "team02", "submit", rig_source(rig, "a.py", SUM_WRONG)), 0);
    tmux_await(jury, "Held, 1 wait");

    rig_write(rig, "problems/sum/tests/x.ans", "42\n");
    step(jury, "Reloaded", "R", "Left", "Enter");
    step(jury, "3 judged on another version", "Enter");
    step(jury, "Judging", "h");
    await_json(rig, "team02", "runs.1.verdict", "WA", "runs");
    step(jury, "3 of 3 judged · 3 results change", "r", "Test x was wrong", "Enter");
    assert_string_equal(json_at(agon(rig, "team01", "standings", "--json").json, "rows.0.solved"),
                        "0");
    step(jury, "The rejudge is applied.", "Right", "Enter");

    tmux_await(team, "+ Solved at");
    await_json(rig, "team01", "rows.2.solved", "1", "standings");
    step(jury, "Nothing. All is well.", "1");

    step(jury, "+ Accepted  - Wrong answer", "U", "Enter");
    step(jury, "The rejudge is undone.", "It was right after all", "Enter", "Left", "Enter");
    await_json(rig, "team01", "rows.0.solved", "0", "standings");
}

static Client *open_console(Rig *rig, const char *login)
{
    Client *client = rig_connect(rig, login);
    wire_free(link_call(client->link, action_watch(client->arena), NULL));
    return client;
}

static int64_t number_at(Ran ran, const char *path)
{
    return strtoll(json_at(ran.json, path), NULL, 10);
}

static void a_room_that_loses_power_gets_the_time_back(void **state)
{
    Rig *rig = *state;
    begin(rig);
    Tmux *jury = open_window(rig, "judge1", "agon jury");
    /* This process does not serve their links meanwhile, so the consoles fall silent. */
    open_console(rig, "team01");
    open_console(rig, "team02");
    tmux_await(jury, "> ! Room Lab 2 has been out");
    assert_lacks(step(jury, "Offline since 0:00", "Enter"), "Cats");

    Tmux *team = open_window(rig, "team01", "agon");
    open_window(rig, "team02", "agon");
    step(jury, "Enter Give the time", "1");
    int64_t outage_ms =
        number_at(agon(rig, "judge1", "jury", "status", "--json"), "alerts.0.outage_ms");
    step(jury, "The ruling: the room Lab 2 gets", "Enter");
    step(jury, "Nothing. All is well.", "Left", "Enter");

    tmux_await(team, "extra)");
    Ran teams = agon(rig, "judge1", "jury", "teams", "--json");
    assert_true(outage_ms > 0);
    assert_string_equal(json_at(teams.json, "teams.0.extra_ms"), "null");
    assert_int_equal(number_at(teams, "teams.1.extra_ms"), outage_ms);
    assert_int_equal(number_at(teams, "teams.2.extra_ms"), outage_ms);
}

static void a_disputed_verdict_is_run_again_and_overridden_with_the_password(void **state)
{
    Rig *rig = *state;
    begin(rig);
    assert_string_equal(rig_judge(rig, "team03", SUM_WRONG), "WA");
    Tmux *jury = open_window(rig, "judge1", "agon jury");
    Tmux *team = open_window(rig, "team03", "agon");
    step(jury, "!   1  -123456789", "2", "Enter");
    step(jury, "2 × Wrong answer: the same every time", "A", "Left", "Left", "Left", "Enter");

    step(jury, "0 → 1", "o", "Enter", "Right", "Tab", "Appeal upheld", "Tab", "a guess", "Enter");
    step(jury, "The password is wrong", "Left", "Enter");
    assert_string_equal(json_at(agon(rig, "team03", "runs", "--json").json, "runs.0.verdict"),
                        "WA");
    step(jury, "0 → 1", "C-u", rig_password(rig, "judge1"), "Enter");
    step(jury, "run 1 gets the verdict AC.", "Left", "Enter");

    tmux_await(team, "Accepted (ruling)");
    step(jury, "Reason: Appeal upheld", "Escape", "BTab", "BTab", "BTab", "BTab");
    assert_contains(step(jury, "Why      Appeal upheld", "9"), "judge1");
}

static const char *await_claimer(Rig *rig)
{
    const char *claimer = "null";
    int64_t end_mono_ms = now_mono_ms() + MS_PER_MIN;
    while (g_str_equal(claimer, "null") && now_mono_ms() < end_mono_ms)
        claimer = json_at(agon(rig, "admin", "jury", "questions", "--json").json,
                          "questions.0.claimed_by");
    return claimer;
}

static void of_two_judges_racing_for_a_question_one_answers(void **state)
{
    Rig *rig = *state;
    begin(rig);
    Tmux *judges[] = {open_window(rig, "judge1", "agon jury"),
                      open_window(rig, "judge2", "agon jury")};
    assert_status(agon(rig, "team01", "ask", "May the sum be negative?"), 0);
    for (size_t i = 0; i < 2; i++)
        step(judges[i], "May the sum be negative?", "4");

    /* With the broker stopped, each sends a claim before it can hear of the other's. */
    g_subprocess_send_signal(rig_broker(rig), SIGSTOP);
    for (size_t i = 0; i < 2; i++)
        step(judges[i], "[ Send answer ]", "Enter");
    g_subprocess_send_signal(rig_broker(rig), SIGCONT);
    bool has_second_won = g_str_equal(await_claimer(rig), "judge2");
    Tmux *winner = judges[has_second_won];
    Tmux *loser = judges[!has_second_won];

    assert_lacks(tmux_await(loser, "has claimed this"), "[ Send answer ]");
    tmux_press(loser, "No.");
    step(winner, "The answer has gone to the team.", "Yes, it may.", "Enter");
    tmux_await(loser, "Yes, it may.");
    step(loser, "has already answered", "Enter");
    Ran heard = agon(rig, "team01", "messages", "--json");
    assert_string_equal(json_at(heard.json, "messages.0.answer"), "Yes, it may.");
    assert_string_equal(json_at(heard.json, "messages.1"), "absent");
}

static void a_rejudge_that_is_interrupted_in_the_shell_is_discarded(void **state)
{
    Rig *rig = *state;
    begin(rig);
    rig_judge(rig, "team01", SUM_RIGHT);
    assert_status(agon(rig, "admin", "jury", "drain", "tester1"), 0);
    g_auto(GStrv) environment = rig_environment(rig, "judge1");
    Tmux *shell = tmux_open(environment, scratch_folder());
    tmux_press(shell, "agon jury rejudge run:1 --apply --reason Doubt", "Enter");
    await_json(rig, "admin", "rejudges.0.state", "trying", "jury", "rejudges");
    step(shell, "rejudge 1 is discarded", "C-c");
    assert_string_equal(
        json_at(agon(rig, "admin", "jury", "rejudges", "--json").json, "rejudges.0.state"),
        "discarded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_wrong_test_is_found_held_mended_and_rejudged),
        rig_test(a_room_that_loses_power_gets_the_time_back),
        rig_test(a_disputed_verdict_is_run_again_and_overridden_with_the_password),
        rig_test(of_two_judges_racing_for_a_question_one_answers),
        rig_test(a_rejudge_that_is_interrupted_in_the_shell_is_discarded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
