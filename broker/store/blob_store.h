/* The broker's own copies of tests and checkers, in a folder, by digest. Editing a package
 * therefore changes nothing under a running contest, and a past judging can still show its test. */
#pragma once

#include "shared/problem/judging.h"
#include "shared/problem/problem.h"
#include "shared/wire/message.h"

/* Copies in what the problem needs, and points its assets at the copies, with their digests. A
 * copy that is damaged is made again. Nothing is synced. */
bool blob_store_take_problem(const char *blobs_dir, Problem *problem, GError **error);

GPtrArray *blob_store_assets(const Problem *problem); /* Those that it takes, on loan. */

/* A file of a problem in the blob store that is missing or does not fit its digest; or NULL. */
const Asset *blob_store_find_damage(const Problem *problem);

/* Part of a file, with the size of the whole. The head is NULL if there is no such file. */
Excerpt blob_store_read(const char *blobs_dir, const char *digest, int64_t offset_bytes,
                        int64_t limit_bytes);

/* The start of a file, as a message. NULL if there is no such file. */
Wire__Excerpt *blob_store_excerpt(Arena *arena, const char *blobs_dir, const Digest *digest,
                                  int64_t limit_bytes);
