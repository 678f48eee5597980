/* Rulings have other numbers in each copy of a contest, so one is known by its kind and its time.
 * Vouchers arrive in any order, and the clock must come out the same: a ruling that the ledger has
 * is never restored again, even if the jury has undone it here. */
#include "broker/ledger/voucher_clock.h"

#include "broker/ledger/log.h"
#include "broker/ledger/rulings.h"
#include "broker/ledger/runs.h"
#include "broker/ledger/timekeeping.h"

static bool bears_on_time(const Ruling *ruling, const Member *team)
{
    RulingKind kind = ruling->kind;
    if (kind == RULING_EXTRA_TIME)
        return ruling_names_team(ruling, team->login);
    return kind == RULING_START || kind == RULING_PAUSE || kind == RULING_RESUME ||
           kind == RULING_EXTEND || kind == RULING_REMOVE_INTERVAL || kind == RULING_FREEZE;
}

void voucher_clock_write(const Ledger *ledger, Arena *arena, const Member *team,
                         Wire__Voucher *voucher)
{
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        bool is_replaced_start = ruling->kind == RULING_START &&
                                 ruling->at_unix_ms != ledger->terms->clock->start_unix_ms;
        if (!bears_on_time(ruling, team) || is_replaced_start)
            continue;
        Wire__ClockRuling *entry = wire_new(arena, clock_ruling);
        entry->kind = ruling->kind;
        entry->at_unix_ms = ruling->at_unix_ms;
        entry->amount_ms = ruling->amount;
        entry->from_unix_ms = ruling->from_unix_ms;
        entry->to_unix_ms = ruling->to_unix_ms;
        entry->room = arena_text(arena, ruling->room);
        entry->is_undone = ruling->is_undone;
        wire_append(arena, voucher, clock, entry);
    }
}

typedef struct {
    Ledger *ledger;
    const Member *team;
    const Wire__Voucher *voucher;
    char *reason;
} Restoration;

static const Ruling *find_same(const Restoration *restoration, const Ruling *wanted)
{
    const GPtrArray *rulings = restoration->ledger->rulings;
    for (guint i = 0; i < rulings->len; i++) {
        const Ruling *ruling = rulings->pdata[i];
        if (ruling->kind == wanted->kind && ruling->at_unix_ms == wanted->at_unix_ms &&
            ruling->amount == wanted->amount && bears_on_time(ruling, restoration->team))
            return ruling;
    }
    return NULL;
}

static const Ruling *record(const Restoration *restoration, Ruling fields)
{
    fields.reason = restoration->reason;
    fields.has_amount = fields.amount != 0;
    return rulings_record(restoration->ledger, fields);
}

static void alert(const Restoration *restoration, const Ruling *ruling, const char *advice)
{
    g_autofree char *words = ruling_describe(ruling);
    log_alert(restoration->ledger, (LogEntry){0},
              "Ruling %u of %s is restored from a receipt: %s.%s", ruling->id,
              format_local_time(ruling->at_unix_ms).text, words, advice);
}

/* Once the results or the tests are out, the contest must not open again. */
static bool would_reopen(const Ledger *ledger, int64_t added_ms)
{
    const Clock *clock = ledger->terms->clock;
    return (clock->is_thawed || clock->analysis_unix_ms != CLOCK_NEVER) &&
           clock_contest_ms(clock, ledger->now_unix_ms) - added_ms <
               clock_end_contest_ms(clock, CLOCK_ALL_TEAMS);
}

static bool has_counted_run_before(const Ledger *ledger, int64_t unix_ms)
{
    for (guint i = 0; i < ledger->runs->len; i++) {
        const Run *run = ledger->runs->pdata[i];
        if (run->received_unix_ms < unix_ms && run_counts(ledger, run))
            return true;
    }
    return false;
}

/* Of two starts, the one holds under which a team sent a run first. The other was made in a copy
 * that did not know of it. */
static void restore_start(const Restoration *restoration, int64_t start_unix_ms)
{
    Ledger *ledger = restoration->ledger;
    int64_t own_unix_ms = ledger->terms->clock->start_unix_ms;
    bool had_started = timekeeping_phase(ledger) != PHASE_BEFORE;
    if (start_unix_ms == own_unix_ms ||
        has_counted_run_before(ledger, restoration->voucher->received_unix_ms) ||
        (had_started && would_reopen(ledger, start_unix_ms - own_unix_ms)))
        return;
    const Ruling *start =
        record(restoration, (Ruling){.kind = RULING_START, .at_unix_ms = start_unix_ms});
    alert(restoration, start,
          had_started ? " It replaces the start that this copy had. Check the end; `agon jury "
                        "extend` moves it."
                      : " The minutes without a broker count; `agon jury extend` gives them back.");
}

/* Teams that are at work under the second start must not find that the contest is over. */
static void keep_end(const Restoration *restoration, int64_t second_start_unix_ms)
{
    Ledger *ledger = restoration->ledger;
    int64_t shift_ms = second_start_unix_ms - ledger->terms->clock->start_unix_ms;
    if (shift_ms <= 0 || timekeeping_phase(ledger) < PHASE_ENDED)
        return;
    const Ruling *extension = record(
        restoration,
        (Ruling){.kind = RULING_EXTEND, .at_unix_ms = second_start_unix_ms, .amount = shift_ms});
    log_alert(ledger, (LogEntry){0},
              "By its restored start the contest would be over, so it is extended by %s. To end "
              "it, undo ruling %u.",
              format_clock(shift_ms).text, extension->id);
}

