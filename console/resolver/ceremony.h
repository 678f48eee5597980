/* The way from the frozen standings to the final ones, a step at a time and in both directions.
 *
 * The lowest team without a place has its hidden runs revealed, problem by problem, and moves as
 * its results say. Once nothing of it is hidden and nobody above is going to fall below it, it
 * takes its place. So a place that has been announced never changes. */
#pragma once

#include "shared/wire/board.h"

typedef enum {
    ACT_OPEN,   /* The frozen standings. */
    ACT_CALL,   /* It is a team's turn. */
    ACT_REVEAL, /* Its runs on one problem, or a ruling that the freeze hid. */
    ACT_MOVE,
    ACT_PLACE,
    ACT_CLOSE, /* The final standings. */
} Act;

#define NO_PROBLEM (-1)

typedef struct {
    Act act;
    uint32_t position; /* The team's, after the step. */
    uint32_t origin;   /* Where it was before. */
    int problem;       /* That is revealed, or about to be. */
} CeremonyStep;

typedef struct Ceremony Ceremony;

/* Borrows the contest and two arrays of ranked Placing, whose items are rows. */
Ceremony *ceremony_new(const Wire__Contest *contest, const GArray *frozen, const GArray *final);
void ceremony_free(Ceremony *ceremony);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ceremony, ceremony_free)

/* Each is false, and does nothing, at its end. */
bool ceremony_forward(Ceremony *ceremony);
bool ceremony_back(Ceremony *ceremony);

/* Goes on until every team below this rank has its place. */
void ceremony_skip_to(Ceremony *ceremony, uint32_t rank);

CeremonyStep ceremony_step(const Ceremony *ceremony); /* The latest. */

/* The standings as they are shown, as Placing. Only a team with its place has awards. The rows are
 * loans until the next step. */
GArray *ceremony_standings(const Ceremony *ceremony);
bool ceremony_has_placed(const Ceremony *ceremony, uint32_t position);

/* What the latest step gives its team, as in "gold medal"; mostly nothing. */
GPtrArray *ceremony_awards(const Ceremony *ceremony);
