#include "broker/ledger/runs.h"

#include "broker/ledger/judgings.h"
#include "broker/ledger/rulings.h"

void run_free(Run *run)
{
    g_free(run->file_name);
    g_free(run);
}

static Run *enter(Ledger *ledger, Run fields)
{
    Run *run = g_memdup2(&fields, sizeof fields);
    g_ptr_array_add(ledger->runs, run);
    g_ptr_array_add(run->team->runs, run);
    g_hash_table_insert(ledger->runs_by_id, GUINT_TO_POINTER(run->id), run);
    return run;
}

static void load_run(Ledger *ledger, const Rows *rows)
{
    int problem = ledger_problem_by_id(ledger, rows_text(rows, 2));
    if (problem < 0)
        return;
    Run *run = enter(ledger, (Run){
                                 .id = rows_count(rows, 0),
                                 .team = ledger_member(ledger, rows_text(rows, 1)),
                                 .problem = problem,
                                 .language = g_intern_string(rows_text(rows, 3)),
                                 .received_unix_ms = rows_number(rows, 4),
                                 .file_name = g_strdup(rows_text(rows, 6)),
                             });
    digest_parse(rows_text(rows, 5), &run->sources_digest);
}

void runs_load(Ledger *ledger)
{
    g_autoptr(Rows) runs = store_read_all(
        ledger->store, "SELECT id, team, problem, language, received_unix_ms, sources_digest, name"
                       " FROM runs JOIN run_files ON run = id AND position = 0 ORDER BY id");
    while (rows_next(runs))
        load_run(ledger, runs);

    g_autoptr(Rows) results =
        store_read_all(ledger->store, "SELECT " RESULT_COLUMNS " FROM current_judgings");
    while (rows_next(results)) {
        Run *run = NULL;
        Result result = judgings_read_result(ledger, results, &run);
        if (run) {
            run->result = result;
            run->stage = WIRE__STAGE__JUDGED;
        }
    }
}

static void store_sources(Store *store, uint32_t run, const Wire__Submit *submit)
{
    for (size_t i = 0; i < submit->n_sources; i++) {
        const Wire__Source *source = submit->sources[i];
        Digest digest = digest_of(source->content.data, source->content.len);
        g_autoptr(GBytes) content = g_bytes_new_static(source->content.data, source->content.len);
        store_write(store, "INSERT OR IGNORE INTO sources VALUES (?, ?)", TEXT(digest.hex),
                    BLOB(content));
        store_write(store, "INSERT INTO run_files VALUES (?, ?, ?, ?)", NUMBER(run), NUMBER(i),
                    TEXT(source->name), TEXT(digest.hex));
    }
}

static void score(Ledger *ledger, Run *run)
{
    run_score_as(ledger, run, &run->result, ledger->true_standings);
    run_score_as(ledger, run, &run->result, ledger->public_standings);
    g_ptr_array_add(ledger->news.runs, run);
}

Run *runs_add(Ledger *ledger, Member *team, uint32_t problem, const char *language,
              const Wire__Submit *submit, const char *address)
{
    if (terms_count(ledger->terms, team->index,
                    clock_contest_ms(ledger->terms->clock, ledger->now_unix_ms)))
        rulings_fix_schedule(ledger);
    Run fields = {
        .team = team,
        .problem = problem,
        .language = g_intern_string(language),
        .file_name = g_strdup(submit->sources[0]->name),
        .sources_digest = wire_sources_digest(submit->sources, submit->n_sources),
        .received_unix_ms = ledger->now_unix_ms,
    };
    fields.id = (uint32_t)store_write(
        ledger->store, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)", TEXT(team->login),
        TEXT(((const Problem *)ledger->problems->pdata[problem])->id), TEXT(language),
        NUMBER(fields.received_unix_ms), TEXT(address), TEXT(fields.sources_digest.hex));
    store_sources(ledger->store, fields.id, submit);
    Run *run = enter(ledger, fields);
    score(ledger, run);
    return run;
}

