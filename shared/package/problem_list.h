/* Which problems a contest has, and in what order. The lists are of ProblemEntry. */
#pragma once

#include "shared/package/contest_files.h"

/* The packages in a folder, in name order as A, B and so on. */
GPtrArray *problem_list_scan(const char *folder, Findings *findings);

/* What problems.yaml lists, whether it is in the folder or not. */
GPtrArray *problem_list_load(const char *path, const char *folder, Findings *findings);

/* A list of one package, labelled with its id. */
GPtrArray *problem_list_of(const char *id, const char *path);

char *problem_list_label_at(guint position); /* A to Z, then AA, AB and so on. Caller frees. */
