/* An attachment on its way from the broker into a folder, chunk by chunk. */
#pragma once

#include "shared/base/files.h"
#include "shared/wire/message.h"

typedef struct {
    char *path;
    char *draft_path; /* Hidden, and the file's until it is whole. */
    Digest digest;
    int64_t size_bytes;
    int64_t done_bytes;
    int64_t age_ms; /* That the file is given. */
    Descriptor fd;  /* -1 once the whole file is there. */
} Download;

/* Makes the folder. A file of that name is never replaced: if it has the right content the download
 * is already done, and if not that is an error. */
Download *download_new(const Wire__Asset *asset, const char *folder, GError **error);
/* A backed-up file goes into the folder, and a submitted one into runs/12-C there. If another file
 * has its name, it becomes c-2.cpp or c-3.cpp. It gets its true age, so that an old copy is not
 * offered as the newest source. */
Download *download_restore(const Wire__ShelvedFile *file, int64_t now_contest_ms, const char *root,
                           GError **error);
void download_free(Download *download); /* Removes a file that is not whole. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Download, download_free)

bool download_is_done(const Download *download);
Wire__Request *download_request(const Download *download, Arena *arena); /* For the next chunk. */
bool download_take(Download *download, const Wire__Reply *reply, GError **error);

/* Someone else's name as one visible file's, which no command takes for an option. Caller frees. */
char *download_safe_name(const char *name);
