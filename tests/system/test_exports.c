/* `agon export`, and the files that `agon serve` keeps up to date. */
#include "broker/store/store.h"
#include "shared/base/files.h"
#include "shared/contest/score.h"
#include "tests/support/contest_rig.h"

#include <glib/gstdio.h>
#include <signal.h>

#define START "2020-01-01T09:00:00Z"
#define START_UNIX_MS INT64_C(1577869200000)
#define FREEZE_MS (4 * MS_PER_HOUR)
#define ROSTER                                                                        \
    "login,name,group,organization,password,ranked\n"                                 \
    "ann,=1+1,@North,Uni One,canary-of-ann,\nbob,Bob,South,uni one,canary-of-bob,\n"  \
    "ёж@lab,\"</td><script>document.title='x'</script> & \"\"Ёж\"\"\",south,,,\n" \
    "dan,Dan,,,,no\neve,Eve,,,,\n"

static const char *const logins[] = {"ann", "bob", "ёж@lab", "dan", "eve"};
static const char *const rule_sets[] = {"icpc",  "ioi",      "ioi\nscore_mode: last",
                                        "kirov", "olympiad", "runtime"};

/* Interned; a NUL in the file becomes a space. */
static const char *file_text(const char *path)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &text, &size, NULL));
    for (gsize i = 0; i < size; i++)
        text[i] = text[i] ? text[i] : ' ';
    return g_intern_string(text);
}

#define shell(...) run_program((const char *[]){__VA_ARGS__, NULL})
static const char *run_program(const char *const *argv)
{
    g_autofree char *out = NULL;
    int status = -1;
    assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL,
                             &status, NULL));
    assert_int_equal(status, 0);
    return g_intern_string(out);
}

typedef struct {
    const char *team;
    const char *problem;
    int64_t contest_ms;
    const char *verdict;
    const char *parts; /* Of subtasks and of cases. With them it has a score. */
    int points;
    const char *file_name;
} Past;

static void add_past_run(Store *store, Past run, bool is_olympiad)
{
    int64_t id = store_write(store,
                             "INSERT INTO runs (team, problem, language, received_unix_ms, address,"
                             " sources_digest) VALUES (?, ?, 'python3', ?, '', ?)",
                             TEXT(run.team), TEXT(run.problem),
                             NUMBER(START_UNIX_MS + run.contest_ms), TEXT(digest_of("", 0).hex));
    store_write(store, "INSERT OR IGNORE INTO sources VALUES (?, 'print(1)')",
                TEXT(digest_of("", 0).hex));
    store_write(store, "INSERT INTO run_files VALUES (?, 0, ?, ?)", NUMBER(id),
                TEXT(run.file_name ? run.file_name : "a.py"), TEXT(digest_of("", 0).hex));
    store_write(
        store,
        "INSERT INTO judgings (run, problem_version, tester, judged_unix_ms, verdict,"
        " test_count, tests_passed, failed_test, cpu_ms, memory_kib, is_in_full, score,"
        " subtask_scores, cases_ms) VALUES (?1, '', 't', 0, ?2, 2, 0, 0, 0, 0, ?3, ?4, ?5, ?5)",
        NUMBER(id), TEXT(run.verdict), NUMBER(run.parts || !is_olympiad),
        NUMBER_IF(run.parts, POINTS(run.points)), TEXT(run.parts));
}

/* A contest that has ended frozen, with two problems and no broker. */
static void hold_past_contest(Rig *rig, const char *scoring, const Past *runs, size_t count)
{
    g_autofree char *settings =
        g_strdup_printf("name: Cup <b>\nstart_time: " START "\nscoreboard_freeze_duration: 1h\n"
                        "gold_medals: 1\nscoring: %s\n",
                        scoring);
    const char *store_path = scratch_path(rig_folder(rig), "state/contest.db");
    rig_write(rig, "contest.yaml", settings);
    rig_write(rig, "teams.csv", ROSTER);
    assert_true(folder_copy(scratch_path(rig_folder(rig), "problems/sum"),
                            scratch_path(rig_folder(rig), "problems/two"), NULL));
    g_remove(store_path);
    rig_serve(rig);
    rig_stop(rig_broker(rig), SIGTERM);
    Store *store = store_open(store_path, STORE_WRITE, NULL);
    for (size_t i = 0; i < count; i++)
        add_past_run(store, runs[i], g_str_equal(scoring, "olympiad"));
    g_autoptr(GError) error = NULL;
    store_commit(store, &error);
    store_free(store);
    assert_no_error(error);
}

