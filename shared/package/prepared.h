/* A prepared folder keeps the results of pending steps. Each is a file named by the step's
 * key, a digest of all that it depends on and of no path. So a result is found again after a
 * restart or a move, and only a change that bears on it has it computed anew. */
#pragma once

#include "shared/problem/pending_steps.h"

/* Caller frees each. */
char *prepared_dir_of_contest(const char *contest_path);
char *prepared_dir_of_user(void); /* In the cache. */
char *prepared_path(const char *prepared_dir, const PendingStep *step);

/* Puts the results that the prepared folder has into the problem, and removes their steps. Steps
 * that can be done now are left with their keys. False if a file cannot be read. */
bool prepared_apply(const char *prepared_dir, Problem *problem, GError **error);

/* Limits as a result holds them; 0 stands for one that the step does not give. Caller frees. */
char *prepared_format_limits(Limits limits);
