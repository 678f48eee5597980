#include "broker/ledger/suspects.h"

#define MIN_TEAMS 3

/* One way to end on one problem: accepted, or a certain wrong output on a certain test. */
typedef struct {
    int64_t print;
    Suspect suspect;
} Ending;

struct Suspects {
    GHashTable *endings; /* Ending, by its print. */
    GHashTable *counted; /* The prints, each mixed with a team that has been counted for it. */
    GPtrArray *common;   /* Ending: the wrong ones that enough teams share. */
};

void suspects_free(Suspects *suspects)
{
    g_hash_table_unref(suspects->endings);
    g_hash_table_unref(suspects->counted);
    g_ptr_array_unref(suspects->common);
    g_free(suspects);
}

/* A failure's print is a hash, and so none of these small numbers. */
static int64_t accepted_print(uint32_t problem)
{
    return (int64_t)problem + 1;
}

static Ending *find_ending(Suspects *suspects, int64_t print, const Run *run)
{
    Ending *ending = g_hash_table_lookup(suspects->endings, &print);
    if (ending)
        return ending;
    ending = g_memdup2(&(Ending){print, {run, 0}}, sizeof *ending);
    g_hash_table_insert(suspects->endings, &ending->print, ending);
    return ending;
}

void suspects_count(Ledger *ledger, const Run *run)
{
    Suspects *suspects = ledger->suspects;
    bool is_accepted = run->result.outcome.verdict == VERDICT_AC;
    int64_t print = is_accepted ? accepted_print(run->problem) : run->result.failure_print;
    uint64_t mixed = (uint64_t)print + ((uint64_t)run->team->index << 12);
    if (!print || run->team->account->role != ROLE_TEAM || run_is_outdated(ledger, run) ||
        !g_hash_table_add(suspects->counted, GSIZE_TO_POINTER(mixed)))
        return;
    Ending *ending = find_ending(suspects, print, run);
    if (++ending->suspect.team_count == MIN_TEAMS && !is_accepted)
        g_ptr_array_add(suspects->common, ending);
}

void suspects_count_anew(Ledger *ledger)
{
    g_clear_pointer(&ledger->suspects, suspects_free);
    ledger->suspects = g_new(Suspects, 1);
    *ledger->suspects = (Suspects){g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
                                   g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    for (guint i = 0; i < ledger->runs->len; i++)
        suspects_count(ledger, ledger->runs->pdata[i]);
    ledger->news.has_health = true;
}

GArray *suspects_list(const Ledger *ledger)
{
    GArray *list = g_array_new(false, false, sizeof(Suspect));
    for (guint i = 0; i < ledger->suspects->common->len; i++) {
        Suspect suspect = ((const Ending *)ledger->suspects->common->pdata[i])->suspect;
        int64_t print = accepted_print(suspect.run->problem);
        const Ending *accepted = g_hash_table_lookup(ledger->suspects->endings, &print);
        if (!accepted || accepted->suspect.team_count < suspect.team_count)
            g_array_append_val(list, suspect);
    }
    return list;
}
