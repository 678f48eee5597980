/* Simulated teams send the jury's solutions to a broker in this process. */
#pragma once

#include "broker/net/server.h"
#include "broker/rehearsal/set.h"

typedef struct {
    uint32_t runs_per_minute;
    uint32_t run_count; /* At least; every solution is sent once. */
} Load;

/* One of the jury's solutions. */
typedef struct {
    const Problem *problem;
    const Solution *solution;
    const char *skip_reason; /* Why it is not sent, or NULL. */
} Piece;

typedef struct {
    const RehearsalSet *set;
    const Server *server;
    Load load;
    GArray *pieces;
    GPtrArray *planned; /* The Piece of each run; the cast take turns. */
    GPtrArray *rivals;
    int64_t busy_slot_ms; /* For which slots have held leases, in all. */
    GError *refusal;      /* Or NULL. */
} Play;

/* Whether the tester has tried every language that bears on a rehearsal. Start only then. */
bool play_is_known_to(const Ledger *ledger, const Tester *tester);

Play *play_start(const RehearsalSet *set, const Server *server, Load load, GError **error);
void play_free(Play *play);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Play, play_free)

/* Runs the main loop until all is judged, judging has stalled, or the flag is set. */
void play_finish(Play *play, const bool *is_told_to_stop);

const Run *play_run(const Play *play, guint planned); /* NULL unless it has been judged. */
const GPtrArray *play_testers(const Play *play);
