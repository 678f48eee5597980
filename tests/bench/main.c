#include "tests/bench/peers.h"

#include <string.h>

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
    bench_begin();
    int failure_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        const char *name = groups[i].name + strlen("bench_");
        const struct CMUnitTest group[] = {groups[i]};
        if ((argc > 1 && !g_strv_contains((const char *const *)argv + 1, name)) ||
            cmocka_run_group_tests(group, NULL, NULL) == 0)
            continue;
        bench_figure(name, 0, "could not be measured", 0);
        failure_count++;
    }
    return failure_count != 0;
}
