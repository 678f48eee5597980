/* Which keys work now, and what becomes of a key that is pressed. Paint the app between keys: a
 * key acts on what was last drawn. */
#pragma once

#include "console/ui/frame/app.h"

/* The tables in force, in the order in which a key is looked up. None is NULL. */
typedef enum { KEYS_OF_VIEW, KEYS_OF_SUITE, KEYS_OF_SCREENS, KEYS_OF_FRAME, KEYS_COUNT } KeyLayer;
typedef struct {
    const Binding *layers[KEYS_COUNT];
} Keymap;

Keymap keymap_of(const View *view);

extern const Binding filter_keys[]; /* While a filter is being typed. */
extern const Binding screen_keys[]; /* On every screen. */
extern const Binding frame_keys[];  /* On every screen and in every dialog. */

Figure binding_name(const Binding *binding);                         /* "s", "←→" */
const char *binding_label(const Binding *binding, const View *view); /* NULL: not on the bar. */

const Binding *keymap_find(const View *view, Press press); /* Or NULL. */

void keymap_press(App *app, Press press);
void keymap_paste(App *app, const char *text); /* Pasted text is never taken for keys. */
