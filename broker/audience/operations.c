/* What only the jury sees: testers, accounts, rulings, the log, and how each problem fares. */
#include "broker/audience/audience.h"
#include "broker/ledger/log.h"
#include "broker/ledger/problems.h"
#include "shared/wire/convert.h"

static Wire__Tester *tester_to_wire(const Audience *audience, const Tester *tester)
{
    Arena *arena = audience->arena;
    g_autoptr(GArray) runs = scheduler_runs_of(audience->scheduler, tester);
    Wire__Tester *message = wire_new(arena, tester);
    message->login = arena_text(arena, tester->member->account->login);
    message->is_online = tester->is_online;
    message->is_withdrawn = tester->is_withdrawn;
    message->is_drained = tester->member->is_drained;
    message->since_contest_ms =
        clock_contest_ms(audience->ledger->terms->clock, tester->since_unix_ms);
    message->address = arena_text(arena, tester->address);
    message->offer = arena_clone(arena, tester->offer);
    message->runs = arena_numbers(arena, runs, &message->n_runs);
    message->judged_count = tester->judged_count;
    message->last_fault = arena_text(arena, tester->last_fault);
    g_auto(GStrv) differences = testers_differences(scheduler_testers(audience->scheduler), tester);
    message->differences = arena_texts(arena, differences, &message->n_differences);
    return message;
}

static Wire__Standby *standby_to_wire(const Audience *audience, const Member *standby)
{
    const Replication *replication = audience->ledger->contest_folder->replication;
    Wire__Standby *message = wire_new(audience->arena, standby);
    message->address =
        arena_text(audience->arena, standby->addresses->pdata[standby->addresses->len - 1]);
    message->is_online = standby->session_count > 0;
    message->lag_ms = replication ? replication_lag_ms(replication, standby->login) : 0;
    return message;
}

Wire__Health *audience_health(const Audience *audience)
{
    if (!audience_is_jury(audience))
        return NULL;
    Wire__Health *health = wire_new(audience->arena, health);
    for (guint i = 0; i < audience->ledger->members->len; i++) {
        const Member *member = audience->ledger->members->pdata[i];
        bool is_team = member->account->role == ROLE_TEAM && !member->has_left;
        health->team_count += is_team;
        health->teams_online += is_team && member->session_count;
        if (member->account->role == ROLE_STANDBY && member->addresses->len && !member->is_disabled)
            wire_append(audience->arena, health, standbys, standby_to_wire(audience, member));
    }
    const GPtrArray *testers = scheduler_testers(audience->scheduler);
    for (guint i = 0; i < testers->len; i++)
        wire_append(audience->arena, health, testers, tester_to_wire(audience, testers->pdata[i]));
    audience_add_alerts(audience, health);
    return health;
}

Wire__Account *audience_account(const Audience *audience, const Member *member)
{
    if (!audience_is_jury(audience) || member->has_left)
        return NULL;
    Arena *arena = audience->arena;
    const Clock *clock = audience->ledger->terms->clock;
    const Account *account = member->account;
    Wire__Account *message = wire_new(arena, account);
    message->login = arena_text(arena, account->login);
    message->name = arena_text(arena, account->name);
    message->role = account->role;
    message->organization = arena_text(arena, account->organization);
    message->group = arena_text(arena, account->group);
    message->room = arena_text(arena, account->room);
    message->seat = arena_text(arena, account->seat);
    message->presence = member->session_count   ? WIRE__PRESENCE__ONLINE
                        : member->has_connected ? WIRE__PRESENCE__OFFLINE
                                                : WIRE__PRESENCE__NEVER_CONNECTED;
    message->since_contest_ms = clock_contest_ms(clock, member->presence_unix_ms);
    for (guint i = 0; i < member->addresses->len; i++)
        wire_append(arena, message, addresses, arena_text(arena, member->addresses->pdata[i]));
    message->run_count = member->runs->len;
    message->extra_ms = clock->extra_ms[member->index];
    message->is_disabled = member->is_disabled;
    message->is_drained = member->is_drained;
    return message;
}

GPtrArray *audience_log(const Audience *audience, uint32_t first_entry, uint32_t run)
{
    return audience_is_jury(audience)
               ? log_read(audience->ledger, audience->arena, first_entry, run)
               : g_ptr_array_new();
}

