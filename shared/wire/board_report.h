/* `agon standings`, whether the rows come from a broker or from files. */
#pragma once

#include "shared/base/command.h"
#include "shared/base/translation.h"
#include "shared/wire/board.h"

extern const Option standings_options[];

/* Two programs have the command: agon hands it to agon-broker when it names files. */
#define STANDINGS_COMMAND(function)                                                                \
    {                                                                                              \
        .name = "standings", .summary = N_("Print the standings"),                                 \
        .about = N_("Prints the standings. The jury gets the true ones, even while they are "      \
                    "frozen.\n\nWith --contest or --history they come from files, and need no "    \
                    "broker.\nSeveral contests are summed into one table, by the teams' logins."), \
        .example = "agon standings --contest day1 --contest day2 --group Juniors",                 \
        .options = standings_options, .has_json = true, .run = (function)                          \
    }

/* Ranks the placings of all rows, and prints them as the command line asks. */
bool board_report(const Wire__Contest *contest, GArray *placings, Invocation *invocation,
                  GError **error);

/* Prints ranked placings as a table. */
void board_print(const Wire__Contest *contest, const GArray *placings);
