/* Crashes, retries and damage: a run with a receipt is judged, once. */
#include "console/client/submission.h"
#include "shared/base/files.h"
#include "tester/sandbox/sandbox.h"
#include "tests/support/calls.h"
#include "tests/support/screen_tmux.h"
#include "tests/support/shell.h"
#include "tests/support/standby_rig.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define SUM_SLOW "import time\ntime.sleep(0.3)\n" SUM_RIGHT

static int64_t query_store(Rig *rig, const char *sql)
{
    return store_number(rig_folder(rig), sql);
}

static void every_run_with_a_receipt_outlives_the_broker(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    for (int round = 0; round < 3; round++) {
        assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_SLOW)), 0);
        assert_status(agon(rig, "team02", "submit", rig_source(rig, "a.py", SUM_WRONG)), 0);
        rig_stop(rig_broker(rig), SIGKILL);
        rig_serve(rig);
    }

    await_json(rig, "admin", "runs", "[]", "runs", "verdict:pending");

    assert_int_equal(query_store(rig, "SELECT count(*) FROM judgings"), 6);
    assert_int_equal(query_store(rig,
                                 "SELECT count(*) FROM runs JOIN current_judgings ON run = runs.id"
                                 " WHERE verdict = iif(team = 'team01', 'AC', 'WA')"),
                     6);
}

static void a_restart_moves_no_run_in_time(void **state)
{
    Rig *rig = *state;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) start = g_date_time_add_minutes(now, -90);
    g_autofree char *settings = g_date_time_format(start, "name: Test\nstart_time: %FT%TZ\n");
    rig_write(rig, "contest.yaml", settings);
    rig_serve(rig);
    Ran receipt = agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT), "--json");
    rig_stop(rig_broker(rig), SIGKILL);

    rig_write(rig, "contest.yaml", "name: Test\nstart_time: 2020-01-01T00:00:00Z\n");
    rig_serve(rig);

    assert_string_equal(
        json_at(agon(rig, "team01", "runs", "--json").json, "runs.0.contest_time_ms"),
        json_at(receipt.json, "contest_time_ms"));
    assert_contains(agon(rig, "team01", "runs").out, "1:30");
}

/* The system's clock is not the test's to set, so the store is made to remember another. */
static void a_step_of_the_system_clock_does_not_move_the_contests(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    query_store(rig, "UPDATE contest SET boot_unix_ms = boot_unix_ms + 3 * 3600000");
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    rig_stop(rig_broker(rig), SIGKILL);

    query_store(rig, "UPDATE contest SET boot_unix_ms = boot_unix_ms - 2 * 3600000");
    query_store(rig, "UPDATE rulings SET at_unix_ms = at_unix_ms - 2 * 3600000");
    rig_serve(rig);

    Ran receipt = agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT), "--json");
    assert_in_range(g_ascii_strtoll(json_at(receipt.json, "contest_time_ms"), NULL, 10), 1,
                    10 * MS_PER_MIN);
}

static void an_id_that_another_kind_of_request_has_had_is_refused(void **state)
{
    rig_serve(*state);
    Client *admin = rig_connect(*state, "admin");
    Wire__Request *start = REQUEST(admin, RULE);
    Wire__Request *reset = REQUEST(admin, RESET_PASSWORD);
    reset->reset_password->name = arena_text(admin->arena, "team01");
    start->id = reset->id = 12345;
    call(admin, start);

    assert_contains(call_refusal(admin, reset), "has had this id");
}

static void a_retry_gets_the_first_receipt_even_after_the_end(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    Client *team = rig_connect(rig, "team01");
    g_autoptr(Submission) submission =
        submission_read((const char *[]){rig_source(rig, "a.py", SUM_RIGHT), NULL}, NULL);
    submission_choose(submission, &(Wire__ProblemSummary){.label = (char[]){"A"}}, "python3");
    submission->request->id = 12345;
    g_autoptr(Wire__Reply) first = link_call(team->link, submission->request, NULL);

    rig_stop(rig_broker(rig), SIGKILL);
    query_store(rig, "UPDATE contest SET boot_unix_ms = boot_unix_ms + 6 * 3600000");
    rig_serve(rig);
    assert_contains(agon(rig, "admin", "jury", "status").out, "Ended");
    g_autoptr(Wire__Reply) second = link_call(team->link, submission->request, NULL);

    assert_int_equal(second->receipt->run->id, first->receipt->run->id);
    assert_int_equal(second->receipt->run->contest_ms, first->receipt->run->contest_ms);
    assert_int_equal(second->receipt->run->counting, WIRE__COUNTING__COUNTED);
    assert_int_equal(query_store(rig, "SELECT count(*) FROM runs"), 1);
}

