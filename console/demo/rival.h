/* A simulated team. It has a link of its own, and sends the jury's solutions, right and wrong. */
#pragma once

#include "console/demo/stage.h"

typedef struct {
    int64_t pause_ms;                         /* About how long it thinks before each run. */
    void (*on_verdict)(const Wire__Run *run); /* Or NULL. */
} RivalStyle;

typedef struct Rival Rival;

/* Its number decides how it plays, the same way each time. */
Rival *rival_start(const Stage *stage, const char *login, uint32_t number, RivalStyle style,
                   GError **error);
void rival_free(Rival *rival);

void rival_ask(Rival *rival, const char *problem, const char *question);
bool rival_is_done(const Rival *rival);
const GError *rival_failure(const Rival *rival); /* Or NULL. */
