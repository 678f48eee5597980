#include "broker/ledger/finals.h"

#include "broker/ledger/timekeeping.h"

static bool is_olympiad(const Ledger *ledger)
{
    return ledger->settings->scoring == SCORING_OLYMPIAD;
}

bool finals_spare(const Ledger *ledger, const Run *run, const Rejudge *rejudge)
{
    bool is_final = rejudge && (!rejudge->author || run->result.is_in_full);
    bool is_open_to_all = !run_counts(ledger, run) && timekeeping_phase(ledger) == PHASE_ANALYSIS;
    return is_olympiad(ledger) && run->team->account->role == ROLE_TEAM && !is_final &&
           !is_open_to_all;
}

/* The team's last run on the problem that passed the samples, or NULL. */
static const Run *finalist(const Ledger *ledger, const Member *team, uint32_t problem)
{
    for (guint i = team->runs->len; i-- > 0;) {
        const Run *run = team->runs->pdata[i];
        Attempt attempt = run_ruled_attempt(ledger, run);
        if (run->problem == problem && run_counts(ledger, run) && attempt_passed_samples(&attempt))
            return run;
    }
    return NULL;
}

GPtrArray *finals_waiting(const Ledger *ledger)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; is_olympiad(ledger) && i < ledger->runs->len; i++) {
        Run *run = ledger->runs->pdata[i];
        if (run->result.judging && !run->result.is_in_full &&
            !ledger->terms->is_withdrawn[run->problem] &&
            !run_ruled_attempt(ledger, run).has_score &&
            finalist(ledger, run->team, run->problem) == run)
            g_ptr_array_add(runs, run);
    }
    return runs;
}

static bool is_under_way(const Ledger *ledger)
{
    for (guint i = 0; i < ledger->rejudges->len; i++) {
        const Rejudge *rejudge = ledger->rejudges->pdata[i];
        if (!rejudge->author && rejudge_is_open(rejudge))
            return true;
    }
    return false;
}

Rejudge *finals_start(Ledger *ledger)
{
    if (!ledger->are_finals_due || timekeeping_phase(ledger) < PHASE_ENDED || is_under_way(ledger))
        return NULL;
    ledger->are_finals_due = false;
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, "the start of the full judging");
    if (!work)
        return NULL;
    g_autoptr(GPtrArray) runs = finals_waiting(ledger);
    return runs->len ? rejudges_start(ledger, NULL, "", "The full judging after the round", runs)
                     : NULL;
}
