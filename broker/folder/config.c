#include "broker/folder/config.h"

#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/account.h"
#include "shared/package/problem_list.h"
#include "shared/problem/pending_steps.h"
#include "shared/wire/convert.h"
#include "shared/wire/convert_language.h"

#include <string.h>

static void record_free(void *data)
{
    ProblemRecord *record = data;
    g_bytes_unref(record->packed);
    g_array_unref(record->limits);
    g_free(record);
}

static ProblemRecord *record_new(const Problem *problem)
{
    g_autoptr(Arena) arena = arena_new();
    ProblemRecord *record = g_new(ProblemRecord, 1);
    *record = (ProblemRecord){.version = problem_version(problem),
                              .packed = wire_pack(problem_to_stored(arena, problem)),
                              .limits = g_array_new(false, false, sizeof(Limits)),
                              .needs_proof = pending_count(problem->pending, PENDING_PROOF) > 0};
    g_array_append_val(record->limits, problem->limits);
    for (guint i = 0; i < problem->language_limits->len; i++)
        g_array_append_val(record->limits,
                           g_array_index(problem->language_limits, LanguageLimits, i).limits);
    return record;
}

Config *config_new(ContestFiles *files)
{
    Config *config = g_new(Config, 1);
    *config = (Config){files, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, record_free)};
    for (guint i = 0; i < files->problems->len; i++) {
        const Problem *problem = files->problems->pdata[i];
        g_hash_table_insert(config->records, problem->id, record_new(problem));
    }
    return config;
}

void config_free(Config *config)
{
    g_hash_table_unref(config->records);
    contest_files_free(config->files);
    g_free(config);
}

ProblemRecord *config_record(const Config *config, const char *problem_id)
{
    return g_hash_table_lookup(config->records, problem_id);
}

const Problem *config_problem(const Config *config, const char *id)
{
    for (guint i = 0; i < config->files->problems->len; i++) {
        const Problem *problem = config->files->problems->pdata[i];
        if (g_str_equal(problem->id, id))
            return problem;
    }
    return NULL;
}

/* ---- Labels. The table `problems` has the last label of each, even of one that has left. */

static char *stored_label(Store *store, const char *id)
{
    g_autoptr(Rows) rows =
        store_read(store, "SELECT label FROM problems WHERE id = ? AND label != ''", TEXT(id));
    return rows_next(rows) ? g_strdup(rows_text(rows, 0)) : NULL;
}

static bool is_label_stored(Store *store, const char *label)
{
    g_autoptr(Rows) rows =
        store_read(store, "SELECT 1 FROM problems WHERE label = ? COLLATE NOCASE", TEXT(label));
    return rows_next(rows);
}

/* False if another has claimed it. */
static bool claim_label(GHashTable *claimed, const char *label)
{
    return g_hash_table_add(claimed, g_utf8_casefold(label, -1));
}

static char *choose_label(const Problem *problem, Store *store, GHashTable *claimed)
{
    char *label = stored_label(store, problem->id);
    if (label && claim_label(claimed, label))
        return label;
    wire_read_text(&label, problem->label);
    for (guint position = 0; is_label_stored(store, label) || !claim_label(claimed, label);) {
        g_free(label);
        label = problem_list_label_at(position++);
    }
    return label;
}

/* Z comes before AA. */
static int compare_labels(const void *first, const void *second)
{
    const char *a = (*(const Problem *const *)first)->label;
    const char *b = (*(const Problem *const *)second)->label;
    int longer = (int)strspn(a, G_CSET_A_2_Z) - (int)strspn(b, G_CSET_A_2_Z);
    return longer ? longer : text_compare_naturally(a, b);
}

void config_keep_labels(Config *config, Store *store, GString *lines)
{
    GPtrArray *problems = config->files->problems;
    g_autoptr(GHashTable) claimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t earlier_length = lines->len;
    for (guint i = 0; i < problems->len; i++) {
        Problem *problem = problems->pdata[i];
        g_autofree char *in_files = problem->label;
        problem->label = choose_label(problem, store, claimed);
        if (!g_str_equal(problem->label, in_files))
            g_string_append_printf(lines,
                                   "%s is problem %s, not %s: teams have seen the letters.\n",
                                   problem->id, problem->label, in_files);
    }
    if (lines->len > earlier_length)
        g_ptr_array_sort(problems, compare_labels);
}

