/* The Contest API's event feed, with the runs that count and the verdicts that stand. */
#include "broker/export/formats.h"
#include "broker/export/icpc.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

#include <string.h>

typedef struct {
    const Results *results;
    const Wire__Contest *contest;
    FILE *stream;
    GHashTable *told; /* What is told on first mention: its type and its folded name. */
} FeedWriter;

static void tell(const FeedWriter *writer, const char *type, json_t *data)
{
    json_t *id = g_str_equal(type, "contest") ? NULL : json_object_get(data, "id");
    icpc_write_line(writer->stream, json_pack("{ss sO? so}", "type", type, "id", id, "data", data));
}

static bool is_first_mention(const FeedWriter *writer, const char *type, const char *name)
{
    return g_hash_table_add(writer->told, g_strconcat(type, " ", name, NULL));
}

static void tell_contest(const FeedWriter *writer)
{
    const Wire__Contest *contest = writer->contest;
    const Ledger *ledger = writer->results->ledger;
    bool is_icpc = contest->scoring == SCORING_ICPC;
    int64_t frozen_ms = MAX(contest->duration_ms - contest->freeze_contest_ms, 0);
    tell(writer, "contest",
         json_pack("{so so so so so so* ss so*}", "id", icpc_id(ledger->contest_id), "name",
                   json_text(contest->name), "formal_name", json_text(contest->name), "start_time",
                   icpc_time(ledger->terms->clock->start_unix_ms), "duration",
                   icpc_span(contest->duration_ms), "scoreboard_freeze_duration",
                   contest->has_freeze ? icpc_span(frozen_ms) : NULL, "scoreboard_type",
                   is_icpc ? "pass-fail" : "score", "penalty_time",
                   is_icpc ? icpc_span(contest->penalty_min * MS_PER_MIN) : NULL));
    for (Verdict verdict = VERDICT_AC; verdict < VERDICT_COUNT; verdict++) {
        bool is_free = verdict == VERDICT_AC || verdict_is_pending(verdict) ||
                       (verdict == VERDICT_CE && !contest->has_compile_error_penalty);
        tell(writer, "judgement-types",
             json_pack("{ss ss sb sb}", "id", verdict_code(verdict), "name", verdict_words(verdict),
                       "penalty", !is_free, "solved", verdict == VERDICT_AC));
    }
}

static void tell_language(const FeedWriter *writer, const char *id)
{
    if (!is_first_mention(writer, "languages", id))
        return;
    const Language *language = language_find(writer->results->ledger->config->files->languages, id);
    json_t *extensions = json_array();
    for (size_t i = 0; language && language->extensions[i]; i++)
        json_array_append_new(extensions, json_text(language->extensions[i]));
    tell(writer, "languages",
         json_pack("{so so sb so}", "id", icpc_id(id), "name",
                   json_text(language ? language->name : id), "entry_point_required", false,
                   "extensions", extensions));
}

static void tell_problem(const FeedWriter *writer, size_t index)
{
    const Wire__ProblemSummary *summary = writer->contest->problems[index];
    const Problem *problem = writer->results->ledger->problems->pdata[index];
    Scoring scoring = writer->contest->scoring;
    Score full = scoring == SCORING_RUNTIME ? POINTS(problem->tests->len) : summary->full_score;
    json_t *data =
        json_pack("{so so so sI sI so*}", "id", icpc_id(summary->id), "label",
                  json_text(summary->label), "name", json_text(summary->name), "ordinal",
                  (json_int_t)index, "test_data_count", (json_int_t)problem->tests->len,
                  "max_score", scoring != SCORING_ICPC && full > 0 ? score_to_json(full) : NULL);
    bool is_rgb = g_regex_match_simple("^#([[:xdigit:]]{3}){1,2}$", summary->color, 0, 0);
    if (*summary->color)
        json_object_set_new(data, is_rgb ? "rgb" : "color", json_text(summary->color));
    tell(writer, "problems", data);
}

