/* A contest folder that is open: what the organiser wrote, and state/ beside it. */
#pragma once

#include "broker/folder/config.h"
#include "broker/standby/replication.h"
#include "shared/contest/account.h"
#include "shared/wire/keys.h"

typedef struct {
    char *path;
    char *store_path;
    char *connect_path;
    char *passwords_path;
    char *blobs_dir;
    KeyPair keys;
    Store *store;
    Replication *replication; /* NULL where it is only viewed. */
    int lock_fd;
    Config *config;          /* The version in force. */
    char *refusal;           /* NULL, or why the files were not taken when they were last read. */
    const char *cast_prefix; /* In a rehearsal: only testers and logins that start so get in. */
} ContestFolder;

/* For serving. It takes the organiser's files as a reload does, and prints their mistakes. Those
 * stop it only before the contest's start. */
ContestFolder *contest_folder_open(const char *path, GError **error);
/* For reading the results, whether or not a broker runs. It changes nothing, and has no keys. */
ContestFolder *contest_folder_view(const char *path, GError **error);
void contest_folder_free(ContestFolder *contest_folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContestFolder, contest_folder_free)

/* Makes state/, for one writer. Gives the descriptor that holds the lock, or -1. */
int contest_folder_lock(const char *path, GError **error);
bool contest_folder_check_disk(const char *path,
                               GError **error); /* That state/ is fit to be served. */

/* Reads and prepares the organiser's files, which may take minutes. Any thread may call it. The
 * error's first line gives the first mistake, and each other has a line too. */
Config *contest_folder_read(const ContestFolder *contest_folder, GError **error);

/* Puts all that was read or copied on the disk, before a commit relies on it. */
bool contest_folder_sync(const ContestFolder *contest_folder, GError **error);

/* Fails if teams have runs on a problem that is not among these. */
bool contest_folder_keep_every_run(Store *store, const GPtrArray *problems, GError **error);
