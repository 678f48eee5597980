/* The signed part of a receipt. It lets a console hand a run to a standby that has missed it. */
#pragma once

#include "broker/ledger/runs.h"

GBytes *voucher_sign(const Ledger *ledger, const Run *run, const Wire__Submit *submit);

/* Fills in the number, team, problem, language and time that the submission's voucher names, if it
 * was signed with this broker's key, in this contest, for exactly these files. */
bool voucher_read(const Ledger *ledger, const Wire__Submit *submit, Run *out, GError **error);
