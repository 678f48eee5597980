/* Makes the machine seem unsteady to the one program that has this file in it. Its calendar leaps
 * forwards and backwards at each reading, and clearing up after a program with one exit code takes
 * longer than its wall limit. */
#include "tests/system/machine/hindrance.h"

#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names.
int clock_gettime(clockid_t clock, struct timespec *now)
{
    static atomic_long readings;
    int status = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        now->tv_sec += (1 + readings++ % 3) * HINDRANCE_LEAP_S;
    return status;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    struct timespec exact;
    int status = clock_gettime(CLOCK_REALTIME, &exact);
    TIMESPEC_TO_TIMEVAL(now, &exact);
    return status;
}

time_t time(time_t *out)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return out ? *out = now.tv_sec : now.tv_sec;
}

pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    pid_t reaped = (pid_t)syscall(SYS_wait4, pid, status, options, usage);
    if (reaped > 0 && status && WIFEXITED(*status) && WEXITSTATUS(*status) == HINDRANCE_EXIT_CODE)
        usleep(HINDRANCE_DELAY_MS * 1000);
    return reaped;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
