/* Types the commands of lan-setup.md, as they stand there, into a LAN of network namespaces. */
#include "tests/support/network_rig.h"
#include "tests/support/screen_tmux.h"
#include "tests/support/shell.h"

#include <string.h>

#define TESTER_COUNT 2
#define TEAM_COUNT 3
#define CANARY_PORT "7451"

typedef struct {
    const char *host;
    const char *home;
    Tmux *window;
} Machine;

typedef struct {
    GPtrArray *steps; /* The guide's blocks of commands. */
    GHashTable *done;
    Machine jury, standby, testers[TESTER_COUNT], labs[TEAM_COUNT];
    Tmux *dashboard;
} Venue;

static GPtrArray *read_steps(const char *stick)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(AGON_SOURCE_DIR "/lan-setup.md", &text, NULL, NULL));
    g_autoptr(GString) guide = g_string_new(text);
    g_string_replace(guide, "/media/stick", stick, 0);
    g_auto(GStrv) parts = g_strsplit(guide->str, "```", -1);
    GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++)
        if (g_str_has_prefix(*part, "sh\n"))
            g_ptr_array_add(steps, g_strdup(*part + strlen("sh\n")));
    return steps;
}

/* The one block that has these words. */
static const char *step(Venue *venue, const char *words)
{
    char *found = NULL;
    for (guint i = 0; i < venue->steps->len; i++)
        if (strstr(venue->steps->pdata[i], words)) {
            assert_null(found);
            found = venue->steps->pdata[i];
        }
    assert_non_null(found);
    g_hash_table_add(venue->done, found);
    return found;
}

static const char *run(const Machine *machine, const char *commands)
{
    network_enter(machine->host);
    return shell(machine->home, "%s", commands);
}

static Tmux *open_window(const Machine *machine)
{
    network_enter(machine->host);
    g_auto(GStrv) environment = shell_environment(machine->home);
    return tmux_open(environment, machine->home);
}

static void type(Tmux *window, const char *commands)
{
    tmux_press(window, "-l", commands);
}

static Machine plug_in(const char *kind, int number)
{
    g_autofree char *host = g_strdup_printf("%s%d", kind, number);
    network_add_host(host);
    Machine machine = {g_intern_string(host), scratch_folder(), NULL};
    machine.window = open_window(&machine);
    return machine;
}

static void log_in(Venue *venue, Tmux *window, const char *login)
{
    g_autofree char *password = g_strdup(
        shell(venue->jury.home, "grep ^%s, practice/state/passwords.csv | cut -d, -f2", login));
    tmux_await(window, "Login");
    tmux_press(window, login, "Enter");
    tmux_await(window, "Password");
    tmux_press(window, g_strchomp(password), "Enter");
}

static void prepare_at_home(Venue *venue)
{
    const char *home = venue->jury.home;
    run(&venue->jury, step(venue, "agon init practice"));
    scratch_file(home, "practice/contest.yaml", "name: Warm-up\n");
    scratch_file(home, "main/contest.yaml", "name: Grand Final\n");
    scratch_file(home, "practice/teams.csv",
                 "login,name,room,seat,role\nteam1,Ants,Hall,1,\nteam2,Bees,Hall,2,\n"
                 "team3,Cats,Hall,3,\ntester2,Second tester,,,tester\n");
    run(&venue->jury, step(venue, "agon kit practice"));
}

static bool reaches(const Machine *from, const Machine *to)
{
    network_enter(from->host);
    return shell_try(from->home, "timeout 1 bash -c ': </dev/tcp/%s/" CANARY_PORT "'",
                     network_address(to->host))
               .status == 0;
}

static void start_canary(const Machine *machine)
{
    Tmux *window = open_window(machine);
    type(window, "python3 -c 'import socket; s = socket.create_server((\"\", " CANARY_PORT
                 ")); input(\"lis\" \"tening\")'\n");
    tmux_await(window, "listening");
}

/* Each rule is seen to be what closes a way that was open. */
static void raise_firewalls(Venue *venue)
{
    const Machine *jury = &venue->jury, *lab = &venue->labs[0], *tester = &venue->testers[0];
    start_canary(jury);
    start_canary(lab);
    assert_true(reaches(lab, jury));
    run(jury, step(venue, "and the standby, as root"));
    run(&venue->standby, step(venue, "and the standby, as root"));
    assert_false(reaches(lab, jury));

    assert_true(reaches(tester, lab));
    for (int i = 0; i < TESTER_COUNT; i++)
        run(&venue->testers[i], step(venue, "and lab machine, as root"));
    assert_false(reaches(tester, lab));

    assert_true(reaches(jury, lab));
    for (int i = 0; i < TEAM_COUNT; i++)
        run(&venue->labs[i], step(venue, "and lab machine, as root"));
    assert_false(reaches(jury, lab));
}