Run *runs_find(const Ledger *ledger, uint32_t id)
{
    return g_hash_table_lookup(ledger->runs_by_id, GUINT_TO_POINTER(id));
}

void runs_set_progress(Ledger *ledger, Run *run, Wire__Stage stage, Result so_far)
{
    run->stage = stage;
    run->result = so_far;
    g_ptr_array_add(ledger->news.runs, run);
}

void runs_set_result(Ledger *ledger, Run *run, Result result)
{
    run->stage = WIRE__STAGE__JUDGED;
    run->result = result;
    ledger->are_finals_due = true;
    score(ledger, run);
}

int64_t run_contest_ms(const Ledger *ledger, const Run *run)
{
    return clock_contest_ms(ledger->terms->clock, run->received_unix_ms);
}

Program *run_program(const Ledger *ledger, const Run *run)
{
    Program *program = program_new(run->file_name);
    program->language = g_strdup(run->language);
    g_autoptr(Rows) rows =
        store_read(ledger->store,
                   "SELECT name, digest, length(content) FROM run_files"
                   " JOIN sources USING (digest) WHERE run = ? ORDER BY position",
                   NUMBER(run->id));
    while (rows_next(rows)) {
        Asset *file = asset_new(rows_text(rows, 0), NULL);
        digest_parse(rows_text(rows, 1), &file->digest);
        file->size_bytes = rows_number(rows, 2);
        g_ptr_array_add(program->files, file);
    }
    return program;
}

GBytes *runs_source(const Ledger *ledger, const char *digest)
{
    g_autoptr(Rows) rows =
        store_read(ledger->store, "SELECT content FROM sources WHERE digest = ?", TEXT(digest));
    return rows_next(rows) ? rows_blob(rows, 0) : NULL;
}

static Attempt attempt_of(const Ledger *ledger, const Run *run, const Result *result)
{
    bool is_timed = ledger->settings->scoring == SCORING_RUNTIME;
    /* An olympiad's run has passed the samples even if its full judging ends in a judge error. */
    bool is_final = ledger->settings->scoring == SCORING_OLYMPIAD && result->is_in_full;
    return (Attempt){run->id,
                     run_contest_ms(ledger, run),
                     result->outcome.verdict,
                     result->outcome.has_score || is_final,
                     result->outcome.score,
                     is_timed ? result->cases_ms : result->subtask_scores};
}

Attempt run_ruled_attempt(const Ledger *ledger, const Run *run)
{
    return terms_override(ledger->terms, run->problem, attempt_of(ledger, run, &run->result));
}

bool run_counts(const Ledger *ledger, const Run *run)
{
    return terms_count(ledger->terms, run->team->index, run_contest_ms(ledger, run)) &&
           !terms_ignore(ledger->terms, run->id);
}

void run_score_as(const Ledger *ledger, const Run *run, const Result *result, Standings *standings)
{
    standings_record(standings, run->team->index, run->problem, attempt_of(ledger, run, result));
}

Standings *runs_score(const Ledger *ledger, StandingsView view)
{
    Standings *standings = standings_new(ledger->terms, view);
    /* Team by team, which keeps the cells in the processor's cache. */
    for (guint team = 0; team < ledger->members->len; team++) {
        const GPtrArray *runs = ((const Member *)ledger->members->pdata[team])->runs;
        for (guint i = 0; i < runs->len; i++) {
            const Run *run = runs->pdata[i];
            standings_enter(standings, team, run->problem, attempt_of(ledger, run, &run->result));
        }
    }
    standings_settle(standings);
    return standings;
}

void runs_score_all(Ledger *ledger)
{
    g_clear_pointer(&ledger->true_standings, standings_free);
    g_clear_pointer(&ledger->public_standings, standings_free);
    ledger->true_standings = runs_score(ledger, STANDINGS_TRUE);
    ledger->public_standings = runs_score(ledger, STANDINGS_PUBLIC);
}
