/* The real programs in a real terminal, against a real broker and tester. */
#include "shared/base/files.h"
#include "tests/support/contest_rig.h"
#include "tests/support/screen_tmux.h"

#include <signal.h>
#include <stdlib.h>

/* The quotes keep the typed command from looking like its output. */
#define THEN_REPORT "; echo status''=$?"

/* A NULL login leaves it to the login screen. */
static Tmux *run_in_window(Rig *rig, const char *login, const char *command)
{
    const char *folder = scratch_folder();
    scratch_file(folder, "a.py", SUM_RIGHT);
    g_auto(GStrv) environment = rig_environment(rig, login);
    Tmux *tmux = tmux_open(environment, folder);
    tmux_press(tmux, command, "Enter");
    return tmux;
}

static void log_in(Tmux *tmux, const char *login, const char *password)
{
    tmux_await(tmux, "Password");
    tmux_press(tmux, login, "Enter", password, "Enter");
}

static void start_contest(Tmux *jury, Tmux *team)
{
    tmux_await(team, "The jury has not started the contest yet.");
    tmux_await(jury, "1 of 1 tester");
    tmux_press(jury, "c", "Enter", "Left", "Enter");
    tmux_await(team, "The contest has started.");
}

static void solve(Tmux *team)
{
    tmux_press(team, "i");
    tmux_await(team, "Version     gcc");
    tmux_press(team, "1");
    tmux_press(team, "Enter");
    tmux_await(team, "Sample 1: input");
    tmux_press(team, "s");
    tmux_await(team, "< a.py >");
    tmux_press(team, "Enter");
    tmux_await(team, "Run 1 on A: Accepted.");
    tmux_await(team, "[2 Runs]");
    tmux_press(team, "3");
    tmux_await(team, ">    1  ");
}

static void ask_and_answer(Tmux *jury, Tmux *team)
{
    tmux_do(team, "set-buffer", "May the numbers\nbe negative?");
    tmux_press(team, "a");
    tmux_await(team, "Ask the jury");
    tmux_do(team, "paste-buffer", "-p");
    tmux_press(team, "Enter");
    tmux_await(jury, "Inbox(1)");
    tmux_press(jury, "4", "Enter");
    tmux_await(jury, "be negative?");
    tmux_press(jury, "Да: they may.", "Enter");
    tmux_await(team, "The jury has answered your question");
    tmux_press(team, "4");
    tmux_await(team, "Да: they may.");
}

static void rejudge(Tmux *jury)
{
    tmux_await(jury, "The answer has gone to the team.");
    tmux_press(jury, "2", "Enter");
    tmux_await(jury, "print(sum(");
    tmux_press(jury, "r", "A doubt about the tester", "Enter");
    tmux_await(jury, "1 of 1 judged · 0 results change");
    tmux_press(jury, "Right", "Enter");
    tmux_await(jury, "The rejudge is applied.");
    tmux_press(jury, "BTab");
    tmux_await(jury, "Rejudge 1: A doubt about the tester");
}

static void a_team_and_the_jury_play_a_contest_on_their_screens(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
    Tmux *jury = run_in_window(rig, "admin", "agon jury" THEN_REPORT);
    Tmux *team = run_in_window(rig, NULL, "agon" THEN_REPORT);
    log_in(team, "team01", rig_password(rig, "team01"));

    start_contest(jury, team);
    solve(team);
    ask_and_answer(jury, team);
    rejudge(jury);

    tmux_press(jury, "q", "Enter");
    tmux_press(team, "q", "Enter");
    tmux_await(jury, "status=0");
    tmux_await(team, "status=0");
}

static void a_login_is_remembered_once_it_works_and_until_logging_out(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *tmux = run_in_window(rig, NULL, "agon");
    log_in(tmux, "team01", "not the password");
    tmux_await(tmux, "the login or the password is wrong");
    tmux_press(tmux, rig_password(rig, "team01"), "Enter");
    tmux_await(tmux, "Welcome, ");
    assert_status(agon(rig, NULL, "runs"), 0);
    tmux_press(tmux, "a", "A secret idea", "Escape");
    tmux_await(tmux, "Welcome, ");

    tmux_press(tmux, "L", "Enter");
    log_in(tmux, "tester1", rig_password(rig, "tester1"));

    tmux_await(tmux, "run `agon tester`");
    assert_contains(agon(rig, NULL, "runs").err, "not logged in");
    g_auto(GStrv) environment = rig_environment(rig, NULL);
    g_auto(GStrv) left =
        folder_list(scratch_path(g_environ_getenv(environment, "XDG_CONFIG_HOME"), "agon"), NULL);
    assert_null(left[0]);
}

