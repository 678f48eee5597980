#include "shared/contest/clock.h"

#include "shared/base/error.h"
#include "shared/base/translation.h"

/* A pause that has not ended lasts until CLOCK_NEVER. */
typedef struct {
    int64_t from_unix_ms;
    int64_t to_unix_ms;
} Gap;

static int compare_gaps(const void *first, const void *second)
{
    const Gap *a = first;
    const Gap *b = second;
    return (a->from_unix_ms > b->from_unix_ms) - (a->from_unix_ms < b->from_unix_ms);
}

static void add_gap(Clock *clock, Gap gap)
{
    g_array_append_val(clock->gaps, gap);
    g_array_sort(clock->gaps, compare_gaps);
}

static void resume(Clock *clock, int64_t at_unix_ms)
{
    for (guint i = 0; i < clock->gaps->len; i++) {
        Gap *gap = &g_array_index(clock->gaps, Gap, i);
        gap->to_unix_ms = gap->to_unix_ms == CLOCK_NEVER ? at_unix_ms : gap->to_unix_ms;
    }
}

static int compare_times(const void *first, const void *second)
{
    const Ruling *a = *(const Ruling *const *)first;
    const Ruling *b = *(const Ruling *const *)second;
    return (a->at_unix_ms > b->at_unix_ms) - (a->at_unix_ms < b->at_unix_ms);
}

/* In the order of time, since a pause that is restored from a receipt is recorded late. */
static void apply_pauses(Clock *clock, const GPtrArray *rulings)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint i = 0; i < rulings->len; i++) {
        Ruling *ruling = rulings->pdata[i];
        if (ruling->kind == RULING_PAUSE || ruling->kind == RULING_RESUME)
            g_ptr_array_add(changes, ruling);
    }
    g_ptr_array_sort(changes, compare_times); /* It is stable. */
    for (guint i = 0; i < changes->len; i++) {
        const Ruling *ruling = changes->pdata[i];
        clock->is_paused = ruling->kind == RULING_PAUSE;
        if (clock->is_paused)
            add_gap(clock, (Gap){ruling->at_unix_ms, CLOCK_NEVER});
        else
            resume(clock, ruling->at_unix_ms);
    }
}

static void extend(Clock *clock, const Ruling *ruling)
{
    /* A freeze yet to come keeps its distance from the end, but never lies in the past. */
    int64_t at_contest_ms = clock_contest_ms(clock, ruling->at_unix_ms);
    if (clock->freeze_contest_ms != CLOCK_NEVER && at_contest_ms < clock->freeze_contest_ms)
        clock->freeze_contest_ms =
            MAX(clock->freeze_contest_ms + ruling->amount, MAX(at_contest_ms, 0));
    clock->duration_ms += ruling->amount;
}

static void give_extra_time(Clock *clock, const Ruling *ruling, GHashTable *positions)
{
    g_autoptr(GArray) teams = ruling_find_teams(ruling, positions);
    for (guint i = 0; i < teams->len; i++) {
        guint team = g_array_index(teams, guint, i);
        clock->extra_ms[team] += ruling->amount;
        clock->most_extra_ms = MAX(clock->most_extra_ms, clock->extra_ms[team]);
    }
}

static void apply(Clock *clock, const Ruling *ruling, GHashTable *positions)
{
    RulingKind kind = ruling->kind;
    if (kind == RULING_START || kind == RULING_HOLD)
        clock->start_unix_ms = kind == RULING_START ? ruling->at_unix_ms : CLOCK_NEVER;
    else if (kind == RULING_REMOVE_INTERVAL)
        add_gap(clock, (Gap){ruling->from_unix_ms, ruling->to_unix_ms});
    else if (kind == RULING_EXTEND)
        extend(clock, ruling);
    else if (kind == RULING_EXTRA_TIME)
        give_extra_time(clock, ruling, positions);
    else if (kind == RULING_ANALYSIS)
        clock->analysis_unix_ms = ruling->at_unix_ms;
    clock->is_start_recorded |= kind == RULING_START;
    clock->is_freeze_recorded |= kind == RULING_FREEZE;
    clock->is_thawed |= kind == RULING_THAW;
    clock->is_finalized |= kind == RULING_FINALIZE;
}