/* `secrets` decides the verdicts from the freeze on. Some runs are late. */
static void hold_random_contest(Rig *rig, const char *scoring, guint32 secrets)
{
    static const Past results[] = {{.verdict = "AC", .parts = "40000000;60000000", .points = 100},
                                   {.verdict = "WA", .parts = "40000000;0", .points = 40},
                                   {.verdict = "TLE", .parts = "0;60000000", .points = 60},
                                   {.verdict = "RTE", .parts = "0;0"},
                                   {.verdict = "WA"},
                                   {.verdict = "WA"},
                                   {.verdict = "CE"}};
    g_autoptr(GRand) open = g_rand_new_with_seed(g_str_hash(scoring));
    g_autoptr(GRand) hidden = g_rand_new_with_seed(secrets);
    Past runs[40];
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        int64_t contest_ms = (int64_t)i * 8 * MS_PER_MIN + g_rand_int_range(open, 0, 60000);
        runs[i] =
            results[g_rand_int(contest_ms < FREEZE_MS ? open : hidden) % G_N_ELEMENTS(results)];
        runs[i].team = logins[g_rand_int(open) % G_N_ELEMENTS(logins)];
        runs[i].problem = g_rand_boolean(open) ? "sum" : "two";
        runs[i].contest_ms = contest_ms;
    }
    hold_past_contest(rig, scoring, runs, G_N_ELEMENTS(runs));
}

static void hold_small_contest(Rig *rig)
{
    const Past runs[] = {{"ann", "sum", 5 * MS_PER_MIN, .verdict = "WA"},
                         {"ann", "sum", 10 * MS_PER_MIN + 500, .verdict = "AC"},
                         {"ёж@lab", "sum", 20 * MS_PER_MIN, "TLE", .file_name = "../../x:y.py"},
                         {"bob", "sum", FREEZE_MS, .verdict = "AC"},
                         {"bob", "two", FREEZE_MS + MS_PER_MIN, .verdict = "AC"}};
    hold_past_contest(rig, "icpc", runs, G_N_ELEMENTS(runs));
}

/* Gives the output's path. The option may be NULL. */
static const char *exported(Rig *rig, const char *format, const char *name, const char *option)
{
    const char *path = scratch_path(scratch_folder(), name);
    assert_status(
        agon(rig, NULL, "export", rig_folder(rig), "--format", format, "--output", path, option),
        0);
    return path;
}

static const char *unpacked(const char *path)
{
    const char *folder = scratch_folder();
    shell("tar", "-xf", path, "-C", folder, "--strip-components=1");
    return folder;
}

/* A line for each team, with the figures that `keys` names. */
static const char *figures_of(const json_t *standings, const char *const *keys)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const json_t *rows = json_object_get(standings, "rows");
    assert_int_equal(json_array_size(rows), G_N_ELEMENTS(logins));
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (const char *const *key = keys; *key; key++)
            g_string_append_printf(text, "%s%c", json_at(json_array_get(rows, i), *key),
                                   key[1] ? ' ' : '\n');
    return g_intern_string(text->str);
}

static void a_feed_reads_back_to_the_same_standings(void **state)
{
    static const char *const keys[] = {
        "rank", "name", "penalty", "group_rank", "score", "problems.0.score", "problems.1.score",
        NULL};
    Rig *rig = *state;
    for (size_t i = 0; !g_str_equal(rule_sets[i], "runtime"); i++) {
        hold_random_contest(rig, rule_sets[i], 1);
        const char *feed = exported(rig, "feed", "feed", "--unfrozen");
        json_t *truth = agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--json").json;

        json_t *alone = agon(rig, NULL, "standings", "--history", feed, "--json").json;
        json_t *beside_folder =
            agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--history", feed, "--json")
                .json;

        assert_string_equal(figures_of(beside_folder, keys), figures_of(truth, keys));
        const char *totals[] = {keys[0], keys[1], keys[2], keys[3], keys[4], NULL};
        assert_string_equal(figures_of(alone, totals), figures_of(truth, totals));
    }
}

static const char *without_clock(const char *text)
{
    g_autoptr(GRegex) varying =
        g_regex_new("^\\{\"time\":.*?\"state\"|\"id\":\"[0-9a-f]{32}\"", 0, 0, NULL);
    g_autofree char *steady = g_regex_replace_literal(varying, text, -1, 0, "", 0, NULL);
    return g_intern_string(steady);
}

