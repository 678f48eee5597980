/* Room on the disk that is kept for the broker, in case another program takes all the rest.
 *
 * It has two parts. Blocks past the end of the store's journal belong to that file already, so
 * commits go on even while the other program takes each byte that becomes free. The file
 * state/reserve is given up when the disk fills, and at a start. That makes room for the journal
 * of a restarted broker, and for passwords.csv. */
#pragma once

#include <glib.h>

typedef struct Reserve Reserve;

/* Call it before the store of this contest folder is opened. It gives up state/reserve. */
Reserve *reserve_new(const char *contest_path);

/* Call it once the start has written what it must. From then on the main loop keeps the room. */
void reserve_start(Reserve *reserve);

/* Call it after the store is closed. It keeps the journal's room for the next start. */
void reserve_free(Reserve *reserve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reserve, reserve_free)