static void start_machines(Venue *venue)
{
    type(venue->jury.window, step(venue, "agon serve practice"));
    tmux_await(venue->jury.window, "ready on 192.0.2.1:7450");
    venue->dashboard = open_window(&venue->jury);
    type(venue->dashboard, step(venue, "connect agon jury"));
    log_in(venue, venue->dashboard, "admin");
    type(venue->standby.window, step(venue, "agon standby"));
    log_in(venue, venue->standby.window, "standby");
    tmux_await(venue->standby.window, "the copy is whole");
    for (int i = 0; i < TESTER_COUNT; i++) {
        type(venue->testers[i].window, step(venue, "# Each tester\n"));
        log_in(venue, venue->testers[i].window, venue->testers[i].host);
    }
    for (int i = 0; i < TEAM_COUNT; i++) {
        type(venue->labs[i].window, step(venue, "# Each lab machine\n"));
        log_in(venue, venue->labs[i].window, venue->labs[i].host);
    }
}

static void start_round(Venue *venue, const char *name)
{
    tmux_await(venue->dashboard, name);
    tmux_await(venue->dashboard, "2 of 2 testers");
    /* Only a console that is there before the start announces it. */
    for (int i = 0; i < TEAM_COUNT; i++)
        tmux_await(venue->labs[i].window, name);
    tmux_press(venue->dashboard, "c", "Enter", "Left", "Enter");
    for (int i = 0; i < TEAM_COUNT; i++)
        tmux_await(venue->labs[i].window, "The contest has started.");
}

static void submit(const Machine *lab, const char *source, const char *outcome)
{
    scratch_file(lab->home, "a.py", source);
    tmux_press(lab->window, "1", "s");
    tmux_await(lab->window, "< a.py >");
    tmux_press(lab->window, "Enter");
    tmux_await(lab->window, outcome);
}

static void lose_the_jury_machine(Venue *venue)
{
    run(&venue->standby,
        "timeout 60 sh -c 'until agon standings --contest copy | grep -q \"Bees  *1\";"
        " do sleep 0.1; done'");
    network_cut(venue->jury.host);
    tmux_await(venue->labs[2].window, "OFFLINE");
    Tmux *window = open_window(&venue->standby);
    type(window, step(venue, "agon promote"));
    tmux_await(window, "ready on 192.0.2.2:7450");
    tmux_await(venue->labs[2].window, "online");
    submit(&venue->labs[2], SUM_RIGHT "\n", " on A: Accepted.");
    const char *standings =
        run(&venue->standby, "agon standings --contest copy | grep -o '[A-C][a-z]*s ' | xargs");
    assert_string_equal(standings, "Bees Cats Ants\n");
}

static void assert_every_step_was_taken(Venue *venue)
{
    /* These two would install packages and make accounts on this machine. */
    step(venue, "with internet");
    step(venue, "useradd");
    for (guint i = 0; i < venue->steps->len; i++)
        if (!g_hash_table_contains(venue->done, venue->steps->pdata[i]))
            fail_msg("the test leaves out:\n%s", (char *)venue->steps->pdata[i]);
}

static void the_guide_leads_from_nothing_to_the_results(void **state)
{
    Venue *venue = *state;
    network_open();
    skip_unless(!strstr(shell(scratch_folder(), "stat -f -c %%T ."), "tmpfs"),
                "the guide stops at a contest in memory; set TMPDIR to a folder on a disk");
    venue->jury = plug_in("jury", 1);
    venue->standby = plug_in("standby", 1);
    for (int i = 0; i < TESTER_COUNT; i++)
        venue->testers[i] = plug_in("tester", i + 1);
    for (int i = 0; i < TEAM_COUNT; i++)
        venue->labs[i] = plug_in("team", i + 1);
    prepare_at_home(venue);
    raise_firewalls(venue);
    start_machines(venue);
    start_round(venue, "Warm-up");
    submit(&venue->labs[2], SUM_RIGHT, "Run 1 on A: Accepted.");

    tmux_press(venue->jury.window, "C-c");
    tmux_await(venue->dashboard, "OFFLINE");
    type(venue->jury.window, step(venue, "agon carry"));
    start_round(venue, "Grand Final");
    submit(&venue->labs[0], SUM_WRONG, "Run 1 on A: Wrong answer");
    network_cut(venue->testers[0].host);
    submit(&venue->labs[1], SUM_RIGHT, "Run 2 on A: Accepted.");

    run(&venue->jury, step(venue, "agon export"));
    assert_contains(run(&venue->jury, "sed -n 2p results.csv"), "Bees");
    lose_the_jury_machine(venue);
    assert_every_step_was_taken(venue);
}

static int open_venue(void **state)
{
    Venue *venue = *state = g_new0(Venue, 1);
    venue->steps = read_steps(scratch_folder());
    venue->done = g_hash_table_new(NULL, NULL);
    return 0;
}

static int close_venue(void **state)
{
    Venue *venue = *state;
    tmux_close_all();
    network_close();
    g_hash_table_unref(venue->done);
    g_ptr_array_unref(venue->steps);
    g_free(venue);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_guide_leads_from_nothing_to_the_results, open_venue,
                                        close_venue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