static const char *all_public_exports(Rig *rig, const char *option)
{
    static const char *const formats[] = {"csv", "tsv", "html", "feed", "scoreboard"};
    g_autoptr(GString) all =
        g_string_new(shell("tar", "-xOf", exported(rig, "sources", "all.tar", option)));
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        g_string_append(all, without_clock(file_text(exported(rig, formats[i], "out", option))));
    return g_intern_string(all->str);
}

static void no_export_depends_on_a_frozen_verdict(void **state)
{
    Rig *rig = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(rule_sets); i++) {
        hold_random_contest(rig, rule_sets[i], 1);
        const char *frozen = all_public_exports(rig, NULL);
        const char *unfrozen = all_public_exports(rig, "--unfrozen");

        hold_random_contest(rig, rule_sets[i], 2);

        assert_string_equal(all_public_exports(rig, NULL), frozen);
        assert_string_not_equal(all_public_exports(rig, "--unfrozen"), unfrozen);
    }
}

static void the_icpcs_tables_have_the_results_and_the_awards(void **state)
{
    Rig *rig = *state;
    hold_small_contest(rig);

    assert_string_equal(file_text(exported(rig, "tsv", "results.tsv", "--unfrozen")),
                        "results\t1\nbob\t1\tGold Medal\t2\t481\t241\tSouth\n"
                        "ann\t2\tRanked\t1\t30\t10\t'@North\nёж@lab\t3\tRanked\t0\t0\t0\t\n"
                        "dan\t\tHonorable\t0\t0\t0\t\neve\t3\tRanked\t0\t0\t0\t\n");
    json_t *board = json_load_file(exported(rig, "scoreboard", "board", NULL), 0, NULL);
    assert_string_equal(json_at(board, "state.frozen"), "2020-01-01T13:00:00.000Z");
    assert_string_equal(json_at(board, "state.thawed"), "null");
    assert_string_equal(json_at(board, "rows.0.score.total_time"), "0:30:00.000");
    assert_string_equal(json_at(board, "rows.0.problems.0.num_judged"), "2");
    assert_true(g_regex_match_simple("^\\w+$", json_at(board, "rows.1.team_id"), G_REGEX_RAW, 0));
    assert_string_equal(json_at(board, "rows.2.problems.1.num_pending"), "1");
    assert_string_equal(json_at(board, "rows.4"), "absent");
    json_decref(board);
    assert_contains(file_text(exported(rig, "feed", "feed", "--unfrozen")),
                    "{\"id\":\"gold-medal\",\"citation\":\"Gold medal\",\"team_ids\":[\"bob\"]}");
}

static void a_report_has_charts_and_keeps_names_as_text(void **state)
{
    hold_small_contest(*state);

    const char *page = file_text(exported(*state, "html", "report.html", NULL));

    assert_contains(page, "&lt;/td&gt;&lt;script&gt;");
    assert_lacks(page, "<script");
    assert_lacks(page, "Cup <b>");
    assert_contains(page, "Frozen at 4:00");
    assert_contains(page, "Accepted: 1</span>");
    assert_contains(page, "Pending: 2</span>");
}

static void a_browser_shows_a_name_as_it_was_written(void **state)
{
    skip_unless(is_full_test_run(), "the page is opened in Chromium in the full run");
    g_autofree char *chromium = g_find_program_in_path("chromium");
    assert_non_null(chromium);
    hold_small_contest(*state);
    g_autofree char *profile = g_strconcat("--user-data-dir=", scratch_folder(), NULL);

    const char *document = shell(
        "env", "DBUS_SYSTEM_BUS_ADDRESS=disabled:", "DBUS_SESSION_BUS_ADDRESS=disabled:", chromium,
        "--headless", "--log-level=3", "--no-sandbox", "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND", profile, "--dump-dom",
        exported(*state, "html", "report.html", NULL));

    assert_contains(document, "<title>Cup &lt;b&gt;</title>");
    assert_contains(
        document, "<bdi>&lt;/td&gt;&lt;script&gt;document.title='x'&lt;/script&gt; &amp; \"Ёж\"<");
    assert_contains(document, "<path class=\"curve\"");
}

