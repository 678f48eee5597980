/* Results follow from the store alone, whatever becomes of the organiser's files. */
#include "broker/ledger/ledger.h"
#include "shared/base/files.h"
#include "tests/support/calls.h"
#include "tests/support/ending.h"
#include "tests/support/shell.h"
#include "tests/support/standby_rig.h"

#include <signal.h>

#define RULE(rig, ...) assert_status(agon(rig, "admin", "jury", __VA_ARGS__, "--reason=Test"), 0)
#define SETTINGS "name: Cup\nlanguages: [c, python3]\n"
#define STORED_ALERT "The contest runs on its stored settings"

static void stop(Rig *rig)
{
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
}

static void restart(Rig *rig)
{
    stop(rig);
    rig_serve(rig);
}

static Ran reload(Rig *rig)
{
    return agon(rig, "admin", "jury", "reload");
}

static const char *jury_sees(Rig *rig, const char *list)
{
    return agon(rig, "admin", "jury", list, "--json").out;
}

static const char *leader(Rig *rig)
{
    return json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.team");
}

static const char *stored_leader(Rig *rig)
{
    Ran ran = agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--json");
    assert_status(ran, 0);
    return json_at(ran.json, "rows.0.team");
}

static void add_problem(Rig *rig, const char *id)
{
    const char *folder = scratch_path(scratch_path(rig_folder(rig), "problems"), id);
    scratch_file(folder, "problem.yaml", "name: Zero\nlimits: {time_limit: 1}\n");
    scratch_file(folder, "statement.md", "Print 0.\n");
    scratch_file(folder, "tests/1.in", "\n");
    scratch_file(folder, "tests/1.ans", "0\n");
}

/* team02 leads by 10 minutes, unless a rejected run costs nothing. */
static void play_close_contest(Rig *rig)
{
    rig_write(rig, "contest.yaml", SETTINGS "duration: 2h\n");
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    RULE(rig, "penalty", "team02", "10");
    assert_string_equal(leader(rig), "team02");
}

#define FREE_REJECTIONS SETTINGS "duration: 2h\npenalty_time: 0\n"

static void finalize(Rig *rig)
{
    rig_end_contest(rig);
    await_json(rig, "admin", "phase", "Ended", "jury", "status");
    RULE(rig, "finalize");
}

static void a_preview_names_differences_and_ranks_and_changes_nothing(void **state)
{
    Rig *rig = *state;
    play_close_contest(rig);
    rig_write(rig, "contest.yaml", FREE_REJECTIONS);
    rig_write(rig, "problems/sum/tests/extra.in", "2 2\n");
    rig_write(rig, "problems/sum/tests/extra.ans", "4\n");

    Ran preview = agon(rig, "admin", "jury", "reload", "--preview");

    assert_contains(preview.out, "contest.yaml: penalty_time is 0");
    assert_contains(preview.out, "Problem A: new tests: extra.");
    assert_contains(preview.out, "team01: rank is 1 (was 2).");
    assert_string_equal(leader(rig), "team02");
    assert_string_equal(stored_leader(rig), "team02");

    assert_contains(reload(rig).out, "team02: rank is 2 (was 1).");
    assert_string_equal(leader(rig), "team01");
    assert_string_equal(stored_leader(rig), "team01");
    assert_contains(jury_sees(rig, "log"), "contest.yaml: penalty_time is 0");
    assert_contains(agon(rig, "admin", "jury", "log").out, "). Problem A: new tests: extra.");
    assert_contains(reload(rig).out, "The files are as the broker has them.");
}

static void a_restart_is_a_reload_and_is_logged_like_one(void **state)
{
    Rig *rig = *state;
    play_close_contest(rig);
    restart(rig);
    assert_int_equal(store_number(rig_folder(rig), "SELECT count(*) FROM configurations"), 1);
    rig_write(rig, "contest.yaml", FREE_REJECTIONS);

    restart(rig);

    assert_string_equal(leader(rig), "team01");
    assert_contains(jury_sees(rig, "log"), "team01: rank is 1 (was 2).");
    assert_int_equal(store_number(rig_folder(rig), "SELECT count(*) FROM configurations"), 2);
}

