/* What a tester keeps between runs, in $XDG_CACHE_HOME/agon: files by digest, and compiled
 * programs. None of it matters: whatever is missing or damaged is fetched or built again.
 * Several threads and several testers may share it. */
#pragma once

#include "shared/problem/asset.h"

typedef struct {
    char *root;
    char *files_dir;
    char *programs_dir;
    char *scratch_dir; /* On the same file system, so that finished work is renamed into place. */

    GMutex lock;
    GHashTable *verified; /* Digests of files whose contents this process has checked. */
} Cache;

Cache *cache_open(GError **error);
void cache_free(Cache *cache);

/* Gives the bytes of a file from an offset on, or some of them. */
typedef GBytes *(*ChunkFunc)(const Asset *asset, int64_t offset_bytes, void *user_data,
                             GError **error);

/* Puts the asset at its path, unless it is there already. */
bool cache_obtain(Cache *cache, const Asset *asset, ChunkFunc next_chunk, void *user_data,
                  GError **error);

/* Removes the programs that have gone unused the longest, when there are very many or the disk is
 * nearly full. */
void cache_trim_programs(const Cache *cache);

/* Removes the files that have gone unused for 30 days, and more while the disk is nearly full. */
void cache_trim_files(const Cache *cache);

bool cache_has_less_room_than(const Cache *cache, int64_t size_bytes);

/* The paths of all files under a folder of ours, hidden ones too, in a fixed order. */
GPtrArray *cache_list_files(const char *folder);

/* Whether a program could be built now. It makes the cache's folders again if they have gone. */
bool cache_check_room(const Cache *cache, GError **error);
