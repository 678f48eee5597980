/* Failing without leaks, in a module that has libc alone. */
#pragma once

#include "tester/sandbox/sandbox.h"

/* Sets the message, in which %m is errno's text, and returns false. */
__attribute__((format(printf, 2, 3))) bool sandbox_fail(SandboxError *error, const char *format,
                                                        ...);

/* Closes *fd unless it is -1, and makes it -1. Keeps errno. */
void sandbox_close_fd(int *fd);

#define AUTO_CLOSE __attribute__((cleanup(sandbox_close_fd)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
