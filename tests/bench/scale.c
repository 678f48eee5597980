/* Large contests: the broker, the screens and the commands with many teams and runs. */
#include "broker/store/store.h"
#include "shared/base/files.h"
#include "tests/bench/peers.h"
#include "tests/bench/puppet.h"

#include <poll.h>
#include <pty.h>
#include <string.h>
#include <sys/wait.h>

#define PROBLEM_COUNT 15
#define RUNS_PER_TEAM 30

static const char *store_path(const Rig *rig)
{
    return scratch_path(rig_folder(rig), "state/contest.db");
}

/* Judged runs over the first three hours, on all problems but A; one in four is accepted. */
static void write_history(Rig *rig, unsigned team_count)
{
    Store *store = store_open(store_path(rig), STORE_WRITE, NULL);
    store_write(store, "UPDATE rulings SET at_unix_ms = at_unix_ms - ?", NUMBER(3 * MS_PER_HOUR));
    store_write_values(store, "INSERT INTO sources VALUES (printf('%064d', 0), 'print(0)')", NULL);
    store_write(
        store,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)"
        " INSERT INTO runs SELECT i, printf('team%02d', 1 + i * 7919 % ?2),"
        " 'z' || (1 + i * i / 7 % ?3), 'python3', at_unix_ms + i * ?4 / ?1, '', printf('%064d', i)"
        " FROM n, rulings",
        NUMBER((int64_t)team_count * RUNS_PER_TEAM), NUMBER(team_count), NUMBER(PROBLEM_COUNT - 1),
        NUMBER(3 * MS_PER_HOUR));
    store_write_values(
        store, "INSERT INTO run_files SELECT id, 0, 'a.py', printf('%064d', 0) FROM runs", NULL);
    store_write_values(
        store,
        "INSERT INTO judgings (run, problem_version, tester, judged_unix_ms, verdict, test_count,"
        " tests_passed, failed_test, cpu_ms, memory_kib, compiler_output, is_in_full, wait_ms)"
        " SELECT r.id, version, 'tester1', received_unix_ms, iif(r.id * r.id / 11 % 4, 'WA', "
        "'AC'), 5, 4,"
        " iif(r.id * r.id / 11 % 4, 5, 0), 20, 9000, '', 1, 900 FROM runs AS r JOIN problems AS p "
        "ON p.id = problem ORDER BY r.id",
        NULL);
    g_autoptr(GError) error = NULL;
    store_commit(store, &error);
    assert_no_error(error);
    store_free(store);
}

static void serve_history(Rig *rig, unsigned team_count)
{
    peers_write_roster(rig, team_count);
    rig_write(rig, "contest.yaml", "name: Bench\nruns_per_minute: 100000\n");
    for (unsigned i = 1; i < PROBLEM_COUNT; i++) {
        g_autofree char *name = g_strdup_printf("problems/z%u", i);
        assert_true(folder_copy(scratch_path(rig_folder(rig), "problems/sum"),
                                scratch_path(rig_folder(rig), name), NULL));
    }
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    rig_stop(rig_broker(rig), SIGTERM);
    write_history(rig, team_count);
    rig_serve(rig);
}

/* The product has the many teams, and the baseline the few. */
typedef struct {
    Rig *many;
    Rig *few;
    const char *login;
    const char *const *arguments;
} Sizes;

static double verdict_among_many(void *stages)
{
    return stage_tell_verdict((Stage *)stages);
}

static double verdict_among_few(void *stages)
{
    return stage_tell_verdict((Stage *)stages + 1);
}

/* A team's later solutions of a problem change no row, so each round has a team of its own. */
static void race_verdicts(const Sizes *sizes)
{
    enum { ROUNDS = 15 };
    Stage stages[2];
    stages[0] = stage_open(sizes->many, ROUNDS);
    stages[1] = stage_open(sizes->few, ROUNDS);
    bench_race((Race){"  a verdict reaches the standings / with 100 teams", 2, ROUNDS,
                      verdict_among_many, verdict_among_few},
               stages);
    crowd_clear(&stages[0].crowd);
    crowd_clear(&stages[1].crowd);
}

static double restart(void *rig)
{
    rig_stop(rig_broker(rig), SIGTERM);
    double start_ms = bench_now_ms();
    rig_serve(rig);
    return bench_now_ms() - start_ms;
}

static size_t read_table(Store *store, const char *sql, int column_count)
{
    size_t count = 0;
    g_autoptr(Rows) rows = store_read_values(store, sql, NULL);
    while (rows_next(rows))
        for (int i = 0; i < column_count; i++)
            count += rows_text(rows, i) != NULL;
    return count;
}

static double read_rows(void *rig)
{
    double start_ms = bench_now_ms();
    Store *store = store_open(store_path(rig), STORE_READ, NULL);
    assert_true(read_table(store, "SELECT * FROM runs", 7) &&
                read_table(store, "SELECT * FROM run_files", 4) &&
                read_table(store, "SELECT * FROM judgings", 21));
    store_free(store);
    return bench_now_ms() - start_ms;
}

