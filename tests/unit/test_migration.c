/* The real store, with made-up formats in place of those of broker/store/schema.c. */
#include "broker/store/schema.h"
#include "broker/store/store.h"
#include "tests/support/testing.h"

#include <sqlite3.h>

const char *const schema_steps[] = {
    "CREATE TABLE teams (id INTEGER PRIMARY KEY, name TEXT);"
    "CREATE TABLE runs (team INTEGER REFERENCES teams);",

    "ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'old';",

    "CREATE TABLE new_teams (id INTEGER PRIMARY KEY, name TEXT UNIQUE);"
    "INSERT INTO new_teams SELECT * FROM teams WHERE name NOTNULL;"
    "DROP TABLE teams; ALTER TABLE new_teams RENAME TO teams;",
};
const size_t schema_version = G_N_ELEMENTS(schema_steps);

static int add_row(void *text, int count, char **cells, char **names)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s ", cells[i] ? cells[i] : "null");
    return 0;
}

/* The rows that it gives, as a loan. */
static const char *execute(const char *path, const char *sql)
{
    sqlite3 *database = NULL;
    g_autoptr(GString) text = g_string_new("");
    sqlite3_open(path, &database);
    assert_int_equal(sqlite3_exec(database, sql, add_row, text, NULL), SQLITE_OK);
    sqlite3_close(database);
    return g_intern_string(text->str);
}

static const char *first_format_with(const char *teams)
{
    const char *path = scratch_path(scratch_folder(), "contest.db");
    g_autofree char *sql = g_strdup_printf(
        "%s INSERT INTO teams VALUES %s; INSERT INTO runs VALUES (2); PRAGMA user_version = 1",
        schema_steps[0], teams);
    execute(path, sql);
    return path;
}

#define CONTENTS "PRAGMA user_version; SELECT * FROM teams; SELECT * FROM runs;"

static void every_later_step_is_taken_even_one_that_rebuilds_a_table(void **state)
{
    const char *path = first_format_with("(1, 'a'), (2, 'b')");
    g_autoptr(GError) error = NULL;
    Store *store = store_open(path, STORE_WRITE, &error);
    assert_no_error(error);

    store_write(store, "INSERT INTO runs VALUES (?, '')", NUMBER(3));
    assert_false(store_commit(store, &error));
    assert_contains(error->message, "FOREIGN KEY");
    store_free(store);
    assert_string_equal(execute(path, CONTENTS), "3 1 a 2 b 2 old ");
}

static void a_step_that_fails_or_orphans_a_row_leaves_the_store_as_it_was(void **state)
{
    static const char *const cases[][2] = {{"(1, 'a'), (2, 'a')", "UNIQUE"},
                                           {"(1, 'a'), (2, NULL)", "would lose"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = first_format_with(cases[i][0]);
        const char *before = execute(path, CONTENTS "SELECT sql FROM sqlite_schema");
        g_autoptr(GError) error = NULL;

        assert_null(store_open(path, STORE_WRITE, &error));

        assert_contains(error->message, cases[i][1]);
        assert_string_equal(execute(path, CONTENTS "SELECT sql FROM sqlite_schema"), before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_later_step_is_taken_even_one_that_rebuilds_a_table),
        cmocka_unit_test(a_step_that_fails_or_orphans_a_row_leaves_the_store_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
