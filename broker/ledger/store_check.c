#include "broker/ledger/store_check.h"

#include "broker/ledger/rejudges.h"
#include "broker/ledger/tasks.h"
#include "shared/base/error.h"
#include "shared/base/text.h"

#define CURE                                                                                      \
    "Agon has removed nothing. Use the Agon that wrote the store, correct the row with sqlite3, " \
    "or promote a backup"

static bool is_ruling_kind(const char *name)
{
    return ruling_kind_parse(name) != RULING_KIND_COUNT;
}

static bool is_verdict(const char *code)
{
    return verdict_parse(code) != VERDICT_NONE;
}

static bool is_role(const char *name)
{
    return text_index_of(name, role_names, ROLE_COUNT) >= 0;
}

typedef struct {
    const char *table;
    const char *column;
    const char *names_sql;
    const char *row_sql; /* The first that has a name. */
    bool (*is_known)(const char *name);
} NameColumn;

#define NAME_COLUMN(table, column, is_known)                                                 \
    {                                                                                        \
        table, column, "SELECT DISTINCT " column " FROM " table " WHERE " column " NOTNULL", \
            "SELECT min(rowid) FROM " table " WHERE CAST(" column " AS TEXT) = ?", is_known  \
    }

static const NameColumn name_columns[] = {
    NAME_COLUMN("rulings", "kind", is_ruling_kind),
    NAME_COLUMN("rulings", "verdict", is_verdict),
    NAME_COLUMN("judgings", "verdict", is_verdict),
    NAME_COLUMN("rejudge_decisions", "decision", rejudge_decision_is_known),
    NAME_COLUMN("accounts", "role", is_role),
    NAME_COLUMN("added_accounts", "role", is_role),
    NAME_COLUMN("tasks", "kind", task_kind_is_known),
    NAME_COLUMN("task_changes", "state", task_state_is_known),
};

static bool check_names(Store *store, const NameColumn *column, GError **error)
{
    g_autoptr(Rows) names = store_read_values(store, column->names_sql, NULL);
    while (rows_next(names)) {
        const char *name = rows_text(names, 0);
        if (column->is_known(name))
            continue;
        g_autoptr(Rows) row =
            store_read_values(store, column->row_sql, (const Parameter[]){TEXT(name)});
        return error_set(
            error, ERROR_INPUT, "state/contest.db: row %u of %s has the unknown %s \"%s\". " CURE,
            rows_next(row) ? rows_count(row, 0) : 0, column->table, column->column, name);
    }
    return true;
}

/* The broker's own writes keep these references, but sqlite3 does not unless it is told to.
 * A judging without its run is passed over when it is read, and there may be a million. */
static bool check_references(Store *store, GError **error)
{
    static const char *const tables[] = {"rulings",        "runs",    "rejudge_decisions",
                                         "clarifications", "answers", "tasks"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(Rows) rows = store_read(
            store, "SELECT \"rowid\", parent FROM pragma_foreign_key_check(?)", TEXT(tables[i]));
        if (rows_next(rows))
            return error_set(error, ERROR_INPUT,
                             "state/contest.db: row %u of %s refers to a row that %s lacks. " CURE,
                             rows_count(rows, 0), tables[i], rows_text(rows, 1));
    }
    return true;
}

/* The column that a ruling of this kind needs and this one lacks, or NULL. */
static const char *missing_column(const Rows *rows)
{
    enum { ID, KIND, TEAM, PROBLEM, TARGET, VERDICT, ADDRESS, HAS_SOUND_SUBTASK };
    RulingKind kind = ruling_kind_parse(rows_text(rows, KIND));
    RulingSubject subject = ruling_forms[kind].subject;
    int64_t target = rows_number(rows, TARGET);
    bool needs_team =
        subject == ABOUT_TEAM || subject == ABOUT_TEAM_OR_ROOM || subject == ABOUT_ACCOUNT;
    if (needs_team && !rows_text(rows, TEAM))
        return "team";
    if (subject == ABOUT_PROBLEM && !rows_text(rows, PROBLEM))
        return "problem";
    if (subject == ABOUT_RULING && (target < 1 || target >= rows_number(rows, ID)))
        return "target";
    if (kind == RULING_VERDICT && !rows_text(rows, VERDICT))
        return "verdict";
    if (kind == RULING_BIND && !rows_text(rows, ADDRESS))
        return "address";
    return rows_number(rows, HAS_SOUND_SUBTASK) ? NULL : "subtask_index";
}

static bool check_rulings(Store *store, GError **error)
{
    g_autoptr(Rows) rows = store_read_all(
        store, "SELECT id, kind, team, problem, target, verdict, address,"
               " subtask ISNULL OR subtask_index BETWEEN 0 AND 100000 FROM rulings ORDER BY id");
    /* The ledger numbers them as it reads them, so after a gap each undo would hit another. */
    for (uint32_t id = 1; rows_next(rows); id++) {
        if (rows_number(rows, 0) != id)
            return error_set(error, ERROR_INPUT,
                             "state/contest.db: row %u of rulings is missing. Put it back with "
                             "sqlite3, or promote a backup",
                             id);
        if (missing_column(rows))
            return error_set(error, ERROR_INPUT,
                             "state/contest.db: row %u of rulings has no valid %s. " CURE, id,
                             missing_column(rows));
    }
    return true;
}

bool store_check(Store *store, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(name_columns); i++)
        if (!check_names(store, &name_columns[i], error))
            return false;
    return check_references(store, error) && check_rulings(store, error);
}
