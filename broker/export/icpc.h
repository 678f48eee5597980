/* What the ICPC's event feed and scoreboard share, as version 2026-01 of the Contest API has it. */
#pragma once

#include "broker/export/results.h"

/* The name itself if it can be an id, or else one that is made from it. */
json_t *icpc_id(const char *name);
json_t *icpc_time(int64_t unix_ms); /* Null for CLOCK_NEVER. */
json_t *icpc_span(int64_t ms);
json_t *icpc_state(const Results *results);

/* Adds the run to standings that have the earlier ones. True if that changes its cell's score. */
bool icpc_replay(Standings *so_far, const PastRun *run);

void icpc_write_line(FILE *stream, json_t *object); /* Releases the object. */