/* The id of a group or an organization; NULL for none. */
static json_t *mention(const FeedWriter *writer, const char *type, const char *name)
{
    if (!*name)
        return NULL;
    g_autofree char *folded = login_fold(name);
    if (is_first_mention(writer, type, folded))
        tell(writer, type, json_pack("{so so}", "id", icpc_id(folded), "name", json_text(name)));
    return icpc_id(folded);
}

static void tell_team(const FeedWriter *writer, const Wire__Row *row)
{
    const Account *account = results_team(writer->results, row)->account;
    json_t *group = mention(writer, "groups", row->group);
    json_t *organization = mention(writer, "organizations", account->organization);
    tell(writer, "teams",
         json_pack("{so so so so* s[o*] sb}", "id", icpc_id(row->team), "label",
                   json_text(row->team), "name", json_text(row->name), "organization_id",
                   organization, "group_ids", group, "hidden", !row->is_ranked));
    tell(writer, "accounts",
         json_pack("{so so ss so}", "id", icpc_id(row->team), "username", json_text(row->team),
                   "type", "team", "team_id", icpc_id(row->team)));
}

/* Readers of a feed take each team's best score on a problem, and know no other rule. So a run that
 * moved the team's score is worth the new score, and no run more than the final one. */
static void add_score(const Results *results, Standings *so_far, const PastRun *run, json_t *data)
{
    const Attempt *attempt = &run->attempt;
    /* Points that the jury gave the cell are there from the start, and go with its first run. */
    const Cell *cell = standings_cell(so_far, run->team, run->problem);
    bool is_first = cell->adjustment && !cell->rejected && !cell->is_solved;
    bool has_moved = icpc_replay(so_far, run) || is_first;
    Score own = attempt_score(attempt, results->ledger->problems->pdata[run->problem]);
    Score reached = cell->score;
    Score final = standings_cell(results->standings, run->team, run->problem)->score;
    Score worth = MAX(MIN(has_moved ? reached : MIN(own, reached), final), 0);
    /* Under olympiad any score says that the samples were passed. */
    if (results->contest->scoring != SCORING_OLYMPIAD || attempt_passed_samples(attempt))
        json_object_set_new(data, "score", score_to_json(worth));
    if (results->contest->scoring == SCORING_KIROV && own != worth)
        json_object_set_new(data, "own_score", score_to_json(own));
}

static void tell_judgement(const FeedWriter *writer, Standings *so_far, const PastRun *past,
                           const Run *run)
{
    const Attempt *attempt = &past->attempt;
    int64_t wait_ms = run->wait_ms;
    json_t *data = json_pack(
        "{so so ss so so so so}", "id", json_sprintf("%u", run->id), "submission_id",
        json_sprintf("%u", run->id), "judgement_type_id", verdict_code(attempt->verdict),
        "start_time", icpc_time(run->received_unix_ms), "start_contest_time",
        icpc_span(attempt->contest_ms), "end_time", icpc_time(run->received_unix_ms + wait_ms),
        "end_contest_time", icpc_span(attempt->contest_ms + wait_ms));
    if (writer->contest->scoring != SCORING_ICPC)
        add_score(writer->results, so_far, past, data);
    tell(writer, "judgements", data);
}

static void tell_runs(const FeedWriter *writer)
{
    const Results *results = writer->results;
    g_autoptr(Standings) so_far = standings_new(results->ledger->terms, results->view);
    for (guint i = 0; i < results->runs->len; i++) {
        const PastRun *past = &g_array_index(results->runs, PastRun, i);
        const Run *run = runs_find(results->ledger, past->attempt.run);
        tell_language(writer, run->language);
        tell(writer, "submissions",
             json_pack("{so so so so so so sn s[]}", "id", json_sprintf("%u", run->id),
                       "language_id", icpc_id(run->language), "problem_id",
                       icpc_id(writer->contest->problems[past->problem]->id), "team_id",
                       icpc_id(run->team->account->login), "time", icpc_time(run->received_unix_ms),
                       "contest_time", icpc_span(past->attempt.contest_ms), "entry_point",
                       "files"));
        if (!verdict_is_pending(past->attempt.verdict))
            tell_judgement(writer, so_far, past, run);
    }
}

