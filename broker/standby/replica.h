/* A copy of a contest's folder, which a standby or a backup writes.
 *
 * It has a mark in state/, so that `agon serve` refuses it until it is promoted, and so that no
 * other folder is ever overwritten. A baseline is fetched whole before any of it is put in place:
 * whenever the source dies, the copy can be served. */
#pragma once

#include "broker/store/store.h"
#include "shared/wire/message.h"

#define REPLICA_MARK "state/is-a-copy"

typedef struct Replica Replica;

/* The folder must be new, empty, or a copy already. The mark has a POSIX lock until it is freed. */
Replica *replica_open(const char *path, GError **error);
void replica_free(Replica *replica);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replica, replica_free)

/* Gives WIRE_CHUNK_BYTES of a baseline's file from the offset on, or all that is left. */
typedef GBytes *(*PartFunc)(const char *digest, int64_t offset_bytes, void *user_data,
                            GError **error);

/* In both, boot_unix_ms is the source's time at which this machine's uptime was 0. For a baseline
 * it may be 0, which leaves the store's clock as it is. */
bool replica_take_baseline(Replica *replica, const Wire__Baseline *baseline, PartFunc read_part,
                           void *user_data, int64_t boot_unix_ms, GError **error);
bool replica_take_changes(Replica *replica, const Wire__Changes *changes, int64_t boot_unix_ms,
                          GError **error);

/* The same for a contest on this machine. */
bool replica_take_folder(Replica *replica, const char *contest_path, GError **error);

/* Whether the first store has every run, judging, request and log entry of the other. */
bool replica_store_includes(const char *path, const char *other_path);

/* Sets the mark's time of change, by which a promotion sees that the source is alive. */
void replica_note_contact(const Replica *replica);
