/* A contest folder that is open for serving: what the organiser wrote, and state/ beside it. */
#pragma once

#include "broker/store/store.h"
#include "shared/contest/account.h"
#include "shared/package/contest_folder.h"
#include "shared/wire/keys.h"

typedef struct {
    /* Its accounts include those that every contest has, and each has its password. */
    ContestFolder *folder;
    GArray *problem_versions; /* Digest, in the order of the problems. */
    char *connect_path;
    char *passwords_path;
    char *vault_dir;
    KeyPair keys;
    Store *store;
    int lock_fd;
} Premises;

/* Prints the mistakes that it finds in the organiser's files. */
Premises *premises_open(const char *path, GError **error);
void premises_free(Premises *premises);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Premises, premises_free)
