/* Makes Agon's programs leave a note when they crash; see tests/support/crashes.h. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char note_path[PATH_MAX];
static char note_start[128];

static void leave_note(int signal)
{
    int fd = open(note_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    const char *const parts[] = {note_start, sigabbrev_np(signal), "\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (write(fd, parts[i], strlen(parts[i])) < 0)
            break;
    raise(signal);
}

__attribute__((constructor)) static void catch_crashes(void)
{
    const char *folder = getenv("AGON_TEST_CRASHES");
    const char *name = program_invocation_short_name;
    if (!folder || (strcmp(name, "agon") != 0 && strcmp(name, "agon-broker") != 0 &&
                    strcmp(name, "agon-tester") != 0))
        return;
    snprintf(note_path, sizeof note_path, "%s/%s.%d", folder, name, getpid());
    snprintf(note_start, sizeof note_start, "ERROR: %s has died of SIG", name);

    /* For a stack that has overflowed. A sanitizer may have set one already. */
    static char spare_stack[64 * 1024];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);

    static const int signals[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,  SIGABRT, SIGTRAP,
                                  SIGSYS,  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    const struct sigaction action = {.sa_handler = leave_note,
                                     .sa_flags = (int)(SA_RESETHAND | SA_ONSTACK)};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        /* A sanitizer's own handler gives a better report, and then aborts. */
        struct sigaction earlier;
        if (sigaction(signals[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
    }
}

/* LeakSanitizer calls this. ncurses loses a screen when newterm does not know the terminal. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:new_prescr\n";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
