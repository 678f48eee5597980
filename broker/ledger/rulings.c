#include "broker/ledger/rulings.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/finals.h"
#include "broker/ledger/rejudges.h"
#include "broker/ledger/timekeeping.h"
#include "broker/wall_clock.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#define MOST_LISTED 20

static void make_terms(Ledger *ledger)
{
    g_clear_pointer(&ledger->terms, terms_free);
    ledger->terms =
        terms_new(ledger->settings, ledger->accounts, ledger->problems, ledger->rulings);
}

static Ruling *read_ruling(const Rows *rows)
{
    Ruling ruling = {
        .kind = ruling_kind_parse(rows_text(rows, 0)),
        .at_unix_ms = rows_number(rows, 1),
        .author = g_strdup(rows_text(rows, 2)),
        .reason = g_strdup(rows_text(rows, 3)),
        .target = rows_count(rows, 4),
        .team = g_strdup(rows_text(rows, 5)),
        .room = g_strdup(rows_text(rows, 6)),
        .problem = g_strdup(rows_text(rows, 7)),
        .verdict = rows_text(rows, 8) ? verdict_parse(rows_text(rows, 8)) : VERDICT_NONE,
        .has_amount = rows_text(rows, 9) != NULL,
        .amount = rows_number(rows, 9),
        .from_unix_ms = rows_number(rows, 10),
        .to_unix_ms = rows_number(rows, 11),
    };
    return g_memdup2(&ruling, sizeof ruling);
}

void rulings_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT kind, at_unix_ms, author, reason, target, team, room, problem, verdict,"
        " amount, from_unix_ms, to_unix_ms FROM rulings ORDER BY id");
    while (rows_next(rows))
        rulings_add(ledger->rulings, read_ruling(rows));
    make_terms(ledger);
}

static void record(Ledger *ledger, Ruling *ruling)
{
    rulings_add(ledger->rulings, ruling);
    store_write(ledger->store, "INSERT INTO rulings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                NUMBER(ruling->id), TEXT(ruling_forms[ruling->kind].name),
                NUMBER(ruling->at_unix_ms), TEXT(ruling->author), TEXT(ruling->reason),
                NUMBER_OR_NULL(ruling->target), TEXT(ruling->team), TEXT(ruling->room),
                TEXT(ruling->problem), TEXT(verdict_code(ruling->verdict)),
                NUMBER_IF(ruling->has_amount, ruling->amount), NUMBER_OR_NULL(ruling->from_unix_ms),
                NUMBER_OR_NULL(ruling->to_unix_ms));
    if (ruling->kind == RULING_START)
        wall_clock_keep(ledger->store, ledger->boot_unix_ms);
    make_terms(ledger);
    runs_score_all(ledger);
    ledger->news.is_everything = true;
    ledger->are_finals_due = true;
}

static void record_scheduled(Ledger *ledger, RulingKind kind, int64_t at_unix_ms)
{
    Ruling ruling = {.kind = kind, .at_unix_ms = at_unix_ms};
    record(ledger, g_memdup2(&ruling, sizeof ruling));
}

static void fix_start(Ledger *ledger)
{
    const Clock *clock = ledger->terms->clock;
    if (!clock->is_start_recorded && timekeeping_phase(ledger) != PHASE_BEFORE)
        record_scheduled(ledger, RULING_START, clock->start_unix_ms);
}

void rulings_fix_schedule(Ledger *ledger)
{
    fix_start(ledger);
    const Clock *clock = ledger->terms->clock;
    if (!clock->is_freeze_recorded && timekeeping_phase(ledger) == PHASE_FROZEN)
        record_scheduled(ledger, RULING_FREEZE, clock_unix_ms(clock, clock->freeze_contest_ms));
}

static void list_obstacle(GString *list, unsigned *count, const char *what, uint32_t id,
                          const char *why)
{
    if (++*count <= MOST_LISTED)
        g_string_append_printf(list, "\n  %s %u %s", what, id, why);
}

static bool is_all_settled(const Ledger *ledger, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned count = 0;
    for (guint i = 0; i < ledger->runs->len; i++) {
        const Run *run = ledger->runs->pdata[i];
        Verdict verdict = run_ruled_attempt(ledger, run).verdict;
        if (verdict_is_pending(verdict) && run_counts(ledger, run) &&
            !ledger->terms->is_withdrawn[run->problem])
            list_obstacle(list, &count, "run", run->id,
                          verdict ? "ended in a judge error" : "has no verdict yet");
    }
    g_autoptr(GPtrArray) finalists = finals_waiting(ledger);
    for (guint i = 0; i < finalists->len; i++)
        list_obstacle(list, &count, "run", ((const Run *)finalists->pdata[i])->id,
                      "is still to be judged in full");
    for (guint i = 0; i < ledger->clarifications->len; i++) {
        const Clarification *question = ledger->clarifications->pdata[i];
        if (!question->answer)
            list_obstacle(list, &count, "question", question->id, "has no answer");
    }
    if (count > MOST_LISTED)
        g_string_append_printf(list, "\n  and %u more", count - MOST_LISTED);
    return count == 0 ||
           error_set(error, ERROR_REFUSED, "the results cannot be final yet:%s", list->str);
}