static void finalized_results_outlast_an_edit_until_finalizing_is_undone(void **state)
{
    Rig *rig = *state;
    play_close_contest(rig);
    finalize(rig);
    rig_write(rig, "contest.yaml", FREE_REJECTIONS);

    assert_contains(reload(rig).err, "the results are final");
    assert_contains(jury_sees(rig, "status"), STORED_ALERT);
    stop(rig);
    assert_string_equal(stored_leader(rig), "team02");
    assert_contains(shell(scratch_folder(),
                          "agon export %s --format csv --output r.csv >&2; sed -n 2p r.csv",
                          rig_folder(rig)),
                    "team02");
    rig_serve(rig);
    assert_string_equal(leader(rig), "team02");
    assert_contains(jury_sees(rig, "status"), "agon jury undo");

    g_autofree char *ruling = store_rows(rig_folder(rig), "SELECT max(id) FROM rulings");
    RULE(rig, "undo", g_strchomp(ruling));
    assert_status(reload(rig), 0);
    assert_string_equal(leader(rig), "team01");
    assert_lacks(jury_sees(rig, "status"), STORED_ALERT);
}

static void after_finalizing_a_name_may_be_corrected_but_not_who_is_ranked(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name\nteam01,One\nteam02,Tow\n");
    play_close_contest(rig);
    finalize(rig);

    rig_write(rig, "teams.csv", "login,name\nteam01,One\nteam02,Two\n");
    assert_contains(reload(rig).out, "team02: name is Two (was Tow).");
    rig_write(rig, "teams.csv", "login,name\nteam01,One\n");
    assert_contains(reload(rig).err, "the results are final");
    rig_write(rig, "teams.csv", "login,name,ranked\nteam01,One,yes\nteam02,Two,no\n");
    assert_contains(reload(rig).err, "the results are final");
}

static void a_new_freeze_does_not_hide_finalized_results(void **state)
{
    Rig *rig = *state;
    play_close_contest(rig);
    finalize(rig);

    rig_write(rig, "contest.yaml", SETTINGS "duration: 2h\nscoreboard_freeze_duration: 2h\n");

    assert_contains(reload(rig).err, "the results are final");
}

static void a_longer_duration_does_not_reopen_the_analysis(void **state)
{
    Rig *rig = *state;
    play_close_contest(rig);
    finalize(rig);
    RULE(rig, "analysis");
    rig_write(rig, "contest.yaml", SETTINGS "duration: 9h\n");

    assert_status(reload(rig), 1);
    restart(rig);

    await_json(rig, "admin", "phase", "Analysis", "jury", "status");
    assert_contains(jury_sees(rig, "status"), STORED_ALERT);
}

static void a_mistyped_duration_does_not_end_an_olympiad(void **state)
{
    Rig *rig = *state;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) start = g_date_time_add_minutes(now, -10);
    g_autofree char *head =
        g_date_time_format(start, SETTINGS "scoring: olympiad\nstart_time: %FT%TZ\n");
    g_autofree char *meant = g_strconcat(head, "duration: 5h\n", NULL);
    g_autofree char *mistyped = g_strconcat(head, "duration: 5m\n", NULL);
    rig_write(rig, "contest.yaml", meant);
    rig_serve(rig);
    rig_write(rig, "contest.yaml", mistyped);

    assert_contains(reload(rig).err, "the end in the past");
    assert_status(agon(rig, "team01", "submit", rig_source(rig, "a.py", SUM_RIGHT)), 0);
    assert_contains(reload(rig).err, "the end in the past");
    restart(rig);

    await_json(rig, "admin", "phase", "Running", "jury", "status");
}

static const char *label_of(Rig *rig, const char *id)
{
    g_autofree char *sql = g_strdup_printf("SELECT label FROM problems WHERE id = '%s'", id);
    g_autofree char *label = store_rows(rig_folder(rig), sql);
    return g_intern_string(g_strchomp(label));
}

static void letters_shift_only_before_teams_have_seen_them(void **state)
{
    Rig *rig = *state;
    unlink(scratch_path(rig_folder(rig), "problems.yaml"));
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
    add_problem(rig, "m");
    assert_status(reload(rig), 0);
    assert_string_equal(label_of(rig, "sum"), "B");
    folder_remove(scratch_path(rig_folder(rig), "problems/m"));
    assert_status(reload(rig), 0);
    RULE(rig, "start");

    add_problem(rig, "b");
    assert_contains(reload(rig).out, "sum is problem A, not B");
    folder_remove(scratch_path(rig_folder(rig), "problems/b"));
    add_problem(rig, "a");
    restart(rig);

    assert_status(
        agon(rig, "team01", "submit", "--problem=A", rig_source(rig, "s.py", SUM_RIGHT), "--wait"),
        0);
    assert_string_equal(label_of(rig, "a"), "C");
    rig_write(rig, "problems.yaml", "- {id: sum, label: Q}\n- {id: a, label: C}\n");
    assert_contains(reload(rig).out, "sum is problem A, not Q");
}

