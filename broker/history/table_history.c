#include "broker/history/table_history.h"

#include "shared/base/spelling.h"
#include "shared/contest/csv_file.h"

#include <string.h>

#define MAX_TABLE_BYTES (32 * MIB)
#define MAX_RUN_SCORE POINTS(1000000000)
#define MAX_SUBTASKS 1000

typedef struct {
    History *history;
    const GRegex *whole_number;
    const GRegex *not_digit;
    const GRegex *points;
    PastRun run;
} HistoryParse;

static void read_team(const Value *value, const Key *key, void *target)
{
    HistoryParse *draft = target;
    int team = history_find_team(draft->history, value->text);
    if (team < 0)
        value_error(value, "no team has the login \"%s\"; add it to the roster", value->text);
    draft->run.team = team;
}

static void read_problem(const Value *value, const Key *key, void *target)
{
    HistoryParse *draft = target;
    int problem = history_find_problem(draft->history, value->text);
    if (problem < 0)
        value_error(value, "no problem has the label \"%s\"; add it to problems.yaml", value->text);
    draft->run.problem = problem;
}

static void read_time(const Value *value, const Key *key, void *target)
{
    HistoryParse *draft = target;
    int64_t *contest_ms = &draft->run.attempt.contest_ms;
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(draft->whole_number, value->text, 0, &match)) {
        g_autofree char *grouped = g_match_info_fetch(match, 1);
        g_autofree char *digits = g_regex_replace(draft->not_digit, grouped, -1, 0, "", 0, NULL);
        *contest_ms = g_ascii_strtoll(digits, NULL, 10) * (g_ascii_isdigit(*value->text) ? 1 : -1);
    } else if (!history_parse_time(value->text, contest_ms)) {
        value_error(value, "%s is \"%s\"; write whole milliseconds like 304138, or 0:05:04.138",
                    key->name, value->text);
    }
}

static void read_verdict(const Value *value, const Key *key, void *field)
{
    for (Verdict verdict = VERDICT_NONE; verdict < VERDICT_COUNT; verdict++) {
        if (spelling_matches(value->text, verdict_words(verdict)) ||
            (verdict_code(verdict) && spelling_matches(value->text, verdict_code(verdict)))) {
            *(Verdict *)field = verdict;
            return;
        }
    }
    value_error(value,
                "the verdict \"%s\" is unknown; write AC, WA, PE, TLE, MLE, OLE, RTE, SV, CE or "
                "JE, or nothing for a pending run",
                value->text);
}

static Score read_points(const HistoryParse *draft, const Value *value, const char *text)
{
    Score score = 0;
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    if (g_regex_match(draft->points, text, 0, NULL) && score_parse(plain, &score) &&
        ABS(score) <= MAX_RUN_SCORE)
        return score;
    value_error(value, "%s is \"%s\"; write points like 1250 or 12.5%s", value->key, value->text,
                text == value->text ? "" : ", with ; between the subtasks");
    return 0;
}

static void read_score(const Value *value, const Key *key, void *target)
{
    HistoryParse *draft = target;
    draft->run.attempt.has_score = true;
    draft->run.attempt.score = read_points(draft, value, value->text);
}

/* Their sum stands in for a score that the row lacks. */
static void read_subtasks(const Value *value, const Key *key, void *target)
{
    HistoryParse *draft = target;
    Attempt *attempt = &draft->run.attempt;
    GArray *parts = g_array_new(false, false, sizeof(Score));
    g_ptr_array_add(draft->history->parts, parts);
    g_auto(GStrv) texts = g_strsplit(value->text, ";", MAX_SUBTASKS);
    for (size_t i = 0; texts[i]; i++) {
        Score part = *g_strstrip(texts[i]) ? read_points(draft, value, texts[i]) : 0;
        g_array_append_val(parts, part);
        attempt->score += attempt->has_score ? 0 : part;
    }
    attempt->has_score = true;
    attempt->parts = parts;
}

static const Key columns[] = {
    {"team", .read = read_team, .also = "login", .is_required = true},
    {"problem", .read = read_problem, .is_required = true},
    {"contest_time_ms", .read = read_time, .is_required = true},
    {"verdict", KEY_FIELD(read_verdict, HistoryParse, run.attempt.verdict, Verdict)},
    {"score", .read = read_score},
    {"subtask_scores", .read = read_subtasks},
    {0},
};

/* As it seems when the column of results has another name. */
static void warn_if_all_pending(const History *history, const char *path, Findings *findings)
{
    for (guint i = 0; i < history->runs->len; i++)
        if (g_array_index(history->runs, PastRun, i).attempt.verdict != VERDICT_NONE)
            return;
    if (history->runs->len > 0)
        findings_warn(findings, path, 0,
                      "every run is pending; the results belong in the column verdict or score");
}

void table_history_read(History *history, const char *text, const char *path, Findings *findings)
{
    if (strlen(text) > MAX_TABLE_BYTES) {
        findings_error(findings, path, 0,
                       "a CSV of runs may have up to %s; leave out the columns that are not used",
                       format_size(MAX_TABLE_BYTES).text);
        return;
    }
    /* A spreadsheet may group the thousands of a whole number, or give it decimals of zero. */
    g_autoptr(GRegex) whole_number = g_regex_new(
        "^[-\\x{2212}]?([0-9]{1,3}(?:[\\p{Zs},.'’][0-9]{3}){1,4}|[0-9]{1,15})(?:[.,]00?)?$", 0, 0,
        NULL);
    g_autoptr(GRegex) not_digit = g_regex_new("[^0-9]", 0, 0, NULL);
    /* A comma is a decimal sign unless it could group thousands. */
    g_autoptr(GRegex) points = g_regex_new(
        "^-?(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]*[.,]?[0-9]+(?:[eE]-?[0-9]+)?$", 0, 0, NULL);
    g_autoptr(Document) table = csv_table_parse(text, columns, path, findings);
    guint count = table ? value_count(table->root) : 0;
    for (guint i = 0; i < count && !history_has_many_mistakes(findings); i++) {
        HistoryParse draft = {history, whole_number, not_digit, points, .run = {0}};
        keys_read(value_at(table->root, i), columns, &draft);
        if (findings->error_count == 0)
            history_add_run(history, draft.run);
    }
    warn_if_all_pending(history, path, findings);
}
