#include "broker/ledger/checklist.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/finals.h"
#include "broker/ledger/timekeeping.h"
#include "shared/base/error.h"

#define MAX_LISTED 5

typedef enum { ADVISED, REQUIRED } Need;

/* An item, and what stands in its way, as in "run 12". */
typedef struct {
    const char *text;
    Need need;
    const char *noun;
    uint32_t count;
    uint32_t ids[MAX_LISTED];
} Item;

enum { OVER, JUDGED, NO_ERRORS, IN_FULL, ANSWERED, DECIDED, CURRENT, THAWED, ITEM_COUNT };

static void add_obstacle(Item *item, bool is_one, uint32_t id)
{
    if (is_one && item->count++ < MAX_LISTED)
        item->ids[item->count - 1] = id;
}

static void survey_runs(const Ledger *ledger, Item *items)
{
    for (guint i = 0; i < ledger->runs->len; i++) {
        const Run *run = ledger->runs->pdata[i];
        if (!run_counts(ledger, run) || ledger->terms->is_withdrawn[run->problem])
            continue;
        Verdict verdict = run_ruled_attempt(ledger, run).verdict;
        add_obstacle(&items[JUDGED], verdict == VERDICT_NONE, run->id);
        add_obstacle(&items[NO_ERRORS], verdict == VERDICT_JE, run->id);
        add_obstacle(&items[CURRENT], run_is_outdated(ledger, run), run->id);
    }
    g_autoptr(GPtrArray) finalists = finals_waiting(ledger);
    for (guint i = 0; i < finalists->len; i++)
        add_obstacle(&items[IN_FULL], true, ((const Run *)finalists->pdata[i])->id);
}

static void survey(const Ledger *ledger, Item *items)
{
    survey_runs(ledger, items);
    for (guint i = 0; i < ledger->clarifications->len; i++) {
        const Clarification *question = ledger->clarifications->pdata[i];
        add_obstacle(&items[ANSWERED], !question->answer, question->id);
    }
    for (guint i = 0; i < ledger->rejudges->len; i++) {
        const Rejudge *rejudge = ledger->rejudges->pdata[i];
        add_obstacle(&items[DECIDED], rejudge->author && rejudge_is_open(rejudge), rejudge->id);
    }
    items[OVER].count = timekeeping_phase(ledger) < PHASE_ENDED;
    items[THAWED].count = clock_hidden_from_contest_ms(ledger->terms->clock) != CLOCK_NEVER;
}

static Wire__Check *item_to_wire(Arena *arena, const Item *item)
{
    g_autoptr(GString) text = g_string_new(item->text);
    for (uint32_t i = 0; item->noun && i < MIN(item->count, MAX_LISTED); i++)
        g_string_append_printf(text, "%s %s %u", i ? "," : ", but for", item->noun, item->ids[i]);
    if (item->count > MAX_LISTED)
        g_string_append_printf(text, " and %u more", item->count - MAX_LISTED);
    Wire__Check *check = wire_new(arena, check);
    check->text = arena_text(arena, text->str);
    check->is_met = item->count == 0;
    check->is_required = item->need == REQUIRED;
    return check;
}

GPtrArray *checklist_make(const Ledger *ledger, Arena *arena)
{
    Item items[ITEM_COUNT] = {
        [OVER] = {.text = "The contest is over for every team", .need = REQUIRED},
        [JUDGED] = {.text = "Every run has its verdict", .need = REQUIRED, .noun = "run"},
        [NO_ERRORS] = {.text = "No judge error stands", .need = REQUIRED, .noun = "run"},
        [IN_FULL] = {.text = "The full judging is done", .need = REQUIRED, .noun = "run"},
        [ANSWERED] = {.text = "Every question has its answer",
                      .need = REQUIRED,
                      .noun = "question"},
        [DECIDED] = {.text = "Every rejudge is applied or discarded", .noun = "rejudge"},
        [CURRENT] = {.text = "Every run was judged on the present tests", .noun = "run"},
        [THAWED] = {.text = "The standings are not frozen"},
    };
    survey(ledger, items);
    GPtrArray *checks = g_ptr_array_new();
    for (size_t i = 0; i < ITEM_COUNT; i++)
        if (i != IN_FULL || ledger->settings->scoring == SCORING_OLYMPIAD)
            g_ptr_array_add(checks, item_to_wire(arena, &items[i]));
    return checks;
}

bool checklist_is_met(const Ledger *ledger, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) checks = checklist_make(ledger, arena);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < checks->len; i++) {
        const Wire__Check *check = checks->pdata[i];
        if (check->is_required && !check->is_met)
            g_string_append_printf(list, "\n  %s", check->text);
    }
    return list->len == 0 ||
           error_set(error, ERROR_REFUSED, "the results cannot be final yet:%s", list->str);
}
