#include "shared/scoring/terms.h"

static void file_under_team(Terms *terms, Ruling *ruling)
{
    for (guint team = 0; team < terms->accounts->len; team++) {
        if (!logins_match(((const Account *)terms->accounts->pdata[team])->login, ruling->team))
            continue;
        if (!terms->team_rulings[team])
            terms->team_rulings[team] = g_ptr_array_new();
        g_ptr_array_add(terms->team_rulings[team], ruling);
    }
}

static void file_ruling(Terms *terms, Ruling *ruling)
{
    if (ruling->kind == RULING_VERDICT)
        g_hash_table_insert(terms->verdicts, GUINT_TO_POINTER(ruling->target), ruling);
    if (ruling->kind == RULING_IGNORE)
        g_hash_table_add(terms->ignored_runs, GUINT_TO_POINTER(ruling->target));
    if (ruling_forms[ruling->kind].subject == ABOUT_TEAM)
        file_under_team(terms, ruling);
    for (guint i = 0; ruling->kind == RULING_WITHDRAW && i < terms->problems->len; i++)
        terms->is_withdrawn[i] |=
            g_str_equal(((const Problem *)terms->problems->pdata[i])->id, ruling->problem);
}

Terms *terms_new(const Settings *settings, const GPtrArray *accounts, const GPtrArray *problems,
                 const GPtrArray *rulings)
{
    Terms *terms = g_new(Terms, 1);
    *terms = (Terms){
        .settings = settings,
        .accounts = accounts,
        .problems = problems,
        .rulings = rulings,
        .clock = clock_new(settings, accounts, rulings),
        .verdicts = g_hash_table_new(NULL, NULL),
        .ignored_runs = g_hash_table_new(NULL, NULL),
        .team_count = accounts->len,
        .team_rulings = g_new0(GPtrArray *, accounts->len),
        .is_withdrawn = g_new0(bool, problems->len),
    };
    for (guint i = 0; i < rulings->len; i++)
        if (!((const Ruling *)rulings->pdata[i])->is_undone)
            file_ruling(terms, rulings->pdata[i]);
    return terms;
}

void terms_free(Terms *terms)
{
    for (uint32_t team = 0; team < terms->team_count; team++)
        g_clear_pointer(&terms->team_rulings[team], g_ptr_array_unref);
    clock_free(terms->clock);
    g_hash_table_unref(terms->verdicts);
    g_hash_table_unref(terms->ignored_runs);
    g_free(terms->team_rulings);
    g_free(terms->is_withdrawn);
    g_free(terms);
}

Attempt terms_override(const Terms *terms, uint32_t problem, Attempt attempt)
{
    const Ruling *ruling = g_hash_table_lookup(terms->verdicts, GUINT_TO_POINTER(attempt.run));
    /* Under olympiad a bare AC says only that the samples were passed, which a score implies. */
    bool adds_nothing = ruling && terms->settings->scoring == SCORING_OLYMPIAD &&
                        attempt.has_score && ruling->verdict == VERDICT_AC && !ruling->has_amount;
    if (!ruling || adds_nothing)
        return attempt;
    Attempt ruled = {attempt.run,        attempt.contest_ms, ruling->verdict,
                     ruling->has_amount, ruling->amount,     NULL};
    if (attempt.has_score) {
        ruled.score = attempt_score(&ruled, terms->problems->pdata[problem]);
        ruled.has_score = true;
    }
    return ruled;
}

bool terms_overrule(const Terms *terms, uint32_t run)
{
    return g_hash_table_contains(terms->verdicts, GUINT_TO_POINTER(run));
}

bool terms_ignore(const Terms *terms, uint32_t run)
{
    return g_hash_table_contains(terms->ignored_runs, GUINT_TO_POINTER(run));
}

bool terms_disqualify(const Terms *terms, uint32_t team)
{
    const GPtrArray *rulings = terms->team_rulings[team];
    for (guint i = 0; rulings && i < rulings->len; i++)
        if (((const Ruling *)rulings->pdata[i])->kind == RULING_DISQUALIFY)
            return true;
    return false;
}

bool terms_rank(const Terms *terms, uint32_t team)
{
    return ((const Account *)terms->accounts->pdata[team])->is_ranked &&
           !terms_disqualify(terms, team);
}

bool terms_count(const Terms *terms, uint32_t team, int64_t contest_ms)
{
    return ((const Account *)terms->accounts->pdata[team])->role == ROLE_TEAM && contest_ms >= 0 &&
           contest_ms < clock_end_contest_ms(terms->clock, team);
}
