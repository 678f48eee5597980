/* A ceremony with its keys and its picture. It knows no terminal and no clock. */
#pragma once

#include "console/resolver/ceremony.h"
#include "console/ui/canvas.h"
#include "console/ui/press.h"

#define SLOWEST_SPEED 1
#define USUAL_SPEED 3
#define FASTEST_SPEED 7

typedef struct {
    const Model *truth; /* With the runs. */
    Ceremony *ceremony;
    int speed;
    bool is_playing;
    bool is_leaving; /* It has asked whether to quit. */
    bool has_quit;
    int scroll; /* Of the final standings. */
} Show;

Show *show_new(const Model *frozen, const Model *truth); /* Borrows both. */
void show_free(Show *show);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Show, show_free)

void show_press(Show *show, Press press);

/* While it plays, the host calls show_advance after each show_step_ms. It stops at an award. */
void show_advance(Show *show);
int64_t show_step_ms(const Show *show);

void show_paint(const Show *show, Canvas *canvas);