Clock *clock_new(const Settings *settings, const GPtrArray *accounts, const GPtrArray *rulings)
{
    int64_t freeze_contest_ms = settings->duration_ms - settings->freeze_duration_ms;
    Clock *clock = g_new(Clock, 1);
    *clock = (Clock){
        .start_unix_ms = settings->start_unix_ms ? settings->start_unix_ms : CLOCK_NEVER,
        .duration_ms = settings->duration_ms,
        .freeze_contest_ms = settings->freeze_duration_ms ? freeze_contest_ms : CLOCK_NEVER,
        .analysis_unix_ms = CLOCK_NEVER,
        .gaps = g_array_new(false, false, sizeof(Gap)),
        .extra_ms = g_new0(int64_t, accounts->len),
    };
    apply_pauses(clock, rulings);
    g_autoptr(GHashTable) positions = account_positions_new(accounts);
    int64_t frozen_unix_ms = CLOCK_NEVER;
    for (guint i = 0; i < rulings->len; i++) {
        const Ruling *ruling = rulings->pdata[i];
        if (ruling->is_undone)
            continue;
        apply(clock, ruling, positions);
        if (ruling->kind == RULING_FREEZE)
            frozen_unix_ms = MIN(frozen_unix_ms, ruling->at_unix_ms);
    }
    /* Last, so that an interval removed later moves the jury's freeze along with the runs. */
    if (frozen_unix_ms != CLOCK_NEVER)
        clock->freeze_contest_ms =
            MIN(clock->freeze_contest_ms, clock_contest_ms(clock, frozen_unix_ms));
    return clock;
}

void clock_free(Clock *clock)
{
    g_array_unref(clock->gaps);
    g_free(clock->extra_ms);
    g_free(clock);
}

int64_t clock_contest_ms(const Clock *clock, int64_t unix_ms)
{
    if (clock->start_unix_ms == CLOCK_NEVER)
        return -1;
    int64_t contest_ms = unix_ms - clock->start_unix_ms;
    /* Gaps may overlap, so each counts only from where the ones before it reach. */
    int64_t reach_unix_ms = clock->start_unix_ms;
    for (guint i = 0; i < clock->gaps->len; i++) {
        Gap gap = g_array_index(clock->gaps, Gap, i);
        contest_ms -= MAX(MIN(gap.to_unix_ms, unix_ms) - MAX(gap.from_unix_ms, reach_unix_ms), 0);
        reach_unix_ms = MAX(reach_unix_ms, gap.to_unix_ms);
    }
    return contest_ms;
}

int64_t clock_unix_ms(const Clock *clock, int64_t contest_ms)
{
    int64_t unix_ms = clock->start_unix_ms + contest_ms;
    int64_t reach_unix_ms = clock->start_unix_ms;
    for (guint i = 0; i < clock->gaps->len; i++) {
        Gap gap = g_array_index(clock->gaps, Gap, i);
        if (gap.from_unix_ms >= unix_ms)
            break;
        if (gap.to_unix_ms == CLOCK_NEVER)
            return CLOCK_NEVER;
        unix_ms += MAX(gap.to_unix_ms - MAX(gap.from_unix_ms, reach_unix_ms), 0);
        reach_unix_ms = MAX(reach_unix_ms, gap.to_unix_ms);
    }
    return unix_ms;
}

int64_t clock_end_contest_ms(const Clock *clock, uint32_t team)
{
    return clock->duration_ms +
           (team == CLOCK_ALL_TEAMS ? clock->most_extra_ms : clock->extra_ms[team]);
}

Phase clock_phase(const Clock *clock, uint32_t team, int64_t unix_ms)
{
    int64_t contest_ms = clock_contest_ms(clock, unix_ms);
    if (contest_ms < 0)
        return PHASE_BEFORE;
    if (contest_ms < clock_end_contest_ms(clock, team))
        return contest_ms >= clock_hidden_from_contest_ms(clock) ? PHASE_FROZEN : PHASE_RUNNING;
    if (unix_ms >= clock->analysis_unix_ms)
        return PHASE_ANALYSIS;
    if (clock->is_finalized)
        return PHASE_FINALIZED;
    return clock->is_thawed ? PHASE_THAWED : PHASE_ENDED;
}

int64_t clock_hidden_from_contest_ms(const Clock *clock)
{
    return clock->is_thawed ? CLOCK_NEVER : clock->freeze_contest_ms;
}

