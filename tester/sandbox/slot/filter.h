/* The system call filters: one for each combination of traits. */
#pragma once

#include <linux/filter.h>
#include <sched.h>

/* With one of these, a new task would leave its namespaces or its tracer. */
#define FILTER_ESCAPING_FLAGS                                                                  \
    (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | \
     CLONE_NEWCGROUP | CLONE_UNTRACED)

typedef enum {
    FILTER_PROCESSES = 1 << 0, /* The job may start processes. */
    FILTER_EXPOSED = 1 << 1,   /* No namespaces hide the machine's processes and files. */
    FILTER_METADATA = 1 << 2,  /* With FILTER_EXPOSED: the slot answers stat and its like. */
    FILTER_KINDS = 1 << 3,
} FilterTraits;

/* Indexed by traits, and compiled from policy/policy.c when the program is built. */
extern const struct sock_fprog filter_programs[FILTER_KINDS];

/* The name of a call that a filter passes to the referee. NULL for one of a foreign ABI. */
const char *filter_call_name(unsigned architecture, int number);
