/* Password slips, to be printed and cut apart. */
#pragma once

#include "shared/contest/account.h"

/* By room, then seat, then login, with numbers by their value and the unseated last. */
void slips_sort(GPtrArray *accounts);

/* Both start a new sheet for each room. Caller frees. */
char *slips_as_text(const char *contest_name, const GPtrArray *accounts);
char *slips_as_page(const char *contest_name, const GPtrArray *accounts);
