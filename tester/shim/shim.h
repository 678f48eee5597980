/* The shim stands in for a team's program inside a runner's sandbox, and has the tester run the
 * real one in another.
 *
 * A sandbox has no sockets, and a runner closes the descriptors that it does not know. So the first
 * process of the sandbox is a host, whose standard input is the line to the tester. It starts the
 * runner, and puts a copy of itself into a folder as the executable. That copy leaves its call in
 * the folder and rings; the host passes the call on, leaves the outcome there, and rings back. */
#pragma once

#include <limits.h>
#include <signal.h>

#define SHIM_RING SIGRTMIN /* Rings queue up, unlike lower signals. */
#define SHIM_FAILURE 125

typedef struct {
    char text[PATH_MAX];
} ShimPath;

/* FOLDER/NAME.NUMBER */
ShimPath shim_path(const char *folder, const char *name, int number);

/* Says what failed, and exits with SHIM_FAILURE. */
_Noreturn void shim_fail(const char *what);

/* The arguments are the executable's name and then the runner's command, which lacks its path. */
int shim_host(int argc, char **argv);
int shim_call(int argc, char **argv);
