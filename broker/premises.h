/* A contest folder that is open: what the organiser wrote, and state/ beside it. */
#pragma once

#include "broker/standby/supply.h"
#include "broker/store/store.h"
#include "shared/contest/account.h"
#include "shared/package/contest_folder.h"
#include "shared/wire/keys.h"

/* One reading of the organiser's files, ready to be served. */
typedef struct {
    ContestFolder *folder;    /* Its accounts include those that every contest has. */
    GArray *problem_versions; /* Digest, in the order of the problems. */
    /* For each problem a GArray of Limits, its own and then its languages', before any ruling. */
    GPtrArray *package_limits;
} Edition;

void edition_free(Edition *edition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edition, edition_free)

typedef struct {
    char *path;
    char *connect_path;
    char *passwords_path;
    char *vault_dir;
    KeyPair keys;
    Store *store;
    Supply *supply; /* NULL where they are only viewed. */
    int lock_fd;
    Edition *edition;
    const char *cast_prefix; /* In a rehearsal: only testers and logins that start so get in. */
} Premises;

/* For serving. Both print the mistakes that they find in the organiser's files. */
Premises *premises_open(const char *path, GError **error);
/* For reading the results, whether or not a broker runs. It changes nothing, and has no keys, no
 * passwords and no versions. */
Premises *premises_view(const char *path, GError **error);
void premises_free(Premises *premises);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Premises, premises_free)

/* Makes state/, for one writer. Gives the descriptor that holds the lock, or -1. */
int premises_lock(const char *path, GError **error);
bool premises_check_disk(const char *path, GError **error); /* That state/ is fit to be served. */

/* Reads the files again, which may take minutes. Any thread may call it. With mistakes, the error
 * counts them and the findings list them. */
Edition *premises_read(const Premises *premises, Findings *findings, GError **error);

/* Gives the edition's accounts their passwords, and writes what the store must know of it. The
 * caller commits, and makes it the premises' own. */
bool premises_enter(Premises *premises, Edition *edition, GError **error);