static void a_pause_and_an_extension_move_no_run_across_a_restart(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *const rulings[][2] = {{"start"}, {"pause"}, {"resume"}, {"extend", "10m"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++) {
        assert_status(agon(rig, "admin", "jury", rulings[i][0], rulings[i][1]), 0);
        agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT));
    }
    const json_t *before = agon(rig, "team01", "runs", "--json").json;
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);

    const json_t *after = agon(rig, "team01", "runs", "--json").json;
    const char *const times[] = {"runs.0.contest_time_ms", "runs.1.contest_time_ms",
                                 "runs.2.contest_time_ms"};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        assert_string_not_equal(json_at(before, times[i]), "absent");
        assert_string_equal(json_at(after, times[i]), json_at(before, times[i]));
    }
}

static void a_tester_may_start_before_its_broker(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    rig_stop(rig_broker(rig), SIGTERM);
    rig_add_tester(rig, NULL, 1);
    g_usleep(G_USEC_PER_SEC);
    rig_serve(rig);
    assert_string_equal(rig_judge(rig, "admin", SUM_RIGHT), "AC");
}

static void a_hung_testers_run_moves_on_and_its_late_result_is_ignored(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name,role\nteam01,One,\ntester2,Second,tester\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    GSubprocess *hung = rig_add_tester(rig, "tester1", 1);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_SLOW)), 0);
    await_json(rig, "admin", "testers.0.busy", "1", "jury", "testers");

    g_subprocess_send_signal(hung, SIGSTOP);
    rig_add_tester(rig, "tester2", 2);
    await_json(rig, "admin", "runs.0.verdict", "AC", "runs", "tester:tester2");
    await_json(rig, "admin", "testers.0.online", "false", "jury", "testers");
    g_subprocess_send_signal(hung, SIGCONT);

    await_json(rig, "admin", "testers.1.tester", "tester1", "jury", "testers");
    assert_int_equal(query_store(rig, "SELECT count(*) FROM judgings"), 1);
}

#define SUM_ENDLESS "import time\ntime.sleep(100)\n"

static void serve_an_endless_run(Rig *rig)
{
    rig_write(rig, "problems/sum/problem.yaml", "name: Sum\nlimits: {time_limit: 60}\n");
    rig_write(rig, "teams.csv", "login,name,role\nteam01,One,\ntester2,Second,tester\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_ENDLESS)), 0);
}

static size_t count_busy_testers(const Wire__Update *seen)
{
    size_t count = 0;
    for (size_t i = 0; i < seen->health->n_testers; i++)
        count += seen->health->testers[i]->n_runs > 0;
    return count;
}

/* The time is the promise. Nothing that a busy machine slows down lies within it. */
static void a_dead_and_a_hung_tester_lose_their_work_within_ten_seconds(void **state)
{
    Rig *rig = *state;
    serve_an_endless_run(rig);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_ENDLESS)), 0);
    GSubprocess *dead = rig_add_tester(rig, "tester1", 1);
    GSubprocess *hung = rig_add_tester(rig, "tester2", 1);
    Client *admin = rig_connect(rig, "admin");
    await_look(admin, count_busy_testers(seen) == 2);

    int64_t struck_mono_ms = now_mono_ms();
    g_subprocess_send_signal(hung, SIGSTOP);
    rig_stop(dead, SIGKILL);
    await_look(admin, count_busy_testers(seen) == 0);

    print_message("both lost their work after %s\n",
                  format_seconds(now_mono_ms() - struck_mono_ms).text);
    assert_in_range(now_mono_ms() - struck_mono_ms, 0, 10 * MS_PER_S);
}