static void a_file_name_cannot_leave_its_teams_folder(void **state)
{
    hold_small_contest(*state);

    const char *folder = unpacked(exported(*state, "sources", "appeals.tar.gz", NULL));

    assert_string_equal(file_text(scratch_path(folder, "ёж@lab/3-A/_./_./x_y.py")), "print(1)");
    assert_contains(file_text(scratch_path(folder, "bob/report.txt")), "Hidden until the thaw");
    assert_true(g_str_has_prefix(file_text(exported(*state, "sources", "a.zip", NULL)), "PK"));
}

static void a_report_for_an_appeal_names_tests_only_if_the_jury_asks(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team02", SUM_WRONG), "WA");

    const char *open = unpacked(exported(rig, "sources", "a.tar", NULL));
    const char *whole = unpacked(exported(rig, "sources", "a.tar", "--unfrozen"));

    assert_contains(file_text(scratch_path(open, "team02/report.txt")), "Test 1    Wrong answer\n");
    assert_lacks(file_text(scratch_path(open, "team02/report.txt")), "sample");
    assert_contains(file_text(scratch_path(whole, "team02/report.txt")), "sample");
}

static void assert_holds_no_secret(Rig *rig, const char *archive)
{
    const char *all = file_text(archive);
    assert_lacks(all, "canary");
    assert_lacks(all, rig_password(rig, "admin"));
    assert_lacks(all, rig_password(rig, "late"));
    assert_lacks(all, file_text(scratch_path(rig_folder(rig), "state/broker.key")));
    Store *store = store_open(scratch_path(rig_folder(rig), "state/contest.db"), STORE_READ, NULL);
    Rows *rows = store_read_all(store, "SELECT public_key, key_origin FROM accounts");
    for (int i = 0; rows_next(rows); i++)
        assert_lacks(all, rows_text(rows, i % 2));
    rows_free(rows);
    store_free(store);
}

static void an_archive_gives_the_same_standings_and_holds_no_secret(void **state)
{
    Rig *rig = *state;
    hold_random_contest(rig, "ioi", 1);
    rig_write(rig, "teams (old).csv", ROSTER);
    rig_write(rig, "problems/two/.timelimit", "3\n");
    rig_serve(rig);
    Client *admin = rig_connect(rig, "admin");
    Wire__Request *request = wire_request(admin->arena, WIRE__REQUEST__BODY_ADD_ACCOUNT);
    request->add_account->login = request->add_account->name = arena_text(admin->arena, "late");
    g_autoptr(Wire__Reply) added = link_call(admin->link, request, NULL);
    assert_non_null(added);
    assert_status(agon(rig, "admin", "jury", "disqualify", "eve", "--reason", "A phone"), 0);
    const char *refused = scratch_path(scratch_folder(), "cup.tar");
    assert_status(
        agon(rig, NULL, "export", rig_folder(rig), "--format=archive", "--output", refused), 1);
    assert_false(g_file_test(refused, G_FILE_TEST_EXISTS));
    assert_status(agon(rig, "admin", "jury", "thaw"), 0);

    const char *archive = exported(rig, "archive", "cup.tar", NULL);

    const char *copy = unpacked(archive);
    assert_true(json_equal(agon(rig, "admin", "standings", "--json").json,
                           agon(rig, NULL, "standings", "--contest", copy, "--json").json));
    assert_holds_no_secret(rig, archive);
    assert_contains(file_text(scratch_path(copy, "log.csv")), ",A phone\n");
    assert_contains(file_text(scratch_path(copy, "teams.csv")), "ann, =1+1,Uni One, @North,");
    assert_contains(file_text(scratch_path(copy, "sources/ann/report.txt")), "Run ");
    assert_string_equal(file_text(scratch_path(copy, "problems/two/.timelimit")), "3\n");
}

static void an_archive_keeps_a_derived_time_limit(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", "name: Race\nscoring: runtime\n");
    rig_write(rig, "problems/sum/problem.yaml", "name: Sum\n");
    rig_serve(rig);

    const char *copy = unpacked(exported(rig, "archive", "race.tar.gz", NULL));

    assert_true(json_equal(agon(rig, "admin", "standings", "--json").json,
                           agon(rig, NULL, "standings", "--contest", copy, "--json").json));
}

static void an_archive_has_the_tests_in_force_whatever_the_packages_are_now(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "problems/sum/tests/extra.in", "20 22\n");
    rig_write(rig, "problems/sum/tests/extra.ans", "42\n");
    rig_serve(rig);
    folder_remove(scratch_path(rig_folder(rig), "problems/sum/tests"));

    const char *copy = unpacked(exported(rig, "archive", "cup.tar", NULL));

    assert_contains(shell("grep", "-rx", "20 22", scratch_path(copy, "state/files")), "20 22");
}