static void restore(const Restoration *restoration, Ruling fields, bool is_undone)
{
    Ledger *ledger = restoration->ledger;
    const Ruling *ruling = find_same(restoration, &fields);
    int64_t added_ms = fields.amount + fields.to_unix_ms - fields.from_unix_ms;
    if (would_reopen(ledger, ABS(added_ms)))
        return;
    if (!ruling) {
        ruling = record(restoration, fields);
        if (!is_undone)
            alert(restoration, ruling,
                  ruling_forms[ruling->kind].can_be_undone
                      ? " If you have made it again here, undo one of the two."
                      : "");
    } else if (is_undone && !ruling->is_undone) {
        log_alert(ledger, (LogEntry){0}, "Ruling %u is undone, as a receipt shows.", ruling->id);
    }
    if (is_undone && !ruling->is_undone)
        record(
            restoration,
            (Ruling){.kind = RULING_UNDO, .at_unix_ms = ledger->now_unix_ms, .target = ruling->id});
}

/* When the clock went on after the pause; or 0, if the run was sent during it. */
static int64_t end_of_pause(const Wire__Voucher *voucher, int64_t paused_unix_ms)
{
    int64_t end_unix_ms = 0;
    for (size_t i = 0; i < voucher->n_clock; i++) {
        const Wire__ClockRuling *entry = voucher->clock[i];
        if (entry->kind == RULING_RESUME && entry->at_unix_ms >= paused_unix_ms &&
            (!end_unix_ms || entry->at_unix_ms < end_unix_ms))
            end_unix_ms = entry->at_unix_ms;
    }
    return end_unix_ms;
}

static void restore_pause(const Restoration *restoration, Ruling pause)
{
    const Clock *clock = restoration->ledger->terms->clock;
    int64_t received_unix_ms = restoration->voucher->received_unix_ms;
    int64_t end_unix_ms = end_of_pause(restoration->voucher, pause.at_unix_ms);
    if (end_unix_ms && !would_reopen(restoration->ledger, end_unix_ms - pause.at_unix_ms))
        restore(restoration, pause, false);
    /* A pause with no known end would stop the clock for all the runs that have come since. */
    if (!end_unix_ms &&
        clock_contest_ms(clock, received_unix_ms) > clock_contest_ms(clock, pause.at_unix_ms))
        restore(restoration,
                (Ruling){.kind = RULING_REMOVE_INTERVAL,
                         .at_unix_ms = received_unix_ms,
                         .from_unix_ms = pause.at_unix_ms,
                         .to_unix_ms = received_unix_ms},
                false);
}

/* A voucher names no other team, so a room's teams are those of this roster. */
static char *logins_in_room(const Member *team, const char *room)
{
    if (!team->roommates || !g_str_equal(room, team->account->room))
        return g_strdup(team->login);
    GString *logins = g_string_new(NULL);
    for (guint i = 0; i < team->roommates->len; i++)
        g_string_append_printf(logins, "%s%s", i ? " " : "",
                               ((const Member *)team->roommates->pdata[i])->login);
    return g_string_free(logins, false);
}

static void restore_entry(const Restoration *restoration, const Wire__ClockRuling *entry)
{
    const Clock *clock = restoration->ledger->terms->clock;
    g_autofree char *logins =
        entry->kind == RULING_EXTRA_TIME ? logins_in_room(restoration->team, entry->room) : NULL;
    Ruling fields = {.kind = entry->kind,
                     .at_unix_ms = entry->at_unix_ms,
                     .team = logins,
                     .room = *entry->room ? entry->room : NULL,
                     .amount = entry->amount_ms,
                     .from_unix_ms = entry->from_unix_ms,
                     .to_unix_ms = entry->to_unix_ms};
    bool is_frozen_anyway = entry->kind == RULING_FREEZE && !entry->is_undone &&
                            clock_contest_ms(clock, entry->at_unix_ms) >= clock->freeze_contest_ms;
    if (entry->kind == RULING_PAUSE)
        restore_pause(restoration, fields);
    else if (entry->kind != RULING_START && !is_frozen_anyway &&
             bears_on_time(&fields, restoration->team))
        restore(restoration, fields, entry->is_undone);
}

void voucher_clock_restore(Ledger *ledger, const Member *team, const Wire__Voucher *voucher)
{
    g_autofree char *reason = g_strdup_printf("restored from the receipt of run %u", voucher->run);
    const Restoration restoration = {ledger, team, voucher, reason};
    bool had_started = timekeeping_phase(ledger) != PHASE_BEFORE;
    int64_t own_start_unix_ms = ledger->terms->clock->start_unix_ms;
    timekeeping_catch_up(ledger, voucher->received_unix_ms);
    for (size_t i = 0; i < voucher->n_clock; i++)
        if (voucher->clock[i]->kind == RULING_START)
            restore_start(&restoration, voucher->clock[i]->at_unix_ms);
    for (size_t i = 0; i < voucher->n_clock; i++)
        restore_entry(&restoration, voucher->clock[i]);
    if (had_started)
        keep_end(&restoration, own_start_unix_ms);
}
