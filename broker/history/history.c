#include "broker/history/history.h"

#include "broker/history/feed_history.h"
#include "broker/history/table_history.h"
#include "shared/base/text_file.h"
#include "shared/base/yaml_file.h"
#include "shared/contest/roster.h"
#include "shared/contest/roster_draft.h"
#include "shared/package/problem_list.h"

#include <string.h>

#define MAX_HISTORY_BYTES (256 * MIB)
#define MAX_MISTAKES 20

int history_find_team(const History *history, const char *login)
{
    g_autofree char *folded = login_fold(login);
    return GPOINTER_TO_INT(g_hash_table_lookup(history->teams_by_login, folded)) - 1;
}

uint32_t history_add_team(History *history, Account *account)
{
    g_ptr_array_add(history->accounts, account);
    g_hash_table_insert(history->teams_by_login, login_fold(account->login),
                        GUINT_TO_POINTER(history->accounts->len));
    return history->accounts->len - 1;
}

int history_find_problem(const History *history, const char *label_or_id)
{
    int by_id = -1;
    for (guint i = 0; i < history->problems->len; i++) {
        const Problem *problem = history->problems->pdata[i];
        if (g_ascii_strcasecmp(problem->label, label_or_id) == 0)
            return (int)i;
        by_id = g_ascii_strcasecmp(problem->id, label_or_id) == 0 ? (int)i : by_id;
    }
    return by_id;
}

Problem *history_add_problem(History *history, const char *id, const char *label)
{
    Problem *problem = problem_new(id);
    g_free(problem->label);
    problem->label = g_strdup(label);
    g_ptr_array_add(history->problems, problem);
    return problem;
}

void history_add_run(History *history, PastRun run)
{
    Attempt *attempt = &run.attempt;
    Score full_score = problem_full_score(history->problems->pdata[run.problem]);
    attempt->run = history->runs->len + 1;
    if (attempt->has_score && attempt->verdict == VERDICT_NONE)
        attempt->verdict =
            score_order(attempt->score) <= score_order(full_score) ? VERDICT_AC : VERDICT_WA;
    g_array_append_val(history->runs, run);
}

bool history_parse_time(const char *text, int64_t *out_ms)
{
    bool is_negative = *text == '-';
    /* With one colon it could be hours and minutes, or minutes and seconds. */
    if (strchr(text, ':') == strrchr(text, ':') || !g_str_is_ascii(text) ||
        !duration_parse(text + is_negative, 0, out_ms))
        return false;
    *out_ms *= is_negative ? -1 : 1;
    return true;
}

bool history_has_many_mistakes(const Findings *findings)
{
    return findings->error_count >= MAX_MISTAKES;
}

static void load_settings(History *history, const char *path, Findings *findings)
{
    static const char *const keys[] = {"duration", "penalty_time", "scoring", "scoreboard_type",
                                       "compile_error_penalty"};
    history->settings = settings_load(path, findings);
    g_autoptr(Findings) told_already = findings_new();
    g_autoptr(Document) document = yaml_file_load(path, told_already);
    for (size_t i = 0; document && i < G_N_ELEMENTS(keys); i++)
        if (value_find(document->root, keys[i]))
            g_hash_table_add(history->given_keys, (void *)keys[i]);
    if (history->settings->scoring == SCORING_RUNTIME)
        findings_error(findings, path, 0,
                       "runtime ranks by the times of cases, which a history lacks; leave out "
                       "--history to read the contest's store");
}

static void load_roster(History *history, const char *folder, Findings *findings)
{
    g_autoptr(GPtrArray) roster = roster_load_folder(folder, history->settings->encoding, findings);
    g_ptr_array_set_free_func(roster, NULL);
    for (guint i = 0; i < roster->len; i++)
        history_add_team(history, roster->pdata[i]);
}

