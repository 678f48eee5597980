#include "tests/support/standby_rig.h"

#include "tests/support/network_rig.h"

#include <sqlite3.h>
#include <string.h>

static const char *join(const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    return g_intern_string(text);
}

static void start(Pair *pair, Machine *machine, const char *login, const char *const *arguments)
{
    if (machine->host)
        network_enter(machine->host);
    machine->process = rig_launch(pair->rig, login, arguments);
}

static void start_broker(Pair *pair, const char *command)
{
    start(pair, &pair->jury, NULL,
          (const char *[]){command, pair->jury.folder, "--slots=0", "--listen", pair->jury.address,
                           "--standby", pair->standby.address, NULL});
    const char *line = rig_read_line(pair->jury.process);
    assert_contains(line, "ready on ");
    pair->jury.address = line + strlen("ready on ");
}

Pair pair_open(Rig *rig, const char *jury_host, const char *standby_host)
{
    Pair pair = {rig,
                 {jury_host, "127.0.0.1:0", rig_folder(rig), NULL},
                 {standby_host, "127.0.0.2:0", scratch_folder(), NULL}};
    if (jury_host) {
        pair.jury.address = join(network_address(jury_host), ":7450");
        pair.standby.address = join(network_address(standby_host), ":7450");
    } else {
        /* To find a free port. */
        pair_serve(&pair);
        pair.standby.address = join("127.0.0.2", strchr(pair.jury.address, ':'));
        rig_stop(pair.jury.process, SIGTERM);
    }
    pair_serve(&pair);
    return pair;
}

void pair_serve(Pair *pair)
{
    start_broker(pair, "serve");
}

void pair_start_standby(Pair *pair)
{
    start(pair, &pair->standby, "standby", (const char *[]){"standby", pair->standby.folder, NULL});
}

void pair_promote(Pair *pair)
{
    Machine dead = pair->jury;
    pair->jury = pair->standby;
    pair->standby = (Machine){dead.host, dead.address, scratch_folder(), NULL};
    start_broker(pair, "promote");
}

static int add_row(void *text, int count, char **cells, char **names)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s\t", cells[i] ? cells[i] : "NULL");
    g_string_append_c(text, '\n');
    return 0;
}

static bool read_rows(const char *folder, int flags, const char *sql, GString *text)
{
    g_autofree char *path = g_build_filename(folder, "state", "contest.db", NULL);
    sqlite3 *database = NULL;
    sqlite3_open_v2(path, &database, flags, NULL);
    sqlite3_busy_timeout(database, MS_PER_MIN);
    bool is_read = sqlite3_exec(database, sql, add_row, text, NULL) == SQLITE_OK;
    sqlite3_close(database);
    return is_read;
}

char *store_rows(const char *folder, const char *sql)
{
    GString *text = g_string_new(NULL);
    if (!read_rows(folder, SQLITE_OPEN_READWRITE, sql, text))
        fail_msg("the store in %s cannot do this: %s", folder, sql);
    return g_string_free(text, false);
}

int64_t store_number(const char *folder, const char *sql)
{
    g_autofree char *rows = store_rows(folder, sql);
    return g_ascii_strtoll(rows, NULL, 10);
}

/* SQL that lists every table's rows in order, but for what ties the time to one machine. */
static char *make_dump_sql(const char *folder)
{
    return store_rows(
        folder, "SELECT 'SELECT id, epoch, first_run FROM contest;' UNION ALL"
                " SELECT 'SELECT ' || group_concat('quote(' || c.name || ')', ' || ') || ' FROM '"
                " || t.name || ' ORDER BY 1;' FROM sqlite_schema AS t, pragma_table_info(t.name)"
                " AS c WHERE t.type = 'table' AND t.name != 'contest' GROUP BY t.name");
}

static bool are_stores_equal(const Pair *pair, const char *dump_sql)
{
    g_autoptr(GString) original = g_string_new(NULL);
    g_autoptr(GString) copy = g_string_new(NULL);
    return read_rows(pair->standby.folder, SQLITE_OPEN_READONLY, dump_sql, copy) &&
           read_rows(pair->jury.folder, SQLITE_OPEN_READONLY, dump_sql, original) &&
           g_string_equal(original, copy);
}

void pair_await_copy(const Pair *pair)
{
    g_autofree char *dump_sql = make_dump_sql(pair->jury.folder);
    for (int64_t end_mono_ms = now_mono_ms() + MS_PER_MIN; !are_stores_equal(pair, dump_sql);) {
        if (now_mono_ms() > end_mono_ms)
            fail_msg("the standby's store does not become the broker's");
        g_usleep(100 * US_PER_MS);
    }
}
