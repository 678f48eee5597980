/* Several rounds as one, whose problems are R1.A, R1.B, R2.A and so on. */
#pragma once

#include "broker/history/round.h"

/* Refuses rounds whose rule sets rank by different things. The sum takes over their parts. */
Round *round_sum(Arena *arena, const GPtrArray *rounds, GError **error);