static void logging_out_from_a_shell_logs_an_open_console_out_too(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *tmux = run_in_window(rig, NULL, "agon" THEN_REPORT);
    log_in(tmux, "team01", rig_password(rig, "team01"));
    tmux_await(tmux, "Welcome, ");

    assert_status(agon(rig, NULL, "logout"), 0);

    tmux_await(tmux, "Password");
    tmux_press(tmux, "C-c");
    tmux_await(tmux, "status=0");
    g_auto(GStrv) environment = rig_environment(rig, NULL);
    g_auto(GStrv) left =
        folder_list(scratch_path(g_environ_getenv(environment, "XDG_CONFIG_HOME"), "agon"), NULL);
    assert_null(left[0]);
}

static void a_contestant_does_not_inherit_the_jurys_login(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *jury = run_in_window(rig, NULL, "agon jury");
    log_in(jury, "admin", rig_password(rig, "admin"));
    tmux_await(jury, "Needs attention");

    Tmux *team = run_in_window(rig, NULL, "agon");
    log_in(team, "team01", rig_password(rig, "team01"));
    tmux_await(team, "Welcome, ");

    assert_status(agon(rig, NULL, "jury", "start"), 0);
    assert_contains(agon(rig, NULL, "ask", "Who am I?").out, "team01 asked");
}

static void a_run_sent_while_the_broker_is_away_arrives_once(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    Tmux *team = run_in_window(rig, "team01", "agon" THEN_REPORT);
    tmux_await(team, "Wrong answer");
    rig_stop(rig_broker(rig), SIGKILL);
    tmux_await(team, "OFFLINE");
    tmux_press(team, "s", "Enter", "Enter");
    tmux_await(team, "NOT RECEIVED YET");
    tmux_press(team, "C-c");
    tmux_await(team, "status=0");
    assert_status(agon(rig, "team01", "logout"), 1);
    tmux_press(team, "clear; agon", "Enter");
    tmux_await(team, "Cannot reach the broker");
    tmux_await(team, "NOT RECEIVED YET");
    tmux_await(run_in_window(rig, "team02", "agon"), "cannot reach the broker");

    rig_serve(rig);

    tmux_await(team, "+ Solved");
    assert_contains(tmux_do(team, "display", "-p", "#{pane_title}"), "Run 2 on A: Accepted.");
    assert_string_equal(json_at(agon(rig, "admin", "runs", "--json").json, "runs.2"), "absent");
}

static void assert_shell_is_sane(Tmux *tmux)
{
    tmux_press(tmux, "clear; stty -a | grep -o 'isig icanon iexten echo' | tr a-z A-Z", "Enter");
    tmux_await(tmux, "ISIG ICANON IEXTEN ECHO");
    assert_string_equal(tmux_do(tmux, "display", "-p", "#{alternate_on} #{cursor_flag}"), "0 1\n");
}

static void the_terminal_is_given_back_whole_after_ctrl_z_ctrl_c_and_a_hangup(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *tmux = run_in_window(rig, "team01", "agon");
    tmux_await(tmux, "Welcome, ");
    tmux_press(tmux, "a", "A draft", "C-z");
    tmux_await(tmux, "Stopped");
    assert_shell_is_sane(tmux);
    tmux_press(tmux, "fg" THEN_REPORT, "Enter");
    tmux_await(tmux, "> A draft");
    tmux_press(tmux, "C-c");
    tmux_await(tmux, "status=0");
    assert_shell_is_sane(tmux);

    tmux_press(tmux, "sh -c 'tmux set -g @agon $$; exec agon'" THEN_REPORT, "Enter");
    tmux_await(tmux, "Welcome, ");
    long process = strtol(tmux_do(tmux, "show", "-gv", "@agon"), NULL, 10);
    assert_true(process > 1);
    assert_int_equal(kill((pid_t)process, SIGHUP), 0);
    tmux_await(tmux, "status=0");
    assert_shell_is_sane(tmux);
}