/* Until the terminal has been quiet for so long; gives the time of the last output. */
static double read_until_quiet(int terminal, int quiet_ms)
{
    double last_ms = bench_now_ms();
    char text[4096];
    while (poll(&(struct pollfd){terminal, POLLIN, 0}, 1, quiet_ms) > 0 &&
           read(terminal, text, sizeof text) > 0)
        last_ms = bench_now_ms();
    return last_ms;
}

static pid_t open_screen(Rig *rig, const char *login, const char *command, int *out_terminal)
{
    g_auto(GStrv) environment =
        g_environ_setenv(rig_environment(rig, login), "TERM", "xterm", true);
    pid_t pid = forkpty(out_terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80});
    if (pid == 0) {
        execve(AGON, (char *[]){(char[]){AGON}, (char *)command, NULL}, environment);
        _exit(1);
    }
    /* Only its clock keeps it from ever being quiet for a second. */
    for (double start_ms = bench_now_ms(); bench_now_ms() - start_ms < 5000;)
        read_until_quiet(*out_terminal, 100);
    return pid;
}

static void use_screen(Rig *rig, const char *login, const char *command, const char *name,
                       double most_mb)
{
    g_auto(Descriptor) terminal = -1;
    pid_t pid = open_screen(rig, login, command, &terminal);
    g_autoptr(GArray) redraws_ms = g_array_new(false, false, sizeof(double));
    for (const char *key = "3jjjjjjjjkkkk2jjjjjjjjkkkk1jjkk32132"; *key; key++) {
        double start_ms = bench_now_ms();
        assert_int_equal(write(terminal, key, 1), 1);
        /* Else a redraw that begins after the quiet time would count as instant. */
        assert_int_equal(poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 10 * MS_PER_S), 1);
        g_array_append_vals(redraws_ms, &(double){read_until_quiet(terminal, 60) - start_ms}, 1);
    }
    g_autofree char *redraw = g_strdup_printf("  %s: a key press, p90", name);
    g_autofree char *memory = g_strdup_printf("  %s: memory", name);
    bench_figure(redraw, bench_quantile(redraws_ms, 0.9), "ms", 16);
    bench_figure(memory, bench_peak_mb(format_count(pid).text), "MB", most_mb);
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

static Sizes serve_both(Rig *many, unsigned many_count, unsigned few_count)
{
    Sizes sizes = {.many = many};
    assert_int_equal(rig_setup((void **)&sizes.few), 0);
    serve_history(sizes.few, few_count);
    serve_history(many, many_count);
    return sizes;
}

void bench_scale(void **state)
{
    Sizes sizes = serve_both(*state, 10000, 100);
    bench_race(
        (Race){"10,000 teams, 300,000 runs: restart / reading the rows", 3, 3, restart, read_rows},
        sizes.many);
    race_verdicts(&sizes);
    use_screen(sizes.many, "team02", NULL, "console", 20);
    use_screen(sizes.many, "admin", "jury", "dashboard", 0);
    bench_figure("  broker: memory, with the dashboard served",
                 bench_peak_mb(g_subprocess_get_identifier(rig_broker(sizes.many))), "MB", 300);
    rig_teardown((void **)&sizes.few);
}

static double run_on(Rig *rig, const Sizes *sizes)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, AGON);
    for (const char *const *word = sizes->arguments; *word; word++)
        g_strv_builder_add(builder, g_str_equal(*word, "DIR") ? rig_folder(rig)
                                    : g_str_equal(*word, "OUT")
                                        ? scratch_path(scratch_folder(), "out")
                                        : *word);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment = rig_environment(rig, sizes->login);
    return bench_run_argv(environment, (const char *const *)argv);
}

static double run_on_many(void *sizes)
{
    return run_on(((Sizes *)sizes)->many, sizes);
}

static double run_on_few(void *sizes)
{
    return run_on(((Sizes *)sizes)->few, sizes);
}

void bench_commands(void **state)
{
    static const char *const commands[] = {
        "team01 problems",
        "team01 statement A",
        "team01 runs",
        "team01 standings",
        "team01 standings --json",
        "team01 messages",
        "admin runs",
        "admin runs --json",
        "admin runs team:team07",
        "admin jury status",
        "admin jury teams",
        "admin jury log",
        "admin jury questions",
        "admin jury tasks",
        "admin jury testers",
        "admin jury problem B",
        "admin jury penalty team07 5 --reason=Bench",
        "admin jury reload",
        "admin check DIR",
        "admin verify DIR",
        "admin export DIR --format=csv --output OUT",
        "admin export DIR --format=html --output OUT",
        "admin export DIR --format=feed --output OUT",
        "admin export DIR --format=archive --output OUT",
    };
    Sizes sizes = serve_both(*state, 3000, 300);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(GStrv) words = g_strsplit(commands[i], " ", -1);
        g_autofree char *name = g_strdup_printf("3,000 teams / 300: %.39s", commands[i]);
        sizes.login = words[0];
        sizes.arguments = (const char *const *)words + 1;
        bench_race((Race){name, 11, 3, run_on_many, run_on_few}, &sizes);
    }
    rig_teardown((void **)&sizes.few);
}
