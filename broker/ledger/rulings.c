#include "broker/ledger/rulings.h"

#include "broker/ledger/clarifications.h"
#include "broker/ledger/judgings.h"
#include "broker/ledger/log.h"
#include "broker/ledger/members.h"
#include "broker/ledger/problems.h"
#include "broker/ledger/ruling_checks.h"
#include "broker/ledger/suspects.h"
#include "broker/ledger/tasks.h"
#include "broker/ledger/timekeeping.h"
#include "broker/ledger/wall_clock.h"

static Terms *make_terms(const Ledger *ledger, const GPtrArray *rulings)
{
    return terms_new(ledger->settings, ledger->accounts, ledger->problems, rulings);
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
        .subtask = g_strdup(rows_text(rows, 12)),
        .subtask_index = rows_count(rows, 13),
        .drops_subtasks = rows_number(rows, 14),
        .address = g_strdup(rows_text(rows, 15)),
        .left_address = g_strdup(rows_text(rows, 16)),
    };
    return g_memdup2(&ruling, sizeof ruling);
}

void rulings_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT kind, at_unix_ms, author, reason, target, team, room, problem, verdict,"
        " amount, from_unix_ms, to_unix_ms, subtask, subtask_index, drops_subtasks, address,"
        " left_address FROM rulings ORDER BY id");
    while (rows_next(rows)) {
        Ruling *ruling = read_ruling(rows);
        rulings_add(ledger->rulings, ruling);
        if (ruling_forms[ruling->kind].subject == ABOUT_ACCOUNT)
            members_follow_ruling(ledger, ruling);
    }
    ledger->terms = make_terms(ledger, ledger->rulings);
    problems_follow_rulings(ledger);
}

void rulings_settle(Ledger *ledger)
{
    g_autoptr(Terms) earlier = ledger->terms;
    ledger->terms = make_terms(ledger, ledger->rulings);
    runs_score_all(ledger);
    tasks_follow_standings(ledger);
    ledger->are_finals_due = true;
}

/* The ruling itself, or for an undoing the one that it undoes. */
static const Ruling *matter_of(const Ledger *ledger, const Ruling *ruling)
{
    return ruling->kind == RULING_UNDO ? rulings_find(ledger->rulings, ruling->target) : ruling;
}

static Run *run_of(const Ledger *ledger, const Ruling *ruling)
{
    const Ruling *matter = matter_of(ledger, ruling);
    return ruling_forms[matter->kind].subject == ABOUT_RUN ? runs_find(ledger, matter->target)
                                                           : NULL;
}

static void take_effect(Ledger *ledger, const Ruling *ruling)
{
    const RulingForm *form = &ruling_forms[matter_of(ledger, ruling)->kind];
    if (!form->leaves_standings)
        rulings_settle(ledger);
    news_add(&ledger->news, NEWS_RULINGS, ruling);
    news_add(&ledger->news, NEWS_RULINGS, matter_of(ledger, ruling));
    ledger->news.has_health = true;
    if (form->subject == ABOUT_ACCOUNT) {
        members_follow_ruling(ledger, ruling);
    } else if (form->subject == ABOUT_PROBLEM) {
        problems_follow_rulings(ledger);
        /* There a failed case costs the time limit. */
        if (form->amount == AMOUNT_LIMIT_MS && ledger->settings->scoring == SCORING_RUNTIME)
            runs_score_all(ledger);
        suspects_count_anew(ledger);
        ledger->news.has_contest = true;
        /* With other limits, each of its runs is outdated. */
        ledger->news.is_everything |= form->amount != AMOUNT_NONE;
    } else if (run_of(ledger, ruling)) {
        news_add(&ledger->news, NEWS_RUNS, run_of(ledger, ruling));
    } else if (form->subject != ABOUT_TEAM) {
        ledger->news.is_everything = true;
    }
}