/* Once hidden results or the tests are out, nobody may get more time. */
static const char *objection_to_more_time(const Clock *clock, const Ruling *ruling)
{
    int64_t now_contest_ms = clock_contest_ms(clock, ruling->at_unix_ms);
    if (clock->is_thawed || clock->analysis_unix_ms != CLOCK_NEVER)
        return "the results are out, so the contest's time can no longer change";
    if (ruling->kind == RULING_REMOVE_INTERVAL)
        return ruling->from_unix_ms < ruling->to_unix_ms && ruling->to_unix_ms <= ruling->at_unix_ms
                   ? NULL
                   : "the interval must end after it begins, and lie in the past";
    if (ruling->kind == RULING_EXTRA_TIME)
        return ruling->amount > 0 ? NULL
                                  : "extra time must be more than none; to take it back, undo it";
    bool ends_in_past =
        ruling->amount < 0 && clock->duration_ms + ruling->amount <= MAX(now_contest_ms, 0);
    return ends_in_past ? "that would put the end in the past" : NULL;
}

static const char *objection_while_running(const Clock *clock, RulingKind kind, Phase phase)
{
    if (kind == RULING_RESUME)
        return clock->is_paused ? NULL : "the clock is not paused";
    if (phase >= PHASE_ENDED)
        return "the contest is over";
    if (kind == RULING_PAUSE)
        return clock->is_paused ? "the clock is already paused" : NULL;
    return phase == PHASE_FROZEN ? "the standings are already frozen" : NULL;
}

static const char *objection_afterwards(const Clock *clock, RulingKind kind, Phase phase)
{
    bool is_frozen = clock_hidden_from_contest_ms(clock) != CLOCK_NEVER;
    if (phase < PHASE_ENDED)
        return clock->most_extra_ms ? "the contest runs until the last team's extra time is over"
                                    : "the contest is still running";
    if (kind == RULING_THAW)
        return is_frozen ? NULL : "the standings are not frozen";
    if (kind == RULING_FINALIZE)
        return clock->is_finalized ? "the results are already final" : NULL;
    if (phase == PHASE_ANALYSIS)
        return "the analysis has already begun";
    return is_frozen ? "thaw the standings first" : NULL;
}

static const char *objection(const Clock *clock, const Ruling *ruling)
{
    Phase phase = clock_phase(clock, CLOCK_ALL_TEAMS, ruling->at_unix_ms);
    RulingKind kind = ruling->kind;
    if (kind == RULING_START || kind == RULING_HOLD) {
        bool is_held = kind == RULING_HOLD && clock->start_unix_ms == CLOCK_NEVER;
        return phase != PHASE_BEFORE ? "the contest has already started"
               : is_held             ? "the start already waits for the jury"
                                     : NULL;
    }
    bool is_afterwards = kind == RULING_THAW || kind == RULING_FINALIZE || kind == RULING_ANALYSIS;
    bool is_while_running = kind == RULING_PAUSE || kind == RULING_RESUME || kind == RULING_FREEZE;
    if (phase == PHASE_BEFORE &&
        (is_afterwards || is_while_running || kind == RULING_REMOVE_INTERVAL))
        return "the contest has not started";
    if (is_afterwards)
        return objection_afterwards(clock, kind, phase);
    if (clock->is_finalized && ruling_forms[kind].subject != ABOUT_ACCOUNT)
        return "the results are final; undo that first";
    if (is_while_running)
        return objection_while_running(clock, kind, phase);
    bool is_about_time =
        kind == RULING_EXTEND || kind == RULING_REMOVE_INTERVAL || kind == RULING_EXTRA_TIME;
    return is_about_time ? objection_to_more_time(clock, ruling) : NULL;
}

bool clock_allows(const Clock *clock, const Ruling *ruling, GError **error)
{
    const char *reason = objection(clock, ruling);
    return !reason || error_set(error, ERROR_REFUSED, "%s", reason);
}

const char *phase_words(Phase phase)
{
    static const char *const words[] = {
        [PHASE_BEFORE] = "Not started",    [PHASE_RUNNING] = "Running",
        [PHASE_FROZEN] = "Frozen",         [PHASE_ENDED] = N_("Ended"),
        [PHASE_THAWED] = N_("Thawed"),     [PHASE_FINALIZED] = N_("Finalized"),
        [PHASE_ANALYSIS] = N_("Analysis"),
    };
    return phase < G_N_ELEMENTS(words) ? words[phase] : "";
}
