/* Claims, which keep two judges off one question or one run in review. */
#pragma once

#include "console/jury/actions.h"
#include "console/ui/frame/app.h"

/* `holder` is a claimed_by, which is empty while nobody has the thing. */
bool claim_is_mine(const App *app, const char *holder);
bool claim_is_anothers(const App *app, const char *holder);
const char *claim_holder_words(const App *app, const char *holder); /* "you", or the login. */

void claim_send(View *view, ClaimSubject subject, uint32_t id, ClaimMove move);

/* Warns above a dialog's buttons if another judge has the claim, and then returns true. */
bool claim_write_warning(View *view, const char *holder);
