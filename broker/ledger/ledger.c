#include "broker/ledger/ledger.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/judgings.h"
#include "broker/ledger/members.h"
#include "broker/ledger/outages.h"
#include "broker/ledger/presence.h"
#include "broker/ledger/rejudges.h"
#include "broker/ledger/rulings.h"
#include "broker/ledger/suspects.h"
#include "broker/ledger/tasks.h"
#include "broker/ledger/timekeeping.h"
#include "broker/ledger/traffic.h"
#include "shared/base/disk.h"

#include <stdlib.h>
#include <string.h>

#define MIN_ROOM_BYTES (8 * MIB)

static void load_contest(Ledger *ledger)
{
    g_autoptr(Rows) rows =
        store_read_all(ledger->store, "SELECT id, epoch, first_run FROM contest");
    bool is_there = rows_next(rows);
    ledger->contest_id = g_strdup(is_there ? rows_text(rows, 0) : "");
    ledger->epoch = is_there ? rows_count(rows, 1) : 0;
    ledger->first_run = is_there ? rows_count(rows, 2) : 0;
}

static void load_facts(Ledger *ledger)
{
    ledger_measure_room(ledger);
    load_contest(ledger);
    timekeeping_start(ledger);
    members_load(ledger);
    rulings_load(ledger);
    presence_load(ledger);
    runs_load(ledger);
    rejudges_load(ledger);
    judgings_load_results(ledger);
    rejudges_load_decisions(ledger);
    clarifications_load(ledger);
    tasks_load(ledger);
    outages_load(ledger);
    runs_score_all(ledger);
    suspects_count_anew(ledger);
}

Ledger *ledger_load(const ContestFolder *contest_folder, GError **error)
{
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .contest_folder = contest_folder,
        .config = contest_folder->config,
        .settings = contest_folder->config->files->settings,
        .problems = contest_folder->config->files->problems,
        .store = contest_folder->store,
        .problem_states = g_new0(ProblemState, contest_folder->config->files->problems->len),
        .accounts = g_ptr_array_new(),
        .members = g_ptr_array_new_with_free_func((GDestroyNotify)member_free),
        .members_by_login = g_hash_table_new(g_str_hash, g_str_equal),
        .members_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .runs = g_ptr_array_new_with_free_func(g_free),
        .rulings = rulings_new(),
        .are_finals_due = true,
        .number_lists =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .clarifications = g_ptr_array_new_with_free_func((GDestroyNotify)clarification_free),
        .rejudges = g_ptr_array_new_with_free_func((GDestroyNotify)rejudge_free),
        .rooms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                       (GDestroyNotify)g_ptr_array_unref),
        .claims = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .guessers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)guesser_free),
        .run_languages = g_hash_table_new(NULL, NULL),
        .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free),
        .balloons = g_hash_table_new(NULL, NULL),
        .outages = g_ptr_array_new_with_free_func((GDestroyNotify)outage_free),
    };
    news_start(&ledger->news);
    load_facts(ledger);
    if (!store_has_failed(ledger->store))
        return g_steal_pointer(&ledger);
    /* Only to report the failure: a reader must keep its moment for what it reads next. */
    store_commit(ledger->store, error);
    return NULL;
}

void ledger_free(Ledger *ledger)
{
    g_clear_pointer(&ledger->true_standings, standings_free);
    g_clear_pointer(&ledger->public_standings, standings_free);
    g_clear_pointer(&ledger->terms, terms_free);
    g_clear_pointer(&ledger->suspects, suspects_free);
    GPtrArray *lists[] = {ledger->rulings,  ledger->accounts, ledger->own_accounts,
                          ledger->members,  ledger->runs,     ledger->clarifications,
                          ledger->rejudges, ledger->tasks,    ledger->outages};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    GHashTable *tables[] = {ledger->members_by_login, ledger->members_by_key, ledger->rooms,
                            ledger->claims,           ledger->guessers,       ledger->run_languages,
                            ledger->balloons,         ledger->number_lists};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_queue_clear(&ledger->print_queue);
    news_end(&ledger->news);
    g_free(ledger->problem_states);
    g_free(ledger->contest_id);
    g_free(ledger);
}

void ledger_measure_room(Ledger *ledger)
{
    Disk disk;
    int64_t free_bytes = disk_survey(ledger->contest_folder->passwords_path, &disk, NULL)
                             ? disk.free_bytes
                             : INT64_MAX;
    /* The jury's alert needs no more than this. */
    ledger->news.has_health |=
        g_bit_storage(free_bytes / MIB) != g_bit_storage(ledger->free_bytes / MIB);
    ledger->free_bytes = free_bytes;
}

bool ledger_has_room(const Ledger *ledger)
{
    return ledger->free_bytes >= MIN_ROOM_BYTES;
}

Member *ledger_member(const Ledger *ledger, const char *folded_login)
{
    return folded_login ? g_hash_table_lookup(ledger->members_by_login, folded_login) : NULL;
}

Member *ledger_member_by_key(const Ledger *ledger, const char *key_hex)
{
    return key_hex ? g_hash_table_lookup(ledger->members_by_key, key_hex) : NULL;
}

int ledger_problem_by_id(const Ledger *ledger, const char *id)
{
    for (guint i = 0; id && i < ledger->problems->len; i++)
        if (strcmp(((const Problem *)ledger->problems->pdata[i])->id, id) == 0)
            return (int)i;
    return -1;
}

int ledger_problem_by_label(const Ledger *ledger, const char *label)
{
    for (guint i = 0; i < ledger->problems->len; i++)
        if (g_ascii_strcasecmp(((const Problem *)ledger->problems->pdata[i])->label, label) == 0)
            return (int)i;
    return -1;
}

static int compare_with_item(const void *id, const void *item)
{
    uint32_t wanted = *(const uint32_t *)id;
    uint32_t found = **(const uint32_t *const *)item;
    return (wanted > found) - (wanted < found);
}

void *ledger_find(const GPtrArray *list, uint32_t id)
{
    /* Ids seldom have gaps. */
    guint guess = list->len ? id - *(const uint32_t *)list->pdata[0] : 0;
    if (guess < list->len && compare_with_item(&id, &list->pdata[guess]) == 0)
        return list->pdata[guess];
    void **found =
        list->len ? bsearch(&id, list->pdata, list->len, sizeof(void *), compare_with_item) : NULL;
    return found ? *found : NULL;
}
