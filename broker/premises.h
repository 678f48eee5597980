/* A contest folder that is open: what the organiser wrote, and state/ beside it. */
#pragma once

#include "broker/edition.h"
#include "broker/standby/supply.h"
#include "shared/contest/account.h"
#include "shared/wire/keys.h"

typedef struct {
    char *path;
    char *store_path;
    char *connect_path;
    char *passwords_path;
    char *vault_dir;
    KeyPair keys;
    Store *store;
    Supply *supply; /* NULL where they are only viewed. */
    int lock_fd;
    Edition *edition; /* The version in force. */
    char *refusal;    /* NULL, or why the files were not taken when they were last read. */
    const char *cast_prefix; /* In a rehearsal: only testers and logins that start so get in. */
} Premises;

/* For serving. It takes the organiser's files as a reload does, and prints their mistakes. Those
 * stop it only before the contest's start. */
Premises *premises_open(const char *path, GError **error);
/* For reading the results, whether or not a broker runs. It changes nothing, and has no keys. */
Premises *premises_view(const char *path, GError **error);
void premises_free(Premises *premises);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Premises, premises_free)

/* Makes state/, for one writer. Gives the descriptor that holds the lock, or -1. */
int premises_lock(const char *path, GError **error);
bool premises_check_disk(const char *path, GError **error); /* That state/ is fit to be served. */

/* Reads and prepares the organiser's files, which may take minutes. Any thread may call it. The
 * error's first line gives the first mistake, and each other has a line too. */
Edition *premises_read(const Premises *premises, GError **error);

/* Puts all that was read or copied on the disk, before a commit relies on it. */
bool premises_sync(const Premises *premises, GError **error);

/* Fails if teams have runs on a problem that is not among these. */
bool premises_keep_every_run(Store *store, const GPtrArray *problems, GError **error);