static bool clock_and_rules_allow(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    RulingKind kind = ruling->kind;
    bool gives_time =
        kind == RULING_EXTEND || kind == RULING_EXTRA_TIME || kind == RULING_REMOVE_INTERVAL;
    if (gives_time && ledger->settings->scoring == SCORING_OLYMPIAD &&
        timekeeping_phase(ledger) >= PHASE_ENDED)
        return error_set(error, ERROR_REFUSED,
                         "teams have been told their full results, so the round cannot go on");
    return clock_allows(ledger->terms->clock, ruling, error);
}

static bool may_undo(const Ledger *ledger, const Ruling *undone, GError **error)
{
    const Clock *clock = ledger->terms->clock;
    if (undone->is_undone || !ruling_forms[undone->kind].can_be_undone)
        return error_set(error, ERROR_REFUSED, "ruling %u %s undone", undone->id,
                         undone->is_undone ? "has already been" : "cannot be");
    if (undone->kind == RULING_HOLD && clock->is_start_recorded)
        return error_set(error, ERROR_REFUSED, "the contest has already started");
    int64_t scheduled_unix_ms = ledger->settings->start_unix_ms;
    if (undone->kind == RULING_HOLD && scheduled_unix_ms &&
        scheduled_unix_ms <= ledger->now_unix_ms)
        return error_set(error, ERROR_REFUSED, "start_time has passed; start the contest instead");
    /* The end moves later when a shortening is undone, just as with an extension. */
    bool adds_time = undone->kind == RULING_EXTEND && undone->amount < 0;
    Ruling like = {.kind = adds_time ? RULING_EXTEND : RULING_UNDO,
                   .at_unix_ms = ledger->now_unix_ms};
    return undone->kind == RULING_FINALIZE || clock_and_rules_allow(ledger, &like, error);
}

static bool is_sound_override(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    const Run *run = runs_find(ledger, ruling->target);
    const Problem *problem = ledger->problems->pdata[run->problem];
    Scoring scoring = ledger->settings->scoring;
    Score most = scoring == SCORING_RUNTIME ? POINTS(problem->tests->len)
                 : problem->root            ? problem->root->points
                                            : 0;
    if (!ruling->has_amount)
        return scoring != SCORING_OLYMPIAD || !run->result.is_in_full ||
               error_set(error, ERROR_INPUT,
                         "this run has been scored in full, so give its new score too");
    if (scoring == SCORING_ICPC)
        return error_set(error, ERROR_INPUT, "this contest has no scores; give the verdict alone");
    return !most || (ruling->amount >= 0 && ruling->amount <= most) ||
           error_set(error, ERROR_INPUT, "a score on this problem lies between 0 and %s",
                     format_score(most).text);
}

static bool is_allowed(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    bool is_icpc = ledger->settings->scoring == SCORING_ICPC;
    if (ruling->kind == (is_icpc ? RULING_POINTS : RULING_PENALTY))
        return error_set(error, ERROR_REFUSED, "this contest ranks by %s; change that instead",
                         is_icpc ? "penalty" : "points");
    if (ruling->kind == RULING_VERDICT && !is_sound_override(ledger, ruling, error))
        return false;
    if (ruling->kind == RULING_UNDO)
        return may_undo(ledger, rulings_find(ledger->rulings, ruling->target), error);
    return clock_and_rules_allow(ledger, ruling, error) &&
           (ruling->kind != RULING_FINALIZE || is_all_settled(ledger, error));
}

const Ruling *rulings_make(Ledger *ledger, Ruling *ruling, const Member *author, GError **error)
{
    g_autoptr(Ruling) owned = ruling;
    ruling->at_unix_ms = ledger->now_unix_ms;
    ruling->author = g_strdup(author->login);
    if (!is_allowed(ledger, ruling, error))
        return NULL;
    fix_start(ledger);
    record(ledger, g_steal_pointer(&owned));
    g_autofree char *words = ruling_describe(ruling);
    print_log("%s rules: %s", author->login, words);
    return ruling;
}
