/* The descriptions of terminals that a kit carries, for machines that have few or none. */
#pragma once

/* Lets ncurses find them, after the machine's own. Call it before any thread starts. */
void descriptions_offer(void);
