#include "shared/scoring/terms.h"

static void file_under_team(Terms *terms, Ruling *ruling, GHashTable *positions)
{
    g_autoptr(GArray) teams = ruling_find_teams(ruling, positions);
    for (guint i = 0; i < teams->len; i++) {
        guint team = g_array_index(teams, guint, i);
        if (!terms->team_rulings[team])
            terms->team_rulings[team] = g_ptr_array_new();
        g_ptr_array_add(terms->team_rulings[team], ruling);
    }
}

static void file_under_run(Terms *terms, Ruling *ruling)
{
    void *run = GUINT_TO_POINTER(ruling->target);
    if (!g_hash_table_contains(terms->overrides, run))
        g_hash_table_insert(terms->overrides, run, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(terms->overrides, run), ruling);
}

static void file_ruling(Terms *terms, Ruling *ruling, GHashTable *positions)
{
    if (ruling->kind == RULING_VERDICT)
        file_under_run(terms, ruling);
    if (ruling->kind == RULING_IGNORE)
        g_hash_table_add(terms->ignored_runs, GUINT_TO_POINTER(ruling->target));
    if (ruling_forms[ruling->kind].subject == ABOUT_TEAM)
        file_under_team(terms, ruling, positions);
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
        .overrides = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .overridden_parts =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                  (GDestroyNotify)g_array_unref),
        .ignored_runs = g_hash_table_new(NULL, NULL),
        .team_count = accounts->len,
        .team_rulings = g_new0(GPtrArray *, accounts->len),
        .is_withdrawn = g_new0(bool, problems->len),
    };
    g_autoptr(GHashTable) positions = account_positions_new(accounts);
    for (guint i = 0; i < rulings->len; i++)
        if (!((const Ruling *)rulings->pdata[i])->is_undone)
            file_ruling(terms, rulings->pdata[i], positions);
    return terms;
}

void terms_free(Terms *terms)
{
    for (uint32_t team = 0; team < terms->team_count; team++)
        g_clear_pointer(&terms->team_rulings[team], g_ptr_array_unref);
    clock_free(terms->clock);
    g_hash_table_unref(terms->overrides);
    g_hash_table_unref(terms->overridden_parts);
    g_hash_table_unref(terms->ignored_runs);
    g_free(terms->team_rulings);
    g_free(terms->is_withdrawn);
    g_free(terms);
}

bool terms_overrule(const Terms *terms, uint32_t run)
{
    return g_hash_table_contains(terms->overrides, GUINT_TO_POINTER(run));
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
