/* Takes the app's spool to the broker. The link holds a spooled run only while it is online, so
 * that during an outage the disk alone says what is still to be sent. */
#pragma once

#include "console/ui/frame/app.h"

void outbox_post(App *app, const Wire__Request *submit);
void outbox_resume(App *app);   /* In a new session. */
void outbox_pause(App *app);    /* When the session ends. */
void outbox_send_due(App *app); /* Call it now and then. */

unsigned outbox_count_waiting(const App *app);
bool outbox_is_safe(const App *app); /* Whether all that waits is on disk. */
