/* The contest's clock. It is a history of changes, so the contest time of any stamp follows from
 * the stamp alone, and a restart moves no run. */
#pragma once

#include "shared/contest/settings.h"

/* The numbers travel in messages: add at the end. */
typedef enum { PHASE_BEFORE, PHASE_RUNNING, PHASE_FROZEN, PHASE_ENDED, PHASE_THAWED } Phase;

typedef enum { CLOCK_START, CLOCK_FREEZE, CLOCK_THAW, CLOCK_CHANGE_COUNT } ClockChange;
extern const char *const clock_change_names[CLOCK_CHANGE_COUNT];

#define CLOCK_NEVER INT64_MAX

typedef struct {
    int64_t start_unix_ms; /* CLOCK_NEVER until the start is made or scheduled. */
    int64_t duration_ms;
    int64_t freeze_contest_ms; /* CLOCK_NEVER without a freeze. */
    bool is_start_recorded;    /* From then on the settings cannot move it. */
    bool is_thawed;
} Clock;

Clock clock_from_settings(const Settings *settings);

/* Whether the change makes sense now; if not, the reason. */
bool clock_allows(const Clock *clock, ClockChange change, int64_t now_unix_ms, GError **error);
void clock_apply(Clock *clock, ClockChange change, int64_t at_unix_ms);

/* Negative before the start; -1 while no start is known. */
int64_t clock_contest_ms(const Clock *clock, int64_t unix_ms);
Phase clock_phase(const Clock *clock, int64_t unix_ms);

/* The contest time from which verdicts are kept from the public, or CLOCK_NEVER. */
int64_t clock_hidden_from_contest_ms(const Clock *clock);

const char *phase_words(Phase phase); /* "Not started", "Running" */