static bool kill_slots(GSubprocess *tester)
{
    g_autoptr(GArray) slots = rig_children(tester);
    for (guint i = 0; i < slots->len; i++)
        kill(g_array_index(slots, pid_t, i), SIGKILL);
    return slots->len > 0;
}

static void slots_that_are_killed_as_a_tester_starts_cost_neither_it_nor_a_language(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "languages.yaml", "c: {version: sleep 1}\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    GSubprocess *tester = rig_add_tester(rig, NULL, 1);

    /* While the sandbox is made, and while the first language is tried out. */
    for (int64_t end_mono_ms = now_mono_ms() + MS_PER_MIN; !kill_slots(tester);)
        assert_true(now_mono_ms() < end_mono_ms);
    g_usleep(500 * US_PER_MS);
    kill_slots(tester);

    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.c", "int main() {}")), 0);
    await_json(rig, "team01", "runs.0.verdict", "WA", "runs");
}

/* Of the process's first thread; 0 if there is none. */
static pid_t first_child(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid);
    g_autofree char *children = NULL;
    return g_file_get_contents(path, &children, NULL, NULL)
               ? (pid_t)g_ascii_strtoll(children, NULL, 10)
               : 0;
}

static void stop_with_slot(pid_t keeper)
{
    pid_t slot = first_child(keeper);
    kill(keeper, SIGSTOP);
    if (slot)
        kill(slot, SIGSTOP);
}

typedef struct {
    bool kills;
    gint is_over;
} Ambush;

static void *strike_keeper_at_its_fork(void *data)
{
    Ambush *ambush = data;
    while (!g_atomic_int_get(&ambush->is_over)) {
        pid_t keeper = first_child(getpid());
        if (!keeper || !first_child(keeper))
            continue;
        if (ambush->kills)
            kill(keeper, SIGKILL);
        else
            stop_with_slot(keeper);
        break;
    }
    return NULL;
}

static void a_keeper_that_is_struck_as_it_starts_its_slot_holds_nobody_up(void **state)
{
    const SandboxConfig config = {
        .helper_path = AGON_BIN_DIR "/agon-sandbox", .layers = SANDBOX_LAYERS_ALL, .cpu = -1};
    assert_int_equal(first_child(getpid()), 0);
    alarm(60);
    for (int i = 0; i < 100; i++) {
        Ambush ambush = {.kills = i % 10 != 0};
        GThread *striker = g_thread_new("striker", strike_keeper_at_its_fork, &ambush);
        SandboxSlot *slot = sandbox_open(&config, &(SandboxError){0});
        g_atomic_int_set(&ambush.is_over, true);
        g_thread_join(striker);
        sandbox_close(slot);
    }
    alarm(0);
    assert_int_equal(first_child(getpid()), 0);
}

static void a_stopped_slot_is_replaced_and_costs_the_team_nothing(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    GSubprocess *tester = rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");

    g_autoptr(GArray) keepers = rig_children(tester);
    assert_true(keepers->len > 0);
    for (guint i = 0; i < keepers->len; i++)
        stop_with_slot(g_array_index(keepers, pid_t, i));

    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    await_json(rig, "team01", "runs.1.verdict", "AC", "runs");
}

static void a_console_that_is_killed_before_its_receipt_sends_the_run_once(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    const char *folder = scratch_folder();
    scratch_file(folder, "a.py", SUM_RIGHT);
    g_auto(GStrv) environment = rig_environment(rig, "team01");
    Tmux *team = tmux_open(environment, folder);
    tmux_press(team, "sh -c 'tmux set -g @agon $$; exec agon'; agon", "Enter");
    tmux_await(team, "Sum of Two");
    pid_t console = (pid_t)g_ascii_strtoll(tmux_do(team, "show", "-gv", "@agon"), NULL, 10);
    assert_true(console > 1);

    g_subprocess_send_signal(rig_broker(rig), SIGSTOP);
    tmux_press(team, "s", "Enter");
    tmux_await(team, "Sending");
    assert_int_equal(kill(console, SIGKILL), 0);
    g_subprocess_send_signal(rig_broker(rig), SIGCONT);

    tmux_await(team, "+ Solved");
    assert_int_equal(query_store(rig, "SELECT count(*) FROM runs"), 1);
}

