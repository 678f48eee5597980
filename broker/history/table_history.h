/* A history as a CSV with a row for each run. */
#pragma once

#include "broker/history/history.h"

void table_history_read(History *history, const char *text, const char *path, Findings *findings);
