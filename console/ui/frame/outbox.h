/* Takes the desk's spool to the broker. The link holds a parcel only while it is online, so that
 * during an outage the disk alone says what is still to be sent. */
#pragma once

#include "console/ui/frame/desk.h"

void outbox_post(Desk *desk, const Wire__Request *submit);
void outbox_resume(Desk *desk);   /* In a new session. */
void outbox_pause(Desk *desk);    /* When the session ends. */
void outbox_send_due(Desk *desk); /* Call it now and then. */

unsigned outbox_count_waiting(const Desk *desk);
bool outbox_is_safe(const Desk *desk); /* Whether all that waits is on disk. */
