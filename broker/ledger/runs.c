#include "broker/ledger/runs.h"

#include "broker/ledger/rulings.h"
#include "broker/ledger/tasks.h"

/* Nearly every run is the latest; one that the jury or a voucher brings may not be. */
static Run *enter(Ledger *ledger, Run fields)
{
    Run *run = g_memdup2(&fields, sizeof fields);
    guint place = ledger->runs->len;
    while (place > 0 && ((const Run *)ledger->runs->pdata[place - 1])->id > run->id)
        place--;
    g_ptr_array_insert(ledger->runs, (gint)place, run);
    g_hash_table_add(ledger->run_languages, (void *)run->language);
    GPtrArray *own = run->team->runs;
    place = own->len;
    while (place > 0 &&
           ((const Run *)own->pdata[place - 1])->received_unix_ms > run->received_unix_ms)
        place--;
    g_ptr_array_insert(own, (gint)place, run);
    return run;
}

static void load_run(Ledger *ledger, const Rows *rows)
{
    int problem = ledger_problem_by_id(ledger, rows_text(rows, 2));
    if (problem < 0)
        return;
    enter(ledger, (Run){
                      .id = rows_count(rows, 0),
                      .team = ledger_member(ledger, rows_text(rows, 1)),
                      .problem = problem,
                      .language = g_intern_string(rows_text(rows, 3)),
                      .received_unix_ms = rows_number(rows, 4),
                  });
}

void runs_load(Ledger *ledger)
{
    g_autoptr(Rows) runs = store_read_all(
        ledger->store,
        "SELECT id, team, problem, language, received_unix_ms FROM runs ORDER BY id");
    while (rows_next(runs))
        load_run(ledger, runs);
    g_autoptr(Rows) files =
        store_read_all(ledger->store, "SELECT run, name FROM run_files WHERE position = 0");
    while (rows_next(files)) {
        Run *run = runs_find(ledger, rows_count(files, 0));
        if (run)
            run->file_name = g_intern_string(rows_text(files, 1));
    }
}

Digest runs_keep_source(Ledger *ledger, const Wire__Source *source)
{
    Digest digest = digest_of(source->content.data, source->content.len);
    g_autoptr(GBytes) content = g_bytes_new_static(source->content.data, source->content.len);
    store_write(ledger->store,
                "INSERT OR IGNORE INTO sources (digest, content)"
                " VALUES (?, ?)",
                TEXT(digest.hex), BLOB(content));
    return digest;
}

static void store_run(Ledger *ledger, const Run *run, const Wire__Submit *submit,
                      const char *address)
{
    Digest sources = wire_sources_digest(submit->sources, submit->n_sources);
    store_write(
        ledger->store,
        "INSERT INTO runs (id, team, problem, language, received_unix_ms, address, sources_digest)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        NUMBER(run->id), TEXT(run->team->login),
        TEXT(((const Problem *)ledger->problems->pdata[run->problem])->id), TEXT(run->language),
        NUMBER(run->received_unix_ms), TEXT(address), TEXT(sources.hex));
    for (size_t i = 0; i < submit->n_sources; i++) {
        Digest digest = runs_keep_source(ledger, submit->sources[i]);
        store_write(ledger->store,
                    "INSERT INTO run_files (run, position, name, digest)"
                    " VALUES (?, ?, ?, ?)",
                    NUMBER(run->id), NUMBER(i), TEXT(submit->sources[i]->name), TEXT(digest.hex));
    }
}

static uint32_t next_id(const Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(ledger->store, "SELECT max(id) FROM runs");
    uint32_t last = rows_next(rows) ? rows_count(rows, 0) : 0;
    return MAX(last + 1, ledger->first_run);
}

/* The ledger lacks the runs whose problem has left the contest, but their numbers are taken. */
static bool is_id_taken(const Ledger *ledger, uint32_t id)
{
    g_autoptr(Rows) rows = store_read(ledger->store, "SELECT 1 FROM runs WHERE id = ?", NUMBER(id));
    return rows_next(rows);
}

