/* A store with rows that Agon cannot understand, as from a later Agon or an edit with sqlite3. */
#include "tests/support/shell.h"
#include "tests/support/standby_rig.h"

#include <signal.h>
#include <sqlite3.h>

#define FACTS                                                              \
    "SELECT kind || id FROM rulings UNION ALL SELECT team || id FROM runs" \
    " UNION ALL SELECT verdict || id FROM judgings"

static void given_played_contest(Rig *rig)
{
    rig_start_contest(rig);
    assert_string_equal(rig_judge(rig, "team01", SUM_WRONG), "WA");
    assert_status(agon(rig, "admin", "jury", "rejudge", "team:team01", "--apply", "--reason=Test"),
                  0);
    assert_status(agon(rig, "admin", "jury", "override", "1", "AC", "--reason=Test"), 0);
    assert_status(agon(rig, "admin", "jury", "penalty", "team01", "5", "--reason=Test"), 0);
    assert_status(agon(rig, "admin", "jury", "undo", "3", "--reason=Test"), 0);
    assert_status(agon(rig, "admin", "jury", "add-account", "late"), 0);
    assert_status(agon(rig, "team02", "call"), 0);
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
}

static void execute(const char *folder, const char *sql)
{
    sqlite3 *database = NULL;
    sqlite3_open(scratch_path(folder, "state/contest.db"), &database);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    assert_true(sqlite3_total_changes(database) > 0);
    sqlite3_close(database);
}

static void what_cannot_be_understood_is_named_and_nothing_is_lost(void **state)
{
    static const char *const damages[][2] = {
        {"UPDATE rulings SET kind = 'pardon' WHERE id = 3",
         "row 3 of rulings has the unknown kind \"pardon\""},
        {"UPDATE rulings SET verdict = 'OK?' WHERE id = 2", "rulings has the unknown verdict"},
        {"UPDATE rulings SET verdict = NULL", "row 2 of rulings has no valid verdict"},
        {"UPDATE rulings SET team = NULL", "row 3 of rulings has no valid team"},
        {"UPDATE rulings SET kind = 'withdraw' WHERE id = 3", "has no valid problem"},
        {"UPDATE rulings SET target = 9 WHERE id = 4", "row 4 of rulings has no valid target"},
        {"UPDATE rulings SET subtask = 'a', subtask_index = -1 WHERE id = 2", "subtask_index"},
        {"DELETE FROM rulings WHERE id = 2", "row 2 of rulings is missing"},
        {"UPDATE judgings SET verdict = 'ILE'", "judgings has the unknown verdict \"ILE\""},
        {"UPDATE rejudge_decisions SET decision = 'put off'", "unknown decision"},
        {"UPDATE added_accounts SET role = 'coach'", "added_accounts has the unknown role"},
        {"INSERT INTO accounts (login, name, role, key_origin) VALUES ('old', 'Old', 'coach', '')",
         "of accounts has the unknown role"},
        {"UPDATE tasks SET kind = 'lunch'", "tasks has the unknown kind"},
        {"INSERT INTO task_changes (task, state, awaits_printer, changed_unix_ms)"
         " VALUES (1, 'lost', 0, 0)",
         "unknown state"},
        {"UPDATE runs SET team = 'nobody'", "row 1 of runs refers to a row that accounts lacks"},
        {"UPDATE runs SET problem = 'nothing'",
         "row 1 of runs refers to a row that problems lacks"},
    };
    Rig *rig = *state;
    given_played_contest(rig);
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        const char *copy = scratch_folder();
        shell(copy, "cp -a %s/. .", rig_folder(rig));
        execute(copy, damages[i][0]);
        g_autofree char *before = store_rows(copy, FACTS);

        Ran read = shell_try(copy, "agon standings --contest .");
        Ran served = shell_try(copy, "timeout 30 agon serve . --listen 127.0.0.1:0");

        assert_contains(read.err, damages[i][1]);
        assert_status(read, 2);
        assert_contains(served.err, damages[i][1]);
        assert_status(served, 2);
        g_autofree char *after = store_rows(copy, FACTS);
        assert_string_equal(after, before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(what_cannot_be_understood_is_named_and_nothing_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
