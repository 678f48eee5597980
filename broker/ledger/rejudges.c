#include "broker/ledger/rejudges.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/log.h"
#include "broker/ledger/suspects.h"
#include "shared/base/error.h"
#include "shared/base/text.h"

#include <stdlib.h>

static const char *const decisions[] = {
    [WIRE__REJUDGE_STATE__APPLIED] = "applied",
    [WIRE__REJUDGE_STATE__DISCARDED] = "discarded",
    [WIRE__REJUDGE_STATE__UNDONE] = "undone",
};

void rejudge_free(Rejudge *rejudge)
{
    g_free(rejudge->author);
    g_free(rejudge->filter);
    g_free(rejudge->reason);
    g_array_unref(rejudge->retrials);
    g_free(rejudge);
}

bool rejudge_decision_is_known(const char *name)
{
    return text_index_of(name, decisions, G_N_ELEMENTS(decisions)) >= 0;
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

const Result *retrial_after(const Retrial *retrial)
{
    const Result *present = &retrial->run->result;
    return present->judging == retrial->after.judging ? present : &retrial->after;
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
    news_add(&ledger->news, NEWS_REJUDGES, rejudge);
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
}

void rejudges_load(Ledger *ledger)
{
    g_autoptr(Rows) rows =
        store_read_all(ledger->store, "SELECT id, author, filter, reason FROM rejudges"
                                      " WHERE id NOT IN (SELECT rejudge FROM rejudge_decisions"
                                      " WHERE decision = 'discarded') ORDER BY id");
    while (rows_next(rows))
        load_retrials(ledger, enter(ledger, rows_number(rows, 0), rows_text(rows, 1),
                                    rows_text(rows, 2), rows_text(rows, 3)));
}

/* The result that the decision gives the retrial's run. */
static Result take_effect(Retrial *retrial, Wire__RejudgeState decision)
{
    if (decision == WIRE__REJUDGE_STATE__UNDONE)
        return retrial->before;
    retrial->before = retrial->run->result;
    return retrial->after;
}

/* A run whose problem was out of the contest at the decision was never tried, and has no part. */
static void drop_untried(Rejudge *rejudge)
{
    for (guint i = rejudge->retrials->len; i-- > 0;)
        if (!g_array_index(rejudge->retrials, Retrial, i).after.judging)
            g_array_remove_index(rejudge->retrials, i);
}

void rejudges_load_decisions(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT rejudge, decision FROM rejudge_decisions ORDER BY id");
    while (rows_next(rows)) {
        Rejudge *rejudge = rejudges_find(ledger, rows_count(rows, 0));
        if (!rejudge)
            continue;
        rejudge->state = text_index_of(rows_text(rows, 1), decisions, G_N_ELEMENTS(decisions));
        drop_untried(rejudge);
        for (guint i = 0; i < rejudge->retrials->len; i++) {
            Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
            retrial->run->result = take_effect(retrial, rejudge->state);
        }
    }
}

Rejudge *rejudges_find(const Ledger *ledger, uint32_t id)
{
    return ledger_find(ledger->rejudges, id);
}

static const char *login_of(const Member *author)
{
    return author ? author->login : NULL;
}

Rejudge *rejudges_start(Ledger *ledger, const Member *author, const char *filter,
                        const char *reason, const GPtrArray *runs)
{
    int64_t id = store_write(ledger->store,
                             "INSERT INTO rejudges (author, filter, reason, started_unix_ms)"
                             " VALUES (?, ?, ?, ?)",
                             TEXT(login_of(author)), TEXT(filter), TEXT(reason),
                             NUMBER(ledger->now_unix_ms));
    Rejudge *rejudge = enter(ledger, id, login_of(author), filter, reason);
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        store_write(ledger->store,
                    "INSERT INTO rejudge_runs (rejudge, run)"
                    " VALUES (?, ?)",
                    NUMBER(id), NUMBER(run->id));
        add_retrial(rejudge, run);
    }
    log_add(ledger, (LogEntry){.author = author, .reason = reason, .rejudge = rejudge->id},
            "rejudge %u of %u run%s begins%s%.200s", rejudge->id, runs->len, text_plural(runs->len),
            *filter ? ": " : "", filter);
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
    news_add(&ledger->news, NEWS_REJUDGES, rejudge);
}

