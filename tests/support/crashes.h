/* Crashes of Agon's programs, whoever started them: the test, a broker, a shell or tmux.
 *
 * Only a parent sees an exit status. So a preloaded library makes each program leave a note in a
 * folder when a signal ends it, and the sanitizers put their reports there too. SIGKILL leaves no
 * note; contest_rig.c sees it for the programs that it has started itself. */
#pragma once

/* Sets this process's environment, for the programs that it starts from now on. */
void crashes_watch(const char *scratch_root);

/* Prints the crashes since the last call, and counts them. */
unsigned crashes_report(void);