static void tally_team(const Ledger *ledger, const Member *team, uint32_t problem,
                       Wire__ProblemReport *report)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    for (guint i = 0; i < team->runs->len; i++) {
        const Run *run = team->runs->pdata[i];
        if (run->problem != problem || !run->result.judging)
            continue;
        report->outdated_count += run_is_outdated(ledger, run);
        uint32_t test = run->result.outcome.failed_test;
        if (!test || run_is_outdated(ledger, run) || team->account->role != ROLE_TEAM)
            continue;
        Wire__TestTally *tally = report->tests[test - 1];
        tally->run_count++;
        tally->team_count += !g_ptr_array_find(failed, tally, NULL);
        g_ptr_array_add(failed, tally);
    }
}

Wire__ProblemReport *audience_problem_report(const Audience *audience, uint32_t problem)
{
    if (!audience_is_jury(audience))
        return NULL;
    Arena *arena = audience->arena;
    const Ledger *ledger = audience->ledger;
    const Problem *subject = ledger->problems->pdata[problem];
    Wire__ProblemReport *report = wire_new(arena, problem_report);
    report->problem = arena_text(arena, subject->label);
    report->version = arena_text(arena, ledger->problem_states[problem].version);
    report->package_limits = limits_to_wire(arena, problems_package_limits(ledger, problem));
    for (guint i = 0; i < subject->tests->len; i++) {
        Wire__TestTally *tally = wire_new(arena, test_tally);
        tally->name = arena_text(arena, ((const Test *)subject->tests->pdata[i])->name);
        wire_append(arena, report, tests, tally);
    }
    for (guint i = 0; i < ledger->members->len; i++)
        tally_team(ledger, ledger->members->pdata[i], problem, report);
    return report;
}

Wire__Ruling *audience_ruling(const Audience *audience, const Ruling *ruling)
{
    if (!audience_is_jury(audience))
        return NULL;
    Arena *arena = audience->arena;
    g_autofree char *effect = ruling_describe(ruling);
    Wire__Ruling *message = wire_new(arena, ruling);
    message->id = ruling->id;
    message->kind = ruling->kind;
    message->target = ruling->target;
    message->contest_ms = clock_contest_ms(audience->ledger->terms->clock, ruling->at_unix_ms);
    message->author = arena_text(arena, ruling->author);
    message->reason = arena_text(arena, ruling->reason);
    message->effect = arena_text(arena, effect);
    message->is_undone = ruling->is_undone;
    return message;
}

static bool bears_on_cell(const Ledger *ledger, const Ruling *ruling, const Member *team,
                          uint32_t problem)
{
    RulingSubject subject = ruling_forms[ruling->kind].subject;
    const Run *run = subject == ABOUT_RUN ? runs_find(ledger, ruling->target) : NULL;
    bool names_problem = ledger_problem_by_id(ledger, ruling->problem) == (int)problem;
    if (ruling->team)
        return ruling_names_team(ruling, team->login) && (!ruling->problem || names_problem);
    return subject == ABOUT_INTERVAL || (run && run->team == team && run->problem == problem) ||
           names_problem;
}

char *audience_explanation(const Audience *audience, uint32_t team, uint32_t problem)
{
    if (!audience_is_jury(audience))
        return NULL;
    const Ledger *ledger = audience->ledger;
    const Member *member = ledger->members->pdata[team];
    g_autofree char *arithmetic = standings_explain(ledger->true_standings, team, problem);
    g_autoptr(GString) story = g_string_new(arithmetic);
    for (guint i = 0; i < member->runs->len; i++) {
        const Run *run = member->runs->pdata[i];
        if (run->problem == problem &&
            !terms_count(ledger->terms, team, run_contest_ms(ledger, run)))
            g_string_append_printf(story, "Run %u at %s came after the team's end.\n", run->id,
                                   format_clock(run_contest_ms(ledger, run)).text);
    }
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->is_undone || !bears_on_cell(ledger, ruling, member, problem))
            continue;
        g_autofree char *effect = ruling_describe(ruling);
        g_string_append_printf(story, "Ruling %u, by %s: %s (%s).\n", ruling->id, ruling->author,
                               effect, ruling->reason);
    }
    return arena_text(audience->arena, g_strchomp(story->str));
}
