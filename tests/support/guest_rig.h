/* A guest machine under qemu's emulation, with Debian's own kernel, an ext4 disk and no network.
 *
 * Its disk has the built Agon, and a copy of this machine's shell, gcc and Python. Emulation is
 * slow, so write its solutions in C. Texts that it gives are loans. */
#pragma once

#include "tests/support/shell.h"

typedef struct Guest Guest;

/* Makes the disk. Skips the test if this machine cannot have a guest. */
Guest *guest_new(void);
void guest_free(Guest *guest); /* Cuts its power first. */

/* Waits until it takes commands. The options are added to the kernel's line. */
void guest_boot(Guest *guest, const char *kernel_options);

/* It loses all that has not reached its disk. A disk's own cache is not modelled. */
void guest_cut_power(Guest *guest);

/* Runs `sh -e` there as root, in /root. /run is in memory. The result has no `json`. What the
 * script leaves in the background goes on, and must redirect its output. Fails after three minutes.
 */
Ran guest_try(Guest *guest, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, but fails unless it succeeds, and gives its standard output. */
#define guest_run(guest, ...) shell_output(guest_try(guest, __VA_ARGS__), __FILE__, __LINE__)
