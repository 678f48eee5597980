/* Does numbered tasks with every slot of a slot pool at once, under a progress bar. */
#pragma once

#include "tester/slots/slot_pool.h"

typedef bool ThreadPoolTask(Slot *slot, unsigned number, void *data, GError **error);

/* After a failure no task is started. The error is that of the lowest number that failed. */
bool thread_pool_run(SlotPool *pool, const char *title, unsigned count, ThreadPoolTask *task,
                     void *data, GError **error);
