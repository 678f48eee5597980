/* For each team, a folder with the sources of its runs and a report on their tests. */
#pragma once

#include "broker/export/archive_writer.h"
#include "broker/export/results.h"

void appeals_add(ArchiveWriter *writer, const char *folder, const Results *results);
