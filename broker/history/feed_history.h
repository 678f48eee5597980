/* A history as an ICPC event feed, which also brings whatever the contest's folder lacks. */
#pragma once

#include "broker/history/history.h"

/* Spoils the text. */
void feed_history_read(History *history, char *text, const char *path, Findings *findings);