static void a_run_whose_slot_always_dies_is_set_aside_with_an_alert(void **state)
{
    Rig *rig = *state;
    serve_an_endless_run(rig);
    GSubprocess *tester = rig_add_tester(rig, "tester1", 1);
    Client *admin = rig_connect(rig, "admin");
    await_look(admin, count_busy_testers(seen) == 1);

    for (int i = 0; i < 600 && !call_look(admin)->runs[0]->verdict; i++) {
        kill_slots(tester);
        g_usleep(100 * US_PER_MS);
    }

    assert_int_equal(call_look(admin)->runs[0]->verdict, VERDICT_JE);
    assert_contains(agon(rig, "admin", "jury", "status").out, "Run 1 on A ended in a judge error");
    g_auto(GStrv) environment = rig_environment(rig, "admin");
    Tmux *dashboard = tmux_open(environment, scratch_folder());
    tmux_press(dashboard, "agon jury", "Enter");
    tmux_await(dashboard, "Run 1 on A ended in a judge error");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_string_equal(
        json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.problems.0.rejected"), "0");
}

static void a_damaged_or_truncated_cached_file_is_fetched_again(void **state)
{
    Rig *rig = *state;
    const char *input = rig_write(rig, "problems/sum/tests/zz.in", "20 22\n");
    const char *answer = rig_write(rig, "problems/sum/tests/zz.ans", "42\n");
    Digest digest;
    assert_true(digest_of_file(input, &digest, NULL));
    g_auto(GStrv) environment = rig_environment(rig, NULL);
    scratch_file(scratch_path(g_environ_getenv(environment, "XDG_CACHE_HOME"), "agon/files"),
                 digest.hex, "99 99\n");
    assert_true(digest_of_file(answer, &digest, NULL));
    scratch_file(scratch_path(g_environ_getenv(environment, "XDG_CACHE_HOME"), "agon/files"),
                 digest.hex, "4");
    rig_start_contest(rig);

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
}

/* With Landlock alone, a job can tell whether a path exists. */
static void no_file_is_named_after_the_digest_of_an_answer(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/zz.in", "20 22\n");
    rig_write(rig, "problems/sum/tests/zz.ans", "42\r\n");
    const char *old_name = scratch_file(scratch_path(rig_folder(rig), "state/files"),
                                        digest_of("42\r\n", 4).hex, "42\r\n");
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    assert_false(g_file_test(old_name, G_FILE_TEST_EXISTS));
    const char *paths = shell(rig_folder(rig), "grep -rlx 42 state/files ../cache/agon");
    assert_contains(paths, "state/files/");
    assert_contains(paths, "agon/files/");
    assert_contains(paths, "agon/made/");
    assert_lacks(paths, digest_of("42\n", 3).hex);
}

static void a_tester_that_starts_again_fetches_nothing(void **state)
{
    Rig *rig = *state;
    Digest digest;
    assert_true(
        digest_of_file(rig_write(rig, "problems/sum/tests/zz.in", "20 22\n"), &digest, NULL));
    rig_write(rig, "problems/sum/tests/zz.ans", "42\n");
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    GSubprocess *tester = rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    rig_stop(tester, SIGTERM);
    g_auto(GStrv) environment = rig_environment(rig, NULL);
    const char *files = scratch_path(g_environ_getenv(environment, "XDG_CACHE_HOME"), "agon/files");
    g_autofree char *path = asset_folder_path(files, &digest);
    g_auto(Descriptor) cached = open(path, O_RDONLY | O_CLOEXEC);

    rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");

    /* A fetched copy would have taken its name. */
    struct stat status;
    assert_int_equal(fstat(cached, &status), 0);
    assert_int_equal(status.st_nlink, 1);
}

static void a_tester_removes_the_files_that_it_has_not_used_for_a_month(void **state)
{
    Rig *rig = *state;
    g_auto(GStrv) environment = rig_environment(rig, NULL);
    const char *files = scratch_path(g_environ_getenv(environment, "XDG_CACHE_HOME"), "agon/files");
    assert_true(asset_folder_make(files, NULL));
    const char *fresh = scratch_file(files, digest_of("1", 1).hex, "1");
    const char *stale = scratch_file(files, digest_of("2", 1).hex, "2");
    const struct timespec long_ago = {.tv_sec = time(NULL) - 31 * MS_PER_HOUR * 24 / MS_PER_S};
    assert_int_equal(utimensat(AT_FDCWD, stale, (struct timespec[]){long_ago, long_ago}, 0), 0);

    rig_start_contest(rig);
    Client *admin = rig_connect(rig, "admin");
    await_look(admin, seen->health->n_testers && access(stale, F_OK) != 0);

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_int_equal(access(fresh, F_OK), 0);
}

static void limit_file_size(GSubprocess *process, rlim_t size_bytes)
{
    pid_t pid = (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(process), NULL, 10);
    assert_int_equal(prlimit(pid, RLIMIT_FSIZE, &(struct rlimit){size_bytes, RLIM_INFINITY}, NULL),
                     0);
}

static void a_run_that_cannot_be_stored_gets_no_receipt(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");

    limit_file_size(rig_broker(rig), 1);
    Ran refused = agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_WRONG));
    limit_file_size(rig_broker(rig), RLIM_INFINITY);

    assert_status(refused, 3);
    assert_contains(refused.err, "not stored");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_string_equal(json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.penalty"),
                        "20");
}

