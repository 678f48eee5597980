/* Tells an overflow of the main stack from any other SIGSEGV. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* For a traced task that has stopped to receive SIGSEGV. */
bool overflow_has_stopped(pid_t task);
