/* Listing all that a copy of a contest needs: the organiser's files, what state/ holds beside the
 * store, and a snapshot of the store. Any thread may do it. */
#pragma once

#include "broker/store/store.h"
#include "shared/wire/message.h"

#define STORE_IN_FOLDER "state/contest.db"
#define PASSWORDS_IN_FOLDER "state/passwords.csv"

typedef struct {
    Arena *arena;
    Wire__Baseline *message;
    GHashTable *paths; /* Where each file is on this machine, by its digest. */
    char *snapshot_path;
} Baseline;

/* Writes what the reader sees to the snapshot's path, where it lies until the baseline is freed.
 * The reader is closed as soon as that is done, since it keeps the store's log from shrinking. */
Baseline *baseline_make(const char *contest_path, Store *reader, const char *snapshot_path,
                        GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Up to WIRE_CHUNK_BYTES of one of its files, as it is now. One that has gone is empty. */
GBytes *baseline_read(const Baseline *baseline, const char *digest, int64_t offset_bytes,
                      GError **error);
