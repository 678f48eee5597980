/* A shelf is a folder that keeps the results of pending steps. Each is a file named by the step's
 * key, a digest of all that it depends on and of no path. So a result is found again after a
 * restart or a move, and only a change that bears on it has it computed anew. */
#pragma once

#include "shared/problem/pending_steps.h"

/* Caller frees each. */
char *shelf_of_contest(const char *contest_path);
char *shelf_of_user(void); /* In the cache. */
char *shelf_path(const char *shelf, const PendingStep *step);

/* Puts the results that the shelf has into the problem, and removes their steps. Steps that can be
 * done now are left with their keys. False if a file cannot be read. */
bool shelf_fold(const char *shelf, Problem *problem, GError **error);

/* Limits as a result holds them; 0 stands for one that the step does not give. Caller frees. */
char *shelf_format_limits(Limits limits);
