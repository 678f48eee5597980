/* Lines on their way to a descriptor that may stall, such as a terminal after Ctrl-S. A thread
 * writes them, so whoever adds one never waits. */
#pragma once

#include "shared/base/units.h"

/* Past this, lines are dropped, and a line in their place counts them. */
#define PRINT_QUEUE_MAX_BYTES MIB

typedef struct PrintQueue PrintQueue;

/* It lasts as long as the process, since a thread that is stuck in a write cannot be joined. */
PrintQueue *print_queue_new(int fd);

/* Any thread may call it. It ends the line itself. */
void print_queue_add(PrintQueue *queue, const char *line);

/* Waits until all is written, or until the descriptor has taken nothing for some seconds. */
void print_queue_drain(PrintQueue *queue);
