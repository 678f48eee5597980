/* Reading the contest's folder again while it is served. The reading has a thread of its own, since
 * it may hash and generate tests for minutes. */
#pragma once

#include "broker/premises.h"

typedef struct Reload Reload;

Reload *reload_new(Premises *premises);
void reload_free(Reload *reload); /* Waits for a reading that is under way. */

/* Whether a reading that began at or after this moment has ended. If none has begun, one does. */
bool reload_is_read(Reload *reload, int64_t since_mono_ms);

/* Enters what was read into the store. Gives what has changed, in words; caller frees. */
char *reload_enter(Reload *reload, GError **error);

/* The edition that was entered, or NULL. Once that is committed, it is the one to serve. */
Edition *reload_take_entered(Reload *reload);
