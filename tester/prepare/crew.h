/* Does numbered tasks with every slot of a workshop at once, under a progress bar. */
#pragma once

#include "tester/workshop.h"

typedef bool CrewTask(Slot *slot, unsigned number, void *data, GError **error);

/* After a failure no task is started. The error is that of the lowest number that failed. */
bool crew_run(Workshop *workshop, const char *title, unsigned count, CrewTask *task, void *data,
              GError **error);
