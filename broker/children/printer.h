/* Hands printouts to the contest's print_command, one at a time, after they are committed. One that
 * a crash cuts short is printed again. */
#pragma once

#include "broker/ledger/ledger.h"

typedef struct Printer Printer;

Printer *printer_new(void);
void printer_free(Printer *printer); /* Ends a command that still runs. */

/* Notes how the last command ended, or else starts the next. It never waits. */
void printer_tick(Printer *printer, Ledger *ledger);
