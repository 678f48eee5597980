/* Who did what, when and why. It is kept in the store alone, for people to read. */
#pragma once

#include "broker/ledger/ledger.h"

/* Whatever does not apply is NULL or 0. */
typedef struct {
    const Member *author;
    const char *reason;
    uint32_t ruling;
    uint32_t rejudge;
    uint32_t run;
} LogEntry;

void log_add(Ledger *ledger, LogEntry entry, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same, and the entry is an alert until the jury dismisses it. Write whole sentences. */
void log_alert(Ledger *ledger, LogEntry entry, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For what may happen many times: adds nothing while an alert with this text awaits the jury. */
void log_alert_once(Ledger *ledger, const char *text);

/* The entries from this one on, or else those about the run, as Wire__LogEntry in the arena. */
GPtrArray *log_read(const Ledger *ledger, Arena *arena, uint32_t first_entry, uint32_t run);
