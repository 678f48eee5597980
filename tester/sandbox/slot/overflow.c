/* The kernel grows the stack to any address just below it, until the limit forbids that. So a
 * fault is an overflow if it lies below the stack, but in the frame that the stack pointer has just
 * opened there. */
#include "tester/sandbox/slot/overflow.h"

#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>

#include "tester/sandbox/slot/proc.h"

/* A function may write this far below its stack pointer before it moves it. */
#define LEEWAY_BYTES 65536

typedef struct {
    uint64_t pointer;
    uint64_t stack_start; /* 0 unless the pointer is in the stack or in the gap below it. */
} StackSearch;

static bool find_stack(const ProcMapping *mapping, void *context)
{
    StackSearch *search = context;
    if (mapping->end <= search->pointer)
        return true;
    if (strcmp(mapping->name, "[stack]") == 0)
        search->stack_start = mapping->start;
    return false;
}

bool overflow_has_stopped(pid_t task)
{
    siginfo_t fault;
    struct __ptrace_syscall_info registers;
    if (ptrace(PTRACE_GETSIGINFO, task, NULL, &fault) != 0 || fault.si_code != SEGV_MAPERR ||
        ptrace(PTRACE_GET_SYSCALL_INFO, task, sizeof registers, &registers) < 0)
        return false;
    StackSearch search = {.pointer = registers.stack_pointer};
    proc_each_mapping(task, find_stack, &search);
    uint64_t address = (uintptr_t)fault.si_addr;
    return address < search.stack_start && address + LEEWAY_BYTES >= search.pointer;
}