void config_forget_other_labels(const Config *config, Store *store)
{
    json_auto_t *ids = json_array();
    for (guint i = 0; i < config->files->problems->len; i++)
        json_array_append_new(
            ids, json_string(((const Problem *)config->files->problems->pdata[i])->id));
    g_autofree char *list = json_dumps(ids, 0);
    store_write(store,
                "UPDATE problems SET label = '' WHERE id NOT IN (SELECT value FROM json_each(?))",
                TEXT(list));
}

/* ---- Storing. Large parts are rows of their own, which the versions share by digest. */

#define ACCOUNT_FORMAT "{ss ss ss ss ss ss ss sb}"
#define ACCOUNT_FIELDS(login, name, organization, group, room, seat, role, is_ranked)         \
    "login", login, "name", name, "organization", organization, "group", group, "room", room, \
        "seat", seat, "role", role, "ranked", is_ranked

static Digest digest_of_part(GBytes *part)
{
    return digest_of(g_bytes_get_data(part, NULL), g_bytes_get_size(part));
}

static GBytes *pack_language(const Language *language)
{
    g_autoptr(Arena) arena = arena_new();
    return wire_pack(language_to_wire(arena, language));
}

static json_t *problem_to_json(const Problem *problem, const ProblemRecord *record)
{
    return json_pack("{ss ss so so ss si si si}", "id", problem->id, "label", problem->label,
                     "name", json_text(problem->name), "color", json_text(problem->color), "part",
                     digest_of_part(record->packed).hex, "version_since_ruling",
                     record->version_since_ruling, "time_limit_since_ruling",
                     record->time_limit_since_ruling, "memory_limit_since_ruling",
                     record->memory_limit_since_ruling);
}

json_t *config_to_json(const Config *config)
{
    const ContestFiles *files = config->files;
    json_t *accounts = json_array();
    for (guint i = 0; i < files->accounts->len; i++) {
        const Account *account = files->accounts->pdata[i];
        json_array_append_new(
            accounts, json_pack(ACCOUNT_FORMAT,
                                ACCOUNT_FIELDS(account->login, account->name, account->organization,
                                               account->group, account->room, account->seat,
                                               role_names[account->role], account->is_ranked)));
    }
    json_t *languages = json_object();
    for (guint i = 0; i < files->languages->len; i++) {
        const Language *language = files->languages->pdata[i];
        g_autoptr(GBytes) part = pack_language(language);
        json_object_set_new(languages, language->id, json_string(digest_of_part(part).hex));
    }
    json_t *problems = json_array();
    for (guint i = 0; i < files->problems->len; i++) {
        const Problem *problem = files->problems->pdata[i];
        json_array_append_new(problems,
                              problem_to_json(problem, config_record(config, problem->id)));
    }
    return json_pack("{so so so so}", "settings", settings_to_json(files->settings), "accounts",
                     accounts, "languages", languages, "problems", problems);
}

static void store_part(Store *store, GBytes *part)
{
    store_write(store, "INSERT OR IGNORE INTO configuration_parts (digest, content) VALUES (?, ?)",
                TEXT(digest_of_part(part).hex), BLOB(part));
}

static char *latest_content(Store *store)
{
    g_autoptr(Rows) rows =
        store_read_all(store, "SELECT content FROM configurations ORDER BY id DESC LIMIT 1");
    return rows_next(rows) ? g_strdup(rows_text(rows, 0)) : NULL;
}

void config_store(const Config *config, Store *store, const char *author, int64_t now_unix_ms)
{
    json_auto_t *json = config_to_json(config);
    g_autofree char *content = json_dumps(json, JSON_COMPACT);
    g_autofree char *latest = latest_content(store);
    if (g_strcmp0(content, latest) == 0)
        return;
    store_write(store,
                "INSERT INTO configurations (taken_unix_ms, author, content) VALUES (?, ?, ?)",
                NUMBER(now_unix_ms), TEXT(author), TEXT(content));
    for (guint i = 0; i < config->files->languages->len; i++) {
        g_autoptr(GBytes) part = pack_language(config->files->languages->pdata[i]);
        store_part(store, part);
    }
    for (guint i = 0; i < config->files->problems->len; i++) {
        const Problem *problem = config->files->problems->pdata[i];
        const ProblemRecord *record = config_record(config, problem->id);
        store_part(store, record->packed);
        store_write(store,
                    "INSERT INTO problems (id, label, name, version) VALUES (?1, ?2, ?3, ?4)"
                    " ON CONFLICT DO UPDATE SET label = ?2, name = ?3, version = ?4",
                    TEXT(problem->id), TEXT(problem->label), TEXT(problem->name),
                    TEXT(record->version.hex));
    }
}