static void load_problems(History *history, const char *folder, Findings *findings)
{
    g_autofree char *packages = g_build_filename(folder, "problems", NULL);
    g_autofree char *list = roster_find_file(
        folder, (const char *[]){"problems.yaml", "problemset.yaml", "problems.json", NULL});
    g_autoptr(GPtrArray) entries =
        list ? problem_list_load(list, packages, findings) : problem_list_scan(packages, findings);
    for (guint i = 0; i < entries->len; i++) {
        const ProblemEntry *entry = entries->pdata[i];
        history_add_problem(history, entry->id, entry->label);
    }
}

static bool has_roster(const char *folder)
{
    g_autofree char *path = roster_find_file(
        folder, (const char *[]){"teams.csv", "teams.tsv", "teams2.tsv", "teams.json", "teams.yaml",
                                 "accounts.yaml", "accounts.json", "accounts.tsv", "users.txt",
                                 "user.txt", NULL});
    return path != NULL;
}

typedef enum { HISTORY_TABLE, HISTORY_FEED } HistoryFormat;

/* A feed can make up for any file that is missing. */
static void load_folder(History *history, const char *folder, HistoryFormat format,
                        Findings *findings)
{
    g_autofree char *settings_path = g_build_filename(folder, "contest.yaml", NULL);
    if (format == HISTORY_TABLE || g_file_test(settings_path, G_FILE_TEST_EXISTS)) {
        settings_free(history->settings);
        load_settings(history, settings_path, findings);
    }
    if (format == HISTORY_TABLE || has_roster(folder))
        load_roster(history, folder, findings);
    load_problems(history, folder, findings);
    if (format == HISTORY_TABLE && history->problems->len == 0)
        findings_error(findings, folder, 0,
                       "there are no problems here; list them in problems.yaml, each like "
                       "\"- {id: sum, label: A}\"");
}

static void read_history(History *history, const char *folder, const char *path, Findings *findings)
{
    g_autofree char *text = text_file_read_utf8(path, MAX_HISTORY_BYTES, findings);
    if (!text)
        return;
    HistoryFormat format = text[strspn(text, " \t\n")] == '{' ? HISTORY_FEED : HISTORY_TABLE;
    if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        findings_error(findings, folder, 0, "there is no such folder");
    else if (folder)
        load_folder(history, folder, format, findings);
    else if (format == HISTORY_TABLE)
        findings_error(findings, path, 0, "a CSV has no teams or rules; add --contest DIR");
    if (findings->error_count > 0)
        return;
    if (format == HISTORY_FEED)
        feed_history_read(history, text, path, findings);
    else
        table_history_read(history, text, path, findings);
}

int past_runs_compare(const void *first, const void *second)
{
    Moment a = attempt_moment(&((const PastRun *)first)->attempt);
    Moment b = attempt_moment(&((const PastRun *)second)->attempt);
    return moment_is_earlier(b, a) - moment_is_earlier(a, b);
}

History *history_load(const char *folder, const char *path, GError **error)
{
    g_autoptr(History) history = g_new(History, 1);
    *history = (History){
        .settings = settings_new(),
        .given_keys = g_hash_table_new(g_str_hash, g_str_equal),
        .accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free),
        .problems = g_ptr_array_new_with_free_func((GDestroyNotify)problem_free),
        .runs = g_array_new(false, false, sizeof(PastRun)),
        .teams_by_login = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
    };
    g_autoptr(Findings) findings = findings_new();
    read_history(history, folder, path, findings);
    g_array_sort(history->runs, past_runs_compare);
    return findings_report(findings, error) ? g_steal_pointer(&history) : NULL;
}

void history_free(History *history)
{
    settings_free(history->settings);
    g_hash_table_unref(history->given_keys);
    g_ptr_array_unref(history->accounts);
    g_ptr_array_unref(history->problems);
    g_array_unref(history->runs);
    g_hash_table_unref(history->teams_by_login);
    g_ptr_array_unref(history->parts);
    g_free(history);
}

Standings *history_score(const History *history, const Terms *terms, StandingsView view)
{
    Standings *standings = standings_new(terms, view);
    for (guint i = 0; i < history->runs->len; i++) {
        const PastRun *run = &g_array_index(history->runs, PastRun, i);
        standings_enter(standings, run->team, run->problem, run->attempt);
    }
    standings_settle(standings);
    return standings;
}
