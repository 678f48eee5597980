/* The signed part of a receipt. It lets a console hand a run to any broker of the contest that
 * lacks it: a promoted copy, or a folder that was put back from an older state. */
#pragma once

#include "broker/ledger/runs.h"

ProtobufCBinaryData voucher_sign(const Ledger *ledger, Arena *arena, const Run *run,
                                 const Wire__Request *request);

/* The submission's voucher, if it was signed with this broker's key, in this contest, for exactly
 * these files. The stamp gets its number, team, problem, language and time. */
const Wire__Voucher *voucher_read(const Ledger *ledger, Arena *arena, const Wire__Submit *submit,
                                  Run *out_stamp, GError **error);

/* The run that the voucher is for, under whatever number it has here; or NULL. */
Run *voucher_find_run(const Ledger *ledger, const Wire__Voucher *voucher, const Run *stamp,
                      const Wire__Submit *submit);

/* Adds a run that is missing, with the rulings that its time depends on, and alerts the jury. */
Run *voucher_restore_run(Ledger *ledger, const Wire__Voucher *voucher, Run stamp,
                         const Wire__Submit *submit, const char *address);

/* Leaves a block of run numbers free, for the runs that will come back under their own. */
void vouchers_reserve_numbers(Store *store);
