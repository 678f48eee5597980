/* Old stores, and the secrets beside them. Each folder in stores/ is a contest that was played
 * under the format of its name: the store as SQL, and what the jury's commands printed then. */
#include "broker/store/schema.h"
#include "shared/base/files.h"
#include "tests/support/shell.h"
#include "tests/support/standby_rig.h"

#include <signal.h>
#include <sqlite3.h>

#define STORES AGON_SOURCE_DIR "/tests/system/stores"
#define SCHEMA "SELECT sql FROM sqlite_schema ORDER BY name"

static const char *fixture_of(size_t format)
{
    g_autofree char *name = g_strdup_printf("%zu", format);
    return scratch_path(STORES, name);
}

static void execute(const char *folder, const char *sql)
{
    assert_true(folder_make(scratch_path(folder, "state"), NULL));
    sqlite3 *database = NULL;
    sqlite3_open(scratch_path(folder, "state/contest.db"), &database);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

static void write_store(const char *folder, const char *fixture)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) sql = file_read(scratch_path(fixture, "store.sql"), MIB, &error);
    assert_no_error(error);
    execute(folder, g_bytes_get_data(sql, NULL));
}

/* If this fails, leave the old step as it was. Add a step, and a folder for the new format. */
static void a_format_never_changes_and_has_a_fixture_with_a_row_in_every_table(void **state)
{
    const char *stepped = scratch_folder();
    for (size_t format = 1; format <= schema_version; format++) {
        const char *kept = scratch_folder();
        write_store(kept, fixture_of(format));
        execute(stepped, schema_steps[format - 1]);
        g_autofree char *then = store_rows(kept, SCHEMA);
        g_autofree char *now = store_rows(stepped, SCHEMA);
        assert_string_equal(now, then);
        assert_int_equal(store_number(kept, "PRAGMA user_version"), format);

        g_autofree char *empty_tables = store_rows(
            kept, "SELECT group_concat(format('SELECT ''%s'' WHERE NOT EXISTS (SELECT * FROM %s)',"
                  " name, name), ' UNION ') FROM sqlite_schema WHERE type = 'table'");
        g_autofree char *names = store_rows(kept, empty_tables);
        assert_string_equal(names, "");
    }
}

/* Later versions may print more fields. */
static void assert_still_holds(const json_t *now, json_t *then)
{
    const char *key = NULL;
    json_t *value = NULL;
    if (json_is_object(then)) {
        json_object_foreach(then, key, value) assert_still_holds(json_object_get(now, key), value);
    } else if (json_is_array(then)) {
        assert_int_equal(json_array_size(now), json_array_size(then));
        for (size_t i = 0; i < json_array_size(then); i++)
            assert_still_holds(json_array_get(now, i), json_array_get(then, i));
    } else {
        g_autofree char *now_text = json_dumps(now, JSON_ENCODE_ANY);
        g_autofree char *then_text = json_dumps(then, JSON_ENCODE_ANY);
        assert_string_equal(now_text ? now_text : "absent", then_text);
    }
}

static void assert_prints_as_it_did(Rig *rig, const char *fixture)
{
    json_auto_t *printed = json_load_file(scratch_path(fixture, "printed.json"), 0, NULL);
    assert_non_null(json_object_get(printed, "standings --json"));
    const char *command = NULL;
    json_t *then = NULL;
    json_object_foreach(printed, command, then)
    {
        g_auto(GStrv) words = g_strsplit(command, " ", -1);
        assert_still_holds(rig_agon(rig, "admin", (const char *const *)words).json, then);
    }
}

static void serve_fixture(Rig *rig, const char *fixture)
{
    folder_remove(rig_folder(rig));
    assert_true(folder_copy(scratch_path(fixture, "contest"), rig_folder(rig), NULL));
    write_store(rig_folder(rig), fixture);
    rig_serve(rig);
}

static void a_store_of_each_format_opens_whole(void **state)
{
    Rig *rig = *state;
    for (size_t format = 1; format <= schema_version; format++) {
        serve_fixture(rig, fixture_of(format));
        assert_prints_as_it_did(rig, fixture_of(format));
        assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
        assert_int_equal(store_number(rig_folder(rig), "PRAGMA user_version"), schema_version);
    }
}

