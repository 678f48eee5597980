/* The rosters of ICPC contest packages. Teams, accounts, groups and organizations each have a file,
 * as JSON, YAML or the older TSV, and refer to each other by id. Systems add properties of their
 * own to these, so unknown ones are passed over. */
#include "shared/contest/roster_draft.h"

#include "shared/base/keys.h"
#include "shared/base/yaml_file.h"
#include "shared/contest/csv_file.h"

#include <string.h>

/* Of a group or an organization. Each of its teams gets a copy. */
#define LONGEST_SHARED_NAME_BYTES 1000

typedef enum { PART_TEAMS, PART_ACCOUNTS, PART_GROUPS, PART_ORGANIZATIONS, PART_COUNT } Part;

static const struct {
    const char *names[5];
    const char *tsv_columns[6]; /* Under the names that JSON has for them. */
} parts[PART_COUNT] = {
    [PART_TEAMS] = {{"teams.json", "teams.yaml", "teams2.tsv", "teams.tsv"},
                    {"id", "icpc_id", "group_ids", "name", "organization"}},
    [PART_ACCOUNTS] = {{"accounts.yaml", "accounts.json", "accounts.tsv"},
                       {"type", "name", "username", "password"}},
    [PART_GROUPS] = {{"groups.json", "groups.yaml", "groups.tsv"}, {"id", "name"}},
    [PART_ORGANIZATIONS] = {{"organizations.json", "organizations.yaml"}, {0}},
};

typedef struct {
    RosterDraft *draft;
    Document *documents[PART_COUNT]; /* Each NULL, or a list of maps. */
    GHashTable *by_id[PART_COUNT];
    GHashTable *teams_with_account;
} Package;

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, G_CSET_DIGITS)];
}

/* The format has tabs and no quoting, but a spreadsheet saves the file in its own way. */
static GPtrArray *split_tsv(const char *text, const Document *document)
{
    char separator = strchr(text, '\t') ? '\t' : strchr(text, ';') ? ';' : ',';
    bool is_quoted = separator != '\t' ||
                     g_regex_match_simple(
                         "(?m)^\"|\\t\"(?:[^\"\\t\\n]*\"\")++[^\"\\t\\n]*\"(?:\\t|$)", text, 0, 0);
    unsigned broken_line = 0;
    GPtrArray *rows = csv_rows_parse(text, separator, is_quoted ? '"' : '\0', &broken_line);
    csv_report_broken_line(document, broken_line);
    return rows;
}

static void add_tsv_row(Document *document, const CsvRow *row, const char *const *columns)
{
    Value *map = document_add(document, document->root, VALUE_MAP, NULL, row->line);
    for (guint i = 0; columns[i]; i++) {
        const char *cell = csv_row_cell(row, i);
        /* The ICPC's own export writes null for an id that is not given yet. */
        if (strcmp(cell, "null") == 0 && strstr(columns[i], "id"))
            continue;
        if (*cell && !is_number(cell) && strcmp(columns[i], "id") == 0)
            value_error(map, "the first cell is \"%s\"; write a whole number, or remove the row",
                        cell);
        document_add_text(document, map, columns[i], cell, row->line);
    }
}

static Document *parse_tsv(const char *text, const char *const *columns, const char *path,
                           Findings *findings)
{
    Document *document = document_new(path, findings);
    document_add(document, NULL, VALUE_LIST, NULL, 0);
    g_autoptr(GPtrArray) rows = split_tsv(text, document);
    for (guint i = 0; i < rows->len; i++) {
        const CsvRow *row = rows->pdata[i];
        /* A title, or the version line, such as "teams 1", which some systems leave out. */
        bool is_heading = value_count(document->root) == 0 && row->cells->len <= 2 &&
                          !is_number(csv_row_cell(row, 0));
        if (!is_heading)
            add_tsv_row(document, row, columns);
    }
    return document;
}

static Document *load_part(const RosterDraft *draft, const char *path, Part part)
{
    if (g_ascii_strcasecmp(strrchr(path, '.'), ".tsv") == 0) {
        g_autofree char *text = roster_draft_read(draft, path);
        return text ? parse_tsv(text, parts[part].tsv_columns, path, draft->findings) : NULL;
    }
    g_autoptr(Document) document = yaml_file_load(path, draft->findings);
    return document && value_expect(document->root, VALUE_LIST) ? g_steal_pointer(&document) : NULL;
}

static const char *text_of(const Value *record, const char *key)
{
    const Value *value = value_find(record, key);
    return value ? value->text : "";
}

static bool require(const Value *record, const char *key)
{
    if (!*text_of(record, key))
        value_error(record, "%s is missing; add it", key);
    return *text_of(record, key);
}

/* Team 7 and team 007 are the same. */
static char *plain_id(const char *id)
{
    return (char *)(is_number(id) ? id + MIN(strspn(id, "0"), strlen(id) - 1) : id);
}

/* A team without a number goes by its external id. */
static const char *id_of(const Value *record)
{
    return text_of(record, *text_of(record, "id") ? "id" : "icpc_id");
}

static guint count_records(const Package *package, Part part)
{
    return package->documents[part] ? value_count(package->documents[part]->root) : 0;
}

static const Value *record_at(const Package *package, Part part, guint index)
{
    return value_at(package->documents[part]->root, index);
}

static const Value *find_record(const Package *package, Part part, const char *id)
{
    return g_hash_table_lookup(package->by_id[part], plain_id(id));
}

