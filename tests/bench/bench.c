#include "tests/bench/bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

static FILE *table;

void bench_begin(void)
{
    table = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    fprintf(table, "%-58s %10s %10s %7s %6s\n", "Path / baseline", "Agon, ms", "Base, ms", "Ratio",
            "Target");
}

static const char *mark(double value, double most)
{
    return most == 0 ? "" : value <= most ? "met" : "MISSED";
}

static const char *format_target(double most)
{
    g_autofree char *text = g_strdup_printf("%g", most);
    return most == 0 ? "" : g_intern_string(text);
}

void bench_pair(const char *name, double product_ms, double baseline_ms, double most_ratio)
{
    double ratio = product_ms / baseline_ms;
    fprintf(table, "%-58s %10.3f %10.3f %7.2f %6s %s\n", name, product_ms, baseline_ms, ratio,
            format_target(most_ratio), mark(ratio, most_ratio));
    fflush(table);
}

void bench_figure(const char *name, double value, const char *unit, double most)
{
    fprintf(table, "%-58s %10.1f %-18s %6s %s\n", name, value, unit, format_target(most),
            mark(value, most));
    fflush(table);
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_quantile(GArray *values, double share)
{
    g_array_sort(values, compare_values);
    return g_array_index(values, double, (guint)(share * (values->len - 1) + 0.5));
}

void bench_race(Race race, void *data)
{
    g_autoptr(GArray) product = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) baseline = g_array_new(false, false, sizeof(double));
    for (unsigned round = 0; round < race.rounds; round++) {
        g_array_append_vals(baseline, &(double){race.baseline(data)}, 1);
        g_array_append_vals(product, &(double){race.product(data)}, 1);
    }
    bench_pair(race.name, bench_quantile(product, 0.5), bench_quantile(baseline, 0.5),
               race.most_ratio);
}

double bench_now_ms(void)
{
    return (double)g_get_monotonic_time() / US_PER_MS;
}

double bench_run_argv(char *const *environment, const char *const *argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    double start_ms = bench_now_ms();
    pid_t pid = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&pid, argv[0], &actions, NULL, (char **)argv,
                                  environment ? environment : environ),
                     0);
    waitpid(pid, &status, 0);
    double taken_ms = bench_now_ms() - start_ms;
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0)
        fail_msg("%s failed, with the wait status %d", argv[0], status);
    return taken_ms;
}

const char *bench_compile(const char *source, const char *linking)
{
    const char *folder = scratch_folder();
    const char *program = scratch_path(folder, "program");
    bench_run(NULL, "gcc", "-O2", "-fPIC", linking, "-o", program,
              scratch_file(folder, "a.c", source));
    return program;
}

static void spawn_bare(const char *program)
{
    char *const argv[] = {(char *)program, NULL};
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): it is the floor.
    if (pid == 0) {
        execve(program, argv, argv + 1);
        _exit(1);
    }
    waitpid(pid, NULL, 0);
}

double bench_spawn_floor_ms(const char *program, unsigned count)
{
    double start_ms = bench_now_ms();
    for (unsigned i = 0; i < count; i++)
        spawn_bare(program);
    return (bench_now_ms() - start_ms) / count;
}

double bench_peak_mb(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/status", pid);
    g_autofree char *status = NULL;
    assert_true(g_file_get_contents(path, &status, NULL, NULL));
    return g_ascii_strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) * KIB / 1e6;
}

void bench_add_sum_tests(Rig *rig, unsigned count)
{
    for (unsigned i = 5; i < count; i++) {
        g_autofree char *input_name = g_strdup_printf("problems/sum/tests/%u.in", i);
        g_autofree char *answer_name = g_strdup_printf("problems/sum/tests/%u.ans", i);
        g_autofree char *input = g_strdup_printf("%u %u\n", i, 7 * i);
        g_autofree char *answer = g_strdup_printf("%u\n", 8 * i);
        rig_write(rig, input_name, input);
        rig_write(rig, answer_name, answer);
    }
}

static bool are_warm(const Wire__Update *seen)
{
    bool are_all = true;
    size_t online_count = 0;
    for (size_t i = 0; i < seen->health->n_testers; i++) {
        const Wire__Tester *tester = seen->health->testers[i];
        online_count += tester->is_online;
        are_all &=
            !tester->is_online || (tester->offer->is_warm &&
                                   tester->offer->problems_in_stock == seen->contest->n_problems);
    }
    return are_all && online_count > 0;
}

void bench_await_warm(Client *admin)
{
    int64_t deadline_mono_ms = now_mono_ms() + 10 * MS_PER_MIN;
    while (!are_warm(call_look(admin))) {
        assert_true(now_mono_ms() < deadline_mono_ms);
        g_usleep(200 * US_PER_MS);
    }
}
