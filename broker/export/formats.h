/* The formats of `agon export`, a file each. Only some can fail for a reason of their own. */
#pragma once

#include "broker/export/output.h"
#include "broker/export/results.h"

typedef bool FormatWriter(const Results *results, Output *output, GError **error);

/* These take any results. */
FormatWriter standings_csv_write;
FormatWriter results_tsv_write;
FormatWriter report_write;

/* These need one contest's store. */
FormatWriter icpc_feed_write;
FormatWriter icpc_scoreboard_write;
FormatWriter appeals_write;
FormatWriter contest_archive_write;
