/* What a job may ask of the kernel, as data. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "tester/sandbox/slot/filter.h"

typedef enum {
    POLICY_MISSING, /* Fails with ENOSYS, as does every call without a rule. */
    POLICY_ALLOW,
    POLICY_PRETEND,     /* Returns 0 and does nothing. */
    POLICY_DENY,        /* Fails with EACCES. */
    POLICY_UNSUPPORTED, /* Fails with EOPNOTSUPP. */
    POLICY_REFER,       /* Waits for the referee. */
    POLICY_ACTIONS,
} PolicyAction;

/* Holds when the argument's bits under the mask equal the value. A mask of 0 always holds. */
typedef struct {
    unsigned argument;
    uint64_t mask;
    uint64_t value;
} PolicyTest;

/* No two rules of one filter may give different actions to the same call and arguments. */
typedef struct {
    const char
        *calls; /* Separated by spaces. Those that this architecture lacks are passed over. */
    PolicyAction action;
    PolicyAction otherwise; /* For when `when` does not hold. */
    PolicyTest when;
    PolicyTest only_if; /* If this fails, the rule says nothing. */
    FilterTraits with;  /* The rule is for filters that have all of these and none of those. */
    FilterTraits without;
} PolicyRule;

extern const PolicyRule policy_rules[];
extern const size_t policy_rule_count;
