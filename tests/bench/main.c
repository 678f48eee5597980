#include "tests/bench/peers.h"

#include <stdio.h>
#include <string.h>

/* On standard output, since ./run sends the rest to the log. Gives the exit status. */
static int explain(const char *argument, const char **names)
{
    bool is_asked = g_str_equal(argument, "--help");
    if (!is_asked)
        printf("There is no group \"%s\".\n", argument);
    g_autofree char *list = g_strjoinv(" ", (char **)names);
    printf("Usage: ./run bench [GROUP...]\nGroups: %s\n", list);
    return is_asked ? 0 : 2;
}

/* Arguments name the groups to run, as in "sandbox"; none runs all. */
int main(int argc, char **argv)
{
    const struct CMUnitTest groups[] = {
        rig_test(bench_cpp),     rig_test(bench_java),     rig_test(bench_sandbox),
        rig_test(bench_tests),   rig_test(bench_checking), rig_test(bench_slots),
        rig_test(bench_rejudge), rig_test(bench_receipt),  rig_test(bench_crowd),
        rig_test(bench_scale),   rig_test(bench_fetch),    rig_test(bench_commands),
    };
    if (argc > 1 && g_str_equal(argv[1], BARE_SERVER_ARGUMENT))
        return bare_server_main();
    /* The first scratch folder sets a preload that notes crashes. It would slow each start. */
    scratch_folder();
    g_unsetenv("LD_PRELOAD");
    const char *names[G_N_ELEMENTS(groups) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        names[i] = groups[i].name + strlen("bench_");
    for (int i = 1; i < argc; i++)
        if (!g_strv_contains(names, argv[i]))
            return explain(argv[i], names);
    bench_begin();
    int failure_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        const struct CMUnitTest group[] = {groups[i]};
        if ((argc > 1 && !g_strv_contains((const char *const *)argv + 1, names[i])) ||
            cmocka_run_group_tests(group, NULL, NULL) == 0)
            continue;
        bench_figure(names[i], 0, "could not be measured", 0);
        failure_count++;
    }
    return failure_count != 0;
}
