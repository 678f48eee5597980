#include "broker/ledger/outages.h"

#include "broker/ledger/log.h"

#define TOGETHER_MS MS_PER_MIN
#define WORK_NAME "the outages of rooms"

void outage_free(Outage *outage)
{
    g_free(outage->room);
    g_free(outage);
}

static void enter(Ledger *ledger, Outage fields)
{
    g_ptr_array_add(ledger->outages, g_memdup2(&fields, sizeof fields));
    ledger->news.has_health = true;
}

void outages_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT id, room, team_count, began_unix_ms, ended_unix_ms FROM outages ORDER BY id");
    while (rows_next(rows))
        enter(ledger, (Outage){rows_count(rows, 0), g_strdup(rows_text(rows, 1)),
                               rows_count(rows, 2), rows_number(rows, 3), rows_number(rows, 4)});
}

static Outage *lasting_outage(const Ledger *ledger, const Member *team)
{
    for (guint i = 0; i < ledger->outages->len; i++) {
        Outage *outage = ledger->outages->pdata[i];
        if (!outage->ended_unix_ms && logins_match(outage->room, team->account->room))
            return outage;
    }
    return NULL;
}

static uint32_t count_consoles(const GPtrArray *teams)
{
    uint32_t count = 0;
    for (guint i = 0; i < teams->len; i++)
        count += ((const Member *)teams->pdata[i])->console_count > 0;
    return count;
}

void outages_note_console(Ledger *ledger, Member *member)
{
    member->console_count++;
    member->dropped_unix_ms = 0;
    Outage *outage = member->roommates ? lasting_outage(ledger, member) : NULL;
    if (!outage || !ledger_has_room(ledger) ||
        2 * count_consoles(member->roommates) <= outage->team_count)
        return;
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, WORK_NAME);
    if (!work)
        return;
    outage->ended_unix_ms = ledger->now_unix_ms;
    store_write(ledger->store, "UPDATE outages SET ended_unix_ms = ? WHERE id = ?",
                NUMBER(outage->ended_unix_ms), NUMBER(outage->id));
    log_add(ledger, (LogEntry){0}, "the room %s is back after %s", outage->room,
            format_clock(outage_length_ms(ledger, outage)).text);
    ledger->news.has_health = true;
}

static void begin_if_together(Ledger *ledger, const Member *team)
{
    Outage outage = {.began_unix_ms = team->dropped_unix_ms};
    uint32_t dropped_count = 0;
    for (guint i = 0; i < team->roommates->len; i++) {
        int64_t dropped_unix_ms = ((const Member *)team->roommates->pdata[i])->dropped_unix_ms;
        if (dropped_unix_ms > team->dropped_unix_ms - TOGETHER_MS) {
            outage.began_unix_ms = MIN(outage.began_unix_ms, dropped_unix_ms);
            dropped_count++;
        }
    }
    outage.team_count = dropped_count + count_consoles(team->roommates);
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, WORK_NAME);
    if (!work || dropped_count < 2 || 2 * dropped_count < outage.team_count)
        return;
    outage.room = g_strdup(team->account->room);
    outage.id = (uint32_t)store_write(ledger->store,
                                      "INSERT INTO outages (room, team_count, began_unix_ms)"
                                      " VALUES (?, ?, ?)",
                                      TEXT(outage.room), NUMBER(outage.team_count),
                                      NUMBER(outage.began_unix_ms));
    enter(ledger, outage);
    log_add(ledger, (LogEntry){0}, "the room %s has dropped out", outage.room);
}

void outages_note_loss(Ledger *ledger, Member *member, int64_t heard_unix_ms)
{
    if (--member->console_count > 0)
        return;
    Phase phase = clock_phase(ledger->terms->clock, member->index, heard_unix_ms);
    if (!member->roommates || !ledger_has_room(ledger) || phase == PHASE_BEFORE ||
        phase >= PHASE_ENDED || lasting_outage(ledger, member))
        return;
    member->dropped_unix_ms = heard_unix_ms;
    begin_if_together(ledger, member);
}

bool outages_are_lasting(const Ledger *ledger)
{
    bool is_lasting = false;
    for (guint i = 0; i < ledger->outages->len; i++)
        is_lasting |= !((const Outage *)ledger->outages->pdata[i])->ended_unix_ms;
    return is_lasting;
}

int64_t outage_length_ms(const Ledger *ledger, const Outage *outage)
{
    const Clock *clock = ledger->terms->clock;
    int64_t until_unix_ms = outage->ended_unix_ms ? outage->ended_unix_ms : ledger->now_unix_ms;
    int64_t until_contest_ms =
        MIN(clock_contest_ms(clock, until_unix_ms), clock_end_contest_ms(clock, CLOCK_ALL_TEAMS));
    return MAX(until_contest_ms - clock_contest_ms(clock, outage->began_unix_ms), 0);
}

bool outage_is_made_good(const Ledger *ledger, const Outage *outage)
{
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->kind == RULING_EXTRA_TIME && !ruling->is_undone && ruling->room &&
            ruling->at_unix_ms >= outage->began_unix_ms && logins_match(ruling->room, outage->room))
            return true;
    }
    return false;
}
