/* For each team, a folder with the sources of its runs and a report on their tests. */
#pragma once

#include "broker/export/parcel.h"
#include "broker/export/results.h"

void appeals_add(Parcel *parcel, const char *folder, const Results *results);
