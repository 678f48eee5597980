/* The contest's clock, as it follows from the settings and the rulings. The contest time of a stamp
 * depends on nothing else, so a restart moves no run, and a removed interval can be put back. */
#pragma once

#include "shared/contest/account.h"
#include "shared/contest/ruling.h"
#include "shared/contest/settings.h"

/* The numbers travel in messages. From PHASE_ENDED on, the contest is over. */
typedef enum {
    PHASE_BEFORE,
    PHASE_RUNNING,
    PHASE_FROZEN,
    PHASE_ENDED,
    PHASE_THAWED,
    PHASE_FINALIZED,
    PHASE_ANALYSIS,
} Phase;

#define CLOCK_NEVER INT64_MAX
/* In place of a team's number: the contest as a whole, which lasts as long as any team's does. */
#define CLOCK_ALL_TEAMS UINT32_MAX

typedef struct {
    int64_t start_unix_ms; /* CLOCK_NEVER until the start is made or scheduled. */
    int64_t duration_ms;
    int64_t freeze_contest_ms; /* CLOCK_NEVER without a freeze. */
    int64_t analysis_unix_ms;  /* CLOCK_NEVER until it begins. */
    bool is_start_recorded;    /* From then on the settings cannot move it. */
    bool is_freeze_recorded;   /* Likewise, they can only make it earlier. */
    bool is_paused;
    bool is_thawed;
    bool is_finalized;

    GArray *gaps;      /* Pauses and removed intervals. */
    int64_t *extra_ms; /* By account. */
    int64_t most_extra_ms;
} Clock;

Clock *clock_new(const Settings *settings, const GPtrArray *accounts, const GPtrArray *rulings);
void clock_free(Clock *clock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clock, clock_free)

/* Whether the clock allows the ruling at the ruling's own time; if not, the reason. */
bool clock_allows(const Clock *clock, const Ruling *ruling, GError **error);

/* Negative before the start; -1 while no start is known. */
int64_t clock_contest_ms(const Clock *clock, int64_t unix_ms);
/* When a started clock first shows the time; CLOCK_NEVER if a pause is in the way. */
int64_t clock_unix_ms(const Clock *clock, int64_t contest_ms);

int64_t clock_end_contest_ms(const Clock *clock, uint32_t team);
Phase clock_phase(const Clock *clock, uint32_t team, int64_t unix_ms);

/* The contest time from which verdicts are kept from the public, or CLOCK_NEVER. */
int64_t clock_hidden_from_contest_ms(const Clock *clock);

const char *phase_words(Phase phase); /* "Not started", "Running" */
