/* All that one process needs to judge: the cache, the languages, and a slot for each thread. */
#pragma once

#include "shared/problem/language.h"
#include "tester/sandbox/sandbox.h"
#include "tester/slots/cache.h"
#include "tester/slots/cores.h"

#include <poll.h>

/* A sandbox that is killed at a bad moment must not cost the contest a tester, or a language. */
#define MAX_SANDBOX_TRIES 3

typedef struct SlotPool SlotPool;
typedef struct Slot Slot;
typedef struct Precompiler Precompiler;

struct Slot {
    SlotPool *pool;
    SandboxSlot *sandbox; /* NULL after a fault, until the next job. */
    uint32_t loss_count;  /* Of sandboxes that failed or were killed. */
    CoreClaim core;
    Slot *partner;
    int delay_fd; /* Shared with its partner, or -1. */
};

struct SlotPool {
    Cache *cache;
    GPtrArray *languages;
    GPtrArray *slots;
    SandboxLayers layers;
    bool shows_sizes; /* See sandbox_shows_sizes. */

    GHashTable *toolchains; /* By the id of each language. */
    GStrv toolchain_paths;
    GStrv hidden_paths;
    int stop_fd;
    Precompiler *precompiler; /* NULL until build_speed_up; read it atomically. */

    GMutex lock;
    GCond key_released;
    GHashTable *held_keys;
};

/* No job can read the cache or the secret path, which may be NULL. Fails if there is no sandbox. */
SlotPool *slot_pool_open(GPtrArray *languages, const char *secret_path, uint32_t slot_count,
                         GError **error);
void slot_pool_free(SlotPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlotPool, slot_pool_free)

/* Whether every job may read this file, as a part of a toolchain. */
bool slot_pool_shows(const SlotPool *pool, const char *path);

/* Makes every job, running or to come, fail at once. For any thread. */
void slot_pool_stop(SlotPool *pool);

/* One thread at a time holds a key, so that two slots never do the same work. */
typedef struct SlotPoolKey SlotPoolKey;
SlotPoolKey *slot_pool_key_hold(SlotPool *pool, const char *name);
void slot_pool_key_release(SlotPoolKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlotPoolKey, slot_pool_key_release)

/* One more slot, which claims no core; a cpu of -1 is any. Its sandbox starts with its first job,
 * and so has the priority of that thread. */
Slot *slot_new(SlotPool *pool, int cpu);
void slot_free(Slot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slot, slot_free)

/* A second slot on the same processor, for a job that talks to this one's. A loan. */
Slot *slot_partner(Slot *slot);

/* False for a fault of ours, never for what the job did. Time that other programs take does not
 * count against the job's wall limit; too much of it is such a fault. */
bool slot_run(Slot *slot, const SandboxJob *job, SandboxResult *result, GError **error);

/* What the jury is told when other programs took so much time that there is no verdict. */
#define MACHINE_TOO_BUSY \
    "other programs kept this machine too busy to judge; stop them, or use another tester"

/* The two halves of slot_run. */
bool slot_start(Slot *slot, const SandboxJob *job, GError **error);
bool slot_wait(Slot *slot, SandboxResult *result, GError **error);

/* As poll, for descriptors that a job of the slot or its partner will make ready. A sandbox that
 * is stopped or stuck does not hold it up. */
void slot_poll(const Slot *slot, struct pollfd *waits, size_t count, int timeout_ms);