static void a_tester_that_cannot_write_withdraws_until_it_can(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    GSubprocess *tester = rig_add_tester(rig, NULL, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");

    limit_file_size(tester, 1);
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    await_json(rig, "admin", "testers.0.withdrawn", "true", "jury", "testers");
    limit_file_size(tester, RLIM_INFINITY);

    await_json(rig, "team01", "runs.1.verdict", "AC", "runs");
}

static void a_second_broker_and_a_newer_store_are_refused(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_contains(agon(rig, NULL, "serve", rig_folder(rig), "--listen=127.0.0.1:0").err,
                    "another broker");
    rig_stop(rig_broker(rig), SIGTERM);

    query_store(rig, "PRAGMA user_version = 999");

    assert_contains(agon(rig, NULL, "serve", rig_folder(rig), "--listen=127.0.0.1:0").err,
                    "newer Agon");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_keeper_that_is_struck_as_it_starts_its_slot_holds_nobody_up),
        rig_test(every_run_with_a_receipt_outlives_the_broker),
        rig_test(a_restart_moves_no_run_in_time),
        rig_test(a_step_of_the_system_clock_does_not_move_the_contests),
        rig_test(an_id_that_another_kind_of_request_has_had_is_refused),
        rig_test(a_retry_gets_the_first_receipt_even_after_the_end),
        rig_test(a_pause_and_an_extension_move_no_run_across_a_restart),
        rig_test(a_tester_may_start_before_its_broker),
        rig_test(a_hung_testers_run_moves_on_and_its_late_result_is_ignored),
        rig_test(a_dead_and_a_hung_tester_lose_their_work_within_ten_seconds),
        rig_test(slots_that_are_killed_as_a_tester_starts_cost_neither_it_nor_a_language),
        rig_test(a_stopped_slot_is_replaced_and_costs_the_team_nothing),
        rig_test(a_console_that_is_killed_before_its_receipt_sends_the_run_once),
        rig_test(a_run_whose_slot_always_dies_is_set_aside_with_an_alert),
        rig_test(a_damaged_or_truncated_cached_file_is_fetched_again),
        rig_test(no_file_is_named_after_the_digest_of_an_answer),
        rig_test(a_tester_that_starts_again_fetches_nothing),
        rig_test(a_tester_removes_the_files_that_it_has_not_used_for_a_month),
        rig_test(a_run_that_cannot_be_stored_gets_no_receipt),
        rig_test(a_tester_that_cannot_write_withdraws_until_it_can),
        rig_test(a_second_broker_and_a_newer_store_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