/* ---- Loading. Each function gives false for what Agon cannot have written. */

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static const void *load_part(Store *store, Arena *arena, const char *digest,
                             const ProtobufCMessageDescriptor *descriptor)
{
    g_autoptr(Rows) rows =
        store_read(store, "SELECT content FROM configuration_parts WHERE digest = ?", TEXT(digest));
    g_autoptr(GBytes) part = rows_next(rows) ? rows_blob(rows, 0) : NULL;
    return part ? arena_unpack(arena, descriptor, part) : NULL;
}

static bool load_accounts(json_t *list, GPtrArray *accounts)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *login = NULL, *name = NULL, *organization = NULL, *group = NULL;
        const char *room = NULL, *seat = NULL, *role_name = NULL;
        int is_ranked = false;
        if (json_unpack(json_array_get(list, i), ACCOUNT_FORMAT,
                        ACCOUNT_FIELDS(&login, &name, &organization, &group, &room, &seat,
                                       &role_name, &is_ranked)) != 0)
            return false;
        int role = text_index_of(role_name, role_names, ROLE_COUNT);
        if (role < 0)
            return false;
        Account *account = account_new(login, name, role);
        wire_read_text(&account->organization, organization);
        wire_read_text(&account->group, group);
        wire_read_text(&account->room, room);
        wire_read_text(&account->seat, seat);
        account->is_ranked = is_ranked;
        g_ptr_array_add(accounts, account);
    }
    return true;
}

static bool load_languages(Store *store, json_t *digests, GPtrArray *languages)
{
    g_autoptr(Arena) arena = arena_new();
    for (void *each = json_object_iter(digests); each;
         each = json_object_iter_next(digests, each)) {
        const Wire__Language *part =
            load_part(store, arena, json_string_value(json_object_iter_value(each)),
                      &wire__language__descriptor);
        if (!part)
            return false;
        g_ptr_array_add(languages, language_from_wire(part));
    }
    return true;
}

static bool load_problems(Store *store, const json_t *list, const char *files_dir,
                          GPtrArray *problems)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        g_autoptr(Arena) arena = arena_new();
        const Wire__StoredProblem *part =
            load_part(store, arena, text_at(entry, "part"), &wire__stored_problem__descriptor);
        g_autoptr(Problem) problem = part ? problem_from_stored(part, files_dir) : NULL;
        if (!problem || !text_at(entry, "label") || !text_at(entry, "name"))
            return false;
        wire_read_text(&problem->label, text_at(entry, "label"));
        wire_read_text(&problem->name, text_at(entry, "name"));
        problem->color = g_strdup(text_at(entry, "color"));
        g_ptr_array_add(problems, g_steal_pointer(&problem));
    }
    return true;
}

static void load_records(const json_t *list, Config *config)
{
    for (guint i = 0; i < config->files->problems->len; i++) {
        const Problem *problem = config->files->problems->pdata[i];
        ProblemRecord *record = config_record(config, problem->id);
        json_unpack(json_array_get(list, i), "{si si si}", "version_since_ruling",
                    &record->version_since_ruling, "time_limit_since_ruling",
                    &record->time_limit_since_ruling, "memory_limit_since_ruling",
                    &record->memory_limit_since_ruling);
    }
}

Config *config_load(Store *store, const char *files_dir, GError **error)
{
    g_autofree char *content = latest_content(store);
    if (!content)
        return NULL;
    json_auto_t *json = json_loads(content, 0, NULL);
    const json_t *problems = json_object_get(json, "problems");
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(ContestFiles) files = g_new(ContestFiles, 1);
    *files = (ContestFiles){
        .settings = settings_from_json(json_object_get(json, "settings"), findings),
        .accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free),
        .languages = language_list_new(),
        .problems = g_ptr_array_new_with_free_func((GDestroyNotify)problem_free),
    };
    if (findings->error_count ||
        !load_accounts(json_object_get(json, "accounts"), files->accounts) ||
        !load_languages(store, json_object_get(json, "languages"), files->languages) ||
        !load_problems(store, problems, files_dir, files->problems)) {
        error_set(error, ERROR_UNAVAILABLE,
                  "the configuration in the store is damaged; restore a backup of the contest");
        return NULL;
    }
    Config *config = config_new(g_steal_pointer(&files));
    load_records(problems, config);
    return config;
}