static void a_mistake_leaves_the_earlier_output(void **state)
{
    Rig *rig = *state;
    const char *folder = rig_folder(rig);
    const char *path = rig_source(rig, "results.txt", "earlier");
    hold_small_contest(rig);

    assert_contains(agon(rig, NULL, "export", folder, "--output", path).err, "must be csv, tsv");
    assert_contains(
        agon(rig, NULL, "export", folder, folder, "--format=feed", "--output", path).err,
        "is for one contest's store");
    assert_contains(
        agon(rig, NULL, "export", folder, "--format=archive", "--group=South", "--output", path)
            .err,
        "leave out --group");
    assert_status(agon(rig, NULL, "export", folder, "--format=archive", "--output", path), 1);

    assert_string_equal(file_text(path), "earlier");
    g_autofree char *beside = g_path_get_dirname(path);
    assert_string_equal(shell("ls", "-A", beside), "results.txt\n");
}

static GSubprocess *own_broker;

static int stop_own_broker(void **state)
{
    g_autoptr(GSubprocess) broker = g_steal_pointer(&own_broker);
    int status = broker ? rig_stop(broker, SIGTERM) : 0;
    return rig_teardown(state) || status;
}

static const char *await_text(const char *path, const char *part)
{
    for (int64_t end_ms = now_mono_ms() + MS_PER_MIN; now_mono_ms() < end_ms; g_usleep(50000))
        if (g_file_test(path, G_FILE_TEST_EXISTS) && strstr(file_text(path), part))
            break;
    assert_contains(file_text(path), part);
    return file_text(path);
}

static void a_broker_keeps_the_public_page_and_its_metrics_up_to_date(void **state)
{
    Rig *rig = *state;
    const char *folder = scratch_path(scratch_folder(), "public");
    const char *page = scratch_path(folder, "index.html");
    const char *metrics = scratch_path(scratch_folder(), "agon.prom");
    rig_write(rig, "contest.yaml", "name: 'The \"\\\" Cup'\n");
    assert_status(agon(rig, NULL, "serve", rig_folder(rig), "--listen=127.0.0.1:0", "--metrics",
                       scratch_path(folder, "absent/agon.prom")),
                  2);
    own_broker = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, AGON_BIN_DIR "/agon",
                                  "serve", rig_folder(rig), "--listen=127.0.0.1:0", "--slots=0",
                                  "--scoreboard", folder, "--metrics", metrics, NULL);
    assert_lacks(await_text(page, "has not started"), "<span>A</span>");
    await_text(metrics, "agon_contest_info{name=\"The \\\"\\\\\\\" Cup\"} 1\n");

    rig_add_tester(rig, NULL, 1);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_status(agon(rig, "admin", "jury", "freeze"), 0);
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    await_text(metrics, "agon_verdict_wait_seconds_count 2\n");
    await_text(metrics, "agon_tester_slots{tester=\"tester1\"} 1\n");
    rig_write(rig, "teams.csv", "login,name\nteam01,One\nteam02,Renamed\n");
    assert_status(agon(rig, "admin", "jury", "reload"), 0);

    assert_contains(await_text(page, "Renamed"), "<td class=\"pending\">?1</td>");
    assert_contains(file_text(page), "<td class=\"first\">+<");
    assert_lacks(file_text(page), "<td class=\"solved\">");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_feed_reads_back_to_the_same_standings),
        rig_test(no_export_depends_on_a_frozen_verdict),
        rig_test(the_icpcs_tables_have_the_results_and_the_awards),
        rig_test(a_report_has_charts_and_keeps_names_as_text),
        rig_test(a_browser_shows_a_name_as_it_was_written),
        rig_test(a_file_name_cannot_leave_its_teams_folder),
        rig_test(a_report_for_an_appeal_names_tests_only_if_the_jury_asks),
        rig_test(an_archive_gives_the_same_standings_and_holds_no_secret),
        rig_test(an_archive_keeps_a_derived_time_limit),
        rig_test(an_archive_has_the_tests_in_force_whatever_the_packages_are_now),
        rig_test(a_mistake_leaves_the_earlier_output),
        cmocka_unit_test_setup_teardown(a_broker_keeps_the_public_page_and_its_metrics_up_to_date,
                                        rig_setup, stop_own_broker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