static void index_records(const Package *package, Part part)
{
    for (guint i = 0; part != PART_ACCOUNTS && i < count_records(package, part); i++) {
        const Value *record = record_at(package, part, i);
        const char *id = id_of(record);
        if ((!*id && !require(record, "id")) || !require(record, "name"))
            continue;
        const Value *earlier = find_record(package, part, id);
        if (part != PART_TEAMS && strlen(text_of(record, "name")) > LONGEST_SHARED_NAME_BYTES)
            value_error(record, "this name is longer than %d bytes; shorten it",
                        LONGEST_SHARED_NAME_BYTES);
        else if (earlier)
            value_error(record, "the id %s is already on line %u; give each its own", id,
                        earlier->line);
        else
            g_hash_table_insert(package->by_id[part], plain_id(id), (void *)record);
    }
}

static void copy_line(const Value *record, const char *key, char **field)
{
    const Value *value = record ? value_find(record, key) : NULL;
    if (value)
        key_read_line(value, NULL, field);
}

/* The name of what a team refers to, or else the id; of several, the first. */
static void copy_reference(const Package *package, Part part, const Value *id, char **field)
{
    if (id && id->kind == VALUE_LIST)
        id = value_count(id) > 0 ? value_at(id, 0) : NULL;
    if (!id)
        return;
    key_read_line(id, NULL, field);
    copy_line(find_record(package, part, id->text), "name", field);
}

static void describe_team(const Package *package, const Value *team, Account *account)
{
    copy_line(team, "name", &account->name);
    copy_line(team, "display_name", &account->name);
    copy_line(team, "label", &account->seat);
    copy_line(team, "organization", &account->organization);
    copy_reference(package, PART_ORGANIZATIONS, value_find(team, "organization_id"),
                   &account->organization);
    copy_reference(package, PART_GROUPS, value_find(team, "group_ids"), &account->group);
    bool is_hidden = false;
    if (value_find(team, "hidden"))
        key_read_flag(value_find(team, "hidden"), NULL, &is_hidden);
    account->is_ranked = !is_hidden;
}

/* In accounts.tsv a team's number is the end of its login. */
static const char *team_id_of(const Value *record)
{
    if (*text_of(record, "team_id"))
        return text_of(record, "team_id");
    const char *login = text_of(record, "username");
    const char *digits = login + strlen(login);
    while (digits > login && g_ascii_isdigit(digits[-1]))
        digits--;
    return *digits ? digits : login;
}

static void join_team(const Package *package, const Value *record, Account *account)
{
    const Value *team = find_record(package, PART_TEAMS, team_id_of(record));
    if (!team)
        value_error(record, "%s has no team with the id %s; add it, or correct this account",
                    package->documents[PART_TEAMS]->path, team_id_of(record));
    else if (!g_hash_table_add(package->teams_with_account, (void *)team))
        value_error(record, "the team %s has an account already; keep one for each team",
                    team_id_of(record));
    else
        describe_team(package, team, account);
}

static void read_account(const Package *package, const Value *record)
{
    if (!require(record, "username") || !require(record, "type"))
        return;
    const char *login = text_of(record, "username");
    g_autoptr(Account) account = account_new(login, login, ROLE_TEAM);
    if (!roster_draft_read_type(value_find(record, "type"), account))
        return;
    copy_line(record, "name", &account->name);
    if (value_find(record, "password"))
        key_read_text(value_find(record, "password"), NULL, &account->password);
    if (account->role == ROLE_TEAM && package->documents[PART_TEAMS])
        join_team(package, record, account);
    roster_draft_add(package->draft, record, g_steal_pointer(&account));
}

static void add_team_if_left(const Package *package, const Value *team)
{
    const char *id = plain_id(id_of(team));
    if (find_record(package, PART_TEAMS, id) != team ||
        g_hash_table_contains(package->teams_with_account, team))
        return;
    /* As the format names such accounts: team-007. */
    g_autofree char *numbered = g_strconcat("team-", &"000"[MIN(strlen(id), 3)], id, NULL);
    Account *account = account_new(is_number(id) ? numbered : id, "", ROLE_TEAM);
    describe_team(package, team, account);
    roster_draft_add(package->draft, team, account);
}

static bool has_part(const char *folder, Part part)
{
    g_autofree char *path = roster_find_file(folder, parts[part].names);
    return path;
}

bool roster_read_icpc(RosterDraft *draft, const char *folder)
{
    if (!has_part(folder, PART_TEAMS) && !has_part(folder, PART_ACCOUNTS))
        return false;
    g_autoptr(GHashTable) teams_with_account = g_hash_table_new(NULL, NULL);
    Package package = {.draft = draft, .teams_with_account = teams_with_account};
    for (Part part = 0; part < PART_COUNT; part++) {
        g_autofree char *path = roster_find_file(folder, parts[part].names);
        package.documents[part] = path ? load_part(draft, path, part) : NULL;
        package.by_id[part] = g_hash_table_new(g_str_hash, g_str_equal);
        index_records(&package, part);
    }
    for (guint i = 0; i < count_records(&package, PART_ACCOUNTS); i++)
        read_account(&package, record_at(&package, PART_ACCOUNTS, i));
    for (guint i = 0; i < count_records(&package, PART_TEAMS); i++)
        add_team_if_left(&package, record_at(&package, PART_TEAMS, i));
    for (Part part = 0; part < PART_COUNT; part++) {
        g_clear_pointer(&package.documents[part], document_free);
        g_hash_table_unref(package.by_id[part]);
    }
    return true;
}
