/* The rig itself: a death that a test did not ask for must fail that test. */
#include "tests/support/crashes.h"
#include "tests/support/screen_tmux.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <sys/resource.h>

static pid_t pid_of(GSubprocess *process)
{
    return (pid_t)strtol(g_subprocess_get_identifier(process), NULL, 10);
}

static void a_death_by_the_signal_of_rig_stop_is_clean(void **state)
{
    rig_serve(*state);
    assert_int_equal(rig_stop(rig_broker(*state), SIGKILL), -1);
    assert_int_equal(rig_teardown(state), 0);
}

static void a_broker_that_was_killed_earlier_fails_the_test(void **state)
{
    rig_serve(*state);
    kill(pid_of(rig_broker(*state)), SIGKILL);
    g_subprocess_wait(rig_broker(*state), NULL, NULL);

    rig_stop(rig_broker(*state), SIGKILL);

    assert_int_not_equal(rig_teardown(state), 0);
}

static void a_crash_of_the_brokers_own_tester_fails_the_test(void **state)
{
    Rig *rig = *state;
    rig_serve_with_slots(rig, 1);
    assert_string_equal(rig_judge(rig, "admin", SUM_RIGHT), "AC");
    g_autoptr(GArray) testers = rig_children(rig_broker(rig));

    kill(g_array_index(testers, pid_t, 0), SIGABRT);

    /* The broker starts another, so nothing else shows. */
    assert_string_equal(rig_judge(rig, "admin", SUM_RIGHT), "AC");
    assert_int_not_equal(rig_teardown(state), 0);
}

static void a_crash_of_a_console_in_a_terminal_fails_the_test(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    Tmux *tmux = tmux_open(environment, scratch_folder());
    tmux_press(tmux, "sh -c 'tmux set -g @agon $$; exec agon'; echo status=$?", "Enter");
    tmux_await(tmux, "Welcome, ");
    pid_t console = (pid_t)strtol(tmux_do(tmux, "show", "-gv", "@agon"), NULL, 10);
    assert_true(console > 1);

    kill(console, SIGSEGV);

    tmux_await(tmux, "status=1");
    assert_int_not_equal(rig_teardown(state), 0);
}

static void a_sanitizers_finding_counts_though_a_shell_hides_the_status(void **state)
{
    static const char *const bodies[] = {
        "for (int i = 0; i < 99; i++) *(volatile char *)malloc(1) = 0;",
        "volatile char *byte = malloc(1); byte[1] = 0;",
        "volatile int most = 2147483647; most += 1;",
    };
    const char *folder = scratch_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autofree char *source =
            g_strdup_printf("#include <stdlib.h>\nint main(void) { %s }\n", bodies[i]);
        scratch_file(folder, "agon.c", source);
        shell(folder, "gcc -fsanitize=address,undefined -fno-sanitize-recover=all -o agon agon.c;"
                      " ./agon 2>&1 | cat");
        assert_int_not_equal(crashes_report(), 0);
    }
}

int main(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_death_by_the_signal_of_rig_stop_is_clean, rig_setup),
        cmocka_unit_test_setup(a_broker_that_was_killed_earlier_fails_the_test, rig_setup),
        cmocka_unit_test_setup(a_crash_of_the_brokers_own_tester_fails_the_test, rig_setup),
        cmocka_unit_test_setup(a_crash_of_a_console_in_a_terminal_fails_the_test, rig_setup),
        cmocka_unit_test(a_sanitizers_finding_counts_though_a_shell_hides_the_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
