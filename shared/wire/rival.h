/* A simulated team, for the demo and for rehearsals. It has a link of its own, and sends its runs
 * one by one, each some time after the verdict on the last. */
#pragma once

#include "shared/wire/link.h"

typedef struct {
    int64_t first_pause_ms;
    int64_t pause_ms;                         /* About how long it thinks before each later run. */
    void (*on_verdict)(const Wire__Run *run); /* Or NULL. */
} RivalStyle;

typedef struct Rival Rival;

Rival *rival_new(const Identity *identity, uint32_t seed, RivalStyle style);
void rival_free(Rival *rival);

void rival_plan(Rival *rival, const Wire__Request *submit); /* Copies it. */
void rival_ask(Rival *rival, const char *problem, const char *question);

/* True once each of them has had all its verdicts; or, with the error, once one has been refused.
 */
bool rivals_are_finished(const GPtrArray *rivals, GError **error);
