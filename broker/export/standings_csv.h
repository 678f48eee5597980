/* The standings for a spreadsheet. */
#pragma once

#include "shared/wire/board.h"

/* A row for each of the ranked placings, under a header. Caller frees. */
char *standings_csv(const Wire__Contest *contest, const GArray *placings);