static bool is_stale(const Ledger *ledger, const Rejudge *rejudge)
{
    for (guint i = 0; i < rejudge->retrials->len; i++) {
        const Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        if (retrial->after.version != ledger->problem_states[retrial->run->problem].version ||
            retrial->run->result.judging > retrial->after.judging)
            return true;
    }
    return false;
}

static bool may_apply(const Ledger *ledger, const Rejudge *rejudge, GError **error)
{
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

static bool may_undo(const Rejudge *rejudge, GError **error)
{
    if (rejudge->state != WIRE__REJUDGE_STATE__APPLIED)
        return error_set(error, ERROR_REFUSED, "rejudge %u does not stand, so it cannot be undone",
                         rejudge->id);
    for (guint i = 0; i < rejudge->retrials->len; i++) {
        const Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        if (retrial->run->result.judging != retrial->after.judging)
            return error_set(error, ERROR_REFUSED,
                             "run %u has been rejudged since; undo that rejudge first",
                             retrial->run->id);
    }
    return true;
}

static bool may_decide(const Ledger *ledger, const Rejudge *rejudge, Wire__RejudgeState decision,
                       const Member *author, GError **error)
{
    if (decision >= G_N_ELEMENTS(decisions) || !decisions[decision])
        return error_set(error, ERROR_INPUT, "a rejudge can be applied, discarded or undone");
    if (author && !rejudge->author)
        return error_set(error, ERROR_REFUSED,
                         "the full judging is applied by itself when it is done");
    if (decision != WIRE__REJUDGE_STATE__DISCARDED && ledger->terms->clock->is_finalized)
        return error_set(error, ERROR_REFUSED, "the results are final; undo that first");
    if (decision == WIRE__REJUDGE_STATE__UNDONE)
        return may_undo(rejudge, error);
    if (!rejudge_is_open(rejudge))
        return error_set(error, ERROR_REFUSED, "rejudge %u has already been %s", rejudge->id,
                         decisions[rejudge->state]);
    return decision == WIRE__REJUDGE_STATE__DISCARDED || may_apply(ledger, rejudge, error);
}

bool rejudges_decide(Ledger *ledger, Rejudge *rejudge, Wire__RejudgeState decision,
                     const Member *author, const char *reason, GError **error)
{
    if (!may_decide(ledger, rejudge, decision, author, error))
        return false;
    store_write(ledger->store,
                "INSERT INTO rejudge_decisions (rejudge, decision, author, decided_unix_ms)"
                " VALUES (?, ?, ?, ?)",
                NUMBER(rejudge->id), TEXT(decisions[decision]), TEXT(login_of(author)),
                NUMBER(ledger->now_unix_ms));
    rejudge->state = decision;
    news_add(&ledger->news, NEWS_REJUDGES, rejudge);
    log_add(ledger, (LogEntry){.author = author, .reason = reason, .rejudge = rejudge->id},
            "rejudge %u is %s", rejudge->id, decisions[decision]);
    if (decision == WIRE__REJUDGE_STATE__DISCARDED)
        return true;
    for (guint i = 0; i < rejudge->retrials->len; i++) {
        Retrial *retrial = &g_array_index(rejudge->retrials, Retrial, i);
        Attempt before = run_ruled_attempt(ledger, retrial->run);
        runs_set_result(ledger, retrial->run, take_effect(retrial, decision));
        if (author)
            clarifications_tell_change(ledger, retrial->run, before, author);
    }
    suspects_count_anew(ledger);
    return true;
}