static void score(Ledger *ledger, Run *run)
{
    run_score_as(ledger, run, &run->result, ledger->true_standings);
    run_score_as(ledger, run, &run->result, ledger->public_standings);
    tasks_follow_cell(ledger, run->team, run->problem);
    news_add(&ledger->news, NEWS_RUNS, run);
}

Run *runs_add(Ledger *ledger, Run stamp, const Wire__Submit *submit, const char *address)
{
    if (terms_count(ledger->terms, stamp.team->index, run_contest_ms(ledger, &stamp)))
        rulings_fix_schedule(ledger);
    if (!stamp.id || is_id_taken(ledger, stamp.id))
        stamp.id = next_id(ledger);
    stamp.language = g_intern_string(stamp.language);
    stamp.file_name = g_intern_string(submit->sources[0]->name);
    Run *run = enter(ledger, stamp);
    store_run(ledger, run, submit, address);
    score(ledger, run);
    news_add(&ledger->news, NEWS_MEMBERS, run->team);
    return run;
}

Run *runs_find(const Ledger *ledger, uint32_t id)
{
    return ledger_find(ledger->runs, id);
}

void runs_set_progress(Ledger *ledger, Run *run, Wire__Stage stage, Result so_far)
{
    run->stage = stage;
    run->result = so_far;
    news_add(&ledger->news, NEWS_RUNS, run);
}

void runs_set_result(Ledger *ledger, Run *run, Result result)
{
    run->stage = WIRE__STAGE__JUDGED;
    run->result = result;
    ledger->are_finals_due = true;
    score(ledger, run);
}

Wire__Stage run_stage(const Ledger *ledger, const Run *run)
{
    return terms_overrule(ledger->terms, run->id) ? WIRE__STAGE__JUDGED
           : run->result.is_in_review             ? WIRE__STAGE__IN_REVIEW
                                                  : run->stage;
}

bool run_is_outdated(const Ledger *ledger, const Run *run)
{
    const char *version = ledger->problem_states[run->problem].version;
    return version && run->result.judging && run->result.version != version;
}

int64_t run_contest_ms(const Ledger *ledger, const Run *run)
{
    return clock_contest_ms(ledger->terms->clock, run->received_unix_ms);
}

Digest run_sources_digest(const Ledger *ledger, const Run *run)
{
    Digest digest = {0};
    g_autoptr(Rows) rows =
        store_read(ledger->store, "SELECT sources_digest FROM runs WHERE id = ?", NUMBER(run->id));
    if (rows_next(rows))
        digest_parse(rows_text(rows, 0), &digest);
    return digest;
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
    Scoring scoring = ledger->settings->scoring;
    /* An override ends the review, so its preview too must start from the tester's subtasks. */
    bool is_reviewed = scoring != SCORING_OLYMPIAD && terms_overrule(ledger->terms, run->id);
    if (result->is_in_review && !is_reviewed)
        return (Attempt){.run = run->id, .contest_ms = run_contest_ms(ledger, run)};
    /* An olympiad's run has passed the samples even if its full judging ends in a judge error. */
    bool is_final = scoring == SCORING_OLYMPIAD && result->is_in_full;
    return (Attempt){.run = run->id,
                     .contest_ms = run_contest_ms(ledger, run),
                     .verdict = result->outcome.verdict,
                     .has_score = result->outcome.has_score || is_final,
                     .score = result->outcome.score,
                     .parts =
                         scoring == SCORING_RUNTIME ? result->cases_ms : result->subtask_scores};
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

static void score_anew(const Ledger *ledger, StandingsView view, Standings **standings)
{
    g_autoptr(Standings) earlier = *standings;
    *standings = runs_score(ledger, view);
    if (earlier)
        standings_succeed(*standings, earlier);
}

void runs_score_all(Ledger *ledger)
{
    score_anew(ledger, STANDINGS_TRUE, &ledger->true_standings);
    score_anew(ledger, STANDINGS_PUBLIC, &ledger->public_standings);
}