/* The owls' runs scored (30, 0, 0) and (0, 40, 0), and the first was overridden to 35. */
static void overrides_of_format_1_keep_their_arithmetic(void **state)
{
    Rig *rig = *state;
    serve_fixture(rig, STORES "/1-overrides");
    assert_prints_as_it_did(rig, STORES "/1-overrides");
    assert_int_equal(rig_stop(rig_broker(rig), SIGTERM), 0);
    rig_serve(rig);
    assert_prints_as_it_did(rig, STORES "/1-overrides");

    assert_status(agon(rig, "admin", "jury", "undo", "6", "--reason=Appeal"), 0);
    assert_status(agon(rig, "admin", "jury", "override", "1", "WA", "35", "--reason=Again"), 0);

    assert_string_equal(json_at(agon(rig, "admin", "standings", "--json").json, "rows.0.score"),
                        "75");
}

/* All that it prints goes into shown/, with the command lines of the broker and its tester. */
static const char busy_day[] =
    "umask 000; mkdir shown; agon init cup >shown/init 2>&1\n"
    "agon serve cup --listen 127.0.0.1:0 --metrics shown/metrics --scoreboard shown/page"
    " >shown/broker 2>&1 & broker=$!; trap 'kill $broker' EXIT\n"
    "until grep -q 'ready on' shown/broker; do kill -0 $broker; sleep 0.1; done\n"
    "export AGON_CONNECT=cup/state/connect\n"
    "as() { login=$1; shift; AGON_LOGIN=$login"
    " AGON_PASSWORD=$(grep \"^$login,\" cup/state/passwords.csv | cut -d, -f2) agon \"$@\"; }\n"
    "{ as admin jury start; as team01 submit --wait cup/problems/sum/submissions/accepted/sum.c\n"
    "  cp -p cup/state/passwords.csv cup/state/before.csv\n"
    "  as admin jury add-account late >/dev/null; as admin jury reset-password team02 >/dev/null\n"
    "  AGON_LOGIN=team01 AGON_PASSWORD=mistyped-password agon runs || true\n"
    "  for list in log teams testers status; do as admin jury $list --json; done\n"
    "  for format in csv tsv html feed scoreboard sources archive; do\n"
    "    agon export cup --format $format --output $format.tar.gz\n"
    "    gzip -dcf $format.tar.gz; done\n"
    "  agon slips cup; agon backup cup copy\n"
    "  for pid in $broker $(cat /proc/$broker/task/*/children); do cat /proc/$pid/cmdline; done\n"
    "} >shown/commands 2>&1\n"
    "{ cat cup/state/*.csv | cut -d, -f2 | grep -e -; echo mistyped-password;"
    " cat cup/state/broker.key; } >secrets\n";

static void keys_and_passwords_are_their_owners_alone(void **state)
{
    const char *home = scratch_folder();
    shell(home, "%s", busy_day);

    assert_contains(shell(home, "cat shown/broker"), "ready to judge");
    assert_contains(shell(home, "tr '\\0' ' ' <shown/commands | tail -n 1"), "tester --slots=1");
    assert_string_equal(shell(home, "grep -rlFf secrets shown || true"), "");
    const char *holders = "grep -rlFf secrets cup copy | sort";
    assert_contains(shell(home, "%s", holders), "copy/state/broker.key\n");
    assert_contains(shell(home, "%s", holders), "cup/state/passwords.csv\n");
    assert_lacks(shell(home, "%s", holders), "contest.db");
    assert_string_equal(shell(home, "find $(%s) -perm /077", holders), "");
    assert_string_equal(shell(home, "stat -c %%a cup/state copy/state"), "700\n700\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_format_never_changes_and_has_a_fixture_with_a_row_in_every_table),
        rig_test(a_store_of_each_format_opens_whole),
        rig_test(overrides_of_format_1_keep_their_arithmetic),
        cmocka_unit_test(keys_and_passwords_are_their_owners_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
