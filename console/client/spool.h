/* A team's submissions on this machine's disk, from before they are sent until it logs out.
 *
 * Each is a file NAME.request in the state folder. Its request has its id and its contest's from
 * the start, so it counts once however often, and by whichever console, it is sent. The broker's
 * answer joins it as NAME.reply: a receipt or a refusal. One with no reply is waiting.
 *
 * NAME.welcome tells which broker gave the receipt. Once a later one has taken over, or a welcome
 * lacks the run, it waits again, with the receipt's voucher, by which it keeps its time. */
#pragma once

#include "shared/wire/message.h"

typedef struct Spool Spool;

typedef struct {
    Spool *spool;
    uint32_t number; /* From 1, for as long as the spool is open. */
    char *name;
    Wire__Request *request;
    char *refusal;       /* NULL while it waits. */
    char *hitch;         /* Why the broker could not take it just then, or NULL. It still waits. */
    int64_t due_mono_ms; /* Of the next attempt, after a hitch. */
    uint32_t former_run; /* Its number in the receipt that its voucher is from, or 0. */
    bool is_on_disk;     /* If not, it is lost with this program. */
    bool is_under_way;
    bool may_have_arrived;
} SpooledRun;

struct Spool {
    char *folder;
    Wire__Welcome *owner;    /* The latest. */
    GPtrArray *spooled_runs; /* Those with no receipt, the oldest first. */
    uint32_t last_number;
    void *user_data;
};

Spool *spool_open(const char *root, const Wire__Welcome *owner);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* Takes in what other consoles have added, settled or cancelled. None may be under way. */
void spool_reload(Spool *spool, const Wire__Welcome *owner);

/* Gives the request its ids. */
void spool_address(const Spool *spool, Wire__Request *request);

/* Copies an addressed request. It is added even if the disk fails, which the error then says. */
SpooledRun *spool_add(Spool *spool, const Wire__Request *request, GError **error);

bool spooled_run_has_voucher(const SpooledRun *spooled);
/* It stays on disk alone. Gives NULL, or what the team must be told, which the caller frees. */
char *spooled_run_confirm(SpooledRun *spooled, const Wire__Reply *reply);
void spooled_run_refuse(SpooledRun *spooled, const char *reason);
void spooled_run_cancel(SpooledRun *spooled); /* Leaves nothing of it, unless it has a voucher. */

SpooledRun *spool_spooled_run(const Spool *spool, uint32_t number);                   /* Or NULL. */
const SpooledRun *spool_waiting_twin(const Spool *spool, const Wire__Submit *submit); /* Or NULL. */

unsigned spools_count_waiting(const char *root); /* In all the state folders. */