static void an_unknown_terminal_without_utf8_or_colour_works_at_any_size(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *plain = run_in_window(rig, "admin", "TERM=unheard-of LC_ALL=C NO_COLOR=1 LINES=5 agon");
    Tmux *colored = run_in_window(rig, "admin", "agon");
    assert_true(g_str_is_ascii(tmux_await(plain, "Needs attention")));
    tmux_await(colored, "Needs attention");
    assert_contains(tmux_do(colored, "capture-pane", "-pe"), "\033[32m");
    assert_lacks(tmux_do(plain, "capture-pane", "-pe"), "\033[32m");

    tmux_do(plain, "resize-window", "-x", "58", "-y", "14");
    tmux_await(plain, "This window is 58x14.");
    tmux_do(plain, "resize-window", "-x", "100", "-y", "30");
    tmux_press(plain, "C-M-S-Up", "Down", "Enter");
    tmux_await(plain, "Extend or shorten the contest");
}

static void the_title_is_borrowed_only_where_there_is_one_and_is_given_back(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *tmux = run_in_window(rig, "team01", "tmux select-pane -T Mine; agon" THEN_REPORT);
    tmux_await(tmux, "Welcome, ");
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    tmux_await(tmux, "The contest has started.");
    tmux_press(tmux, "C-c");
    tmux_await(tmux, "status=0");
    assert_string_equal(tmux_do(tmux, "display", "-p", "#{pane_title}"), "Mine\n");

    tmux_press(tmux, "clear; TERM=linux agon", "Enter");
    tmux_await(tmux, "Your status");
    tmux_press(tmux, "a", "漢字 e\u0301", "Left", "Left", "Left", "!");
    tmux_await(tmux, "> 漢字! e\u0301");
    assert_string_equal(tmux_do(tmux, "display", "-p", "#{pane_title}"), "Mine\n");
}

static void a_submission_from_the_shell_shows_its_progress_and_then_only_the_verdict(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    Tmux *tmux = run_in_window(rig, "team01", "agon submit --wait a.py" THEN_REPORT);
    tmux_await(tmux, "In the queue");
    rig_add_tester(rig, NULL, 1);
    const char *shown = tmux_await(tmux, "status=0");
    assert_contains(shown, "\nAC: Accepted");
    assert_lacks(shown, "queue");
}

/* Terminals send a notch of the wheel as arrow keys, in either of two spellings. */
static void the_wheel_scrolls_and_a_stray_mouse_report_is_no_key(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    Tmux *tmux = run_in_window(rig, "team01", "agon");
    tmux_await(tmux, "Your status");
    tmux_press(tmux, "3");
    tmux_await(tmux, ">    1  Team 1");
    tmux_press(tmux, "-l", "\033OB\033[B");
    tmux_await(tmux, ">    1  Team 3");
    /* The older report spells its place in letters: here those of Quit and Ask. */
    tmux_press(tmux, "-l", "\033[<64;2;4M\033[M`qa\033OA");
    tmux_await(tmux, ">    1  Team 2");

    tmux = run_in_window(rig, "team01", "TERM=vt100 agon");
    tmux_await(tmux, "Your status");
    tmux_press(tmux, "-l", "3\033[<64;2;4M\033[M`qa\033OB");
    tmux_await(tmux, ">    1  Team 2");
}

static void under_the_c_locale_a_paste_and_the_russian_layout_lose_nothing(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Tmux *tmux = run_in_window(rig, "team01", "LC_ALL=C agon");
    tmux_await(tmux, "Welcome, ");
    tmux_press(tmux, "ф");
    tmux_await(tmux, "Ask the jury");
    tmux_do(tmux, "set-buffer", "да or 漢");
    tmux_do(tmux, "paste-buffer", "-p");
    tmux_await(tmux, " or ");
    tmux_press(tmux, "Enter");
    await_json(rig, "team01", "messages.0.question", "да or 漢", "messages");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_team_and_the_jury_play_a_contest_on_their_screens),
        rig_test(a_login_is_remembered_once_it_works_and_until_logging_out),
        rig_test(logging_out_from_a_shell_logs_an_open_console_out_too),
        rig_test(a_contestant_does_not_inherit_the_jurys_login),
        rig_test(a_run_sent_while_the_broker_is_away_arrives_once),
        rig_test(the_terminal_is_given_back_whole_after_ctrl_z_ctrl_c_and_a_hangup),
        rig_test(an_unknown_terminal_without_utf8_or_colour_works_at_any_size),
        rig_test(the_title_is_borrowed_only_where_there_is_one_and_is_given_back),
        rig_test(a_submission_from_the_shell_shows_its_progress_and_then_only_the_verdict),
        rig_test(the_wheel_scrolls_and_a_stray_mouse_report_is_no_key),
        rig_test(under_the_c_locale_a_paste_and_the_russian_layout_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