static void a_run_names_its_problem_by_id(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    add_problem(rig, "zero");
    rig_write(rig, "problems.yaml", "- {id: sum}\n- {id: zero}\n");
    assert_status(reload(rig), 0);
    Client *team = rig_connect(rig, "team01");
    Wire__Request *request = call_python(team, WIRE__REQUEST__BODY_SUBMIT, "print(0)\n");
    request->submit->problem_id = arena_text(team->arena, "zero");

    call(team, request);

    await_json(rig, "team01", "runs.0.verdict", "AC", "runs");
    await_json(rig, "team01", "runs.0.problem", "B", "runs");
}

static void a_run_that_arrives_during_a_reload_keeps_its_problem(void **state)
{
    Rig *rig = *state;
    add_problem(rig, "zero");
    rig_write(rig, "problems.yaml", "- {id: sum}\n- {id: zero}\n");
    rig_start_contest(rig);
    rig_write(rig, "problems.yaml", "- {id: sum}\n");
    /* Their keys take seconds to derive, which comes after the runs have been looked at. */
    shell(rig_folder(rig),
          "(echo login,name; echo team01,One; seq -f t%%g,New 3000) >teams.csv; sync -f .");
    GSubprocess *reloading = rig_launch(rig, "admin", (const char *[]){"jury", "reload", NULL});
    g_usleep(G_USEC_PER_SEC);

    Ran sent = agon(rig, "team01", "submit", "--problem=B", rig_source(rig, "a.py", "print(0)"));

    bool is_reloaded = *rig_read_line(reloading);
    rig_stop(reloading, 0);
    assert_int_equal(is_reloaded, sent.status != 0);
}

/* Or a run that came between the two would be shown as an effect of the edit. */
static void the_ledgers_that_a_reload_compares_are_of_one_moment(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    g_autoptr(ContestFolder) reader = contest_folder_view(rig_folder(rig), NULL);
    g_autoptr(Ledger) before = ledger_load(reader, NULL);

    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");

    g_autoptr(Ledger) after = ledger_load(reader, NULL);
    assert_int_equal(after->runs->len, before->runs->len);
}

static void a_scored_contest_keeps_the_proof_of_a_problem_without_points(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "contest.yaml", SETTINGS "scoring: ioi\n");
    rig_write(rig, "problems/sum/problem.yaml",
              "name: Sum\nlimits: {time_limit: 5}\nchecker_protocol: testlib\n");
    rig_write(rig, "problems/sum/checker.sh", "#!/bin/sh\ncmp -s $2 $3\n");

    assert_lacks(agon(rig, NULL, "slips", rig_folder(rig)).err, "cannot be proved");

    Ran again = agon(rig, NULL, "slips", rig_folder(rig));
    assert_status(again, 0);
    assert_lacks(again.err, "computing");
}

static void a_reload_drops_no_session(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    Client *team = rig_connect(rig, "team01");
    Wire__Request *look = REQUEST(team, LOOK);
    look->look->keeps_watching = true;
    call(team, look);
    const Wire__Welcome *welcome = link_welcome(team->link);
    g_autoptr(GBytes) first = wire_pack(welcome);
    add_problem(rig, "zero");
    rig_write(rig, "problems.yaml", "- {id: sum}\n- {id: zero}\n");

    assert_status(reload(rig), 0);

    assert_int_equal(call_look(team)->contest->n_problems, 2);
    g_autoptr(GBytes) latest = wire_pack(link_welcome(team->link));
    assert_true(g_bytes_equal(first, latest));
    assert_string_equal(
        json_at(agon(rig, "admin", "jury", "testers", "--json").json, "testers.0.judged"), "1");
    assert_status(agon(rig, "team02", "submit", "--problem", "B",
                       rig_source(rig, "a.py", "print(0)"), "--wait"),
                  0);
}

static const char *time_limit_ms(Rig *rig)
{
    return json_at(agon(rig, "team01", "problems", "--json").json, "problems.0.time_limit_ms");
}

