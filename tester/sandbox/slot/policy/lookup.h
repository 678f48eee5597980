/* The first part of a filter: decides the calls whose number alone decides. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "tester/sandbox/slot/policy/policy.h"

#define LOOKUP_CALLS 1024

/* A forward jump spans at most 255 steps. */
typedef struct {
    struct sock_filter steps[256];
    size_t count;
} FilterProgram;

/* `calls` has an action for each number, and `returns` a filter's return value for each action.
 * Calls of other architectures, and those with POLICY_MISSING, go on to what follows the steps. */
FilterProgram lookup_compile(uint32_t architecture, const PolicyAction calls[LOOKUP_CALLS],
                             const uint32_t returns[POLICY_ACTIONS]);
