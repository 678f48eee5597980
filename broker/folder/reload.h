/* Reading the contest's folder again while it is served. The reading has a thread of its own, since
 * it may hash and generate tests for minutes, and derive thousands of keys. */
#pragma once

#include "broker/folder/change.h"

typedef struct Reload Reload;
Reload *reload_new(ContestFolder *contest_folder);
void reload_free(Reload *reload); /* Waits for a reading that is under way. */

/* Whether a reading that began at or after this moment has ended, and fits the ledger as it is now.
 * If there is none such, one begins. */
bool reload_is_read(Reload *reload, const Ledger *ledger, int64_t since_mono_ms);

/* Each uses up what was read, and gives its differences and moves. The second enters it into the
 * store, or else raises an alert. */
Wire__Preview *reload_preview(Reload *reload, Arena *arena, GError **error);
Wire__Preview *reload_enter(Reload *reload, Ledger *ledger, const Member *author, Arena *arena,
                            GError **error);

/* The configuration that was entered, or NULL. Once that is committed, it is the one to serve. */
Config *reload_take_entered(Reload *reload);