static void record(Ledger *ledger, Ruling *ruling, const Member *author)
{
    rulings_add(ledger->rulings, ruling);
    store_write(
        ledger->store,
        "INSERT INTO rulings (id, kind, at_unix_ms, author, reason, target, team, room,"
        " problem, verdict, amount, from_unix_ms, to_unix_ms, subtask, subtask_index,"
        " address, left_address) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        NUMBER(ruling->id), TEXT(ruling_forms[ruling->kind].name), NUMBER(ruling->at_unix_ms),
        TEXT(ruling->author), TEXT(ruling->reason), NUMBER_OR_NULL(ruling->target),
        TEXT(ruling->team), TEXT(ruling->room), TEXT(ruling->problem),
        TEXT(verdict_code(ruling->verdict)), NUMBER_IF(ruling->has_amount, ruling->amount),
        NUMBER_OR_NULL(ruling->from_unix_ms), NUMBER_OR_NULL(ruling->to_unix_ms),
        TEXT(ruling->subtask), NUMBER_IF(ruling->subtask, ruling->subtask_index),
        TEXT(ruling->address), TEXT(ruling->left_address));
    if (ruling->kind == RULING_START)
        wall_clock_keep(ledger->store, ledger->boot_unix_ms);
    Run *run = run_of(ledger, ruling);
    g_autofree char *words = ruling_describe(ruling);
    log_add(ledger, (LogEntry){author, ruling->reason, ruling->id, 0, run ? run->id : 0}, "%s",
            words);
    Attempt before = run ? run_ruled_attempt(ledger, run) : (Attempt){0};
    take_effect(ledger, ruling);
    if (run && ruling->kind == RULING_VERDICT && run->result.is_in_review)
        judgings_end_review(ledger, run, author);
    if (run)
        clarifications_tell_change(ledger, run, before, author);
}

const Ruling *rulings_record(Ledger *ledger, Ruling fields)
{
    Ruling *ruling = g_memdup2(&fields, sizeof fields);
    ruling->reason = g_strdup(fields.reason);
    ruling->team = g_strdup(fields.team);
    ruling->room = g_strdup(fields.room);
    ruling->problem = g_strdup(fields.problem);
    record(ledger, ruling, NULL);
    return ruling;
}

static void record_scheduled(Ledger *ledger, RulingKind kind, int64_t at_unix_ms)
{
    rulings_record(ledger, (Ruling){.kind = kind, .at_unix_ms = at_unix_ms});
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

bool rulings_allow(const Ledger *ledger, Ruling *ruling, const Member *author, GError **error)
{
    ruling->at_unix_ms = ledger->now_unix_ms;
    wire_read_text(&ruling->author, author->login);
    return ruling_is_allowed(ledger, ruling, error);
}

const Ruling *rulings_make(Ledger *ledger, Ruling *ruling, const Member *author, GError **error)
{
    if (!rulings_allow(ledger, ruling, author, error)) {
        ruling_free(ruling);
        return NULL;
    }
    if (!ruling_forms[ruling->kind].leaves_standings)
        fix_start(ledger);
    record(ledger, ruling, author);
    return ruling;
}

void rulings_suppose(const Ledger *ledger, Ruling *ruling, SupposeFunc look, void *user_data)
{
    const Ruling *matter = matter_of(ledger, ruling);
    g_autoptr(GPtrArray) rulings = g_ptr_array_new();
    for (guint i = 0; i < ledger->rulings->len; i++)
        if (ledger->rulings->pdata[i] != matter)
            g_ptr_array_add(rulings, ledger->rulings->pdata[i]);
    g_ptr_array_add(rulings, ruling);
    g_autoptr(Terms) terms = make_terms(ledger, rulings);
    Ledger supposed = *ledger;
    supposed.terms = terms;
    g_autoptr(Standings) standings = runs_score(&supposed, STANDINGS_TRUE);
    supposed.true_standings = standings;
    look(&supposed, user_data);
}
