#include "broker/ledger/rejudges.h"

#include "broker/ledger/judgings.h"
#include "shared/base/error.h"

#include <stdlib.h>

void rejudge_free(Rejudge *rejudge)
{
    g_free(rejudge->author);
    g_free(rejudge->filter);
    g_free(rejudge->reason);
    g_array_unref(rejudge->retrials);
    g_free(rejudge);
}

bool rejudge_is_open(const Rejudge *rejudge)
{
    return rejudge->state == WIRE__REJUDGE_STATE__TRYING ||
           rejudge->state == WIRE__REJUDGE_STATE__READY;
}

const Result *retrial_before(const Retrial *retrial)
{
    return retrial->before.judging ? &retrial->before : &retrial->run->result;
}

static Rejudge *enter(Ledger *ledger, int64_t id, const char *author, const char *filter,
                      const char *reason)
{
    Rejudge *rejudge = g_new(Rejudge, 1);
    *rejudge = (Rejudge){
        .id = (uint32_t)id,
        .author = g_strdup(author),
        .filter = g_strdup(filter),
        .reason = g_strdup(reason),
        .retrials = g_array_new(false, false, sizeof(Retrial)),
    };
    g_ptr_array_add(ledger->rejudges, rejudge);
    g_ptr_array_add(ledger->news.rejudges, rejudge);
    return rejudge;
}

static void add_retrial(Rejudge *rejudge, Run *run)
{
    Retrial retrial = {.run = run};
    g_array_append_val(rejudge->retrials, retrial);
}

static void load_retrials(Ledger *ledger, Rejudge *rejudge)
{
    g_autoptr(Rows) runs =
        store_read(ledger->store, "SELECT run FROM rejudge_runs WHERE rejudge = ? ORDER BY run",
                   NUMBER(rejudge->id));
    while (rows_next(runs))
        if (runs_find(ledger, rows_count(runs, 0)))
            add_retrial(rejudge, runs_find(ledger, rows_count(runs, 0)));
    g_autoptr(Rows) results =
        store_read(ledger->store, "SELECT " RESULT_COLUMNS " FROM judgings WHERE rejudge = ?",
                   NUMBER(rejudge->id));
    while (rows_next(results)) {
        Run *run = NULL;
        Result result = judgings_read_result(ledger, results, &run);
        if (run)
            rejudges_set_result(ledger, rejudge, run, result);
    }
}

void rejudges_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT id, author, filter, reason FROM rejudges"
                       " WHERE id NOT IN (SELECT rejudge FROM rejudge_decisions) ORDER BY id");
    while (rows_next(rows))
        load_retrials(ledger, enter(ledger, rows_number(rows, 0), rows_text(rows, 1),
                                    rows_text(rows, 2), rows_text(rows, 3)));
}

Rejudge *rejudges_find(const Ledger *ledger, uint32_t id)
{
    for (guint i = 0; i < ledger->rejudges->len; i++)
        if (((Rejudge *)ledger->rejudges->pdata[i])->id == id)
            return ledger->rejudges->pdata[i];
    return NULL;
}

static const char *login_of(const Member *author)
{
    return author ? author->login : NULL;
}

Rejudge *rejudges_start(Ledger *ledger, const Member *author, const char *filter,
                        const char *reason, const GPtrArray *runs)
{
    int64_t id = store_write(ledger->store, "INSERT INTO rejudges VALUES (NULL, ?, ?, ?, ?)",
                             TEXT(login_of(author)), TEXT(filter), TEXT(reason),
                             NUMBER(ledger->now_unix_ms));
    Rejudge *rejudge = enter(ledger, id, login_of(author), filter, reason);
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        store_write(ledger->store, "INSERT INTO rejudge_runs VALUES (?, ?)", NUMBER(id),
                    NUMBER(run->id));
        add_retrial(rejudge, run);
    }
    return rejudge;
}

static int compare_with_retrial(const void *run, const void *retrial)
{
    uint32_t wanted = ((const Run *)run)->id;
    uint32_t found = ((const Retrial *)retrial)->run->id;
    return (wanted > found) - (wanted < found);
}

void rejudges_set_result(Ledger *ledger, Rejudge *rejudge, const Run *run, Result result)
{
    Retrial *retrial = bsearch(run, rejudge->retrials->data, rejudge->retrials->len,
                               sizeof(Retrial), compare_with_retrial);
    retrial->after = result;
    if (++rejudge->tried_count == rejudge->retrials->len)
        rejudge->state = WIRE__REJUDGE_STATE__READY;
    g_ptr_array_add(ledger->news.rejudges, rejudge);
}

static bool is_stale(const Ledger *ledger, const Rejudge *rejudge)
{
    g_autoptr(Rows) rows = store_read(
        ledger->store,
        "SELECT 1 FROM rejudge_runs AS r JOIN runs ON runs.id = r.run"
        " JOIN problems AS p ON p.id = problem JOIN current_judgings AS c ON c.run = r.run"
        " JOIN judgings AS j ON j.run = r.run AND j.rejudge = r.rejudge"
        " WHERE r.rejudge = ? AND (j.problem_version != p.version OR c.id > j.id) LIMIT 1",
        NUMBER(rejudge->id));
    return rows_next(rows);
}

static bool may_apply(const Ledger *ledger, const Rejudge *rejudge, GError **error)
{
    if (ledger->terms->clock->is_finalized)
        return error_set(error, ERROR_REFUSED, "the results are final; undo that first");
    if (rejudge->state == WIRE__REJUDGE_STATE__TRYING)
        return error_set(error, ERROR_REFUSED, "only %u of %u runs have been tried so far",
                         rejudge->tried_count, rejudge->retrials->len);
    if (rejudge->author && is_stale(ledger, rejudge))
        return error_set(error, ERROR_REFUSED,
                         "a problem has changed, or a run was rejudged, since these runs were "
                         "tried; discard this and rejudge again");
    for (guint i = 0; rejudge->author && i < rejudge->retrials->len; i++) {
        const Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        if (retrial->after.outcome.verdict == VERDICT_JE &&
            retrial->run->result.outcome.verdict != VERDICT_JE)
            return error_set(error, ERROR_REFUSED,
                             "run %u would lose its verdict to a judge error; mend the cause, and "
                             "rejudge again",
                             retrial->run->id);
    }
    return true;
}

bool rejudges_decide(Ledger *ledger, Rejudge *rejudge, Wire__RejudgeState decision,
                     const Member *author, GError **error)
{
    bool applies = decision == WIRE__REJUDGE_STATE__APPLIED;
    if (!rejudge_is_open(rejudge))
        return error_set(error, ERROR_REFUSED, "rejudge %u has already been %s", rejudge->id,
                         rejudge->state == WIRE__REJUDGE_STATE__APPLIED ? "applied" : "discarded");
    if (author && !rejudge->author)
        return error_set(error, ERROR_REFUSED,
                         "the full judging is applied by itself when it is done");
    if (applies && !may_apply(ledger, rejudge, error))
        return false;
    store_write(ledger->store, "INSERT INTO rejudge_decisions VALUES (NULL, ?, ?, ?, ?)",
                NUMBER(rejudge->id), NUMBER(applies), TEXT(login_of(author)),
                NUMBER(ledger->now_unix_ms));
    rejudge->state = decision;
    g_ptr_array_add(ledger->news.rejudges, rejudge);
    for (guint i = 0; applies && i < rejudge->retrials->len; i++) {
        Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        retrial->before = retrial->run->result;
        runs_set_result(ledger, retrial->run, retrial->after);
    }
    return true;
}