/* Takes the id and the citation. */
static void give(json_t *awards, char *id, char *citation, const Wire__Row *row)
{
    if (!json_object_get(awards, id))
        json_object_set_new(awards, id,
                            json_pack("{so so s[]}", "id", icpc_id(id), "citation",
                                      json_text(citation), "team_ids"));
    json_array_append_new(json_object_get(json_object_get(awards, id), "team_ids"),
                          icpc_id(row->team));
    g_free(id);
    g_free(citation);
}

/* As in "first-to-solve-sum". Takes the id. */
static char *award_id(const char *prefix, json_t *id)
{
    char *text = g_strconcat(prefix, json_string_value(id), NULL);
    json_decref(id);
    return text;
}

static void give_awards(const FeedWriter *writer, json_t *awards, const Placing *placing)
{
    const Wire__Row *row = placing->item;
    const char *medal = medal_name(placing->medal);
    if (placing->rank == 1 && placing->has_result && !writer->contest->are_rows_frozen)
        give(awards, g_strdup("winner"), g_strdup("Winner"), row);
    if (medal)
        give(awards, g_strconcat(medal, "-medal", NULL),
             g_strdup_printf("%c%s medal", g_ascii_toupper(*medal), medal + 1), row);
    if (placing->is_group_winner)
        give(awards, award_id("group-winner-", mention(writer, "groups", row->group)),
             g_strconcat("Winner of ", row->group, NULL), row);
    for (size_t i = 0; i < row->n_cells; i++)
        if (row->cells[i]->is_first)
            give(awards, award_id("first-to-solve-", icpc_id(writer->contest->problems[i]->id)),
                 g_strconcat("First to solve ", writer->contest->problems[i]->label, NULL), row);
}

static void tell_awards(const FeedWriter *writer)
{
    json_t *awards = json_object();
    for (guint i = 0; i < writer->results->placings->len; i++)
        give_awards(writer, awards, &g_array_index(writer->results->placings, Placing, i));
    for (void *at = json_object_iter(awards); at; at = json_object_iter_next(awards, at))
        tell(writer, "awards", json_incref(json_object_iter_value(at)));
    json_decref(awards);
}

/* What bears on the ranks and has no place in a feed, or NULL. */
static const char *what_is_lost(const Results *results)
{
    const Settings *settings = results->ledger->settings;
    for (guint i = 0; i < results->ledger->rulings->len; i++) {
        const Ruling *ruling = results->ledger->rulings->pdata[i];
        if (!ruling->is_undone && (ruling->kind == RULING_PENALTY || ruling->kind == RULING_POINTS))
            return "the penalties and points that the jury gave";
    }
    if (settings->scoring == SCORING_ICPC &&
        (settings->time_rounding != ROUNDING_FLOOR || settings->tie_break != TIE_BREAK_LAST_SOLVE))
        return "this contest's time_rounding and tie_break";
    return settings->scoring == SCORING_RUNTIME ? "the times of cases" : NULL;
}

bool icpc_feed_write(const Results *results, Output *output, GError **error)
{
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const FeedWriter writer = {results, results->contest, output->stream, told};
    tell_contest(&writer);
    for (size_t i = 0; i < results->contest->n_problems; i++)
        tell_problem(&writer, i);
    for (guint i = 0; i < results->placings->len; i++)
        tell_team(&writer, g_array_index(results->placings, Placing, i).item);
    tell_runs(&writer);
    tell_awards(&writer);
    tell(&writer, "state", icpc_state(results));
    if (what_is_lost(results))
        print_note("A feed cannot hold %s, so its readers may rank otherwise. Its awards are "
                   "right, and so is --format scoreboard.",
                   what_is_lost(results));
    return true;
}