static void the_later_of_a_ruling_and_an_edit_gives_the_limit(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    RULE(rig, "time-limit", "A", "3");
    rig_write(rig, "problems/sum/statement.md", "Add them.\n");
    assert_status(reload(rig), 0);
    assert_string_equal(time_limit_ms(rig), "3000");

    rig_write(rig, "problems/sum/problem.yaml", "name: Sum\nlimits: {time_limit: 5}\n");
    assert_contains(reload(rig).out, "replaces the jury's limit of 3 s");
    assert_string_equal(time_limit_ms(rig), "5000");
    restart(rig);
    assert_string_equal(time_limit_ms(rig), "5000");

    RULE(rig, "time-limit", "A", "4");
    restart(rig);
    assert_string_equal(time_limit_ms(rig), "4000");
}

static void a_started_contest_is_served_promoted_and_exported_without_its_files(void **state)
{
    Rig *rig = *state;
    play_close_contest(rig);
    stop(rig);
    folder_remove(scratch_path(rig_folder(rig), "problems"));
    rig_write(rig, "contest.yaml", SETTINGS "duration: soon\n");

    assert_string_equal(stored_leader(rig), "team02");
    rig_serve(rig);
    assert_contains(jury_sees(rig, "status"), "contest.yaml:3");
    assert_string_equal(rig_judge(rig, "team03", SUM_RIGHT), "AC");
    assert_contains(agon(rig, "team03", "statement", "A").out, "Print a + b.");

    const char *copy = scratch_path(scratch_folder(), "copy");
    assert_status(agon(rig, NULL, "backup", rig_folder(rig), copy), 0);
    stop(rig);
    GSubprocess *promoted = rig_launch(
        rig, NULL, (const char *[]){"promote", copy, "--listen=127.0.0.1:0", "--slots=0", NULL});
    assert_contains(rig_read_line(promoted), "ready on");
}

static void before_the_start_a_mistake_stops_the_broker(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    stop(rig);
    rig_write(rig, "contest.yaml", SETTINGS "duration: soon\n");

    assert_status(agon(rig, NULL, "serve", rig_folder(rig), "--listen=127.0.0.1:0"), 2);
}

/* As a power cut leaves files that were never synced. */
static void empty_the_stored_files(Rig *rig)
{
    shell(rig_folder(rig), "chmod u+w state/files/*; truncate -s 0 state/files/*");
}

static void a_damaged_stored_test_is_restored_or_else_holds_its_problem(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    RULE(rig, "start");
    stop(rig);
    empty_the_stored_files(rig);
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
    assert_string_equal(rig_judge(rig, "team01", SUM_RIGHT), "AC");
    stop(rig);

    empty_the_stored_files(rig);
    folder_remove(scratch_path(rig_folder(rig), "problems"));
    rig_serve(rig);

    assert_contains(jury_sees(rig, "status"), "is damaged");
    assert_contains(jury_sees(rig, "rulings"), "hold-judging");
}

static void the_store_has_every_setting_and_no_password(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name,password\nteam01,One,canary-word\n");
    rig_write(rig, "contest.yaml",
              SETTINGS "start_time: 2031-05-06T07:08:09.5+03:00\nduration: 1:30:01\n"
                       "scoreboard_freeze_duration: 17m\nscoring: ioi\nruns_per_problem: 7\n");
    rig_serve(rig);
    restart(rig);

    assert_contains(reload(rig).out, "The files are as the broker has them.");
    stop(rig);
    assert_string_equal(shell(rig_folder(rig), "cat state/contest.db* | grep -ac canary-word || :"),
                        "0\n");
}

/* ---- A printed slip works until someone resets it. */

static int log_in_with(Rig *rig, char *const *slip)
{
    return rig_agon_in(rig, slip, (const char *[]){"runs", NULL}).status;
}

