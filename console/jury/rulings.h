/* Rulings from the dashboard: a menu of those that fit, one dialog for all kinds, and the record.
 * What a kind needs comes from ruling_forms, and how it is put from ruling_wordings. */
#pragma once

#include "console/ui/frame/app.h"
#include "shared/contest/ruling.h"

typedef struct {
    const char *title;
    const char *verb;
    const char *consequence;
} RulingWording;

extern const RulingWording ruling_wordings[RULING_KIND_COUNT];

/* What a ruling may be about; 0 where there is no such thing in view. */
typedef struct {
    uint32_t run;
    GQuark team;    /* The login. */
    GQuark account; /* Likewise, of any role. */
    GQuark problem; /* The label. */
    uint32_t ruling;
} Subject;

Subject ruling_subject_in(const View *view);

/* Asks for what the kind needs, and shows its preview. One that changes no result and needs no
 * typing is made at once. */
void ruling_open(App *app, RulingKind kind, Subject subject);

/* The preview of extra time for the room, as long as it was out. */
void ruling_open_for_outage(App *app, const Wire__Alert *outage);

/* `reason` is that of the top dialog, in which the ruling was typed; or else NULL. */
void ruling_review_open(App *app, const Wire__Request *request, Field *reason);

void ruling_menu_open_for_clock(View *view);
void ruling_menu_open_for_selection(View *view);
const char *ruling_menu_label(const View *view); /* NULL where nothing can be ruled on. */
extern const ViewKind ruling_menu_view;

extern const ViewKind rulings_view;
const Wire__Ruling *rulings_find_in(const Model *model, uint32_t id); /* Or NULL. */
