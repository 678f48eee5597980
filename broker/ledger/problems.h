/* The problems under the jury's rulings: held or not, and with which limits. */
#pragma once

#include "broker/ledger/ledger.h"

/* Sets the ledger's problem_states, and the problems' own limits. */
void problems_follow_rulings(Ledger *ledger);

const Limits *problems_package_limits(const Ledger *ledger, uint32_t problem);

/* A ruling of the broker's own, with an alert. */
void problems_hold_defective(Ledger *ledger, uint32_t index, const char *defect);