static void a_slip_outlasts_a_wrong_roster_and_the_loss_of_the_lists(void **state)
{
    Rig *rig = *state;
    rig_write(rig, "teams.csv", "login,name\nteam01,One\n");
    rig_serve(rig);
    g_auto(GStrv) slip = rig_environment(rig, "team01");
    const char *password = rig_password(rig, "team01");

    rig_write(rig, "teams.csv", "login,name\nother,Other\n");
    assert_contains(reload(rig).out, "have left the roster and cannot log in: team01.");
    assert_int_equal(log_in_with(rig, slip), 1);
    rig_write(rig, "teams.csv", "login,name\nteam01,One\n");
    assert_status(reload(rig), 0);
    assert_int_equal(log_in_with(rig, slip), 0);

    shell(rig_folder(rig), "rm state/passwords.csv");
    restart(rig);
    assert_string_equal(rig_password(rig, "team01"), password);

    shell(rig_folder(rig), "rm state/*passwords.csv");
    restart(rig);
    assert_int_equal(log_in_with(rig, slip), 0);
    assert_contains(agon(rig, NULL, "slips", rig_folder(rig), "--role=admin").err,
                    "lacks the password of admin");
}

/* A rehearsal is carried too, and must not seem to have changed the contest's passwords. */
static void carrying_is_not_reported_as_an_edit(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *next = scratch_path(scratch_folder(), "next");
    assert_status(agon(rig, NULL, "init", next), 0);

    Ran carried = agon(rig, NULL, "carry", rig_folder(rig), next);

    assert_status(carried, 0);
    assert_lacks(carried.err, "new password");
}

static void a_mistake_in_the_list_is_named_and_does_not_stop_the_contest(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    RULE(rig, "start");
    g_auto(GStrv) admin = rig_environment(rig, "admin");
    g_auto(GStrv) team = rig_environment(rig, "team01");
    const char *path = rig_write(rig, "state/passwords.csv", "a typo\n");

    assert_contains(rig_agon_in(rig, admin, (const char *[]){"jury", "reload", NULL}).err,
                    "passwords.csv:1");
    stop(rig);
    rig_serve_with_slots(rig, 1);

    assert_contains(rig_agon_in(rig, admin, (const char *[]){"jury", "status", NULL}).out,
                    "passwords.csv:1");
    const char *source = rig_source(rig, "a.py", SUM_RIGHT);
    assert_status(rig_agon_in(rig, team, (const char *[]){"submit", source, "--wait", NULL}), 0);
    assert_string_equal(shell(rig_folder(rig), "cat %s", path), "a typo\n");
}

static void a_reset_that_is_not_stored_leaves_the_list_alone(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *list = shell(rig_folder(rig), "cat state/*passwords.csv");
    g_free(store_rows(rig_folder(rig), "CREATE TRIGGER fault BEFORE UPDATE ON accounts"
                                       " BEGIN SELECT RAISE(ABORT, 'a broken rule'); END"));

    assert_int_not_equal(agon(rig, "admin", "jury", "reset-password", "team01").status, 0);

    assert_string_equal(shell(rig_folder(rig), "cat state/*passwords.csv"), list);
    assert_status(agon(rig, "team01", "runs"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_preview_names_differences_and_ranks_and_changes_nothing),
        rig_test(a_restart_is_a_reload_and_is_logged_like_one),
        rig_test(finalized_results_outlast_an_edit_until_finalizing_is_undone),
        rig_test(after_finalizing_a_name_may_be_corrected_but_not_who_is_ranked),
        rig_test(a_new_freeze_does_not_hide_finalized_results),
        rig_test(a_longer_duration_does_not_reopen_the_analysis),
        rig_test(a_mistyped_duration_does_not_end_an_olympiad),
        rig_test(letters_shift_only_before_teams_have_seen_them),
        rig_test(a_run_names_its_problem_by_id),
        rig_test(a_run_that_arrives_during_a_reload_keeps_its_problem),
        rig_test(the_ledgers_that_a_reload_compares_are_of_one_moment),
        rig_test(a_scored_contest_keeps_the_proof_of_a_problem_without_points),
        rig_test(a_reload_drops_no_session),
        rig_test(the_later_of_a_ruling_and_an_edit_gives_the_limit),
        rig_test(a_started_contest_is_served_promoted_and_exported_without_its_files),
        rig_test(before_the_start_a_mistake_stops_the_broker),
        rig_test(a_damaged_stored_test_is_restored_or_else_holds_its_problem),
        rig_test(the_store_has_every_setting_and_no_password),
        rig_test(a_slip_outlasts_a_wrong_roster_and_the_loss_of_the_lists),
        rig_test(carrying_is_not_reported_as_an_edit),
        rig_test(a_mistake_in_the_list_is_named_and_does_not_stop_the_contest),
        rig_test(a_reset_that_is_not_stored_leaves_the_list_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
