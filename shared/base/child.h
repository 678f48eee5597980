/* Another of Agon's programs, run for as long as this one needs it; and being told to stop. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* argv[0] names the program. It gets SIGTERM when this process ends, and no signal from the
 * terminal. A NULL environment and descriptors of -1 are inherited. For the main thread; 0 on
 * failure. */
GPid child_start(char *const *argv, char *const *environment, int stdout_fd, int stderr_fd,
                 GError **error);
void child_stop(GPid pid); /* Asks, and waits. 0 is ignored. */

/* Runs one to its end, and gives its standard output. NULL unless it succeeds. Caller frees. */
char *child_output(const char *const *argv, GError **error);

/* From now on SIGTERM, SIGINT and SIGHUP set the flag from the main loop, and end nothing. */
const bool *stop_signals_catch(void);
